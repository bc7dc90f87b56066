"""The overrides that suit a file, each with its choices."""

from collections.abc import Mapping
from typing import Any

from samescale.notes import InputError
from samescale.questions.data.sheet import with_table
from samescale.reading.formats.dialect import SEPARATOR_NAMES
from samescale.reading.formats.encodings import ENCODINGS
from samescale.reading.formats.kinds import detect_format, detect_packing, unpacked
from samescale.reading.formats.workbook import sheet_names
from samescale.reading.grid import HEAD_ROWS
from samescale.reading.pointing import Pointing

Override = tuple[str, str, Mapping[Any, str]]  # a label, a keyword of `read_table`, and its values with their labels

_OF_CELLS: list[Override] = [
    ("Decimal mark", "decimal", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
    ("Date order", "date_order", {"day-first": "Day first", "month-first": "Month first"}),
]


def overrides_on_offer(data: bytes, overrides: Mapping[str, Any], *, refused: bool) -> list[Override]:
    """A file that is open has its sheets and tables on offer elsewhere."""
    try:
        inner, members, _ = unpacked(data, Pointing.of(overrides))
        kind = detect_format(inner)
    except InputError:
        return []
    offers: list[Override] = []
    if refused and len(members) > 1:
        offers.append(("Table", "table", {number: member.title for number, member in enumerate(members, 1)}))
    if kind == "text":
        separators = {mark: name.capitalize() for mark, name in SEPARATOR_NAMES.items()}
        offers += [("Encoding", "encoding", ENCODINGS), ("Separator", "separator", separators)]
    elif kind not in ("xlsx", "xls"):
        return [*offers, *_OF_CELLS]
    elif refused:
        offers.append(("Sheet", "sheet", {name: name for name in sheet_names(inner)}))
    lines = sorted({*range(1, HEAD_ROWS + 1), overrides.get("header_row") or 1})
    return [*offers, ("Header row", "header_row", {0: "No header", **{n: f"Line {n}" for n in lines}}), *_OF_CELLS]


def with_override(data: bytes, overrides: Mapping[str, Any], option: str, value: Any) -> dict[str, Any]:
    """What was chosen for one sheet or table says nothing about the next."""
    if option == "table":
        chosen = with_table(overrides, value)
        return {name: kept for name, kept in chosen.items() if name != "sheet" or not detect_packing(data)}
    if option == "sheet":
        return {"sheet": value, **({"table": overrides.get("table")} if detect_packing(data) else {})}
    return {**overrides, option: value}
