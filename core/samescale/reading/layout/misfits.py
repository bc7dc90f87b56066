"""Judge the rows that have too many fields or too few."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np
import pyarrow as pa

from samescale.notes import InputError, Note, counted
from samescale.reading.cells import Cells, Row, on_lines
from samescale.reading.columns.numbers import read_any_numbers
from samescale.reading.grid import HEAD_ROWS
from samescale.reading.layout.data_rows import cell_kind, has_figures
from samescale.reading.layout.head import Layout
from samescale.reading.layout.set_aside import BELOW, RAGGED

_MOST_RAGGED = 0.2
_MOST_JUDGED = 2_000
_NOTE = re.compile(
    r"[*#†©(\[]|\d\) |(?i:notes?\b|sources?\b|end of|page \d|generated|exported|printed|confidential)|.*: "
)


def reads_like_a_note(text: str) -> bool:
    return bool(_NOTE.match(text))


def find_misfits(cells: Cells, layout: Layout, spared: Collection[int]) -> dict[int, str]:
    """By place, why each is set aside. A row that only stops early is none. Too many misfits are refused."""
    if cells.fields is None:
        return {}
    width = len(cells.columns)
    short = np.flatnonzero(cells.fields < width)
    common = layout.usual_width < width or len(short) > max(3, _MOST_RAGGED * len(cells))
    if len(short) > _MOST_JUDGED:
        common = True
        lone = short[cells.fields[short] == 1]
        short = np.union1d(lone[:_MOST_JUDGED] if len(lone) <= _MOST_JUDGED else lone[:0], short[-HEAD_ROWS:])
    judged = np.union1d(short, np.flatnonzero(cells.fields > width))
    whole = np.flatnonzero(cells.fields == width)
    usual = _WholeRows(cells.rows(whole[:HEAD_ROWS]), width)
    rows = dict(zip(judged.tolist(), cells.rows(judged), strict=True))
    odd = {j: row for j, row in rows.items() if row.filled and not usual.stops_early(row, cells.fields[j], common)}
    last = next((place for place in range(len(cells) - 1, -1, -1) if place not in odd), -1)
    reasons = {place: _reason(row, layout, after_the_data=place > last) for place, row in odd.items()}
    ragged = [odd[j].line for j, reason in reasons.items() if reason == RAGGED and odd[j].line not in spared]
    if len(ragged) > max(3, _MOST_RAGGED * (len(cells) - len(odd) + len(ragged))):
        message = f"{len(ragged):,} rows do not have {width} fields like the rest: {on_lines(ragged)}."
        remedy = "Check the separator, and put quotes around values that contain it."
        raise InputError(Note("ragged-rows", message, remedy, "error", rows=tuple(ragged[:HEAD_ROWS])))
    return reasons


class _WholeRows:
    """The rows that have every field, against which a short one is judged."""

    def __init__(self, rows: list[Row], width: int) -> None:
        self.width = width
        columns = [[row.cell(place) for row in rows] for place in range(width)]
        self.measures = {place for place, column in enumerate(columns) if _is_measured(column)}
        self.optional = {j for j, column in enumerate(columns) if j not in self.measures or not all(column)}
        self.columns = columns

    def stops_early(self, row: Row, fields: int, common: bool) -> bool:
        """As against having lost a field in the middle, which would put its values in the wrong columns."""
        if fields > self.width or row.filled[0].startswith("# "):
            return False
        kinds = [cell_kind(row.cell(place)) for place in range(fields)]
        if any(kind == "text" and place in self.measures for place, kind in enumerate(kinds)):
            return common and has_figures(row) and kinds.count("text") <= fields - len(self.measures) + 1
        if common:
            return True
        if fields == 1 or (reads_like_a_note(row.filled[0]) and not reads_like_a_note(self.columns[0][0])):
            return False
        shifted = any(kind == "number" and place not in self.measures for place, kind in enumerate(kinds))
        return not shifted and (self.width - 1 in self.optional or self._in_range(row, fields - 1))

    def _in_range(self, row: Row, place: int) -> bool:
        """Whether its last value is like the others in its column."""
        if place not in self.measures:
            return False
        own = read_any_numbers(pa.array([row.cell(place), *self.columns[place]]), ".").values
        if not np.isfinite(own[0]) or not np.isfinite(own[1:]).any():
            return False
        low, high = np.nanmin(own[1:]), np.nanmax(own[1:])
        return bool(low - (high - low) / 4 <= own[0] <= high + (high - low) / 4)


def _is_measured(column: list[str]) -> bool:
    kinds = Counter(map(cell_kind, column))
    return kinds["number"] + kinds["date"] > kinds["text"]


def _reason(row: Row, layout: Layout, *, after_the_data: bool) -> str:
    if any(row.filled == heading.filled for heading in layout.heading_rows):
        return "repeated header"
    if row.filled[0].startswith("#") and (row.filled[0].startswith("# ") or not has_figures(row)):
        return "comment"
    if after_the_data and (not has_figures(row) or reads_like_a_note(row.filled[0])):
        return BELOW
    return "section heading" if len(row.filled) == 1 and not has_figures(row) else RAGGED


def short_row_notes(cells: Cells) -> list[Note]:
    """A doubt where the column that they lack holds numbers, since any of the values before could be the lost one."""
    if cells.fields is None or not len(short := np.flatnonzero(cells.fields < len(cells.columns))):
        return []
    if len(short) == len(cells):
        message = f"The header has {len(cells.columns)} names, but no row has more than {cells.fields.max()} fields."
        remedy = "If a name has the separator in it, those after it stand over the wrong columns."
        return [Note("short-rows", message, remedy, "warning")]
    last = [row.cells[-1] for row in cells.rows(np.flatnonzero(cells.fields == len(cells.columns))[:HEAD_ROWS])]
    lines = on_lines(cells.lines[short])
    message = f"{counted(len(short), 'row stops', 'rows stop')} early, so the last columns were left blank: {lines}."
    if _is_measured(last):
        return [Note("short-rows", message, "Check that no value is missing from the middle.", "warning")]
    return [Note("short-rows", message)]
