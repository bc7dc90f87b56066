"""Intervals for rows that are not independent: those of one cluster, or those near each other in time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import scipy

from samescale.arrays import Floats, Mask, Positions
from samescale.numerics.equations import Fit
from samescale.numerics.qr import UnitColumns
from samescale.scaling.summary import Summary


@dataclass(frozen=True, eq=False)
class Blocks:
    """Each row's cluster or, if they are `in_time_order`, its period: a number under `count`.

    A row that has none is given a later number to itself, and counts as independent of all others.
    """

    numbers: Positions
    count: int
    in_time_order: bool = False

    @classmethod
    def of(cls, codes: Positions, *, in_time_order: bool = False) -> Self:
        """From codes that may skip values, with −1 for a row that has none."""
        known = codes >= 0
        used = np.bincount(codes[known], minlength=1) > 0
        count = int(used.sum())
        numbers = np.where(known, (np.cumsum(used) - 1)[codes], count + np.cumsum(~known) - 1)
        return cls(numbers, count, in_time_order)

    def take(self, rows: Positions) -> Self:
        numbers = self.numbers[rows]
        return self.of(np.where(numbers < self.count, numbers, -1), in_time_order=self.in_time_order)

    @property
    def loose_rows(self) -> int:
        return int((self.numbers >= self.count).sum())

    @property
    def freedom(self) -> int:
        """Clusters − 1, or 0.4 × periods^⅔ cosine terms (Lazarus, Lewis, Stock and Watson 2018)."""
        return math.floor(round(0.4 * self.count ** (2 / 3), 9)) if self.in_time_order else self.count - 1

    def totals(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self.numbers, values, self.count), dtype=float)

    def covariance(self, totals: Floats) -> Floats:
        """Of the sums of several influences, from a row of their `totals` for each block."""
        blocked, loose = totals[: self.count], totals[self.count :]
        if not self.in_time_order:
            return np.asarray(blocked.T @ blocked * self.count / self.freedom + loose.T @ loose)
        cosines = scipy.fft.dct(blocked, norm="ortho", axis=0)[1 : self.freedom + 1]
        return np.asarray(cosines.T @ cosines * self.count / self.freedom + loose.T @ loose)

    def hold_in_one(self, rows: Mask) -> bool:
        return len(pd.unique(self.numbers[rows])) < 2


def with_blocks(fit: Fit, columns: Sequence[Summary], residuals: Floats, blocks: Blocks, absorbed: int = 1) -> Fit:
    """The same slopes, with intervals that allow for the blocks. Clusters take the usual small-sample factor.

    `columns` are as they were fitted. The intercept counts as one `absorbed` level.
    """
    if (own := fit.uncertainty) is None:
        return fit
    pulls = residuals / own.scales[0]
    if columns[0].weights is not None:
        pulls *= columns[0].weights
    lengths = UnitColumns(columns).lengths
    scores = [blocks.totals((c.values - c.mean) * pulls) / length for c, length in zip(columns, lengths, strict=True)]
    robust = blocks.covariance(np.column_stack([blocks.totals(pulls), *scores]) @ own.sensitivity)
    if not blocks.in_time_order:
        robust *= (len(residuals) - 1) / (len(residuals) - len(columns) - absorbed)
    return replace(fit, uncertainty=replace(own, robust=robust, freedom=blocks.freedom))
