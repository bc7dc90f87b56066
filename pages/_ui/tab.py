"""Bring a browser tab back to its work after a reload or a lost connection.

The tab holds a random key, and the shelf holds the work under it. The key is never in the address.
"""

import secrets
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st

from pages._ui import state
from samescale.study.project import Project
from samescale.study.shelf import Kept, Shelf

SHELF = Shelf()
_SCRIPT = Path(__file__).with_name("tab.js").read_text(encoding="utf-8")


@dataclass
class _Tab:
    """Each session has a new `key`, since a duplicated tab starts with a copy of the old one."""

    key: str = field(default_factory=lambda: secrets.token_urlsafe(32))
    # A tab that reconnects sends its last answer again, so an answer must name this session's question.
    question: str = field(default_factory=lambda: secrets.token_hex(8))
    answered: bool = False
    # Whether the key in the tab is this session's to replace. A link to a sample leaves it for the Back button.
    claimed: bool = False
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


def claim() -> None:
    _tab().claimed = True


def keep() -> None:
    """Put the work on the shelf, if any file in it is the user's own. A sample by itself is kept by its link."""
    tab = _tab()
    if state.has_own_files():
        tab.claimed = True
        SHELF.put(tab.key, Kept(Project.of(state.own_study()), state.source().sample))
    else:
        SHELF.drop(tab.key)


def tell_browser() -> None:
    tab = _tab()
    if st.context.url is not None:
        _exchange(keep=tab.key if state.has_own_files() else "" if tab.claimed and state.has_table() else None)


def forget_table() -> None:
    """The tab keeps its key, so that a reload says that the table is gone."""
    SHELF.forget(state.source().original.data)
    state.forget_table()
    _tab().forgotten = True


def was_forgotten() -> bool:
    return _tab().forgotten
