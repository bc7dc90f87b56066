"""A model pipeline whose steps can be fitted on the wrong rows. It is for demonstrations only."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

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
_MOST_CLASSES_CODED = 4


@dataclass(frozen=True)
class FittedOn:
    """Which rows each step is fitted on. Selection keeps the `keep` columns most related to the target.

    Coding gives each level of a category the average of its rows' target.
    """

    scaler: ScalerRows = "training"
    fill: FillRows = "training"
    selection: SelectionRows = "off"
    keep: int = 5
    coding: SelectionRows = "off"

    @property
    def honest(self) -> "FittedOn":
        selection: SelectionRows = "off" if self.selection == "off" else "training"
        return FittedOn(selection=selection, keep=self.keep, coding="off" if self.coding == "off" else "training")


def with_noise(design: Design, count: int, scaling: Scaling, seed: int) -> Design:
    """Add columns of random numbers, which cannot truly predict anything."""
    if not count:
        return design
    # Its own stream, since the seed also draws the rows. Well above zero, so that any step can take it.
    noise = np.random.default_rng([seed, 1]).normal(100, 1, (len(design.matrix), count))
    terms = (Term("noise", scaling.treatment("")),) * count
    columns = tuple(Column("noise", "quantity", values) for values in noise.T)
    return Design(design.terms + terms, design.columns + columns, design.notes)


def score_steps(
    design: Design, scoring: Scoring, steps: FittedOn, model: str, codes: Positions | None = None
) -> Floats:
    """The model's score in each split, with every step fitted on the rows that `steps` names.

    `codes` has a column for each category to code.
    """
    coded = None if codes is None else _coder(codes, scoring, leaky=steps.coding == "all")
    chosen: dict[tuple[bytes, bytes], Positions] = {}  # selection on all rows is the same in every split

    def scaled(train: Positions, test: Positions) -> tuple[Floats, Floats]:
        if not design.terms:
            return np.empty((len(train), 0)), np.empty((len(test), 0))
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
        return ruler.apply(matrix[train]), test_ruler.apply(matrix[test])

    def predict(train: Positions, test: Positions) -> Floats:
        training, testing = scaled(train, test)
        if coded:
            training, testing = map(np.hstack, zip((training, testing), coded(train, test), strict=True))
        return PREDICTORS[model](training, scoring.outcome[train], testing, scoring.metric)

    return scoring.scores(predict, in_threads=True)


def _coder(
    codes: Positions, scoring: Scoring, *, leaky: bool
) -> Callable[[Positions, Positions], tuple[Floats, Floats]]:
    """Honestly, no row's code comes from its own target. The shortcut codes all rows from all targets."""
    from sklearn.model_selection import KFold
    from sklearn.preprocessing import StandardScaler, TargetEncoder

    # As a 0/1 column for each class, which gives the same codes and tolerates a class that a fold lacks.
    levels = np.unique(scoring.outcome)
    coded_levels = levels[1:] if len(levels) == 2 else levels[:_MOST_CLASSES_CODED]
    outcomes = [(scoring.outcome == own) * 1.0 for own in coded_levels] if scoring.classes else [scoring.outcome]

    def encoder() -> Any:
        return TargetEncoder(target_type="continuous", cv=KFold(5, shuffle=True, random_state=scoring.seed))

    leaked = np.hstack([encoder().fit(codes, y).transform(codes) for y in outcomes]) if leaky else None

    def coded(train: Positions, test: Positions) -> tuple[Floats, Floats]:
        if leaked is not None:
            seen, unseen = leaked[train], leaked[test]
        else:
            own = encoder()
            pairs = [(own.fit_transform(codes[train], y[train]), own.transform(codes[test])) for y in outcomes]
            seen, unseen = map(np.hstack, zip(*pairs, strict=True))
        scaler = StandardScaler().fit(seen)
        return scaler.transform(seen), scaler.transform(unseen)

    return coded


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
