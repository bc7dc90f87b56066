"""Boxes to type in. Whatever is typed is taken, or refused just under its box.

Their text is collected as a run starts, and not by callbacks: the next entry can cut a run short in the middle
of those, and the one before it would be lost.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from pages._ui import state
from samescale.notes import InputError, Note
from samescale.reading.table import Decimal
from samescale.reading.typed import Limits, as_typed, typed_number

ANY_NUMBER = Limits()


@dataclass
class _Box:
    """`text` is what the browser has. `in_use` is the value, as text, that it stands for: None just after typing."""

    text: str
    in_use: str | None
    take: Callable[[str], Note | None]
    remark: Note | None = None


def _boxes() -> dict[str, _Box]:
    return state.kept_for_table("boxes", dict)


def collect() -> None:
    """Take whatever has been typed since the last run."""
    for key, box in list(_boxes().items()):
        typed = state.widget_value(key)
        if typed is None:  # its page has been left
            del _boxes()[key]
        elif typed != box.text:
            box.remark = box.take(typed)
            box.text = typed
            box.in_use = None


def _box(key: str, in_use: str, take: Callable[[str], Note | None]) -> _Box:
    """What was typed stays as it was typed, until the value changes by other means."""
    box = _boxes().get(key)
    if box is None or box.in_use not in (None, in_use) or not box.text.strip():
        box = _boxes()[key] = _Box(in_use, in_use, take)
    box.in_use = in_use
    box.take = take
    state.set_widget_value(key, box.text)
    return box


def text(label: str, key: str, value: str, take: Callable[[str], None], *, lines: bool = False, **more: Any) -> None:
    widget = st.text_area if lines else st.text_input
    widget(label, _box(key, value, take).text, key=key, **more)


def number(
    label: str,
    key: str,
    value: float | None,
    take: Callable[[float | None], None],
    limits: Limits = ANY_NUMBER,
    *,
    unit: str = "",
    decimal: Decimal | None = None,
    **more: Any,
) -> Note | None:
    """Gives any remark on what was typed, for the caller to show beside it. `take` gets None for an emptied box."""
    mark = decimal or state.study().decimal()
    in_use = "" if value is None or math.isnan(value) else as_typed(value, mark)

    def read(typed: str) -> Note | None:
        if not typed.strip():
            take(None)
            return None
        try:
            found = typed_number(typed, mark, unit, limits)
        except InputError as error:
            return Note(error.note.code, error.note.message, f"Still using {in_use}." if in_use else "", "warning")
        take(found)
        return Note("taken-as", f"Taken as {as_typed(found)}.") if as_typed(found) != typed.strip() else None

    box = _box(key, in_use, read)
    st.text_input(label, box.text, key=key, autocomplete="off", **more)
    return box.remark
