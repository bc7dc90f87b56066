"""How well does an equation predict rows that it has not seen?"""

from dataclasses import dataclass, replace

import numpy as np

from samescale.analyses.coefficients import MOST_TUNING_ROWS, PENALISED, Coefficients, Model, fit_penalised, outcome_of
from samescale.arrays import Floats, Positions
from samescale.notes import InputError, Note
from samescale.numerics import regression
from samescale.numerics.qr import UnitColumns
from samescale.preparing.dataset import Dataset
from samescale.preparing.design import build_design
from samescale.preparing.scoring import Trial, make_trial
from samescale.scaling.fitting import fit_column
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import Scaling


@dataclass(frozen=True, eq=False)
class HeldOut:
    score: float
    guess: float
    beats_guessing: bool
    trial: Trial


def held_out(dataset: Dataset, model: Model, scaling: Scaling, fitted: Coefficients) -> HeldOut:
    """Score the same recipe on rows it has not seen. Filling, scaling and the penalty are fitted in each split."""
    target, _ = outcome_of(dataset, model)
    if fitted.model != model.name:
        model = replace(model, name=fitted.model, penalty=None)
    classes, shaped = bool(target.levels), replace(target, values=fitted._target_ruler.reshape(target.values))
    tuned = model.name in PENALISED and model.penalty is None
    trial = make_trial(replace(dataset, target=shaped), repeats=5 if tuned else 10, metric=fitted.metric)
    design = build_design(fitted._pooling.apply(dataset), replace(scaling, weights={}), "reference", trial.rows)
    design = design.only(np.flatnonzero([term in fitted._terms for term in design.terms]))
    linear_step = replace(fitted._target_ruler.treatment, name=fitted._target_ruler.treatment.method.name)

    def predict(train: Positions, test: Positions) -> Floats:
        training, testing = design.prepared(train, test)
        if model.name == "ols":
            return _least_squares_predictions(training, trial.outcome[train], testing)
        if model.name == "logistic":
            return regression.logistic(list(map(Summary, training.T)), trial.outcome[train]).predict(testing.T)
        ruler = fit_column(target.name, Summary(trial.outcome[train]), linear_step)
        tuning = np.arange(min(len(train), MOST_TUNING_ROWS))
        fit = fit_penalised(training, ruler.apply(trial.outcome[train]), tuning, model, classes, trial.seed)
        return ruler.invert(fit.predict(testing.T))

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
    unit = UnitColumns(list(map(Summary, training.T)))
    slopes = np.linalg.lstsq(unit.matrix(), outcome - outcome.mean(), rcond=1e-10)[0]
    return np.asarray(outcome.mean() + ((testing - unit.means) / unit.lengths) @ slopes)
