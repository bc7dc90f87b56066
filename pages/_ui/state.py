"""Everything that a visitor's session remembers. No other module touches `st.session_state`.

Settings live in a plain dictionary and widgets only mirror them, because Streamlit forgets a widget's value
on a page switch. A setting that was never changed is absent, so its default can follow the data.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages._ui import cache
from pages._ui.privacy import discreetly
from samescale.notes import Note
from samescale.study.source import Source, Upload
from samescale.study.study import Study

T = TypeVar("T")

# Settings that make sense for any table. The rest are forgotten when the columns change.
_PORTABLE = {"missing", "ddof", "range.low", "range.high", "scaler", "seed", "test_share", "neighbours.k"}
_PORTABLE |= {"scalers.methods", "leakage.model", "presenter"}
# Settings that point at rows or values, which a corrected file may no longer have.
_ROW_BOUND = ("neighbours.row", "neighbours.typed", "segments.typed", "whatif.value")


def is_new() -> bool:
    return "source" not in st.session_state


def begin(first: Source) -> None:
    st.session_state["source"] = first
    st.session_state["had upload"] = first.sample is None


def source() -> Source:
    current: Source = st.session_state["source"]
    return current


def study() -> Study:
    return Study(source(), _settings(), cache.memo(), st.session_state.get("files", {}))


def had_upload() -> bool:
    return bool(st.session_state["had upload"] or st.session_state.get("files"))


def restore(settings: Mapping[str, Any]) -> None:
    """Replace every setting, as from a link or a file."""
    st.session_state["settings"] = dict(settings)
    st.session_state["pressed"] = {name for name, value in settings.items() if name.endswith(".started") and value}
    st.session_state["opened"] = opened() + 1


def take_pressed(name: str) -> bool:
    """Whether restored settings had this button pressed. It is true once."""
    pressed: set[str] = st.session_state.get("pressed", set())
    found = f"{name}.started" in pressed
    pressed.discard(f"{name}.started")
    return found


def presenting() -> bool:
    return get("presenter", False)


def open_source(new: Source) -> None:
    same_columns = source().table.roles == new.table.roles and source().sample is new.sample is None
    st.session_state["settings"] = {
        name: value
        for name, value in _settings().items()
        if name in _PORTABLE or name.startswith("calculator.") or (same_columns and not name.startswith(_ROW_BOUND))
    }
    st.session_state["source"] = new
    st.session_state["had upload"] |= new.sample is None
    st.session_state.pop("pressed", None)
    cache.memo().clear()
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

    return {"key": key, "on_change": discreetly(keep)}


def widget_value(key: str) -> Any:
    return st.session_state.get(key)


def report(title: str, *notes: Note) -> None:
    """Hold what a callback has to say until the page can show it."""
    st.session_state["report"] = (title, notes)


def take_report() -> tuple[str, tuple[Note, ...]] | None:
    found: tuple[str, tuple[Note, ...]] | None = st.session_state.pop("report", None)
    return found


def supersede_upload(key: str, file_id: str) -> None:
    """Once its page has been left, an uploader's file is kept until the session ends, so the last one is let go."""
    previous, context = st.session_state.get(f"{key} file"), get_script_run_ctx()
    if previous not in (None, file_id) and context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, previous)
    st.session_state[f"{key} file"] = file_id


def hold(name: str, upload: Upload) -> None:
    """Keep a further file, which its uploader would forget on a page switch."""
    st.session_state.setdefault("files", {})[name] = upload
