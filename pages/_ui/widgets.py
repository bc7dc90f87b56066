"""Widgets that remember their setting across pages.

Labels and help are Markdown, so they are always our own words. Users' text goes only into the options of
`pick` and `pick_many`, which Streamlit shows literally.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from pages._ui import boxes, draw, privacy, state
from pages._ui.privacy import discreetly
from samescale.reading.limits import most_megabytes
from samescale.reading.typed import Limits
from samescale.study.source import Upload

T = TypeVar("T")
N = TypeVar("N", int, float)


def _stored(name: str, default: T) -> T:
    """A link may give a page's own setting a value of any kind."""
    value: Any = state.get(name, default)
    value = float(value) if type(value) is int and type(default) is float else value
    return value if type(value) is type(default) else default


def _labels(options: Sequence[T], show: Callable[[T], str]) -> Callable[[T], str]:
    """Streamlit may still ask about a value from the previous run, which `show` need not know."""
    known = {option: show(option) for option in options}
    return lambda option: known.get(option, str(option))


def pick(
    label: str,
    name: str,
    options: Sequence[T],
    default: T,
    show: Callable[[T], str] = str,
    *,
    help: str | None = None,
    place: str = "",
) -> T:
    value = state.study().one_of(name, options, default)
    choose(label, name + place, options, value, partial(state.put, name), show, help=help)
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
    st.selectbox(label, options, index, _labels(options, show), **more, **state.tie(key, value, take))


def pick_many(
    label: str,
    name: str,
    options: Sequence[T],
    default: Sequence[T],
    show: Callable[[T], str] = str,
    place: str = "",
    **more: Any,
) -> list[T]:
    values = state.study().some_of(name, options, default)[: more.get("max_selections")]
    st.multiselect(
        label, options, values, _labels(options, show), wrap=True, **more, **state.mirror(name, values, place)
    )
    return values


def switch(
    label: str, name: str, options: Mapping[T, str], default: T, *, help: str | None = None, place: str = ""
) -> T:
    """One of a few options, all in view."""
    value = state.study().one_of(name, list(options), default)
    mirror = state.mirror(name, value, place)
    st.segmented_control(
        label,
        list(options),
        default=value,
        format_func=options.__getitem__,
        required=True,
        help=help,
        width="stretch",
        **mirror,
    )
    return value


def toggle(label: str, name: str, default: bool = False, *, help: str | None = None, place: str = "") -> bool:
    value = _stored(name, default)
    st.toggle(label, value, help=help, **state.mirror(name, value, place))
    return value


def slide(label: str, name: str, low: int, high: int, default: int, **more: Any) -> int:
    value = min(max(_stored(name, default), low), high)
    if low < high:
        st.slider(label, low, high, value, **more, **state.mirror(name, value))
    return value


def slide_through(label: str, name: str, options: Sequence[T], default: T, show: Callable[[T], str], **more: Any) -> T:
    value = state.study().one_of(name, options, default)
    st.select_slider(label, options, value, _labels(options, show), **more, **state.mirror(name, value))
    return value


def number(label: str, name: str, default: N, limits: Limits = boxes.ANY_NUMBER, **more: Any) -> N:
    value = stored if limits.allow(stored := _stored(name, default)) else default
    _number_box(label, name, value, type(default), limits, more)
    return value


def optional_number(label: str, name: str, **more: Any) -> float | None:
    value = None if math.isnan(stored := _stored(name, math.nan)) else stored
    _number_box(label, name, value, float, boxes.ANY_NUMBER, {"placeholder": "Optional", **more})
    return value


def _number_box(
    label: str, name: str, value: float | None, kind: Callable[[float], float], limits: Limits, more: Mapping[str, Any]
) -> None:
    def take(typed: float | None) -> None:
        if typed is None:
            state.forget(name)
        else:
            state.put(name, kind(typed))

    # In a container of its own, or a remark would move the boxes after it, and they would lose the cursor.
    with st.container(gap="xxsmall"):
        if remark := boxes.number(label, name, value, take, limits, **more):
            draw.notes([remark])


def text(label: str, name: str, default: str = "", **more: Any) -> str:
    value = _stored(name, default)
    boxes.text(label, name, value, partial(state.put, name), **more)
    return value


def ordered(label: str, name: str, titles: Mapping[str, str], chosen: Sequence[str]) -> None:
    """A list to add to, take from and reorder. Its titles are our own words."""

    def add(item: str) -> None:
        if item:
            state.put(name, [*chosen, item])

    with st.container(gap=None, key="ordered"):
        st.markdown(label)
        for place, item in enumerate(chosen):
            rest = [other for other in chosen if other != item]
            moves = {
                "arrow_upward": ("Move up", [*rest[: place - 1], item, *rest[place - 1 :]]),
                "close": ("Remove", rest),
            }
            with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
                st.text(f"{place + 1}. {titles[item]}", width="stretch")
                for icon, (action, after) in moves.items():
                    st.button(
                        f"{action}: {titles[item]}",
                        key=f"{icon}-{item}",
                        on_click=state.put,
                        args=(name, after),
                        type="tertiary",
                        icon=f":material/{icon}:",
                        disabled=not place and icon != "close",
                    )
    if others := [item for item in titles if item not in chosen]:
        style: dict[str, Any] = {"placeholder": "Add another", "label_visibility": "collapsed"}
        choose("Add another", f"{name}.add", others, None, add, titles.__getitem__, **style)


def entry(label: str, name: str, field: str, default: str = "", **more: Any) -> None:
    """One text in a setting that holds several."""

    def take(typed: str) -> None:
        state.put(name, {**state.get(name, {}), field: typed.strip()})

    boxes.text(label, f"entry.{field}", state.get(name, dict[str, str]()).get(field, default), take, **more)


def upload(label: str, name: str, take: Callable[[Upload], None], **more: Any) -> None:
    """It is emptied once a file has arrived, so it never shows one that is not in use. The caller names that."""
    uses = state.kept("uploads", Counter[str])
    key = f"{name}.{uses[name]}"

    def arrived() -> None:
        if file := state.widget_value(key):
            uses[name] += 1
            privacy.release_upload(file.file_id)
            take(Upload(file.name, file.getvalue()))

    with st.container(key=name):
        st.file_uploader(label, key=key, on_change=discreetly(arrived), **{"max_upload_size": most_megabytes(), **more})
