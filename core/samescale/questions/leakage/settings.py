"""The settings of the Leakage page. The leaky ones stay on that page: no other reads them."""

from collections.abc import Callable
from typing import Literal

from samescale.display.numbers import capitalised
from samescale.notes import InputError
from samescale.numerics.predictors import PREDICTORS
from samescale.preparing.dataset import Dataset
from samescale.preparing.plan import SplitKind
from samescale.questions.leakage.pipeline import FillRows, ScalerRows, SelectionRows
from samescale.questions.leakage.scores import MOST_NOISE, default_keep
from samescale.questions.leakage.scores_section import MODEL_LABELS
from samescale.questions.leakage.shortcuts import likeliest_date, likeliest_groups
from samescale.questions.leakage.values import most_exposed
from samescale.study.choice import Choice
from samescale.study.setting import WholeNumber
from samescale.study.settings import ROWS_AND_COLUMNS, SCALING, SPLITTING, TARGET
from samescale.study.study import Study

Subject = Literal["mine", "hours", "noise"]
_SCALER_ROWS: dict[ScalerRows, str] = {"training": "Training", "all": "All rows", "test": "Each apart"}
_SELECTION_ROWS: dict[SelectionRows, str] = {"off": "Off", "training": "Training", "all": "All rows"}


def rows_to_split(study: Study) -> Dataset:
    """The scaled values need no target, so a target that cannot be used does not stop them."""
    try:
        return study.dataset(for_model=True)
    except InputError:
        return study.dataset()


def _most_exposed(study: Study) -> str:
    return study.run(most_exposed, rows_to_split(study), study.scaling(study.scaler("leakage")))


def _audited_column(kind: SplitKind, likeliest: Callable[[Dataset], str | None]) -> Choice[str]:
    """None is on offer only where no column is the likely one."""

    def usual(study: Study) -> str:
        return study.run(likeliest, study.dataset_for_leaks()) or ""

    def options(study: Study) -> list[str]:
        return ["", *study.split_columns(kind)]

    def offered(study: Study) -> list[str]:
        return (study.split_columns(kind) or [usual(study)]) if usual(study) else options(study)

    return Choice[str](f"audit.{kind}", usual, options, offered=offered, follows=(*ROWS_AND_COLUMNS, *SPLITTING))


SUBJECT = Choice[Subject]("leakage.subject", "mine", {"mine": "My data", "hours": "Eight rows", "noise": "Pure noise"})
# The rows that each step is fitted on. Each subject that shows the step has its own.
SCALER_FITTED_ON = {
    "mine": Choice[ScalerRows]("leakage.mine.scaler", "all", _SCALER_ROWS),
    "hours": Choice[ScalerRows]("leakage.hours.scaler", "all", _SCALER_ROWS),
}
SELECTION_FITTED_ON = {
    "mine": Choice[SelectionRows]("leakage.mine.selection", "off", _SELECTION_ROWS),
    "noise": Choice[SelectionRows]("leakage.noise.selection", "all", _SELECTION_ROWS),
}
# It starts on the shortcut where that inflates the score, which only a result can say.
CODING_FITTED_ON = Choice[SelectionRows](
    "leakage.coding", "off", _SELECTION_ROWS, follows=(*ROWS_AND_COLUMNS, *SPLITTING, *SCALING)
)
FILL_FITTED_ON = Choice[FillRows]("leakage.fill", "training", {"training": "Training", "all": "All rows"})
COLUMN = Choice[str](
    "leakage.column",
    _most_exposed,
    Study.numeric_features,
    follows=(*ROWS_AND_COLUMNS, *SPLITTING, *SCALING),
    offered=lambda study: [column.name for column in rows_to_split(study).quantities],
)
NOISE_COLUMNS = Choice("leakage.noise", 0, {count: f"{count:,}" for count in (0, 10, 100, 500, 2_000, MOST_NOISE)})
COLUMNS_KEPT = WholeNumber(
    "leakage.keep",
    lambda study: default_keep(study.dataset_for_leaks().width, study[NOISE_COLUMNS]),
    1,
    50,
    most_offered=lambda study: study.dataset_for_leaks().width + study[NOISE_COLUMNS],
    follows=(*ROWS_AND_COLUMNS, NOISE_COLUMNS),
)
MODEL = Choice(
    "leakage.model", "knn", {name: capitalised(MODEL_LABELS[name]) for name in PREDICTORS}, about="any table"
)
AUDIT_DATES = _audited_column("time", likeliest_date)
AUDIT_GROUPS = _audited_column("group", likeliest_groups)
TAB = Choice[str](
    "leakage.tab",
    lambda study: "leak" if study[SUBJECT] == "noise" or (study[SUBJECT] == "mine" and study.target()) else "values",
    {"leak": "The pipeline", "values": "The scaler both ways", "audit": "Every shortcut"},
    follows=(SUBJECT, TARGET),
)
