"""The settings of the Scalers page."""

import math

from samescale.questions.scalers.analysis import most_telling
from samescale.questions.scalers.extremes import Change, suggested_values
from samescale.reading.typed import Limits
from samescale.scaling.methods import MAIN_METHODS, METHODS
from samescale.scaling.treatment import PER_COLUMN
from samescale.study.choice import Choice, Choices
from samescale.study.setting import Number, Toggle
from samescale.study.settings import LOGS, SCALERS
from samescale.study.study import Study


def _quantities(study: Study) -> list[str]:
    return [column.name for column in study.dataset_before_groups().require_quantities()]


def _scalable(study: Study) -> list[str]:
    """With the sources of any features that are scaled within groups."""
    within = study.plan().within
    return [*study.numeric_features(), *(within.inputs[1:] if within else ())]


def _most_telling(study: Study) -> str:
    return study.run(most_telling, study.dataset_before_groups().require_quantities())


def extreme_values(study: Study) -> list[float]:
    """Round ones above the chosen column's largest."""
    return suggested_values(study.dataset_before_groups().feature(study[COLUMN]).summary)


COLUMN = Choice[str]("scalers.column", _most_telling, _scalable, offered=_quantities)
METHODS_SHOWN = Choices(
    "scalers.methods",
    list(MAIN_METHODS),
    SCALERS,
    offered=lambda study: [*(name for name, method in METHODS.items() if method.changes_values), PER_COLUMN],
    about="any table",
    tied_to_table=(PER_COLUMN,),
)
LOG_FIRST = Choice("scalers.log", "", LOGS)
FILL_DOWNLOAD = Toggle("scalers.fill")
EXTREME_CHANGE = Choice[Change]("whatif.change", "add", {"add": "Add one", "move": "Move it", "remove": "Leave out"})
# A member for each column. The slider of settings format 1 kept one value for all, which still counts if it suits.
EXTREME_VALUE = Number("whatif.typed.", math.nan, Limits(-1e100, 1e100), about="rows")
SLID_TO = Number("whatif.value", math.nan, about="rows")
