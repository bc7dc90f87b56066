"""What does each scaler do to my columns?"""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from pages._ui import controls, downloads, draw, shell, state, widgets
from pages._ui.panel import Panel, Tab, panel, show_open_tab
from pages._ui.panels import advice_panel
from pages._ui.table import reading, steps
from samescale.briefing.scaler_choice import choice_of_scaler
from samescale.display.csv_file import GUARD
from samescale.display.display_names import renamed
from samescale.display.wording import menu_label, scaler_heading
from samescale.questions.scalers import settings
from samescale.questions.scalers.ruler_setters import Setter
from samescale.questions.scalers.view import ScalersView
from samescale.scaling.treatment import choice_name


def choose_scalers(frame: Panel, view: ScalersView, label: str) -> None:
    with frame.what_if:
        widgets.pick(label, settings.COLUMN)
    with frame.controls:
        hint = "Linear scalers keep a column's shape. Shape-changing ones do not. Row-wise ones scale rows instead."
        widgets.pick_many("Scalers", settings.METHODS_SHOWN, menu_label, help=hint, select_all=False)
        controls.log_step(settings.LOG_FIRST, also="The recipe takes it too.")
        with st.popover("Download the scaled table", icon=":material/download:", width="stretch"):
            offer_tables(view)
    with frame.more_settings():
        controls.conventions()


def offer_tables(view: ScalersView) -> None:
    draw.fine_print(
        "The rows in use, with their quantity features scaled. The target and other cells are as your file has them. "
        f"{GUARD} To convert it back, choose the same scaler on the Recipe page, fitted on all rows."
    )
    if view.can_fill():
        controls.fill_download(settings.FILL_DOWNLOAD)
    for method in view.methods:
        key = choice_name(method)
        table = partial(view.scaled_table, method)
        downloads.table(scaler_heading(key), table, f"scaled-{key}.csv", f"download-{key}", help=None)
    draw.notes(view.losses())


def show_all_columns(frame: Panel, view: ScalersView) -> None:
    choose_scalers(frame, view, "Drag the extreme value of")
    frame.show(view.all_columns())


def show_one_column(frame: Panel, view: ScalersView) -> None:
    choose_scalers(frame, view, "Column")
    frame.show(view.one_column())


def show_setters(frame: Panel, view: ScalersView) -> None:
    section = view.values_that_set_the_ruler()
    if state.presenting():
        frame.show(section)
        return
    with frame.top:
        lines = zip(view.setters(), section["exhibit"].rows if section.lead else (), strict=True)
        for place, (setter, cells) in enumerate(lines):
            show_setter(view, setter, renamed(cells, state.shown_names()), place)
    frame.show(replace(section, lead=()))


def show_setter(view: ScalersView, setter: Setter, cells: Sequence[str], place: int) -> None:
    value, rows, minmax, standard = cells
    # Keyed by what they act on, so that a second click cannot land on the next.
    key = f"{place}@{zlib.crc32(value.encode()):x}"
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        with st.container(gap=None):
            draw.styled(value, "label")
            draw.fine_print(
                f"In {rows}. The others keep {minmax} of their room under min-max, {standard} under standard."
            )
        if (overrides := view.reading_that_blanks(setter)) is not None:
            hint = "It is then read as a gap in this column, also by a recipe. Undo it on Data."
            st.button("Blank it", f"blank-{key}", hint, reading.correct, (state.desk().work.table, overrides))
        hint = "It adds a step on Shape, which holds everywhere."
        label = "Leave its row out" if len(setter.rows) == 1 else "Leave their rows out"
        st.button(label, f"leave-row-{key}", hint, steps.append, (view.steps_to_leave_out(setter),))


def show_what_if(frame: Panel, view: ScalersView) -> None:
    with frame.controls:
        widgets.pick("Column", settings.COLUMN)
        hint = "Add a new extreme value, move the most extreme one, or leave out the real ones."
        if widgets.switch("Extreme value", settings.EXTREME_CHANGE, help=hint) != "remove":
            hint = "High or low. Your table is not altered."
            widgets.number("Its value", view.extreme_setting(), unit=view.dataset.unit(view.column), help=hint)
    frame.show(view.what_if())


def render() -> None:
    every: dict[str, Tab[ScalersView]] = {
        "columns": Tab(__doc__, show_all_columns, "all-columns"),
        "choice": Tab(
            "Does the choice of scaler matter here?",
            lambda frame, view: frame.show(choice_of_scaler(view.study)),
            "scaler-choice",
        ),
        "setters": Tab("Which values set the ruler?", show_setters, "ruler-setters", beside=False),
        "column": Tab("What happens to one column?", show_one_column, "column"),
        "advice": Tab(
            "Which scaler suits each column?",
            lambda frame, view: advice_panel.show(frame, view.features),
            "advice",
            False,
        ),
    }
    frame = show_open_tab(settings.TAB, every, ScalersView)
    if frame.name == "setters" and frame.shown and widgets.toggle("Try a value of my own", settings.TRYING_A_VALUE):
        with panel("whatif", finding="extreme") as what_if:
            show_what_if(what_if, ScalersView(state.study()))


shell.page(render)
