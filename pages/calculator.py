"""How do I work it out by hand?"""

import streamlit as st

from pages._ui import editors, shell, state, widgets
from pages._ui.panel import Panel, panel
from samescale.questions.calculator import analysis, sections
from samescale.reading.typed import pasted_numbers

TASKS = {"value": "A value", "coefficients": "Coefficients", "distances": "Distances"}
STORED = {"Minimum": 12.0, "Maximum": 60.0, "Mean": 30.0, "SD": 8.0, "Median": 28.0, "IQR": 10.0}
PREDICTORS = [
    {"name": "Study hours", "coefficient": 0.18, "sd": 6.0, "mean": 15.0},
    {"name": "Attendance", "coefficient": 0.24, "sd": 12.0, "mean": 80.0},
]
MEASURES = [
    {"name": "Spend", "mean": 100.0, "sd": 40.0, "value": 150.0},
    {"name": "Orders", "mean": 4.0, "sd": 2.0, "value": 7.0},
]
CENTRES = [
    {"name": "Occasional", "0": -0.6, "1": -0.7},
    {"name": "Big basket", "0": 1.2, "1": -0.2},
    {"name": "Frequent", "0": 0.5, "1": 1.5},
]


def typed(label: str, default: float) -> float:
    return widgets.number(label, f"calculator.{label}", default, decimal=".")


def one_value(frame: Panel) -> None:
    with frame.what_if, st.container(horizontal=True):
        value, back = typed("Value to scale", 36.0), typed("Scaled value to convert back", -1.25)
    with frame.controls:
        pasted, ddof = None, 1
        if widgets.switch("Parameters", "calculator.pasting", {False: "Type them", True: "From a list"}, False):
            text = widgets.text(
                "Your numbers",
                "calculator.list",
                "20, 22, 24, 25, 26, 28, 30",
                lines=True,
                help="One to a line, or separated by semicolons, spaces or commas.",
            )
            ddof = widgets.switch("The SD divides by", "calculator.ddof", {1: "n − 1", 0: "n"}, state.get("ddof", 1))
            pasted = pasted_numbers(text)
            stored = analysis.stored_from(pasted.values, ddof)
        else:
            numbers, cells = [], [cell for _ in range(3) for cell in st.columns(2)]
            for cell, (label, default) in zip(cells, STORED.items(), strict=True):
                with cell:
                    numbers.append(typed(label, default))
            stored = analysis.StoredParameters(*numbers)
    frame.show(sections.one_value(stored, analysis.stored_rulers(stored), value, back, pasted, ddof))


def coefficients(frame: Panel) -> None:
    with frame.what_if:
        headings = {"name": "Predictor", "coefficient": "Standardised", "sd": "SD", "mean": "Mean"}
        rows = editors.rows("calculator.predictors", PREDICTORS, headings)
    with frame.controls:
        left, right = st.columns(2)
        with left:
            sd = widgets.optional_number(
                "Target's SD", "calculator.target_sd", decimal=".", help="Only if the target was standardised too."
            )
        with right:
            level = widgets.optional_number(
                "Target's mean",
                "calculator.level",
                decimal=".",
                help="Or the published intercept, if the target was not standardised.",
            )
    frame.show(sections.published(analysis.restate_published(rows, sd, level)))


def distances(frame: Panel) -> None:
    with frame.what_if:
        headings = {"name": "Measure", "mean": "Mean", "sd": "SD", "value": "Your point"}
        measures = editors.rows("calculator.measures", MEASURES, headings)
    with frame.controls:
        scaled = widgets.switch(
            "The other points or centres are", "calculator.scaled", {True: "Scaled", False: "In original units"}, True
        )
        names = {str(place): name for place, name in enumerate(analysis.measure_names(measures)) if measures[place]}
        points = editors.rows("calculator.points", CENTRES, {"name": "Point", **names})
    frame.show(sections.distances(analysis.compare_points(measures, points, scaled)))


def render() -> None:
    with panel("calculator", __doc__, first=True, widths=(3, 2)) as frame:
        with frame.controls:
            task = widgets.switch("Work out", "calculator.task", TASKS, "value")
        {"value": one_value, "coefficients": coefficients, "distances": distances}[task](frame)


shell.page(render, about_the_table=False)
