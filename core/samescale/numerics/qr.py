"""The QR decomposition of a tall table, taken a block of rows at a time so that the table is never copied."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from samescale.arrays import Floats
from samescale.scaling.summary import Summary

# More rows than this, by 20 columns, no longer fit the processor's cache.
_BLOCK = 4_096


@dataclass(frozen=True, eq=False)
class UnitColumns:
    """Columns without gaps, seen centred and with length 1, whatever their scale. A constant one is all 0."""

    columns: Sequence[Summary]

    @property
    def rows(self) -> int:
        return self.columns[0].count

    @property
    def means(self) -> Floats:
        return np.array([column.mean for column in self.columns])

    @property
    def lengths(self) -> Floats:
        return np.array([column.sd(0) * math.sqrt(self.rows) or math.inf for column in self.columns])

    def blocks(self, size: int = _BLOCK) -> Iterator[Floats]:
        """Matrices of `size` rows, or of more where that would be too few for the columns."""
        means = self.means
        shrinking = 1 / self.lengths[:, None]
        size = max(size, 4 * len(self.columns))
        for start in range(0, self.rows, size):
            block = np.empty((len(self.columns), min(size, self.rows - start)))
            for line, column, mean in zip(block, self.columns, means, strict=True):
                np.subtract(column.values[start : start + size], mean, out=line)
            block *= shrinking
            yield block.T

    def matrix(self) -> Floats:
        return next(self.blocks(self.rows))


@dataclass(frozen=True, eq=False)
class Factored(UnitColumns):
    """`triangle` is the R of the unit columns, which holds all that least squares needs of them."""

    triangle: Floats

    @classmethod
    def of(cls, columns: Sequence[Summary]) -> Self:
        return cls(columns, triangle_of(np.vstack([triangle_of(block) for block in UnitColumns(columns).blocks()])))

    def only(self, places: Sequence[int]) -> Self:
        if list(places) == list(range(len(places))):
            return type(self)(self.columns[: len(places)], self.triangle[: len(places), : len(places)])
        return type(self)([self.columns[j] for j in places], triangle_of(self.triangle[:, places]))


def triangle_of(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.qr(matrix, mode="r"))
