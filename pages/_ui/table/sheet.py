"""Draw a file's lines, for the user to point at."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from html import escape
from pathlib import Path
from typing import Any, get_args

import streamlit as st

from pages._ui import cache, draw, state
from pages._ui.session.privacy import discreetly
from samescale.notes import InputError, counted
from samescale.questions.data.sheet import Action, Excerpt, Line, after_pointing, excerpt, with_rows_like
from samescale.reading.layout.body import open_file
from samescale.reading.table import Table
from samescale.study.source import Upload

_SCRIPT = Path(__file__).with_name("sheet.js").read_text(encoding="utf-8")
_STYLE = Path(__file__).with_name("sheet.css").read_text(encoding="utf-8")


def _excerpt(upload: Upload, table: Table | None, around: int | None) -> Excerpt | None:
    """None for a file that cannot even be split into lines."""
    # A wrong choice of table may be why it was refused, and says nothing about a grid's lines.
    for overrides in (upload.overrides, {**upload.overrides, "table": None}):
        with suppress(InputError):
            return excerpt(open_file(upload.data, overrides), table, around)
    return None


def _sought() -> dict[str, int]:
    """For each sheet on the page, the line to keep in view."""
    return state.kept_for_table("lines sought", dict)


def show(upload: Upload, table: Table | None, take: Callable[[dict[str, Any]], None], start: int | None = None) -> None:
    """Without a `table`, the file was refused. `take` gets the overrides that follow from what the user points at."""
    key = "sheet" if table else "refused-sheet"
    around = _sought().get(key, start)
    found = cache.run(_excerpt, upload, table, around)
    if found is None:
        return

    def point() -> None:
        match state.widget_value(key).get("point"):
            case {"action": action, "line": int(line)} if action in get_args(Action) and line > 0:
                if action == "drop like" and table:
                    take(with_rows_like(upload.overrides, table, line))
                else:
                    take(after_pointing(upload.overrides, table.reading if table else None, action, line))
                _sought()[key] = line

    def look() -> None:
        if isinstance(line := state.widget_value(key).get("look"), int):
            _sought()[key] = line

    start = table.reading.header_row or table.reading.first_row if table else start
    data = {**asdict(found), "around": around, "start": start, "file": str(hash(upload.data))}
    component = st.components.v2.component("samescale_sheet", js=_SCRIPT, css=_STYLE)
    component(key=key, data=data, on_point_change=discreetly(point), on_look_change=discreetly(look))
    if found.hidden_columns:
        draw.fine_print(f"Not drawn: {counted(found.hidden_columns, 'more column')} to the right.")


def show_lines(lines: Sequence[Line]) -> None:
    """A few of them, to look at."""
    rows = []
    for line in lines:
        cells = "".join(f"<td>{escape(cell)}</td>" for cell in line.cells)
        rows.append(f'<tr class="{line.kind}"><th>{line.number or ""}</th>{cells}</tr>')
    if rows:
        st.html(f'<div class="few-lines"><table aria-label="The lines in question">{"".join(rows)}</table></div>')
