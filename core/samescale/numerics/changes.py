"""What an equation predicts for all its rows with some columns moved, against what it predicts before."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from samescale.arrays import Floats, Mask
from samescale.cached import cached_property
from samescale.numerics.equations import Fit
from samescale.scaling.summary import Summary

# The values that some columns take, by their places. The others stay as each row has them.
Moved = Mapping[int, Floats | float]


@dataclass(frozen=True, eq=False)
class AverageChange:
    """The `gradient` is by the prediction at the means, and then by each slope."""

    size: float
    gradient: Floats
    error: float
    margin: float


@dataclass(frozen=True, eq=False)
class Predictions:
    """For a `logit` fit, changes are in chance, from 0 to 1."""

    fit: Fit
    columns: Sequence[Summary]
    logit: bool

    @cached_property
    def _centred(self) -> Floats:
        return np.array([column.values - column.mean for column in self.columns])

    @cached_property
    def _log_odds(self) -> Floats:
        at_the_means = self.fit.intercept + self.fit.slopes @ [column.mean for column in self.columns]
        return np.asarray(at_the_means + self.fit.slopes @ self._centred)

    @cached_property
    def _shares(self) -> Floats:
        first = self.columns[0]
        return (np.ones(first.count) if first.weights is None else first.weights) / first.count

    def change(self, before: Moved, after: Moved, rows: Mask | None = None) -> AverageChange:
        """Averaged over the rows, or only these. It has no interval if the first column that moves has none."""
        shares = self._shares if rows is None else self._shares * rows / (self._shares @ rows)
        (start, at_start), (end, at_end) = (self._average(moved, shares) for moved in (before, after))
        gradient = at_end - at_start
        error = math.nan if np.isnan(self.fit.margins[next(iter(after))]) else self.fit.error(gradient)
        return AverageChange(end - start, gradient, error, error * self.fit.errors_in_margin)

    def _average(self, moved: Moved, shares: Floats) -> tuple[float, Floats]:
        """With its gradient. Unless it is a chance, both are given only as differences from the rows as they are."""
        shifts = {place: values - self.columns[place].values for place, values in moved.items()}
        gradient = np.zeros(len(self.columns) + 1)
        if not self.logit:
            for place, shift in shifts.items():
                gradient[place + 1] = shares @ shift
            return float(self.fit.slopes @ gradient[1:]), gradient
        chance = scipy.special.expit(self._log_odds + sum(self.fit.slopes[j] * shift for j, shift in shifts.items()))
        steepness = shares * chance * (1 - chance)
        gradient[0], gradient[1:] = steepness.sum(), self._centred @ steepness
        for place, shift in shifts.items():
            gradient[place + 1] += steepness @ shift
        return float(shares @ chance), gradient
