"""Find rows' peers under each ruler, and what they lead one to expect."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from samescale.arrays import Floats, Mask, Positions
from samescale.cached import cached_property
from samescale.numerics.distances import Space
from samescale.numerics.many_neighbours import Search, without_spare_copies
from samescale.preparing.models.space import space_of
from samescale.questions.neighbours.peers.adjusting import Effects, fit_effects
from samescale.questions.neighbours.peers.pool import FOLDS, Pool
from samescale.scaling.treatment import RAW, Scaling

Way = Literal["raw", "scaled", "weighted", "adjusted"]
NOBODY = -1
_ROWS_IN_A_BUNDLE = 500
# An adjustment that leaves less of an amount than this has run a straight line too far, as to a price below 0.
_LEAST_SHARE_LEFT = 0.25


@dataclass(frozen=True, eq=False)
class Subjects:
    """Those whose peers are wanted: `rows` of the pool, or one that is not in it, given by its `typed` values."""

    rows: Positions
    keys: Positions
    groups: Positions
    folds: Positions
    typed: Floats | None = None

    @classmethod
    def of(cls, pool: Pool, rows: Positions) -> "Subjects":
        return cls(rows, pool.keys[rows], pool.groups[rows], pool.folds[rows])

    @classmethod
    def new(cls, typed: Floats, group: int) -> "Subjects":
        return cls(np.array([NOBODY]), np.array([NOBODY]), np.array([group]), np.array([FOLDS]), typed)

    def points_in(self, space: Space) -> Floats:
        return space.points(self.rows) if self.typed is None else space.locate(self.typed)[:, None]


@dataclass(frozen=True, eq=False)
class Matches:
    """A line for each subject, nearest first. One with too few peers ends in `NOBODY`, and in NaN for the others.

    `values` are the peers' own, or as adjusted.
    """

    subjects: Subjects
    peers: Positions
    distances: Floats
    values: Floats

    @cached_property
    def expected(self) -> Floats:
        counts = (self.peers != NOBODY).sum(axis=1)
        return np.where(counts > 0, np.nansum(self.values, axis=1) / np.maximum(counts, 1), np.nan)


@dataclass(frozen=True, eq=False)
class Matcher:
    """The analyst's own weights take the place of those that would be learnt."""

    pool: Pool
    scaling: Scaling
    k: int

    @cached_property
    def space(self) -> Space:
        return space_of(self.pool.dataset, self.scaling)

    @cached_property
    def effects(self) -> list[Effects]:
        return fit_effects(self.pool, self.space)

    @cached_property
    def _raw_space(self) -> Space:
        return space_of(self.pool.dataset, RAW)

    @cached_property
    def candidates(self) -> Positions:
        """The rows that have the measure and enough of the features, by group and then in the seeded order."""
        pool = self.pool
        rows = pool.measured[self.space.known_enough[pool.measured] & (pool.groups[pool.measured] >= 0)]
        return rows[np.argsort(pool.groups[rows], kind="stable")] if pool.within else rows

    def space_for(self, way: Way, fold: int) -> Space:
        if way == "raw":
            return self._raw_space
        return self.space.stretched(self.effects[fold].sizes) if self.learns_weights(way) else self.space

    def learns_weights(self, way: Way) -> bool:
        return way in ("weighted", "adjusted") and not self.scaling.weighted

    def matches(self, subjects: Subjects, way: Way, without: Sequence[int] = ()) -> Matches:
        """`without` has rows that may not be peers."""
        peers = np.full((len(subjects.rows), self.k), NOBODY)
        distances = np.full(peers.shape, np.nan)
        folds = subjects.folds if self.learns_weights(way) else np.zeros_like(subjects.folds)
        rows = self.candidates[~np.isin(self.candidates, without)] if without else self.candidates

        def barred(asked: Positions, near: Positions) -> Mask:
            same = subjects.keys[asked] == self.pool.keys[near]
            return np.asarray(same | (subjects.groups[asked] != self.pool.groups[near]) if self.pool.within else same)

        for fold in np.unique(folds).tolist():
            space = self.space_for(way, fold)
            search = Search(space, subjects.points_in(space), self.k, barred, self.pool.precedence)
            for among, asked in self._bundles(rows, subjects, np.flatnonzero(folds == fold)):
                found = search.among(among, asked)
                found = found.take(found.ranks < self.k)
                peers[found.asked, found.ranks], distances[found.asked, found.ranks] = found.near, found.distances
        plain = Matches(subjects, peers, distances, np.append(self.pool.values, np.nan)[peers])
        return self.adjusted(plain) if way == "adjusted" else plain

    def _bundles(self, rows: Positions, subjects: Subjects, asked: Positions) -> Iterator[tuple[Positions, Positions]]:
        """The rows to search among, with the subjects to search for. Small groups are taken several at a time."""
        groups = self.pool.groups[rows]
        firsts = np.unique(groups[::_ROWS_IN_A_BUNDLE])
        sizes = np.bincount(groups, minlength=1)
        firsts = np.union1d(firsts, firsts[sizes[firsts] > _ROWS_IN_A_BUNDLE] + 1)
        bundles = np.searchsorted(firsts, subjects.groups[asked], side="right")
        edges = np.searchsorted(groups, [0, *firsts, len(sizes)])
        for bundle in np.unique(bundles).tolist():
            among = rows[edges[bundle] : edges[bundle + 1]]
            if len(among) > 2 * _ROWS_IN_A_BUNDLE and len(asked) > 1:  # which is one group
                among = self._thinned if len(among) == len(self.candidates) else self._without_spares(among)
            yield np.sort(among), asked[bundles == bundle]

    @cached_property
    def _thinned(self) -> Positions:
        return self._without_spares(self.candidates)

    def _without_spares(self, rows: Positions) -> Positions:
        return without_spare_copies(self._raw_space, rows, self.k + int(np.bincount(self.pool.keys).max()))

    def adjusted(self, plain: Matches) -> Matches:
        """With each peer's value moved by what its differences from the subject are worth."""
        values = plain.values.copy()
        points = plain.subjects.points_in(self.space)
        for fold in np.unique(plain.subjects.folds).tolist():
            own = np.flatnonzero(plain.subjects.folds == fold)
            for part in np.array_split(own, len(own) * len(points) // 200_000 + 1):
                values[part] += self.effects[fold].between(self.space, points[:, part], plain.peers[part]).sum(axis=0)
        moved = replace(plain, values=values)
        if self.pool.is_an_amount:
            overshot = moved.expected < _LEAST_SHARE_LEFT * plain.expected
            moved = replace(plain, values=np.where(overshot[:, None], plain.values, values))
        return moved
