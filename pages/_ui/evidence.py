"""The ways between a result, the Answer page and the briefing."""

import json

import streamlit as st

from pages._ui import boxes, menu, state
from pages._ui.session.privacy import discreetly
from pages._ui.table import opening
from samescale.briefing.outline import has_view, with_view_added
from samescale.notes import InputError, Note
from samescale.study.finding import Decision
from samescale.study.settings import BRIEFING_SHOWS_ROWS

# Charts above the panel are still taking their height as it is drawn.
_SCROLL = """[0, 600, 1500].forEach(wait => setTimeout(() =>
    document.querySelector({selector})?.scrollIntoView({{block: "center"}}), wait))"""


@discreetly
def _add(finding: str) -> None:
    boxes.collect()  # or what was typed just before the click would not be in the view
    study = state.study()
    if has_view(study, finding):  # the second of two clicks
        return
    try:
        state.put_all(with_view_added(study, finding))
    except InputError as error:
        state.report(opening.UNCHANGED, error.note)
    if state.study()[BRIEFING_SHOWS_ROWS] and not study[BRIEFING_SHOWS_ROWS]:
        message = (
            "It names individual rows, so “Allow individual rows and identifiers” is now on for the whole briefing."
        )
        state.report("The slide is added.", Note("rows-allowed", message, "Turn it off on Briefing.", "warning"))


def add_to_briefing(finding: str) -> None:
    added = has_view(state.study(), finding)
    label, icon = ("In the briefing", "check") if added else ("Add to briefing", "add_to_queue")
    st.button(
        label,
        f"add-{finding}",
        on_click=_add,
        args=(finding,),
        type="tertiary",
        icon=f":material/{icon}:",
        disabled=added,
    )


def open_evidence(decision: Decision) -> None:
    state.put_all(decision.opens_with)
    state.kept("scroll to", set[str]).add(decision.panel)
    menu.go_to(decision.question)


def scroll_here_if_asked(panel: str) -> None:
    if panel in (asked := state.kept("scroll to", set[str])):
        asked.clear()
        script = _SCROLL.format(selector=json.dumps(f".st-key-headline-{panel}"))
        with st.container(key="hidden-scroll"):
            st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
