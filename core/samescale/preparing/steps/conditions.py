"""A test of one column, by which rows are kept or flagged."""

import math
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Literal, Self, cast

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype

from samescale.expression.tree import (
    Compare,
    DatePart,
    IsGap,
    IsIn,
    Measure,
    Number,
    Says,
    Sign,
    Test,
    says_in_any_case,
)
from samescale.notes import InputError, counted, quoted, require_choice
from samescale.preparing.columns import as_text, spellings
from samescale.preparing.steps.values import day_number

Value = float | str
ValueKind = Literal["number", "date", "text"]

COMPARISONS = ("<", "<=", ">", ">=")
OF_BLANKS = ("is blank", "is not blank")
OF_LISTS = ("in", "not in")
TESTS = ("==", "!=", *COMPARISONS, "between", *OF_LISTS, *OF_BLANKS)
NEGATED = ("!=", "not in")


@dataclass(frozen=True)
class Condition:
    """A date is a day, written as 2025-01-31, and matches any time on it. Both ends of "between" count."""

    column: str
    test: str
    values: tuple[Value, ...]
    any_case: bool = False

    @classmethod
    def of(cls, column: str, test: str, value: object, *, any_case: bool = False) -> Self:
        require_choice(test, TESTS, "test")
        listing = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
        given = [] if value is None else list(cast(Iterable[object], value)) if listing else [value]
        wanted = 0 if test in OF_BLANKS else 2 if test == "between" else 1
        if len(given) != wanted and not (test in OF_LISTS and given):
            takes = f"The test {quoted(test)} takes {counted(wanted, 'value')}, not {len(given)}."
            raise bad_step("Choose one value or more." if test in OF_LISTS else takes)
        values = tuple(map(_plain, given))
        if len({type(own) for own in values}) > 1:
            values = tuple(map(as_text, values))
        condition = cls(column, test, tuple(sorted(values)) if isinstance(value, Set) else values, any_case)
        if test in (*COMPARISONS, "between") and condition.kind == "text":
            raise bad_step(f"Only a number or a date such as 2025-01-31 can be compared by {quoted(test)}.")
        if test == "between" and condition.numbers[0] > condition.numbers[1]:
            raise bad_step("The lower end of a range must come first.")
        return condition

    @property
    def kind(self) -> ValueKind:
        if self.values and all(isinstance(value, float) for value in self.values):
            return "number"
        return "date" if self.values and all(map(is_day, self.values)) else "text"

    @property
    def numbers(self) -> list[float]:
        """A day is its count from 1970."""
        return [day_number(value) if isinstance(value, str) else value for value in self.values]

    @property
    def words(self) -> list[str]:
        return list(spellings(map(str, self.values)))

    @property
    def as_given(self) -> Value | tuple[Value, ...] | None:
        return self.values if self.test in ("between", *OF_LISTS) else next(iter(self.values), None)

    @property
    def tests(self) -> tuple[Test, Test | None]:
        """Which rows pass, and any that cannot be judged for being blank. Those fail."""
        if self.test in OF_BLANKS:
            empty = Says(self.column, [""])
            return empty if self.test == "is blank" else ~empty, None
        passing: Test
        blank: Test
        if self.kind == "text":
            passing = says_in_any_case(self.column, self.words) if self.any_case else Says(self.column, self.words)
            blank = Says(self.column, [""])
        else:
            x = Measure(self.column) if self.kind == "number" else DatePart(self.column, "day")
            passing, blank = self._of_numbers(x), IsGap(x)
        return ~passing & ~blank if self.test in NEGATED else passing, blank

    def _of_numbers(self, x: Measure | DatePart) -> Test:
        limits = tuple(Number(value, self.column, "value tested") for value in self.numbers)
        if self.test in COMPARISONS:
            return Compare(cast(Sign, self.test), x, limits[0])
        return (x >= limits[0]) & (x <= limits[1]) if self.test == "between" else IsIn(x, limits)

    def require_fits(self, frame: pd.DataFrame) -> None:
        if self.values and self.kind == "text" and is_datetime64_any_dtype(frame[self.column]):
            raise bad_step(f"{quoted(self.column)} holds dates, so test it against a day such as 2025-01-31.")


def is_day(value: object) -> bool:
    with suppress(ValueError):
        return isinstance(value, str) and date.fromisoformat(value).isoformat() == value
    return False


def as_day(value: object) -> str:
    if not is_day(day := _plain(value)):
        raise bad_step(f"{quoted(value)} is not a day such as 2025-01-31.")
    return str(day)


def _plain(value: object) -> Value:
    if isinstance(value, date | np.datetime64) and not pd.isna(stamp := pd.Timestamp(value)):
        if stamp != stamp.normalize():
            raise bad_step(f"Dates are compared by the day, and {quoted(stamp)} has a time.")
        return stamp.date().isoformat()
    if isinstance(value, bool | np.bool_) or (isinstance(value, int | np.integer) and abs(int(value)) >= 2**53):
        return str(value)
    if isinstance(value, int | float | np.number) and math.isfinite(value):
        return float(value)
    if isinstance(value, str) and value.strip():
        return value.strip()
    raise bad_step(f"{quoted(value)} is not a number, a date or a word. To find gaps, use the test “is blank”.")


def bad_step(message: str) -> InputError:
    return InputError.of("bad-step", message)


def column_names(given: object, what: str) -> tuple[str, ...]:
    """One name or several."""
    names = list(given) if isinstance(given, list | tuple | pd.Index) else [given]
    if not names or not all(isinstance(name, str | int) and str(name).strip() for name in names):
        raise bad_step(f"The step needs {what}.")
    return tuple(map(str, names))
