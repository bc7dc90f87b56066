"""What does each scaler do to my columns?"""

import zlib
from functools import partial

import streamlit as st

from pages._ui import controls, downloads, draw, shell, state, widgets
from pages._ui.panel import panel
from pages._ui.panels import advice_panel
from pages._ui.table import steps
from samescale.display.csv_file import GUARD
from samescale.display.wording import menu_label, scaler_heading
from samescale.questions.scalers import settings
from samescale.questions.scalers.view import ScalersView
from samescale.scaling.treatment import choice_name


def render() -> None:
    with panel("column", __doc__, first=True, finding="column") as one:
        view = ScalersView(state.study())
        with one.what_if:
            widgets.pick("Column", settings.COLUMN)
        with one.controls:
            hint = "Linear scalers keep a column's shape. Shape-changing ones do not. Row-wise ones scale rows instead."
            widgets.pick_many("Scalers", settings.METHODS_SHOWN, menu_label, help=hint, select_all=False)
            controls.log_step(settings.LOG_FIRST, also="The recipe takes it too.")
            with (files := st.popover("Download the scaled table", icon=":material/download:", width="stretch")):
                draw.fine_print(
                    "The rows in use, with their quantity features scaled. "
                    "The target and other cells are as your file has them. "
                    f"{GUARD} To convert it back, choose the same scaler on the Recipe page, fitted on all rows."
                )
                if view.can_fill():
                    controls.fill_download(settings.FILL_DOWNLOAD)
                for method in view.methods:
                    key = choice_name(method)
                    table = partial(view.scaled_table, method)
                    downloads.table(scaler_heading(key), table, f"scaled-{key}.csv", f"download-{key}", help=None)
        with one.more_settings():
            controls.conventions()
        one.show(view.one_column())
    if not one.shown:
        return

    with panel("advice", "Which scaler suits each column?", beside=False, finding="advice") as advice:
        advice_panel.show(advice, view.features)

    with panel("whatif", "What does one extreme value do?", finding="extreme") as what_if:
        with what_if.controls:
            hint = "Add a new extreme value, move the most extreme one, or leave out the real ones."
            if widgets.switch("Extreme value", settings.EXTREME_CHANGE, help=hint) != "remove":
                hint = "High or low. Your table is not altered."
                widgets.number("Its value", view.extreme_setting(), unit=view.dataset.unit(view.column), help=hint)
            for place, (row, step) in enumerate(view.extreme_rows()):
                with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                    draw.styled(row, "name")
                    hint = "It adds a step on the Shape page, which holds everywhere."
                    # The page stays on this column, though another may then be the most telling.
                    leave = partial(steps.append, [step], settings.COLUMN.set_to(view.column))
                    key = f"leave-row-{place}@{zlib.crc32(repr(step).encode()):x}"
                    st.button("Leave out this row", key, hint, leave, type="tertiary")
        what_if.show(view.what_if())

    with panel("columns", "How do the columns compare on one axis?", beside=False, finding="all-columns") as every:
        every.show(section := view.all_columns())
        with files:
            draw.notes(note for note in section.caveats if note.code == "small-values-lost")


shell.page(render)
