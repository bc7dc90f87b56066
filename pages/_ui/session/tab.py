"""Bring a browser tab back to its work after a reload or a lost connection.

The tab holds a random key, and the shelf holds the work under it. The key is never in the address.
"""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st

from pages._ui import state
from pages._ui.session import copies
from pages._ui.session.privacy import discreetly
from samescale.keeping.work import Work
from samescale.study.source import Upload

_SCRIPT = Path(__file__).with_name("tab.js").read_text(encoding="utf-8")
# After the key of a tab that has had files of its own, whose loss must be told.
OWN_FILES = "+"


@dataclass
class _Tab:
    """Each session has a new key, since a duplicated tab starts with a copy of the old one."""

    session: copies.Session = field(default_factory=lambda: copies.register(secrets.token_urlsafe(32), state.desk()))
    # A tab that reconnects sends its last answer again, so an answer must name this session's question.
    question: str = field(default_factory=lambda: secrets.token_hex(8))
    answered: bool = False
    forgotten: bool = False


def _tab() -> _Tab:
    return state.kept("tab", _Tab)


def _exchange(**data: str | None) -> None:
    component = st.components.v2.component("samescale_tab", js=_SCRIPT)
    with st.container(key="hidden-tab"):
        component(key="tab-key", data=data, on_answer_change=lambda: None, on_reconnected_change=lambda: None)


def is_new() -> bool:
    return not _tab().answered


def earlier_key() -> str | None:
    """The key that the tab held when this session began, or "" for none. None until the browser has answered."""
    tab = _tab()
    if st.context.url is None:  # no browser, as under AppTest
        tab.answered = True
        return ""
    match _answer():
        case {"question": tab.question, "key": str(key)}:
            tab.answered = True
            return key
    _exchange(question=tab.question)
    return None


def _answer() -> object:
    return (state.widget_value("tab-key") or {}).get("answer")


def keep() -> None:
    """Put the work on the shelf, once any file that another tab has forgotten is dropped."""
    session = _tab().session
    while session.to_forget:
        with state.changing_table() as desk:
            was_open = desk.source is not None
            desk.forget(data := session.to_forget.pop())
            copies.SHELF.forget(data)
            _tab().forgotten |= was_open and desk.source is None
    copies.SHELF.put(session.key, session.desk.kept)


def tell_browser() -> None:
    if st.context.url is not None:
        own = state.desk().kept.uploads or not state.has_table()
        _exchange(keep=_tab().session.key + (OWN_FILES if own else ""))


@discreetly
def forget(uploads: Sequence[Upload]) -> None:
    """With any equal file that this tab holds, as after uploading one twice."""
    held = [own.data for own in state.desk().kept.uploads if any(own.data == upload.data for upload in uploads)]
    copies.forget([*(upload.data for upload in uploads), *held], _tab().session)
    keep()


@discreetly
def let_go(held: Work | Upload) -> None:
    """The open work stays whole, even where it has the same file."""
    with state.changing_table() as desk:
        unused = desk.let_go(held)
    forget(unused)


def was_forgotten() -> bool:
    return _tab().forgotten
