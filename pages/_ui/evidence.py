"""The ways between a result, the Answer page and the briefing."""

import json

import streamlit as st

from pages._ui import boxes, menu, opening, state
from pages._ui.privacy import discreetly
from samescale.briefing.outline import has_view, with_view_added
from samescale.notes import InputError
from samescale.study.finding import Decision

# Charts above the panel are still taking their height as it is drawn.
_SCROLL = """[0, 600, 1500].forEach(wait => setTimeout(() =>
    document.querySelector({selector})?.scrollIntoView({{block: "center"}}), wait))"""


@discreetly
def _add(finding: str) -> None:
    boxes.collect()  # or what was typed just before the click would not be in the view
    try:
        state.put_all(with_view_added(state.study(), finding))
    except InputError as error:
        state.report(opening.UNCHANGED, error.note)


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
