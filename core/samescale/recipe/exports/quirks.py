"""What an export must be told about the training file, since it cannot carry our reader.

Each key is stored only where it is needed, so that a plain file's recipe stays in the first format.

- `lines`: the first and last line of the data, and `set_aside`: the lines between them that are not data.
- `tables_below`: whether other tables follow it.
- `layout`: one that the script cannot follow.
- `forms`: for a column, the ways of writing numbers that its rule does not tell of.
- `twins`: for a column, how many before it have the same name but for capitals.
"""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

from samescale.reading.layout.set_aside import ABOVE
from samescale.reading.table import Reading, Table
from samescale.recipe.exports.script.numbers import CURRENCY
from samescale.recipe.parts import Contents


def with_quirks(contents: Contents, table: Table) -> Contents:
    reading = table.reading
    forms = {name: _forms(reading, name, rule.unit) for name, rule in contents.input_rules.items()}
    quirks = {
        **(_rows(reading) if reading.separator else {}),
        "forms": {name: own for name, own in forms.items() if own},
        "twins": _twins(list(reading.columns), {*contents.input_rules, *contents.identifiers}),
    }
    kept = {key: value for key, value in quirks.items() if value}
    return replace(contents, file_rules=replace(contents.file_rules, quirks=kept))


def is_money(unit: str) -> bool:
    """Where it is, a lone dash is taken for zero unless the column's forms say otherwise."""
    return re.fullmatch(CURRENCY, unit) is not None


def _forms(reading: Reading, name: str, unit: str) -> list[str]:
    usual = "zero dashes" if is_money(unit) else "gap dashes"
    return [form for form in reading.forms.get(name, ()) if form != usual]


def _rows(reading: Reading) -> dict[str, Any]:
    first, last = reading.first_row, reading.last_row
    harmless = ("blank", ABOVE) if reading.header_row else ("blank",)
    aside = [entry.line for entry in reading.set_aside if entry.reason not in harmless]
    if not (aside or len(reading.tables) > 1 or "last_row" in reading.pointed):
        return {}
    return {
        "lines": [first, last],
        "set_aside": [line for line in aside if first < line < last],
        "tables_below": any(table.first_line > last for table in reading.tables),
        "layout": _layout(reading),
    }


def _layout(reading: Reading) -> str | None:
    others = [table for number, table in enumerate(reading.tables, 1) if number != reading.table]
    if any(not table.first_line for table in others):
        return "several files"
    if any(table.first_line <= reading.last_row and reading.first_row <= table.last_line for table in others):
        return "side by side"
    return "stacked names" if any(entry.reason == "group names" for entry in reading.set_aside) else None


def _twins(names: list[str], wanted: set[str]) -> dict[str, int]:
    seen: Counter[str] = Counter()
    twins = {}
    for name in names:
        if seen[name.lower()] and name in wanted:
            twins[name] = seen[name.lower()]
        seen[name.lower()] += 1
    return twins
