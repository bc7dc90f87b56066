"""Does scaling change my segments?"""

from functools import partial
from typing import Any

import streamlit as st

from pages._ui import boxes, controls, downloads, draw, editors, row_picker, shell, state, widgets
from pages._ui.panel import panel
from samescale.display.wording import scaler_heading
from samescale.questions.segments import settings
from samescale.questions.segments.view import SegmentsView
from samescale.scaling.treatment import PER_COLUMN


def name_boxes(view: SegmentsView) -> None:
    given = view.naming().given

    def take(label: str, name: str) -> None:
        # Several names can arrive in one run, so each starts from what the last one left.
        earlier = state.study()[settings.NAMES.of(view.fingerprint())] or given
        state.put_all(view.named({**earlier, label: name.strip()}))

    for label in (f"Segment {number}" for number in range(1, len(view.names()) + 1)):
        style: dict[str, Any] = {"placeholder": "Give it a name", "max_chars": settings.LONGEST_NAME, "width": 170}
        boxes.text(label, f"entry.{label}", given.get(label, ""), partial(take, label), **style)


def render() -> None:
    with panel("segments", __doc__, first=True, finding="segments") as top:
        view = SegmentsView(state.study())
        with top.what_if:
            hint = "It starts on the fewest, from 3, that separate the standardised rows about as well as any number."
            widgets.slide("Segments (k)", settings.SEGMENT_COUNT, help=hint)
        with top.controls:
            method = controls.scaler("segments")
            widgets.pick("Compare with", settings.COMPARED_WITH, scaler_heading)
            if method != PER_COLUMN:
                controls.log_step(settings.LOG_FIRST)
        with top.more_settings():
            editors.weights(settings.WEIGHTS, view.dataset)
            controls.seed()
            controls.conventions()
            widgets.pick_many("Plot", view.axes_setting())
        top.show(view.comparison())
    if not top.shown:
        return

    with panel("cards", "Who is in each segment?", beside=False, finding="cards") as cards:
        with cards.top, st.container(horizontal=True, vertical_alignment="bottom"):
            name_boxes(view)
            if len(settings.MIX_OF.on_offer(view.study)) > 1:
                with st.container(width=190):
                    widgets.pick("Also describe by", settings.MIX_OF, lambda name: name or "Nothing")
            downloads.table("Table with segments", view.table, "segments.csv", "download-segments")
        with cards.top:
            if said := view.naming_remark():
                draw.fine_print(said)
        cards.show(view.cards())

    with panel("k", "How many segments are there?", beside=False, finding="k") as choice:
        choice.show(view.how_many())

    with panel("new", "Where does a new row belong?", finding="new-row") as new:
        with new.controls:
            row_picker.type_row(view.dataset, settings.NEW_ROW)
        new.show(view.new_row())


shell.page(render)
