"""A table's cells after its steps, for downloads."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from samescale.preparing.steps.running import AnyStep
from samescale.preparing.steps.spread import Regrouping
from samescale.preparing.steps.within import FittedGroups, Within
from samescale.reading.original import Original


@dataclass(frozen=True, eq=False)
class PreparedCells(Original):
    """`frame` is the table after the steps, with the new columns `made`. If `rolled`, the file's rows are gone."""

    frame: pd.DataFrame
    made: Collection[str]
    rolled: bool

    @classmethod
    def after(
        cls, file: Original, frame: pd.DataFrame, steps: Sequence[AnyStep], groups: Within | FittedGroups | None
    ) -> Self:
        made = [name for step in steps for name in step.outputs]
        made += [name for name, sources in groups.outputs.items() if name not in sources] if groups else []
        rolled = any(isinstance(step, Regrouping) for step in steps)
        return cls(file.table, file.data, file.overrides, frame, made, rolled, body=file.body)

    def cells(self) -> pd.DataFrame:
        if self.rolled:
            return self.frame.copy(deep=False)
        rows = super().cells().loc[self.frame.index]
        for name in self.made:
            rows[name] = self.frame[name]
        return rows
