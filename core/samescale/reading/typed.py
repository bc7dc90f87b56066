"""Read numbers that are typed or pasted, with the reader that a file's cells get."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from samescale.arrays import Floats
from samescale.notes import InputError, Note, quoted, shortened
from samescale.reading.columns.numbers import could_be_numbers, read_any_numbers
from samescale.reading.table import Decimal
from samescale.units import is_currency, is_unit

_LARGEST = 1e100
_ONE_TO_A_LINE = "Put one number on each line, or separate them with semicolons."
# A space followed by exactly three digits may be marking thousands, so it does not by itself separate numbers.
_SEPARATING_SPACE = re.compile(r"\d +(?!\d{3}\b)[-+−($€£]?\d")


_MULTIPLES = {"k": 1e3, "m": 1e6, "mn": 1e6, "bn": 1e9}
_MULTIPLE_OF_MONEY = re.compile(r"(?i)(?P<first>k|mn?|bn) ?(?P<after>[$€£¥₹])|(?P<before>[$€£¥₹]) ?(?P<times>k|mn?|bn)")
_COULD_BE_A_ROW = re.compile(r"(\d{3}|\d\d? [1-9]\d\d)( [1-9]\d\d)+")


@dataclass(frozen=True, eq=False)
class NumberList:
    values: Floats
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class Limits:
    """By default, any number that can be squared. `above` rules out `least` itself."""

    least: float = -_LARGEST
    most: float = _LARGEST
    above: bool = False
    whole: bool = False

    def allow(self, value: float) -> bool:
        high_enough = value > self.least if self.above else value >= self.least
        return high_enough and value <= self.most and (not self.whole or value == int(value))

    def __str__(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        low = f"{'above' if self.above else 'from'} {self.least:,.10g}"
        if self.most == _LARGEST:
            return f"{kind} {low}" if self.least > -_LARGEST else f"{kind} within 10¹⁰⁰ in size"
        return f"{kind} {low} {'and up to' if self.above else 'to'} {self.most:,.10g}"


def as_typed(value: float, decimal: Decimal = ".") -> str:
    """Text that `typed_number` reads back, to twelve figures."""
    return np.format_float_positional(value, 12, fractional=False, trim="-").replace(".", decimal)


def typed_number(text: str, decimal: Decimal, unit: str, limits: Limits) -> float:
    """`decimal` settles a number such as 1,250. A unit may be typed too, unless it is not the column's `unit`."""
    found = read_any_numbers(pa.array([text.strip()]), decimal)
    value = float(found.values[0])
    shown = quoted(shortened(text, 30))
    if (multiple := _MULTIPLE_OF_MONEY.fullmatch(unit)) and re.search(r"[^\d\s.,+\-−]", text):
        money = multiple["before"] or multiple["after"]
        if text.strip().casefold().endswith(unit.casefold()):
            value = float(read_any_numbers(pa.array([text.strip()[: -len(unit)].strip()]), decimal).values[0])
            found = replace(found, unit="")
        elif found.unit in ("", money):  # an amount in full, such as $90k for a column in k$
            value /= _MULTIPLES[(multiple["times"] or multiple["first"]).lower()]
            found = replace(found, unit="")
    if not math.isfinite(value) or (found.unit and found.unit != unit and not _names_a_unit(found.unit)):
        raise InputError.of("not-a-number", f"{shown} is not a number.")
    if unit and found.unit and found.unit.casefold() != unit.casefold():
        raise InputError.of("other-unit", f"{shown} is not in {unit}.")
    if not limits.allow(value):
        raise InputError.of("out-of-limits", f"{shown} is not {limits}.")
    return value


def _names_a_unit(text: str) -> bool:
    return is_unit(text) or is_currency(text)


def pasted_numbers(text: str) -> NumberList:
    """One to a line, or separated by semicolons, spaces or commas. A comma that could do either job is questioned."""
    lines = [line for part in re.split(r"[\n;\t]+", text) if (line := part.strip().strip(",").strip())]
    by_commas = any(re.search(r",\s", line) for line in lines)
    by_spaces = len(lines) == 1 or any(_SEPARATING_SPACE.search(line) for line in lines)
    cells = [cell for line in lines for cell in re.split(r",?\s+" if by_commas or by_spaces else "\n", line)]
    joined = [cell for cell in cells if "," in cell]
    doubt = None
    if joined and (len(cells) == 1 or not could_be_numbers(pa.array(joined)).all()):
        doubt = next((cell for cell in joined if re.search(r"(^|[^\d.])\d\d?,\d{3}\b", cell)), None)
        cells = [part for cell in cells for part in cell.split(",") if part]
        if stray := next((cell for cell in cells if re.match(r"0\d\d", cell)), None):
            raise _one_or_several(next((cell for cell in joined if stray in cell), stray))
    elif joined:
        # With a line to each number, one comma is a mark. Where numbers share a line, any comma may be a separator.
        shared = len(cells) > len(lines)
        unclear = [cell for cell in joined if _could_be_several(cell) and (shared or cell.count(",") > 1)]
        if unclear and 2 * len(joined) <= len(cells):
            raise _one_or_several(unclear[0])
        doubt = next(iter(unclear), None)
    doubt = doubt or next((cell for cell in cells if _COULD_BE_A_ROW.fullmatch(cell)), None)
    values = _read_all(cells)
    message = f"{quoted(shortened(doubt or '', 30))} could be one number or several. Check the numbers taken."
    return NumberList(values, (Note("ambiguous-list", message, _ONE_TO_A_LINE, "warning"),) if doubt else ())


def _could_be_several(cell: str) -> bool:
    """Not 1,000 or $1,250."""
    return not re.search(r",0\d|[^\d,.+-]", cell)


def _one_or_several(cell: str) -> InputError:
    return InputError.of(
        "ambiguous-list", f"{quoted(shortened(cell, 30))} could be one number or several.", _ONE_TO_A_LINE
    )


def _read_all(cells: list[str]) -> Floats:
    values = read_any_numbers(pa.array(cells, pa.string()), ".").values if cells else np.array([])
    if not np.isfinite(values).all():
        bad = shortened(cells[int(np.isfinite(values).argmin())], 30)
        raise InputError.of("not-a-number", f"{quoted(bad)} is not a number like the rest.", "Correct or remove it.")
    if len(values) < 2:
        raise InputError.of("too-few-rows", "A spread takes at least two numbers.", "Paste a list.")
    return values
