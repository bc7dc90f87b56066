"""The settings of the Shape page. The steps hold on every page, so they are in `samescale.study.settings`."""

from collections.abc import Mapping
from typing import Any

from samescale.study.choice import Choice
from samescale.study.row_settings import RowPlace
from samescale.study.setting import Structured
from samescale.study.settings import FEATURES, ROW_NOUN, ROWS_AND_COLUMNS, STEPS, TARGET, WITHIN
from samescale.study.study import Study


def _scaled_within(study: Study) -> list[str]:
    within = study.shaped().within
    return list(within.inputs[1:]) if within else [""]


GROUPED_COLUMN = Choice[str]("shape.column", "", _scaled_within, follows=(STEPS, WITHIN))
# It starts on the row that its group changes most.
GROUPED_ROW = RowPlace("shape.row", 0, follows=(*ROWS_AND_COLUMNS, GROUPED_COLUMN))
# What was chosen before a roll-up, or after one that has since been removed, by the roll-up's keys.
FOR_OTHER_ROWS = Structured[Mapping[str, Mapping[str, Any]]](
    "shape.for_other_rows",
    {},
    {
        "type": "object",
        "additionalProperties": {
            "type": "object",
            "properties": {
                TARGET.name: {"type": "string"},
                FEATURES.name: {"type": "array", "items": {"type": "string"}},
                ROW_NOUN.name: {"type": "string"},
            },
            "additionalProperties": False,
        },
    },
)
