"""The QR decomposition of a tall table, taken a block of rows at a time so that the table is never copied."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from samescale.arrays import Floats
from samescale.cached import cached_property
from samescale.parallel import parallel_if_long
from samescale.scaling.summary import Summary

T = TypeVar("T")

# More rows than this, by 20 columns, no longer fit the processor's cache.
_BLOCK = 4_096
# Factoring the columns' correlations is quicker than reflecting their rows, but multiplies rounding by 1 ÷ the smallest
# eigenvalue. From this one up, that is two digits of sixteen at most.
_WELL_APART = 0.01
_MANY_CELLS = 100_000


@dataclass(frozen=True, eq=False)
class UnitColumns:
    """Columns without gaps, seen centred and with length 1, whatever their scale. A constant one is all 0.

    Where the rows have weights, each is multiplied by the root of its own, which makes least squares weighted.
    """

    columns: Sequence[Summary]

    @property
    def rows(self) -> int:
        return self.columns[0].count

    @cached_property
    def roots(self) -> Floats:
        weights = self.columns[0].weights
        return np.ones(self.rows) if weights is None else np.sqrt(weights)

    @cached_property
    def means(self) -> Floats:
        return np.array([column.mean for column in self.columns])

    @cached_property
    def lengths(self) -> Floats:
        return np.array([column.sd(0) * math.sqrt(self.rows) or math.inf for column in self.columns])

    def matrix(self, rows: slice = slice(None)) -> Floats:
        lines = np.empty((len(self.columns), len(self.columns[0].values[rows])))
        for line, column, mean in zip(lines, self.columns, self.means, strict=True):
            np.subtract(column.values[rows], mean, out=line)
        lines *= 1 / self.lengths[:, None]
        if self.columns[0].weights is not None:
            lines *= self.roots[rows]
        return lines.T

    def for_each_block(self, work: Callable[[Floats], T]) -> list[T]:
        return self.for_each_stretch(lambda rows: work(self.matrix(rows)))

    def for_each_stretch(self, work: Callable[[slice], T]) -> list[T]:
        """A wide table has longer blocks, so that each has more rows than columns."""
        size = max(_BLOCK, 4 * len(self.columns))
        blocks = [slice(start, start + size) for start in range(0, self.rows, size)]
        return parallel_if_long(self.rows, work, blocks)


@dataclass(frozen=True, eq=False)
class Factored(UnitColumns):
    """`triangle` is the R of the unit columns, which holds all that least squares needs of them."""

    triangle: Floats

    @classmethod
    def of(cls, columns: Sequence[Summary]) -> Self:
        unit = UnitColumns(columns)
        if unit.rows * len(columns) > _MANY_CELLS:
            correlations = np.sum(unit.for_each_block(lambda block: block.T @ block), axis=0)
            if np.linalg.eigvalsh(correlations)[0] >= _WELL_APART:
                return cls(columns, np.linalg.cholesky(correlations, upper=True))
        return cls(columns, triangle_of(np.vstack(unit.for_each_block(triangle_of))))

    def shortest_slopes(self) -> Floats:
        """Of the last column on the others, which may depend on one another."""
        others, outcome = self.triangle[:, :-1], self.triangle[:, -1]
        if len(others) > others.shape[1] and np.abs(np.diag(others)).min() >= _WELL_APART:
            return np.asarray(np.linalg.solve(others[:-1], outcome[:-1]))
        return np.asarray(np.linalg.lstsq(others, outcome, rcond=1e-10)[0])

    def only(self, places: Sequence[int]) -> Self:
        if list(places) == list(range(len(places))):
            return type(self)(self.columns[: len(places)], self.triangle[: len(places), : len(places)])
        return type(self)([self.columns[j] for j in places], triangle_of(self.triangle[:, places]))


def triangle_of(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.qr(matrix, mode="r"))
