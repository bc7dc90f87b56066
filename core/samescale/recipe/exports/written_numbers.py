"""What an export needs in order to read a column's text as its rule says."""

import re

import pyarrow as pa

from samescale.reading.cells import matching
from samescale.reading.columns.number_parts import CURRENCY
from samescale.reading.table import YEAR, ColumnRule


def is_money(unit: str) -> bool:
    return bool(unit) and bool(matching(pa.array([unit]), f"^(?:{CURRENCY})$")[0])


def dash_is_zero(rule: ColumnRule) -> bool:
    """Among money it is, unless the training file showed otherwise."""
    return "zero dashes" in rule.forms or (is_money(rule.unit) and "gap dashes" not in rule.forms)


def unit_parts(unit: str) -> list[str]:
    """What may stand beside a number: $/kg stands on both sides of it, and one of several years is a year."""
    if unit in ("", YEAR) or re.fullmatch(r"[\d.,eE+\- ]+", unit):
        return []
    money = next((unit[:end] for end in range(min(len(unit), 3), 0, -1) if is_money(unit[:end])), "")
    rest = unit.removeprefix(money)
    singular = rest.removesuffix("s") if len(rest) > 3 else rest
    return [part for part in dict.fromkeys([money, rest, singular]) if part]
