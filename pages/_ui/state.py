"""Everything that a visitor's session remembers. No other module touches `st.session_state`.

Settings live in a plain dictionary and widgets only mirror them, because Streamlit forgets a widget's value
on a page switch. A setting that was never changed is absent, so its default can follow the data.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import streamlit as st

from pages._ui import cache
from pages._ui.privacy import discreetly
from samescale.catalogue import SETTINGS
from samescale.notes import Note
from samescale.study.budget import LEDGER
from samescale.study.carrying import carried_settings
from samescale.study.memo import Memo
from samescale.study.project import Project
from samescale.study.setting import Setting
from samescale.study.settings import PRESENTING
from samescale.study.source import Source, Upload
from samescale.study.study import Study

T = TypeVar("T")


def kept(name: str, make: Callable[[], T]) -> T:
    """Something of another module's, made once a session."""
    if name not in st.session_state:
        st.session_state[name] = make()
    value: T = st.session_state[name]
    return value


def kept_for_table(name: str, make: Callable[[], T]) -> T:
    """The same, until another table or other settings are opened."""
    things: dict[str, T] = kept("for this table", dict)
    if name not in things:
        things[name] = make()
    return things[name]


def has_table() -> bool:
    return "source" in st.session_state


def source() -> Source:
    current: Source = st.session_state["source"]
    return current


def has_own_files() -> bool:
    return has_table() and (source().sample is None or bool(_files()))


def _memo() -> Memo:
    """Whatever comes from a visitor's own files stays in their session."""
    return cache.memo() if has_own_files() else cache.SAMPLE_RESULTS


def own_study() -> Study:
    """Without any demonstration's settings. This is what is saved and shared."""
    return Study(source(), dict(_settings()), _memo(), dict(_files()))


def study() -> Study:
    """The same object until a setting or a file changes, so that its plan is made once."""
    current = Study(source(), {**_settings(), **_demonstrated()}, _memo(), dict(_files()))
    last = kept_for_table("study", lambda: [current])
    if (last[0].settings, last[0].files, last[0].run) != (current.settings, current.files, current.run):
        last[0] = current
    return last[0]


def had_upload() -> bool:
    return bool(st.session_state.get("had upload"))


def open_study(new: Study) -> None:
    """Replace the table, the further files and every setting."""
    if new.source.sample is None:
        st.session_state.pop("set aside", None)
    elif has_table() and source().sample is None:
        st.session_state["set aside"] = Project.of(own_study())
    _close()
    if new.source.sample is None:
        LEDGER.count(new.source)
    st.session_state["source"] = new.source
    st.session_state["settings"] = dict(new.settings)
    st.session_state["files"] = dict(new.files)
    st.session_state["had upload"] = had_upload() or new.source.sample is None or bool(new.files)


def open_source(new: Source) -> None:
    """Keep the settings that still apply. A batch stays only with the file that it was uploaded beside."""
    if not has_table():
        open_study(Study(new))
        return
    files = _files() if new.original.data is source().original.data else {}
    open_study(Study(new, carried_settings(_settings(), source(), new, SETTINGS), files=files))


def set_aside() -> Project | None:
    """The upload that a sample took the place of, until another file is opened."""
    found: Project | None = st.session_state.get("set aside")
    return found


def forget_table() -> None:
    _close()
    for name in ("source", "settings", "files"):
        st.session_state.pop(name, None)


def _close() -> None:
    cache.memo().clear()
    st.session_state.pop("for this table", None)
    dismiss_refusal()


def _files() -> dict[str, Upload]:
    return kept("files", dict)


def hold(name: str, upload: Upload) -> None:
    """Keep a further file, such as a batch."""
    _files()[name] = upload
    st.session_state["had upload"] = True


def let_go(name: str) -> None:
    _files().pop(name, None)


def presenting() -> bool:
    return has_table() and study()[PRESENTING]


def refuse(upload: Upload, problem: Note) -> None:
    """Keep a file that could not be read, since an override may yet open it."""
    st.session_state["refused"] = (upload, problem)


def refused() -> tuple[Upload, Note] | None:
    found: tuple[Upload, Note] | None = st.session_state.get("refused")
    return found


def dismiss_refusal() -> None:
    st.session_state.pop("refused", None)


def _settings() -> dict[str, Any]:
    return kept("settings", dict)


def put(setting: Setting[T], value: T) -> None:
    _demonstrated().pop(setting.name, None)
    _settings()[setting.name] = value


def put_or_forget(setting: Setting[T], value: T | None) -> None:
    """An emptied box goes back to the default."""
    if value is None:
        forget(setting)
    else:
        put(setting, value)


def put_all(settings: Mapping[str, Any]) -> None:
    """As `Setting.set_to` gives them."""
    _settings().update(settings)


def put_in(setting: Setting[Mapping[str, T]], key: str, value: T | None) -> None:
    """One value in a setting that holds several, such as one column's weight. None brings back its default."""
    others = {name: stored for name, stored in study()[setting].items() if name != key}
    put(setting, others if value is None else {**others, key: value})


def replace_settings(settings: Mapping[str, Any]) -> None:
    st.session_state["settings"] = dict(settings)


def forget(*settings: Setting[Any]) -> None:
    """Go back to their defaults."""
    for setting in settings:
        _settings().pop(setting.name, None)


def _demonstrated() -> dict[str, Any]:
    return kept_for_table("demonstrated", dict)


def demonstrate(page: str, settings: Mapping[str, Any]) -> None:
    """Lay settings over the analyst's own, for as long as they stay on that page."""
    _demonstrated().update(settings)
    st.session_state["demonstrating on"] = page


def demonstrating_on(page: str) -> bool:
    """Arriving on any other page ends it."""
    if st.session_state.get("demonstrating on") != page:
        end_demonstration()
    return any(_settings().get(name) != value for name, value in _demonstrated().items())


def end_demonstration() -> None:
    _demonstrated().clear()


def setting_arguments(setting: Setting[T], value: T, place: str = "") -> dict[str, Any]:
    """The keyword arguments that tie a widget to a setting. `place` tells two widgets for one setting apart."""
    return widget_arguments(setting.name + place, value, lambda chosen: put(setting, chosen))


def widget_arguments(key: str, value: object, take: Callable[[Any], None]) -> dict[str, Any]:
    """For a widget that is also given `value` as its default. `take` gets what the user chooses."""
    set_widget_value(key, value)
    return {"key": key, "on_change": discreetly(lambda: take(st.session_state[key]))}


def set_widget_value(key: str, value: object) -> None:
    """Only if it differs: telling a widget its value undoes whatever is being typed or chosen in it just then."""
    if key in st.session_state and st.session_state[key] != value:
        st.session_state[key] = value


def widget_value(key: str) -> Any:
    return st.session_state.get(key)


def report(title: str, *notes: Note) -> None:
    """Hold what a callback has to say until the page can show it."""
    st.session_state["report"] = (title, notes)


def take_report() -> tuple[str, tuple[Note, ...]] | None:
    found: tuple[str, tuple[Note, ...]] | None = st.session_state.pop("report", None)
    return found
