"""Widgets that remember their setting across pages.

Labels and help are Markdown, so they are always our own words. Users' text goes only into the options of
`pick` and `pick_many` and the cells of `edit_values`, which Streamlit shows literally.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from pages._ui import state

T = TypeVar("T")
N = TypeVar("N", int, float)


def current(name: str, options: Sequence[T], default: T) -> T:
    value = state.get(name, default)
    return value if value in options else default if default in options else options[0]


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
    value = current(name, options, default)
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
    values = [value for value in state.get(name, default) if value in options]
    st.multiselect(label, options, format_func=_labels(options, show), **more, **state.mirror(name, values, place))
    return values


def switch(
    label: str, name: str, options: Mapping[T, str], default: T, *, help: str | None = None, place: str = ""
) -> T:
    """One of a few options, all in view."""
    value = current(name, list(options), default)
    mirror = state.mirror(name, value, place)
    st.segmented_control(
        label, list(options), format_func=options.__getitem__, required=True, help=help, width="stretch", **mirror
    )
    return value


def toggle(label: str, name: str, default: bool = False, *, help: str | None = None) -> bool:
    value = state.get(name, default)
    st.toggle(label, help=help, **state.mirror(name, value))
    return value


def slide(label: str, name: str, low: int, high: int, default: int, **more: Any) -> int:
    value = min(max(state.get(name, default), low), high)
    if low < high:
        st.slider(label, low, high, **more, **state.mirror(name, value))
    return value


def slide_through(label: str, name: str, options: Sequence[T], default: T, show: Callable[[T], str], **more: Any) -> T:
    value = current(name, options, default)
    st.select_slider(label, options, format_func=_labels(options, show), **more, **state.mirror(name, value))
    return value


def number(label: str, name: str, default: N, **more: Any) -> N:
    value = state.get(name, default)
    st.number_input(label, value="min", **more, **state.mirror(name, value))
    return value


def edit_values(name: str, heading: str, defaults: Mapping[str, T], column: Any) -> dict[str, T]:
    """A value for each named row, as a small table to type in."""
    stored: dict[str, T] = state.get(name, {})
    values = {row: stored.get(row, default) for row, default in defaults.items()}
    frame = pd.DataFrame({"Column": list(values), heading: list(values.values())})

    def keep(row: str, value: Any) -> None:
        state.put(name, {**state.get(name, {}), row: defaults[row] if value is None else value})

    edit_table(name, frame, {heading: keep}, {heading: column}, most_rows=6)
    return values


def edit_table(
    name: str,
    frame: pd.DataFrame,
    editable: Mapping[str, Callable[[str, Any], None]],
    config: Mapping[str, Any],
    most_rows: int,
) -> None:
    """An editable column's function gets the text in the row's first cell, and the new value."""
    # An editor replays its old edits over new contents unless each edit retires it.
    edition = state.get(f"{name}.edition", 0)
    key = f"{name}.editor.{state.opened()}.{edition}"

    def changed() -> None:
        for row, cells in state.widget_value(key)["edited_rows"].items():
            for column, value in cells.items():
                editable[column](str(frame.iat[int(row), 0]), value)
        state.put(f"{name}.edition", edition + 1)

    locked = [str(column) for column in frame.columns if column not in editable]
    st.data_editor(
        frame,
        key=key,
        on_change=changed,
        column_config=dict(config),
        disabled=locked,
        hide_index=True,
        height="content" if len(frame) <= most_rows else 33 * (most_rows + 1),
    )
