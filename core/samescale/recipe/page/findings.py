"""What a briefing says of a new batch."""

from collections.abc import Sequence

from samescale.display.brief import Brief, brief
from samescale.notes import InputError, Note
from samescale.recipe.page.settings import BATCH_SOURCE, RECIPE_SOURCE
from samescale.recipe.page.view import RecipeView
from samescale.study.finding import Finding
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


FINDINGS = (
    Finding(
        "drift",
        "Whether a batch has drifted",
        _drift,
        place=80,
        usual=_has_batch,
        files=lambda study: RecipeView(study).files_in_use(),
    ),
)
