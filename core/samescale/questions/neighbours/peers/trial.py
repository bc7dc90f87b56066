"""Try each ruler on rows whose own measure is held out: how far does it miss, and which is good enough?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from samescale.arrays import Floats, Positions
from samescale.cached import cached_property
from samescale.notes import InputError
from samescale.numerics.likeness import centred_ranks
from samescale.questions.neighbours.peers.matching import Matcher, Matches, Subjects, Way

# With fewer, no range can hold nine rows in ten.
FEWEST_FOR_A_RANGE = 19
_MOST_WORK = 4_000_000_000  # rows × rows × columns
_FEWEST_TRIED = 200
_TAIL = 0.05
_ROWS_IN_A_BAND = 100
_MOST_BANDS = 6


@dataclass(frozen=True)
class Gain:
    """By how much one ruler misses less than another, with a 95% interval."""

    size: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Ranges:
    """The ends of the middle 90% of the errors, around each of these `sizes` of expected value.

    With a `floor`, errors are shares of the expected value, or of the floor if that is more. No end is below `lowest`.
    """

    sizes: Floats
    ends: Floats
    floor: float | None
    lowest: float

    def around(self, expected: Floats) -> tuple[Floats, Floats]:
        unit = 1 if self.floor is None else np.maximum(expected, self.floor)
        low, high = (expected + unit * np.interp(expected, self.sizes, end) for end in self.ends.T)
        return np.maximum(low, self.lowest), high


def rows_to_try(matcher: Matcher) -> Positions:
    """All that can be matched, or a seeded sample of a large table. Each is searched for among all."""
    pool = matcher.pool
    rows = pool.measured[matcher.space.known_enough[pool.measured]]
    work = len(pool.values) * max(len(pool.dataset.features), 10)
    return rows if len(rows) * work <= _MOST_WORK else rows[: max(_MOST_WORK // 4 // work, _FEWEST_TRIED)]


class Trial:
    """`misses` has the actual less the expected, by ruler and for "guess", on the rows that all of them could match."""

    def __init__(self, matcher: Matcher) -> None:
        self.matcher = matcher
        pool = self.pool = matcher.pool
        self.subjects = Subjects.of(pool, rows_to_try(matcher))
        found: dict[Way, Matches] = {way: matcher.matches(self.subjects, way) for way in ("raw", "scaled")}
        learns = matcher.learns_weights("weighted")
        found["weighted"] = matcher.matches(self.subjects, "weighted") if learns else found["scaled"]
        if pool.yes is None:
            found["adjusted"] = matcher.adjusted(found["weighted"])
        self.found = found
        self.scored = ~np.isnan([own.expected for own in found.values()]).any(axis=0)
        if not self.scored.any():
            message = "No row has a peer: each is alone in its group, or lacks too much of what is compared."
            raise InputError.of("no-peers", message, "Look among all rows, or match on fuller columns.")
        self.actual = pool.values[self.subjects.rows][self.scored]
        others = (np.nansum(pool.values) - self.actual) / (len(pool.measured) - 1)
        self.misses: Mapping[str, Floats] = {
            "guess": self.actual - others,
            **{way: self.missed_by(own) for way, own in found.items()},
        }
        self.errors = {name: float(np.abs(own).mean()) for name, own in self.misses.items()}

    @property
    def count(self) -> int:
        return len(self.actual)

    @property
    def is_a_sample(self) -> bool:
        return len(self.subjects.rows) < int(self.matcher.space.known_enough[self.pool.measured].sum())

    def missed_by(self, matches: Matches) -> Floats:
        return self.actual - matches.expected[self.scored]

    def _standard_error(self, values: Floats) -> tuple[float, int]:
        """Of their mean, with rows that share a key taken together. Also its degrees of freedom."""
        totals = np.bincount(pd.factorize(self.subjects.keys[self.scored])[0], values - values.mean())
        freedom = max(len(totals) - 1, 1)
        return math.sqrt(totals @ totals * len(totals) / freedom) / len(values), freedom

    def gain(self, of: str, over: str) -> Gain:
        saved = np.abs(self.misses[over]) - np.abs(self.misses[of])
        error, freedom = self._standard_error(saved)
        # Rows are one another's peers, so their errors are not independent. This allows for each pair counting twice.
        reach = float(scipy.special.stdtrit(freedom, 0.975)) * error * math.sqrt(2)
        return Gain(float(saved.mean()), float(saved.mean()) - reach, float(saved.mean()) + reach)

    @cached_property
    def best(self) -> Way:
        """The simplest whose error is within a standard error of the lowest. Raw is none, as it rests on the units."""
        ways = [way for way in self.found if way != "raw"]
        lowest = min(ways, key=self.errors.__getitem__)
        bar = self.errors[lowest] + self._standard_error(np.abs(self.misses[lowest]))[0]
        return next(way for way in ways if self.errors[way] <= bar)

    def beats_the_mean(self, way: Way) -> bool:
        return self.count >= FEWEST_FOR_A_RANGE and self.gain(way, "guess").low > 0

    def ranges(self, way: Way) -> Ranges | None:
        """None for a yes or no, or from too few rows."""
        if self.pool.yes is not None or self.count < FEWEST_FOR_A_RANGE:
            return None
        errors = self.misses[way]
        expected = self.actual - errors
        floor = None
        if self.pool.measure.summary.minimum > 0 and _grow_together(np.abs(errors), expected):
            floor = float(np.quantile(self.actual, _TAIL))
            errors = errors / np.maximum(expected, floor)
        bands = np.array_split(np.argsort(expected), min(max(self.count // _ROWS_IN_A_BAND, 1), _MOST_BANDS))
        # This way of interpolating gives ends that a new row passes at the stated rate, however few rows there are.
        ends = [np.quantile(errors[band], [_TAIL, 1 - _TAIL], method="weibull") for band in bands]
        lowest = 0 if self.pool.measure.summary.minimum >= 0 else -math.inf
        return Ranges(np.array([np.median(expected[band]) for band in bands]), np.array(ends), floor, lowest)


def _grow_together(first: Floats, second: Floats) -> bool:
    """Whether their ranks correlate by more than a standard error."""
    first, second = centred_ranks(first), centred_ranks(second)
    return bool(first @ second * math.sqrt(len(first)) > math.sqrt((first @ first) * (second @ second)))
