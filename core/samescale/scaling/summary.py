"""The statistics of one column, each computed when first asked for."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]
Mask = NDArray[np.bool_]

# Differences below this share of a value's size come from arithmetic: 0.1 + 0.2 against 0.3.
ROUNDING_NOISE = 8 * float(np.finfo(np.float64).eps)
# Tukey's "far out": a value this many IQRs beyond the nearer quartile is extreme.
EXTREME_IQRS = 3


# Long columns are worked through this many rows at a time, which stay in the processor's cache.
BLOCK = 2**15


class Summary:
    """Describe the values that are present. With none, every statistic is NaN."""

    def __init__(self, values: Floats) -> None:
        self.values, self.minimum = values, float(values.min()) if len(values) else math.nan
        if math.isnan(self.minimum):
            self.values = values[~np.isnan(values)]
            self.minimum = float(self.values.min()) if len(self.values) else math.nan
        self.count = len(self.values)
        self.missing = len(values) - self.count
        self.maximum = float(self.values.max()) if self.count else math.nan
        self.magnitude = max(abs(self.minimum), abs(self.maximum))
        self.constant = self.maximum - self.minimum <= ROUNDING_NOISE * self.magnitude
        self.range = 0.0 if self.constant else self.maximum - self.minimum

    @cached_property
    def _moments(self) -> tuple[float, float, float]:
        """The mean, then the sums of squared and cubed deviations as shares of the range."""
        if self.constant or not self.count:
            return self.minimum, 0.0, 0.0
        mean = float(self.values.mean())
        # In shares of the range, squares neither overflow nor vanish, whatever the unit.
        sums = np.zeros(3)
        for start in range(0, self.count, BLOCK):
            deviations = self.values[start : start + BLOCK] - mean
            deviations /= self.range
            squares = deviations * deviations
            sums += deviations.sum(), squares.sum(), (squares * deviations).sum()
        # The deviations would sum to 0 but for the rounding of the mean.
        first, second, third = sums.tolist()
        drift = first / self.count
        return mean + drift * self.range, second - drift * first, third - 3 * drift * second + 2 * drift**2 * first

    @property
    def mean(self) -> float:
        return self._moments[0]

    def sd(self, ddof: int = 1) -> float:
        """sqrt(sum((x - mean)²) / (n - ddof))"""
        return self.range * math.sqrt(self._moments[1] / max(self.count - ddof, 1))

    @property
    def skew(self) -> float:
        """The adjusted Fisher-Pearson coefficient, as Excel's SKEW gives."""
        _, squares, cubes = self._moments
        n = self.count
        if n < 3 or self.constant:
            return math.nan
        return float(n * math.sqrt(n - 1) / (n - 2) * cubes / squares**1.5)

    @cached_property
    def ordered(self) -> Floats:
        return np.sort(self.values)

    def quantile(self, share: float) -> float:
        """Interpolate linearly between ordered values, as PERCENTILE.INC does."""
        if not self.count:
            return math.nan
        position = share * (self.count - 1)
        below, above = self.ordered[math.floor(position)], self.ordered[math.ceil(position)]
        return float(below + (above - below) * (position % 1))

    @property
    def median(self) -> float:
        return self.quantile(0.5)

    @property
    def iqr(self) -> float:
        lower, upper = self.quantile(0.25), self.quantile(0.75)
        return 0.0 if upper - lower <= ROUNDING_NOISE * max(abs(lower), abs(upper)) else upper - lower

    @property
    def five_numbers(self) -> Floats:
        return np.array([self.quantile(share) for share in (0, 0.25, 0.5, 0.75, 1)])

    @property
    def farthest(self) -> float:
        """The value farthest from the median."""
        return self.maximum if self.maximum - self.median >= self.median - self.minimum else self.minimum

    @property
    def ordinary(self) -> Floats:
        """The ordered values less the extreme ones. With no IQR to judge by, none is extreme."""
        if not self.iqr > 0:
            return self.ordered
        reach = EXTREME_IQRS * self.iqr
        start = np.searchsorted(self.ordered, self.quantile(0.25) - reach, side="left")
        stop = np.searchsorted(self.ordered, self.quantile(0.75) + reach, side="right")
        return self.ordered[start:stop]

    @cached_property
    def orders(self) -> float:
        """Powers of ten from the smallest positive value to the largest, or 0 if any value is negative."""
        if not self.minimum >= 0 or not self.maximum:
            return 0.0
        return math.log10(self.maximum) - math.log10(self.minimum or self.values[self.values > 0].min())

    @cached_property
    def whole_numbers(self) -> bool:
        return all(np.all(part == np.rint(part)) for part in (self.values[:100], self.values))

    def histogram(self, bins: int) -> tuple[Floats, Positions]:
        """Edges and counts of at most `bins` equal bins."""
        if self.constant:
            half = self.magnitude / 2 or 0.5
            return np.array([self.minimum - half, self.minimum + half]), np.array([self.count])
        if self.range < 20 * bins and self.whole_numbers:
            # Bins that hold unequal numbers of integers would draw a comb that is not in the data.
            width = math.ceil((self.range + 1) / bins)
            edges = self.minimum - 0.5 + width * np.arange(math.ceil((self.range + 1) / width) + 1.0)
        else:
            edges = np.linspace(self.minimum, self.maximum, bins + 1)
        inner = np.searchsorted(self.ordered, edges[1:-1], side="left")
        return edges, np.diff(inner, prepend=0, append=self.count)
