"""Tables to type in. Streamlit shows their cells and headings literally."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from pages._ui import state
from pages._ui.privacy import discreetly

T = TypeVar("T")


def edit_values(name: str, heading: str, defaults: Mapping[str, T], column: Any) -> None:
    """A value for each named row, as a small table to type in."""
    stored: dict[str, T] = state.get(name, {})
    values = {row: stored.get(row, default) for row, default in defaults.items()}
    frame = pd.DataFrame({"Column": list(values), heading: list(values.values())})

    def keep(row: str, value: Any) -> None:
        state.put(name, {**state.get(name, {}), row: defaults[row] if value is None else value})

    edit_table(name, frame, {heading: keep}, {heading: column}, most_rows=6)


def edit_signed_weights(name: str, columns: Sequence[str]) -> None:
    """A weight for each column, and whether it counts up or down."""
    sizes, ways = state.get(f"{name}.size", dict[str, float]()), state.get(f"{name}.way", dict[str, str]())
    rows = [(column, float(sizes.get(column, 1.0)), ways.get(column, "up")) for column in columns]
    editable: dict[str, Callable[[str, Any], None]] = {
        "Weight": lambda row, value: state.put(f"{name}.size", {**sizes, row: value or 0.0}),
        "Counts": lambda row, value: state.put(f"{name}.way", {**ways, row: value or "up"}),
    }
    config = {
        "Weight": st.column_config.NumberColumn(min_value=0, max_value=100, required=True),
        "Counts": st.column_config.SelectboxColumn(
            options=["up", "down"], required=True, help="Down means that less is better."
        ),
    }
    edit_table(name, pd.DataFrame(rows, columns=["Column", "Weight", "Counts"]), editable, config, most_rows=10)


def edit_table(
    name: str,
    frame: pd.DataFrame,
    editable: Mapping[str, Callable[[str, Any], None]],
    config: Mapping[str, Any],
    most_rows: int,
) -> None:
    """An editable column's function gets the text in the row's first cell, and the new value."""

    def changed(edits: Mapping[str, Any]) -> None:
        for row, cells in edits["edited_rows"].items():
            for column, value in cells.items():
                editable[column](str(frame.iat[int(row), 0]), value)

    locked = [str(column) for column in frame.columns if column not in editable]
    st.data_editor(
        frame,
        **_retiring(name, changed),
        column_config=dict(config),
        disabled=locked,
        hide_index=True,
        height="content" if len(frame) <= most_rows else 33 * (most_rows + 1),
    )


def edit_rows(
    name: str, default: Sequence[Mapping[str, object]], headings: Mapping[str, str]
) -> list[dict[str, object]]:
    """Rows can be added and deleted. The field "name" is text and the others are numbers."""
    rows = [{field: row.get(field) for field in headings} for row in state.get(name, default)]

    def changed(edits: Mapping[str, Any]) -> None:
        edited = {int(place): cells for place, cells in edits["edited_rows"].items()}
        kept = [row | edited.get(place, {}) for place, row in enumerate(rows) if place not in edits["deleted_rows"]]
        state.put(name, [*kept, *edits["added_rows"]])

    columns = st.column_config
    config = {
        field: columns.TextColumn(text) if field == "name" else columns.NumberColumn(text, format="plain")
        for field, text in headings.items()
    }
    frame = pd.DataFrame(rows, columns=list(headings)).astype(
        {field: "str" if field == "name" else float for field in headings}
    )
    st.data_editor(frame, column_config=config, num_rows="dynamic", hide_index=True, **_retiring(name, changed))
    return rows


def _retiring(name: str, apply: Callable[[Mapping[str, Any]], None]) -> dict[str, Any]:
    """An editor replays its old edits over new contents, so each edit is stored and the editor replaced."""
    edition = state.get(f"{name}.edition", 0)
    key = f"{name}.editor.{state.opened()}.{edition}"

    def changed() -> None:
        apply(state.widget_value(key))
        state.put(f"{name}.edition", edition + 1)

    return {"key": key, "on_change": discreetly(changed)}
