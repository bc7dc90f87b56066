"""Rows against their peers: the gap, the usual range, and whether a row is outside it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Mask
from samescale.notes import InputError, Note, counted, quoted
from samescale.questions.neighbours.peers.matching import NOBODY, Matches, Subjects, Way
from samescale.questions.neighbours.peers.trial import FEWEST_FOR_A_RANGE, Trial


@dataclass(frozen=True, eq=False)
class Peers:
    """`table` has "actual", "expected", "gap", and a 90% range for the actual from "low" to "high".

    `peers` has a "row", a "peer" and their "distance" for each pair. `errors` has each ruler's mean absolute error.
    """

    table: pd.DataFrame
    peers: pd.DataFrame
    errors: pd.Series
    method: str
    notes: tuple[Note, ...]


@dataclass(frozen=True, eq=False)
class Judged:
    """Some subjects under one ruler. `low` and `high` are NaN where there is no range."""

    trial: Trial
    way: Way
    matches: Matches
    actual: Floats
    expected: Floats
    low: Floats
    high: Floats

    @property
    def gap(self) -> Floats:
        return self.actual - self.expected

    @property
    def can_be_unusual(self) -> bool:
        return self.trial.pool.yes is None and self.trial.beats_the_mean(self.way)

    @property
    def unusual(self) -> Mask:
        slack = 1e-9 * self.trial.pool.measure.summary.range
        return ((self.actual < self.low - slack) | (self.actual > self.high + slack)) & self.can_be_unusual


def _judged(trial: Trial, way: Way, matches: Matches) -> Judged:
    """A row that lacks over a third of the features is given no expected value."""
    rows = matches.subjects.rows
    actual = np.append(trial.pool.values, np.nan)[rows]
    expected = np.where(np.append(trial.matcher.space.known_enough, True)[rows], matches.expected, np.nan)
    ranges = trial.ranges(way)
    low, high = ranges.around(expected) if ranges else (np.full(len(rows), np.nan),) * 2
    return Judged(trial, way, matches, actual, expected, low, high)


def chosen_way(trial: Trial, wanted: Way | str) -> Way:
    if wanted == "adjusted" and trial.pool.yes is not None:
        message = f"{quoted(trial.pool.measure.name)} is a yes or no, so its peers' values cannot be adjusted."
        raise InputError.of("bad-method", message, "Use scaled or weighted.")
    return next((way for way in trial.found if way == wanted), trial.best)


def judge_tried_rows(trial: Trial, way: Way) -> Judged:
    return _judged(trial, way, trial.found[way])


def judge_every_row(trial: Trial, way: Way) -> Judged:
    """In the table's order. Only the rows that the trial left out are searched for."""
    tried = trial.found[way]
    everyone = np.arange(len(trial.pool.values))
    others = trial.matcher.matches(Subjects.of(trial.pool, np.setdiff1d(everyone, tried.subjects.rows)), way)
    order = np.argsort(np.concatenate([tried.subjects.rows, others.subjects.rows]))
    peers, distances, values = (
        np.vstack([getattr(own, part) for own in (tried, others)])[order] for part in ("peers", "distances", "values")
    )
    return _judged(trial, way, Matches(Subjects.of(trial.pool, everyone), peers, distances, values))


def judge_one(trial: Trial, way: Way, subject: Subjects, struck: Sequence[int], pinned: Sequence[int]) -> Judged:
    """The next nearest replace those `struck` out, and those `pinned` in replace the furthest."""
    matcher = trial.matcher
    pinned = [row for row in pinned if row not in (*struck, *subject.rows) and not np.isnan(trial.pool.values[row])]
    found = matcher.matches(subject, "weighted" if way == "adjusted" else way, [*struck, *pinned])
    kept = np.flatnonzero(found.peers[0] != NOBODY)[: max(matcher.k - len(pinned), 0)]
    space = matcher.space_for(way, int(subject.folds[0]))
    away = space.distances(np.array(pinned, dtype=np.intp), subject.points_in(space)[:, 0])
    peers = np.array([[*pinned, *found.peers[0, kept]]], dtype=np.intp)
    if not peers.size:
        message = "No other row can be compared with this one: none that is fully enough known shares its group."
        raise InputError.of("no-peers", message, "Choose another row, or look among all rows.")
    found = replace(
        found, peers=peers, distances=np.array([[*away, *found.distances[0, kept]]]), values=trial.pool.values[peers]
    )
    return _judged(trial, way, matcher.adjusted(found) if way == "adjusted" else found)


def trial_notes(trial: Trial, way: Way) -> list[Note]:
    pool = trial.pool
    notes = [*pool.notes, *trial.matcher.space.ruler.notes]
    if trial.count < FEWEST_FOR_A_RANGE:
        message = (
            f"{counted(trial.count, 'row')} are too few to say what gap is usual. That takes {FEWEST_FOR_A_RANGE}."
        )
        notes.append(Note("too-few-rows", message, severity="warning"))
    elif not trial.beats_the_mean(way):
        message = f"Peers do no better than the plain average of {quoted(pool.measure.name)}, so no row is unusual."
        notes.append(Note("no-better-than-mean", message, "Try other features.", "warning"))
    if sparse := int(np.count_nonzero(~trial.matcher.space.known_enough)):
        message = f"Not compared, for lacking over a third of the features: {counted(sparse, 'row')}."
        notes.append(Note("too-little-known", message))
    if trial.is_a_sample:
        message = (
            f"The ruler and the range come from a seeded sample of {trial.count:,} rows. "
            f"Each row's peers are still searched among all {len(pool.values):,}."
        )
        notes.append(Note("sampled", message))
    return notes


def pairs_of(judged: Judged) -> pd.DataFrame:
    """By place in the pool, nearest first for each row that has an expected value."""
    matches = judged.matches
    subjects, ranks = np.nonzero((matches.peers != NOBODY) & ~np.isnan(judged.expected)[:, None])
    columns = {"peer": matches.peers, "distance": matches.distances, "value": matches.values}
    return pd.DataFrame(
        {"row": matches.subjects.rows[subjects], **{name: own[subjects, ranks] for name, own in columns.items()}}
    )
