"""Leave out one row by its line in one file. That names nobody, and means nothing in any other file."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from samescale.arrays import Positions
from samescale.notes import InputError
from samescale.preparing.steps.conditions import bad_step
from samescale.preparing.steps.roll_up import RollUp
from samescale.preparing.steps.running import Step
from samescale.preparing.steps.spread import Regrouping
from samescale.reading.table import Table

_LINE = "\0line"
_FIRST_LINE = "\0first line"


@dataclass(frozen=True, eq=False)
class RowLines:
    """Where each row stands in the file. A rolled-up row stands on the first of its lines.

    `fingerprint` tells the file, its table and the keys of any roll-ups. `roll_ups` has those keys' columns.
    """

    fingerprint: str
    of_table: Positions
    roll_ups: tuple[pd.DataFrame, ...] = ()

    @classmethod
    def of(cls, table: Table) -> Self:
        return cls(_shortened(table.fingerprint, table.reading.sheet, table.reading.table), table.lines)

    def after(self, step: Regrouping, before: pd.DataFrame) -> Self:
        keys = before[list(step.keys)]
        return replace(self, fingerprint=_shortened(self.fingerprint, *step.keys), roll_ups=(*self.roll_ups, keys))

    def of_rows(self, frame: pd.DataFrame) -> Positions:
        lines = self.of_table
        for keys in self.roll_ups:
            first = RollUp(list(keys.columns), {_FIRST_LINE: (_LINE, "min")})
            lines = first.run(keys.assign(**{_LINE: lines[keys.index]}))[0][_FIRST_LINE].to_numpy(dtype=int)
        return lines.take(frame.index.to_numpy())


def _shortened(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class LeaveOut:
    """Only the pages make one. A recipe is fitted without the row, and does not store the step."""

    line: int
    fingerprint: str

    def __post_init__(self) -> None:
        if type(self.line) is not int or not isinstance(self.fingerprint, str):
            raise bad_step("A row is left out by its line and its file's fingerprint.")

    @property
    def title(self) -> str:
        return "leave out a row"

    @property
    def inputs(self) -> tuple[str, ...]:
        return ()

    @property
    def outputs(self) -> Mapping[str, tuple[str, ...]]:
        return {}

    def taken_from(self, frame: pd.DataFrame, lines: RowLines | None) -> pd.DataFrame:
        if lines is None or lines.fingerprint != self.fingerprint:
            raise InputError.of("other-rows", "It was chosen among other rows than the table has at this step.")
        others = lines.of_rows(frame) != self.line
        if others.all():
            raise InputError.of("row-gone", "The table no longer has that row.")
        return frame.iloc[np.flatnonzero(others)]


PageStep = Step | LeaveOut
