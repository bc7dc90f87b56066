"""What do the coefficients mean in real units?"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from samescale.arrays import BLOCK, Floats, Positions
from samescale.notes import InputError, Note, quoted
from samescale.numerics import regression
from samescale.numerics.collinearity import inflation_factors
from samescale.numerics.equations import Fit, per_scaled_unit, per_unit
from samescale.numerics.qr import Factored
from samescale.numerics.sandwich import Blocks
from samescale.numerics.scores import Metric, score
from samescale.parallel import parallel_if_long
from samescale.preparing.columns import Column
from samescale.preparing.dataset import Dataset
from samescale.preparing.dependence import Dependence
from samescale.preparing.design import Design, Term, build_design
from samescale.preparing.plan import Split
from samescale.preparing.sampling import stratified_rows
from samescale.questions.coefficients.forms import FORMS, Form
from samescale.questions.coefficients.model import MOST_TUNING_ROWS, Model, fit_penalised, outcome_of
from samescale.questions.coefficients.rare_levels import Pooling, code_levels
from samescale.questions.coefficients.result_table import result_table
from samescale.questions.coefficients.terms import (
    overlap_notes,
    require_spare_rows,
    separable_terms,
    separating_terms,
    varying_terms,
)
from samescale.scaling.fitting import fit_column
from samescale.scaling.ruler import ColumnRuler, Ruler
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import Scaling

# The two equations agree when no prediction differs by more than this share of the predictions' size.
AGREEMENT = 1e-6


@dataclass(frozen=True, eq=False)
class Coefficients:
    """`table` is indexed by term. `intercept` and the per-unit figures are in original units.

    "std_error" is classical. "low" and "high" bound the 95% interval of "per_unit": HC3 for least squares, Wald for
    logistic, and NaN for a penalised fit. A logged term has "per_doubling" and no "per_unit". For classes all are
    log-odds, and for a logged target they are changes in its log. For classes, "points" is the average change in
    chance, from 0 to 1, between "points_low" and "points_high": per unit, per doubling, or against the reference.
    `disagreement` is the largest difference between the two equations' predictions, as a share of their size.
    """

    table: pd.DataFrame
    intercept: float
    scaled_intercept: float
    model: str
    penalty: float | None
    metric: Metric
    fit_score: float
    disagreement: float
    rows: int
    notes: tuple[Note, ...]


@dataclass(frozen=True, eq=False)
class FittedEquation(Coefficients):
    """`positive` is the class whose chance is modelled. The `separating` terms each tell the classes apart alone.

    `columns` and `outcome` are what `original` is fitted to: without gaps, and after any log. Where the intervals
    allow for `dependence`, `independent` is the fit that does not.
    """

    terms: tuple[Term, ...]
    ruler: Ruler
    target_ruler: ColumnRuler
    positive: str | None
    separating: tuple[str, ...]
    original: Fit
    scaled: Fit
    pooling: Pooling
    columns: list[Summary]
    outcome: Summary
    dependence: Dependence = field(default_factory=Dependence)
    blocks: Blocks | None = None
    independent: Fit | None = None

    @property
    def form(self) -> Form:
        return FORMS[self.model]

    @property
    def classes(self) -> bool:
        return self.positive is not None

    @property
    def same_under_any_scaler(self) -> bool:
        """Provably: it is linear, there is no penalty, and both equations predict alike."""
        linear = all(column.treatment.linear for column in self.ruler.columns)
        return linear and not self.form.penalised and self.disagreement <= AGREEMENT

    def rows_behind(self, place: int) -> int:
        """For a level, the fewer of its own rows and its reference's."""
        term = self.terms[place]
        if term.level is None:
            return self.rows
        shares = [
            column.mean for own, column in zip(self.terms, self.columns, strict=True) if own.column == term.column
        ]
        return round(self.rows * min(self.columns[place].mean, 1 - sum(shares)))


@dataclass(frozen=True, eq=False)
class _Terms:
    """The design with a ruler for each term. `shaped` has their values after any log, and before the linear step."""

    design: Design
    ruler: Ruler
    shaped: list[Summary]

    @classmethod
    def of(cls, design: Design) -> Self:
        def fit(term: Term, column: Column) -> ColumnRuler:
            return fit_column(term.name, column.recorded.summary, term.treatment)

        rulers = tuple(parallel_if_long(len(design.columns[0].values), fit, design.terms, design.columns))
        return cls(design, Ruler(rulers), list(map(_reshaped, design.columns, rulers)))

    def only(self, kept: Positions) -> Self:
        rulers = tuple(self.ruler.columns[place] for place in kept)
        return type(self)(self.design.only(kept), Ruler(rulers), [self.shaped[place] for place in kept])

    def scaled(self, rows: slice = slice(None)) -> Iterator[Floats]:
        """One column at a time, to save memory."""
        return (own.place(column.values[rows]) for own, column in zip(self.ruler.columns, self.shaped, strict=True))

    def predictions(self, scaled: Fit, original: Fit) -> Floats:
        """A line for each of the two equations."""

        def predict(rows: slice) -> list[Floats]:
            return [scaled.predict(self.scaled(rows)), original.predict(column.values[rows] for column in self.shaped)]

        count = len(self.shaped[0].values)
        blocks = [slice(start, start + BLOCK) for start in range(0, count, BLOCK)]
        return np.hstack(parallel_if_long(count, predict, blocks))


def _target_ruler(dataset: Dataset, target: Column, model: Model, scaling: Scaling) -> ColumnRuler:
    """It refuses a scaler, for the target or a feature, that would leave no equation to restate."""
    ruler = fit_column(target.name, target.summary, _for_target(scaling, model, target).treatment(target.name))
    methods = (dataset.treatment(column, scaling).method for column in dataset.features)
    unsuited = [method for method in methods if method.row_wise]
    if not ruler.treatment.method.linear:
        unsuited.append(ruler.treatment.method)
    if unsuited:
        message = f"An equation cannot be restated in original units after {quoted(unsuited[0].label)}."
        raise InputError.of("wrong-scaler", message, "Use a linear scaler, with or without a log.")
    return ruler


def _fit_without_penalty(terms: _Terms, outcome: Summary, classes: bool) -> tuple[_Terms, Fit, Floats, list[Note]]:
    """The terms that can be told apart, their fit in original units, and each one's VIF."""
    count = len(terms.shaped)
    require_spare_rows(outcome.count, count)
    factored = Factored.of([*terms.shaped, outcome])
    kept, merged = separable_terms(terms.design, factored.only(range(count)))
    terms = terms.only(kept)
    factored = factored.only([*kept, count])
    factors = inflation_factors(factored.only(range(len(kept))))
    fit = regression.logistic(terms.shaped, outcome.values) if classes else regression.least_squares(factored)
    return terms, fit, factors, [*merged, *overlap_notes(terms.design.terms, fit, factors)]


def explain(dataset: Dataset, model: Model, scaling: Scaling) -> FittedEquation:
    """Without a penalty the scaler cannot matter, so the fit is made in original units and restated as scaled.

    A penalised fit is made on the scaled columns and restated the other way. It also stands in for a logistic fit
    that has no finite answer. Either way, both equations must then predict alike.
    """
    target, positive = outcome_of(dataset, model)
    classes = positive is not None
    target_ruler = _target_ruler(dataset, target, model, scaling)
    outcome = _reshaped(target, target_ruler)
    pooling = code_levels(dataset.filled, model, target)
    design = varying_terms(build_design(pooling.apply(dataset.filled), replace(scaling, weights={}), "reference"))
    terms = _Terms.of(design)
    notes = [*dataset.notes, *pooling.notes, *design.notes, *terms.ruler.notes, *target_ruler.notes]

    original = None
    factors = np.full(len(design.terms), np.nan)
    if not model.form.penalised:
        terms, original, factors, overlaps = _fit_without_penalty(terms, outcome, classes)
        notes += overlaps
    separating = separating_terms(terms.design, outcome.values) if classes else ()
    if original and classes and regression.separated(terms.shaped, outcome.values, original):
        model = replace(model, name="ridge", penalty=None)
        original = None
        notes.append(_separation_note(target.name, separating))
    if original:
        fit = per_scaled_unit(original, terms.ruler, target_ruler)
    else:
        scaled = np.fromiter(terms.scaled(), (float, len(dataset)), len(terms.shaped)).T
        tuning = stratified_rows(replace(dataset, target=target), Split(), dataset.shuffled, MOST_TUNING_ROWS)
        fit = fit_penalised(scaled, target_ruler.place(outcome.values), tuning, model, classes, dataset.plan.seed)
        original = per_unit(fit, terms.ruler, target_ruler)

    in_scaled_units, in_original_units = terms.predictions(fit, original)
    predicted = (in_scaled_units - target_ruler.offset) / target_ruler.slope + target_ruler.centre
    metric: Metric = "AUC" if classes else "R²"
    fit_score = float(score(metric, [outcome.values], [predicted], outcome.sd(0) ** 2)[0])
    differences = in_original_units - predicted
    disagreement = float(np.abs(differences).max() / (np.abs(predicted).max() or 1))
    notes += _fit_notes(fit, target.name, metric, fit_score, disagreement)
    return FittedEquation(
        table=result_table(terms.design.terms, terms.ruler, fit, original, factors, terms.shaped if classes else None),
        intercept=original.intercept,
        scaled_intercept=fit.intercept,
        model=model.name,
        penalty=fit.penalty,
        metric=metric,
        fit_score=fit_score,
        disagreement=disagreement,
        rows=len(dataset),
        notes=tuple(dict.fromkeys(notes)),
        terms=terms.design.terms,
        ruler=terms.ruler,
        target_ruler=target_ruler,
        positive=positive,
        separating=separating,
        original=original,
        scaled=fit,
        pooling=pooling,
        columns=terms.shaped,
        outcome=outcome,
    )


def _reshaped(column: Column, ruler: ColumnRuler) -> Summary:
    return column.summary if ruler.treatment.linear else Summary(ruler.reshape(column.values))


def _for_target(scaling: Scaling, model: Model, target: Column) -> Scaling:
    return replace(scaling, scaler="none" if target.levels else model.target_scaler, weights={})


def _separation_note(target: str, terms: tuple[str, ...]) -> Note:
    cause = f"{quoted(*terms)} alone gives" if terms else "Together, the features give"
    message = (
        f"{cause} {quoted(target)} away in some rows or all, so ordinary logistic regression has no finite answer. "
        "These are ridge coefficients, which have no intervals."
    )
    return Note("separation", message, "Leave it out to get them." if terms else "", "warning", target)


def _fit_notes(fit: Fit, target: str, metric: Metric, fit_score: float, disagreement: float) -> list[Note]:
    """Warnings that the fit failed, is too good to be true, or lost digits in being restated."""
    notes = []
    if not fit.converged:
        message = "The fit did not converge, so its coefficients are not reliable."
        notes.append(Note("not-converged", message, "Scale the columns, or raise the penalty.", "warning"))
    if metric == "R²" and fit_score > 1 - 1e-9:
        message = f"The fit is exact, so {quoted(target)} is probably calculated from these features."
        notes.append(Note("exact-fit", message, "", "warning", target))
    if not disagreement <= AGREEMENT:
        message = "The equation in original units loses digits and does not predict as the scaled one does."
        notes.append(Note("equations-differ", message, "Subtract a round number from very large columns.", "warning"))
    return notes
