"""The settings of the Coefficients page."""

from collections.abc import Sequence

from samescale.display.numbers import capitalised
from samescale.preparing.columns import Column
from samescale.preparing.defaults import default_positive
from samescale.questions.coefficients.default_categories import default_categories
from samescale.questions.coefficients.forms import FORMS, models_for
from samescale.reading.typed import Limits
from samescale.study.choice import Choice, Choices
from samescale.study.row_settings import RowLabel, TypedRow
from samescale.study.setting import Number, Toggle, TypedText
from samescale.study.settings import COLUMN_ROLES, LOGS, ROWS_AND_COLUMNS, SCALING, TARGET, UNITS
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


def _other_categories(study: Study) -> list[str]:
    """Those that are not among the features of every page."""
    return [
        name for name in study.columns_with("flag", "category") if name not in (study.target(), *study.plan().features)
    ]


def _usual_categories(study: Study) -> list[str]:
    return study.run(default_categories, study.dataset(for_model=True), study.dependence().found.cluster)


def _columns_of_the_model(study: Study) -> list[str]:
    return [column.name for column in study.dataset(for_model=True).features] + study[CATEGORIES]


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


CATEGORIES = Choices(
    "coefficients.categories",
    _usual_categories,
    lambda study: study.columns_with("flag", "category"),
    offered=_other_categories,
    follows=ROWS_AND_COLUMNS,
)
# A member for each category.
REFERENCE = TypedText("coefficients.reference.", longest=1_000)
ROWS_ARE = Choice[str]("coefficients.rows", _dependence_found, _ways_rows_depend, follows=ROWS_AND_COLUMNS)
AS_ODDS = Choice("coefficients.odds", False, {False: "Chance", True: "Odds"}, about="any table")
# A row's label or number. With none, the what-if starts from a typical row.
STARTING_ROW = RowLabel("coefficients.start")
CHANGED_ROW = TypedRow.named("coefficients.changed")
MODEL = Choice("coefficients.model", "ols", list(FORMS), offered=_models, follows=(TARGET, COLUMN_ROLES))
# The column that the headline speaks of. With none, it is the one with the strongest association.
ASKED_ABOUT = Choice[str](
    "coefficients.focus",
    "",
    lambda study: ["", *study.possible_features()],
    offered=lambda study: ["", *_columns_of_the_model(study)],
)
# A member for each column.
STEP = Number("coefficients.step.", 1.0, follows=(*ROWS_AND_COLUMNS, UNITS))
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
_EQUATION = (*ROWS_AND_COLUMNS, *SCALING, CATEGORIES, MODEL, LOGGED_FEATURES, TARGET_LOG, SCALE_THE_TARGET)
# A member for each model, target and scaler, since a penalty means nothing for another.
PENALTY = Number("coefficients.penalty.", 1.0, Limits(0, above=True), follows=_EQUATION)
GROUPS = Choice[str](
    "coefficients.groups",
    "",
    lambda study: study.columns_with("category", "flag", "identifier"),
    follows=(*_EQUATION, ASKED_ABOUT),
)
