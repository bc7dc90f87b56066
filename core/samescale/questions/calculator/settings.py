"""What is typed into the Calculator. It is about no table, so it stays when another is opened."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from samescale.study.choice import Choice
from samescale.study.setting import Number, Schema, Setting, TypedText, as_floats
from samescale.study.settings import DDOF, SD_DIVISORS
from samescale.study.study import Study

Task = Literal["value", "scores", "coefficients", "distances"]
Rows = Sequence[Mapping[str, Any]]


@dataclass(frozen=True, eq=False)
class TypedTable(Setting[Rows]):
    """Rows with a "name" and numbers. A removed row stays as an empty one, since others refer to rows by place."""

    def schema(self, study: Study) -> Schema:
        name = {"name": {"type": ["string", "null"]}}
        row = {"type": "object", "properties": name, "additionalProperties": {"type": ["number", "null"]}}
        return {"type": "array", "items": row}

    def from_json(self, study: Study, value: Any) -> Any:
        return as_floats(value)


TASK = Choice[Task](
    "calculator.task",
    "value",
    {"value": "A value", "scores": "Two scores", "coefficients": "Coefficients", "distances": "Distances"},
    about="no table",
)

VALUE = Number("calculator.Value to scale", math.nan, about="no table")
SCALED_VALUE = Number("calculator.Scaled value to convert back", math.nan, about="no table")
FROM_A_LIST = Choice("calculator.pasting", False, {False: "Type them", True: "From a list"}, about="no table")
NUMBER_LIST = TypedText("calculator.list", about="no table")
LIST_DDOF = Choice[int]("calculator.ddof", lambda study: study[DDOF], SD_DIVISORS, about="no table", follows=(DDOF,))
# By label, in the order of `StoredParameters`.
PARAMETERS = {
    label: Number(f"calculator.{label}", math.nan, about="no table")
    for label in ("Minimum", "Maximum", "Mean", "SD", "Median", "IQR")
}
SCORES = TypedTable("calculator.scores", [{"name": ""}] * 2, about="no table")
PUBLISHED_TERMS = TypedTable("calculator.predictors", [{"name": ""}] * 2, about="no table")
TARGET_SD = Number("calculator.target_sd", math.nan, about="no table")
TARGET_MEAN = Number("calculator.level", math.nan, about="no table")
MEASURES = TypedTable("calculator.measures", [{"name": ""}] * 2, about="no table")
POINTS_ARE_SCALED = Choice("calculator.scaled", True, {True: "Scaled", False: "In original units"}, about="no table")
POINTS = TypedTable("calculator.points", [{"name": ""}] * 3, about="no table")
