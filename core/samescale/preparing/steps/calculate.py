"""Add a column that is calculated from others."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from functools import partial
from typing import Any, cast

import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.expression.evaluating import Evaluator
from samescale.expression.tree import GAP, Compare, DatePart, Function, Largest, Measure, Number, Value, When, call
from samescale.notes import InputError, Note, counted, quoted, require_choice
from samescale.preparing.steps.conditions import Condition, as_day, bad_step, column_names
from samescale.preparing.steps.values import FrameColumns, day_number, numbers_of
from samescale.units import same_unit, unit_in_heading

DATE_PARTS = ("year", "month", "weekday", "hour")
OF_DATES = ("days since", "days between", *DATE_PARTS)
# The fewest and the most columns that each takes.
OPERATIONS = {
    "ratio": (2, 2),
    "sum": (2, 100),
    "difference": (2, 2),
    "product": (2, 100),
    "unit": (1, 1),
    "days since": (1, 1),
    "days between": (2, 2),
    **dict.fromkeys(DATE_PARTS, (1, 1)),
    "cycle": (1, 1),
    "flag": (1, 1),
}
_ARITHMETIC: dict[str, Function] = {"ratio": "/", "sum": "+", "difference": "-", "product": "*"}
_TAKEN_BY = {"factor": ("ratio", "unit"), "offset": ("unit",), "day": ("days since",), "period": ("cycle",)}
_TAKEN_BY |= {"test": ("flag",), "value": ("flag",), "any_case": ("flag",)}


@dataclass(frozen=True)
class Calculate:
    """Add the column `name`, from `columns` a, b and so on. A row in which any of them is blank gets a blank.

    "ratio" is factor × a / b. "sum", "difference" and "product" are as they sound. "unit" is factor × a + offset.
    "days since" counts from a to `day`, or without one to the last day in a. "days between" counts from a to b.
    "year", "month", "weekday" (Monday is 1) and "hour" take that part of a date.
    "cycle" adds "name (sin)" and "name (cos)" for a number that comes round every `period`.
    "flag" is 1 where a passes the `test` of `value`, as for `Keep`, and otherwise 0.
    """

    name: str
    operation: str
    columns: Sequence[str]
    _: KW_ONLY
    factor: float = 1.0
    offset: float = 0.0
    day: Any = None
    period: float | None = None
    test: str | None = None
    value: Any = None
    unit: str = ""
    any_case: bool = False

    def __post_init__(self) -> None:
        require_choice(self.operation, OPERATIONS, "calculation")
        settle = partial(object.__setattr__, self)
        settle("name", column_names([self.name], "a name for the new column")[0].strip())
        settle("columns", column_names(self.columns, "columns to calculate from"))
        settle("unit", str(self.unit))
        fewest, most = OPERATIONS[self.operation]
        if not fewest <= len(self.columns) <= most:
            takes = f"{fewest} to {most} columns" if most > fewest else counted(fewest, "column")
            raise bad_step(f"The calculation {quoted(self.operation)} takes {takes}, not {len(self.columns)}.")
        for own in fields(self):
            unusual = own.name in _TAKEN_BY and not np.array_equal(getattr(self, own.name), cast(Any, own.default))
            if unusual and self.operation not in _TAKEN_BY[own.name]:
                raise bad_step(f"The calculation {quoted(self.operation)} takes no {own.name}.")
        settle("factor", as_number(self.factor, "factor", zero=False))
        settle("offset", as_number(self.offset, "offset", zero=True))
        settle("day", None if self.day is None else as_day(self.day))
        if self.operation == "cycle":
            settle("period", abs(as_number(self.period, "period", zero=False)))
        if self.operation == "flag":
            settle("value", self.condition.as_given)

    @property
    def condition(self) -> Condition:
        return Condition.of(self.columns[0], str(self.test), self.value, any_case=bool(self.any_case))

    @property
    def title(self) -> str:
        return f"calculate {quoted(self.name)}"

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(self.columns)

    @property
    def outputs(self) -> Mapping[str, tuple[str, ...]]:
        names = [f"{self.name} (sin)", f"{self.name} (cos)"] if self.operation == "cycle" else [self.name]
        return dict.fromkeys(names, self.inputs)

    @property
    def formulas(self) -> dict[str, Value]:
        """For each of the `outputs`."""
        if self.operation == "cycle":
            angle = Measure(self.columns[0]) * Number(self.angle, self.name, "radians for each unit")
            return dict(zip(self.outputs, (call("sin", angle), call("cos", angle)), strict=True))
        if self.operation == "flag":
            passing, blank = self.condition.tests
            flag = When(passing, Number(1), Number(0))
            return {self.name: When(blank, GAP, flag) if blank else flag}
        return {self.name: self._of_dates() if self.operation in OF_DATES else self._of_numbers()}

    def _of_dates(self) -> Value:
        if self.operation in DATE_PARTS:
            return DatePart(self.columns[0], self.operation)
        start = DatePart(self.columns[0], "day")
        if self.operation == "days between":
            return DatePart(self.columns[1], "day") - start
        return (Number(day_number(self.day), self.name, "day") if self.day else Largest(start)) - start

    def _of_numbers(self) -> Value:
        values = list(map(Measure, self.columns))
        result = values[0] if self.operation == "unit" else call(_ARITHMETIC[self.operation], *values)
        if self.factor != 1:
            result = result * Number(self.factor, self.name, "factor")
        if self.operation == "unit":
            return result + Number(self.offset, self.name, "offset")
        return When(Compare("==", values[1], Number(0)), GAP, result) if self.operation == "ratio" else result

    def run(self, frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Note]]:
        require_free(self.outputs, frame.columns)
        self.require_one_unit({})
        if self.operation == "flag":
            self.condition.require_fits(frame)
        evaluate = Evaluator(FrameColumns(frame))
        result = frame.copy(deep=False)
        notes: list[Note] = []
        for name, formula in self.formulas.items():
            values = evaluate(formula)
            with np.errstate(all="ignore"):
                whole = math.isfinite(values.sum())  # quicker than testing each value
            if not whole:
                notes += self._blank_notes(frame, values)
                values = np.where(np.isinf(values), np.nan, values)
            result[name] = pd.Series(values, frame.index, copy=not values.flags.writeable)
        return result, list(dict.fromkeys(notes))

    def require_one_unit(self, units: Mapping[str, str]) -> None:
        """5 kg and 300 g do not add up to 305. A column that `units` lacks goes by its heading."""
        known = [unit for name in self.columns if (unit := units.get(name) or unit_in_heading(name))]
        if self.operation in ("sum", "difference") and not all(same_unit(known[0], unit) for unit in known):
            message = f"Its columns are in different units, {quoted(*dict.fromkeys(known))}."
            raise InputError.of("unlike-units", message, "Convert them to one unit first.")

    @property
    def reads_dates(self) -> bool:
        return self.operation in OF_DATES or (self.operation == "flag" and self.condition.kind == "date")

    @property
    def angle(self) -> float:
        """In radians, for one unit of a cycle."""
        return math.tau / (self.period or math.nan)

    def _blank_notes(self, frame: pd.DataFrame, values: Floats) -> list[Note]:
        zeros = int(np.count_nonzero(numbers_of(frame, self.columns[1]) == 0)) if self.operation == "ratio" else 0
        others = int(np.count_nonzero(~np.isfinite(values))) - zeros
        notes = []
        if zeros:
            message = (
                f"{quoted(self.columns[1])} is 0 in {counted(zeros, 'row')}, so {quoted(self.name)} is blank there."
            )
            notes.append(Note("zero-divisor", message, severity="warning", column=self.name))
        if others:
            message = f"{quoted(self.name)} is blank in {counted(others, 'row')} for want of a value to calculate from."
            notes.append(Note("blank-result", message, column=self.name))
        return notes


def require_free(names: Iterable[str], taken: Iterable[str]) -> None:
    """Whatever their case, since databases and spreadsheets ignore it."""
    used = {name.casefold() for name in taken}
    for name in names:
        if name.casefold() in used:
            raise InputError.of("name-taken", f"There is already a column called {quoted(name)}.", "Use another name.")
        used.add(name.casefold())


def as_number(value: object, what: str, *, zero: bool) -> float:
    if not isinstance(value, int | float | np.number) or not abs(float(value)) < 1e100 or not (zero or value):
        raise bad_step(f"The {what} must be a number{'' if zero else ' other than 0'}.")
    return float(value)
