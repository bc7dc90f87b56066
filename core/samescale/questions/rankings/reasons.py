"""Why a row stands where it does, and what would move it up."""

import math
from dataclasses import dataclass

import numpy as np

from samescale.arrays import Floats
from samescale.notes import InputError
from samescale.questions.rankings.analysis import Standings
from samescale.scaling.scorecard import Scorecard


@dataclass(frozen=True, eq=False)
class Reasons:
    """`parts` add up to the row's score less its rival's. With no `rival`, that is the average of the top rows or,
    for one `in_the_top`, a row of medians. `theirs` has its values.

    `needed` is the value at which each column alone would bring it level with the row `above`, or NaN if none would.
    """

    row: int
    rival: int | None
    in_the_top: bool
    theirs: Floats
    parts: Floats
    above: int | None
    needed: Floats


def reasons_for(standings: Standings, row: int, rival: int | None) -> Reasons:
    card = standings.card
    for own in (row, rival):
        if own is not None and not standings.ranked[own]:
            message = f"{standings.dataset.label(own)} lacks over a third of the weight, so it is not ranked."
            raise InputError.of("not-ranked", message, "Choose another row.")
    in_the_top = bool(standings.ranks[row] <= standings.top_count)
    filled = [standings.dataset.feature(name).filled for name in standings.names]
    if rival is None and in_the_top:
        values = np.array([[criterion.fill] for criterion in card.criteria])
    else:
        rivals = standings.top(standings.top_count) if rival is None else [rival]
        values = np.array([column.values[rivals] for column in filled])
    theirs = card.points(list(values)).mean(axis=1)
    ours = card.points([column.values[[row]] for column in filled])[:, 0]
    ahead = np.where(standings.ranks < standings.ranks[row], standings.ranks, 0)
    above = int(ahead.argmax()) if ahead.any() else None
    needed = np.full(len(ours), np.nan)
    if above is not None:
        needed = np.array(
            [_value_needed(standings, ours, place, standings.scores[above]) for place in range(len(ours))]
        )
    return Reasons(row, rival, in_the_top, values.mean(axis=1), _parts(card, theirs, ours), above, needed)


def _parts(card: Scorecard, theirs: Floats, ours: Floats) -> Floats:
    """Change one column at a time. In a geometric mean the order matters, so both ways round are averaged."""
    changed = np.tri(len(ours) + 1, len(ours), -1, dtype=bool).T
    forwards = np.diff(card.combine(np.where(changed, ours[:, None], theirs[:, None])))
    backwards = -np.diff(card.combine(np.where(changed, theirs[:, None], ours[:, None])))
    return np.asarray((forwards + backwards) / 2)


def _points_needed(card: Scorecard, points: Floats, place: int, score: float) -> float:
    if not card.geometric:
        return float(points[place] + (score - card.shares @ points) / card.shares[place])
    pillar = next(places for places in card.pillars if place in places)
    weight = card.shares[pillar].sum()
    at_one = points.copy()
    at_one[pillar] = 1
    rest = float(card.combine(at_one[:, None])[0])
    wanted = (score / rest) ** (1 / weight) if rest else math.inf
    return float(points[place] + (wanted * weight - card.shares[pillar] @ points[pillar]) / card.shares[place])


def _value_needed(standings: Standings, points: Floats, place: int, score: float) -> float:
    """On today's ruler. It must lie within any goalposts, or else within the values that the table has."""
    criterion = standings.card.criteria[place]
    column = standings.dataset.feature(criterion.name)
    ends = criterion.goalposts or (column.summary.minimum, column.summary.maximum)
    best = min(ends) if criterion.lower_is_better else max(ends)
    with np.errstate(over="ignore"):
        wanted = _points_needed(standings.card, points, place, score)
    if not wanted <= criterion.points(np.array([best]))[0] + 1e-12:
        return math.nan
    return best if column.levels else float(np.clip(criterion.value_for(wanted), *ends))
