"""A line of plain inputs for each column of the table, or for each row of a small typed table.

Streamlit's own editable table drops quick entries, and numbers such as 12,000, without a word.
"""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import streamlit as st

from pages._ui import boxes, draw, state, widgets
from samescale.notes import Note
from samescale.preparing.dataset import Dataset
from samescale.questions.calculator.settings import Rows
from samescale.reading.typed import Limits, as_typed
from samescale.study.setting import WEIGHT_LIMITS, ByColumn, Setting, Weights

_BESIDE_A_CHART = 8


def unlabelled(purpose: str, name: str) -> dict[str, Any]:
    """A label for screen readers only. It is Markdown, so nothing but the name's words goes into it."""
    return {"label": " ".join(re.findall(r"[^\W_]+", f"{purpose} {name}")) or "Value", "label_visibility": "collapsed"}


def in_view(name: str, columns: Sequence[str], most: int = _BESIDE_A_CHART) -> Sequence[str]:
    """A few columns at a time. Typing a name in the list finds the few that it is among."""
    if len(columns) <= most + most // 2:
        return columns
    pages = {start: columns[start : start + most] for start in range(0, len(columns), most)}
    shown: dict[str, int] = state.kept_for_table("in view", dict)
    start = shown.get(name, 0) if shown.get(name) in pages else 0

    names = state.shown_names()

    def title(first: int) -> str:
        listing = ", ".join(names.get(column, column) for column in pages[first])
        return f"{first + 1} to {first + len(pages[first])} of {len(columns):,}: {listing}"

    take = partial(shown.__setitem__, name)
    hint = "Type a column's name to find it."
    widgets.choose("Columns shown", f"shown.{name}", list(pages), start, take, title, help=hint, filter_mode="contains")
    return pages[start]


@contextmanager
def line(column: str, *, wide: bool = False) -> Iterator[list[Note | None]]:
    """The column's name and then the caller's inputs. Remarks that are added to the list stand under them."""
    remarks: list[Note | None] = []
    with st.container(gap="xxsmall"):
        with st.container(horizontal=True, wrap=wide, vertical_alignment="center", gap="xsmall"):
            with st.container(width=190 if wide else "stretch"):
                draw.styled(state.shown_names().get(column, column), "name")
            yield remarks
        draw.notes(filter(None, remarks))


def number_for(
    setting: ByColumn[float], purpose: str, column: str, default: float | None, limits: Limits, **more: Any
) -> Note | None:
    """A box for one column's number. It gives any remark on what was typed."""
    return boxes.number(
        key=f"{setting.name}:{column}",
        value=state.study()[setting].get(column, default),
        take=partial(state.put_in, setting, column),
        limits=limits,
        **unlabelled(purpose, column),
        **more,
    )


def weights(setting: Weights, dataset: Dataset) -> None:
    with st.container(gap="xsmall"):
        draw.fine_print("Weights: 2 doubles each scaled difference, and 0 ignores the column.")
        for column in in_view(setting.name, [feature.name for feature in dataset.features]):
            with line(column) as remarks:
                remarks.append(number_for(setting, "Weight of", column, 1.0, WEIGHT_LIMITS, width=70))


def choice_for(setting: ByColumn[str], purpose: str, column: str, labels: Mapping[str, str], **more: Any) -> None:
    """A list for one column's choice. Without an option that is empty, it starts on none."""
    widgets.choose(
        key=f"{setting.name}:{column}",
        options=list(labels),
        value=state.study()[setting].get(column, ""),
        take=partial(state.put_in, setting, column),
        show=labels.__getitem__,
        **unlabelled(purpose, column),
        **more,
    )


def such_as(example: str | float | None) -> str:
    """A placeholder that cannot be taken for a value."""
    if isinstance(example, float):
        example = None if math.isnan(example) else as_typed(example)
    return f"e.g. {example}" if example else ""


def rows(setting: Setting[Rows], headings: Mapping[str, str], examples: Rows) -> None:
    """Rows can be added and removed. The field "name" is text and the others are numbers."""
    stored = state.study()[setting]

    def change(place: int, field: str, value: object) -> None:
        replace(place, {**state.study()[setting][place], field: value})

    def replace(place: int, row: Mapping[str, Any]) -> None:
        current = state.study()[setting]
        state.put(setting, [*current[:place], row, *current[place + 1 :]])

    with st.container(gap="xsmall"):
        with st.container(horizontal=True, wrap=False, gap="xsmall"):
            for heading in headings.values():
                with st.container():
                    draw.styled(heading, "fine")
            st.space(20)
        for place, row in enumerate(stored):
            if row:
                example = examples[place] if place < len(examples) else {}
                _typed_row(
                    f"{setting.name}:{place}",
                    row,
                    example,
                    headings,
                    partial(change, place),
                    partial(replace, place, {}),
                )
        adding = partial(replace, len(stored), {"name": ""})
        st.button("Add a row", key=f"{setting.name}:add", on_click=adding, type="tertiary", icon=":material/add:")


def _typed_row(
    key: str,
    row: Mapping[str, Any],
    example: Mapping[str, Any],
    headings: Mapping[str, str],
    change: Callable[[str, object], None],
    remove: Callable[[], None],
) -> None:
    remarks = []
    with st.container(gap="xxsmall", key=f"typed-row-{key}"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
            for field, heading in headings.items():
                box = {"key": f"{key}:{field}", "take": partial(change, field), **unlabelled("", heading)}
                box["placeholder"] = such_as(example.get(field))
                if field == "name":
                    boxes.text(value=row.get(field) or "", **box)
                else:
                    remarks.append(boxes.number(value=row.get(field), decimal=".", **box))
            st.button("Remove this row", key=f"{key}:remove", on_click=remove, type="tertiary", icon=":material/close:")
        draw.notes(filter(None, remarks))
