"""What do the coefficients mean in real units?"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Positions
from samescale.notes import InputError, Note, quoted, require_choice
from samescale.numerics import regression
from samescale.numerics.collinearity import inflation_factors
from samescale.numerics.equations import Fit, per_scaled_unit, per_unit
from samescale.numerics.qr import Factored
from samescale.numerics.scores import Metric, score
from samescale.preparing.columns import Column
from samescale.preparing.dataset import Dataset
from samescale.preparing.defaults import default_positive
from samescale.preparing.design import Design, Term, build_design
from samescale.preparing.plan import Split
from samescale.preparing.sampling import stratified_rows
from samescale.questions.coefficients.forms import FORMS, Form, models_for
from samescale.questions.coefficients.rare_levels import Pooling, pool_rare_levels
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
MOST_TUNING_ROWS = 5_000


@dataclass(frozen=True)
class Model:
    """`penalty` is scikit-learn's alpha, or 1/C for classes. `positive` is the class whose odds are modelled."""

    name: str = "ols"
    penalty: float | None = None
    target_scaler: str = "none"
    positive: str | None = None

    @property
    def form(self) -> Form:
        require_choice(self.name, FORMS, "model")
        return FORMS[self.name]


@dataclass(frozen=True, eq=False)
class Coefficients:
    """`table` is indexed by term. `intercept` and the per-unit figures are in original units.

    "std_error" is classical. "low" and "high" bound the 95% interval of "per_unit": HC3 for least squares, Wald for
    logistic, and NaN for a penalised fit. A logged term has "per_doubling" and no "per_unit". For classes all are
    log-odds, and for a logged target they are changes in its log. `disagreement` is the largest difference between
    the two equations' predictions, as a share of their size.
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
    """`positive` is the class whose odds are modelled. The `separating` terms each tell the classes apart alone."""

    terms: tuple[Term, ...]
    ruler: Ruler
    target_ruler: ColumnRuler
    positive: str | None
    separating: tuple[str, ...]
    original: Fit
    scaled: Fit
    pooling: Pooling

    @property
    def form(self) -> Form:
        return FORMS[self.model]

    @property
    def classes(self) -> bool:
        return self.positive is not None


def explain(dataset: Dataset, model: Model, scaling: Scaling) -> FittedEquation:
    target, positive = outcome_of(dataset, model)
    target_ruler = fit_column(target.name, target.summary, _for_target(scaling, model, target).treatment(target.name))
    asked = [dataset.treatment(column, scaling).method for column in dataset.features]
    if unsuited := [m for m in asked if m.row_wise] or [m for m in [target_ruler.treatment.method] if not m.linear]:
        message = f"An equation cannot be restated in original units after {quoted(unsuited[0].label)}."
        raise InputError.of("wrong-scaler", message, "Use a linear scaler, with or without a log.")
    classes = positive is not None
    # Without a penalty, a rare level whose rows are all of one class has no finite coefficient.
    pooling = pool_rare_levels(dataset.filled, target.values) if classes and not model.form.penalised else Pooling({})
    design = varying_terms(build_design(pooling.apply(dataset.filled), replace(scaling, weights={}), "reference"))
    rulers = [
        fit_column(term.name, column.recorded.summary, term.treatment)
        for term, column in zip(design.terms, design.columns, strict=True)
    ]
    *shaped, outcome = map(_reshaped, (*design.columns, target), (*rulers, target_ruler))
    notes = [*dataset.notes, *pooling.notes, *design.notes, *Ruler((*rulers, target_ruler)).notes]
    factors, original = np.full(len(design.terms), np.nan), None
    if not model.form.penalised:
        require_spare_rows(len(dataset), len(shaped))
        factored = Factored.of([*shaped, outcome])
        kept, merged = separable_terms(design, factored.only(range(len(shaped))))
        design, factored = design.only(kept), factored.only([*kept, len(shaped)])
        rulers, shaped = [rulers[j] for j in kept], [shaped[j] for j in kept]
        factors = inflation_factors(factored.only(range(len(shaped))))
        notes += (*merged, *overlap_notes(design, factors))
        original = regression.logistic(shaped, outcome.values) if classes else regression.least_squares(factored)
    ruler, separating = Ruler(tuple(rulers)), separating_terms(design, outcome.values) if classes else ()
    if original and classes and regression.separated(shaped, outcome.values, original):
        model, original = replace(model, name="ridge", penalty=None), None
        notes.append(_separation_note(target.name, separating))

    def scaled_columns() -> Iterator[Floats]:
        return (own.place(column.values) for own, column in zip(rulers, shaped, strict=True))

    if original:
        fit = per_scaled_unit(original, ruler, target_ruler)
    else:
        scaled = np.fromiter(scaled_columns(), (float, len(dataset)), len(rulers)).T
        tuning = stratified_rows(replace(dataset, target=target), Split(), dataset.shuffled, MOST_TUNING_ROWS)
        fit = fit_penalised(scaled, target_ruler.place(outcome.values), tuning, model, classes, dataset.plan.seed)
        original = per_unit(fit, ruler, target_ruler)
    predicted = (fit.predict(scaled_columns()) - target_ruler.offset) / target_ruler.slope + target_ruler.centre
    metric: Metric = "AUC" if classes else "R²"
    fit_score = float(score(metric, [outcome.values], [predicted], outcome.sd(0) ** 2)[0])
    differences = original.predict(column.values for column in shaped) - predicted
    disagreement = float(np.abs(differences).max() / (np.abs(predicted).max() or 1))
    notes += _fit_notes(fit, target.name, metric, fit_score, disagreement)
    return FittedEquation(
        table=_table(design, ruler, fit, original, factors, classes),
        intercept=original.intercept,
        scaled_intercept=fit.intercept,
        model=model.name,
        penalty=fit.penalty,
        metric=metric,
        fit_score=fit_score,
        disagreement=disagreement,
        rows=len(dataset),
        notes=tuple(dict.fromkeys(notes)),
        terms=design.terms,
        ruler=ruler,
        target_ruler=target_ruler,
        positive=positive,
        separating=separating,
        original=original,
        scaled=fit,
        pooling=pooling,
    )


def _reshaped(column: Column, ruler: ColumnRuler) -> Summary:
    return column.summary if ruler.treatment.linear else Summary(ruler.reshape(column.values))


def outcome_of(dataset: Dataset, model: Model) -> tuple[Column, str | None]:
    """The target as numbers. Classes become one class against the rest."""
    target = dataset.require_target()
    if not model.form.suits(target):
        kind = "holds classes" if target.levels else "is a quantity"
        message = f"The target {quoted(target.name)} {kind}, which the model {quoted(model.name)} does not suit."
        raise InputError.of("wrong-model", message, f"Use {quoted(models_for(target)[0])}.", target.name)
    if model.penalty is not None and not 0 < model.penalty < math.inf:
        raise InputError.of("bad-penalty", f"The penalty is {model.penalty:g}.", "Use a number above 0.")
    if not target.levels:
        return target, None
    positive = default_positive(target) if model.positive is None else model.positive
    require_choice(positive, target.levels, "class of the target")
    others = [level for level in target.levels if level != positive]
    values = (target.values == target.levels.index(positive)).astype(float)
    return Column(target.name, "flag", values, (others[0] if len(others) == 1 else "the rest", positive)), positive


def _for_target(scaling: Scaling, model: Model, target: Column) -> Scaling:
    return replace(scaling, scaler="none" if target.levels else model.target_scaler, weights={})


def fit_penalised(scaled: Floats, outcome: Floats, tuning: Positions, model: Model, classes: bool, seed: int) -> Fit:
    lasso = model.form.sparse
    return regression.penalised(scaled, outcome, tuning, lasso=lasso, classes=classes, penalty=model.penalty, seed=seed)


def _table(design: Design, ruler: Ruler, fit: Fit, original: Fit, factors: Floats, classes: bool) -> pd.DataFrame:
    unknown = np.full(len(design.terms), np.nan)
    linear = np.array([column.treatment.linear for column in ruler.columns])
    logged = np.array([c.treatment.method.linear and bool(c.treatment.log) for c in ruler.columns])
    slopes = np.where(linear, original.slopes, np.nan)
    margins = unknown if original.margins is None else original.margins
    errors = unknown if original.covariance is None else np.sqrt(np.abs(np.diag(original.covariance)[1:]))
    table = pd.DataFrame(
        {
            "scaled": fit.slopes,
            "per_unit": slopes,
            "std_error": np.where(linear, errors, np.nan),
            "low": slopes - margins,
            "high": slopes + margins,
            "per_doubling": np.where(logged, original.slopes * math.log(2), np.nan),
            "vif": factors,
        },
        index=pd.Index([term.name for term in design.terms], name="term"),
    )
    # Only quantities have units to be ranked across; a flag's step is always from no to yes.
    quantity = np.array([term.level is None for term in design.terms])
    for name in ("scaled", "per_unit"):
        table[f"{name}_rank"] = table[name].abs().where(quantity).rank(ascending=False, method="min")
    if classes:
        with np.errstate(over="ignore"):
            table["odds_ratio"] = np.exp(slopes)
    return table


def _separation_note(target: str, terms: tuple[str, ...]) -> Note:
    cause = f"{quoted(*terms)} alone gives" if terms else "Together, the features give"
    message = (
        f"{cause} {quoted(target)} away in some rows or all, so ordinary logistic regression has no finite answer. "
        "These are ridge coefficients, which have no intervals."
    )
    return Note("separation", message, "Leave it out to get them." if terms else "", "warning", target)


def _fit_notes(fit: Fit, target: str, metric: Metric, fit_score: float, disagreement: float) -> list[Note]:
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
