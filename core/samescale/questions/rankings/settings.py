"""The settings of the Rankings page."""

from dataclasses import dataclass
from typing import Any

from samescale.preparing.fits.ranking import WAYS_TO_COMBINE
from samescale.scaling.methods import LOG_STEPS
from samescale.study.choice import Choice, Choices
from samescale.study.row_settings import RowLabel
from samescale.study.setting import ByColumn, Setting, TypedText, Weights
from samescale.study.settings import ROWS_AND_COLUMNS, scaler_options
from samescale.study.study import Study

USUAL_RULER = "minmax"
RULERS = ["none", *scaler_options("segments")]


@dataclass(frozen=True, eq=False)
class _SearchText(TypedText):
    def to_json(self, study: Study, value: str) -> str:
        """It is not handed on, as it can be a person's name."""
        return ""


def _described_directions(study: Study) -> dict[str, str]:
    """A sample's description may give them. For any other table, they are asked for."""
    lower = study.source.description.get("lower_is_better")
    if lower is None:
        return {}
    return {name: "down" if name in lower else "up" for name in study.source.features or ()}


def _usual_columns(study: Study) -> list[str]:
    """The target is often made from the other columns, so it counts only once it has a direction or a weight."""
    target = study.target() or ""
    counts = target in study[DIRECTIONS] or study[WEIGHTS].get(target)
    return [*study.numeric_features(), *([target] if counts else [])]


DIRECTIONS = ByColumn[str]("rankings.directions", _described_directions, each={"enum": ["up", "down"]})
RULER = Choice[str]("rankings.scaler", USUAL_RULER, RULERS)
WEIGHTS = Weights("rankings.weights")
LOGS = ByColumn[str]("rankings.logs", each={"enum": ["", *LOG_STEPS]})
LOW_GOALPOSTS = ByColumn[float]("rankings.low", each={"type": "number"})
HIGH_GOALPOSTS = ByColumn[float]("rankings.high", each={"type": "number"})
PILLARS = ByColumn[str]("rankings.pillars", each={"enum": ["", *"ABCDEFGH"]})
COMBINE = Choice("rankings.combine", "mean", WAYS_TO_COMBINE)
COLUMNS = Choices(
    "rankings.columns",
    _usual_columns,
    lambda study: study.columns_with("quantity", "flag"),
    follows=(*ROWS_AND_COLUMNS, DIRECTIONS, WEIGHTS),
)
SETTING_UP: tuple[Setting[Any], ...] = (
    COLUMNS,
    DIRECTIONS,
    RULER,
    WEIGHTS,
    LOGS,
    LOW_GOALPOSTS,
    HIGH_GOALPOSTS,
    PILLARS,
    COMBINE,
)
GROUP = Choice[str]("rankings.group", "", lambda study: ["", *study.columns_with("category", "flag")])
SEARCH = _SearchText("rankings.search", longest=100, about="rows")
# Each is a row's label or number. With none, the row is the runner-up, and the rival the top rows or a typical one.
ROW = RowLabel("rankings.row")
RIVAL = RowLabel("rankings.rival")
TAB = Choice(
    "rankings.tab",
    "leaders",
    {"leaders": "Who leads", "table": "Every row", "reasons": "Why this row", "influence": "What counts"},
)
