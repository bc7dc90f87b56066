"""Find the header among a file's first rows, and what stands around it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, pairwise, zip_longest

from samescale.notes import InputError, Note, counted, quoted
from samescale.reading.cells import Row
from samescale.reading.missing import IN_NUMBERS
from samescale.reading.table import SetAside
from samescale.reading.units import is_unit

_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{2,4}\b.*|\d{4}-\d\d|(\d{1,2}\w{0,2}[ -])?[A-Za-z]{3,9}\.?[ -](\d\d?, )?\d{4}"
)
_NUMBER = re.compile(
    r"(?:[A-Z]{3} |[A-Z]{0,2}\$)?[^\w#]{0,5}\d[\d.,'’\s]*(?:[eE][-+]?\d+|±[\d.,]+)?\s*(?P<unit>\D{0,9})"
)
_MONTH = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_DEEPEST_METADATA = 15


@dataclass(frozen=True)
class Layout:
    """A name or unit is blank where the file gives none. `header_row` is 0 without a header."""

    names: list[str]
    units: list[str]
    header_row: int
    first_line: int
    heading_rows: list[Row]
    set_aside: list[SetAside]


def cell_kind(cell: str) -> str:
    text = cell.strip()
    if text.casefold() in IN_NUMBERS:
        return "blank"
    if _DATE.fullmatch(text) and (text[0].isdigit() or _MONTH.match(text)):
        return "date"
    number = _NUMBER.fullmatch(text)
    # "1st floor" and "2020 sales" are names; "12 kg" is not.
    return "number" if number and len(number["unit"].split()) <= 1 and not number["unit"].startswith("_") else "text"


class _Shape:
    """What the data rows look like, judged from the later of the first rows."""

    def __init__(self, rows: list[Row], width: int) -> None:
        fitting = [row for row in rows if len(row.cells) == width] or rows
        fullest = max(len(row.filled) for row in fitting)
        fitting = [row for row in fitting if 2 * len(row.filled) > fullest or fullest == 1]
        self.columns = list(zip_longest(*(row.cells for row in fitting[len(fitting) // 3 or 1 :][-30:]), fillvalue=""))
        self.width, self.used = width, max(sum(any(map(str.strip, column)) for column in self.columns), 1)
        self.kinds, self.worded = {}, set()
        for place, column in enumerate(self.columns):
            kinds = Counter(kind for cell in column if (kind := cell_kind(cell)) != "blank")
            if kinds and 2 * kinds["text"] <= kinds.total():
                self.kinds[place] = "date" if kinds["date"] > kinds["number"] else "number"
                if any(re.search(r"[^\W\d]$", cell.strip()) for cell in column[-3:]):
                    self.worded.add(place)

    def wide(self, row: Row) -> bool:
        filled = len(row.filled)
        if self.used == 1 or (not row.cells[0].strip() and filled == self.used - 1):
            return True
        return filled >= 2 and 2 * filled >= self.used and len(row.cells) >= min(self.width - 1, self.used)

    def names_columns(self, row: Row) -> bool:
        """Whether it has words, or a run of years, where the data has numbers."""
        cells = {
            j: row.cells[j].strip() for j in self.kinds if j < len(row.cells) and cell_kind(row.cells[j]) != "blank"
        }
        unlike = [j for j, cell in cells.items() if self._unlike(j, cell)]
        counting = [(j, int(cell)) for j, cell in cells.items() if j not in unlike and cell.isdecimal()]
        if counting and len(counting) + len(unlike) == len(cells) and self._are_titles(counting):
            return True
        return 2 * len(unlike) >= len(cells) > 0 and len(unlike) > 0

    def _unlike(self, place: int, cell: str) -> bool:
        worded = place not in self.worded and bool(re.search(r"[^\W\d]{2}$", cell))
        return cell_kind(cell) != self.kinds[place] or (worded and self.kinds[place] == "number")

    def _are_titles(self, counting: list[tuple[int, int]]) -> bool:
        values = [value for _, value in counting]
        steps = {later - earlier for earlier, later in pairwise(values)}
        if len(values) >= 3 and steps == {1} and (values[0] in (0, 1) or values[0] > 1800):
            return values[0] > 1800 or any(not c.strip().isdecimal() for j, _ in counting for c in self.columns[j])
        below = [cell.strip() for j, _ in counting for cell in self.columns[j]]
        years_below = sum(cell.isdecimal() and 1900 <= int(cell) <= 2100 for cell in below)
        ordered = all(step > 0 for step in steps) or all(step < 0 for step in steps)
        return ordered and all(1900 <= value <= 2100 for value in values) and 4 * years_below < len(below)


def find_layout(head: list[Row], width: int, header_row: int | None) -> Layout:
    rows = [row for row in head if row.filled and not (row.line == 1 and row.cells[0].lower().startswith("sep="))]
    if not rows:
        raise InputError.of("empty-file", "The file has separators but no values.", "Export the table again.")
    shape = _Shape(rows, width)
    if header_row is None:
        header = _find_header(rows, shape)
    elif header_row and not any(row.line == header_row for row in rows):
        message = f"Line {header_row} cannot be the header: it is blank, or not among the first {len(head)} lines."
        raise InputError.of("bad-header-row", message, "Choose another, or 0 for no header.")
    else:
        header = next((row for row in rows if row.line == header_row), None)
    if header is None:
        first = next((row for row in rows if shape.wide(row)), rows[0])
        above = [row.set_aside("above the table") for row in rows if row.line < first.line]
        return Layout([""] * width, [""] * width, 0, first.line, [], above)
    place = rows.index(header)
    heading, aside = [header], [row.set_aside("above the table") for row in rows[:place]]
    names, units = _fitted(header, shape), [""] * width
    if place and (grouped := _with_groups(names, rows[place - 1], header)) != names:
        names, aside[-1] = grouped, rows[place - 1].set_aside("group names")
    if place + 1 < len(rows) and _is_units(rows[place + 1], header, shape):
        heading.append(rows[place + 1])
        units = [cell.strip().strip("[]()").strip() for cell in _padded(heading[1].cells, width)]
        units = ["" if unit.casefold() in IN_NUMBERS else unit for unit in units]
        aside.append(heading[1].set_aside("units"))
    following = [row.line for row in head if row.line > heading[-1].line]
    spanned = sum(cell.count("\n") for cell in heading[-1].cells)
    return Layout(names, units, header.line, min(following, default=heading[-1].line + spanned + 1), heading, aside)


def _find_header(rows: list[Row], shape: _Shape) -> Row | None:
    wide = [row for row in rows if shape.wide(row) and not _is_comment(row, shape)] or rows
    if not shape.kinds:
        return wide[0]
    start = next((j for j, row in enumerate(wide) if not shape.names_columns(row)), len(wide))
    # Lines such as "Rows, 150" can pass for data, but a fuller row of names comes after them.
    for later, row in enumerate(wide[start:_DEEPEST_METADATA], start):
        previous = wide[later - 1]
        apart = row.line > previous.line + 1 or previous.filled[0].endswith(":")
        fuller = len(row.filled) > max(len(earlier.filled) for earlier in wide[: later or 1])
        repeats = any(row.filled == earlier.filled for earlier in wide[:later])
        if later > start and (apart or fuller) and not repeats and shape.names_columns(row) and later + 1 < len(wide):
            start = next((j for j in range(later, len(wide)) if not shape.names_columns(wide[j])), len(wide))
            break
    if not start:
        return None
    header = wide[start - 1]
    for above in reversed(wide[: start - 1]):
        if above.line + 1 + sum(cell.count("\n") for cell in above.cells) < header.line:
            break
        # With one numeric column, a single bad cell makes a data row look like names.
        lone = len(shape.kinds) == 1 and len(above.filled) >= len(header.filled)
        plain = not any(cell.endswith(":") or len(cell.split()) > 3 for cell in above.filled)
        if not (_is_units(header, above, shape) or above.filled == header.filled or (lone and plain and start > 1)):
            break
        header = above
    return header


def _is_comment(row: Row, shape: _Shape) -> bool:
    return row.cells[0].startswith("#") and len(row.filled) < shape.used


def _is_units(row: Row, header: Row, shape: _Shape) -> bool:
    measured = [row.cells[j].strip() for j in shape.kinds if j < len(row.cells) and cell_kind(row.cells[j]) != "blank"]
    if not measured or any(cell_kind(cell) != "text" for cell in measured) or len(header.filled) < len(row.filled):
        return False
    known = sum(is_unit(cell) for cell in measured)
    sparser = len(set(header.filled)) == len(header.filled) > len(row.filled) and row.cells[0].strip() == ""
    return 2 * known >= len(measured) or (sparser and max(map(len, measured)) <= 16)


def _padded(cells: Sequence[str], width: int) -> list[str]:
    return [*cells, *[""] * width][:width]


def _fitted(header: Row, shape: _Shape) -> list[str]:
    names, width = [" ".join(cell.split()) for cell in header.cells], shape.width
    last_used = max((j for j, column in enumerate(shape.columns) if any(map(str.strip, column))), default=-1)
    if len(names) == width - 1 and last_used == width - 1:
        labels = shape.columns[0]
        counts = all(cell.strip().isdecimal() for cell in labels) and {
            int(b) - int(a) for a, b in pairwise(labels)
        } == {1}
        if len(set(labels)) == len(labels) and (counts or 0 not in shape.kinds) and _row_names_fit(shape):
            return ["", *names]  # R writes no name over its row names
    if any(names[width:]) or len(names) <= last_used:
        raise InputError.of(
            "header-mismatch",
            f"The header on line {header.line} has {counted(len(names), 'field')}, but the rows have {width}.",
            "Check the separator and the header row, and put quotes around values that contain the separator.",
        )
    return _padded(names, width)


def _row_names_fit(shape: _Shape) -> bool:
    """Two adjacent columns of bare digits may be one number that its own comma split, so they rule it out."""
    digits = [all(cell.strip().lstrip("-").isdecimal() for cell in column) for column in shape.columns[1:]]
    return not any(first and second for first, second in pairwise(digits))


def _with_groups(names: list[str], above: Row, header: Row) -> list[str]:
    """A group's name is used only where a column's own is blank or shared."""
    if above.line != header.line - 1 or (len(above.filled) < 2 and above.cells[0].strip()):
        return names
    uses, group, grouped = Counter(names), "", []
    for name, cell in zip(names, _padded(above.cells, len(names)), strict=True):
        own = " ".join(cell.split())
        group = own or group
        grouped.append(own if not name else f"{group} {name}".strip() if uses[name] > 1 else name)
    return grouped


def unique_names(names: list[str]) -> list[str]:
    """Number the blank and repeated names."""
    taken, unique = set(names), dict[str, None]()
    for place, name in enumerate(names, 1):
        stem = chosen = name or f"Column {place}"
        for copy in count(2):
            if chosen not in unique and (chosen == name or chosen not in taken):
                break
            chosen = f"{stem} ({copy})"
        unique[chosen] = None
    return list(unique)


def renaming_notes(written: list[str], given: list[str]) -> list[Note]:
    renamed = [new for old, new in zip(written, given, strict=True) if old != new]
    message = f"Columns with a blank or repeated name were numbered: {quoted(*renamed)}."
    return [Note("columns-renamed", message)] if renamed and any(written) else []
