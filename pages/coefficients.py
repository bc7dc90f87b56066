"""What do my coefficients mean in real units?"""

from functools import partial

import streamlit as st

from pages._ui import controls, draw, shell, state, widgets
from pages._ui.panel import panel
from samescale.display.numbers import capitalised
from samescale.questions.coefficients.analysis import PENALISED
from samescale.questions.coefficients.sections import model_label
from samescale.questions.coefficients.view import CoefficientsView
from samescale.reading.typed import Limits


def choose_model(view: CoefficientsView) -> None:
    """The box shows the model in use, which is not always the one asked for."""
    hint = "Ridge shrinks coefficients towards 0, and lasso drops some. Both depend on the scaler."
    labels = {name: capitalised(model_label(name, bool(view.target.levels))) for name in view.names}
    in_use, take = view.model_in_use(), partial(state.put, "coefficients.model")
    with st.container(gap="xxsmall"):
        widgets.choose("Model", "coefficients.model", view.names, in_use, take, labels.__getitem__, help=hint)
        if in_use != view.tuned.name:
            draw.fine_print("Plain logistic has no finite answer for these features, so ridge is in use.")


def ask_about(view: CoefficientsView) -> None:
    hint = "The headline speaks of this column, in a step and units of your choice."
    options = ["", *view.columns]
    widgets.pick(
        "Ask about", "coefficients.focus", options, "", lambda name: name or "The strongest association", help=hint
    )
    with st.container(horizontal=True, wrap=False):
        if view.stepped:
            column = view.dataset.feature(view.focus.column)
            limits, unit = Limits(0, column.summary.range, above=True), view.dataset.unit(column.name)
            widgets.number("Step", view.step_setting, view.usual_step(), limits, unit=unit)
            controls.unit("Its unit", view.focus.column)
        if not view.target.levels:
            controls.unit("Target's unit", view.target.name)


def render() -> None:
    with panel("terms", __doc__, first=True) as terms:
        view = CoefficientsView(state.study())
        classes = view.target.levels
        with terms.what_if:
            controls.scaler("equation")
        with terms.controls:
            choose_model(view)
            ask_about(view)
        with terms.more_settings():
            if view.tuned.positive is not None:
                widgets.pick("Odds of", "coefficients.class", classes, view.tuned.positive)
            hint = "A logged column is read per doubling instead of per unit."
            widgets.pick_many(
                "Log these features", "coefficients.logged", view.quantities, [], help=hint, placeholder="None"
            )
            if not classes:
                controls.log_step("coefficients.target_log", "Log the target")
                widgets.toggle("Scale the target too", "coefficients.target_scaled")
            if view.tuned.name in PENALISED and widgets.toggle("Set the penalty myself", "coefficients.override"):
                tuned = view.tuned_penalty()
                widgets.number("Penalty", view.penalty_setting, tuned, Limits(0, above=True))
            controls.conventions()
        terms.show(view.in_real_units())
    if not terms.shown:
        return

    with panel("equation", "What is the whole equation, and how well does it predict?", beside=False) as equation:
        equation.show(view.equation())


shell.page(render)
