"""Everything that a visitor's session remembers. No other module touches `st.session_state`.

Settings live in a plain dictionary and widgets only mirror them, because Streamlit forgets a widget's value
on a page switch. A setting that was never changed is absent, so its default can follow the data.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from pages._ui import samples
from pages._ui.samples import Source, Upload
from samescale.cli import OPENING_FILE
from samescale.notes import Note
from samescale.reading.read import file_bytes

T = TypeVar("T")

# Settings that make sense for any table. The rest are forgotten when the columns change.
_PORTABLE = {"missing", "ddof", "range.low", "range.high", "scaler", "seed", "test_share", "neighbours.k"}
_PORTABLE |= {"scalers.methods", "leakage.model"}
# Settings that point at rows or values, which a corrected file may no longer have.
_ROW_BOUND = ("neighbours.row", "neighbours.typed", "segments.typed", "whatif.value")


def source() -> Source:
    if "source" not in st.session_state:
        path = os.environ.get(OPENING_FILE)
        upload = Upload(Path(path).name, file_bytes(path)) if path else None
        st.session_state["source"] = upload.read() if upload else samples.sample(next(iter(samples.catalogue())))
    current: Source = st.session_state["source"]
    return current


def open_source(new: Source) -> None:
    same_columns = source().table.roles == new.table.roles and source().sample is new.sample is None
    st.session_state["settings"] = {
        name: value
        for name, value in _settings().items()
        if name in _PORTABLE or name.startswith("calculator.") or (same_columns and not name.startswith(_ROW_BOUND))
    }
    st.session_state["source"] = new
    st.session_state.pop("refused", None)
    st.session_state["opened"] = opened() + 1


def refuse(upload: Upload, problem: Note) -> None:
    """Keep a file that could not be read, since an override may yet open it."""
    st.session_state["refused"] = (upload, problem)


def refused() -> tuple[Upload, Note] | None:
    found: tuple[Upload, Note] | None = st.session_state.get("refused")
    return found


def dismiss_refusal() -> None:
    st.session_state.pop("refused", None)


def opened() -> int:
    """How many tables this session has opened. Widgets that hold a table's contents put it in their key."""
    return int(st.session_state.get("opened", 0))


def _settings() -> dict[str, Any]:
    stored: dict[str, Any] = st.session_state.setdefault("settings", {})
    return stored


def get(name: str, default: T) -> T:
    value: T = _settings().get(name, default)
    return value


def put(name: str, value: object) -> None:
    _settings()[name] = value


def forget(*names: str) -> None:
    for name in names:
        _settings().pop(name, None)


def mirror(name: str, value: object, place: str = "", after: Callable[[], None] | None = None) -> dict[str, Any]:
    """The keyword arguments that tie a widget to a setting. `place` tells two widgets for one setting apart."""
    key = name + place
    # A widget starts afresh whenever its page or its limits change, so it is told its value on every run.
    # The one just used is spared, as the user may already be making their next choice in it.
    if st.session_state.get("just changed") != key or st.session_state.get(key) != value:
        st.session_state[key] = value
    else:
        del st.session_state["just changed"]

    def keep() -> None:
        put(name, st.session_state[key])
        st.session_state["just changed"] = key
        if after:
            after()

    return {"key": key, "on_change": keep}


def widget_value(key: str) -> Any:
    return st.session_state.get(key)


def report(problem: Note) -> None:
    """Hold a callback's problem until the page can show it."""
    st.session_state["problem"] = problem


def take_problem() -> Note | None:
    problem: Note | None = st.session_state.pop("problem", None)
    return problem


def hold(name: str, upload: Upload) -> None:
    """Keep a further file, which its uploader would forget on a page switch."""
    st.session_state[f"held {name}"] = upload


def held(name: str) -> Upload | None:
    upload: Upload | None = st.session_state.get(f"held {name}")
    return upload
