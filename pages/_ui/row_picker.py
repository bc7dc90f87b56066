"""Choose a row of the table, or type a new one."""

import streamlit as st

from pages._ui import cache, draw, editors, state, widgets
from samescale.analyses.dataset import Dataset
from samescale.study.neighbours import typed_row

# A longer list would slow the browser down, so a larger table's rows are typed instead.
_MOST_LISTED = 10_000


def remember(dataset: Dataset, row: int) -> None:
    """By place in the file, which stays the same when other rows are dropped."""
    state.put("neighbours.row", int(dataset.positions[row]))
    state.forget("neighbours.typing", "neighbours.row.label")


def choose(dataset: Dataset, row: int) -> None:
    if widgets.switch("Find neighbours of", "neighbours.typing", {False: "A row", True: "A new row"}, False):
        type_row(dataset, "neighbours.typed")
    elif len(dataset) <= _MOST_LISTED:
        labels, hint = cache.run(_labels, dataset), "It starts on a typical row."
        widgets.pick("Row", "neighbours.row", list(labels), int(dataset.positions[row]), labels.__getitem__, help=hint)
    else:
        label = state.get("neighbours.row.label", "") or dataset.label(row)
        st.text_input("Row", help="Type a row's label or its number.", **state.mirror("neighbours.row.label", label))


def _labels(dataset: Dataset) -> dict[int, str]:
    return dict(zip(dataset.positions.tolist(), dataset.unique_labels(), strict=True))


def type_row(dataset: Dataset, name: str) -> dict[str, object]:
    row = typed_row(state.study(), dataset, name)
    if numbers := {column.name: column.fill_value for column in dataset.quantities}:
        editors.edit_values(name, "Value", numbers, st.column_config.NumberColumn(required=True))
    for column in dataset.features:
        if column.levels:
            draw.fine_print(column.name)
            mirror = state.mirror(f"{name}.level.{column.name}", row[column.name])
            st.selectbox("Level", column.levels, label_visibility="collapsed", **mirror)
    return row
