"""Do my test rows leak into training?"""

import streamlit as st

from pages._ui import controls, draw, shell, state, widgets
from pages._ui.panel import Panel, panel
from samescale.questions.leakage import settings
from samescale.questions.leakage.settings import AUDIT_DATES, AUDIT_GROUPS
from samescale.questions.leakage.view import AuditView, LeakageView


def show_values(frame: Panel, view: LeakageView) -> None:
    if view.shows_values:
        with frame.what_if:
            hint = "Only the training rows are honest: a model in use cannot learn from rows that are yet to come."
            widgets.switch("Fit the scaler on", settings.SCALER_FITTED_ON[view.subject], help=hint)
        with frame.controls:
            if view.has_gaps:
                widgets.switch("Fill gaps with the median of", settings.FILL_FITTED_ON)
            if not view.example:
                widgets.pick("Column", settings.COLUMN)
    if not view.example:
        with frame.controls:
            controls.offer_matching_split()
    with frame.more_settings():
        if not view.example:
            controls.split()
            controls.seed()
        if view.shows_values:
            controls.scaler("leakage")
            controls.conventions()
    frame.show(view.values())


def show_scores(frame: Panel, view: LeakageView) -> None:
    view.rows_to_score()  # without a target, the panel asks for one instead
    with frame.what_if:
        hint = "Keeping the columns most related to the target. Done on all rows, it lets the test rows' answers in."
        selection = widgets.switch("Select features on", settings.SELECTION_FITTED_ON[view.subject], help=hint)
    with frame.controls:
        if selection != "off" and not view.example:
            hint = "Columns of random numbers. The more there are, the more will fit the target by luck."
            noise = settings.NOISE_COLUMNS
            widgets.slide_through("Add noise columns", noise, noise.on_offer(view.study), view.study[noise], help=hint)
            widgets.slide("Columns to keep", settings.COLUMNS_KEPT)
        widgets.pick("Model", settings.MODEL)
    frame.show(view.scores())


def render() -> None:
    with panel("values", __doc__, first=True, finding="leaked-values") as first:
        with first.controls:
            widgets.switch("Show", settings.SUBJECT, help="Your table, or an example.")
            view = LeakageView(state.study())
            if view.example:
                draw.fine_print(view.example.description)
        if view.example and not view.shows_values:
            first.finding = "leak"
            show_scores(first, view)
        else:
            show_values(first, view)
    if not first.shown or view.example:
        return
    with panel("leak", "Does the leak change the score?", finding="leak") as second:
        show_scores(second, view)
    if second.shown:
        with panel("audit", "Which shortcuts would flatter my model?", finding="audit") as third:
            _audit(third)


def _audit(frame: Panel) -> None:
    view = AuditView(state.study())
    with frame.controls:
        widgets.pick("Dates", AUDIT_DATES, lambda name: name or "None")
        widgets.pick("Groups", AUDIT_GROUPS, lambda name: name or "None")
        controls.duplicates("-audit")
    with frame.top:
        bar = st.progress(0.0)
        result = view.result(bar.progress)
        bar.empty()
    frame.show(view.section(result))


shell.page(render)
