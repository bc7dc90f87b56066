"""How do I keep this for next month?"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from pages._ui import cache, controls, downloads, draw, shell, state, widgets
from pages._ui.panel import Panel, Tab, panel, show_open_tab
from pages._ui.panels import recipe_outputs
from pages._ui.session import tab
from pages._ui.table import opening
from samescale.notes import InputError
from samescale.recipe.drift import refit
from samescale.recipe.losses import STRICT_REFUSALS
from samescale.recipe.page import drift_section, sections, settings
from samescale.recipe.page.view import Batch, RecipeView


def uploader(label: str, name: str, read: Callable[[], object]) -> None:
    widgets.upload(label, f"upload-{name}", partial(opening.take_file, table_as=name), label_visibility="collapsed")
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        if file := state.study().files.get(name):
            try:
                read()
            except InputError:  # which the panel explains
                draw.fine_print(f"Not in use: {file.name}")
            else:
                draw.fine_print(f"In use: {file.name}")
            st.button("Forget", key=f"forget-{name}", on_click=tab.let_go, args=(file,), type="tertiary")


def kept_for_slides() -> None:
    for name, file in state.desk().work.without_spare_files().files.items():
        if name not in ("recipe", "batch"):
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                draw.fine_print(f"Kept for a slide: {file.name}")
                st.button("Forget", key=f"forget-{name}", on_click=tab.let_go, args=(file,), type="tertiary")


def recipe_controls(frame: Panel, view: RecipeView, *, in_full: bool = False) -> None:
    with frame.controls:
        if widgets.switch("Recipe", settings.RECIPE_SOURCE) == "upload":
            uploader("A saved recipe", "recipe", view.recipe)
        kept_for_slides()
    if view.uploaded and view.batch_source != "test":
        return
    with frame.controls if in_full else frame.more_settings():
        if not view.uploaded:
            own_recipe(view)
        if view.batch_source == "test" or view.study[settings.TRAINING_ROWS_ONLY]:
            controls.split()
            controls.seed()


def own_recipe(view: RecipeView) -> None:
    controls.scaler("segments" if view.study[settings.WITH_SEGMENTS] else "models")
    hint = "It holds for this whole page and every download. Use the training rows to score a model on the test rows."
    widgets.switch("Fit on", settings.TRAINING_ROWS_ONLY, help=hint)
    with st.container(gap="xsmall"), suppress(InputError):  # which the panel reports once it has its other controls
        if view.leaves_names_behind():
            draw.fine_print("The segments that you named had other settings. Their names return with those.")
        if view.study[settings.WITH_SEGMENTS]:
            draw.fine_print("It includes your segments, so it scales as the Segments page does.")
        if logs := sections.logs_taken(view.recipe()[0]):
            draw.fine_print(logs)


def say_if_scaled(scaled: bool) -> None:
    state.put_all(settings.BATCH_IS_SCALED.set_to(scaled) | (settings.TAB.set_to("applied") if scaled else {}))


def batch_controls(frame: Panel, view: RecipeView) -> None:
    with frame.what_if:
        if widgets.switch("Batch", settings.BATCH_SOURCE) == "upload":
            uploader("A new batch", "batch", view.read_batch)
            if frame.name != "changed" or view.study[settings.BATCH_IS_SCALED]:
                scaled = view.study[settings.BATCH_IS_SCALED]
                tied = state.widget_arguments(settings.BATCH_IS_SCALED.name, scaled, say_if_scaled)
                st.toggle("It is scaled: convert it back", scaled, **tied)


@contextmanager
def asking(frame: Panel, view: RecipeView) -> Iterator[None]:
    """Where the command would stop unless told --no-strict, ask."""
    try:
        yield
    except InputError as error:
        if error.note.code not in STRICT_REFUSALS:
            raise
        with frame.main:
            draw.problem(replace(error.note, remedy=""), "Check the batch before you use it.")
            choice = (settings.TAKEN_REGARDLESS, view.batch_fingerprint())
            st.button("Use it anyway", key=f"regardless-{frame.name}", on_click=state.put, args=choice)


def show_refit(view: RecipeView, batch: Batch) -> None:
    """Only if some column has drift that a refit would hide."""
    checked = view.checked(batch)
    by_concern = drift_section.by_concern(batch.contents, checked)
    if columns := {column.name: column for column in by_concern if refit.can_refit(column, checked)}:
        with panel("refit", "What would refitting on the batch hide?") as hidden:
            with hidden.controls:
                column = columns[widgets.pick("Column", settings.REFITTED_COLUMN.among(list(columns)))]
            hidden.show(drift_section.refit(column, refit.refit_on_batch(column, checked)))


def show_recipe(frame: Panel, view: RecipeView) -> None:
    outputs = frame.controls.container()
    recipe_controls(frame, view, in_full=True)
    recipe_outputs.show(frame, outputs, view)


def show_changes(frame: Panel, view: RecipeView) -> None:
    own = frame.what_if.container()
    batch_controls(frame, view)
    with frame.controls:
        widgets.pick_many("Key", settings.KEY, help="What names each row in both periods.")
        if not view.uploaded:
            recipe_outputs.placings()
    recipe_controls(frame, view)
    with asking(frame, view):
        moves = view.changes().moves
        segments, ranks = moves.contents.segments, moves.contents.scorecard
        with own:
            if segments and (not ranks or widgets.switch("Moves in", settings.MOVES_IN) == "segments"):
                widgets.pick("Show the rows", view.cell_setting(), help="Or click a cell.")
                section = view.segment_moves()
            else:
                frame.finding, section = "risers", view.rank_moves()
            downloads.table("Download every move", moves.table, "moves.csv", "download-moves")
        frame.show(section, on_pick=partial(state.put, settings.CELL))


def show_drift(frame: Panel, view: RecipeView) -> None:
    batch_controls(frame, view)
    recipe_controls(frame, view)
    with asking(frame, view):
        if (batch := view.batch()).scaled:
            raise InputError.of("no-batch", "A scaled batch cannot be checked for drift.", "Convert it back first.")
        frame.show(view.drift(batch))


def show_results(frame: Panel, view: RecipeView) -> None:
    files = frame.controls.container()
    batch_controls(frame, view)
    recipe_controls(frame, view)
    with asking(frame, view):
        batch = view.batch()
        applied = view.converted(batch) if batch.scaled else view.applied(batch)
        offer = partial(downloads.table, like=batch.original.table, width="stretch")
        whole = partial(batch.output, applied)
        with files:
            if batch.scaled:
                offer("Download in original units", whole, "original.csv", "download-batch")
            else:
                offer("Download the scaled batch", whole, "scaled.csv", "download-batch")
                if batch.contents.segments or batch.contents.scorecard or batch.contents.equation:
                    unscaled = partial(batch.unscaled_output, applied)
                    offer("Download with original values", unscaled, "results.csv", "download-results")
                if view.can_fill(batch):
                    controls.fill_download(settings.FILL_GAPS)
        frame.show(cache.run(sections.results, batch.contents, applied, inverse=batch.scaled))


def render() -> None:
    every = {
        "keep": Tab(__doc__, show_recipe, own_names=True),
        "changed": Tab("What changed in the next period?", show_changes, "moves"),
        "drift": Tab("Does today's scaling still fit new data?", show_drift, "drift"),
        "applied": Tab("What does the batch become?", show_results, own_names=True),
    }
    frame = show_open_tab(settings.TAB, every, RecipeView)
    if frame.name == "drift" and frame.shown:
        view = RecipeView(state.study())
        show_refit(view, view.batch())


shell.page(render, about_the_table=lambda: RecipeView(state.study()).uses_table)
