"""The statistics of a column whose rows stand for unequal numbers."""

import numpy as np

from samescale.arrays import Floats
from samescale.cached import cached_property
from samescale.scaling.summary import Summary


class WeightedSummary(Summary):
    """Of values without gaps. The weights are brought to a mean of 1, so that their own unit does not matter."""

    weights: Floats

    def __init__(self, values: Floats, weights: Floats) -> None:
        super().__init__(values)
        self.weights = weights / weights.mean()

    @cached_property
    def _moments(self) -> tuple[float, float, float]:
        if self.constant:
            return self.minimum, 0.0, 0.0
        mean = self.minimum + float(np.average(self.values - self.minimum, weights=self.weights))
        deviations = (self.values - mean) / self.range
        return mean, float(self.weights @ deviations**2), float(self.weights @ deviations**3)

    def quantiles(self, shares: Floats) -> Floats:
        """Each value stands at the middle of its weight. With equal weights, that is PERCENTILE.INC."""
        order = np.lexsort((self.weights, self.values))
        middles = np.cumsum(self.weights[order]) - self.weights[order] / 2
        return np.asarray(np.interp(middles[0] + shares * (middles[-1] - middles[0]), middles, self.values[order]))

    @cached_property
    def five_numbers(self) -> Floats:
        return self.quantiles(np.linspace(0, 1, 5))


def summary_of(values: Floats, weights: Floats | None) -> Summary:
    return Summary(values) if weights is None else WeightedSummary(values, weights)
