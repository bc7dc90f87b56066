"""Keep the rows that pass a test."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from samescale.expression.evaluating import Evaluator
from samescale.expression.tree import Test
from samescale.notes import InputError, Note, counted, quoted
from samescale.preparing.steps.conditions import Condition, column_names
from samescale.preparing.steps.values import FrameColumns


@dataclass(frozen=True)
class Keep:
    """Keep the rows where `column` passes the `test` of `value`. A blank fails, unless `keep_blank` is set.

    The tests are ==, !=, <, <=, >, >=, "between", "in", "not in", "is blank" and "is not blank".
    With `any_case`, a word matches whatever its capitals.
    """

    column: str
    test: str
    value: Any = None
    keep_blank: bool = False
    any_case: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "column", column_names([self.column], "a column to test")[0])
        object.__setattr__(self, "value", self.condition.as_given)
        object.__setattr__(self, "keep_blank", bool(self.keep_blank))

    @property
    def condition(self) -> Condition:
        return Condition.of(self.column, self.test, self.value, any_case=bool(self.any_case))

    @property
    def title(self) -> str:
        return f"keep rows by {quoted(self.column)}"

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.column,)

    @property
    def outputs(self) -> Mapping[str, tuple[str, ...]]:
        """Each column that it makes, with those that it is made from."""
        return {}

    @property
    def formula(self) -> Test:
        passing, blank = self.condition.tests
        return passing | blank if blank and self.keep_blank else passing

    def run(self, frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Note]]:
        self.condition.require_fits(frame)
        evaluate = Evaluator(FrameColumns(frame))
        passing = evaluate(self.formula)
        _, blank = self.condition.tests
        if not passing.any():
            raise InputError.of("no-rows-kept", f"It leaves none of the {len(frame):,} rows.", "Loosen the test.")
        notes = []
        if blank and (count := int(np.count_nonzero(evaluate(blank)))):
            message = (
                f"{counted(count, 'row')} with no {quoted(self.column)} {'kept' if self.keep_blank else 'dropped'}."
            )
            notes.append(Note("blank-kept" if self.keep_blank else "blank-dropped", message, column=self.column))
        return frame[passing], notes
