"""Make a category from a quantity, by cutting it into bands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd

from samescale.expression.evaluating import Evaluator
from samescale.expression.tree import FirstOf, Measure, Number
from samescale.notes import Note, quoted
from samescale.preparing.steps.calculate import as_number, require_free
from samescale.preparing.steps.conditions import bad_step, column_names
from samescale.preparing.steps.values import FrameColumns

MOST_CUTS = 30


@dataclass(frozen=True)
class Band:
    """Add the category `name`: the band that `column` lies in. A cut belongs to the band below it."""

    name: str
    column: str
    cuts: Sequence[float]

    def __post_init__(self) -> None:
        settle = partial(object.__setattr__, self)
        settle("name", column_names([self.name], "a name for the new column")[0].strip())
        settle("column", column_names([self.column], "a column to cut into bands")[0])
        cuts = sorted({as_number(cut, "cut", zero=True) for cut in np.atleast_1d(np.array(self.cuts, dtype=object))})
        if not 1 <= len(cuts) <= MOST_CUTS:
            raise bad_step(f"Bands take from 1 to {MOST_CUTS} cuts.")
        settle("cuts", tuple(cuts))

    @property
    def title(self) -> str:
        return f"cut {quoted(self.column)} into bands"

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.column,)

    @property
    def outputs(self) -> Mapping[str, tuple[str, ...]]:
        return {self.name: self.inputs}

    @property
    def labels(self) -> list[str]:
        cuts = [np.format_float_positional(cut, trim="-") for cut in self.cuts]
        return [f"up to {cuts[0]}", *(f"over {low} to {high}" for low, high in pairwise(cuts)), f"over {cuts[-1]}"]

    @property
    def formulas(self) -> dict[str, FirstOf]:
        x = Measure(self.column)
        cuts = [Number(cut, self.name, f"cut {place}") for place, cut in enumerate(self.cuts, 1)]
        return {self.name: FirstOf(self.labels, (*(x <= cut for cut in cuts), x > cuts[-1]))}

    def run(self, frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Note]]:
        require_free(self.outputs, frame.columns)
        result = frame.copy(deep=False)
        result[self.name] = pd.Series(Evaluator(FrameColumns(frame))(self.formulas[self.name]), frame.index, "str")
        return result, []
