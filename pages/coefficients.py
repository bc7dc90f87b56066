"""What do my coefficients mean in real units?"""

from functools import partial

import streamlit as st

from pages._ui import controls, draw, shell, state, widgets
from pages._ui.panel import panel
from samescale.questions.coefficients import settings
from samescale.questions.coefficients.view import CoefficientsView


def choose_model(view: CoefficientsView) -> None:
    """The box shows the model in use, which is not always the one asked for."""
    hint = "Ridge shrinks coefficients towards 0, and lasso drops some. Both depend on the scaler."
    labels = settings.MODEL.on_offer(view.study)
    in_use = view.model_in_use()
    take = partial(state.put, settings.MODEL)
    with st.container(gap="xxsmall"):
        widgets.choose("Model", settings.MODEL.name, list(labels), in_use, take, labels.__getitem__, help=hint)
        if in_use != view.tuned.name:
            draw.fine_print("Plain logistic has no finite answer for these features, so ridge is in use.")


def ask_about(view: CoefficientsView) -> None:
    hint = "The headline speaks of this column, in a step and units of your choice."
    widgets.pick("Ask about", settings.ASKED_ABOUT, lambda name: name or "The strongest association", help=hint)
    with st.container(horizontal=True, wrap=False):
        if view.takes_a_step:
            widgets.number("Step", view.step_setting(), unit=view.dataset.unit(view.focus.column))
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
            if classes:
                widgets.pick("Odds of", settings.MODELLED_CLASS)
            hint = "A logged column is read per doubling instead of per unit."
            widgets.pick_many("Log these features", settings.LOGGED_FEATURES, help=hint, placeholder="None")
            if not classes:
                controls.log_step(settings.TARGET_LOG, "Log the target")
                widgets.toggle("Scale the target too", settings.SCALE_THE_TARGET)
            if view.tuned.form.penalised and widgets.toggle("Set the penalty myself", settings.OWN_PENALTY):
                widgets.number("Penalty", view.penalty_setting())
            controls.conventions()
        terms.show(view.in_real_units())
    if not terms.shown:
        return

    with panel("equation", "What is the whole equation, and how well does it predict?", beside=False) as equation:
        equation.show(view.equation())


shell.page(render)
