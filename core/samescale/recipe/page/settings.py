"""The settings of the Recipe page."""

from collections.abc import Mapping
from typing import Literal

from samescale.notes import InputError
from samescale.preparing.fits.ranking import fit_scorecard
from samescale.questions.rankings.settings import SETTING_UP
from samescale.questions.rankings.view import RankingsView
from samescale.questions.segments.names import named_sets
from samescale.questions.segments.settings import NAMES, SHAPING_SETTINGS
from samescale.questions.segments.view import SegmentsView
from samescale.recipe.exports.dialects import DIALECTS, NOT_RUN
from samescale.recipe.stored_scorecard import storable
from samescale.study.choice import Choice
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
    """A saved recipe is seldom meant for the table that happens to be open."""
    return "upload" if study[RECIPE_SOURCE] == "upload" else next(iter(_batches(study)))


def has_named_segments(study: Study) -> bool:
    try:
        return bool(named_sets(study)) and SegmentsView(study).is_named()
    except InputError:
        return False


def _has_a_ranking(study: Study) -> bool:
    """One that the analyst has set up in full, and that a recipe can hold."""
    try:
        view = RankingsView(study)
        usable = not view.unasked() and study.target() not in view.weighted
        return usable and bool(storable(fit_scorecard(view.dataset, view.setup, study.run)))
    except InputError:
        return False


def _dialects(study: Study) -> dict[str, str]:
    return {name: f"{label} (not run by us)" if name in NOT_RUN else label for name, label in DIALECTS.items()}


RECIPE_SOURCE = Choice[RecipeSource](
    "recipe.source", "current", {"current": "From my choices", "upload": "A saved one"}
)
BATCH_SOURCE = Choice[BatchSource]("recipe.batch", _usual_batch, _BATCHES, offered=_batches, follows=(RECIPE_SOURCE,))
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
WITH_SEGMENTS = Toggle("recipe.segments", has_named_segments, follows=(*SHAPING_SETTINGS, NAMES))
WITH_SCORE = Toggle("recipe.score", _has_a_ranking, follows=(*ROWS_AND_COLUMNS, *SCALING, *SETTING_UP))
WITH_EQUATION = Toggle("recipe.equation")
FILL_GAPS = Toggle("recipe.fill")
REFITTED_COLUMN = Choice[str](
    "recipe.column", "", lambda study: list(study.roles()), follows=(*ROWS_AND_COLUMNS, RECIPE_SOURCE, BATCH_SOURCE)
)
EXPORT = Choice[Export]("recipe.export", "python", {"python": "Python", "sql": "SQL", "excel": "Excel"})
SQL_DIALECT = Choice[str]("recipe.dialect", "duckdb", _dialects)
# It holds the "table" that the query reads.
SQL_NAMES = Structured[Mapping[str, str]](
    "recipe.sql", {}, {"type": "object", "additionalProperties": {"type": "string", "maxLength": 300}}
)
