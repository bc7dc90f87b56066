"""Fit an equation to given columns and rows, and state it both scaled and in real units."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from samescale.arrays import BLOCK, Floats, Positions
from samescale.equation.fitted import AGREEMENT, Absorbed, FittedEquation, Separation
from samescale.equation.levels import code_levels, column_to_absorb
from samescale.equation.model import MOST_TUNING_ROWS, Model, fit_penalised, outcome_of
from samescale.equation.terms import (
    derived_terms,
    overlap_notes,
    require_spare_rows,
    separable_terms,
    separating_terms,
    varying_terms,
)
from samescale.notes import InputError, Note, quoted
from samescale.numerics import regression
from samescale.numerics.collinearity import inflation_factors
from samescale.numerics.equations import Fit, per_scaled_unit, per_unit
from samescale.numerics.qr import Factored
from samescale.numerics.scores import Metric, score
from samescale.parallel import parallel_if_long
from samescale.preparing.columns import Column
from samescale.preparing.dataset import Dataset
from samescale.preparing.models.design import Design, Term, build_design
from samescale.preparing.plan import Split
from samescale.preparing.rows.sampling import stratified_rows
from samescale.scaling.fitting import fit_column
from samescale.scaling.ruler import ColumnRuler, Ruler
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import Scaling
from samescale.scaling.weighted import WeightedSummary, summary_of


@dataclass(frozen=True, eq=False)
class _Terms:
    """The design with a ruler for each term. `shaped` has their values after any log, and before the linear step."""

    design: Design
    ruler: Ruler
    shaped: list[Summary]

    @classmethod
    def of(cls, design: Design, weights: Floats | None) -> Self:
        def fit(term: Term, column: Column) -> ColumnRuler:
            return fit_column(term.name, _recorded(column, weights), term.treatment)

        rulers = tuple(parallel_if_long(len(design.columns[0].values), fit, design.terms, design.columns))
        shaped = [_reshaped(column, ruler, weights) for column, ruler in zip(design.columns, rulers, strict=True)]
        return cls(design, Ruler(rulers), shaped)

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
    ruler = fit_column(
        target.name, _recorded(target, dataset.row_weights), _for_target(scaling, model, target).treatment(target.name)
    )
    methods = (dataset.treatment(column, scaling).method for column in dataset.features)
    unsuited = [method for method in methods if method.row_wise]
    if not ruler.treatment.method.linear:
        unsuited.append(ruler.treatment.method)
    if unsuited:
        message = f"An equation cannot be restated in original units after {quoted(unsuited[0].label)}."
        raise InputError.of("wrong-scaler", message, "Use a linear scaler, with or without a log.")
    return ruler


@dataclass(frozen=True, eq=False)
class _Unpenalised:
    """The `terms` that can be told apart, with their VIFs. `as_fitted` has their values without any absorbed means."""

    terms: _Terms
    fit: Fit
    factors: Floats
    as_fitted: list[Summary]
    notes: tuple[Note, ...]


def _fit_without_penalty(terms: _Terms, outcome: Summary, logit: bool, by: Column | None) -> _Unpenalised:
    columns = [*terms.shaped, outcome]
    levels = None
    if by:
        levels = by.by_level(outcome.weights)
        columns = parallel_if_long(outcome.count, levels.within, columns)
        _require_variation_within(by.name, [term.name for term in terms.design.terms], columns)
    count = len(terms.shaped)
    require_spare_rows(outcome.count, count + (levels.count - 1 if levels else 0))
    factored = Factored.of(columns)
    kept, merged = separable_terms(terms.design, factored.only(range(count)))
    terms = terms.only(kept)
    factored = factored.only([*kept, count])
    factors = inflation_factors(factored.only(range(len(kept))))
    fit = regression.logistic(terms.shaped, outcome.values) if logit else regression.least_squares(factored, levels)
    return _Unpenalised(terms, fit, factors, list(factored.columns[:-1]), merged)


def _require_variation_within(key: str, names: list[str], columns: list[Summary]) -> None:
    for name, column in zip([*names, None], columns, strict=True):
        if column.constant:
            subject = quoted(name) if name else "The target"
            message = f"{subject} is the same throughout each {quoted(key)}, so no equation can tell the two apart."
            raise InputError.of("dependent-columns", message, f"Leave one out, such as {quoted(key)}.", key)


def _separation(plain: _Unpenalised, outcome: Summary) -> Separation:
    """Whether a logistic fit has no finite answer, as it tells the classes apart in all the rows or in some."""
    columns = plain.terms.shaped
    log_odds = plain.fit.predict(column.values for column in columns)
    if log_odds[outcome.values == 1].min() > log_odds[outcome.values == 0].max():
        return "complete"
    return "partial" if not plain.fit.converged or regression.separated(columns, outcome.values, plain.fit) else "none"


def explain(dataset: Dataset, model: Model, scaling: Scaling) -> FittedEquation:
    """Fit rows that have no gaps.

    Without a penalty the scaler cannot matter, so the fit is made in original units and restated as scaled.
    A penalised fit is made on the scaled columns and restated the other way. It also stands in for a logistic fit
    that has no finite answer. Either way, both equations must then predict alike.
    """
    target, positive = outcome_of(dataset, model)
    logit = positive is not None and not model.straight_line
    weights = dataset.row_weights
    target_ruler = _target_ruler(dataset, target, model, scaling)
    outcome = _reshaped(target, target_ruler, weights)
    pooling = code_levels(dataset, model, target)
    coded = pooling.apply(dataset)
    by = column_to_absorb(dataset, model)
    by = by and coded.feature(by.name)
    coded = replace(coded, features=tuple(column for column in coded.features if column is not by))
    design = varying_terms(build_design(coded, replace(scaling, weights={}), "reference"))
    terms = _Terms.of(design, weights)
    notes = [*dataset.notes, *pooling.notes, *design.notes, *terms.ruler.notes, *target_ruler.notes]

    plain = None if model.form.penalised else _fit_without_penalty(terms, outcome, logit, by)
    terms = plain.terms if plain else terms
    derived, derived_notes = derived_terms(dataset, terms.design)
    notes += [*(plain.notes if plain else ()), *derived_notes]
    separating = separating_terms(terms.design, outcome.values) if logit else ()
    separation: Separation = _separation(plain, outcome) if plain and logit else "none"
    if separation != "none":
        notes.append(_separation_note(target.name, separating))
        model, plain = replace(model, name="ridge", penalty=None), None
    absorbed = None
    if plain:
        original = plain.fit
        if by:
            absorbed, original = Absorbed.of(by, terms.shaped, outcome, original)
        fit = per_scaled_unit(original, terms.ruler, target_ruler)
        related = {name for product in derived for name in (product.column, *product.sources)}
        notes += overlap_notes(terms.design.terms, original, plain.factors, related)
    else:
        scaled = np.fromiter(terms.scaled(), (float, len(dataset)), len(terms.shaped)).T
        tuning = stratified_rows(replace(dataset, target=target), Split(), dataset.shuffled, MOST_TUNING_ROWS)
        seed = dataset.plan.seed
        fit = fit_penalised(scaled, target_ruler.place(outcome.values), tuning, model, logit, seed, weights)
        original = per_unit(fit, terms.ruler, target_ruler)

    in_scaled_units, in_original_units = terms.predictions(fit, original)
    predicted = (in_scaled_units - target_ruler.offset) / target_ruler.slope + target_ruler.centre
    disagreement = float(np.abs(in_original_units - predicted).max() / (np.abs(predicted).max() or 1))
    if absorbed:
        predicted += absorbed.effects[absorbed.levels.codes]
    metric: Metric = "AUC" if target.levels else "R²"
    fit_score = score(metric, [outcome.values], [predicted], outcome.sd(0), None if weights is None else [weights])[0]
    notes += _fit_notes(fit, target.name, metric, fit_score, disagreement)
    return FittedEquation(
        dataset=dataset,
        model=model,
        terms=terms.design.terms,
        ruler=terms.ruler,
        target_ruler=target_ruler,
        positive=positive,
        original=original,
        scaled=fit,
        pooling=pooling,
        recorded=[column.values for column in terms.design.columns],
        columns=terms.shaped,
        as_fitted=plain.as_fitted if plain else terms.shaped,
        outcome=outcome,
        predicted=predicted,
        factors=plain.factors if plain else np.full(len(terms.shaped), np.nan),
        absorbed=absorbed,
        derived=derived,
        separating=separating,
        separation=separation,
        fit_score=float(fit_score),
        disagreement=disagreement,
        notes=tuple(dict.fromkeys(notes)),
    )


def _recorded(column: Column, weights: Floats | None) -> Summary:
    """What a scaler is fitted to: never a value that was filled."""
    if weights is None:
        return column.recorded.summary
    known = ~np.isnan(column.recorded.values)
    return WeightedSummary(column.values[known], weights[known])


def _reshaped(column: Column, ruler: ColumnRuler, weights: Floats | None) -> Summary:
    if ruler.treatment.linear and weights is None:
        return column.summary
    return summary_of(ruler.reshape(column.values), weights)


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
