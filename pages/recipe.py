"""Does today's scaling still fit new data?"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from pages._ui import cache, controls, downloads, draw, shell, state, widgets
from pages._ui.panel import Panel, panel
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


def show_results(view: RecipeView, batch: Batch) -> None:
    with (
        panel("applied", "What does the batch become?", beside=False, own_names=True) as results,
        asking(results, view),
    ):
        applied = view.applied(batch)
        offer = partial(downloads.table, like=batch.original.table)
        with results.top, st.container(horizontal=True, vertical_alignment="center"):
            if batch.contents.segments or batch.contents.scorecard or batch.contents.equation:
                unscaled = partial(batch.unscaled_output, applied)
                offer("Download with original values", unscaled, "results.csv", "download-results")
            offer("Download the scaled batch", partial(batch.output, applied), "scaled.csv", "download-batch")
            if view.can_fill(batch):
                controls.fill_download(settings.FILL_GAPS)
        results.show(cache.run(sections.results, batch.contents, applied, inverse=False))


def render() -> None:
    view = RecipeView(state.study())
    with panel("drift", __doc__, first=True, finding="drift") as top, asking(top, view):
        with top.controls:
            if widgets.switch("Recipe", settings.RECIPE_SOURCE) == "upload":
                uploader("A saved recipe", "recipe", view.recipe)
            else:
                own_recipe(view)
        with top.what_if:
            if widgets.switch("Batch", settings.BATCH_SOURCE) == "upload":
                uploader("A new batch", "batch", view.read_batch)
                widgets.toggle("It is scaled: convert it back", settings.BATCH_IS_SCALED)
        with top.controls:
            kept_for_slides()
        if view.batch_source == "test" or (view.study[settings.TRAINING_ROWS_ONLY] and not view.uploaded):
            with top.controls:
                controls.split()
            with top.more_settings():
                controls.seed()
        batch = view.batch()
        if batch.scaled:
            converted = view.converted(batch)
            top.show(sections.results(batch.contents, converted, inverse=True))
            with top.controls:
                table = partial(batch.output, converted)
                downloads.table(
                    "Download in original units", table, "original.csv", "download-batch", batch.original.table
                )
        else:
            top.show(view.drift(batch))

    if top.shown and not batch.scaled:
        show_refit(view, batch)
        show_results(view, batch)
    if view.has_recipe:
        with panel("keep", "How do I keep it for next month?", own_names=True) as keep:
            recipe_outputs.show(keep, view)


shell.page(render, about_the_table=lambda: RecipeView(state.study()).uses_table)
