"""The settings of the Neighbours page."""

import pandas as pd

from samescale.preparing.guesses.likely_dependence import repeating_key
from samescale.preparing.models.neighbour_scores import USUAL_K
from samescale.questions.neighbours.opening import OpeningView, opening_view
from samescale.questions.neighbours.peers.wording import WAYS
from samescale.study.choice import Choice, Choices
from samescale.study.row_settings import RowLabel, RowPlace, RowPlaces, TypedRow
from samescale.study.setting import Toggle, TypedText, Weights, WholeNumber
from samescale.study.settings import LOGS, ROWS_AND_COLUMNS
from samescale.study.study import Study

_FACTORS = {0.001: "÷ 1,000", 0.01: "÷ 100", 1.0: "As they are", 100.0: "× 100", 1000.0: "× 1,000"}
_RULERS = {"best": "The simplest good one", **{str(way): label for way, label in WAYS.items()}}
_GLANCE = 20_000


def opening(study: Study) -> OpeningView:
    return study.run(opening_view, study.dataset().with_gaps, study.run)


def _repeating(frame: pd.DataFrame) -> list[str]:
    glance = frame.iloc[:_GLANCE]
    return [str(name) for name, values in glance.items() if 1 < values.nunique() <= 0.75 * values.count()]


def _columns_that_repeat(study: Study) -> list[str]:
    """Whatever their roles, but with the quantities last."""
    roles = study.roles()
    names = {*study.run(_repeating, study.table().frame), *study.columns_with("category", "flag")}
    return sorted((name for name in roles if name in names), key=lambda name: roles[name] == "quantity")


def _measures(study: Study) -> list[str]:
    two_sided = (
        name for name in study.columns_with("category") if study.run(_has_two_levels, study.table().frame, name)
    )
    return ["", *study.columns_with("quantity", "flag"), *two_sided]


def _has_two_levels(frame: pd.DataFrame, name: str) -> bool:
    return bool(frame[name].iloc[:_GLANCE].nunique() <= 2 == frame[name].nunique())


def _usual_measure(study: Study) -> str:
    return target if (target := study.target()) and target in _measures(study) else ""


def _rulers(study: Study) -> dict[str, str]:
    adjustable = study.roles().get(study[MEASURE]) == "quantity"
    return {way: label for way, label in _RULERS.items() if way != "adjusted" or adjustable}


TYPING_A_ROW = Choice("neighbours.typing", False, {False: "A row", True: "A new row"})
ROW = RowPlace(
    "neighbours.row",
    lambda study: int(study.dataset().positions[opening(study).row]),
    follows=ROWS_AND_COLUMNS,
    check=lambda study, place: place < len(study.table().frame),
)
# In a table too long for a list of rows.
ROW_LABEL = RowLabel("neighbours.row.label")
NEW_ROW = TypedRow.named("neighbours.typed")
NEIGHBOUR_COUNT = WholeNumber(
    "neighbours.k", USUAL_K, 1, 25, most_offered=lambda study: len(study.dataset()) - 1, about="any table"
)
CHANGED_COLUMN = Choice[str](
    "neighbours.units",
    lambda study: opening(study).axes[-1],
    Study.numeric_features,
    follows=ROWS_AND_COLUMNS,
    offered=lambda study: [column.name for column in study.dataset().require_quantities()],
)
FACTOR = Choice("neighbours.factor", 1.0, _FACTORS)
LOG_FIRST = Choice("neighbours.log", "", LOGS)
WEIGHTS = Weights("neighbours.weights")
AXES = Choices(
    "neighbours.axes",
    lambda study: opening(study).axes,
    Study.numeric_features,
    follows=ROWS_AND_COLUMNS,
    offered=lambda study: [column.name for column in study.dataset().features if column.role != "category"],
    most=2,
)
SAME_GROUP = Choice[str](
    "neighbours.group", "", lambda study: ["", *study.roles()], offered=lambda study: ["", *_columns_that_repeat(study)]
)
TYPED_GROUP = TypedText("neighbours.typed_group", longest=1_000, about="rows")
ZOOM = Toggle("neighbours.zoom", True)
MEASURE = Choice[str](
    "neighbours.measure",
    _usual_measure,
    lambda study: ["", *study.roles()],
    offered=_measures,
    follows=ROWS_AND_COLUMNS,
)
PEER_COUNT = WholeNumber(
    "neighbours.peers", 10, 1, 50, most_offered=lambda study: len(study.dataset()) - 1, about="any table"
)
RULER = Choice[str]("neighbours.ruler", "best", _RULERS, offered=_rulers)
OWN_KEY = Choice[str](
    "neighbours.key",
    lambda study: study.run(repeating_key, study.dataset()) or "",
    lambda study: ["", *study.roles()],
    offered=lambda study: ["", *_columns_that_repeat(study)],
    follows=ROWS_AND_COLUMNS,
)
# A member for each row whose peers were edited.
STRUCK = RowPlaces("neighbours.struck.")
PINNED = RowPlaces("neighbours.pinned.")
TAB = Choice(
    "neighbours.tab",
    "row",
    {"row": "Raw and scaled", "peers": "One against its peers", "all": "Every row", "table": "What scaling is worth"},
)
