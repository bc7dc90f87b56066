"""The settings of the Recipe page."""

from collections.abc import Mapping
from typing import Literal

import pandas as pd
from pandas.api.types import is_numeric_dtype

from samescale.notes import InputError
from samescale.preparing.fits.ranking import fit_scorecard
from samescale.preparing.steps.roll_up import RollUp
from samescale.preparing.steps.spread import Spread
from samescale.questions.rankings.settings import SETTING_UP
from samescale.questions.rankings.view import RankingsView
from samescale.questions.segments.names import named_sets
from samescale.questions.segments.segment_count import MOST_K
from samescale.questions.segments.settings import NAMES, SHAPING_SETTINGS
from samescale.questions.segments.view import SegmentsView
from samescale.recipe.exports.dialects import DIALECTS, NOT_RUN
from samescale.recipe.stored_scorecard import storable
from samescale.study.choice import Choice, Choices
from samescale.study.setting import Structured, Toggle
from samescale.study.settings import ROWS_AND_COLUMNS, SCALING, SPLIT
from samescale.study.study import Study

RecipeSource = Literal["current", "upload"]
BatchSource = Literal["next", "test", "upload"]
Export = Literal["python", "sql", "excel"]
_BATCHES: dict[BatchSource, str] = {"next": "Next batch", "test": "Test rows", "upload": "A file"}


def _batches(study: Study) -> dict[BatchSource, str]:
    return {batch: label for batch, label in _BATCHES.items() if batch != "next" or study.source.next_batch}


def _usual_batch(study: Study) -> BatchSource:
    """A saved recipe is seldom meant for the table that happens to be open, and rows that it has seen are no check."""
    if study[RECIPE_SOURCE] == "upload":
        return "upload"
    if study.source.next_batch:
        return "next"
    return "test" if study[TRAINING_ROWS_ONLY] else "upload"


def has_batch(study: Study) -> bool:
    return study[BATCH_SOURCE] != "upload" or "batch" in study.files


def _usual_tab(study: Study) -> str:
    if not has_batch(study) or (study[RECIPE_SOURCE] == "upload" and "recipe" not in study.files):
        return "keep"
    if study[BATCH_SOURCE] == "upload" and study[BATCH_IS_SCALED]:
        return "applied"
    places_rows = study[RECIPE_SOURCE] == "current" and (study[WITH_SEGMENTS] or study[WITH_SCORE])
    return "changed" if places_rows and study[BATCH_SOURCE] != "test" and study[KEY] else "drift"


def _usual_key(study: Study) -> list[str]:
    """What the rows were rolled up by, or else the first column that names each once."""
    for step in study.shaped().rolled_by[-1:]:
        if isinstance(step, RollUp | Spread):
            return list(step.keys if isinstance(step, RollUp) else step.key)
    return study.run(
        _first_unique, study.table().frame, study.columns_with("identifier") + study.columns_with("category")
    )


def _first_unique(frame: pd.DataFrame, names: list[str]) -> list[str]:
    """A mere count of the rows names other ones next time, so it comes last."""
    unique = [name for name in names if frame[name].is_unique and not frame[name].hasnans]
    counters = [name for name in unique if is_numeric_dtype(frame[name]) and (frame[name].diff().iloc[1:] == 1).all()]
    return sorted(unique, key=counters.__contains__)[:1]


def has_named_segments(study: Study) -> bool:
    try:
        return bool(named_sets(study)) and SegmentsView(study).is_named()
    except InputError:
        return False


def _has_a_ranking(study: Study) -> bool:
    """One that the analyst has set up in full, and that a recipe can hold."""
    try:
        view = RankingsView(study)
        return not view.unasked() and bool(storable(fit_scorecard(view.dataset, view.setup, study.run)))
    except InputError:
        return False


def _dialects(study: Study) -> dict[str, str]:
    return {name: f"{label} (not run by us)" if name in NOT_RUN else label for name, label in DIALECTS.items()}


RECIPE_SOURCE = Choice[RecipeSource](
    "recipe.source", "current", {"current": "From my choices", "upload": "A saved one"}
)
BATCH_IS_SCALED = Toggle("recipe.inverse")
# The fingerprint of a batch that was refused and is to be used anyway, so that the next one is asked about again.
TAKEN_REGARDLESS = Structured[str]("recipe.regardless", "", {"type": "string", "maxLength": 64})
# Someone who splits by time or group means to check the test rows against a fit that has not seen them.
TRAINING_ROWS_ONLY = Choice[bool](
    "recipe.training",
    lambda study: study.split().kind != "random",
    {False: "All rows", True: "Training rows"},
    follows=(*ROWS_AND_COLUMNS, SPLIT),
)
BATCH_SOURCE = Choice[BatchSource](
    "recipe.batch", _usual_batch, _BATCHES, offered=_batches, follows=(RECIPE_SOURCE, TRAINING_ROWS_ONLY)
)
WITH_SEGMENTS = Toggle("recipe.segments", has_named_segments, follows=(*SHAPING_SETTINGS, NAMES))
WITH_SCORE = Toggle("recipe.score", _has_a_ranking, follows=(*ROWS_AND_COLUMNS, *SCALING, *SETTING_UP))
WITH_EQUATION = Toggle("recipe.equation")
FILL_GAPS = Toggle("recipe.fill")
REFITTED_COLUMN = Choice[str](
    "recipe.column", "", lambda study: list(study.roles()), follows=(*ROWS_AND_COLUMNS, RECIPE_SOURCE, BATCH_SOURCE)
)
KEY = Choices(
    "recipe.key",
    _usual_key,
    lambda study: list(study.roles()),
    offered=lambda study: study.columns_with("identifier", "category", "date", "flag"),
    follows=ROWS_AND_COLUMNS,
)
MOVES_IN = Choice("recipe.moves", "segments", {"segments": "Segments", "ranks": "Ranking"})
# A cell of the grid of moves. It starts on the largest move.
CELL = Choice[int]("recipe.cell", -1, range(-1, (MOST_K + 2) ** 2), about="rows")
TAB = Choice[str](
    "recipe.tab",
    _usual_tab,
    {"keep": "The recipe", "changed": "What changed", "drift": "Drift", "applied": "The batch scaled"},
    follows=(BATCH_SOURCE, BATCH_IS_SCALED, WITH_SEGMENTS, WITH_SCORE, KEY),
)
EXPORT = Choice[Export]("recipe.export", "python", {"python": "Python", "sql": "SQL", "excel": "Excel"})
SQL_DIALECT = Choice[str]("recipe.dialect", "duckdb", _dialects)
# It holds the "table" that the query reads.
SQL_NAMES = Structured[Mapping[str, str]](
    "recipe.sql", {}, {"type": "object", "additionalProperties": {"type": "string", "maxLength": 300}}
)
