"""What do I tell my manager?"""

from functools import partial

import streamlit as st

from pages._ui import cache, downloads, draw, shell, state, widgets
from pages._ui.panel import panel
from pages._ui.panels import outline
from samescale.briefing.contents import compose
from samescale.briefing.formats import WRITERS
from samescale.briefing.outline import follows_the_answer
from samescale.briefing.settings import REMARK, TITLE
from samescale.briefing.summary import DEFAULT_TITLE
from samescale.display.section import Section
from samescale.study.settings import BRIEFING_SHOWS_ROWS


def render() -> None:
    study = state.study()
    with panel("briefing", __doc__, first=True, widths=(3, 2), own_names=True) as frame:
        with frame.controls:
            buttons = st.container(horizontal=True)
            if follows_the_answer(study):
                draw.fine_print(
                    "It follows the Answer page. To choose its slides, use “Add to briefing” on any result."
                )
            with st.container(gap="xxsmall", border=True):
                widgets.text("1. The question", TITLE, placeholder=DEFAULT_TITLE)
                widgets.text("Your remark", REMARK, placeholder="Your remark", label_visibility="collapsed")
            outline.show()
            hint = "It allows findings that name rows, and the averages of very small segments."
            widgets.toggle("Allow individual rows and identifiers", BRIEFING_SHOWS_ROWS, help=hint)
        briefing = cache.memo().once(partial(compose, study), "briefing", study.source, study.settings, study.files)
        document = cache.run(WRITERS[".html"], briefing)
        with buttons:
            slides = partial(WRITERS[".pptx"], briefing)
            downloads.offer("PowerPoint", slides, "briefing.pptx", type="primary", width="stretch")
            downloads.offer("HTML", lambda: document, "briefing.html", width="stretch")
        frame.show(Section(briefing.summary.verdict, ()))
        st.iframe(document.decode(), height=720, alt="A preview of the briefing")


shell.page(render)
