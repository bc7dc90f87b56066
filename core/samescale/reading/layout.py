"""Find the header among a file's first rows, and what stands around it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, pairwise, takewhile

from samescale.notes import InputError, Note, counted, quoted
from samescale.reading.cells import Row
from samescale.reading.data_rows import DataRows, cell_kind
from samescale.reading.missing import DASHES, IN_NUMBERS
from samescale.reading.table import SetAside
from samescale.reading.units import is_unit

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


def find_layout(head: list[Row], width: int, header_row: int | None) -> Layout:
    """`header_row` is the user's choice, or None to look for it."""
    rows = [row for row in head if row.filled and not (row.line == 1 and row.cells[0].lower().startswith("sep="))]
    if not rows:
        raise InputError.of("empty-file", "The file has separators but no values.", "Export the table again.")
    usual = DataRows(rows, width)
    if header_row is None:
        header = _find_header(rows, usual)
    elif header_row and not any(row.line == header_row for row in rows):
        message = f"Line {header_row} cannot be the header: it is blank, or not among the first {len(head)} lines."
        raise InputError.of("bad-header-row", message, "Choose another, or 0 for no header.")
    else:
        header = next((row for row in rows if row.line == header_row), None)
    if header is None:
        first = next(
            (row for row in rows if usual.wide(row) and (header_row == 0 or not usual.names_columns(row))),
            rows[0],
        )
        above = [row.set_aside("above the table") for row in rows if row.line < first.line]
        return Layout([""] * width, [""] * width, 0, first.line, [], above)
    place = rows.index(header)
    heading = [header]
    aside = [row.set_aside("above the table") for row in rows[:place]]
    names = _fitted(header, usual)
    units = [""] * width
    if place and (grouped := _with_groups(names, rows[place - 1], header)) != names:
        names = grouped
        aside[-1] = rows[place - 1].set_aside("group names")
    if place + 1 < len(rows) and _is_units(rows[place + 1], header, usual):
        heading.append(rows[place + 1])
        units = [cell.strip().strip("[]()").strip() for cell in _padded(heading[1].cells, width)]
        units = ["" if unit.casefold() in IN_NUMBERS else unit for unit in units]
        aside.append(heading[1].set_aside("units"))
    for row in takewhile(lambda row: _describes_columns(row, usual), rows[place + len(heading) :]):
        heading.append(row)
        aside.append(row.set_aside("column descriptions"))
    following = [row.line for row in head if row.line > heading[-1].line]
    spanned = sum(cell.count("\n") for cell in heading[-1].cells)
    return Layout(names, units, header.line, min(following, default=heading[-1].line + spanned + 1), heading, aside)


def _find_header(rows: list[Row], usual: DataRows) -> Row | None:
    """The row above the first one that looks like data, if there is one."""
    wide = [row for row in rows if usual.wide(row) and not _is_comment(row, usual)] or rows
    if not usual.kinds:
        others = [row for row in wide[1:] if row.cells != wide[0].cells]
        recurring = [any(cell in row.cells[j : j + 1] for row in others) for j, cell in enumerate(wide[0].cells)]
        return None if 2 * sum(recurring) > len(recurring) else wide[0]
    start = _first_data(wide, usual, 0)
    # Lines such as "Rows, 150" can pass for data, but a fuller row of names comes after them.
    for later, row in enumerate(wide[start + 1 : _DEEPEST_METADATA][: len(wide) - start - 2], start + 1):
        previous = wide[later - 1]
        apart = (not start and row.line > previous.line + 1) or previous.filled[0].endswith(":")
        fuller = len(row.filled) > max(len(earlier.filled) for earlier in wide[:later])
        if (apart or fuller) and usual.names_columns(row):
            start = _first_data(wide, usual, later)
            break
    if not start or (usual.used == 2 and start > 3 and any(cell_kind(c) == "date" for c in wide[start - 1].filled)):
        return None  # at most a list of keys and values stands above the data
    header = wide[start - 1]
    for above in reversed(wide[: start - 1]):
        adjacent = above.line + 1 + sum(cell.count("\n") for cell in above.cells) >= header.line
        if not adjacent or not (
            _is_units(header, above, usual) or above.filled == header.filled or _outranks(above, header, usual)
        ):
            break
        header = above
    return header


def _first_data(wide: list[Row], usual: DataRows, start: int) -> int:
    return next((j for j in range(start, len(wide)) if not usual.names_columns(wide[j])), len(wide))


def _outranks(above: Row, row: Row, usual: DataRows) -> bool:
    """A full row of names wins over the row under it, which may be data with "unknown" for its numbers."""
    full = len(above.cells) == len(row.cells) and len(set(above.filled)) == len(above.filled) >= usual.used
    titled = above.cells[0].startswith("# ") or any(
        cell.endswith(":") or (usual.used <= 2 and len(cell.split()) > 3) for cell in above.filled
    )
    labels = [j for j in range(len(row.cells)) if j not in usual.kinds and full and above.cells[j].strip()]
    continues = any(row.cells[j].strip() in ("", above.cells[j].strip()) for j in labels[:1])
    return full and not titled and not continues and (usual.used > 2 or len(usual.kinds) == 1)


def _over_measures(row: Row, usual: DataRows) -> list[str]:
    return [row.cells[j].strip() for j in usual.kinds if j < len(row.cells) and cell_kind(row.cells[j]) != "blank"]


def _describes_columns(row: Row, usual: DataRows) -> bool:
    """A further header row, such as a survey's questions: different words over three or more numeric columns."""
    cells = _over_measures(row, usual)
    return (
        len(set(cells)) >= 3 and all(cell_kind(cell) == "text" for cell in cells) and 2 * len(cells) >= len(usual.kinds)
    )


def _is_comment(row: Row, usual: DataRows) -> bool:
    return row.cells[0].startswith("#") and len(row.filled) < usual.used


def _is_units(row: Row, header: Row, usual: DataRows) -> bool:
    """Whether it has units, or short words, where the data has numbers."""
    if 0 < len(row.filled) < len(header.filled) and set(row.filled) <= DASHES:
        return True  # each column says that it has no unit
    measured = _over_measures(row, usual)
    if not measured or any(cell_kind(cell) != "text" for cell in measured) or len(header.filled) < len(row.filled):
        return False
    labels = [cell.strip() for j, cell in enumerate(row.cells) if j not in usual.kinds and cell_kind(cell) != "blank"]
    if not all(is_unit(label) or label in header.filled for label in labels):
        return False
    known = sum(is_unit(cell) for cell in measured)
    sparser = len(set(header.filled)) == len(header.filled) > len(row.filled) and row.cells[0].strip() == ""
    return 2 * known >= len(measured) or (sparser and max(map(len, measured)) <= 16)


def _padded(cells: Sequence[str], width: int) -> list[str]:
    return [*cells, *[""] * width][:width]


def _fitted(header: Row, usual: DataRows) -> list[str]:
    """The header's names, one for each column of the data."""
    names = [" ".join(cell.split()) for cell in header.cells]
    width = usual.width
    last_used = max((j for j, column in enumerate(usual.columns) if any(map(str.strip, column))), default=-1)
    if len(names) == width - 1 and last_used == width - 1:
        labels = usual.columns[0]
        counts = all(cell.strip().isdecimal() for cell in labels) and {
            int(b) - int(a) for a, b in pairwise(labels)
        } == {1}
        if len(set(labels)) == len(labels) and (counts or 0 not in usual.kinds) and _row_names_fit(usual):
            return ["", *names]  # R writes no name over its row names
    if any(names[width:]) or len(names) <= last_used:
        raise InputError.of(
            "header-mismatch",
            f"The header on line {header.line} has {counted(len(names), 'field')}, but the rows have {width}.",
            "Check the separator and the header row, and put quotes around values that contain the separator.",
        )
    return _padded(names, width)


def _row_names_fit(usual: DataRows) -> bool:
    """Two adjacent columns of bare digits may be one number that its own comma split, so they rule it out."""
    digits = [all(cell.strip().lstrip("-").isdecimal() for cell in column) for column in usual.columns[1:]]
    return not any(first and second for first, second in pairwise(digits))


def _with_groups(names: list[str], above: Row, header: Row) -> list[str]:
    """A group's name is used only where a column's own is blank or shared."""
    if above.line != header.line - 1 or (len(above.filled) < 2 and above.cells[0].strip()):
        return names
    uses = Counter(names)
    group = ""
    grouped = []
    for name, cell in zip(names, _padded(above.cells, len(names)), strict=True):
        own = " ".join(cell.split())
        group = own or group
        grouped.append(own if not name else f"{group} {name}".strip() if uses[name] > 1 else name)
    return grouped


def unique_names(names: list[str]) -> list[str]:
    """Number the blank and repeated names."""
    taken = set(names)
    unique: dict[str, None] = {}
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
