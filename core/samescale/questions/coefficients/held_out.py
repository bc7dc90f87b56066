"""How well does an equation predict rows that it has not seen?"""

from dataclasses import dataclass, replace

import numpy as np

from samescale.arrays import Floats, Positions
from samescale.notes import InputError, Note
from samescale.numerics import regression
from samescale.numerics.qr import Factored
from samescale.preparing.dataset import Dataset
from samescale.preparing.design import build_design
from samescale.preparing.scoring import Scoring, make_scoring
from samescale.questions.coefficients.analysis import FittedEquation
from samescale.questions.coefficients.model import MOST_TUNING_ROWS, Model, fit_penalised, outcome_of
from samescale.scaling.fitting import fit_column
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import Scaling


@dataclass(frozen=True, eq=False)
class HeldOut:
    score: float
    guess: float
    beats_guessing: bool
    scoring: Scoring


def held_out(dataset: Dataset, model: Model, scaling: Scaling, fitted: FittedEquation) -> HeldOut:
    """Score the same recipe on rows it has not seen. Filling, scaling and the penalty are fitted in each split."""
    target, _ = outcome_of(dataset, model)
    if fitted.model != model.name:
        model = replace(model, name=fitted.model, penalty=None)
    classes = bool(target.levels)
    shaped = replace(target, values=fitted.target_ruler.reshape(target.values))
    tuned = model.form.penalised and model.penalty is None
    scoring = make_scoring(replace(dataset, target=shaped), repeats=5 if tuned else 10, metric=fitted.metric)
    design = build_design(fitted.pooling.apply(dataset), replace(scaling, weights={}), "reference", scoring.rows)
    design = design.only(np.flatnonzero([term in fitted.terms for term in design.terms]))
    linear_step = replace(fitted.target_ruler.treatment, name=fitted.target_ruler.treatment.method.name)

    def predict(train: Positions, test: Positions) -> Floats:
        training, testing = design.prepared(train, test)
        if not model.form.penalised:
            if classes:
                return regression.logistic(list(map(Summary, training.T)), scoring.outcome[train]).predict(testing.T)
            return _least_squares_predictions(training, scoring.outcome[train], testing)
        ruler = fit_column(target.name, Summary(scoring.outcome[train]), linear_step)
        tuning = np.arange(min(len(train), MOST_TUNING_ROWS))
        fit = fit_penalised(training, ruler.apply(scoring.outcome[train]), tuning, model, classes, scoring.seed)
        return ruler.invert(fit.predict(testing.T))

    sides = scoring.guesses, scoring.scores(predict)
    # As ratios of error: with a long tail, guessing's error varies so much between folds that no difference is clear.
    judged = sides if classes else [-np.log(np.maximum(1 - scores, 1e-12)) for scores in sides]
    return HeldOut(float(sides[1].mean()), scoring.guess, scoring.compare(*judged).verdict == "higher", scoring)


def held_out_or_reason(dataset: Dataset, model: Model, scaling: Scaling, fitted: FittedEquation) -> HeldOut | Note:
    """A table too small to hold rows out still has an equation to show."""
    try:
        return held_out(dataset, model, scaling, fitted)
    except InputError as error:
        return replace(error.note, severity="info")


def _least_squares_predictions(training: Floats, outcome: Floats, testing: Floats) -> Floats:
    """A split can make a rare level constant, so this takes the shortest solution instead of refusing."""
    target = Summary(outcome)
    factored = Factored.of([*map(Summary, training.T), target])
    slopes = factored.shortest_slopes() * target.sd(0) * np.sqrt(target.count) / factored.lengths[:-1]
    return np.asarray(target.mean + (testing - factored.means[:-1]) @ slopes)
