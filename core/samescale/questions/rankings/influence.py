"""How much each column really counts, and what is wrong with any of them."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samescale.arrays import BLOCK, Floats
from samescale.display.numbers import round_step
from samescale.parallel import parallel_if_long, sums_of
from samescale.preparing.columns import Column
from samescale.questions.rankings.analysis import Standings
from samescale.scaling.fitting import fit_column
from samescale.scaling.methods import log_for
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import Treatment, after_log

_MOST_ROWS_CORRELATED = 5_000
_RUNS_AGAINST = -0.3
# A column is flattened if its spread would be under this share of what it is, but for one row.
_FLATTENED = 0.5
_FEWEST_ROWS = 6


@dataclass(frozen=True)
class Flattened:
    """`row` squeezes the others into `share` of the spread. `log` and `goalposts` are given if they would mend it."""

    column: str
    row: int
    share: float
    log: str | None
    goalposts: tuple[float, float] | None


def variance_shares(standings: Standings) -> Floats:
    """cov(a column's part, the score) ÷ var(the score). They add up to 1, and one that pulls the other way is negative.

    A geometric mean is taken as linear about the average row.
    """
    card = standings.card
    count = len(card.criteria)
    first = card.points([values[:1] for values in standings.columns])

    def moments(start: int) -> tuple[Floats, Floats]:
        rows = slice(start, start + BLOCK)
        points = card.points([values[rows] for values in standings.columns])
        points -= first
        points[:, ~standings.ranked[rows]] = 0
        return points.sum(axis=1), points @ points.T

    length = len(standings.ranked)
    sums, products = sums_of(parallel_if_long(length, moments, range(0, length, BLOCK)))
    means = sums / standings.count
    pulls = card.shares.copy()
    if card.geometric:
        for places in card.pillars:
            pulls[places] /= np.average((means + first[:, 0])[places], weights=card.shares[places]) or math.inf
    parts = pulls * ((products / standings.count - np.outer(means, means)) @ pulls)
    return np.asarray(parts / parts.sum() if parts.sum() > 1e-12 * np.abs(parts).sum() else np.full(count, np.nan))


def running_against(standings: Standings) -> list[str]:
    """The columns in which the rows that do well in all the others do clearly badly."""
    rows = standings.order[:: math.ceil(standings.count / _MOST_ROWS_CORRELATED)]
    if len(standings.names) < 2 or len(rows) < _FEWEST_ROWS:
        return []
    ranks = pd.DataFrame(standings.card.points([values[rows] for values in standings.columns]).T).rank().to_numpy()
    ranks = ranks - ranks.mean(axis=0)
    rest = ranks.sum(axis=1, keepdims=True) - ranks
    lengths = np.sqrt((ranks**2).sum(axis=0) * (rest**2).sum(axis=0))
    correlations = (ranks * rest).sum(axis=0) / np.where(lengths, lengths, 1)
    bar = min(_RUNS_AGAINST, -2 / math.sqrt(len(rows)))
    return [name for name, correlation in zip(standings.names, correlations, strict=True) if correlation <= bar]


def flattened(column: Column, treatment: Treatment) -> Flattened | None:
    values, summary = column.values, column.summary
    if not treatment.method.linear or not treatment.method.spread.name:
        return None
    if summary.count < _FEWEST_ROWS or summary.constant:
        return None
    far_half = np.flatnonzero(np.abs(values - summary.farthest) < summary.range / 2)
    if len(far_half) > 1:
        return None
    row = int(far_half[0])
    others = Summary(np.delete(values, row))
    if others.constant or (share := _spread_left(summary, others, treatment)) >= _FLATTENED:
        return None
    log = None if treatment.log else log_for(summary)
    if log and _spread_left(summary, others, replace(treatment, name=after_log(log, treatment.name))) < _FLATTENED:
        log = None
    step = round_step(others.range / 20)
    low, high = step * math.floor(others.minimum / step), step * math.ceil(others.maximum / step)
    low = others.minimum if treatment.log and low <= treatment.floor else low
    ends = (float(f"{low:.12g}"), float(f"{high:.12g}"))
    return Flattened(column.name, row, share, log, ends if treatment.method.stretches else None)


def _spread_left(every: Summary, others: Summary, treatment: Treatment) -> float:
    return fit_column("", others, treatment).spread / fit_column("", every, treatment).spread
