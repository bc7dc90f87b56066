"""What do the coefficients mean in real units?"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samescale.analyses import regression
from samescale.analyses.collinearity import unit_columns
from samescale.analyses.columns import Column
from samescale.analyses.dataset import Dataset, prepare
from samescale.analyses.design import Design, build_design
from samescale.analyses.plan import Missing, make_plan, with_text_names
from samescale.analyses.regression import Fit
from samescale.analyses.scoring import Metric, Trial, make_trial, score
from samescale.analyses.terms import inflation_factors, overlap_notes, separable_terms, separating_terms, varying_terms
from samescale.notes import InputError, Note, quoted, require_choice
from samescale.reading.roles import Role
from samescale.scaling.fitting import fit_column, fit_ruler
from samescale.scaling.ruler import ColumnRuler, Ruler
from samescale.scaling.summary import Floats, Positions
from samescale.scaling.treatment import ScalerChoice, Scaling

MODELS = ("ols", "ridge", "lasso", "logistic")
PENALISED = ("ridge", "lasso")
# The two equations agree when no prediction differs by more than this share of the predictions' size.
AGREEMENT = 1e-6


@dataclass(frozen=True)
class Model:
    """`penalty` is scikit-learn's alpha, or 1/C for classes. `positive` is the class whose odds are modelled."""

    name: str = "ols"
    penalty: float | None = None
    target_scaler: str = "none"
    positive: str | None = None


@dataclass(frozen=True, eq=False)
class Coefficients:
    """`table` is indexed by term. `intercept` and the per-unit figures are in original units.

    "std_error" is classical; "low" and "high" bound the 95% interval of "per_unit", and are NaN for a
    penalised fit. A logged term has "per_doubling" and no "per_unit". For classes all are log-odds, and for
    a logged target they are changes in its log. `disagreement` is the largest difference between the two
    equations' predictions, as a share of their size.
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
    _design: Design
    _ruler: Ruler
    _target_ruler: ColumnRuler
    _positive: str | None
    _separating: tuple[str, ...]
    _original: Fit
    _scaled: Fit


@dataclass(frozen=True, eq=False)
class HeldOut:
    score: float
    guess: float
    beats_guessing: bool
    trial: Trial


def explain_coefficients(
    frame: pd.DataFrame,
    target: str,
    features: Sequence[str] | None = None,
    scaler: ScalerChoice = "standard",
    model: str = "ols",
    *,
    penalty: float | None = None,
    target_scaler: str = "none",
    positive: str | None = None,
    ddof: int = 1,
    feature_range: tuple[float, float] = (0.0, 1.0),
    roles: Mapping[str, Role] | None = None,
    missing: Missing = "fill",
    seed: int = 0,
) -> Coefficients:
    """Fit on scaled columns and restate the equation: slope per unit = scaled slope / spread.

    `model` is "ols", "ridge", "lasso" or "logistic". Ridge and lasso are logistic when the target is a class.
    """
    frame = with_text_names(frame)
    require_choice(missing, ("fill", "drop"), "missing-value policy")
    if str(target) in frame.columns and pd.api.types.is_numeric_dtype(outcome := frame[str(target)]):
        if model == "ols" and outcome.nunique() > 1:
            roles = {str(target): "quantity", **(roles or {})}
        elif model == "logistic" and outcome.nunique() == 2:
            roles = {str(target): "flag", **(roles or {})}
    scaling = Scaling(scaler, ddof, feature_range)
    plan = make_plan(
        frame,
        features=features,
        target=target,
        roles=roles,
        missing=missing,
        scaling=scaling,
        seed=seed,
        for_equation=True,
    )
    chosen = Model(model, penalty, target_scaler, None if positive is None else str(positive))
    return explain(prepare(frame, plan, for_model=True), chosen, scaling)


def models_for(target: Column) -> tuple[str, ...]:
    return ("logistic" if target.levels else "ols", *PENALISED)


def explain(dataset: Dataset, model: Model, scaling: Scaling) -> Coefficients:
    target, positive = _outcome(dataset, model)
    target_ruler = fit_column(target.name, target.summary, _for_target(scaling, model, target).treatment(target.name))
    asked = [dataset.treatment(column, scaling).method for column in dataset.features]
    if unsuited := [m for m in asked if m.row_wise] or [m for m in [target_ruler.treatment.method] if not m.linear]:
        message = f"An equation cannot be restated in original units after {quoted(unsuited[0].label)}."
        raise InputError.of("wrong-scaler", message, "Use a linear scaler, with or without a log.")
    outcome = target_ruler.apply(target.values)
    design = varying_terms(build_design(dataset.filled, replace(scaling, weights={}), "reference"))
    ruler = design.fit_ruler(design.matrix)
    scaled = ruler.apply(design.matrix)
    notes = [*dataset.notes, *design.notes, *ruler.notes, *target_ruler.notes]
    factors = np.full(len(design.terms), np.nan)
    if model.name not in PENALISED:
        kept, merged = separable_terms(design, scaled)
        if merged:
            design, ruler, scaled = (
                design.only(kept),
                Ruler(tuple(ruler.columns[j] for j in kept)),
                scaled[:, kept],
            )
        factors = inflation_factors(scaled)
        notes += (*merged, *overlap_notes(design, factors))
    fit = _fit(scaled, outcome, model, bool(positive), dataset.plan.seed)
    separating = separating_terms(design, outcome) if positive else ()
    if model.name == "logistic" and regression.separated(scaled, outcome, fit):
        model = replace(model, name="ridge", penalty=None)
        fit = _fit(scaled, outcome, model, True, dataset.plan.seed)
        notes.append(_separation_note(target.name, separating))
    original = per_unit(fit, ruler, target_ruler)
    metric: Metric = "AUC" if positive else "R²"
    fit_score = float(score(metric, [outcome], [fit.predict(scaled)], outcome.var())[0])
    disagreement = _disagreement(design, ruler, target_ruler, fit.predict(scaled), original)
    notes += _fit_notes(fit, target.name, metric, fit_score, disagreement)
    return Coefficients(
        table=_table(design, ruler, fit, original, factors, bool(positive)),
        intercept=original.intercept,
        scaled_intercept=fit.intercept,
        model=model.name,
        penalty=fit.penalty,
        metric=metric,
        fit_score=fit_score,
        disagreement=disagreement,
        rows=len(dataset),
        notes=tuple(dict.fromkeys(notes)),
        _design=design,
        _ruler=ruler,
        _target_ruler=target_ruler,
        _positive=positive,
        _separating=separating,
        _original=original,
        _scaled=fit,
    )


def per_unit(fit: Fit, ruler: Ruler, target: ColumnRuler) -> Fit:
    """Restate a fit on scaled columns and a scaled target in the units they had before the linear step."""
    slopes = np.array([column.slope for column in ruler.columns])
    fit = regression.restate(fit, slopes, np.array([c.offset - c.centre * c.slope for c in ruler.columns]))
    return replace(
        fit,
        intercept=(fit.intercept - target.offset) / target.slope + target.centre,
        slopes=fit.slopes / target.slope,
        covariance=None if fit.covariance is None else fit.covariance / target.slope**2,
        reach=None if fit.reach is None else fit.reach / target.slope,
    )


def held_out(dataset: Dataset, model: Model, scaling: Scaling, fitted: Coefficients) -> HeldOut:
    """Score the same recipe on rows it has not seen. Filling, scaling and the penalty are fitted in each split."""
    target, _ = _outcome(dataset, model)
    if fitted.model != model.name:
        model = replace(model, name=fitted.model, penalty=None)
    classes, shaped = bool(target.levels), replace(target, values=fitted._target_ruler.reshape(target.values))
    tuned = model.name in PENALISED and model.penalty is None
    trial = make_trial(replace(dataset, target=shaped), repeats=5 if tuned else 10, metric=fitted.metric)
    design = build_design(dataset, replace(scaling, weights={}), "reference", trial.rows)
    design = design.only(np.flatnonzero([term in fitted._design.terms for term in design.terms]))
    linear_step = replace(fitted._target_ruler.treatment, name=fitted._target_ruler.treatment.method.name)

    def predict(train: Positions, test: Positions) -> Floats:
        training, testing = design.prepared(train, test)
        if model.name == "ols":
            return _least_squares_predictions(training, trial.outcome[train], testing)
        ruler = fit_ruler([target.name], trial.outcome[train, None], [linear_step]).columns[0]
        return ruler.invert(
            _fit(training, ruler.apply(trial.outcome[train]), model, classes, trial.seed).predict(testing)
        )

    sides = trial.guesses, trial.scores(predict)
    # As ratios of error: with a long tail, guessing's error varies so much between folds that no difference is clear.
    judged = sides if classes else [-np.log(np.maximum(1 - scores, 1e-12)) for scores in sides]
    return HeldOut(float(sides[1].mean()), trial.guess, trial.compare(*judged).verdict == "higher", trial)


def held_out_or_reason(dataset: Dataset, model: Model, scaling: Scaling, fitted: Coefficients) -> HeldOut | Note:
    try:
        return held_out(dataset, model, scaling, fitted)
    except InputError as error:
        return replace(error.note, severity="info")


def _least_squares_predictions(training: Floats, outcome: Floats, testing: Floats) -> Floats:
    """A split can make a rare level constant, so this takes the shortest solution instead of refusing."""
    unit, means, lengths = unit_columns(training)
    slopes = np.linalg.lstsq(unit, outcome - outcome.mean(), rcond=1e-10)[0]
    return np.asarray(outcome.mean() + ((testing - means) / lengths) @ slopes)


def _outcome(dataset: Dataset, model: Model) -> tuple[Column, str | None]:
    """The target as numbers. Classes become one class against the rest."""
    require_choice(model.name, MODELS, "model")
    target = dataset.require_target()
    if model.name not in models_for(target):
        kind = "holds classes" if target.levels else "is a quantity"
        message = f"The target {quoted(target.name)} {kind}, which the model {quoted(model.name)} does not suit."
        raise InputError.of("wrong-model", message, f"Use {quoted(models_for(target)[0])}.", target.name)
    if model.penalty is not None and not 0 < model.penalty < math.inf:
        raise InputError.of("bad-penalty", f"The penalty is {model.penalty:g}.", "Use a number above 0.")
    if not target.levels:
        return target, None
    positive = model.positive or default_positive(target)
    require_choice(positive, target.levels, "class of the target")
    others = [level for level in target.levels if level != positive]
    values = (target.values == target.levels.index(positive)).astype(float)
    return Column(target.name, "flag", values, (others[0] if len(others) == 1 else "the rest", positive)), positive


def default_positive(target: Column) -> str:
    """A flag's 'yes', the rarer of two classes, or the commonest of many."""
    return target.levels[1 if len(target.levels) == 2 else 0]


def _for_target(scaling: Scaling, model: Model, target: Column) -> Scaling:
    return replace(scaling, scaler="none" if target.levels else model.target_scaler, weights={})


def _fit(scaled: Floats, outcome: Floats, model: Model, classes: bool, seed: int) -> Fit:
    if model.name in PENALISED:
        lasso = model.name == "lasso"
        return regression.penalised(scaled, outcome, lasso=lasso, classes=classes, penalty=model.penalty, seed=seed)
    return (regression.logistic if classes else regression.least_squares)(scaled, outcome)


def _disagreement(design: Design, ruler: Ruler, target: ColumnRuler, from_scaled: Floats, original: Fit) -> float:
    predictions = np.full(len(from_scaled), original.intercept)
    for column, values, slope in zip(ruler.columns, design.matrix.T, original.slopes, strict=True):
        predictions += slope * column.reshape(values)
    expected = (from_scaled - target.offset) / target.slope + target.centre
    return float(np.abs(predictions - expected).max() / (np.abs(expected).max() or 1))


def _table(design: Design, ruler: Ruler, fit: Fit, original: Fit, factors: Floats, classes: bool) -> pd.DataFrame:
    unknown = np.full(len(design.terms), np.nan)
    linear = np.array([column.treatment.linear for column in ruler.columns])
    logged = np.array([c.treatment.method.linear and bool(c.treatment.log) for c in ruler.columns])
    slopes = np.where(linear, original.slopes, np.nan)
    reach = unknown if original.reach is None else original.reach
    errors = unknown if original.covariance is None else np.sqrt(np.abs(np.diag(original.covariance)[1:]))
    table = pd.DataFrame(
        {
            "scaled": fit.slopes,
            "per_unit": slopes,
            "std_error": np.where(linear, errors, np.nan),
            "low": slopes - reach,
            "high": slopes + reach,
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
