"""What the Calculator's empty boxes show. A task works out its example until anything is typed into it."""

import math
from collections.abc import Mapping
from typing import Any

from samescale.questions.calculator import settings
from samescale.study.setting import Setting
from samescale.study.study import Study

Example = Mapping[Setting[Any], Any]

_VALUES: Example = {settings.VALUE: 36.0, settings.SCALED_VALUE: -1.25}
FROM_A_LIST: Example = {**_VALUES, settings.NUMBER_LIST: "20, 22, 24, 25, 26, 28, 30"}
BY_TASK: Mapping[settings.Task, Example] = {
    "value": {**_VALUES, **dict(zip(settings.PARAMETERS.values(), (12.0, 60.0, 30.0, 8.0, 28.0, 10.0), strict=True))},
    "scores": {
        settings.SCORES: [
            {"name": "Maths", "value": 72.0, "mean": 60.0, "sd": 8.0},
            {"name": "History", "value": 640.0, "mean": 500.0, "sd": 100.0},
        ]
    },
    "coefficients": {
        settings.PUBLISHED_TERMS: [
            {"name": "Study hours", "coefficient": 0.18, "sd": 6.0, "mean": 15.0},
            {"name": "Attendance", "coefficient": 0.24, "sd": 12.0, "mean": 80.0},
        ],
        settings.TARGET_SD: math.nan,
        settings.TARGET_MEAN: math.nan,
    },
    "distances": {
        settings.MEASURES: [
            {"name": "Spend", "mean": 100.0, "sd": 40.0, "value": 150.0},
            {"name": "Orders", "mean": 4.0, "sd": 2.0, "value": 7.0},
        ],
        settings.POINTS: [
            {"name": "Occasional", "0": -0.6, "1": -0.7},
            {"name": "Big basket", "0": 1.2, "1": -0.2},
            {"name": "Frequent", "0": 0.5, "1": 1.5},
        ],
    },
}


def example_for(study: Study) -> Example:
    task = study[settings.TASK]
    return FROM_A_LIST if task == "value" and study[settings.FROM_A_LIST] else BY_TASK[task]


def example_in_use(study: Study) -> Example:
    """Empty once any of its boxes has something typed."""
    example = example_for(study)
    return {} if any(_is_typed(study[setting]) for setting in example) else example


def _is_typed(value: Any) -> bool:
    if isinstance(value, list):
        return any(_is_typed(cell) for row in value for cell in row.values())
    return not math.isnan(value) if isinstance(value, float) else bool(value and value.strip())
