"""The settings of the Segments page."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from samescale.preparing.dataset import Dataset
from samescale.questions.segments.analysis import draw_sample, measurable
from samescale.questions.segments.segment_count import MOST_K, default_k, silhouettes_by_k
from samescale.scaling.treatment import DEFAULT_METHOD, Scaling
from samescale.study.choice import Choice, Choices
from samescale.study.new_row_setting import TypedRow
from samescale.study.setting import Schema, Setting, Structured, Weights, WholeNumber
from samescale.study.settings import (
    COLUMN_ROLES,
    DDOF,
    DROP_DUPLICATES,
    FEATURES,
    GAP_POLICY,
    LOGS,
    RANGE_HIGH,
    RANGE_LOW,
    SCALER,
    SCALER_BY_COLUMN,
    SCALERS,
    SEED,
    STEPS,
    TARGET,
    WITHIN,
    scaler_options,
)
from samescale.study.study import Study
from samescale.study.validation import Declared, validate

LONGEST_NAME = 40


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


def _columns_to_mix(study: Study) -> list[str]:
    return list(dict.fromkeys(["", study.target() or "", *study.columns_with("category", "flag")]))


SEGMENT_COUNT = WholeNumber("segments.k", _usual_count, 2, MOST_K, most_offered=lambda study: len(study.dataset()))
COMPARED_WITH = Choice("segments.against", "none", SCALERS, offered=_other_scalers)
LOG_FIRST = Choice("segments.log", "", LOGS)
WEIGHTS = Weights("segments.weights")
# It starts on the columns that best show the result.
AXES = Choices(
    "segments.axes",
    [],
    Study.numeric_features,
    offered=lambda study: [column.name for column in rows_to_segment(study).features],
    most=2,
)
MIX_OF = Choice[str]("segments.mix", lambda study: study.target() or "", _columns_to_mix)
NEW_ROW = TypedRow.named("segments.typed")

# All that decides which rows are in which segment. Names follow their segments only through these.
SHAPING_SETTINGS: Declared = (
    STEPS,
    WITHIN,
    COLUMN_ROLES,
    TARGET,
    FEATURES,
    GAP_POLICY,
    DROP_DUPLICATES,
    DDOF,
    RANGE_LOW,
    RANGE_HIGH,
    SEED,
    SCALER,
    SCALER_BY_COLUMN,
    SEGMENT_COUNT,
    LOG_FIRST,
    WEIGHTS,
)
_NAME = {"type": "string", "maxLength": LONGEST_NAME}
# A member for each set of segments, by its fingerprint. It holds a name for each "Segment 1" and so on.
NAMES = Structured[Mapping[str, str]]("segments.names.", {}, {"type": "object", "additionalProperties": _NAME})


@dataclass(frozen=True, eq=False)
class _NamedUnder(Setting[Mapping[str, Any]]):
    """Of the set that was named last: which member of NAMES holds its "names", and the "settings" that give it."""

    def schema(self, study: Study) -> Schema:
        properties = {"names": _NAME, "settings": {"type": "object"}}
        return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}

    def from_json(self, study: Study, value: Any) -> Any:
        return {**value, "settings": validate(study, value["settings"], SHAPING_SETTINGS)[0]}


NAMED_UNDER = _NamedUnder("segments.named_under", {})
