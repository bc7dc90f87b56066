"""The settings of the Segments page."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from samescale.preparing.dataset import Dataset
from samescale.preparing.fits.segments import draw_sample, measurable
from samescale.preparing.guesses.amounts import likeliest_amounts
from samescale.questions.segments.first_names import LONGEST_NAME
from samescale.questions.segments.segment_count import MOST_K, default_k, silhouettes_by_k
from samescale.scaling.treatment import DEFAULT_METHOD, Scaling
from samescale.study.choice import Choice, Choices
from samescale.study.row_settings import TypedRow
from samescale.study.setting import Schema, Setting, Structured, Weights, WholeNumber
from samescale.study.settings import LOGS, ROWS_AND_COLUMNS, SCALERS, SCALING, TARGET, scaler_options
from samescale.study.study import Study
from samescale.study.validation import validate


def rows_to_segment(study: Study) -> Dataset:
    return study.run(measurable, study.dataset())


def silhouettes(study: Study, scaling: Scaling) -> pd.Series:
    """For each number of segments."""
    return study.run(silhouettes_by_k, study.run(draw_sample, rows_to_segment(study), scaling), study.plan().seed)


def _usual_count(study: Study) -> int:
    """Under one scaler, so that choosing another leaves the number where it is."""
    return default_k(silhouettes(study, study.scaling(DEFAULT_METHOD)))


def _other_scalers(study: Study) -> list[str]:
    return ["none", *(name for name in scaler_options("segments") if name != study.scaler("segments"))]


def _describing_columns(study: Study) -> list[str]:
    """The target is offered like any other column that does not shape the segments."""
    others = [name for name in study.columns_with("quantity") if name not in study.plan().features]
    return list(dict.fromkeys(["", study.target() or "", *study.columns_with("category", "flag"), *others]))


SEGMENT_COUNT = WholeNumber(
    "segments.k", _usual_count, 2, MOST_K, most_offered=lambda study: len(study.dataset()), follows=ROWS_AND_COLUMNS
)
COMPARED_WITH = Choice("segments.against", "none", SCALERS, offered=_other_scalers)
LOG_FIRST = Choice("segments.log", "", LOGS)
WEIGHTS = Weights("segments.weights")
# All that decides which rows are in which segment. Names follow their segments only through these.
SHAPING_SETTINGS: tuple[Setting[Any], ...] = (*ROWS_AND_COLUMNS, *SCALING, SEGMENT_COUNT, LOG_FIRST, WEIGHTS)
# It starts on the columns that best show the result.
AXES = Choices(
    "segments.axes",
    [],
    Study.numeric_features,
    offered=lambda study: [column.name for column in rows_to_segment(study).features],
    most=2,
    follows=(*SHAPING_SETTINGS, COMPARED_WITH),
)
MIX_OF = Choice[str]("segments.mix", lambda study: study.target() or "", _describing_columns, follows=(TARGET,))
WORTH = Choices(
    "segments.worth",
    lambda study: likeliest_amounts(study.columns_with("quantity"), study.units()),
    lambda study: study.columns_with("quantity"),
    most=2,
    follows=ROWS_AND_COLUMNS,
)
TAB = Choice(
    "segments.tab",
    "cards",
    {"cards": "Who is in each", "segments": "What scaling changes", "k": "How many", "new": "A new row"},
)
NEW_ROW = TypedRow.named("segments.typed")
_NAME = {"type": "string", "maxLength": LONGEST_NAME}
# A member for each set of segments, by its fingerprint. It holds a name for each "Segment 1" and so on.
NAMES = Structured[Mapping[str, str]]("segments.names.", {}, {"type": "object", "additionalProperties": _NAME})


@dataclass(frozen=True, eq=False)
class _FoundUnder(Setting[Mapping[str, Any]]):
    def schema(self, study: Study) -> Schema:
        return {"type": "object"}

    def from_json(self, study: Study, value: Any) -> Any:
        return validate(study, value, SHAPING_SETTINGS)[0]


# With the same members as NAMES: the values of the shaping settings that gave those segments.
FOUND_UNDER = _FoundUnder("segments.found_under.", {})
