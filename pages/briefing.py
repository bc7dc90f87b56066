"""What do I tell my manager?"""

from functools import partial

import streamlit as st

from pages._ui import cache, downloads, draw, shell, state, widgets
from pages._ui.panel import panel
from samescale.briefing.contents import DEFAULT_TITLE, compose
from samescale.briefing.formats import WRITERS
from samescale.briefing.settings import BRIEFING_STARTED, CHOSEN_FINDINGS, REMARK, TITLE
from samescale.display.section import Section
from samescale.notes import Note, counted, quoted
from samescale.study.settings import BRIEFING_SHOWS_ROWS


def render() -> None:
    study = state.study()
    with panel("briefing", __doc__, first=True, widths=(2, 1)) as frame:
        with frame.controls:
            buttons = st.container(horizontal=True)
            widgets.text("Title", TITLE, placeholder=DEFAULT_TITLE)
            widgets.text("Your remark", REMARK, lines=True, height=68, placeholder="Optional")
            widgets.ordered("Findings, in order", CHOSEN_FINDINGS)
            hint = "It allows findings that name rows, scatter plots, and the averages of very small segments."
            widgets.toggle("Allow individual rows and identifiers", BRIEFING_SHOWS_ROWS, help=hint)
        with frame.top:
            if not draw.started("Build the briefing", BRIEFING_STARTED, study.dataset(), study.scaler()):
                draw.fine_print(
                    f"It works out {counted(len(study[CHOSEN_FINDINGS]), 'finding')} from your choices on the other "
                    "pages, visited or not, and opens with a one-page summary."
                )
                return
            bar = st.progress(0.0)
            inputs = study.source, state.study().settings, study.files
            briefing = cache.memo().once(partial(compose, study, bar.progress), "briefing", *inputs)
            document = cache.run(WRITERS[".html"], briefing)
            bar.empty()
        with buttons:
            downloads.offer(
                "PowerPoint", partial(WRITERS[".pptx"], briefing), "briefing.pptx", type="primary", width="stretch"
            )
            downloads.offer("HTML", lambda: document, "briefing.html", width="stretch")
        left_out = [
            Note(title, f"{quoted(title)} is left out. {reason}", severity="warning")
            for title, reason in briefing.left_out.items()
        ]
        frame.show(Section(briefing.summary.verdict, (), caveats=left_out))
        st.iframe(document.decode(), height=640, alt="A preview of the briefing")


shell.page(render)
