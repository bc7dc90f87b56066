"""What do I tell my manager?"""

from functools import partial

import streamlit as st

from pages._ui import cache, downloads, menu, shell, state, widgets
from pages._ui.panel import panel
from pages._ui.panels import outline
from samescale.briefing.contents import compose
from samescale.briefing.formats import WRITERS
from samescale.briefing.jobs import JOBS
from samescale.briefing.outline import follows_the_job
from samescale.briefing.settings import REMARK, TITLE, WITH_METHOD
from samescale.display.section import Section
from samescale.study.settings import BRIEFING_SHOWS_ROWS, JOB


def render() -> None:
    with menu.beside_title(__doc__):
        own_slides = not follows_the_job(state.study())
        widgets.switch("Job", JOB, label_visibility="collapsed", width="content", disabled=own_slides)
    study = state.study()
    with panel("briefing", widths=(3, 1), own_names=True) as frame:
        with frame.controls:
            buttons = st.container(horizontal=True, gap="xsmall")
            with st.container(gap="xxsmall", border=True):
                widgets.text("1. The question", TITLE, placeholder=JOBS[study[JOB]].question)
                widgets.text("Your remark", REMARK, placeholder="Your remark", label_visibility="collapsed")
            outline.show()
            widgets.toggle("Method slide", WITH_METHOD)
            hint = "It allows findings that name rows, and the averages of very small segments."
            widgets.toggle("Allow individual rows and identifiers", BRIEFING_SHOWS_ROWS, help=hint)
        briefing = cache.memo().once(partial(compose, study), "briefing", study.source, study.settings, study.files)
        document = cache.run(WRITERS[".html"], briefing)
        with buttons:
            slides = partial(WRITERS[".pptx"], briefing)
            downloads.offer("PowerPoint", slides, "briefing.pptx", type="primary", width="stretch")
            downloads.offer("HTML", lambda: document, "briefing.html", width="stretch")
        frame.show(Section(f"{briefing.summary.finding}.", ()))
        st.iframe(document.decode(), height=1_150, alt="A preview of the briefing")


shell.page(render)
