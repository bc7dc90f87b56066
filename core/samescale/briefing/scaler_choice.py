"""Does the choice of scaler matter? Neighbours, segments and ranks under each, against the advised one's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from samescale.arrays import Floats, Positions
from samescale.display.brief import Brief, brief
from samescale.display.numbers import ABSENT, capitalised, number, rounded, share
from samescale.display.section import Grid, Section, Text
from samescale.display.verdict_thresholds import CHANCE_ALLOWANCE, LEAST_SHARE_FOR_YES, MOVE_FOR_YES
from samescale.display.wording import scaler_heading
from samescale.notes import InputError, Note, listed
from samescale.numerics.clustering import k_means, matched
from samescale.numerics.distances import Nearest, most_in_common
from samescale.numerics.many_neighbours import nearest_to_rows
from samescale.preparing.dataset import Dataset
from samescale.preparing.fits.advice import advised_choices
from samescale.preparing.fits.ranking import Setup, fit_scorecard
from samescale.preparing.fits.segments import sample_size
from samescale.preparing.models.space import space_under
from samescale.preparing.places import places_among
from samescale.preparing.rows.sampling import random_rows
from samescale.questions.neighbours.view import NeighboursView
from samescale.questions.rankings.view import RankingsView
from samescale.questions.segments.view import SegmentsView
from samescale.reuse import directly
from samescale.scaling.methods import MAIN_METHODS
from samescale.scaling.scorecard import ranks_of
from samescale.scaling.treatment import Scaling
from samescale.study.finding import Finding
from samescale.study.study import Study

_REDRAWS = 5
_MOST_SURVEYED = 300
_MOST_CELLS_SEARCHED = 400_000
_MOST_ROWS_REDRAWN = 100_000
_CHANCE = "Chance alone"


@dataclass(frozen=True, eq=False)
class _Jobs:
    """Each as its own page has it set up. `draw` is 0 for the table's own rows, and otherwise a redrawing of them."""

    for_neighbours: Dataset
    neighbours: int
    neighbour_weights: dict[str, float]
    for_segments: Dataset
    segments: int
    segment_weights: dict[str, float]
    for_ranks: Dataset
    ranking: Setup

    def nearest(self, scaling: Scaling, draw: int) -> list[Nearest]:
        dataset = self.for_neighbours
        ruler = _drawn(dataset, draw).ruler(replace(scaling, weights=self.neighbour_weights))
        rows = dataset.take(dataset.shuffled[: _MOST_CELLS_SEARCHED // len(dataset.features)])
        space = space_under(rows.features, ruler, places_among(rows.features))
        return nearest_to_rows(space, np.flatnonzero(space.known_enough)[:_MOST_SURVEYED], self.neighbours)

    def labels(self, scaling: Scaling, draw: int) -> Positions:
        dataset = self.for_segments
        ruler = _drawn(dataset, draw).ruler(replace(scaling, weights=self.segment_weights))
        rows = random_rows(dataset, sample_size(dataset))
        scaled = ruler.apply(np.array([column.values[rows] for column in dataset.features]).T)
        return k_means(scaled, self.segments, (dataset.plan.seed + draw) % 2**32)

    def ranks(self, scaling: Scaling, draw: int) -> Floats:
        setup = replace(self.ranking, scaling=scaling, goalposts={}, combine="mean")
        card = fit_scorecard(_drawn(self.for_ranks, draw), setup, directly)
        columns = [self.for_ranks.feature(own.name).values for own in card.criteria]
        return ranks_of(np.where(card.lacks_too_much(columns), np.nan, card.scores(columns)), 1e-12)


def _drawn(dataset: Dataset, draw: int) -> Dataset:
    if not draw:
        return dataset
    count = min(len(dataset), _MOST_ROWS_REDRAWN)
    return dataset.take(np.random.default_rng([dataset.plan.seed, draw]).choice(dataset.shuffled, count))


def _replaced(first: Sequence[Nearest], second: Sequence[Nearest]) -> float:
    pairs = [(one, other) for one, other in zip(first, second, strict=True) if len(one.rows) == len(other.rows) > 0]
    return 1 - float(np.mean([most_in_common(*pair) / len(pair[0].rows) for pair in pairs])) if pairs else np.nan


def _moved(first: Positions, second: Positions) -> float:
    return float(np.mean(matched(first, second) != first))


def _places(first: Floats, second: Floats) -> float:
    return float(np.nanmean(np.abs(first - second)))


def _differences(jobs: _Jobs, advised: Scaling, others: dict[str, Scaling]) -> tuple[dict[str, Floats], list[Note]]:
    """By scaler, and for chance, how far each job's result lies from the advised one's."""
    found = {name: np.full(3, np.nan) for name in (*others, _CHANCE)}
    notes = []
    work = ((jobs.nearest, _replaced), (jobs.labels, _moved), (jobs.ranks, _places))
    for place, (result, apart) in enumerate(work):
        try:
            own = result(advised, 0)
            found[_CHANCE][place] = max(apart(own, result(advised, draw + 1)) for draw in range(_REDRAWS))  # type: ignore[operator]
            for name, scaling in others.items():
                found[name][place] = apart(own, result(scaling, 0))  # type: ignore[operator]
        except InputError as error:
            notes.append(
                replace(error.note, message=f"One job could not be compared. {error.note.message}", severity="warning")
            )
    return found, notes


def choice_of_scaler(study: Study) -> Section:
    neighbours, segments, ranking = NeighboursView(study), SegmentsView(study), RankingsView(study)
    jobs = study.run(
        _Jobs,
        *(neighbours.dataset, neighbours.k, dict(neighbours.scaling.weights)),
        *(segments.dataset, segments.k, dict(segments.scaling.weights)),
        *(ranking.dataset, ranking.setup),
    )
    advice = study.run(advised_choices, ranking.dataset)
    grouped = {column.name: "none" for column in ranking.dataset.features if column.grouped}
    advised = study.plan().scaling.using({**advice, **grouped})
    others = {scaler_heading(name): study.scaling(name) for name in MAIN_METHODS}
    found, notes = study.run(_differences, jobs, advised, others)
    dataset = neighbours.dataset
    rows = [(name, *(_worded(job, value) for job, value in enumerate(values))) for name, values in found.items()]
    header = (
        "Scaler",
        "Neighbours replaced",
        f"{capitalised(dataset.noun)} in another segment",
        "Places moved in a ranking",
    )
    lead = [Grid("Against the advised scaling for each column", header, rows, name="exhibit")]
    assumed = "The ranking takes higher as better where no direction is given. " if ranking.unasked() else ""
    legend = (
        f"{assumed}“{_CHANCE}” is the most that changes when the advised scaling is fitted on the rows drawn again."
    )
    method = [
        f"Chance is the largest of {_REDRAWS} fits on rows drawn with replacement, each from a new start.",
        f"It takes {jobs.neighbours} neighbours of up to {_MOST_SURVEYED} rows, {jobs.segments} segments, and each "
        "page's own weights. Places are the average move. A large table is sampled.",
    ]
    counted_jobs = 2 if ranking.unasked() else 3
    headline = _headline(found, dataset, counted_jobs)
    return Section(headline, [*lead, Text(legend, name="legend")], (), notes, method)


def _worded(job: int, value: float) -> str:
    if np.isnan(value):
        return ABSENT
    return share(round(value, 9)) if job < 2 else number(round(rounded(value, 2), 1))


def _headline(found: dict[str, Floats], dataset: Dataset, jobs: int) -> str:
    """A difference counts if it is beyond chance and large enough to matter, in one of the first `jobs`."""
    least = np.array([LEAST_SHARE_FOR_YES, LEAST_SHARE_FOR_YES, MOVE_FOR_YES * len(dataset)])
    chance = found[_CHANCE]
    if np.isnan(chance[:jobs]).all():
        return "The scalers could not be compared on this table."
    bar = np.maximum(least, CHANCE_ALLOWANCE * chance)
    excess = {name: np.nan_to_num(own / bar)[:jobs] for name, own in found.items() if name != _CHANCE}
    worst = max(excess, key=lambda name: excess[name].max())
    if excess[worst].max() < 1:
        return "Not much: no scaler here differs from the advised one by more than a little, or than chance gives."
    job = int(excess[worst].argmax())
    size, usual = _worded(job, found[worst][job]), _worded(job, chance[job])
    change = (
        f"replaces {size} of each {dataset.one_noun}'s neighbours",
        f"puts {size} of the {dataset.noun} in another segment",
        f"moves each {dataset.one_noun} {size} places in the ranking",
    )[job]
    safe = [name.lower() for name, own in excess.items() if own.max() < 1]
    close = (
        f" {capitalised(listed(safe))} {'stays' if len(safe) == 1 else 'stay'} close to the advised." if safe else ""
    )
    return f"Yes: {worst.lower()} scaling, in place of the advised, {change}. By chance alone it is {usual}.{close}"


def _for_a_slide(study: Study) -> Brief:
    return brief(choice_of_scaler(study))


FINDING = Finding("scaler-choice", "Whether the choice of scaler matters", _for_a_slide)
