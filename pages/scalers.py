"""Scalers: what each one does to the values."""

import streamlit as st

from pages._ui import cache, controls, draw, shell, study, widgets
from pages._ui.panel import panel
from samescale.analyses import extremes, scalers
from samescale.present import extremes as present_extremes
from samescale.present import scalers as present
from samescale.present.numbers import number
from samescale.scaling.methods import MAIN_METHODS
from samescale.scaling.treatment import after_log

CHANGES: dict[extremes.Change, str] = {"add": "Add one", "move": "Move it", "remove": "Leave out"}


def render() -> None:
    with panel("column", shell.question("scalers"), first=True) as one:
        dataset = study.dataset()
        quantities = dataset.require_quantities()
        with one.controls:
            names = [column.name for column in quantities]
            name = widgets.pick("Column", "scalers.column", names, scalers.most_telling(quantities))
            log = controls.log_step("scalers.log")
            methods = [after_log(log, method) for method in MAIN_METHODS]
            with st.popover("Download the scaled table", icon=":material/download:", width="stretch"):
                draw.fine_print("The rows in use, with their quantity features scaled and other columns untouched.")
                for method in methods:
                    table = lambda method=method: scalers.scaled_table(dataset, method)  # noqa: E731
                    draw.download(present.panel_title(method), table, f"scaled-{method}.csv", f"download-{method}")
        with one.more_settings():
            controls.conventions()
        comparison = cache.run(scalers.compare, dataset, ["none", *methods])
        one.show(cache.run(present.one_column, dataset, comparison, name))
    if not one.shown:
        return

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
        result = cache.run(extremes.what_if, dataset, name, methods, change, value)
        what_if.show(cache.run(present_extremes.what_if, dataset, result))

    with panel("columns", "How do the columns compare on one axis?", beside=False) as every:
        every.show(cache.run(present.all_columns, dataset, comparison))


shell.page(render)
