"""The model that was asked for, and the target as it sees it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from samescale.arrays import Floats, Positions
from samescale.notes import InputError, quoted, require_choice
from samescale.numerics import regression
from samescale.numerics.equations import Fit
from samescale.preparing.columns import Column
from samescale.preparing.dataset import Dataset
from samescale.preparing.defaults import default_positive
from samescale.questions.coefficients.forms import FORMS, Form, models_for

MOST_TUNING_ROWS = 5_000


@dataclass(frozen=True)
class Model:
    """`penalty` is scikit-learn's alpha, or 1/C for classes. `positive` is the class whose chance is modelled.

    `references` has the level that a category's others are compared with, where that is not the commonest.
    """

    name: str = "ols"
    penalty: float | None = None
    target_scaler: str = "none"
    positive: str | None = None
    references: Mapping[str, str] = field(default_factory=dict, hash=False)
    pools_small_levels: bool = False

    @property
    def form(self) -> Form:
        require_choice(self.name, FORMS, "model")
        return FORMS[self.name]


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


def fit_penalised(scaled: Floats, outcome: Floats, tuning: Positions, model: Model, classes: bool, seed: int) -> Fit:
    lasso = model.form.sparse
    return regression.penalised(scaled, outcome, tuning, lasso=lasso, classes=classes, penalty=model.penalty, seed=seed)
