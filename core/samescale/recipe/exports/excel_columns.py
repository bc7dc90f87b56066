"""The sheets that find each pasted column by its heading."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

HEADINGS = ("Needed", "Its column on Data", "Exact matches", "Near matches", "Problem", "Stops the scaling")
PROBLEM = "Columns!$F$2"
# A reference to the whole sheet survives when its rows or columns are deleted, cut or moved.
DATA = "Data!$1:$1048576"
MOST_HEADINGS = 1_000  # searching all 16,384 makes each edit slow


@dataclass(frozen=True)
class FormulaCell:
    """With the result that previews show."""

    text: str
    value: object


def pasted_value(place: int, *, percent: bool, seconds: bool) -> str:
    """This row's cell in a needed column.

    A spreadsheet stores a pasted 12% as 0.12, where we read 12. It stores 1:30 as a part of a day, and may have taken
    minutes for hours, so among `seconds` a value under 1 is made text, which is not scaled.
    """
    found = f"Columns!$B${place + 2}"
    cell = f"INDEX({DATA}, ROW(), {found})"
    value = cell
    if percent:
        value = f'IF(AND(ISNUMBER({cell}), LEFT(IFERROR(CELL("format", {cell}), "")) = "P"), 100 * {cell}, {cell})'
    elif seconds:
        value = f'IF(AND(ISNUMBER({cell}), {cell} > 0, {cell} < 1), "a time", {cell})'
    return f'IF({found} = 0, "", IF(ISBLANK({cell}), "", {value}))'


def _loosely(text: str) -> str:
    for blank in ('" "', '"_"', "CHAR(10)", "_xlfn.UNICHAR(160)"):
        text = f'SUBSTITUTE({text}, {blank}, "")'
    return f"LOWER({text})"


def headings_sheet(names: Sequence[str]) -> list[list[object]]:
    """A row for each column of the Data sheet: its number, its heading, and that without case or spaces."""
    return [
        [
            place,
            FormulaCell(f'INDEX({DATA}, 1, A{place + 1}) & ""', name),
            FormulaCell(_loosely(f"B{place + 1}"), _key(name)),
        ]
        for place, name in enumerate([*names, *[""] * (MOST_HEADINGS - len(names))], 1)
    ]


def columns_sheet(names: Sequence[str], optional: Collection[str], never_empty: Collection[str]) -> list[list[object]]:
    """As for a batch, an exact name wins, and otherwise case, spaces and underscores are ignored.

    MATCH would ignore case, and take * for a wildcard. A heading with nothing under it is left over from before a
    narrower table was pasted, which is a problem for the columns that are `never_empty`.
    """
    rows: list[list[object]] = []
    last = max(MOST_HEADINGS, len(names)) + 1
    places, headings, keys = (f"Headings!${letter}$2:${letter}${last}" for letter in "ABC")
    for line, name in enumerate(names, 2):
        exact = f"EXACT({headings}, A{line})"
        near = f"EXACT({keys}, {_loosely(f'A{line}')})"
        place = f"IF(C{line} = 1, SUMPRODUCT({exact} * {places}), IF(D{line} = 1, SUMPRODUCT({near} * {places}), 0))"
        problem = '""'
        if name in never_empty:
            empty = f"AND(COUNTA(INDEX({DATA}, 0, B{line})) = 1, COUNTA(INDEX({DATA}, 3, 0)) > 0)"
            problem = f'IF({empty}, "Empty column: " & A{line}, "")'
        # One heading must not stand in for two names that differ only in case.
        shared = f"AND(C{line} = 0, COUNTIF($B$2:$B${len(names) + 1}, B{line}) > 1)"
        absent = f'IF(D{line} = 0, "Missing column: ", "Repeated column: ") & A{line}'
        problem = f'IF(B{line} = 0, {absent}, IF({shared}, "Missing column: " & A{line}, {problem}))'
        stops = f"F{line + 1}" if name in optional else f'IF(E{line} = "", F{line + 1}, E{line})'
        alike = sum(_key(other) == _key(name) for other in names)
        rows.append(
            [
                name,
                FormulaCell(place, line - 1),
                FormulaCell(f"SUMPRODUCT(1 * {exact})", 1),
                FormulaCell(f"SUMPRODUCT(1 * {near})", alike),
                FormulaCell(problem, ""),
                FormulaCell(f'{stops} & ""', ""),
            ]
        )
    return rows


def _key(name: str) -> str:
    return name.translate(dict.fromkeys(map(ord, " _\n\xa0"))).lower()
