"""The settings of the equation, which Coefficients explains, Leakage audits and a recipe stores."""

from collections.abc import Sequence

from samescale.display.numbers import capitalised
from samescale.equation.model import FORMS, models_for
from samescale.preparing.columns import MOST_LEVELS, Column
from samescale.preparing.dataset import Dataset
from samescale.preparing.defaults import default_positive
from samescale.preparing.plan import FEATURE_ROLES
from samescale.reading.typed import Limits
from samescale.study.choice import Choice, Choices
from samescale.study.setting import Number, Toggle, TypedText
from samescale.study.settings import COLUMN_ROLES, LOGS, ROWS_AND_COLUMNS, SCALING, TARGET
from samescale.study.study import Study

INDEPENDENT = "independent"
BY_CLUSTER = "cluster:"
BY_TIME = "time:"


def _target(study: Study) -> Column:
    return study.dataset(for_model=True).require_target()


def _models(study: Study) -> dict[str, str]:
    target = _target(study)
    return {name: capitalised(FORMS[name].named_for(classes=bool(target.levels))) for name in models_for(target)}


def _classes_in_the_table(study: Study) -> Sequence[str]:
    target = study.target()
    return study.store().get(target, study.roles()[target]).levels if target else ()


def _categories_and_keys(study: Study) -> list[str]:
    return study.columns_with("flag", "category", "identifier")


def _other_categories(study: Study) -> list[str]:
    """Those that are not among the features of every page."""
    return [name for name in _categories_and_keys(study) if name not in (study.target(), *study.plan().features)]


def _usual_categories(study: Study) -> list[str]:
    chosen = study[ROWS_ARE]
    key = chosen.removeprefix(BY_CLUSTER) if chosen.startswith(BY_CLUSTER) else None
    return study.run(_worth_offering, study.dataset(for_model=True), key)


def _worth_offering(dataset: Dataset, key: str | None) -> list[str]:
    """Flags, categories of a readable number of levels, and the key if most rows have another of the same."""
    plan = dataset.plan
    names = [name for name in plan.roles if plan.roles[name] in ("flag", "category") or name == key]
    columns = (dataset.category(name) for name in names if name not in (plan.target, *plan.features))
    return [
        own.name for own in columns if 2 <= len(own.levels) <= (len(dataset) / 2 if own.name == key else MOST_LEVELS)
    ]


def _ways_rows_depend(study: Study) -> dict[str, str]:
    roles = study.roles()
    groups = [name for name in study.split_columns("group") if roles[name] not in ("flag", "date")]
    return {
        INDEPENDENT: "Independent",
        **{BY_TIME + name: f"In the order of {name}" for name in study.columns_with("date")},
        **{BY_CLUSTER + name: f"Repeated within {name}" for name in groups},
        **{BY_TIME + name: f"In the order of {name}" for name in study.split_columns("time")},
    }


def _dependence_found(study: Study) -> str:
    found = study.dependence().found
    if found.cluster is not None:
        return BY_CLUSTER + found.cluster
    return BY_TIME + found.time[0] if found.time else INDEPENDENT


ROWS_ARE = Choice[str]("coefficients.rows", _dependence_found, _ways_rows_depend, follows=ROWS_AND_COLUMNS)
# On offer to the equation, beside the features of every page.
CATEGORIES = Choices(
    "coefficients.categories",
    _usual_categories,
    _categories_and_keys,
    offered=_other_categories,
    follows=(*ROWS_AND_COLUMNS, ROWS_ARE),
)
# Those on offer that the equation takes, even where it would have left them out.
KEPT = Choices("coefficients.kept", [], lambda study: study.columns_with(*FEATURE_ROLES, "identifier"))
ROW_WEIGHTS = Choice[str](
    "coefficients.weights",
    "",
    lambda study: ["", *study.columns_with("quantity")],
    offered=lambda study: ["", *(name for name in study.columns_with("quantity") if name != study.target())],
)
# A member for each category.
REFERENCE = TypedText("coefficients.reference.", longest=1_000)
MODEL = Choice("coefficients.model", "ols", list(FORMS), offered=_models, follows=(TARGET, COLUMN_ROLES))
MODELLED_CLASS = Choice[str](
    "coefficients.class",
    lambda study: default_positive(_target(study)),
    _classes_in_the_table,
    offered=lambda study: _target(study).levels,
    follows=ROWS_AND_COLUMNS,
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
EQUATION = (
    *ROWS_AND_COLUMNS,
    *SCALING,
    CATEGORIES,
    KEPT,
    ROW_WEIGHTS,
    MODEL,
    LOGGED_FEATURES,
    TARGET_LOG,
    SCALE_THE_TARGET,
)
# A member for each model, target and scaler, since a penalty means nothing for another.
PENALTY = Number("coefficients.penalty.", 1.0, Limits(0, above=True), follows=EQUATION)
