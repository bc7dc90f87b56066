"""Test the names and the first rows that were found against the rest of the table, and join a header's lines."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from samescale.notes import Note
from samescale.reading.cells import Row, on_lines
from samescale.reading.layout.data_rows import cell_kind, has_figures, is_year
from samescale.reading.layout.head import Layout, bad_header_row
from samescale.reading.layout.names import padded
from samescale.reading.layout.set_aside import ABOVE
from samescale.reading.pointing import MOST_HEADER_LINES, Pointing
from samescale.units import is_unit

JOINED = "part of the header"
_MOST_FACTS = 20
# The share of the columns that have a name of their own: enough to leave alone, and too little to go on with.
_WELL_NAMED = 0.85
_BADLY_NAMED = 0.5


class _Middle:
    """The rows from well inside the table. `kinds` has that of each column in which nearly all of them agree."""

    def __init__(self, rows: list[Row], width: int) -> None:
        later = [row for row in rows if len(row.filled) > 1]
        later = later[len(later) // 2 :][:40]
        self.used = [place for place in range(width) if any(row.cell(place) for row in later)]
        self.kinds = {}
        for place in self.used:
            kind, count = Counter(cell_kind(row.cell(place)) for row in later).most_common(1)[0]
            if count >= 0.7 * len(later) and kind != "blank":
                self.kinds[place] = kind
        self.figured = [place for place, kind in self.kinds.items() if kind != "text"]
        self.key = self.used[0] if self.used else 0

    def lacks_its_key(self, row: Row) -> bool:
        """Whether it has no date or number to lead it, where the others have; or no name, and no figures either."""
        kind = cell_kind(row.cell(self.key))
        if self.key in self.figured:
            return kind in ("text", "blank")
        return self.key in self.kinds and not row.cell(self.key) and not self.has_figures(row)

    def has_figures(self, row: Row) -> bool:
        return any(cell_kind(row.cell(place)) in ("number", "date") for place in self.figured)

    def share_named(self, names: Sequence[str]) -> float:
        """Of the columns, those with a name that is theirs alone, and is no unit, code or amount."""
        places = [place for place in self.used if place != self.key or names[place]]
        uses = Counter(names)
        return sum(uses[names[place]] == 1 and _is_a_name(names[place]) for place in places) / max(len(places), 1)


def _is_a_name(text: str) -> bool:
    if is_year(text) or cell_kind(text) == "date" or re.fullmatch(r"\d{1,2}|[A-Za-z]", text):
        return True
    is_code = re.fullmatch(r"[A-Z_./-]{0,6}\d{4,}[A-Z]?", text)
    is_symbol = is_unit(text.strip("()[]")) and not (text.isalpha() and len(text) > 3)
    return bool(re.search(r"[^\W\d_]", text)) and not is_code and not is_symbol


def reconsidered(layout: Layout, head: list[Row], pointing: Pointing) -> tuple[Layout, list[Note]]:
    """With any further rows about the columns set aside, and with better names if lines near by have them."""
    rows = [row for row in head if row.filled]
    if pointing.header_lines and layout.header_row:
        return _as_told(layout, rows, pointing.header_lines), []
    middle = _Middle([row for row in rows if row.line >= layout.first_line], len(layout.names))
    if not middle.figured or pointing.header_row == 0:
        return layout, []
    if layout.header_row:
        layout = _without_facts(layout, rows, middle, pointing)
    named = middle.share_named(layout.names)
    if pointing.header_row:
        return layout, []
    heading = _heading_rows([row for row in rows if row.line < layout.first_line], middle)
    tiers = _tiers(heading, middle)
    # A line that names every column by itself is more than names of groups, so no column may go without it.
    grouping = {entry.line for entry in layout.set_aside if entry.reason == "group names" and not any(layout.units)}
    if (
        tiers
        and tiers[0].line in grouping
        and middle.share_named(padded(tiers[0].cells, len(layout.names))) >= _WELL_NAMED
    ):
        return _headed_by(layout, tiers, heading), []
    if named >= _WELL_NAMED:
        return layout, []
    together = joined(tiers, len(layout.names))[0] if len(tiers) > 1 else layout.names
    best = max(heading, key=lambda row: middle.share_named(_names_in(row, layout)), default=None)
    # Two cells may be a key and its value, and a line that leaves the first column unnamed is only a part.
    whole = (
        best and len(middle.used) > 2 - bool(layout.header_row) and (best.cell(middle.key) or not together[middle.key])
    )
    if best and whole and middle.share_named(_names_in(best, layout)) >= max(_WELL_NAMED, named + 0.2):
        return _headed_by(layout, [best], heading), []
    if middle.share_named(together) >= max(_BADLY_NAMED, named + 0.1):
        return _headed_by(layout, tiers, heading), []
    others = [row.line for row in heading if row.line != layout.header_row and not has_figures(row)]
    if named >= _BADLY_NAMED or not others or not layout.header_row:
        return layout, []
    message = f"Line {layout.header_row} was taken for the names, but {on_lines(others)} may hold them."
    lines = tuple(sorted([layout.header_row, *others]))
    return layout, [Note("doubtful-header", message, "Choose the header.", "warning", rows=lines)]


def _without_facts(layout: Layout, rows: list[Row], middle: _Middle, pointing: Pointing) -> Layout:
    """Rows at the top that lack the table's key, as far as the last that has only words where it has figures."""
    below = [row for row in rows if row.line >= layout.first_line]
    keyless = []
    for row in below[: min(_MOST_FACTS, len(below) - 2)]:
        if row.line in pointing.spared or not middle.lacks_its_key(row):
            break
        keyless.append(row)
    wide = [row for row in keyless if len(row.filled) > 1]
    worded = [row for row in wide if not middle.has_figures(row) and _says_what_is_under_it(row, layout, middle)]
    # A word in place of a date may be an opening balance or "Pending", but not several that all differ.
    leads = {row.cell(middle.key) for row in keyless} - {""}
    dated = middle.kinds.get(middle.key) == "date" and len(leads) == len(keyless) > 2
    may_be_data = len(leads) == len(keyless) == 1 and middle.share_named(layout.names) >= _WELL_NAMED
    if not wide or may_be_data or not (worded or dated):
        return layout
    facts = keyless if dated else [row for row in keyless if row.line <= worded[-1].line]
    aside = [row.set_aside("series facts") for row in facts]
    return replace(
        layout,
        first_line=below[len(facts)].line,
        heading_rows=[*layout.heading_rows, *facts],
        set_aside=[*layout.set_aside, *aside],
    )


def _says_what_is_under_it(row: Row, layout: Layout, middle: _Middle) -> bool:
    """As against being a row of data with gaps: it has a word over figures, or one where the header has none."""
    filled = [place for place in range(len(layout.names)) if cell_kind(row.cell(place)) != "blank"]
    return any(place in middle.figured or not layout.names[place] for place in filled)


def _heading_rows(above: list[Row], middle: _Middle) -> list[Row]:
    """Those just above the data that reach past the first column, up to a title or a wide gap."""
    found: list[Row] = []
    for row in reversed(above[-_MOST_FACTS:]):
        if found and found[-1].line - row.line > 3 + sum(cell.count("\n") for cell in row.cells):
            break
        if row.reach > middle.key + 1:
            found.append(row)
        elif found:
            break
    return found[::-1]


def _tiers(heading: list[Row], middle: _Middle) -> list[Row]:
    """The last of them that stand one on another, and are not each a key with its value."""
    tiers: list[Row] = []
    for row in reversed(heading[-MOST_HEADER_LINES:]):
        apart = bool(tiers) and tiers[0].line - row.line > 1 + sum(cell.count("\n") for cell in row.cells)
        if apart or (tiers and row.cell(middle.key) and len(row.filled) <= 2 and row.reach == middle.key + 2):
            break
        tiers.insert(0, row)
    return tiers


def _names_in(row: Row, layout: Layout) -> list[str]:
    return joined([row], len(layout.names))[0]


def joined(tiers: Sequence[Row], width: int) -> tuple[list[str], list[str]]:
    """Each column's name from all these lines, and its unit. A name that spans columns holds for each of them."""
    lines = [[" ".join(cell.split()) for cell in padded(row.cells, width)] for row in tiers]
    lines[0][0] = re.sub(r"^# +", "", lines[0][0])
    units = [""] * width
    last = [cell.strip("()[]") for cell in lines[-1]]
    if len(lines) > 1 and 2 * sum(map(is_unit, filter(None, last[1:]))) >= max(sum(map(bool, last[1:])), 1):
        units = [unit if is_unit(unit) else "" for unit in last]
        lines[-1] = ["" if unit else cell for unit, cell in zip(units, lines[-1], strict=True)]
    names = []
    spanning = [""] * len(lines)
    for place, column in enumerate(zip(*lines, strict=True)):
        first = next((depth for depth, cell in enumerate(column) if cell), len(column))
        spanning = [*(spanning[:first] if place > 1 and first < len(column) else [""] * first), *column[first:]]
        names.append(" ".join(dict.fromkeys(filter(None, spanning))))
    return names, units


def _headed_by(layout: Layout, tiers: list[Row], heading: list[Row]) -> Layout:
    names, units = joined(tiers, len(layout.names))
    first = tiers[0].line
    reasons = {entry.line: entry.reason for entry in layout.set_aside}
    aside = [entry for entry in layout.set_aside if entry.line < first]
    aside += [row.set_aside(ABOVE) for row in heading if row.line == layout.header_row < first]
    for row in (row for row in heading if row.line > first):
        known = reasons.get(row.line) if reasons.get(row.line) in ("units", "years") else "series facts"
        aside.append(row.set_aside(JOINED if row in tiers else str(known)))
    shown = {first, *(entry.line for entry in aside)}
    aside += [entry for entry in layout.set_aside if entry.line not in shown]
    units = [new or old for new, old in zip(units, layout.units, strict=True)]
    return replace(layout, names=names, units=units, header_row=first, heading_rows=heading, set_aside=aside)


def _as_told(layout: Layout, rows: list[Row], count: int) -> Layout:
    below = [row for row in rows if row.line >= layout.header_row]
    if len(below) <= count:
        raise bad_header_row(below[-1].line)
    later = [row for row in layout.heading_rows if row.line > below[count - 1].line]
    layout = replace(layout, first_line=max(layout.first_line, below[count].line))
    return _headed_by(layout, below[:count], [*below[:count], *later])
