"""The model that was asked for, and the target as it sees it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from samescale.arrays import Floats, Positions
from samescale.notes import InputError, quoted, require_choice
from samescale.numerics import regression
from samescale.numerics.equations import Fit
from samescale.preparing.columns import Column
from samescale.preparing.dataset import Dataset
from samescale.preparing.defaults import default_positive

MOST_TUNING_ROWS = 5_000


@dataclass(frozen=True)
class Form:
    """A kind of regression, for a `quantity`, `classes`, or both. A `sparse` one can set a coefficient to 0."""

    name: str
    label: str
    label_for_classes: str
    quantity: bool = True
    classes: bool = True
    penalised: bool = False
    sparse: bool = False

    def suits(self, target: Column) -> bool:
        return self.classes if target.levels else self.quantity

    def named_for(self, *, classes: bool) -> str:
        return self.label_for_classes if classes else self.label


# The first that suits a target is its default.
FORMS = {
    form.name: form
    for form in (
        Form("ols", "least squares", "", classes=False),
        Form("logistic", "", "logistic", quantity=False),
        Form("ridge", "ridge", "ridge logistic", penalised=True),
        Form("lasso", "lasso", "lasso logistic", penalised=True, sparse=True),
    )
}


def models_for(target: Column) -> list[str]:
    return [name for name, form in FORMS.items() if form.suits(target)]


@dataclass(frozen=True)
class Model:
    """`penalty` is scikit-learn's alpha, or 1/C for classes. `positive` is the class whose chance is modelled.

    `references` has the level that a category's others are compared with, where that is not the commonest.
    The `key` says whose each row is: it is held constant, and its levels are not compared. With `straight_line`, a
    chance is fitted by least squares, which always has an answer and can hold any number of levels constant.
    """

    name: str = "ols"
    penalty: float | None = None
    target_scaler: str = "none"
    positive: str | None = None
    references: Mapping[str, str] = field(default_factory=dict, hash=False)
    pools_small_levels: bool = False
    key: str | None = None
    straight_line: bool = False
    spelt_out: str | None = None  # a category that gets a term for each level, however many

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
    if not np.ptp(values):
        message = (
            f"{quoted(target.name)} is {quoted(positive)} in {'all' if values[0] else 'none'} of the rows "
            "that can be used."
        )
        raise InputError.of("no-whole-rows", message, "Leave out the column whose gaps or weights remove the others.")
    return Column(target.name, "flag", values, (others[0] if len(others) == 1 else "the rest", positive)), positive


def fit_penalised(
    scaled: Floats, outcome: Floats, tuning: Positions, model: Model, classes: bool, seed: int, weights: Floats | None
) -> Fit:
    lasso = model.form.sparse
    return regression.penalised(
        scaled,
        outcome,
        tuning,
        lasso=lasso,
        classes=classes,
        penalty=model.penalty,
        seed=seed,
        weights=None if weights is None else weights / weights.mean(),
    )
