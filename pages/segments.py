"""Which segments are there, and what is each worth?"""

from functools import partial
from typing import Any

import streamlit as st

from pages._ui import boxes, controls, downloads, draw, editors, row_picker, shell, state, widgets
from pages._ui.panel import Panel, Tab, show_open_tab
from samescale.display.wording import scaler_heading
from samescale.questions.segments import settings
from samescale.questions.segments.first_names import LONGEST_NAME
from samescale.questions.segments.view import SegmentsView
from samescale.scaling.treatment import PER_COLUMN


def name_boxes(view: SegmentsView) -> None:
    given = view.naming().given

    def take(label: str, name: str) -> None:
        # Several names can arrive in one run, so each starts from what the last one left.
        earlier = state.study()[settings.NAMES.of(view.fingerprint())] or given
        state.put_all(view.named({**earlier, label: name.strip()}))

    for number, usual in enumerate(view.first_names(), 1):
        label = f"Segment {number}"
        style: dict[str, Any] = {"placeholder": usual, "max_chars": LONGEST_NAME}
        boxes.text(label, f"entry.{label}", given.get(label, ""), partial(take, label), **style)


def how_they_are_found(frame: Panel) -> None:
    with frame.what_if:
        hint = "It starts on the fewest, from 3, that separate the standardised rows about as well as any number."
        widgets.slide("Segments (k)", settings.SEGMENT_COUNT, help=hint)


def scaling_settings(view: SegmentsView) -> None:
    if controls.scaler("segments") != PER_COLUMN:
        controls.log_step(settings.LOG_FIRST)
    editors.weights(settings.WEIGHTS, view.dataset)
    controls.seed()
    controls.conventions()


def show_cards(frame: Panel, view: SegmentsView) -> None:
    how_they_are_found(frame)
    with frame.controls:
        hint = "Any amount will do, whether or not it shaped the segments."
        widgets.pick_many("Worth", settings.WORTH, help=hint, placeholder="No amount")
        if len(settings.MIX_OF.on_offer(view.study)) > 1:
            widgets.pick("Also describe by", settings.MIX_OF, lambda name: name or "Nothing")
        naming = st.expander("Rename them", icon=":material/edit:", key="rename-segments")
    with frame.more_settings():
        scaling_settings(view)
    with naming:
        name_boxes(view)
    with frame.controls:
        if said := view.naming_remark():
            draw.fine_print(said)
        downloads.table("Table with segments", view.table, "segments.csv", "download-segments")
    frame.show(view.cards())


def show_comparison(frame: Panel, view: SegmentsView) -> None:
    how_they_are_found(frame)
    with frame.controls:
        widgets.pick("Compare with", settings.COMPARED_WITH, scaler_heading)
    with frame.more_settings():
        scaling_settings(view)
        widgets.pick_many("Plot", view.axes_setting())
    frame.show(view.comparison())


def show_how_many(frame: Panel, view: SegmentsView) -> None:
    how_they_are_found(frame)
    frame.show(view.how_many())


def show_new_row(frame: Panel, view: SegmentsView) -> None:
    with frame.controls:
        row_picker.type_row(view.dataset, settings.NEW_ROW)
    frame.show(view.new_row())


def render() -> None:
    every = {
        "cards": Tab(__doc__, show_cards, "cards"),
        "segments": Tab("Does scaling change my segments?", show_comparison, "segments"),
        "k": Tab("How many segments are there?", show_how_many, "k"),
        "new": Tab("Where does a new row belong?", show_new_row, "new-row"),
    }
    show_open_tab(settings.TAB, every, SegmentsView)


shell.page(render)
