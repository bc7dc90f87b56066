"""Numbers as people read them."""

import math
from datetime import datetime

from samescale.reading.table import YEAR
from samescale.units import is_currency, unit_in_heading

ABSENT = "–"
_NAMED_POWERS = ((12, "trillion"), (9, "billion"), (6, "million"))
_PLURALS = ("seconds", "minutes", "hours", "days", "nights", "weeks", "months", "years", "miles", "dollars", "euros")
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 3, *, beside: float = 0.0) -> str:
    """About `digits` significant figures, and more if needed to tell values `beside` apart.

    >>> number(1971.3), number(21.43e12), number(0.99675, beside=0.002), number(-1.3e-13)
    ('1,971', '21.4 trillion', '0.99675', '−1.3 × 10⁻¹³')
    """
    if math.isnan(value):
        return ABSENT
    sign = "−" if value < 0 else ""
    size = abs(value)
    if size in (0, math.inf):
        return f"{sign}∞" if size else "0"
    if 0 < beside < size:
        digits = min(digits + math.floor(math.log10(size)) - math.floor(math.log10(beside)), 15)
    mantissa, _, power = f"{size:.{digits - 1}e}".partition("e")
    exponent = int(power)
    if not -7 < exponent < 15:
        return f"{sign}{_trimmed(mantissa)} × 10{str(exponent).translate(RAISED)}"
    for named, word in _NAMED_POWERS:
        if exponent >= named and digits <= 4:
            return f"{sign}{number(float(f'{mantissa}e{exponent - named}'), digits)} {word}"
    return sign + _trimmed(f"{size:,.{max(digits - 1 - exponent, 0)}f}")


def _trimmed(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def rounded(value: float, digits: int = 3) -> float:
    return float(f"{value:.{digits - 1}e}")


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least this."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(step * power for step in (1, 2, 5, 10, 20) if step * power >= least)


def scaled_number(value: float) -> str:
    """A scaled value, where anything within rounding of 0 is 0."""
    return number(0.0 if abs(value) < 1e-12 else value)


def signed(value: float, digits: int = 2) -> str:
    return ("+" if value > 0 else "") + number(value, digits)


def amount(value: float, unit: str = "", digits: int = 3, *, beside: float = 0.0) -> str:
    """With its unit where people write it: $4.50, 12%, 1 day, or a year with no thousands mark."""
    text = number(value, digits, beside=beside)
    if not unit or unit == YEAR or text == ABSENT:
        return text.replace(",", "") if unit == YEAR else text
    if " per " in unit:
        measure, _, per = unit.partition(" per ")
        return f"{amount(value, measure, digits, beside=beside)} per {per}"
    if is_currency(unit):
        if len(text.partition(".")[2]) == 1:
            text += "0"
        return f"−{unit}{text[1:]}" if value < 0 else unit + text
    if text == "1" and unit in _PLURALS:
        unit = unit.removesuffix("s")
    if unit[0].isdigit():
        return f"{text} ({unit})"  # or 5 in "000 hours" would read as 5 000
    return text + unit if unit == "%" else f"{text} {unit}"


def as_recorded(value: float, unit: str, spread: float) -> str:
    """A value from the table, with enough figures to be recognised there."""
    return (
        amount(value, unit, 6)
        if abs(value) < 1e6 and spread > 1e-4 * abs(value)
        else amount(value, unit, beside=spread)
    )


def estimate(value: float, unit: str, spread: float) -> str:
    """To three figures, or more where the column's values lie close together."""
    digits = 3 + math.floor(math.log10(max(abs(value) / (4 * spread or math.inf), 1)))
    return amount(rounded(value, digits), unit, digits)


def difference(value: float, unit: str = "") -> str:
    """A difference between percentages is in points: '5% more' would be read as a ratio."""
    if unit == "%":
        return f"{number(value)} percentage {'point' if abs(value) == 1 else 'points'}"
    return amount(value, "years" if unit == YEAR else unit)


def share(value: float) -> str:
    """A part of a whole, which rounding must not turn into all or nothing."""
    if 0.99 < value < 1:
        return "over 99%"
    return "under 1%" if 0 < value < 0.01 else f"{value:.0%}"


def share_change(before: float, after: float) -> tuple[str, str]:
    """Two shares, with figures enough to tell them apart where both would be under 1% or over 99%."""
    if share(before) != share(after) or 0.01 <= before <= 0.99:
        return share(before), share(after)
    first, second = (f"{number(100 * part, 2, beside=100 * (1 - part))}%" for part in (before, after))
    return (share(before), share(after)) if "100%" in (first, second) or "×" in first + second else (first, second)


def per_round_amount(slope: float) -> tuple[float, str]:
    """A multiplier that makes a tiny slope readable, and its name."""
    if not 0 < abs(slope) < 0.001:
        return 1.0, ""
    multiple = 1000.0 ** math.ceil(math.log10(0.01 / abs(slope)) / 3)
    return multiple, f" per {number(multiple).removeprefix('1 ') if multiple < 1e15 else number(multiple)}"


class YearsTitle(str):
    """The title of an axis of years, whose ticks take no thousands mark."""


def with_unit(name: str, unit: str) -> str:
    if unit == YEAR:
        return YearsTitle(name)
    return f"{name} ({unit})" if unit and f"({unit})" not in name and unit != unit_in_heading(name) else name


def ordinal(place: float) -> str:
    whole = int(place)
    ending = "th" if 11 <= whole % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(whole % 10, "th")
    return f"{whole:,}{ending}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def share_of_level(part: str, level: str) -> str:
    """Such as '68% Yes'. A level that is itself a number needs a word before it."""
    return f"{part} {'are ' if level[:1].isdigit() else ''}{level}"


def day(date: datetime) -> str:
    return f"{date.day} {date:%b %Y}"
