"""Hold a category of many levels constant by taking each level's mean out of every column."""

from dataclasses import dataclass

import numpy as np

from samescale.arrays import Floats, Positions
from samescale.cached import cached_property
from samescale.numerics.collinearity import DEPENDENCE_TOLERANCE
from samescale.scaling.summary import Summary
from samescale.scaling.weighted import summary_of


@dataclass(frozen=True, eq=False)
class Levels:
    """Each row's level, as a number under `width`, and its weight if it has one."""

    codes: Positions
    width: int
    weights: Floats | None = None

    @cached_property
    def sizes(self) -> Floats:
        """In rows of average weight."""
        weights = None if self.weights is None else self.weights / self.weights.mean()
        return np.asarray(np.bincount(self.codes, weights, self.width), dtype=float)

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.sizes))

    def means(self, values: Floats) -> Floats:
        """0 for a level without rows."""
        weighted = values if self.weights is None else values * (self.weights / self.weights.mean())
        return np.asarray(np.bincount(self.codes, weighted, self.width) / np.where(self.sizes > 0, self.sizes, 1))

    def within(self, column: Summary) -> Summary:
        """With every level moved to the column's own mean. One that is the same throughout each level is constant."""
        deviations = column.values - column.mean
        deviations -= self.means(deviations)[self.codes]
        if max(deviations.max(), -deviations.min()) <= DEPENDENCE_TOLERANCE * column.range:
            deviations[:] = 0
        deviations += column.mean
        return summary_of(deviations, self.weights)
