"""How well neighbours predict the target, raw and scaled. Neighbours and Models both quote it."""

from dataclasses import dataclass

from samescale.arrays import Floats, Positions
from samescale.notes import Note
from samescale.numerics.intervals import Gap
from samescale.numerics.predictors import nearest_neighbours
from samescale.preparing.dataset import Dataset
from samescale.preparing.design import build_design
from samescale.preparing.scoring import Trial, make_trial
from samescale.reuse import Run, directly
from samescale.scaling.treatment import RAW, Scaling


@dataclass(frozen=True, eq=False)
class NeighbourScores:
    gap: Gap
    guess: float
    k: int
    trial: Trial
    notes: tuple[Note, ...]


def neighbour_scores(dataset: Dataset, trial: Trial, k: int, scaling: Scaling) -> Floats:
    design = build_design(dataset, scaling, "distance", trial.rows)

    def predict(train: Positions, test: Positions) -> Floats:
        training, testing = design.prepared(train, test)
        return nearest_neighbours(training, trial.outcome[train], testing, trial.metric, k)

    return trial.scores(predict)


def score_neighbours(dataset: Dataset, k: int, scaling: Scaling, run: Run = directly) -> NeighbourScores:
    trial = run(make_trial, dataset)
    gap = trial.compare(*(run(neighbour_scores, dataset, trial, k, side) for side in (RAW, scaling)))
    return NeighbourScores(gap, trial.guess, k, trial, (*dataset.notes, *trial.notes))
