"""Whether two scores on the same folds differ by more than chance."""

import math
from dataclasses import dataclass
from typing import Literal

import scipy

from samescale.arrays import Floats

Direction = Literal["higher", "lower", "none", "undecided"]
FEWEST_FOLDS = 5


@dataclass(frozen=True)
class Difference:
    """The second mean score less the first, with a 95% interval. Too few folds give no interval."""

    first: float
    second: float
    low: float
    high: float

    @property
    def size(self) -> float:
        return self.second - self.first

    @property
    def verdict(self) -> Direction:
        if math.isnan(self.low):
            return "undecided"
        return "higher" if self.low > 0 else "lower" if self.high < 0 else "none"


def corrected_interval(differences: Floats, test_per_train: float) -> tuple[float, float]:
    """mean ± t * sqrt((1/J + n_test/n_train) * variance): Nadeau and Bengio's allowance for shared rows."""
    if len(differences) < FEWEST_FOLDS:
        return math.nan, math.nan
    margin = scipy.special.stdtrit(len(differences) - 1, 0.975) * math.sqrt(
        (1 / len(differences) + test_per_train) * differences.var(ddof=1)
    )
    return float(differences.mean() - margin), float(differences.mean() + margin)
