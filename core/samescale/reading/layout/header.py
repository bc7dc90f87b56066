"""Tell the row of names from the rows around it."""

import re
from itertools import chain, pairwise, takewhile

from samescale.reading.cells import Row
from samescale.reading.columns.missing import DASHES
from samescale.reading.layout.data_rows import DataRows, cell_kind, is_year
from samescale.units import is_unit

RULE = re.compile(r":?-{3,}:?")
_DEEPEST_METADATA = 15


def find_header(rows: list[Row], usual: DataRows) -> Row | None:
    """The row above the first one that looks like data, if there is one."""
    wide = [row for row in rows if usual.wide(row) and not _is_comment(row, usual)] or rows
    if not usual.kinds:
        others = [row for row in wide[1:] if row.cells != wide[0].cells]
        recurring = [any(cell in row.cells[j : j + 1] for row in others) for j, cell in enumerate(wide[0].cells)]
        return None if 2 * sum(recurring) > len(recurring) else wide[0]
    if facts := series_facts(rows, usual):
        return facts[0]
    start = _first_data(wide, usual, 0)
    # Lines such as "Rows, 150" can pass for data, but a fuller row of names comes after them.
    for later, row in enumerate(wide[start + 1 : _DEEPEST_METADATA][: len(wide) - start - 2], start + 1):
        previous = wide[later - 1]
        apart = (not start and row.line > previous.line + 1) or bool(re.search(r"\w:$", previous.filled[0]))
        fuller = len(row.filled) > max(len(earlier.filled) for earlier in wide[:later])
        if (apart or fuller) and usual.names_columns(row):
            start = _first_data(wide, usual, later)
            break
    if not start or (usual.used == 2 and start > 3 and any(cell_kind(c) == "date" for c in wide[start - 1].filled)):
        return None  # at most a list of keys and values stands above the data
    header = wide[start - 1]
    for above in reversed(wide[: start - 1]):
        between = [row for row in rows if above.line < row.line < header.line and len(row.cells) == usual.width == 2]
        adjacent = above.line + 1 + sum(cell.count("\n") for cell in above.cells) + len(between) >= header.line
        qualifies = is_units(header, above, usual) or _dates_the_names(header, above, usual)
        if not adjacent or not (qualifies or above.filled == header.filled or _outranks(above, header, usual)):
            break
        header = above
    return header


def series_facts(rows: list[Row], usual: DataRows) -> list[Row]:
    """The names of series and the rows of facts about them, each led by a word where the data has a date or number."""
    if 0 not in usual.kinds:
        return []
    wide = [row for row in rows if row.filled and (len(row.filled) > 1 or row.cell(0).casefold() in ("date", "time"))]
    above = list(takewhile(lambda row: cell_kind(row.cell(0)) in ("text", "blank"), wide))
    while above and not _names_every_series(above[0], usual):
        above.pop(0)
    if len(above) < 3 or (usual.used == 2 and above[0].cell(0)):
        return []
    leads = [row.cell(0) for row in above[1:]]
    last = above[-1]
    ends_in_names = _names_every_series(last, usual) and not all(re.search(r"\d", cell) for cell in last.filled[1:])
    worded = any(cell_kind(cell) == "text" for row in above[1:] for cell in row.filled[1:])
    if not all(leads) or len(set(leads)) < len(leads) or not worded or (ends_in_names and above[0].cell(0)):
        return []
    return above


def _names_every_series(row: Row, usual: DataRows) -> bool:
    names = [row.cell(j) for j in usual.kinds if j]
    return bool(names) and all(cell_kind(name) == "text" for name in names) and 2 * len(set(names)) > len(names)


def _dates_the_names(row: Row, above: Row, usual: DataRows) -> bool:
    """A row of years is part of the names only where they would otherwise be blank or shared."""
    if not usual.gives_years(row):
        return False
    places = [j for j in usual.kinds if is_year(row.cell(j))]
    names, years = ([line.cell(j) for j in places] for line in (above, row))
    if 2 * sum(first == then for first, then in pairwise(years)) >= len(years):
        return any(names)
    return all(names) and (len(set(names)) == len(places) or all(map(is_unit, names)))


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


def describes_columns(row: Row, usual: DataRows) -> bool:
    """A further header row, such as a survey's questions: different words over the numeric columns."""
    cells = usual.over_measures(row)
    worded = all(cell_kind(cell) == "text" for cell in cells) and 2 * len(cells) >= len(usual.kinds)
    phrases = len(set(cells)) == len(usual.kinds) > 0 and all(cell.endswith(("?", "}")) for cell in cells)
    return worded and (len(set(cells)) >= 3 or phrases)


def numbers_the_columns(row: Row, usual: DataRows) -> bool:
    """(1), (2), (3); or 1, 2, 3 where one of them stands over a column of words."""
    bare = [cell.strip("()[]") for cell in row.filled]
    if len(bare) < (3 if bare == row.filled else 2) or bare != [str(number) for number in range(1, len(bare) + 1)]:
        return False
    over_words = any(row.cell(j) and any(column) for j, column in enumerate(usual.columns) if j not in usual.kinds)
    return over_words or not set(bare) & set(row.filled)


def _is_comment(row: Row, usual: DataRows) -> bool:
    return row.cells[0].startswith("#") and len(row.filled) < usual.used


def is_units(row: Row, header: Row, usual: DataRows) -> bool:
    """Whether it has units, or short words, where the data has numbers."""
    if 0 < len(row.filled) < len(header.filled) and set(row.filled) <= DASHES:
        return True  # each column says that it has no unit
    if len(row.filled) > 1 and all(map(RULE.fullmatch, row.filled)):
        return True
    measured = usual.over_measures(row)
    if usual.used == 1 and row.filled[0] in map(str.strip, chain(*usual.columns)):
        return False  # sizes such as L
    if not measured or any(cell_kind(cell) != "text" for cell in measured) or len(header.filled) < len(row.filled):
        return False
    labels = [cell.strip() for j, cell in enumerate(row.cells) if j not in usual.kinds and cell_kind(cell) != "blank"]
    if not all(is_unit(label) or label in header.filled for label in labels):
        return False
    known = sum(is_unit(cell) for cell in measured)
    sparser = len(set(header.filled)) == len(header.filled) > len(row.filled) and row.cells[0].strip() == ""
    return 2 * known >= len(measured) or (sparser and max(map(len, measured)) <= 16)
