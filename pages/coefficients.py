"""What do my coefficients mean in real units?"""

import streamlit as st

from pages._ui import controls, menu, row_picker, shell, state, widgets
from pages._ui.panel import Panel, Tab, show_open_tab
from pages._ui.panels import equation_controls
from pages._ui.table import steps
from samescale.notes import InputError
from samescale.questions.coefficients import settings
from samescale.questions.coefficients.view import CoefficientsView
from samescale.study.study import Study


def view_of(study: Study) -> CoefficientsView:
    try:
        return CoefficientsView(study)
    except InputError as error:
        if error.note.code == "bad-row-weights":  # whose control must still be there, to mend it
            equation_controls.row_weights()
        raise


def show_effects(frame: Panel, view: CoefficientsView) -> None:
    with frame.controls:
        equation_controls.ask_about(view)
        equation_controls.steps(view)
        if view.target.levels:
            hint = "Odds are the chance that it happens, divided by the chance that it does not."
            widgets.switch("Say it as", settings.AS_ODDS, help=hint)
    with frame.what_if:
        controls.scaler("equation")
    with frame.more_settings():
        equation_controls.columns(view)
        equation_controls.dependence()
        equation_controls.row_weights()
        equation_controls.model(view)
        controls.conventions()
    frame.show(view.in_real_units())
    with frame.aside:
        equation_controls.bring_in(view)
    with frame.controls:
        label = "Convert a model that was fitted elsewhere"
        st.page_link(menu.PAGES["calculator"].page(), label=label, icon=":material/calculate:")


def show_curve(frame: Panel, view: CoefficientsView) -> None:
    with frame.what_if:
        equation_controls.ask_about(view)
    frame.show(view.curve())
    if band := view.bands_to_keep():
        with frame.controls:
            hint = "It adds a step on the Shape page, which makes a category of them."
            st.button("Keep these bands", key="keep-bands", on_click=steps.append, args=([band],), help=hint)
    if mend := view.log_that_mends():
        with frame.controls:
            st.text(f"With a log of {mend[0]}, one figure fits the whole range.")
            st.button("Take the log", key="mend-with-log", on_click=state.put_all, args=(mend[1],), type="primary")


def show_predictions(frame: Panel, view: CoefficientsView) -> None:
    if view.target.levels:
        with frame.what_if:
            widgets.slide("Act on the top", settings.PERCENT_ACTED_ON, format="%d%%")
    frame.show(view.predictions())
    if view.predicts_below_zero():
        with frame.controls:
            st.button("Log the target", key="log-the-target", on_click=state.put_all, args=(view.log_of_the_target(),))


def show_what_if(frame: Panel, view: CoefficientsView) -> None:
    result, row = view.result(), view.starting_row()
    strongest_first = dict.fromkeys([*(line.column for line in view.ranking.lines), *result.names])
    names = [name for name in strongest_first if name in result.names and not result.made_of(name)]
    with frame.controls:
        row_picker.start_from(result.dataset, settings.STARTING_ROW, row, settings.CHANGED_ROW)
        row_picker.type_row(result.dataset, settings.CHANGED_ROW, row, names)
    frame.show(view.what_if())


def show_groups(frame: Panel, view: CoefficientsView) -> None:
    with frame.what_if:
        equation_controls.ask_about(view)
        if setting := view.groups_setting():
            widgets.pick("Groups", setting)
    frame.show(view.groups())


def render() -> None:
    every: dict[str, Tab[CoefficientsView]] = {
        "terms": Tab(__doc__, show_effects, "coefficients"),
        "curve": Tab("Where does it change?", show_curve, "effect-shape"),
        "groups": Tab("Does it differ between groups?", show_groups, "effect-groups"),
        "predictions": Tab("Which rows come out highest, and why?", show_predictions, "predictions"),
        "what-if": Tab("What if a row were different?", show_what_if, "what-if"),
        "equation": Tab(
            "What is the whole equation?", lambda frame, view: frame.show(view.equation()), "equation", False
        ),
    }
    show_open_tab(settings.TAB, every, view_of)


shell.page(render)
