"""Straight-line distances between rows, and who is nearest when some tie."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from samescale.arrays import BLOCK, Floats, Positions
from samescale.cached import cached_property
from samescale.parallel import in_parallel
from samescale.scaling.ruler import Ruler
from samescale.scaling.summary import ROUNDING_NOISE, Summary

TIE_TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class Axis:
    """Two rows lie `slope * (a - b)` apart along it, or `slope` apart if their categories differ."""

    summary: Summary
    slope: float
    unordered: bool

    @property
    def values(self) -> Floats:
        return self.summary.values

    def squared_differences(self, rows: slice | Positions, value: float | Floats) -> Floats:
        """(slope × (x − value))² for these rows. Two categories differ by 1 or 0."""
        # Subtracting before scaling keeps equal differences equal, and keeps the digits of large values.
        differences = (self.values[rows] != value).astype(float) if self.unordered else self.values[rows] - value
        differences *= self.slope
        differences *= differences
        return differences

    @property
    def mean_squared_difference(self) -> float:
        """Over all pairs of rows."""
        if self.unordered:
            shares = np.bincount(self.values.astype(int)) / len(self.values)
            return float(self.slope**2 * (1 - shares @ shares))
        return 2 * (self.summary.sd(0) * self.slope) ** 2


@dataclass(frozen=True, eq=False)
class Nearest:
    """`candidates` is `rows` and every further row that ties with the last; `sure` rows owe nothing to a tie."""

    rows: Positions
    distances: Floats
    tied: list[bool]
    sure: Positions
    candidates: Positions


@dataclass(frozen=True, eq=False)
class Space:
    """The rows as one ruler places them."""

    axes: tuple[Axis, ...]
    ruler: Ruler

    def __len__(self) -> int:
        return len(self.axes[0].values)

    def only(self, rows: Positions) -> Self:
        if len(rows) == len(self):
            return self
        return replace(self, axes=tuple(replace(axis, summary=Summary(axis.values[rows])) for axis in self.axes))

    def locate(self, original: Floats) -> Floats:
        """A row's original values after any log or change of shape, as the axes hold them."""
        return np.concatenate(list(self.ruler.reshape(list(original[:, None]))))

    def distances(self, rows: slice | Positions, point: Floats | Sequence[Floats]) -> Floats:
        """To one point, or to a point of its own for each row."""
        total = self.axes[0].squared_differences(rows, point[0])
        for axis, value in zip(self.axes[1:], point[1:], strict=True):
            total += axis.squared_differences(rows, value)
        return np.sqrt(total, out=total)

    def noise(self, point: Floats) -> float:
        """A distance from this point that could be rounding alone."""
        return ROUNDING_NOISE * float(np.abs(point * self.slopes).max())

    @cached_property
    def slopes(self) -> Floats:
        return np.array([axis.slope for axis in self.axes])

    def nearest(self, point: Floats, k: int, itself: int | None = None) -> Nearest:
        """The k rows nearest to a located point, leaving out the row `itself`."""
        blocks = [slice(start, start + BLOCK) for start in range(0, len(self), BLOCK)]
        distances = np.concatenate(in_parallel(lambda rows: self.distances(rows, point), blocks))
        if itself is not None:
            distances[itself] = np.inf
        return rank(distances, k, self.noise(point))

    @cached_property
    def shares(self) -> Floats:
        """Each axis's share of the squared distance between two rows, on average."""
        differences = np.array([axis.mean_squared_difference for axis in self.axes])
        # Beside other axes, however slight, one axis never has all of it.
        most = np.nextafter(1, 0) if np.count_nonzero(differences) > 1 else 1
        return np.asarray(np.minimum(differences / (differences.sum() or 1), most))


def rank(distances: Floats, k: int, noise: float = 0.0, rows: Positions | None = None) -> Nearest:
    """The k smallest. Distances equal to within rounding keep the table's order. `rows` says whose they are."""
    near = np.arange(0, len(distances), max(len(distances) // max(BLOCK, 2 * k), 1))
    passes = 2 if len(near) < len(distances) else 1  # the kth of some rows rules out most of the others
    for _ in range(passes):
        last = float(np.partition(distances[near], k - 1)[k - 1])
        near = np.flatnonzero(distances <= last * (1 + TIE_TOLERANCE) + noise)
    near = near[np.argsort(distances[near], kind="stable")]
    steps = np.diff(distances[near]) > TIE_TOLERANCE * distances[near[1:]] + noise
    places = np.concatenate([[0], np.cumsum(steps)])
    near = near[np.lexsort((near, places))]
    found = distances[near[:k]]
    near = near if rows is None else rows[near]
    sure = near[:k] if len(near) == k else near[places < places[k - 1]]
    tied = (np.bincount(places)[places[:k]] > 1).tolist()
    return Nearest(near[:k], found, tied, sure, near)


def most_in_common(first: Nearest, second: Nearest) -> int:
    """How many neighbours two lists share when their ties are broken as much alike as they can be."""
    k = len(first.rows)
    first_tied, second_tied = first.candidates[len(first.sure) :], second.candidates[len(second.sure) :]
    first_room, second_room = k - len(first.sure), k - len(second.sure)
    first_takes = min(_shared(first_tied, second.sure), first_room)
    second_takes = min(_shared(second_tied, first.sure), second_room)
    both_take = min(_shared(first_tied, second_tied), first_room - first_takes, second_room - second_takes)
    return _shared(first.sure, second.sure) + first_takes + second_takes + both_take


def _shared(first: Positions, second: Positions) -> int:
    return len(np.intersect1d(first, second, assume_unique=True)) if len(first) and len(second) else 0
