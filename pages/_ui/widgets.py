"""Widgets that remember their setting across pages.

Labels and help are Markdown, so they are always our own words. Users' text goes only into the options of
`pick` and `pick_many`, which Streamlit shows literally.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from pages._ui import state
from pages._ui.privacy import discreetly
from samescale.reading.limits import most_megabytes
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
    after: Callable[[], None] | None = None,
) -> T:
    value = state.study().one_of(name, options, default)
    st.selectbox(
        label, options, format_func=_labels(options, show), help=help, **state.mirror(name, value, place, after)
    )
    return value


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
        label, options, format_func=_labels(options, show), wrap=True, **more, **state.mirror(name, values, place)
    )
    return values


def switch(
    label: str, name: str, options: Mapping[T, str], default: T, *, help: str | None = None, place: str = ""
) -> T:
    """One of a few options, all in view."""
    value = state.study().one_of(name, list(options), default)
    mirror = state.mirror(name, value, place)
    st.segmented_control(
        label, list(options), format_func=options.__getitem__, required=True, help=help, width="stretch", **mirror
    )
    return value


def toggle(label: str, name: str, default: bool = False, *, help: str | None = None, place: str = "") -> bool:
    value = _stored(name, default)
    st.toggle(label, help=help, **state.mirror(name, value, place))
    return value


def slide(label: str, name: str, low: int, high: int, default: int, **more: Any) -> int:
    value = min(max(_stored(name, default), low), high)
    if low < high:
        st.slider(label, low, high, **more, **state.mirror(name, value))
    return value


def slide_through(label: str, name: str, options: Sequence[T], default: T, show: Callable[[T], str], **more: Any) -> T:
    value = state.study().one_of(name, options, default)
    st.select_slider(label, options, format_func=_labels(options, show), **more, **state.mirror(name, value))
    return value


def number(label: str, name: str, default: N, **more: Any) -> N:
    value = _stored(name, default)
    value = value if more.get("min_value", value) <= value <= more.get("max_value", value) else default
    st.number_input(label, value="min", **more, **state.mirror(name, value))
    return value


def optional_number(label: str, name: str, **more: Any) -> float | None:
    value = None if math.isnan(stored := _stored(name, math.nan)) else stored
    st.number_input(
        label, value=None, step=1.0, format="%.12g", placeholder="Optional", **more, **state.mirror(name, value)
    )
    return value


def text(label: str, name: str, **more: Any) -> None:
    st.text_input(label, **more, **state.mirror(name, _stored(name, "")))


def ordered(label: str, name: str, titles: Mapping[str, str], chosen: Sequence[str]) -> None:
    """A list to add to, take from and reorder. Its titles are our own words."""

    def add() -> None:
        if item := state.get(f"{name}.add", ""):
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
        style: dict[str, Any] = {"placeholder": "Add another", "label_visibility": "collapsed", "index": None}
        st.selectbox(
            "Add another",
            others,
            format_func=_labels(others, titles.__getitem__),
            **style,
            **state.mirror(f"{name}.add", None, after=add),
        )


def text_area(label: str, name: str, default: str, **more: Any) -> str:
    value = _stored(name, default)
    st.text_area(label, **more, **state.mirror(name, value))
    return value


def entry(label: str, name: str, field: str, default: str = "", **more: Any) -> None:
    """One text in a setting that holds several."""
    stored: dict[str, str] = state.get(name, {})
    typed = f"entry.{field}"
    mirror = state.mirror(
        typed,
        stored.get(field, default),
        after=lambda: state.put(name, {**stored, field: state.get(typed, "").strip()}),
    )
    st.text_input(label, **more, **mirror)


def upload(label: str, key: str, take: Callable[[Upload], None], **more: Any) -> None:
    def changed() -> None:
        if file := state.widget_value(key):
            state.supersede_upload(key, file.file_id)
            take(Upload(file.name, file.getvalue()))

    st.file_uploader(label, key=key, on_change=discreetly(changed), **{"max_upload_size": most_megabytes(), **more})
