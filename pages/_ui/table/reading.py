"""Show how a file was read, and let the user correct it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages._ui import boxes, cache, draw, state, widgets
from pages._ui.session.privacy import discreetly
from pages._ui.table import opening, sheet
from samescale.keeping import project
from samescale.notes import InputError
from samescale.questions.data import reading_account
from samescale.questions.data.overrides import overrides_on_offer, with_override
from samescale.questions.data.settings import SETTLED_DOUBTS
from samescale.questions.data.sheet import after_turning
from samescale.reading.table import Reading
from samescale.study.source import Upload

_AUTOMATIC = "Automatic"
_NO_OVERRIDE_HELPS = ("not-a-table", "damaged-file", "too-large")
_UNDOING: dict[str, Any] = {"type": "tertiary", "icon": ":material/undo:"}


@discreetly
def _retry(upload: Upload, overrides: Mapping[str, Any]) -> None:
    """A reading that fails is held as refused, since a further override may mend it."""
    if not (state.has_table() and state.desk().work.table.data is upload.data):
        widgets.take_if_there_is_room(replace(upload, overrides=overrides), opening.take_file, replaces_table=True)
        return
    boxes.collect()  # or what was typed just before the click would go with the old table
    try:
        with state.admitting(upload), state.changing_table() as desk:
            notes = desk.correct(overrides)
        if notes:
            state.report("The table is read again.", *notes)
    except InputError as error:
        state.refuse(replace(upload, overrides=overrides), error.note)


def correct(upload: Upload, overrides: Mapping[str, Any]) -> None:
    _retry(upload, overrides)
    if refusal := state.refused():
        state.dismiss_refusal()
        state.report(opening.UNCHANGED, refusal[1])


@discreetly
def _undo() -> None:
    with state.changing_table() as desk:
        desk.undo_correction()


def choose(upload: Upload, option: str, value: object) -> None:
    _retry(upload, with_override(upload.data, upload.overrides, option, value))


def show_refusal() -> None:
    if refusal := state.refused():
        upload, note = refusal
        with st.container(border=True):
            outcome = ", so the open table is unchanged" if state.has_table() else ""
            named = replace(note, message=f"{upload.name}: {note.message}")
            draw.problem(named, f"That file could not be used{outcome}.", refusal=True)
            st.button("Dismiss", on_click=state.dismiss_refusal, key="dismiss", type="tertiary")


def show_refused_file() -> None:
    """Its lines and the overrides, where those might open it."""
    upload, note = state.refused() or (None, None)
    if upload and note and note.code not in _NO_OVERRIDE_HELPS and not project.is_project(upload.data):
        with st.container(border=True):
            draw.styled(f"Help to read {upload.name}", "label")
            if note.code not in ("too-many-cells", "too-many-columns"):
                sheet.show(upload, None, partial(_retry, upload), next(iter(note.rows), None))
            _overrides(upload, "retry")


def show_file() -> None:
    source = state.source()
    if (upload := source.upload) is None:
        return
    st.header("How was the file read?", anchor=False)
    reading = source.table.reading
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(reading.sheets) > 1:
            with st.container(width=220):
                pick(upload, "Sheet", "sheet", {name: name for name in reading.sheets}, "open", reading.sheet)
        if len(reading.tables) > 1:
            _pick_table(upload, reading, "open")
        if reading.separator or reading.sheet:
            label = "Turn it back" if upload.overrides.get("turn") else "Turn it on its side"
            turned = after_turning(upload.overrides)
            st.button(
                label,
                "turn",
                on_click=correct,
                args=(upload, turned),
                type="tertiary",
                icon=":material/pivot_table_chart:",
            )
        if not reading.stacked and sum(row.reason == "section heading" for row in reading.set_aside) > 1:
            stack = partial(correct, upload, {**upload.overrides, "stack": True})
            st.button(
                "Keep the headings as a column", "stack", on_click=stack, type="tertiary", icon=":material/stacks:"
            )
        if state.desk().work.uncorrected:
            st.button("Undo", key="undo", on_click=_undo, **_UNDOING)
        which_table = {name: value for name, value in upload.overrides.items() if name in ("sheet", "table")}
        if upload.overrides != which_table:
            uncorrect = partial(correct, upload, which_table)
            st.button("Undo all my corrections", key="undo-overrides", on_click=uncorrect, **_UNDOING)
        if state.study()[SETTLED_DOUBTS]:
            st.button(
                "Show the doubts again", key="unsettle", on_click=state.forget, args=(SETTLED_DOUBTS,), **_UNDOING
            )
    sheet.show(upload, source.table, partial(correct, upload))
    with st.expander("Every decision, and more overrides", icon=":material/fact_check:", key="reading"):
        _overrides(upload, "open")
        draw.Pen("reading").blocks(cache.run(reading_account.account, state.study().table()))


def _pick_table(upload: Upload, reading: Reading, place: str) -> None:
    titles = {number: f"{number}. {found.title}" for number, found in enumerate(reading.tables, 1)}
    with st.container(width=240):
        pick(upload, "Table", "table", titles, place, reading.table)


def _overrides(upload: Upload, place: str) -> None:
    offered = cache.run(overrides_on_offer, upload.data, upload.overrides, refused=place == "retry")
    with st.container(horizontal=True):
        for label, option, choices in offered:
            with st.container(width=150):
                pick(upload, label, option, {None: _AUTOMATIC, **choices}, place, upload.overrides.get(option))


def pick(upload: Upload, label: str, option: str, choices: Mapping[Any, str], place: str, value: object) -> None:
    by_label = {text: choice for choice, text in choices.items()}

    def take(text: str) -> None:
        choose(upload, option, by_label[text])

    widgets.choose(label, f"reading.{place}.{option}", list(by_label), choices.get(value, _AUTOMATIC), take)
