"""Does scaling change which rows count as similar?"""

import streamlit as st

from pages._ui import controls, editors, row_picker, shell, state, widgets
from pages._ui.panel import panel
from samescale.questions.neighbours import settings
from samescale.questions.neighbours.view import NeighboursView
from samescale.scaling.treatment import PER_COLUMN

MANY_ROWS = 50_000


def render() -> None:
    with panel("row", __doc__, first=True, finding="row") as one:
        view = NeighboursView(state.study())
        with one.controls:
            row_picker.choose(view.dataset, view.row)
            left, right = st.columns(2)
            with left:
                widgets.slide("Neighbours (k)", settings.NEIGHBOUR_COUNT)
            with right:
                method = controls.scaler("distances")
        with one.what_if, st.container(horizontal=not state.presenting()):
            widgets.pick("Change the units of", settings.CHANGED_COLUMN)
            hint = "Dollars to cents is × 100. The facts stay the same; only the numbers change."
            widgets.pick("By", settings.FACTOR, help=hint)
        with one.more_settings():
            if method != PER_COLUMN:
                controls.log_step(settings.LOG_FIRST)
            if not view.study[settings.TYPING_A_ROW] and view.study.columns_with("category", "flag"):
                widgets.pick("Look among", settings.SAME_GROUP, lambda name: f"The same {name}" if name else "All rows")
            editors.weights(settings.WEIGHTS, view.dataset)
            widgets.pick_many("Plot", settings.AXES)
            widgets.toggle("Zoom in on the neighbours", settings.ZOOM)
            controls.conventions()
        one.show(view.one_row(), on_pick=lambda row: row_picker.remember(view.dataset, row))
    if not one.shown:
        return
    hint = "On a table this large, every change then takes longer."
    if len(view.dataset) > MANY_ROWS and not widgets.toggle(
        "Check the whole table too", settings.CHECK_A_LARGE_TABLE, help=hint
    ):
        return

    with panel("table", "Is it the same across the table?", beside=False, finding="neighbours") as table:
        table.show(view.whole_table())

    with panel("score", "Do scaled neighbours predict better?", beside=False, finding="prediction") as score:
        score.show(view.prediction())


shell.page(render)
