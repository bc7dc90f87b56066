"""How well neighbours predict the target, raw and scaled. Neighbours and Models both quote it."""

from dataclasses import dataclass

from samescale.arrays import Floats, Positions
from samescale.notes import Note
from samescale.numerics.intervals import Difference
from samescale.numerics.predictors import nearest_neighbours
from samescale.preparing.dataset import Dataset
from samescale.preparing.models.design import build_design
from samescale.preparing.models.scoring import Scoring, make_scoring
from samescale.reuse import Run, directly
from samescale.scaling.treatment import RAW, Scaling

USUAL_K = 5


@dataclass(frozen=True, eq=False)
class NeighbourScores:
    difference: Difference
    guess: float
    k: int
    scoring: Scoring
    notes: tuple[Note, ...]


def neighbour_scores(dataset: Dataset, scoring: Scoring, k: int, scaling: Scaling) -> Floats:
    """One for each split. Filling and scaling are fitted on its training rows alone."""
    design = build_design(dataset, scaling, "distance", scoring.rows)

    def predict(train: Positions, test: Positions) -> Floats:
        training, testing = design.prepared(train, test)
        return nearest_neighbours(training, scoring.outcome[train], testing, scoring.metric, k)

    return scoring.scores(predict, in_threads=True)


def score_neighbours(dataset: Dataset, k: int, scaling: Scaling, run: Run = directly) -> NeighbourScores:
    scoring = run(make_scoring, dataset)
    difference = scoring.compare(*(run(neighbour_scores, dataset, scoring, k, side) for side in (RAW, scaling)))
    return NeighbourScores(difference, scoring.guess, k, scoring, (*dataset.notes, *scoring.notes))
