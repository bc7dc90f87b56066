"""How well does the equation predict rows that it has not seen? All of it is made afresh from the training rows."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from samescale.arrays import Floats, Positions
from samescale.cached import cached_property
from samescale.equation.choosing import by_association
from samescale.equation.levels import code_levels, column_to_absorb
from samescale.equation.model import MOST_TUNING_ROWS, Model, fit_penalised, outcome_of
from samescale.equation.rows import whole_rows
from samescale.equation.shared import SharedEquation
from samescale.notes import InputError, Note
from samescale.numerics import regression
from samescale.numerics.absorbing import Levels
from samescale.numerics.equations import Fit, restate_outcome
from samescale.numerics.qr import Factored
from samescale.preparing.columns import Column
from samescale.preparing.dataset import Dataset
from samescale.preparing.models.budgets import affordable_rows
from samescale.preparing.models.design import Design, build_design
from samescale.preparing.models.scoring import Scoring, make_scoring
from samescale.preparing.plan import Split
from samescale.scaling.fitting import fit_column
from samescale.scaling.ruler import Ruler
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import Scaling, Treatment
from samescale.scaling.weighted import summary_of

# A small sample would have too few rows of each level to learn from.
_ROWS_WITH_A_KEY = 10_000
_CERTAIN = 30  # in log-odds


@dataclass(frozen=True, eq=False)
class Trained:
    """An equation from some rows, on columns that its `ruler` scales. `means` are theirs in those rows.

    `effects` are for the levels of any `absorbed` column. One that it has not seen is taken as average.
    """

    dataset: Dataset
    scaling: Scaling
    ruler: Ruler
    fit: Fit
    means: Floats
    absorbed: Column | None
    effects: Floats

    def design(self, rows: Positions) -> Design:
        return build_design(self.dataset, self.scaling, "reference", rows)

    def predict(self, rows: Positions, *, own_ruler: bool = False) -> Floats:
        """The equation's left side. To scale the rows with their `own_ruler` is a mistake, for the audit to measure."""
        design = self.design(rows)
        ruler = design.fit_ruler(design.matrix) if own_ruler else self.ruler
        return np.asarray(self.fit.intercept + ruler.apply(design.matrix) @ self.fit.slopes + self.of_levels(rows))

    def of_levels(self, rows: Positions) -> Floats:
        return self.effects[self.absorbed.values[rows].astype(np.intp)] if self.absorbed else np.zeros(len(rows))


@dataclass(frozen=True, eq=False)
class Trial:
    """`dataset` has every column that competes, and the target as the equation sees it.

    Those that are `barred` take up room and are then left out, as in the equation itself.
    """

    dataset: Dataset
    model: Model
    scaling: Scaling
    target_step: Treatment
    kept: frozenset[str]
    barred: frozenset[str]
    width: int

    @classmethod
    def of(cls, shared: SharedEquation, without: Collection[str] = ()) -> "Trial":
        selection, result = shared.selection, shared.result
        names = [name for name in selection.competing if name not in selection.because("one-sided", "levels")]
        names = [name for name in names if name not in without] or names
        barred = selection.because("overlap", "between")
        split = selection.offered.plan.split
        if (split.kind, split.column) == ("group", result.model.key):
            # No test row would have a level that was seen.
            names, barred = [name for name in names if name != result.model.key], selection.because("overlap")
        dataset = whole_rows(selection.offered, [selection.offered.feature(name) for name in names])
        target, _ = outcome_of(dataset, result.model)
        dataset = code_levels(dataset, result.model, target).apply(dataset)
        dataset = replace(dataset, target=replace(target, values=result.target_ruler.reshape(target.values)))
        step = replace(result.target_ruler.treatment, name=result.target_ruler.treatment.method.name)
        scaling = replace(shared.scaling, weights={})
        return cls(dataset, result.model, scaling, step, selection.kept, frozenset(barred), len(result.terms))

    @property
    def classes(self) -> bool:
        return bool(self.dataset.require_target().levels)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.dataset.features]

    @property
    def is_free_of_scale(self) -> bool:
        """Whether it predicts the same, whichever rows its scaler is fitted on."""
        methods = (self.dataset.treatment(column, self.scaling).method for column in self.dataset.features)
        return not self.model.form.penalised and all(method.linear for method in methods)

    def scoring(self, dataset: Dataset | None = None, split: Split | None = None) -> Scoring:
        """`dataset` is its own with a further column to split by."""
        tuned = self.model.form.penalised and self.model.penalty is None
        return make_scoring(
            dataset or self.dataset,
            repeats=5 if tuned else 10,
            most_rows=_ROWS_WITH_A_KEY if self.model.key and not self.classes else affordable_rows(self.width),
            split=split,
            metric="AUC" if self.classes else "R²",
        )

    def chosen_by(self, rows: Positions) -> list[str]:
        target = self.dataset.require_target().take(rows)
        taken = by_association([own.take(rows) for own in self.dataset.features], target, self.model, self.kept)
        usable = [name for name in self.names if name in taken and (name not in self.barred or name in self.kept)]
        return usable if set(usable) - {self.model.key} else self.names

    def trained(
        self, rows: Positions, *, chosen_on: Positions | None = None, scaled_on: Positions | None = None
    ) -> Trained:
        """The columns are chosen and scaled on the same rows, unless the audit asks otherwise."""
        names = self.chosen_by(rows if chosen_on is None else chosen_on)
        dataset = replace(self.dataset, features=tuple(self.dataset.feature(name).refitted_on(rows) for name in names))
        absorbed = column_to_absorb(dataset, self.model)
        dataset = replace(dataset, features=tuple(column for column in dataset.features if column is not absorbed))
        design = build_design(dataset, self.scaling, "reference", rows)
        seen = design if scaled_on is None else build_design(dataset, self.scaling, "reference", scaled_on)
        ruler = design.fit_ruler(seen.matrix)
        matrix = ruler.apply(design.matrix)
        outcome = dataset.require_target().values[rows]
        weights = dataset.weights_of(rows)
        means = np.average(matrix, axis=0, weights=weights)
        levels = absorbed.take(rows).by_level(weights) if absorbed else None
        if not np.ptp(outcome):  # as the earliest rows of a rare class can be
            fit = Fit(float(_CERTAIN * (2 * outcome[0] - 1) if self.classes else outcome[0]), np.zeros(len(means)))
        elif self.model.form.penalised:
            fit = self._penalised(matrix, outcome, weights)
        else:
            fit = _unpenalised(matrix, outcome, weights, levels, self.classes)
        effects = levels.means(outcome - fit.intercept - matrix @ fit.slopes) if levels else np.empty(0)
        return Trained(dataset, self.scaling, ruler, fit, means, absorbed, effects)

    def _penalised(self, matrix: Floats, outcome: Floats, weights: Floats | None) -> Fit:
        ruler = fit_column("", summary_of(outcome, weights), self.target_step)
        tuning = np.arange(min(len(outcome), MOST_TUNING_ROWS))
        fit = fit_penalised(
            matrix, ruler.apply(outcome), tuning, self.model, self.classes, self.dataset.plan.seed, weights
        )
        return restate_outcome(fit, ruler.offset, 1 / ruler.slope, ruler.centre)

    @cached_property
    def held_out(self) -> "HeldOut | Note":
        """A table too small to hold rows out still has an equation to show."""
        try:
            scoring = self.scoring()
        except InputError as error:
            return replace(error.note, severity="info")
        rows = scoring.rows
        scores = scoring.scores(lambda train, test: self.trained(rows[train]).predict(rows[test]))
        sides = scoring.guesses, scores
        # As ratios of error: with a long tail, guessing's error varies so much between folds that no
        # difference is clear.
        judged = sides if self.classes else [-np.log(np.maximum(1 - side, 1e-12)) for side in sides]
        return HeldOut(scores, scoring.compare(*judged).verdict == "higher", scoring)


@dataclass(frozen=True, eq=False)
class HeldOut:
    scores: Floats
    beats_guessing: bool
    scoring: Scoring

    @property
    def score(self) -> float:
        return float(self.scores.mean())


def _unpenalised(matrix: Floats, outcome: Floats, weights: Floats | None, levels: Levels | None, logit: bool) -> Fit:
    """A split can make a rare level constant, so this takes the shortest solution instead of refusing."""
    columns: list[Summary] = [summary_of(values, weights) for values in (*matrix.T, outcome)]
    if logit:
        means, spreads = np.array([(own.mean, own.sd(0) or np.inf) for own in columns[:-1]]).T
        fit = regression.logistic_slopes((matrix - means) / spreads, outcome, columns[0].weights)
        return Fit(float(fit.intercept - fit.slopes @ (means / spreads)), fit.slopes / spreads)
    columns = list(map(levels.within, columns)) if levels else columns
    factored = Factored.of(columns)
    slopes = factored.shortest_slopes() * columns[-1].sd(0) * np.sqrt(len(outcome)) / factored.lengths[:-1]
    return Fit(float(columns[-1].mean - factored.means[:-1] @ slopes), slopes)
