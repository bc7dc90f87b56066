"""Find the tables in a grid: one under another, or side by side."""

import re
import statistics
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

import numpy as np

from samescale.notes import shortened
from samescale.reading.cells import Row
from samescale.reading.grid import HEAD_ROWS, CellGrid, head_of, usual_width
from samescale.reading.layout.data_rows import DataRows, cell_kind, has_figures, is_year
from samescale.reading.table import FoundTable

_MOST_GAPS_FOLLOWED = 200
_ROWS_AFTER_A_GAP = 24
_TALLEST_HEADING = 5
_LONGEST_COMMENT = 20_000


@dataclass(frozen=True)
class Block:
    """A table with its titles and notes. `rows` are its first ones. It takes the columns from `left` up to `right`."""

    first_line: int
    last_line: int
    rows: list[Row]
    left: int = 0
    right: int | None = None

    @property
    def wide_rows(self) -> list[Row]:
        return [row for row in self.rows if len(row.filled) > 1]

    @property
    def size(self) -> int:
        """About how many cells it has."""
        return (self.last_line - self.first_line + 1) * max((len(row.filled) for row in self.rows), default=0)

    def found(self) -> FoundTable:
        names = self.wide_rows[0] if self.wide_rows else Row(self.last_line + 1, [])
        titles = [row.filled[0].lstrip("# ") for row in self.rows if row.line < names.line and row.filled]
        title = next((title for title in titles if re.search(r"\w", title)), ", ".join(names.filled))
        return FoundTable(shortened(title, 60), self.first_line, self.last_line)

    def narrowed(self, rows: list[Row]) -> list[Row]:
        """Only their cells in this block's columns."""
        return [Row(row.line, row.cells[self.left : self.right]) for row in rows]


@dataclass(frozen=True)
class _Start:
    """Where a table might start: at `rows[0]`, which is its `heading` or a title above that."""

    heading: Row
    rows: list[Row]
    titled: bool
    after_a_gap: bool


def find_blocks(grid: CellGrid, *, side_by_side: bool = True) -> list[Block]:
    """At least one. Whatever stands before the first is a preamble."""
    stacked = stacked_blocks(grid, _past_comments(grid), pinned=False)
    return [part for block in stacked for part in _side_by_side(block)] if side_by_side else stacked


def likeliest(blocks: list[Block]) -> int:
    """The place of the first that is nearly as large as any, which passes over summaries."""
    largest = max(block.size for block in blocks)
    return next(place for place, block in enumerate(blocks) if 2 * block.size >= largest)


def as_one(blocks: list[Block], *, asked: bool) -> list[Block]:
    """With each run of blocks that share a header as one. Unless `asked`, their rows must be named alike."""
    merged = blocks[:1]
    for before, block in pairwise(blocks):
        (old, old_names), (new, new_names) = map(_heading_and_names, (before, block))
        beside = block.left or block.right or before.left or before.right
        if old and new and not beside and _same_heading(old, new) and (asked or _named_alike(old_names, new_names)):
            merged[-1] = replace(merged[-1], last_line=block.last_line)
        else:
            merged.append(block)
    return merged


def _heading_and_names(block: Block) -> tuple[Row | None, list[str]]:
    rows = block.wide_rows
    return (rows[0] if rows else None), [row.filled[0] for row in rows[1:] if has_figures(row)]


def _named_alike(old: list[str], new: list[str]) -> bool:
    """Not if, say, the first are months and the others years."""
    forms = [{(cell_kind(name), len(name) if name.isdecimal() else 0) for name in names} for names in (old, new)]
    periods = all(len(name) >= 4 or not name.isdecimal() for name in (*old[-1:], *new[:1]))
    return not (periods and forms[0].isdisjoint(forms[1]))


def stacked_blocks(grid: CellGrid, first_line: int, *, pinned: bool) -> list[Block]:
    """If `pinned`, a table is known to start on the first line."""
    head = head_of(grid, first_line)
    blocks = [Block(first_line, grid.last_line, head)]
    for start in _starts(grid, head):
        line = start.rows[0].line
        before = replace(blocks[-1], last_line=line - 1, rows=[row for row in blocks[-1].rows if row.line < line])
        if _continues(before, start):
            continue
        figures = any(map(has_figures, before.wide_rows))
        after = Block(line, grid.last_line, [row for row in head if row.line >= line])
        if len(after.rows) < HEAD_ROWS:
            after = replace(after, rows=grid.rows(line, HEAD_ROWS))
        if _is_table(before) or (figures and (pinned or len(blocks) > 1)):
            blocks[-1:] = [before, after]
        elif not pinned and len(blocks) == 1 and (figures or len(before.rows) > 2 * _TALLEST_HEADING):
            blocks = [after]
    return blocks


def _past_comments(grid: CellGrid) -> int:
    """The last of the lines that start the file with #, since that one may be the header."""
    last = 1
    for first in range(1, min(grid.last_line, _LONGEST_COMMENT) + 1, HEAD_ROWS):
        for row in grid.rows(first, HEAD_ROWS):
            if row.filled and not re.match(r"#(?!\w*\d)", row.filled[0]):  # #1001 is an order, and #ff0000 a colour
                return last
            last = row.line if re.search(r"\w", "".join(row.filled)) else last
    return 1


def _starts(grid: CellGrid, head: list[Row]) -> list[_Start]:
    """Every row of the head is looked at, and further down those after a blank line."""
    starts = {start.heading.line: start for start in _starts_among(head)}
    if head and head[-1].line < grid.last_line:
        blank = grid.blank_lines(max(head[-1].line - _ROWS_AFTER_A_GAP, head[0].line))
        for line in blank[np.diff(blank, prepend=-1) > 1][:_MOST_GAPS_FOLLOWED].tolist():
            for start in _starts_among(grid.rows(line, _ROWS_AFTER_A_GAP)):
                starts.setdefault(start.heading.line, start)
    return [starts[line] for line in sorted(starts)]


def _starts_among(rows: list[Row]) -> Iterator[_Start]:
    for place, (before, row) in enumerate(pairwise(rows), 1):
        if len(row.filled) < 2:
            continue
        apart = len(before.filled) <= 1
        if not apart and (row.reach == before.reach or has_figures(row) or not _changes_width(rows, place)):
            continue
        below = rows[place + 1 : place + _ROWS_AFTER_A_GAP // 2]
        if not _heads(row, below):
            continue
        top = place
        while apart and top and place - top < _TALLEST_HEADING and _is_title(rows, top - 1, place):
            top -= 1
        top += not rows[top].filled
        after_a_gap = not all(earlier.filled for earlier in rows[max(top - 1, 0) : place])
        yield _Start(row, [*rows[top : place + 1], *below], top < place, after_a_gap)


def _changes_width(rows: list[Row], place: int) -> bool:
    """Whether the rows before it reach to another column than it does, and are more than one row of a heading."""
    before = [row for row in rows[max(place - 8, 0) : place] if len(row.filled) > 1]
    return len(before) > 1 and max(row.reach for row in before) != rows[place].reach and any(map(has_figures, before))


def _is_title(rows: list[Row], place: int, heading: int) -> bool:
    """One blank line may part a title from its table, if another stands above the title."""
    if rows[place].filled:
        return len(rows[place].filled) == 1 and (
            cell_kind(rows[place].filled[0]) == "text" or is_year(rows[place].filled[0])
        )
    return place == heading - 1 and place >= 2 and len(rows[place - 1].filled) == 1 and not rows[place - 2].filled


def _heads(row: Row, below: list[Row]) -> bool:
    """Whether it has different words over the numbers that follow."""
    if all(cell_kind(cell) == "number" and not is_year(cell) for cell in row.filled[1:]):
        return False
    run = list(takewhile(lambda later: later.filled, below[1:] if below and not below[0].filled else below))
    data = [later for later in run if len(later.filled) > 1 and has_figures(later)]
    if not data:
        return False
    usual = DataRows([row, *data], usual_width(data)[0])
    words = usual.over_measures(row)
    grouped = not has_figures(run[0]) and len(run[0].filled) > len(row.filled)
    named = len(set(words)) == len(words) and 2 * len(words) >= len(usual.kinds)
    return (grouped or named) and usual.names_columns(row) and not usual.gives_years(row)


def _continues(before: Block, start: _Start) -> bool:
    """Whether the heading only comes again, as on a new page, or is an odd row among the first of the data.

    Under a new title, the same heading starts a new table if its rows' names repeat, or are of another kind.
    """
    earlier = [row for row in before.wide_rows if has_figures(row)]
    later = [row for row in start.rows if row.line > start.heading.line and len(row.filled) > 1 and has_figures(row)]
    heading = next((row for row in before.rows if _same_heading(row, start.heading)), None)
    if heading is None:
        if not earlier or _kinds(earlier[-1]) != _kinds(later[0]):
            return False
        return (len(earlier) == 1 and len(before.wide_rows) == 2) or _is_an_odd_row(start, before.wide_rows[0])
    old = [row.filled[0] for row in earlier if row.line > heading.line and not _same_heading(row, heading)]
    new = [row.filled[0] for row in later if not _same_heading(row, heading)]
    if not start.titled or not old or not new:
        return True
    repeats = len(set(old)) == len(old) and 2 * len(set(old) & set(new)) > min(len(old), len(new))
    return not repeats and _named_alike(old, new)


def _is_an_odd_row(start: _Start, first_heading: Row) -> bool:
    """One word among numbers, such as "absent", is a heading only if it stands apart and is written like one."""
    if len(start.heading.filled) > 2:
        return False
    label, word = start.heading.filled
    alike = word.islower() == first_heading.filled[-1].islower() and not re.search(r"\d", label)
    return not (start.after_a_gap and alike)


def _same_heading(first: Row, second: Row) -> bool:
    return first.filled == second.filled or (len(first.filled) > 2 and first.filled[1:] == second.filled[1:])


def _kinds(row: Row) -> list[str]:
    return [cell_kind(cell) for cell in row.filled]


def _is_table(block: Block) -> bool:
    """As against a preamble: titles, a row of facts, or a list of keys and values."""
    rows = block.wide_rows
    if len(rows) < 3:
        return False
    if block.last_line > block.rows[-1].line + 1:
        return True
    count = max(Counter(row.reach for row in rows).values())
    if statistics.median_low(len(row.filled) for row in rows[1:]) > 2:
        return sum(map(has_figures, rows)) >= 2 or count >= max(4, 0.8 * len(rows))
    values = Counter(cell_kind(row.filled[-1]) for row in rows[1:])
    keyed = any(row.filled[0].endswith(":") for row in rows)
    alike = max(values["number"], values["date"]) + values["blank"] >= 0.8 * (len(rows) - 1)
    return not keyed and (alike or all(cell_kind(row.filled[0]) != "text" for row in rows[1:]))


def _side_by_side(block: Block) -> list[Block]:
    """An empty column parts two tables if the second names its own rows, and is longer, shorter or headed alike."""
    rows = block.wide_rows
    width = max((row.reach for row in rows), default=0)
    empty = [place for place in range(width) if not any(row.cell(place) for row in rows)]
    for place in empty:
        left, right = (_part(block, *edges) for edges in ((0, place), (place + 1, None)))
        if place + 1 in empty or min(len(left.wide_rows), len(right.wide_rows)) < 3:
            continue
        names = [row.cell(0) for row in right.wide_rows[1:]]
        labelled = all((cell_kind(name) in ("text", "date") and len(name) > 2) or is_year(name) for name in names[1:])
        shorter, longer = sorted(len(side.wide_rows) - 1 for side in (left, right))
        uneven = shorter <= min(longer - 2, 0.6 * longer)
        headed_alike = left.wide_rows[0].filled[0] == right.wide_rows[0].cell(0)
        if (labelled and uneven) or (headed_alike and not has_figures(right.wide_rows[0])):
            offset = block.left + place + 1
            return [replace(left, left=block.left, right=offset - 1), *_side_by_side(replace(right, left=offset))]
    return [block]


def _part(block: Block, left: int, right: int | None) -> Block:
    rows = [Row(row.line, row.cells[left:right]) for row in block.rows]
    last = max((row.line for row in rows if row.filled), default=block.first_line)
    ended = last < block.rows[-1].line - 2 or block.rows[-1].line >= block.last_line
    return replace(block, rows=rows, last_line=last if ended else block.last_line)
