"""The leak audit on the Leakage page."""

import streamlit as st

from pages._ui import controls, state, widgets
from pages._ui.panel import Panel
from samescale.questions.leakage.settings import AUDIT_DATES, AUDIT_GROUPS
from samescale.questions.leakage.view import AuditView


def show(frame: Panel) -> None:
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
