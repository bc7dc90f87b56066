"""The exact neighbours of many points at once.

A tree, or the dot-product shortcut, only rules out rows that are too far even allowing for its error. Those that
remain are measured directly.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd
import scipy

from samescale.arrays import Floats, Mask, Positions
from samescale.numerics.distances import TIE_TOLERANCE, Axis, Nearest, Space, rank
from samescale.numerics.identical_rows import same_value_keys
from samescale.parallel import in_parallel

# For points by their places and rows, which broadcast: whether the row may not be the point's neighbour.
Barred = Callable[[Positions, Positions], Mask]

_CELLS = 2**17
_CELLS_PLACED = 2**19
_BATCH = 256
_GLANCED = 2_000
_MOST_TREE_AXES = 7
_SPARE = 6
# The shortcut's error is under this share of the two points' squared lengths, with room for 2,000 columns.
_ERROR = 1e-11


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each point, by its place, with a row that is near it."""

    asked: Positions
    near: Positions
    distances: Floats

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate(side) for side in zip(*(vars(part).values() for part in parts), strict=True)))

    def take(self, places: Positions | Mask) -> Self:
        return type(self)(self.asked[places], self.near[places], self.distances[places])

    @property
    def ranks(self) -> Positions:
        """From 0 for each point. The pairs must be in the points' order."""
        return np.arange(len(self.asked)) - np.searchsorted(self.asked, self.asked)


def without_spare_copies(space: Space, rows: Positions, most: int) -> Positions:
    """Of identical rows only the first few, since the rest only add ties."""
    keys = same_value_keys(axis.values[rows] for axis in space.axes if axis.slope)
    if len(keys) < len(rows) or keys.max(initial=0) + 1 == len(keys):
        return rows if len(keys) else rows[:most]
    return rows[pd.Series(keys).groupby(keys).cumcount().to_numpy() < most]


def nearest_to_rows(space: Space, rows: Positions, k: int) -> list[Nearest]:
    among = without_spare_copies(space, np.flatnonzero(space.known_enough), k + 1)
    points = space.points(rows)
    found = Search(space, points, k, lambda asked, near: rows[asked] == near).among(among)
    ends = np.searchsorted(found.asked, np.arange(len(rows) + 1))
    spans = zip(ends, ends[1:], space.noise(points), strict=False)
    return [rank(found.distances[a:b], k, noise, found.near[a:b]) for a, b, noise in spans]


class Search:
    """For the k rows nearest to each of the `points`. Ties go by each row's `precedence`, or by the table's order."""

    def __init__(
        self, space: Space, points: Floats, k: int, barred: Barred, precedence: Positions | None = None
    ) -> None:
        self.space = space
        self.points = points
        self.k = k
        self.barred = barred
        self.precedence = precedence
        self._width = sum(_width(axis) for axis in space.axes)
        self.noises = space.noise(points)
        self.gappy = np.array([axis.summary.missing > 0 for axis in space.axes]) | np.isnan(points).any(axis=1)

    def among(self, rows: Positions, asked: Positions | None = None) -> Pairs:
        """Nearest first for each point that is `asked` about, with every row that ties with its kth."""
        asked = np.arange(self.points.shape[1]) if asked is None else asked
        found = [Pairs(rows[:0], rows[:0], np.array([]))]
        if self._width <= _MOST_TREE_AXES and len(asked) > _BATCH:
            # A tree cannot hold gaps, so the few rows and points that have one are searched the slow way.
            lacking = np.isnan(self.space.points(rows)).any(axis=0)
            whole = asked[~np.isnan(self.points[:, asked]).any(axis=0)]
            if min(len(whole), (~lacking).sum()) > max(_BATCH, self.k + _SPARE):
                pairs, settled = self._by_a_tree(rows[~lacking], whole)
                found += [pairs, *self._by_products(rows[lacking], settled)]
                asked = np.setdiff1d(asked, settled)
        return self._best(Pairs.joined([*found, *self._by_products(rows, asked)]))

    def _by_products(self, rows: Positions, asked: Positions) -> list[Pairs]:
        if not (len(asked) and len(rows)):
            return []
        batches = np.array_split(asked, -(-len(asked) // _BATCH))
        glanced = rows[:: max(min(len(rows) // _GLANCED, 64), 1)]
        radii = in_parallel(partial(self._radii, glanced, self._placed(glanced)), batches)
        found = []
        for part in np.array_split(rows, min(-(-len(rows) * self._width // _CELLS_PLACED), len(rows))):
            found += in_parallel(partial(self._within, part, self._placed(part)), batches, radii)
        return found

    def _by_a_tree(self, rows: Positions, asked: Positions) -> tuple[Pairs, Positions]:
        """Also the points that it settles. It leaves those with many ties or barred rows."""
        tree = scipy.spatial.KDTree(_coordinates(self.space.axes, self.space.points(rows)).T)
        queries = _coordinates(self.space.axes, self.points[:, asked]).T
        reach, places = map(np.asarray, tree.query(queries, self.k + _SPARE, workers=-1))
        found = self._best(self._measured(np.repeat(asked, places.shape[1]), rows[places.ravel()]))
        kth = np.full(self.points.shape[1], np.inf)
        kth[found.asked[found.ranks == self.k - 1]] = found.distances[found.ranks == self.k - 1]
        settled = asked[reach[:, -1] > kth[asked] * (1 + 1e-6) + 2 * self.noises[asked]]
        return found.take(np.isin(found.asked, settled)), settled

    def _radii(self, glanced: Positions, placed: Floats, batch: Positions) -> Floats:
        """The kth nearest of some rows is no nearer than the kth of all."""
        if len(glanced) <= self.k:
            return np.full(len(batch), np.inf)
        squares = self._queries(batch) @ placed
        squares[self.barred(batch[:, None], glanced[None, :])] = np.inf
        asked, near = np.repeat(batch, self.k), glanced[np.argpartition(squares, self.k)[:, : self.k].ravel()]
        distances = np.where(self.barred(asked, near), np.inf, self._distances(asked, near))
        return np.asarray(distances.reshape(-1, self.k).max(axis=1) * (1 + 2 * TIE_TOLERANCE) + self.noises[batch])

    def _within(self, rows: Positions, placed: Floats, batch: Positions, radii: Floats) -> Pairs:
        queries = self._queries(batch)
        compared = 1 - self.space.weights @ np.isnan(self.points[:, batch]) / (self.space.weights.sum() or 1)
        limits = (radii**2 * np.maximum(compared, TIE_TOLERANCE))[:, None]
        size = max(_CELLS // len(batch), 256)
        asked, near = [], []
        for start in range(0, len(rows), size):
            close = queries @ placed[:, start : start + size] <= limits
            points, places = np.divmod(np.flatnonzero(close), close.shape[1])
            asked.append(batch[points])
            near.append(rows[places + start])
        return self._best(self._measured(np.concatenate(asked), np.concatenate(near)))

    def _queries(self, batch: Positions) -> Floats:
        """Times `_placed`, they give a little under |a|² − 2a·b + |b|² over the axes that both sides have."""
        coordinates, squares, known = self._terms(self.points[:, batch])
        return np.vstack([-2 * coordinates, squares, known]).T.copy()

    def _placed(self, rows: Positions) -> Floats:
        coordinates, squares, known = self._terms(self.space.points(rows))
        return np.vstack([coordinates, known, squares])

    def _terms(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """The axes without gaps share a line of squares, and each of the others has its own."""
        coordinates = _coordinates(self.space.axes, points)
        starts = np.cumsum([0, *map(_width, self.space.axes)])
        each = [np.einsum("ij,ij->j", coordinates[a:b], coordinates[a:b]) for a, b in pairwise(starts)]
        squares = (1 - _ERROR) * np.array(each)
        known = np.vstack([np.ones(points.shape[1]), ~np.isnan(points[self.gappy])])
        return coordinates, np.vstack([squares[~self.gappy].sum(axis=0), squares[self.gappy]]), known

    def _distances(self, asked: Positions, near: Positions) -> Floats:
        size = max(_CELLS // len(self.points), 1_000)
        parts = (slice(start, start + size) for start in range(0, max(len(near), 1), size))
        return np.concatenate([self.space.distances(near[part], self.points[:, asked[part]]) for part in parts])

    def _measured(self, asked: Positions, near: Positions) -> Pairs:
        pairs = Pairs(asked, near, self._distances(asked, near))
        return pairs.take((pairs.distances < np.inf) & ~self.barred(asked, near))

    def _best(self, pairs: Pairs) -> Pairs:
        order = np.argsort(pairs.distances)
        pairs = pairs.take(order[np.argsort(pairs.asked[order].astype(np.uint32), kind="stable")])
        noises = self.noises[pairs.asked]
        apart = np.diff(pairs.distances, prepend=0) > TIE_TOLERANCE * pairs.distances + noises
        ranks = pairs.ranks
        first_of_a_tie = apart | (ranks == 0)
        ties = np.cumsum(first_of_a_tie) - 1
        wanted = ranks[first_of_a_tie][ties] < self.k
        pairs, ties = pairs.take(wanted), ties[wanted]
        if first_of_a_tie[wanted].all():
            return pairs
        return pairs.take(np.lexsort((pairs.near if self.precedence is None else self.precedence[pairs.near], ties)))


def _width(axis: Axis) -> int:
    return int(axis.summary.maximum) + 1 if axis.unordered and axis.summary.count else 1


def _coordinates(axes: Sequence[Axis], points: Floats) -> Floats:
    """Centred and scaled, with 0 for a gap. A category has a line for each level."""
    lines = []
    for axis, values in zip(axes, points, strict=True):
        if axis.unordered:
            lines.append((values == np.arange(_width(axis))[:, None]) * (axis.slope * 0.5**0.5))
        else:
            line = (values - axis.summary.mean) * axis.slope
            line[np.isnan(line)] = 0
            lines.append(line)
    return np.vstack(lines)
