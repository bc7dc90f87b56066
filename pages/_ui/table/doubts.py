"""Ask about a reading that is in doubt, and tell of what the reader had to assume."""

from dataclasses import replace
from typing import Any

import streamlit as st

from pages._ui import cache, draw, menu, state
from pages._ui.table import reading, sheet, steps
from samescale.notes import Note, counted
from samescale.questions.data.doubts import Doubt, Remedy, as_numbers_again, doubt_key, open_doubts, open_warnings
from samescale.questions.data.settings import SETTLED_DOUBTS
from samescale.questions.data.sheet import after_turning, lines_in_doubt
from samescale.reading.formats.encodings import ENCODINGS
from samescale.study.source import Upload

_MOST_NOTICES = 3
_OF_THE_ENCODING = ("western-encoding", "doubtful-encoding")


def _take(upload: Upload, remedy: Remedy) -> None:
    if remedy.steps:
        steps.append(remedy.steps)
    elif remedy.settings:
        state.put_all(remedy.settings)
    elif "turn" in remedy.overrides:
        reading.correct(upload, after_turning(upload.overrides))
    elif remedy.overrides.keys() & {"sheet", "table"}:
        ((option, value),) = remedy.overrides.items()
        reading.choose(upload, option, value)
    else:
        reading.correct(upload, {**upload.overrides, **remedy.overrides})


def _settle(notes: list[Note]) -> None:
    state.put(SETTLED_DOUBTS, [*state.study()[SETTLED_DOUBTS], *map(doubt_key, notes)])


def first_doubt() -> Doubt | None:
    return next(iter(open_doubts(state.study())), None)


def card(doubt: Doubt) -> None:
    """The lines in question, and the readings to choose among."""
    source = state.source()
    if (upload := source.upload) is None:
        return
    more = len(open_doubts(state.study())) - 1
    with st.container(border=True, key="doubt-card"):
        st.title("One question about your file" + (f", and then {more} more" if more else ""), anchor=False)
        draw.notes([replace(doubt.note, remedy="") if doubt.remedies else doubt.note])
        sheet.show_lines(cache.run(lines_in_doubt, upload, source.table, doubt.note))
        # Keyed by the doubt, so that a second click cannot settle the next one unseen.
        key = doubt_key(doubt.note)
        with st.container(horizontal=True, vertical_alignment="center"):
            for place, remedy in enumerate(doubt.remedies):
                st.button(remedy.label, f"remedy-{place}@{key}", on_click=_take, args=(upload, remedy))
            st.button("It is right as it is", f"settle-0@{key}", on_click=_settle, args=([doubt.note],))
            st.page_link(menu.PAGES["data"].page(), label="Correct it another way on Data")


def _notices() -> list[Note]:
    asked = [doubt.note for doubt in open_doubts(state.study())]
    return [note for note in open_warnings(state.study()) if note not in asked]


def show_notices() -> None:
    """For the Data page. None of them blocks anything."""
    source = state.source()
    if (upload := source.upload) is None:
        return
    notices = _notices()
    quietly: dict[str, Any] = {"type": "tertiary"}
    for place, note in enumerate(notices[:_MOST_NOTICES]):
        with st.container(horizontal=True, vertical_alignment="center", key=f"doubt-{place}"):
            draw.notes([note])
            if note.code in _OF_THE_ENCODING:
                with st.container(width=200):
                    reading.pick(upload, "Encoding", "encoding", ENCODINGS, "doubt", source.table.reading.encoding)
            st.button("Dismiss", f"dismiss-notice-{place}", on_click=_settle, args=([note],), **quietly)
    if len(notices) > _MOST_NOTICES:
        draw.fine_print(f"Dismiss these to see {counted(len(notices) - _MOST_NOTICES, 'more notice')}.")
    if removed := [note for note in source.table.notes if note.code == "code-removed"]:
        with st.container(horizontal=True, vertical_alignment="center", key="doubt-codes"):
            also = f" So did codes in {counted(len(removed) - 1, 'more column')}." if removed[1:] else ""
            draw.notes([replace(removed[0], message=removed[0].message + also)])
            remedy = Remedy("Keep them as numbers", as_numbers_again(source.table, upload.overrides))
            st.button(remedy.label, "keep-codes", on_click=_take, args=(upload, remedy), **quietly)


def notice_line() -> None:
    """For every other page."""
    if notices := [note for note in _notices() if note.code != "western-encoding"]:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", key="doubt-line"):
            draw.styled(notices[0].message, "note warning")
            label = "See this" if len(notices) == 1 else f"See this and {len(notices) - 1} more"
            st.page_link(menu.PAGES["data"].page(), label=label)
