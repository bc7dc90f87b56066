"""Does scaling change my segments?"""

from functools import partial

import streamlit as st

from pages._ui import controls, draw, editors, row_picker, shell, state, widgets
from pages._ui.panel import panel
from samescale.analyses.neighbours import typed_point
from samescale.analyses.scalers import PER_COLUMN
from samescale.analyses.segment_checks import segmented_table
from samescale.present.scalers import panel_title
from samescale.present.segments import new_row
from samescale.study.segments import SegmentsView, named_settings


def render() -> None:
    with panel("segments", __doc__, first=True) as top:
        view = SegmentsView(state.study())
        with top.what_if:
            hint = "It starts on the fewest, from 3, that separate the standardised rows about as well as any number."
            widgets.slide("Segments (k)", "segments.k", 2, view.most_k, view.k, help=hint)
        with top.controls:
            method = controls.scaler("segments")
            widgets.pick("Compare with", "segments.against", view.others, "none", panel_title)
            if method != PER_COLUMN:
                controls.log_step("segments.log")
        with top.more_settings():
            controls.weights(view.dataset, "segments.weights")
            controls.seed()
            controls.conventions()
            widgets.pick_many("Plot", "segments.axes", view.columns, view.axes(), max_selections=2)
        top.show(view.comparison())
    if not top.shown:
        return

    with panel("k", "How many segments are there?", beside=False) as choice:
        choice.show(view.how_many())

    dataset, found, names = view.dataset, view.found(), view.names()
    with panel("cards", "Who is in each segment?", beside=False) as cards:
        with cards.top, st.container(horizontal=True, vertical_alignment="bottom"):
            for label in (f"Segment {number}" for number in range(1, len(names) + 1)):
                widgets.entry(label, view.naming(), label, placeholder="Give it a name", max_chars=40, width=170)
            table = partial(segmented_table, dataset, found, names)
            draw.download("Table with segments", table, "segments.csv", "download-segments")
        if view.is_named():
            state.put("segments.k", view.k)  # so that saved names do not rest on a default
        elif named_settings(view.study):
            with cards.top:
                draw.fine_print("The names that you gave were for other segments. They return with those settings.")
        cards.show(view.cards())

    with panel("new", "Where does a new row belong?") as new:
        with new.controls:
            point = typed_point(dataset, row_picker.type_row(dataset, "segments.typed"))
        new.show(new_row(dataset, found, point, names, view.scaling))

    with panel("index", "Who ranks highest on a weighted index?") as ranking:
        with ranking.controls:
            editors.edit_signed_weights("segments.index", view.columns)
        ranking.show(view.top_rows())


shell.page(render)
