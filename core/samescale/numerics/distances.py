"""Straight-line distances between rows, and who is nearest when some tie."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from samescale.arrays import BLOCK, Floats, Mask, Positions
from samescale.cached import cached_property
from samescale.parallel import in_parallel
from samescale.scaling.ruler import Ruler
from samescale.scaling.summary import ROUNDING_NOISE, Summary

TIE_TOLERANCE = 1e-9
# A row that lacks more than this share of what is compared is no one's match.
MOST_LACKING = 1 / 3 + 1e-9


@dataclass(frozen=True, eq=False)
class Axis:
    """Two rows lie `slope * (a - b)` apart along it, or `slope` apart if their categories differ. NaN is unknown.

    It stands for the `features` at these places, and is this `weight` of what is compared.
    """

    values: Floats
    summary: Summary
    slope: float
    features: tuple[int, ...]
    weight: float = 1.0
    unordered: bool = False

    def squared_differences(self, rows: slice | Positions, value: float | Floats) -> Floats:
        """(slope × (x − value))² for these rows. Two categories differ by 1 or 0."""
        # Subtracting before scaling keeps equal differences equal, and keeps the digits of large values.
        differences = self.values[rows] - value
        differences = np.sign(differences) if self.unordered else differences
        differences *= self.slope
        differences *= differences
        return differences

    @property
    def mean_squared_difference(self) -> float:
        """Over all pairs of the rows that have it."""
        if not self.summary.count:
            return 0.0
        if self.unordered:
            shares = np.bincount(self.summary.values.astype(int)) / self.summary.count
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
    """The rows as one ruler places them. `locate` takes a row's original values to what the axes hold."""

    axes: tuple[Axis, ...]
    ruler: Ruler
    locate: Callable[[Floats], Floats]

    def __len__(self) -> int:
        return len(self.axes[0].values)

    def points(self, rows: Positions | slice) -> Floats:
        """A line for each axis, and a column for each row."""
        return np.array([axis.values[rows] for axis in self.axes])

    def stretched(self, factors: Floats) -> Self:
        """With each axis multiplied by its factor."""
        pairs = zip(self.axes, factors.tolist(), strict=True)
        axes = (replace(axis, slope=axis.slope * factor, weight=axis.weight * factor**2) for axis, factor in pairs)
        return replace(self, axes=tuple(axes))

    @cached_property
    def weights(self) -> Floats:
        return np.array([axis.weight for axis in self.axes])

    @cached_property
    def known_enough(self) -> Mask:
        """The rows that lack at most a third of the weight."""
        lacking = np.zeros(len(self))
        for axis in (axis for axis in self.axes if axis.summary.missing):
            lacking += axis.weight * np.isnan(axis.values)
        return lacking <= MOST_LACKING * float(self.weights.sum())

    def distances(self, rows: slice | Positions, point: Floats) -> Floats:
        """To one point, or to a point of its own for each row. They are infinite to a row that is too little known.

        An axis that either side lacks is left out, and the rest are scaled up to the whole weight.
        """
        unknown = np.isnan(point)
        total = lost = np.zeros(1)
        for axis, value, lacks in zip(self.axes, point, unknown, strict=True):
            squares = axis.squared_differences(rows, value)
            if axis.summary.missing or lacks.any():
                gaps = np.isnan(squares)
                squares[gaps] = 0
                lost = lost + axis.weight * gaps
            total = np.add(total, squares, out=squares)
        if lost.any():
            whole = self.weights.sum()
            compared, known = whole - self.weights @ unknown, whole - lost
            enough = (known > TIE_TOLERANCE * whole) & (known >= (1 - MOST_LACKING) * compared)
            total = np.divide(total * whole, known, np.full(len(total), np.inf), where=enough & self.known_enough[rows])
        return np.sqrt(total, out=total)

    def noise(self, points: Floats) -> Floats:
        """A distance from a point, or from each, that could be rounding alone."""
        sizes = np.nan_to_num(np.abs(points.T * np.array([axis.slope for axis in self.axes])))
        return np.asarray(ROUNDING_NOISE * sizes.max(axis=-1))

    def nearest(self, point: Floats, k: int, itself: int | None = None, among: Mask | None = None) -> Nearest:
        """The k rows nearest to a located point, or as many as can be matched. The row `itself` is left out."""
        blocks = [slice(start, start + BLOCK) for start in range(0, len(self), BLOCK)]
        distances = np.concatenate(in_parallel(lambda rows: self.distances(rows, point), blocks))
        if itself is not None:
            distances[itself] = np.inf
        if among is not None:
            distances[~among] = np.inf
        return rank(distances, k, float(self.noise(point)))

    @cached_property
    def shares(self) -> Floats:
        """Each feature's share of the squared distance between two rows, on average."""
        differences = np.zeros(len(self.ruler.columns))
        for axis in self.axes:
            differences[list(axis.features)] += axis.mean_squared_difference / len(axis.features)
        # Beside other axes, however slight, one axis never has all of it.
        most = np.nextafter(1, 0) if np.count_nonzero(differences) > 1 else 1
        return np.asarray(np.minimum(differences / (differences.sum() or 1), most))


def rank(distances: Floats, k: int, noise: float = 0.0, rows: Positions | None = None) -> Nearest:
    """The k smallest. Distances equal to within rounding keep the table's order. `rows` says whose they are."""
    if not (k := min(k, int(np.count_nonzero(distances < np.inf)))):
        nobody = np.array([], dtype=np.intp)
        return Nearest(nobody, np.array([]), [], nobody, nobody)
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
