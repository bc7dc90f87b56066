"""Which rows and columns should I compare?"""

from functools import partial
from typing import Any

import streamlit as st
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from pages._ui import downloads, draw, menu, shell, state, widgets
from pages._ui.panel import panel
from pages._ui.table import steps
from samescale.notes import counted
from samescale.questions.shape import settings
from samescale.questions.shape.view import ShapeView


def column_format(view: ShapeView, name: str) -> Any:
    """Thousands marks for large amounts, and no time for dates that have none."""
    values = view.preview()[name]
    if is_datetime64_any_dtype(values) and values.dropna().eq(values.dropna().dt.normalize()).all():
        return st.column_config.DateColumn()
    large = view.shaped.roles[name] == "quantity" and is_numeric_dtype(values) and values.abs().max() >= 10_000
    return st.column_config.NumberColumn(format="localized") if large else None


def render() -> None:
    view = ShapeView(state.study())
    menu.table_title(__doc__)
    with panel("steps", own_names=True) as top:
        with top.controls:
            steps.show_form(view)
        with top.aside:
            steps.show_list(view)
            steps.show_offers(view)
        top.show(view.summary())
        with top.main:
            shown = view.preview()
            formats = {str(name): own for name in shown if (own := column_format(view, str(name)))}
            style: dict[str, Any] = {"hide_index": True, "height": 300, "placeholder": ""}
            st.dataframe(shown, column_config=formats, alt="The table after its steps", **style)
        with top.aside, st.container(horizontal=True, vertical_alignment="center"):
            downloads.table("Download this table", state.study().cells, "prepared.csv", "download-prepared")
            if shown.shape != view.study.rows().shape:
                draw.fine_print(f"Shown: {counted(len(shown), 'row')} and {counted(shown.shape[1], 'column')}.")

    if view.shaped.within:
        with panel("groups", "How does a row stand within its group?", finding="within") as groups:
            labels = view.row_labels()
            with groups.controls:
                widgets.pick("Column", settings.GROUPED_COLUMN)
                take = partial(state.put, settings.GROUPED_ROW)
                widgets.choose("Row", settings.GROUPED_ROW.name, list(labels), view.row(), take, labels.__getitem__)
            groups.show(view.within_groups(labels))


shell.page(render, names_its_rows=True)
