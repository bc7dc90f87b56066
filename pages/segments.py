"""Does scaling change my segments?"""

from functools import partial
from typing import Any

import streamlit as st

from pages._ui import boxes, controls, downloads, draw, editors, row_picker, shell, state, widgets
from pages._ui.panel import panel
from samescale.display.wording import scaler_heading
from samescale.notes import quoted
from samescale.preparing.typed_rows import typed_point
from samescale.questions.segments.names import NAMED_UNDER, named_settings
from samescale.questions.segments.sections import new_row
from samescale.questions.segments.view import SegmentsView
from samescale.scaling.treatment import PER_COLUMN


def name_boxes(view: SegmentsView) -> None:
    setting, given, under = view.names_setting(), view.naming().given, view.named_under()

    def take(label: str, name: str) -> None:
        state.put("segments.k", state.get("segments.k", view.k))  # so that names do not rest on a default
        state.put(NAMED_UNDER, under)
        state.put(setting, {**state.get(setting, given), label: name.strip()})

    for label in (f"Segment {number}" for number in range(1, len(view.names()) + 1)):
        style: dict[str, Any] = {"placeholder": "Give it a name", "max_chars": 40, "width": 170}
        boxes.text(label, f"entry.{label}", given.get(label, ""), partial(take, label), **style)


def naming_remark(view: SegmentsView) -> str:
    naming = view.naming()
    if not view.is_named():
        others = named_settings(view.study) and view.names_setting() not in view.study.settings
        return "The names that you gave were for other segments. They return with those settings." if others else ""
    lost = f" No segment now matches {quoted(*naming.unmatched)}." if naming.unmatched else ""
    return (
        f"The settings have changed, so each name has gone to the segment with most of its rows.{lost}"
        if naming.carried
        else ""
    )


def render() -> None:
    with panel("segments", __doc__, first=True) as top:
        view = SegmentsView(state.study())
        with top.what_if:
            hint = "It starts on the fewest, from 3, that separate the standardised rows about as well as any number."
            widgets.slide("Segments (k)", "segments.k", 2, view.most_k, view.k, help=hint)
        with top.controls:
            method = controls.scaler("segments")
            widgets.pick("Compare with", "segments.against", view.others, "none", scaler_heading)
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
            name_boxes(view)
            downloads.table("Table with segments", view.table, "segments.csv", "download-segments")
        with cards.top:
            if said := naming_remark(view):
                draw.fine_print(said)
        cards.show(view.cards())

    with panel("new", "Where does a new row belong?") as new:
        with new.controls:
            point = typed_point(dataset, row_picker.type_row(dataset, "segments.typed"))
        new.show(new_row(dataset, found, point, names, view.scaling))

    with panel("index", "Who ranks highest on a weighted index?") as ranking:
        with ranking.controls:
            editors.signed_weights("segments.index", view.columns)
        ranking.show(view.top_rows())


shell.page(render)
