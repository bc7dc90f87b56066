"""How do I work it out by hand?"""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from pages._ui import editors, shell, state, widgets
from pages._ui.panel import Panel, panel
from samescale.questions.calculator import settings, view
from samescale.questions.calculator.analysis import measure_names
from samescale.questions.calculator.examples import example_for, example_in_use
from samescale.study.setting import Number


def typed(label: str, setting: Number, **more: Any) -> None:
    """With a decimal point, whatever the open table has."""
    example = example_for(state.study())[setting]
    widgets.number(label, setting, decimal=".", placeholder=editors.such_as(example) or "Optional", **more)


def typed_rows(setting: settings.TypedTable, headings: Mapping[str, str]) -> None:
    editors.rows(setting, headings, example_for(state.study())[setting])


def one_value(frame: Panel) -> None:
    with frame.what_if, st.container(horizontal=True):
        typed("Value to scale", settings.VALUE)
        typed("Scaled value to convert back", settings.SCALED_VALUE)
    with frame.controls:
        if widgets.switch("Parameters", settings.FROM_A_LIST):
            hint = "One to a line, or separated by semicolons, spaces or commas."
            widgets.text(
                "Your numbers",
                settings.NUMBER_LIST,
                lines=True,
                help=hint,
                placeholder=editors.such_as(example_for(state.study())[settings.NUMBER_LIST]),
            )
            widgets.switch("The SD divides by", settings.LIST_DDOF)
        else:
            cells = [cell for _ in range(3) for cell in st.columns(2)]
            for cell, (label, setting) in zip(cells, settings.PARAMETERS.items(), strict=True):
                with cell:
                    typed(label, setting)


def scores(frame: Panel) -> None:
    with frame.what_if:
        typed_rows(settings.SCORES, {"name": "Name", "value": "Score", "mean": "Its mean", "sd": "Its SD"})


def coefficients(frame: Panel) -> None:
    with frame.what_if:
        headings = {"name": "Predictor", "coefficient": "Standardised", "sd": "SD", "mean": "Mean"}
        typed_rows(settings.PUBLISHED_TERMS, headings)
    with frame.controls:
        left, right = st.columns(2)
        with left:
            hint = "Only if the target was standardised too."
            typed("Target's SD", settings.TARGET_SD, help=hint)
        with right:
            hint = "Or the published intercept, if the target was not standardised."
            typed("Target's mean", settings.TARGET_MEAN, help=hint)


def distances(frame: Panel) -> None:
    with frame.what_if:
        typed_rows(settings.MEASURES, {"name": "Measure", "mean": "Mean", "sd": "SD", "value": "Your point"})
    with frame.controls:
        widgets.switch("The other points or centres are", settings.POINTS_ARE_SCALED)
        measures = view.Typed(state.study(), example_in_use(state.study()))[settings.MEASURES]
        names = {str(place): name for place, name in enumerate(measure_names(measures)) if measures[place]}
        typed_rows(settings.POINTS, {"name": "Point", **names})


def render() -> None:
    with panel("calculator", __doc__, first=True, widths=(3, 2), finding="calculator", own_names=True) as frame:
        with frame.controls:
            task = widgets.switch("Work out", settings.TASK)
        {"value": one_value, "scores": scores, "coefficients": coefficients, "distances": distances}[task](frame)
        frame.show(view.chosen_task(state.study()))


shell.page(render, about_the_table=False)
