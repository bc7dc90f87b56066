"""Sort a table's first rows into titles, names, units and data."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from samescale.notes import InputError
from samescale.reading.cells import Row
from samescale.reading.columns.missing import IN_NUMBERS
from samescale.reading.grid import usual_width
from samescale.reading.layout.data_rows import DataRows, has_figures
from samescale.reading.layout.header import (
    RULE,
    describes_columns,
    find_header,
    is_units,
    numbers_the_columns,
    series_facts,
)
from samescale.reading.layout.names import fitted, padded, with_row_above
from samescale.reading.pointing import Pointing
from samescale.reading.table import SetAside

_MOST_ROWS_OF_GROUPS = 3


@dataclass(frozen=True)
class Layout:
    """A name or unit is blank where the file gives none. `header_row` is 0 without a header.

    The `heading_rows` may come again among the data. `usual_width` is the number of fields that most rows have.
    """

    names: list[str]
    units: list[str]
    header_row: int
    first_line: int
    heading_rows: list[Row] = field(default_factory=list)
    set_aside: list[SetAside] = field(default_factory=list)
    usual_width: int = 0


def find_layout(head: list[Row], pointing: Pointing) -> Layout:
    rows = [row for row in head if row.filled and not (row.line == 1 and row.cells[0].lower().startswith("sep="))]
    if not rows:
        raise InputError.of("empty-file", "The file has separators but no values.", "Export the table again.")
    width = usual_width([row for row in rows if row.line >= (pointing.header_row or 0)])[0]
    usual = DataRows([row for row in rows if row.line >= (pointing.header_row or 0)] or rows, width)
    header = _header(rows, usual, pointing.header_row)
    if header is None:
        data = (row for row in rows if usual.wide(row) and (pointing.header_row == 0 or not usual.names_columns(row)))
        first = next(data, rows[0])
        above = [row.set_aside("above the table") for row in rows if row.line < first.line]
        return Layout([""] * width, [""] * width, 0, first.line, [], above, width)
    place = rows.index(header)
    names, units, groups = _stacked_names(rows[:place], header, usual)
    aside = [row.set_aside("group names" if row in groups else "above the table") for row in rows[:place]]
    heading = [header]
    for row, reason in _rows_under(header, rows[place + 1 :], usual):
        if row.line in pointing.spared:
            break
        heading.append(row)
        aside.append(row.set_aside(reason))
        if reason == "units" or (reason == "series facts" and row.cell(0).casefold() in ("unit", "units")):
            units = _units_in(row, header, len(names))
            units[0] = "" if reason == "series facts" else units[0]
        elif reason == "series facts" and len(row.filled) == 1:
            names[0] = row.cell(0)
    following = [row.line for row in head if row.line > heading[-1].line]
    spanned = sum(cell.count("\n") for cell in heading[-1].cells)
    first_line = min(following, default=heading[-1].line + spanned + 1)
    # A line of groups comes again with the header, even where the names had no need of it.
    key = next(column for column, cell in enumerate(header.cells) if cell.strip())
    over = [row for row in rows[:place][-_MOST_ROWS_OF_GROUPS:] if row in groups or _names_groups(row, key)]
    return Layout(names, units, header.line, first_line, [*over, *heading], aside, width)


def _names_groups(row: Row, key: int) -> bool:
    return row.reach > key + 1 and not row.cell(key) and not has_figures(row)


def _header(rows: list[Row], usual: DataRows, chosen: int | None) -> Row | None:
    if chosen is None:
        return find_header(rows, usual)
    header = next((row for row in rows if row.line == chosen), None)
    if chosen and header is None:
        raise bad_header_row(chosen)
    return header


def bad_header_row(line: int) -> InputError:
    message = f"Line {line} cannot be the header: no row with values starts there."
    return InputError.of("bad-header-row", message, "Choose another, or 0 for no header.")


def _stacked_names(above: list[Row], header: Row, usual: DataRows) -> tuple[list[str], list[str], list[Row]]:
    """The names, any units among them, and the rows above the header that they drew on."""
    names = fitted(header, usual)
    units = [""] * len(names)
    groups: list[Row] = []
    below = header
    for row in reversed(above[-_MOST_ROWS_OF_GROUPS:]):
        if row.line + 1 + sum(cell.count("\n") for cell in row.cells) < below.line:
            break
        stacked, found = with_row_above(names, row)
        if stacked == names:
            break
        names = stacked
        units = [old or new for old, new in zip(units, found, strict=True)]
        groups.append(row)
        below = row
    return names, units, groups


def _rows_under(header: Row, below: list[Row], usual: DataRows) -> Iterator[tuple[Row, str]]:
    """Those that say more about the columns, each with what it holds."""
    if (facts := series_facts([header, *below], usual)) and facts[0] == header:
        yield from ((row, "series facts") for row in facts[1:])
        return
    reasons: list[str] = []
    for row in below:
        more_units = reasons == ["units"] and is_units(row, header, usual)
        if "units" not in reasons and is_units(row, header, usual):
            reasons.append("units")
        elif usual.gives_years(row):
            reasons.append("years")
        elif numbers_the_columns(row, usual) or describes_columns(row, usual) or more_units:
            reasons.append("column descriptions")
        else:
            return
        yield row, reasons[-1]


def _units_in(row: Row, header: Row, width: int) -> list[str]:
    units = [cell.strip().strip("[]()").strip() for cell in padded(row.cells, width)]
    blank = [
        unit.casefold() in IN_NUMBERS or RULE.fullmatch(unit) or unit == header.cell(j) for j, unit in enumerate(units)
    ]
    return ["" if is_blank else unit for unit, is_blank in zip(units, blank, strict=True)]
