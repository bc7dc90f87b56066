"""Each row's prediction from an equation that never saw it, and the columns that account for it most."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from samescale.arrays import BLOCK, Floats, Positions
from samescale.equation.fitted import FittedEquation
from samescale.equation.held_out import Trained, Trial
from samescale.preparing.rows.splits import group_numbers, repeated_splits, splittable_rows
from samescale.questions.coefficients.ranking.outcome import Level

FOLDS = 5
MOST_TRAINING_ROWS = 50_000
MOST_REASONS = 3


@dataclass(frozen=True, eq=False)
class Catch:
    """Of the rows that are acted on, how many are of the class and how many are not, each by any weight it has."""

    caught: float
    troubled: float
    of_the_class: float


@dataclass(frozen=True, eq=False)
class RowPredictions:
    """`rows` are the trial's, the highest prediction first. `folds` says which of the `trained` predicted each."""

    result: FittedEquation
    trial: Trial
    trained: list[Trained]
    rows: Positions
    folds: Positions
    left_sides: Floats

    @property
    def predicted(self) -> Floats:
        """In real units, or a chance as a percentage."""
        return Level(self.result).of(self.left_sides)

    def catches(self, shares: Floats) -> list[Catch]:
        """On acting on each of these shares of the rows, from the top."""
        dataset = self.trial.dataset
        weights = np.ones(len(self.rows)) if dataset.row_weights is None else dataset.row_weights[self.rows]
        acted, caught = np.cumsum(weights), np.cumsum(weights * dataset.require_target().values[self.rows])
        ends = np.maximum(np.searchsorted(acted, shares * acted[-1] * (1 + 1e-12), "right") - 1, 0)
        return [Catch(caught[end], acted[end] - caught[end], caught[-1]) for end in ends]

    def reasons(self, count: int) -> tuple[pd.DataFrame, Floats]:
        """For the first rows, the largest reasons' columns; and how much lower the prediction would be without each."""
        names = np.full((count, MOST_REASONS), "", dtype=object)
        sizes = np.full((count, MOST_REASONS), np.nan)
        level = Level(self.result)
        for fold, trained in enumerate(self.trained):
            own = np.flatnonzero(self.folds[:count] == fold)
            for places in (own[start : start + BLOCK] for start in range(0, len(own), BLOCK)):
                parts = _parts(self.result, trained, self.rows[places])
                largest = np.argsort(-parts.abs().to_numpy(), axis=1)[:, :MOST_REASONS]
                left = self.left_sides[places, None]
                width = largest.shape[1]
                names[places, :width] = parts.columns.to_numpy()[largest]
                sizes[places, :width] = level.of(left) - level.of(
                    left - np.take_along_axis(parts.to_numpy(), largest, 1)
                )
        return pd.DataFrame(names), sizes


def predict_rows(result: FittedEquation, trial: Trial) -> RowPredictions:
    """By the plan's kind of split. In time order, the earliest rows have none before them, and get no prediction."""
    trial.scoring()  # which refuses too few rows, or too few of a class
    outcome = trial.dataset.require_target().values
    folds = [(train, test) for train, test in _folds(trial) if len(test) and np.ptp(outcome[train])]
    trained = [trial.trained(train[:MOST_TRAINING_ROWS]) for train, _ in folds]
    left_sides = np.concatenate(
        [
            own.predict(test[start : start + BLOCK])
            for own, (_, test) in zip(trained, folds, strict=True)
            for start in range(0, len(test), BLOCK)
        ]
    )
    rows = np.concatenate([test for _, test in folds])
    numbers = np.repeat(np.arange(len(folds)), [len(test) for _, test in folds])
    order = np.argsort(-left_sides, kind="stable")
    return RowPredictions(result, trial, trained, rows[order], numbers[order], left_sides[order])


def _folds(trial: Trial) -> list[tuple[Positions, Positions]]:
    dataset, split = trial.dataset, trial.dataset.plan.split
    rows, _ = splittable_rows(dataset, split)
    if split.kind == "time":
        return [
            (rows[train], rows[test]) for train, test in repeated_splits(dataset, split, rows, FOLDS, dataset.plan.seed)
        ]
    if split.kind == "group":
        turns = pd.factorize(group_numbers(dataset, split, rows))[0]
    else:  # each class is dealt out evenly
        classes = dataset.require_target().values[rows] if trial.classes else np.zeros(len(rows))
        turns = np.argsort(np.argsort(classes, kind="stable"), kind="stable")
    return [(rows[turns % FOLDS != fold], rows[turns % FOLDS == fold]) for fold in range(FOLDS)]


def _parts(result: FittedEquation, trained: Trained, rows: Positions) -> pd.DataFrame:
    """Each column's part in the left side, against its average. A derived column's goes to its sources."""
    design = trained.design(rows)
    of_terms = (trained.ruler.apply(design.matrix) - trained.means) * trained.fit.slopes
    parts: dict[str, Floats] = {}
    for term, part in zip(design.terms, of_terms.T, strict=True):
        parts[term.column] = parts.get(term.column, 0) + part
    places = {term.name: place for place, term in enumerate(design.terms)}
    for product in reversed(result.derived):
        if not all(name in places for name in (product.column, *product.sources)):
            continue
        made, first, second = (places[name] for name in (product.column, *product.sources))
        ruler = trained.ruler.columns[made]
        lead = product.at(design.matrix[:, first], product.usual_sources[1]) - product.at(
            product.usual_sources[0], design.matrix[:, second]
        )
        lead = lead * ruler.slope * trained.fit.slopes[made] if ruler.treatment.linear else 0 * lead
        whole = parts.pop(product.column)
        for source, own in ((first, whole + lead), (second, whole - lead)):
            parts[design.terms[source].column] = parts[design.terms[source].column] + own / 2
    if trained.absorbed:
        parts[trained.absorbed.name] = trained.of_levels(rows)
    return pd.DataFrame(parts)
