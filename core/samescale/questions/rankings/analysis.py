"""Score and rank every row, and see how far each rank moves with the choices."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Mask, Positions
from samescale.cached import cached_property
from samescale.notes import InputError, Note, counted, quoted
from samescale.parallel import parallel_if_long
from samescale.preparing.dataset import Dataset
from samescale.preparing.fits.ranking import Setup, fit_scorecard, scorecard_notes
from samescale.reuse import Run
from samescale.scaling.scorecard import Scorecard, ranks_of
from samescale.scaling.summary import ROUNDING_NOISE

OTHER_SCALERS = ("minmax", "standard", "robust")
WEIGHTS_MOVE_BY = 0.25
TOP = 10
_MOST_DRAWS = 200
_FEWEST_DRAWS = 8
_MOST_RANKS_DRAWN = 4_000_000


@dataclass(frozen=True, eq=False)
class Standings:
    """A row that is not `ranked` has NaN for its score and its rank. Ties share the best rank."""

    dataset: Dataset
    setup: Setup
    card: Scorecard
    ranked: Mask
    scores: Floats
    ranks: Floats

    @cached_property
    def columns(self) -> list[Floats]:
        return [self.dataset.feature(criterion.name).values for criterion in self.card.criteria]

    @cached_property
    def order(self) -> Positions:
        """The ranked rows, best first. Tied ones follow the table."""
        return np.argsort(self.ranks, kind="stable")[: self.count]

    @cached_property
    def count(self) -> int:
        return int(self.ranked.sum())

    @property
    def top_count(self) -> int:
        return max(min(TOP, self.count // 2), 1)

    def top(self, count: int) -> Positions:
        """Up to `count` rows, without sorting them all."""
        rows = np.flatnonzero(self.ranks <= count)
        return rows[np.argsort(self.ranks[rows], kind="stable")][:count]

    @cached_property
    def filled(self) -> Mask:
        """The ranked rows in which a median stands for a gap."""
        gappy = [np.isnan(column.values) for column in map(self.dataset.feature, self.names) if column.summary.missing]
        return np.any(gappy, axis=0) & self.ranked if gappy else np.zeros(len(self.ranked), dtype=bool)

    @property
    def names(self) -> list[str]:
        return [criterion.name for criterion in self.card.criteria]


@dataclass(frozen=True, eq=False)
class Ranges:
    """Each row's best and worst rank: as it stands, under each of the other scalers, and in seeded `draws`."""

    by_scaler: Mapping[str, Standings]
    best: Floats
    worst: Floats
    draws: int


def stand(dataset: Dataset, setup: Setup, run: Run) -> Standings:
    card = fit_scorecard(dataset, setup, run)
    columns = [dataset.feature(criterion.name).values for criterion in card.criteria]
    ranked = ~card.lacks_too_much(columns)
    if not ranked.any():
        message = "Every row lacks over a third of the weight, so none can be ranked."
        raise InputError.of("no-rows-ranked", message, "Leave out the columns with most gaps.")
    scores = np.where(ranked, card.scores(columns), np.nan)
    return Standings(dataset, setup, card, ranked, scores, ranks_of(scores, _noise(dataset, card)))


def _noise(dataset: Dataset, card: Scorecard) -> float:
    """How far rounding can part two scores that are really equal."""
    sizes = []
    for criterion in card.criteria:
        ruler = criterion.ruler
        size = dataset.feature(criterion.name).summary.magnitude if ruler.treatment.linear else abs(ruler.centre) + 1
        sizes.append(1 if criterion.goalposts else size * abs(ruler.slope) + abs(ruler.offset))
    return ROUNDING_NOISE * float(card.shares @ np.array(sizes))


def rank_ranges(standings: Standings, seed: int, run: Run) -> Ranges:
    """The draws take each ruler in turn, and move every weight by up to a quarter of itself."""
    dataset = standings.dataset

    def under(scaler: str) -> Standings:
        setup = standings.setup.under(scaler)
        return standings if setup == standings.setup else run(stand, dataset, setup, run)

    by_scaler = dict(zip(OTHER_SCALERS, parallel_if_long(len(dataset), under, OTHER_SCALERS), strict=True))
    rulers = list({id(own): own for own in (standings, *by_scaler.values())}.values())
    best = reduce(np.minimum, [own.ranks for own in rulers])
    worst = reduce(np.maximum, [own.ranks for own in rulers])
    wanted = int(np.clip(_MOST_RANKS_DRAWN // len(dataset), _FEWEST_DRAWS, _MOST_DRAWS))
    each = max(wanted // len(rulers), 1)
    draw = np.random.default_rng(seed)
    alphabetical = np.argsort(np.argsort(standings.names))  # so that the order of the columns does not matter
    for own in rulers:
        moves = draw.uniform(1 - WEIGHTS_MOVE_BY, 1 + WEIGHTS_MOVE_BY, (each, len(alphabetical)))[:, alphabetical]
        shares = own.card.shares * moves
        scores = own.card.scores(own.columns, shares / shares.sum(axis=1, keepdims=True))
        scores[:, ~standings.ranked] = np.nan
        rank = partial(ranks_of, noise=_noise(dataset, own.card))
        for ranks in parallel_if_long(len(dataset), rank, scores):
            best = np.minimum(best, ranks)
            worst = np.maximum(worst, ranks)
    return Ranges(by_scaler, best, worst, each * len(rulers))


def ranks_within(standings: Standings, group: str) -> Floats:
    """A row without a group has no rank in one."""
    groups = standings.dataset.category(group).values
    return np.asarray(pd.Series(standings.ranks).groupby(groups).rank(method="min"), dtype=float)


def standing_notes(standings: Standings) -> list[Note]:
    dataset = standings.dataset
    notes = scorecard_notes(dataset, standings.card)
    if unranked := len(dataset) - standings.count:
        names = dataset.labels(np.flatnonzero(~standings.ranked)[:4])
        such = ", such as" if unranked > len(names) else ":"
        message = (
            f"{counted(unranked, 'row')} not ranked, for lacking over a third of the weight{such} {quoted(*names)}."
        )
        notes.append(Note("not-ranked", message))
    if filled := int(standings.filled.sum()):
        among_the_top = bool(standings.filled[standings.top(standings.top_count)].any())
        message = f"In {counted(filled, 'ranked row')}, the median stands in for a gap. They are marked as filled."
        notes.append(Note("filled", message, severity="warning" if among_the_top else "info"))
    if standings.card.geometric and (zeros := int((standings.scores == 0).sum())):
        message = f"{counted(zeros, 'row')} with a pillar at its worst goalpost score 0, whatever the rest is."
        notes.append(Note("zero-score", message, severity="warning"))
    return notes
