"""What a briefing says of a new batch."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from samescale.display.brief import FEWEST_TO_SHOW, Brief, brief
from samescale.notes import InputError, Note
from samescale.recipe.page import moves_section
from samescale.recipe.page.settings import BATCH_SOURCE, RECIPE_SOURCE, WITH_SCORE, WITH_SEGMENTS, has_batch
from samescale.recipe.page.view import RecipeView
from samescale.study.finding import Finding
from samescale.study.setting import Toggle
from samescale.study.settings import BRIEFING_SHOWS_ROWS
from samescale.study.study import Study

_MOST_CHARTS = 2


def _drift(study: Study) -> Brief:
    view = RecipeView(study)
    batch = view.batch()
    if batch.scaled or view.checked(batch).already_scaled:
        raise InputError.of("scaled-batch", "The batch seems already scaled, so it cannot be checked for drift.")
    if batch.held_out and batch.held_out.seen:
        raise InputError.of("seen-rows", "The recipe was fitted on the test rows too, so they are no check for drift.")
    section = view.drift(batch, called="test set" if batch.held_out else "batch")
    heading = {"files": _files(view), "about_the_table": view.uses_table}
    if not view.checked(batch).drifted:
        return brief(section, says_nothing=True, **heading)
    where = "the held-out test rows" if batch.held_out else "the new batch"
    moved = Note("drift", f"In {where}, {section.headline}", severity="warning")
    advice = {} if batch.held_out else {"drift": _advice(section.caveats)}
    exhibits = section["exhibit"].blocks[:_MOST_CHARTS]
    return brief(section, headline=moved.message, advice=advice, caveats=[moved], exhibits=exhibits, **heading)


def _files(view: RecipeView) -> str:
    return ", checked against ".join(view.study.files[name].name for name in reversed(view.files_in_use()))


def _advice(notes: Sequence[Note]) -> str:
    if any(note.code in ("units-changed", "units-in-doubt") for note in notes):
        return "Check the new batch's units, and convert first. Retrain only if it still differs."
    return "Find out why the new batch differs. Unless it is a fault in the data, retrain and test again before use."


def _has_batch(study: Study) -> bool:
    """Random test rows say nothing of drift, but later ones do."""
    if study[RECIPE_SOURCE] == "upload":  # which is seldom meant for the table that happens to be open
        return False
    return {"next": False, "upload": "batch" in study.files, "test": study.split().kind == "time"}[study[BATCH_SOURCE]]


def _changed(study: Study, *, ranks: bool) -> Brief:
    view = RecipeView(study)
    changes = view.changes()
    if not (changes.moves.contents.scorecard if ranks else changes.moves.contents.segments):
        raise InputError.of("nothing-to-compare", f"The recipe has no {'ranking' if ranks else 'segments'}.")
    heading = f"{study.source.title}, then {_files(view) or 'its next batch'}"
    if ranks:
        return brief(view.rank_moves(), files=heading)
    least = 0 if study[BRIEFING_SHOWS_ROWS] else FEWEST_TO_SHOW
    return brief(moves_section.segment_moves(replace(changes, fewest_shown=least), None), files=heading)


def _has_next_period(study: Study, part: Toggle) -> bool:
    return study[RECIPE_SOURCE] == "current" and study[BATCH_SOURCE] != "test" and has_batch(study) and study[part]


def _files_in_use(study: Study) -> list[str]:
    return RecipeView(study).files_in_use()


FINDINGS = (
    Finding(
        "moves",
        "Who changed segment in the next period",
        partial(_changed, ranks=False),
        applies=partial(_has_next_period, part=WITH_SEGMENTS),
        files=_files_in_use,
    ),
    Finding(
        "risers",
        "Who rose and fell in the next period",
        partial(_changed, ranks=True),
        applies=partial(_has_next_period, part=WITH_SCORE),
        personal=True,
        files=_files_in_use,
    ),
    Finding("drift", "Whether a batch has drifted", _drift, applies=_has_batch, files=_files_in_use),
)
