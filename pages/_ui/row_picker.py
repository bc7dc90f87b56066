"""Choose a row of the table, or type a new one."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages._ui import boxes, cache, draw, editors, state, widgets
from samescale.preparing.dataset import Dataset
from samescale.preparing.new_row import far_value_notes, typed_point
from samescale.questions.neighbours.settings import NEW_ROW, ROW, ROW_LABEL, TYPING_A_ROW
from samescale.study.new_row_setting import TypedRow

# A longer list would slow the browser down, so a larger table's rows are typed instead.
_MOST_LISTED = 10_000


def remember(dataset: Dataset, row: int) -> None:
    """For a row that was picked on the chart."""
    state.put(ROW, int(dataset.positions[row]))
    state.forget(TYPING_A_ROW, ROW_LABEL)


def choose(dataset: Dataset, row: int) -> None:
    if widgets.switch("Find neighbours of", TYPING_A_ROW):
        type_row(dataset, NEW_ROW)
    elif len(dataset) <= _MOST_LISTED:
        labels = cache.run(_labels, dataset)
        place = int(dataset.positions[row])
        hint = "It starts on a typical row."
        widgets.choose("Row", ROW.name, list(labels), place, partial(state.put, ROW), labels.__getitem__, help=hint)
    else:
        label = state.study()[ROW_LABEL] or dataset.label(row)
        boxes.text(
            "Row", ROW_LABEL.name, label, partial(state.put, ROW_LABEL), help="Type a row's label or its number."
        )


def _labels(dataset: Dataset) -> dict[int, str]:
    return dict(zip(dataset.positions.tolist(), dataset.unique_labels(), strict=True))


def type_row(dataset: Dataset, typed: TypedRow) -> None:
    """A line for each feature, with a warning beside a value that is far outside the table."""
    row = typed.values_in(state.study(), dataset)
    far = {note.column: note for note in far_value_notes(dataset, typed_point(dataset, row))}
    with st.container(gap="xsmall"):
        draw.fine_print("It starts on the medians and the commonest levels.")
        for column in map(dataset.feature, editors.in_view(typed.numbers.name, list(row))):
            with editors.line(column.name) as remarks:
                if column.levels:
                    level = typed.levels.of(column.name)
                    widgets.choose(
                        key=level.name,
                        options=column.levels,
                        value=str(row[column.name]),
                        take=partial(state.put, level),
                        width=130,
                        **editors.unlabelled("", column.name),
                    )
                else:
                    style: dict[str, Any] = {"unit": dataset.unit(column.name), "width": 110}
                    remarks.append(
                        editors.number_for(typed.numbers, "", column.name, column.fill_value, boxes.ANY_NUMBER, **style)
                    )
                if note := far.get(column.name):
                    remarks.append(replace(note, message="That is far outside the table."))
