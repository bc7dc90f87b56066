"""A model pipeline whose steps can be fitted on the wrong rows. It is for demonstrations only."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from samescale.arrays import Floats, Positions
from samescale.numerics.predictors import PREDICTORS
from samescale.preparing.columns import Column
from samescale.preparing.gaps import fill_gaps
from samescale.preparing.models.design import Design, Term
from samescale.preparing.models.scoring import Scoring
from samescale.scaling.treatment import Scaling

ScalerRows = Literal["training", "all", "test"]
FillRows = Literal["training", "all"]
SelectionRows = Literal["off", "training", "all"]


@dataclass(frozen=True)
class FittedOn:
    """Which rows each step is fitted on. Selection keeps the `keep` columns most related to the target."""

    scaler: ScalerRows = "training"
    fill: FillRows = "training"
    selection: SelectionRows = "off"
    keep: int = 5

    @property
    def honest(self) -> "FittedOn":
        return FittedOn(selection="off" if self.selection == "off" else "training", keep=self.keep)


def with_noise(design: Design, count: int, scaling: Scaling, seed: int) -> Design:
    """Add columns of random numbers, which cannot truly predict anything."""
    if not count:
        return design
    # Its own stream, since the seed also draws the rows. Well above zero, so that any step can take it.
    noise = np.random.default_rng([seed, 1]).normal(100, 1, (len(design.matrix), count))
    terms = (Term("noise", scaling.treatment("")),) * count
    columns = tuple(Column("noise", "quantity", values) for values in noise.T)
    return Design(design.terms + terms, design.columns + columns, design.notes)


def score_steps(design: Design, scoring: Scoring, steps: FittedOn, model: str) -> Floats:
    """The model's score in each split, with every step fitted on the rows that `steps` names."""
    chosen: dict[tuple[bytes, bytes], Positions] = {}  # selection on all rows is the same in every split

    def predict(train: Positions, test: Positions) -> Floats:
        both_sides = np.concatenate([train, test])
        used = design.groups_fitted_on(both_sides if steps.scaler == "all" else train)
        recorded = matrix = used.matrix
        fill = used.fill_values(train if steps.fill == "training" else both_sides)
        if len(design.gappy):
            matrix = fill_gaps(matrix, fill)
        if steps.selection != "off":
            seen = train if steps.selection == "training" else np.sort(both_sides)
            key = (seen.tobytes(), fill.tobytes())
            if key not in chosen:
                chosen[key] = best_columns(matrix[seen], scoring.outcome[seen], scoring.classes, steps.keep)
            kept = chosen[key]
            recorded = recorded[:, kept]
            matrix = matrix[:, kept]
            used = used.only(kept)
        ruler = used.fit_ruler(recorded[both_sides if steps.scaler == "all" else train])
        test_ruler = used.fit_ruler(recorded[test]) if steps.scaler == "test" else ruler
        training, testing = ruler.apply(matrix[train]), test_ruler.apply(matrix[test])
        return PREDICTORS[model](training, scoring.outcome[train], testing, scoring.metric)

    return scoring.scores(predict, in_threads=True)


def best_columns(matrix: Floats, outcome: Floats, classes: bool, keep: int) -> Positions:
    """In the order of the F-test, which no linear scaler affects: by the share of variance that the target explains.

    F itself divides by what is left unexplained, which for a perfect column is rounding noise of either sign.
    """
    centred = matrix - matrix[0]  # first, so that a constant column is exactly 0
    centred -= centred.mean(axis=0)
    directions = (outcome[:, None] == np.unique(outcome)) * 1.0 if classes else (outcome - outcome.mean())[:, None]
    directions /= np.linalg.norm(directions, axis=0)
    explained = ((directions.T @ centred) ** 2).sum(axis=0)
    total = np.einsum("ij,ij->j", centred, centred)
    shares = np.divide(explained, total, out=np.full(len(total), -1.0), where=total > 0)
    return np.sort(np.argsort(-shares, kind="stable")[:keep])
