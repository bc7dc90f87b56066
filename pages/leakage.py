"""Do my test rows leak into training?"""

from dataclasses import replace

import streamlit as st

from pages._ui import cache, controls, draw, shell, state, widgets
from pages._ui.panel import CONTROLS_FIRST, Panel, Tab, show_open_tab
from pages._ui.panels import pipeline
from samescale.display.brief import brief
from samescale.display.section import Text
from samescale.questions.leakage import audit_section, settings
from samescale.questions.leakage.audit import Audit
from samescale.questions.leakage.settings import AUDIT_DATES, AUDIT_GROUPS
from samescale.questions.leakage.view import AuditView, LeakageView
from samescale.study.study import Study


def subject(frame: Panel, example: settings.Subject) -> LeakageView:
    view = LeakageView(state.study(), example)
    with frame.controls:
        widgets.switch("Show", view.subjects, help="Your table, or an example.")
        if view.example:
            draw.fine_print(view.example.description)
    return view


def split_and_scaler(view: LeakageView) -> None:
    if not view.example:
        controls.split()
        controls.seed()
    if view.shows_values:
        controls.scaler("leakage")
        controls.conventions()


def audited(frame: Panel, view: AuditView) -> Audit:
    with frame.top:
        bar = st.progress(0.0)
        result = view.result(bar.progress)
        bar.empty()
    return result


def show_pipeline(frame: Panel, study: Study) -> None:
    steps = frame.what_if.container(gap="xsmall")
    view = subject(frame, "noise")
    view.rows_to_score()  # without a target, the panel asks for one instead
    with frame.more_settings():
        widgets.pick("Model", settings.MODEL)
        if not view.example and study[settings.SELECTION_FITTED_ON["mine"]] != "off":
            hint = "Columns of random numbers. The more there are, the more will fit the target by luck."
            noise = settings.NOISE_COLUMNS
            widgets.slide_through("Add noise columns", noise, noise.on_offer(study), study[noise], help=hint)
            widgets.slide("Columns to keep", settings.COLUMNS_KEPT)
        split_and_scaler(view)
    with steps:
        pipeline.show(view)
    section = view.scores()
    if view.example:
        frame.show(section)
        return
    audit = AuditView(study)
    with frame.meanwhile(section if cache.first_time(audit.dataset) else None):
        result = audited(frame, audit)
    headline = audit_section.with_the_scaler(result, audit.section(result).headline)
    said = Text(brief(section).statement, name="steps")
    frame.show(replace(section, headline=headline, lead=[said, *section.lead]))


def show_values(frame: Panel, study: Study) -> None:
    view = subject(frame, "hours")
    if view.shows_values:
        with frame.what_if:
            widgets.switch("The wrong way fits it on", view.wrong_rows_setting())
        with frame.controls:
            if view.has_gaps:
                widgets.switch("Fill gaps with the median of", settings.FILL_FITTED_ON)
            if not view.example:
                widgets.pick("Column", settings.COLUMN)
    with frame.more_settings():
        split_and_scaler(view)
    frame.show(view.values())


def show_audit(frame: Panel, study: Study) -> None:
    view = AuditView(study)
    with frame.controls:
        widgets.pick("Dates", AUDIT_DATES, lambda name: name or "None")
        widgets.pick("Groups", AUDIT_GROUPS, lambda name: name or "None")
        controls.duplicates("-audit")
    with frame.more_settings():
        widgets.pick("Model", settings.MODEL)
        controls.split()
    frame.show(view.section(audited(frame, view)))


def render() -> None:
    every = {
        "leak": Tab(__doc__, show_pipeline, "leak", widths=CONTROLS_FIRST),
        "values": Tab("What does the leak do to the scaler?", show_values, "leaked-values"),
        "audit": Tab("Which shortcuts would flatter my model?", show_audit, "audit"),
    }
    show_open_tab(settings.TAB, every, lambda study: study)


shell.page(render)
