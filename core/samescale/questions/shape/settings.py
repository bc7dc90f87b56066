"""The settings of the Shape page. The steps hold on every page, so they are in `samescale.study.settings`."""

import sys

from samescale.study.choice import Choice
from samescale.study.setting import WholeNumber
from samescale.study.study import Study


def _scaled_within(study: Study) -> list[str]:
    within = study.shaped().within
    return list(within.inputs[1:]) if within else [""]


GROUPED_COLUMN = Choice[str]("shape.column", "", _scaled_within)
# By place in the prepared table. It starts on the row that its group changes most.
GROUPED_ROW = WholeNumber("shape.row", 0, 0, sys.maxsize, about="rows")
