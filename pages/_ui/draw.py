"""Draw the parts of a section. Users' text goes only through `st.text` and escaped HTML, never Markdown."""

import copy
import math
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages._ui import downloads, state
from samescale.display.html import grid_html, text_html
from samescale.display.section import Block, Chart, Figures, Formula, Grid, SideBySide, Text
from samescale.display.template import fitting_a_phone, with_type_size
from samescale.notes import Note, shortened

OnPick = Callable[[int], None]
_MOST_NOTES = 3
_ROWS_IN_VIEW = 14
_ALERTS = {"info": st.success, "warning": st.warning, "error": st.error}


def styled(text: str, style: str) -> None:
    st.html(text_html(text, style))


def fine_print(text: str) -> None:
    styled(text, "fine")


def problem(note: Note, title: str, *, refusal: bool = False) -> None:
    """Alerts read Markdown, so the message stands under one rather than in it."""
    (st.error if refusal else st.info)(title, icon=":material/error:" if refusal else ":material/info:")
    st.text(str(note))


def report(title: str, items: Sequence[Note]) -> None:
    """What a callback had to say, in the colour of its gravest note."""
    worst = max((note.severity for note in items), key=list(_ALERTS).index, default="info")
    _ALERTS[worst](title)
    for note in items:
        st.text(str(note))


def notes(items: Iterable[Note]) -> None:
    """Warnings first. A few of different kinds are in view, and the rest are folded away."""
    ordered = sorted(dict.fromkeys(items), key=lambda note: note.severity == "info")
    shown = list({note.code: note for note in reversed(ordered)}.values())
    shown = [note for note in ordered if note in shown][:_MOST_NOTES]
    folded = [note for note in ordered if note not in shown]
    if len(folded) == 1:
        shown = ordered
        folded = []
    _note_lines(shown)
    if folded:
        with st.expander(f"{len(folded)} more notes", type="compact"):
            _note_lines(folded)


def _note_lines(items: Sequence[Note]) -> None:
    """As plain HTML: a row of Streamlit's own is a stop for the Tab key, where the next entry would be lost."""
    if items:
        st.html("".join(text_html(str(note), f"note {note.severity}") for note in items))


class Pen:
    """Draws blocks, giving each a key that is the same from run to run: its name, or else its number."""

    def __init__(self, name: str, on_pick: OnPick | None = None) -> None:
        self._name = name
        self._numbers = count()
        self._on_pick = on_pick

    def _key(self, block: Block) -> str:
        return f"{self._name}.{block.name or next(self._numbers)}"

    def blocks(self, blocks: Iterable[Block], *, one_row: bool = True) -> None:
        for block in blocks:
            match block:
                case Text() | Formula() if state.presenting():
                    pass
                case Text():
                    fine_print(block.text)
                case Formula():
                    styled(block.title, "label")
                    st.code(
                        block.text,
                        language=None,
                        wrap_lines=True,
                        height=320 if block.text.count("\n") > 12 else "content",
                    )
                case Figures():
                    if block.title:
                        styled(block.title, "label")
                    with st.container(horizontal=True, gap="medium"):  # columns would stack on a phone
                        for figure in block.items:
                            st.metric(figure.label, figure.value, help=figure.meaning or None, width="content")
                case Grid():
                    self._grid(block)
                case Chart():
                    self._chart(block, one_row)
                case SideBySide():
                    self._side_by_side(block)

    def _side_by_side(self, row: SideBySide) -> None:
        width = max(min(row.per_row, len(row.blocks)), 1)
        for start in range(0, len(row.blocks), width):
            for column, block in zip(st.columns(width, gap="medium"), row.blocks[start : start + width], strict=False):
                with column:
                    self.blocks([block], one_row=len(row.blocks) <= width)

    def _grid(self, grid: Grid) -> None:
        with st.container(gap="xxsmall", border=bool(grid.caption)):
            more = f" (scroll for all {len(grid.rows):,})" if len(grid.rows) > _ROWS_IN_VIEW else ""
            st.html(text_html(grid.title + more, "label") + text_html(grid.caption, "fine") + grid_html(grid))
            if (data := grid.data) is not None and not state.presenting():
                name = "-".join(re.findall(r"[a-z0-9]+", grid.title.lower())[:6])
                downloads.table(
                    "Download in full",
                    data if callable(data) else lambda: data,
                    f"{name}.csv",
                    self._key(grid),
                    type="tertiary",
                )

    def _chart(self, chart: Chart, one_row: bool) -> None:
        key = self._key(chart)
        options: dict[str, Any] = {}
        if (parameter := chart.picks) and (on_pick := self._on_pick):

            def picked() -> None:
                for point in state.widget_value(key)["selection"].get(parameter, [])[:1]:
                    on_pick(int(point["row"]))

            options = {"on_select": picked, "selection_mode": parameter, "key": key}
        with st.container(gap="xxsmall"):
            if chart.title:
                styled(chart.title, "label")
            options["width"] = "content" if chart.fixed_width else "stretch"
            spec = fitting_a_phone(chart.spec)
            if state.presenting():
                spec = with_type_size(spec, 16)
                if "height" in spec:
                    spec["height"] = max(spec["height"], 440 if one_row else 215)
            st.vega_lite_chart({**copy.deepcopy(dict(spec)), "datasets": dict(chart.frames)}, alt=chart.alt, **options)


def table(frame: pd.DataFrame, description: str) -> None:
    """One that can be sorted and searched. Each column of numbers is rounded to about three figures of its spread."""
    shown = frame.copy(deep=False)
    formats: dict[str, Any] = {}
    for name, values in frame.select_dtypes("float").items():
        spread = float(values.where(np.isfinite(values)).std())
        shown[name] = values.round(max(2 - math.floor(math.log10(spread)), 0)) if spread > 0 else values
        formats[str(name)] = st.column_config.NumberColumn(format="localized" if not spread < 1 else "plain")
    st.dataframe(shown, column_config=formats, hide_index=True, placeholder="", alt=description)


def as_label(text: str) -> str:
    """For a button, whose label is Markdown. A word joiner after each sign keeps it from making a link or an icon."""
    return re.sub(r"[!-/:-@\[-`{-~]", lambda sign: f"\\{sign[0]}\u2060", shortened(text, 40))
