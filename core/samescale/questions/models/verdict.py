"""What one scaler does to the models, taken together."""

from dataclasses import dataclass

from samescale.display.section import Change
from samescale.display.verdict_thresholds import Judgement, due_to_units
from samescale.numerics.intervals import FEWEST_FOLDS
from samescale.preparing.dataset import Dataset
from samescale.questions.models.analysis import UNSCALED, ModelGrid, ModelRow
from samescale.scaling.treatment import Scaling, choice_name

_LEAST_FOR_YES = 0.03


@dataclass(frozen=True, eq=False)
class ScalingEffect:
    """Only the `useful` models count, which beat guessing: any other has no score worth changing.

    A model that is `rescued` cannot be fitted unscaled, so it is an exception and not a verdict. `rival` has over
    half of the gain of the one that changes `most` with no scaling. Told alone, that gain would seem to need it.
    """

    grid: ModelGrid
    scaler: str
    useful: list[ModelRow]
    helped: list[ModelRow]
    hurt: list[ModelRow]
    rescued: list[ModelRow]
    most: ModelRow | None
    rival: ModelRow | None
    verdict: Judgement


def effect_of_scaling(dataset: Dataset, grid: ModelGrid, scaling: Scaling) -> ScalingEffect:
    """Under the scaler in use, and not under whichever did best."""
    scaler = choice_name(scaling.scaler)
    if len(grid.scoring.folds) < FEWEST_FOLDS:
        return ScalingEffect(grid, scaler, [], [], [], [], None, None, Judgement("unclear"))
    useful = [row for row in grid.rows if row.beats_guessing(scaler)]
    compared = [row for row in useful if scaler in row.changes]
    helped = [row for row in compared if scaler in row.helped_by]
    hurt = [row for row in compared if scaler in row.hurt_by]
    rescued = [row for row in useful if UNSCALED in row.failures]
    most = max([*helped, *hurt], key=lambda row: abs(row.changes[scaler].size), default=None)
    change: Change = "no"
    rival = None
    if most:
        difference = most.changes[scaler]
        change = "yes" if abs(difference.size) >= _LEAST_FOR_YES else "barely"
        best = max(compared, key=lambda row: row.changes[scaler].first)
        if difference.size > 0 and best.changes[scaler].first > difference.first + difference.size / 2:
            rival = best
    verdict = due_to_units(change, dataset, scaling)
    return ScalingEffect(grid, scaler, useful, helped, hurt, rescued, most, rival, verdict)
