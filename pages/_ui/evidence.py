"""The ways from a result to the briefing."""

from typing import Any

import streamlit as st

from pages._ui import boxes, menu, state
from pages._ui.session.privacy import discreetly
from pages._ui.table import opening
from samescale.briefing.contents import all_slides
from samescale.briefing.jobs import JOBS
from samescale.briefing.outline import follows_the_job, has_view, with_view_added
from samescale.notes import InputError, Note
from samescale.study.settings import BRIEFING_SHOWS_ROWS, JOB


@discreetly
def _add(finding: str) -> None:
    boxes.collect()  # or what was typed just before the click would not be in the view
    study = state.study()
    if has_view(study, finding):  # the second of two clicks
        return
    try:
        chose_a_job = study[JOB] != "scaling" and follows_the_job(study)
        of_the_job = [own.slide for own in all_slides(study) if not own.left_out] if chose_a_job else []
        state.put_all(with_view_added(study, finding, of_the_job))
    except InputError as error:
        state.report(opening.UNCHANGED, error.note)
    if state.study()[BRIEFING_SHOWS_ROWS] and not study[BRIEFING_SHOWS_ROWS]:
        message = (
            "It names individual rows, so “Allow individual rows and identifiers” is now on for the whole briefing."
        )
        state.report("The slide is added.", Note("rows-allowed", message, "Turn it off on Briefing.", "warning"))


def to_the_briefing(finding: str) -> None:
    """The next step from a result: its job's slides, or a slide of this view."""
    study = state.study()
    added = has_view(study, finding)
    label, icon = ("In the briefing", "check") if added else ("Add to briefing", "add_to_queue")
    job = next((job for job in JOBS.values() if job.page == state.page()), None)
    with st.container(horizontal=True, vertical_alignment="center"):
        slides = "See the slides" if job is None or not follows_the_job(study) else "Slides for this job"
        if st.button(slides, f"slides-{finding}", icon=":material/slideshow:"):
            if job and follows_the_job(study):
                state.put(JOB, job.name)
            menu.go_to("briefing")
        style: dict[str, Any] = {"type": "tertiary", "icon": f":material/{icon}:", "disabled": added}
        st.button(label, f"add-{finding}", on_click=_add, args=(finding,), **style)
