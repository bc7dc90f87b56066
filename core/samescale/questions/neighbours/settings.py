"""The settings of the Neighbours page."""

from samescale.preparing.models.neighbour_scores import USUAL_K
from samescale.questions.neighbours.map_window import OpeningView, opening_view
from samescale.study.choice import Choice, Choices
from samescale.study.row_settings import RowLabel, RowPlace, TypedRow
from samescale.study.setting import Toggle, Weights, WholeNumber
from samescale.study.settings import LOGS, ROWS_AND_COLUMNS
from samescale.study.study import Study

_FACTORS = {0.001: "÷ 1,000", 0.01: "÷ 100", 1.0: "As they are", 100.0: "× 100", 1000.0: "× 1,000"}


def opening(study: Study) -> OpeningView:
    return study.run(opening_view, study.dataset(), study.run)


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
SAME_GROUP = Choice[str]("neighbours.group", "", lambda study: ["", *study.columns_with("category", "flag")])
ZOOM = Toggle("neighbours.zoom", True)
CHECK_A_LARGE_TABLE = Toggle("neighbours.whole")
