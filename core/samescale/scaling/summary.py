"""The statistics of one column, each computed when first asked for."""

import math

import numpy as np

from samescale.arrays import BLOCK, Floats, Positions
from samescale.cached import cached_property
from samescale.scaling.selection import select

# Differences below this share of a value's size come from arithmetic: 0.1 + 0.2 against 0.3.
ROUNDING_NOISE = 8 * float(np.finfo(np.float64).eps)
# Tukey's "far out": a value this many IQRs beyond the nearer quartile is extreme.
EXTREME_IQRS = 3

_MOST_BINS = 30
_MOST_KEPT_SORTED = 4_000
_QUARTERS = np.linspace(0, 1, 5)
LANDMARKS = ["minimum", "lower_quartile", "median", "upper_quartile", "maximum"]


class Summary:
    """Describe the values that are present. With none, every statistic is NaN."""

    weights: Floats | None = None

    def __init__(self, values: Floats) -> None:
        self.values = values
        self.minimum = float(values.min()) if len(values) else math.nan
        if math.isnan(self.minimum):
            self.values = values[~np.isnan(values)]
            self.minimum = float(self.values.min()) if len(self.values) else math.nan
        self.count = len(self.values)
        self.missing = len(values) - self.count
        self.maximum = float(self.values.max()) if self.count else math.nan
        self.magnitude = max(abs(self.minimum), abs(self.maximum))
        self.constant = self.maximum - self.minimum <= ROUNDING_NOISE * self.magnitude
        self.range = 0.0 if self.constant else self.maximum - self.minimum
        self._ordered: Floats | None = None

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
            sums += deviations.sum(), squares.sum(), np.einsum("i,i", squares, deviations)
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

    @property
    def ordered(self) -> Floats:
        """A long column is sorted afresh each time: keeping it would double the memory that a table takes."""
        if (ordered := self._ordered) is None:
            ordered = np.sort(self.values)
            self._ordered = ordered if self.count <= _MOST_KEPT_SORTED else None
        return ordered

    def _order_at(self, places: Positions, cuts: Floats) -> tuple[Floats, Positions]:
        """The values at these places in order, and how many lie under each cut."""
        if len(self.values) > 2 * BLOCK and len(places) < 100 and 1e-300 < self.range < math.inf:
            return select(self.values, self.minimum, self.maximum, places, cuts)
        ordered = self.ordered
        return ordered[places], ordered.searchsorted(cuts)

    def _quantiles_and_counts(self, shares: Floats, cuts: Floats) -> tuple[Floats, Positions]:
        positions = shares * (self.count - 1)
        found, counts = self._order_at(np.concatenate([positions, np.ceil(positions)]).astype(int), cuts)
        below, above = np.split(found, 2)
        return below + (above - below) * (positions % 1), counts

    def quantiles(self, shares: Floats) -> Floats:
        """Interpolate linearly between ordered values, as PERCENTILE.INC does."""
        return self._quantiles_and_counts(shares, np.empty(0))[0] if self.count else shares * math.nan

    def count_at_most(self, limit: float) -> int:
        return int(np.count_nonzero(self.values <= limit))

    @cached_property
    def _outline(self) -> tuple[Floats, Floats, Positions]:
        """The five numbers and the histogram, which are most asked for and cost no more together."""
        edges = self._edges()
        five_numbers, inner = self._quantiles_and_counts(_QUARTERS, edges[1:-1])
        return five_numbers, edges, np.diff(inner, prepend=0, append=self.count)

    @cached_property
    def five_numbers(self) -> Floats:
        return (
            self._outline[0] if self.count > _MOST_KEPT_SORTED and self.range < math.inf else self.quantiles(_QUARTERS)
        )

    @property
    def median(self) -> float:
        return float(self.five_numbers[2])

    @property
    def iqr(self) -> float:
        _, lower, _, upper, _ = map(float, self.five_numbers)
        return 0.0 if upper - lower <= ROUNDING_NOISE * max(abs(lower), abs(upper)) else upper - lower

    @property
    def farthest(self) -> float:
        """The value farthest from the median."""
        return self.maximum if self.maximum - self.median >= self.median - self.minimum else self.minimum

    @property
    def fences(self) -> tuple[float, float]:
        """A value beyond these is extreme. With no IQR to judge by, none is."""
        allowance = EXTREME_IQRS * self.iqr if self.iqr > 0 else math.inf
        (_, lower, _, upper, _) = self.five_numbers
        return float(lower - allowance), float(upper + allowance)

    @property
    def ordinary(self) -> Floats:
        """The values that are not extreme."""
        low, high = self.fences
        if low <= self.minimum and self.maximum <= high:
            return self.values
        return self.values[(self.values >= low) & (self.values <= high)]

    @cached_property
    def orders(self) -> float:
        """Powers of ten from the smallest positive value to the largest, or 0 if any value is negative."""
        if not self.minimum >= 0 or not self.maximum:
            return 0.0
        return math.log10(self.maximum) - math.log10(self.minimum or self.values[self.values > 0].min())

    @cached_property
    def whole_numbers(self) -> bool:
        return all(np.all(part == np.rint(part)) for part in (self.values[:100], self.values))

    @property
    def histogram(self) -> tuple[Floats, Positions]:
        """Edges and counts of equal bins."""
        return self._outline[1:]

    def _edges(self) -> Floats:
        if self.constant:
            half = self.magnitude / 2 or 0.5
            return np.array([self.minimum - half, self.minimum + half])
        if self.range < 20 * _MOST_BINS and self.whole_numbers:
            # Bins that hold unequal numbers of integers would draw a comb that is not in the data.
            width = math.ceil((self.range + 1) / _MOST_BINS)
            return self.minimum - 0.5 + width * np.arange(math.ceil((self.range + 1) / width) + 1.0)
        return np.linspace(self.minimum, self.maximum, _MOST_BINS + 1)
