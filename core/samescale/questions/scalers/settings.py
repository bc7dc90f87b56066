"""The settings of the Scalers page."""

import math

from samescale.preparing.dataset import Dataset
from samescale.questions.scalers.analysis import most_telling
from samescale.questions.scalers.extremes import Change
from samescale.reading.typed import Limits
from samescale.scaling.methods import MAIN_METHODS, METHODS
from samescale.scaling.treatment import PER_COLUMN
from samescale.study.choice import Choice, Choices
from samescale.study.setting import Number, Toggle
from samescale.study.settings import LOGS, ROWS_AND_COLUMNS, SCALERS
from samescale.study.study import Study


def with_the_target(study: Study) -> Dataset:
    """It can be looked at like any column, though no download or recipe scales it."""
    target = [name for name in study.columns_with("quantity", "flag") if name == study.target()]
    return study.run(Dataset.with_more_features, study.dataset_before_groups(), target)


def _quantities(study: Study) -> list[str]:
    return [column.name for column in with_the_target(study).require_quantities()]


def _most_telling(study: Study) -> str:
    return study.run(most_telling, study.dataset_before_groups().require_quantities())


COLUMN = Choice[str](
    "scalers.column",
    _most_telling,
    lambda study: study.columns_with("quantity", "flag"),
    offered=_quantities,
    follows=ROWS_AND_COLUMNS,
)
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
# A member for each column.
EXTREME_VALUE = Number("whatif.typed.", math.nan, Limits(-1e100, 1e100), about="rows", follows=ROWS_AND_COLUMNS)
TAB = Choice(
    "scalers.tab",
    "columns",
    {
        "columns": "All columns",
        "choice": "Does it matter?",
        "setters": "Extremes",
        "column": "One column",
        "advice": "Advice",
    },
)
TRYING_A_VALUE = Toggle("whatif.shown")
