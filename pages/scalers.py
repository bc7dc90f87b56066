"""Scalers: what each one does to the values."""

from functools import partial

import streamlit as st

from pages._ui import advice_panel, cache, controls, draw, shell, study, widgets
from pages._ui.panel import panel
from samescale.analyses import extremes, scalers
from samescale.analyses.scalers import PER_COLUMN
from samescale.present import extremes as present_extremes
from samescale.present import scalers as present
from samescale.present.methods import menu_label, offered
from samescale.present.numbers import number
from samescale.scaling.methods import MAIN_METHODS, METHODS
from samescale.scaling.treatment import after_log

CHANGES: dict[extremes.Change, str] = {"add": "Add one", "move": "Move it", "remove": "Leave out"}


def render() -> None:
    with panel("column", shell.question("scalers"), first=True) as one:
        dataset = study.dataset()
        quantities = dataset.require_quantities()
        with one.controls:
            names = [column.name for column in quantities]
            name = widgets.pick("Column", "scalers.column", names, scalers.most_telling(quantities))
            hint = "Linear scalers keep a column's shape. Shape-changing ones do not. Row-wise ones scale rows instead."
            options = [*(name for name, method in METHODS.items() if method.changes_values), PER_COLUMN]
            chosen = widgets.pick_many(
                "Scalers", "scalers.methods", options, MAIN_METHODS, menu_label, help=hint, select_all=False
            )
            log = controls.log_step("scalers.log")
            methods = [study.scaling(method, log).scaler for method in chosen or MAIN_METHODS]
            with st.popover("Download the scaled table", icon=":material/download:", width="stretch"):
                draw.fine_print("The rows in use, with their quantity features scaled and other columns untouched.")
                for key, method in ((scalers.choice_name(method), method) for method in methods):
                    table = partial(scalers.scaled_table, dataset, method)
                    draw.download(present.panel_title(key), table, f"scaled-{key}.csv", f"download-{key}")
        with one.more_settings():
            controls.conventions()
        comparison = cache.run(scalers.compare, dataset, ["none", *methods])
        one.show(cache.run(present.one_column, dataset, comparison, name))
    if not one.shown:
        return

    with panel("advice", "Which scaler suits each column?", beside=False) as advice:
        advice_panel.show(advice, dataset)

    with panel("whatif", "What does one extreme value do?") as what_if:
        with what_if.controls:
            hint = "Add a new extreme value, move the most extreme one, or leave out the real ones."
            change = widgets.switch("Extreme value", "whatif.change", CHANGES, "add", help=hint)
            summary = dataset.filled.feature(name).summary
            values = extremes.suggested_values(summary)
            value = values[len(values) // 2]
            if change != "remove":
                show = lambda v: number(v, beside=summary.range)  # noqa: E731
                value = widgets.slide_through("Its value", "whatif.value", values, value, show)
        by_column = [
            method for method, key in zip(methods, chosen, strict=False) if key in (PER_COLUMN, *offered("one column"))
        ]
        result = cache.run(
            extremes.what_if, dataset, name, by_column or [after_log(log, m) for m in MAIN_METHODS], change, value
        )
        what_if.show(cache.run(present_extremes.what_if, dataset, result))

    with panel("columns", "How do the columns compare on one axis?", beside=False) as every:
        every.show(cache.run(present.all_columns, dataset, comparison))


shell.page(render)
