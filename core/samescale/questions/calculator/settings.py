"""What is typed into the Calculator. It is about no table, so it stays when another is opened."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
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

VALUE = Number("calculator.Value to scale", 36.0, about="no table")
SCALED_VALUE = Number("calculator.Scaled value to convert back", -1.25, about="no table")
FROM_A_LIST = Choice("calculator.pasting", False, {False: "Type them", True: "From a list"}, about="no table")
NUMBER_LIST = TypedText("calculator.list", "20, 22, 24, 25, 26, 28, 30", about="no table")
LIST_DDOF = Choice[int]("calculator.ddof", lambda study: study[DDOF], SD_DIVISORS, about="no table")
_EXAMPLE = ({"Minimum": 12.0, "Maximum": 60.0}, {"Mean": 30.0, "SD": 8.0}, {"Median": 28.0, "IQR": 10.0})


def _example_value(pair: Mapping[str, float], label: str, study: Study) -> float:
    """Once a parameter is typed, the example's other pairs go, or they would be reported as the analyst's."""
    typed = {name for name, setting in PARAMETERS.items() if setting in study}
    return pair[label] if not typed or typed & set(pair) else math.nan


# By label, in the order of `StoredParameters`.
PARAMETERS: dict[str, Number] = {
    label: Number(f"calculator.{label}", partial(_example_value, pair, label), about="no table")
    for pair in _EXAMPLE
    for label in pair
}

SCORES = TypedTable(
    "calculator.scores",
    [
        {"name": "Maths", "value": 72.0, "mean": 60.0, "sd": 8.0},
        {"name": "History", "value": 640.0, "mean": 500.0, "sd": 100.0},
    ],
    about="no table",
)

PUBLISHED_TERMS = TypedTable(
    "calculator.predictors",
    [
        {"name": "Study hours", "coefficient": 0.18, "sd": 6.0, "mean": 15.0},
        {"name": "Attendance", "coefficient": 0.24, "sd": 12.0, "mean": 80.0},
    ],
    about="no table",
)
TARGET_SD = Number("calculator.target_sd", math.nan, about="no table")
TARGET_MEAN = Number("calculator.level", math.nan, about="no table")

MEASURES = TypedTable(
    "calculator.measures",
    [
        {"name": "Spend", "mean": 100.0, "sd": 40.0, "value": 150.0},
        {"name": "Orders", "mean": 4.0, "sd": 2.0, "value": 7.0},
    ],
    about="no table",
)
POINTS_ARE_SCALED = Choice("calculator.scaled", True, {True: "Scaled", False: "In original units"}, about="no table")
POINTS = TypedTable(
    "calculator.points",
    [
        {"name": "Occasional", "0": -0.6, "1": -0.7},
        {"name": "Big basket", "0": 1.2, "1": -0.2},
        {"name": "Frequent", "0": 0.5, "1": 1.5},
    ],
    about="no table",
)
