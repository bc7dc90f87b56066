"""Choose a row of the table, or type a new one."""

import streamlit as st

from pages._ui import cache, draw, editors, state, widgets
from samescale.analyses.dataset import Dataset
from samescale.analyses.neighbours import Query
from samescale.notes import InputError, quoted

# A longer list would slow the browser down, so a larger table's rows are typed instead.
_MOST_LISTED = 10_000


def remember(dataset: Dataset, row: int) -> None:
    """By place in the file, which stays the same when other rows are dropped."""
    state.put("neighbours.row", int(dataset.positions[row]))
    state.forget("neighbours.typing", "neighbours.row.label")


def choose(dataset: Dataset, typical: int) -> Query:
    start = int(dataset.positions[typical])
    if widgets.switch("Find neighbours of", "neighbours.typing", {False: "A row", True: "A new row"}, False):
        return typed_row(dataset, "neighbours.typed")
    if len(dataset) <= _MOST_LISTED:
        labels = cache.run(_labels, dataset)
        position = widgets.pick(
            "Row", "neighbours.row", list(labels), start, labels.__getitem__, help="It starts on a typical row."
        )
        return int(dataset.positions.searchsorted(position))
    row = min(int(dataset.positions.searchsorted(state.get("neighbours.row", start))), len(dataset) - 1)
    label = state.get("neighbours.row.label", dataset.label(row))
    st.text_input("Row", help="Type a row's label or its number.", **state.mirror("neighbours.row.label", label))
    if (found := cache.run(Dataset.find, dataset, label)) is None:
        raise InputError.of("unknown-row", f"No row in use is called {quoted(label)}.", "Check the spelling.")
    return found


def _labels(dataset: Dataset) -> dict[int, str]:
    return dict(zip(dataset.positions.tolist(), dataset.unique_labels(), strict=True))


def typed_row(dataset: Dataset, name: str) -> dict[str, object]:
    """Starts from the medians and the commonest levels."""
    numbers = {column.name: column.fill_value for column in dataset.quantities}
    row: dict[str, object] = {}
    if numbers:
        row |= editors.edit_values(name, "Value", numbers, st.column_config.NumberColumn(required=True))
    for column in dataset.features:
        if column.levels:
            draw.fine_print(column.name)
            usual = column.levels[int(column.fill_value) if column.role == "flag" else 0]
            value = widgets.current(f"{name}.level.{column.name}", column.levels, usual)
            mirror = state.mirror(f"{name}.level.{column.name}", value)
            st.selectbox("Level", column.levels, label_visibility="collapsed", **mirror)
            row[column.name] = value
    return row
