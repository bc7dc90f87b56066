"""The settings of the Neighbours page."""

import sys

from samescale.questions.neighbours.map_window import OpeningView, opening_view
from samescale.study.choice import Choice, Choices
from samescale.study.new_row_setting import TypedRow
from samescale.study.setting import Toggle, TypedText, Weights, WholeNumber
from samescale.study.settings import LOGS
from samescale.study.study import Study

_FACTORS = {0.001: "÷ 1,000", 0.01: "÷ 100", 1.0: "As they are", 100.0: "× 100", 1000.0: "× 1,000"}


def opening(study: Study) -> OpeningView:
    return study.run(opening_view, study.dataset(), study.run)


TYPING_A_ROW = Choice("neighbours.typing", False, {False: "A row", True: "A new row"})
# By place in the file, which stays the same when other rows are dropped.
ROW = WholeNumber(
    "neighbours.row",
    lambda study: int(study.dataset().positions[opening(study).row]),
    0,
    sys.maxsize,
    about="rows",
    check=lambda study, place: place < len(study.table().frame),
)
# In a table too long for a list of rows.
ROW_LABEL = TypedText("neighbours.row.label", longest=1_000, about="rows")
NEW_ROW = TypedRow.named("neighbours.typed")
NEIGHBOUR_COUNT = WholeNumber(
    "neighbours.k", 5, 1, 25, most_offered=lambda study: len(study.dataset()) - 1, about="any table"
)
CHANGED_COLUMN = Choice[str](
    "neighbours.units",
    lambda study: opening(study).axes[-1],
    Study.numeric_features,
    offered=lambda study: [column.name for column in study.dataset().require_quantities()],
)
FACTOR = Choice("neighbours.factor", 1.0, _FACTORS)
LOG_FIRST = Choice("neighbours.log", "", LOGS)
WEIGHTS = Weights("neighbours.weights")
AXES = Choices(
    "neighbours.axes",
    lambda study: opening(study).axes,
    Study.numeric_features,
    offered=lambda study: [column.name for column in study.dataset().features if column.role != "category"],
    most=2,
)
SAME_GROUP = Choice[str]("neighbours.group", "", lambda study: ["", *study.columns_with("category", "flag")])
ZOOM = Toggle("neighbours.zoom", True)
CHECK_A_LARGE_TABLE = Toggle("neighbours.whole")
