"""The settings of the Coefficients page."""

from collections.abc import Sequence

from samescale.display.numbers import capitalised
from samescale.preparing.columns import Column
from samescale.preparing.defaults import default_positive
from samescale.questions.coefficients.forms import FORMS, models_for
from samescale.reading.typed import Limits
from samescale.study.choice import Choice, Choices
from samescale.study.setting import Number, Toggle
from samescale.study.settings import LOGS
from samescale.study.study import Study


def _target(study: Study) -> Column:
    return study.dataset(for_model=True).require_target()


def _models(study: Study) -> dict[str, str]:
    target = _target(study)
    return {name: capitalised(FORMS[name].named_for(classes=bool(target.levels))) for name in models_for(target)}


def _classes_in_the_table(study: Study) -> Sequence[str]:
    target = study.target()
    return study.store().get(target, study.roles()[target]).levels if target else ()


MODEL = Choice("coefficients.model", "ols", list(FORMS), offered=_models)
# The column that the headline speaks of. With none, it is the one with the strongest association.
ASKED_ABOUT = Choice[str](
    "coefficients.focus",
    "",
    lambda study: ["", *study.plan().features],
    offered=lambda study: ["", *(column.name for column in study.dataset(for_model=True).features)],
)
# A member for each column.
STEP = Number("coefficients.step.", 1.0)
MODELLED_CLASS = Choice[str](
    "coefficients.class",
    lambda study: default_positive(_target(study)),
    _classes_in_the_table,
    offered=lambda study: _target(study).levels,
)
LOGGED_FEATURES = Choices(
    "coefficients.logged",
    [],
    Study.numeric_features,
    offered=lambda study: [column.name for column in study.dataset(for_model=True).quantities],
)
TARGET_LOG = Choice("coefficients.target_log", "", LOGS)
SCALE_THE_TARGET = Toggle("coefficients.target_scaled")
OWN_PENALTY = Toggle("coefficients.override")
# A member for each model, target and scaler, since a penalty means nothing for another.
PENALTY = Number("coefficients.penalty.", 1.0, Limits(0, above=True))
