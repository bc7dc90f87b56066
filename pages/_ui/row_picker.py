"""Choose a row of the table, or type a new one."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages._ui import boxes, cache, draw, editors, state, widgets
from samescale.preparing.dataset import Dataset
from samescale.preparing.typed_rows import far_value_notes, typed_point
from samescale.study.typed_row import typed_row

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
        take = partial(state.put, "neighbours.row.label")
        boxes.text("Row", "neighbours.row.label", label, take, help="Type a row's label or its number.")


def _labels(dataset: Dataset) -> dict[int, str]:
    return dict(zip(dataset.positions.tolist(), dataset.unique_labels(), strict=True))


def type_row(dataset: Dataset, name: str) -> dict[str, object]:
    row = typed_row(state.study(), dataset, name)
    far = {note.column: note for note in far_value_notes(dataset, typed_point(dataset, row))}
    with st.container(gap="xsmall"):
        draw.fine_print("It starts on the medians and the commonest levels.")
        for column in map(dataset.feature, editors.in_view(name, list(row))):
            with editors.line(column.name) as remarks:
                if column.levels:
                    key, label = f"{name}.level.{column.name}", editors.unlabelled("", column.name)
                    take = partial(state.put, key)
                    widgets.choose(
                        key=key, options=column.levels, value=row[column.name], take=take, width=130, **label
                    )
                else:
                    style: dict[str, Any] = {"unit": dataset.unit(column.name), "width": 110}
                    remarks.append(
                        editors.number_for(name, "", column.name, column.fill_value, boxes.ANY_NUMBER, **style)
                    )
                if note := far.get(column.name):
                    remarks.append(replace(note, message="That is far outside the table."))
    return row
