"""Widgets for settings. Each takes its options, limits and value from the setting, and so holds across pages.

Labels and help are Markdown, so they are always our own words. Users' text goes only into the options of
`pick` and `pick_many`, which Streamlit shows literally.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from pages._ui import boxes, draw, state
from pages._ui.session.internals import UploadedFile, release_upload
from pages._ui.session.privacy import discreetly
from samescale.keeping.budget import largest_file
from samescale.notes import InputError
from samescale.reading.typed import Limits
from samescale.study.choice import Choice, Choices
from samescale.study.setting import Number, Setting, Toggle, TypedText, WholeNumber
from samescale.study.source import Upload

T = TypeVar("T")


def _labeller(labels: Mapping[T, str]) -> Callable[[T], str]:
    """Streamlit may still ask about a value from the previous run. A column goes by its name in the sentences."""
    names = state.shown_names()
    own = {option: names.get(label, label) for option, label in labels.items()}
    if len(set(own.values())) < len(own):
        own = dict(labels)
    return lambda option: own.get(option, str(option))


def pick(
    label: str, setting: Choice[T], show: Callable[[T], str] | None = None, *, help: str | None = None, place: str = ""
) -> T:
    """`show` words the options, if the setting has no labels. `place` tells two widgets for one setting apart."""
    labels = setting.on_offer(state.study())
    value = state.study()[setting]
    choose(
        label,
        setting.name + place,
        list(labels),
        value,
        partial(state.put, setting),
        show or labels.__getitem__,
        help=help,
    )
    return value


def choose(
    label: str,
    key: str,
    options: Sequence[T],
    value: T | None,
    take: Callable[[T], None],
    show: Callable[[T], str] = str,
    **more: Any,
) -> None:
    """A list whose choice is not simply stored under a setting's name."""
    index = options.index(value) if value in options else None
    labeller = _labeller({option: show(option) for option in options})
    st.selectbox(label, options, index, labeller, **more, **state.widget_arguments(key, value, take))


def pick_many(label: str, setting: Choices, show: Callable[[str], str] = str, place: str = "", **more: Any) -> None:
    options = list(setting.on_offer(state.study()))
    take = partial(state.put, setting)
    choose_many(
        label, setting.name + place, options, state.study()[setting], take, show, max_selections=setting.most, **more
    )


def choose_many(
    label: str,
    key: str,
    options: Sequence[T],
    values: list[T],
    take: Callable[[list[T]], None],
    show: Callable[[T], str] = str,
    **more: Any,
) -> None:
    labeller = _labeller({option: show(option) for option in options})
    st.multiselect(label, options, values, labeller, wrap=True, **more, **state.widget_arguments(key, values, take))


def switch(label: str, setting: Choice[T], *, place: str = "", **more: Any) -> T:
    """One of a few options, all in view."""
    labels = setting.on_offer(state.study())
    value = state.study()[setting]
    st.segmented_control(
        label,
        list(labels),
        default=value,
        format_func=_labeller(labels),
        required=True,
        **{"width": "stretch", **more},
        **state.setting_arguments(setting, value, place),
    )
    return value


def toggle(label: str, setting: Toggle, *, help: str | None = None, place: str = "") -> bool:
    value = state.study()[setting]
    st.toggle(label, value, help=help, **state.setting_arguments(setting, value, place))
    return value


def slide(label: str, setting: WholeNumber, **more: Any) -> None:
    """Nothing is drawn where only one value is possible."""
    value = state.study()[setting]
    if setting.least < (highest := setting.highest(state.study())):
        st.slider(label, setting.least, highest, value, **more, **state.setting_arguments(setting, value))


def slide_through(label: str, setting: Setting[T], labels: Mapping[T, str], value: T, **more: Any) -> None:
    st.select_slider(label, list(labels), value, _labeller(labels), **more, **state.setting_arguments(setting, value))


def number(label: str, setting: Number, **more: Any) -> None:
    _number_box(label, setting, float, setting.limits, more)


def whole_number(label: str, setting: WholeNumber, **more: Any) -> None:
    _number_box(label, setting, int, Limits(setting.least, setting.most, whole=True), more)


def _number_box(
    label: str, setting: Setting[Any], kind: Callable[[float], float], limits: Limits, more: Mapping[str, Any]
) -> None:
    def take(typed: float | None) -> None:
        state.put_or_forget(setting, None if typed is None else kind(typed))

    # In a container of its own, or a remark would move the boxes after it, and they would lose the cursor.
    with st.container(gap="xxsmall"):
        if remark := boxes.number(label, setting.name, state.study()[setting], take, limits, **more):
            draw.notes([remark])


def text(label: str, setting: TypedText, **more: Any) -> None:
    take = partial(state.put, setting)
    boxes.text(label, setting.name, state.study()[setting], take, max_chars=setting.longest, **more)


def entry(
    label: str, setting: Setting[Mapping[str, str]], field: str, default: str = "", key: str = "entry", **more: Any
) -> None:
    """One text in a setting that holds several."""

    def take(typed: str) -> None:
        state.put_in(setting, field, typed.strip())

    boxes.text(label, f"{key}.{field}", state.study()[setting].get(field, default), take, **more)


def take_if_there_is_room(file: Upload, take: Callable[[Upload], None], *, replaces_table: bool) -> None:
    try:
        with state.admitting(file, replaces_table=replaces_table):
            take(file)
    except InputError as error:  # the file is not kept, as that would take the room
        state.report("That file was not opened, and nothing has changed.", replace(error.note, severity="warning"))


def upload(label: str, name: str, take: Callable[[Upload], None], **more: Any) -> None:
    """It is emptied once a file has arrived, so it never shows one that is not in use. The caller names that."""
    uses = state.kept("uploads", Counter[str])
    key = f"{name}.{uses[name]}"

    def arrived() -> None:
        # A click while the page is still working sends the file's name again, after its bytes were released.
        if key == f"{name}.{uses[name]}" and isinstance(file := state.widget_value(key), UploadedFile):
            uses[name] += 1
            release_upload(file.file_id)
            take_if_there_is_room(Upload(file.name, file.getvalue()), take, replaces_table=name == "upload")

    with st.container(key=name):
        st.file_uploader(label, key=key, on_change=discreetly(arrived), **{"max_upload_size": largest_file(), **more})
