"""Everything that a visitor's session remembers. No other module touches `st.session_state`.

Settings live on the desk and widgets only mirror them, because Streamlit forgets a widget's value
on a page switch. A setting that was never changed is absent, so its default can follow the data.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeVar

import streamlit as st

from pages._ui import cache
from pages._ui.session.copies import LEDGER
from pages._ui.session.privacy import discreetly
from samescale.keeping.desk import Desk
from samescale.notes import Note
from samescale.study.memo import Memo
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


def desk() -> Desk:
    return kept("desk", Desk)


def has_table() -> bool:
    return desk().source is not None


def source() -> Source:
    return study().source


def memo() -> Memo:
    """Whatever comes from a visitor's own files stays in their session."""
    return cache.memo() if desk().work.uploads else cache.SAMPLE_RESULTS


def own_study() -> Study:
    """Without any demonstration's settings."""
    return desk().study(memo())


def study_to_save() -> Study:
    note_seen()
    return desk().study_to_save(memo())


def study() -> Study:
    """The same object until a setting or a file changes, so that its plan is made once."""
    current = own_study().choosing(_demonstrated())
    last = kept_for_table("study", list[Study])
    if not last or any(
        getattr(last[0], part) != getattr(current, part) for part in ("source", "settings", "files", "run")
    ):
        note_seen()
        last[:] = [current]
    return last[0]


def note_seen() -> None:
    """Have a project keep the defaults behind what has been shown."""
    for last in kept_for_table("study", list[Study]):
        desk().note_seen(last)


def had_upload() -> bool:
    return bool(st.session_state.get("had upload"))


@contextmanager
def changing_table() -> Iterator[Desk]:
    """For whatever replaces the table or all of its settings. What was kept for the old ones is then let go."""
    if has_table():
        note_seen()
    yield desk()
    cache.memo().clear()
    st.session_state.pop("for this table", None)
    dismiss_refusal()
    if (opened := desk().source) and opened.sample is None:
        LEDGER.count_table(opened, opened)
    LEDGER.count_files(desk().kept.uploads)
    st.session_state["had upload"] = had_upload() or bool(desk().kept.uploads)


def admitting(file: Upload, *, replaces_table: bool = True) -> AbstractContextManager[None]:
    """For reading a file within the server's memory. The results for a table that it replaces make way first."""
    replaced = desk().source if replaces_table else None
    if replaced:
        cache.memo().clear()
    return LEDGER.admitting(file, replaced)


def hold(name: str, upload: Upload, read: Source | None = None) -> None:
    """Keep a further file, such as a batch. If it is a table, it counts for as much as it took when `read`."""
    LEDGER.count_files([upload])
    if read:
        LEDGER.count_table(read, upload)
    desk().hold(name, upload)
    st.session_state["had upload"] = True


def presenting() -> bool:
    return has_table() and study()[PRESENTING]


def refuse(upload: Upload, problem: Note) -> None:
    """Keep a file that could not be read, since an override may yet open it."""
    LEDGER.count_files([upload])
    st.session_state["refused"] = (upload, problem)


def refused() -> tuple[Upload, Note] | None:
    found: tuple[Upload, Note] | None = st.session_state.get("refused")
    return found


def dismiss_refusal() -> None:
    st.session_state.pop("refused", None)


def put(setting: Setting[T], value: T) -> None:
    put_all(setting.set_to(value))


def put_or_forget(setting: Setting[T], value: T | None) -> None:
    """An emptied box goes back to the default."""
    if value is None:
        forget(setting)
    else:
        put(setting, value)


def put_all(settings: Mapping[str, Any]) -> None:
    """As `Setting.set_to` gives them."""
    for name in settings:
        _demonstrated().pop(name, None)
    desk().change(settings={**desk().work.settings, **settings})


def put_in(setting: Setting[Mapping[str, T]], key: str, value: T | None) -> None:
    """One value in a setting that holds several, such as one column's weight. None brings back its default."""
    others = {name: stored for name, stored in study()[setting].items() if name != key}
    put(setting, others if value is None else {**others, key: value})


def forget(*settings: Setting[Any]) -> None:
    """Go back to their defaults."""
    names = {setting.name for setting in settings}
    desk().change(settings={name: value for name, value in desk().work.settings.items() if name not in names})


def _demonstrated() -> dict[str, Any]:
    return kept_for_table("demonstrated", dict)


def demonstrate(page: str, settings: Mapping[str, Any]) -> None:
    """Lay settings over the analyst's own, for as long as they stay on that page."""
    _demonstrated().update(settings)
    st.session_state["demonstrating on"] = page


def arrive_on(name: str) -> None:
    """Any other page than a demonstration's ends it."""
    st.session_state["page"] = name
    if st.session_state.get("demonstrating on") != name:
        end_demonstration()


def page() -> str:
    return str(st.session_state.get("page"))


def shown_names() -> Mapping[str, str]:
    """What this page calls the columns, where that is not the file's name."""
    return {} if not has_table() or page() in ("data", "shape") else study().display_names()


def demonstrating() -> bool:
    return any(desk().work.settings.get(name) != value for name, value in _demonstrated().items())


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
