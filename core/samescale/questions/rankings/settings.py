"""The settings of the Rankings page."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from samescale.questions.rankings.former_index import with_index_as_ranking
from samescale.questions.rankings.setup import WAYS_TO_COMBINE
from samescale.scaling.methods import LOG_STEPS
from samescale.study.choice import Choice
from samescale.study.setting import ByColumn, TypedText, Weights
from samescale.study.settings import SCALER, scaler_options
from samescale.study.study import Study

RULERS = ["none", *scaler_options("segments")]


@dataclass(frozen=True, eq=False)
class _Directions(ByColumn[str]):
    def upgraded(self, study: Study, stored: Mapping[str, Any]) -> Mapping[str, Any]:
        return with_index_as_ranking(study, stored)


def _described_directions(study: Study) -> dict[str, str]:
    """A sample's description may give them. For any other table, they are asked for."""
    lower = study.source.description.get("lower_is_better")
    if lower is None:
        return {}
    return {name: "down" if name in lower else "up" for name in study.source.features or ()}


def _usual_ruler(study: Study) -> str:
    return chosen if (chosen := study.stored(SCALER)) and chosen in RULERS else "minmax"


# This comes first, as it turns what an earlier release stored into those below.
DIRECTIONS = _Directions("rankings.directions", _described_directions, each={"enum": ["up", "down"]})
RULER = Choice[str]("rankings.scaler", _usual_ruler, RULERS)
WEIGHTS = Weights("rankings.weights")
LOGS = ByColumn[str]("rankings.logs", each={"enum": ["", *LOG_STEPS]})
LOW_GOALPOSTS = ByColumn[float]("rankings.low", each={"type": "number"})
HIGH_GOALPOSTS = ByColumn[float]("rankings.high", each={"type": "number"})
PILLARS = ByColumn[str]("rankings.pillars", each={"enum": ["", *"ABCDEFGH"]})
COMBINE = Choice("rankings.combine", "mean", WAYS_TO_COMBINE)
GROUP = Choice[str]("rankings.group", "", lambda study: ["", *study.columns_with("category", "flag")])
SEARCH = TypedText("rankings.search", longest=100, about="rows")
# Each is a row's label or number. With none, the row is the runner-up and the rival a typical row.
ROW = TypedText("rankings.row", longest=1_000, about="rows")
RIVAL = TypedText("rankings.rival", longest=1_000, about="rows")
