"""Downloads that hold what the screen shows.

Streamlit's own button gives the file of the run that drew it, which lacks anything typed just before the click.
So ours asks for a new run, which makes the file and has the browser press a hidden one of Streamlit's.
"""

import json
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any
from uuid import uuid4

import pandas as pd
import streamlit as st

from pages._ui import state
from pages._ui.session import copies
from pages._ui.session.internals import Container
from samescale.display.csv_file import GUARD, Dialect, csv_bytes
from samescale.notes import InputError
from samescale.reading.table import Table

_PRESS = Path(__file__).with_name("press.js").read_text(encoding="utf-8")
_hidden = ContextVar[Container]("hidden")


def _asked_for() -> dict[str, str]:
    """By button, a name for the click. It outlasts a run that is cut short, and the browser acts on it only once."""
    return state.kept("downloads", dict)


def begin_run() -> None:
    _hidden.set(st.container(key="hidden-downloads"))


def end_run() -> None:
    _asked_for().clear()


def offer(label: str, make: Callable[[], str | bytes], file_name: str, key: str = "", **style: Any) -> None:
    """`make` is called only once the button is clicked."""
    key = key or f"download-{file_name}"
    st.button(label, key=key, on_click=_ask, args=(key,), icon=":material/download:", **style)
    if click := _asked_for().get(key):
        try:
            data = make()
        except InputError as error:
            st.warning("That file could not be made.")
            st.text(str(error.note))
            return
        with _hidden.get():
            st.download_button("File", data, file_name, key=click, on_click="ignore")
            copies.note_downloads(state.desk())
            st.html(f"<script>({_PRESS})({json.dumps(click)})</script>", unsafe_allow_javascript=True)


def _ask(key: str) -> None:
    _asked_for()[key] = f"file-{uuid4().hex}"


def table(
    label: str, frame: Callable[[], pd.DataFrame], file_name: str, key: str, like: Table | None = None, **style: Any
) -> None:
    """With the separator and decimal mark of the open table, or of the one that it is to be `like`."""
    offer(
        label,
        lambda: csv_bytes(frame(), Dialect.of((like or state.source().table).reading)),
        file_name,
        key,
        **{"help": GUARD, **style},
    )
