"""Choose a row of the table, or type a new one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages._ui import boxes, cache, draw, editors, state, widgets
from samescale.preparing.dataset import Dataset
from samescale.preparing.new_row import far_value_notes, starting_values, typed_point, typed_value
from samescale.questions.neighbours.settings import NEW_ROW, ROW, ROW_LABEL, TYPING_A_ROW
from samescale.study.row_settings import TypedRow
from samescale.study.setting import TypedText

# A longer list would slow the browser down, so a larger table's rows are typed instead.
MOST_LISTED = 10_000
_LINES_IN_VIEW = 6


def remember(dataset: Dataset, row: int) -> None:
    """For a row that was picked on the chart."""
    state.put(ROW, int(dataset.positions[row]))
    state.forget(TYPING_A_ROW, ROW_LABEL)


def choose(dataset: Dataset, row: int) -> None:
    if widgets.switch("Find neighbours of", TYPING_A_ROW):
        type_row(dataset, NEW_ROW, blank=True)
    elif len(dataset) <= MOST_LISTED:
        labels = cache.run(labels_by_place, dataset)
        place = int(dataset.positions[row])
        hint = "It starts on a typical row."
        widgets.choose("Row", ROW.name, list(labels), place, partial(state.put, ROW), labels.__getitem__, help=hint)
    else:
        label = state.study()[ROW_LABEL] or dataset.label(row)
        boxes.text(
            "Row", ROW_LABEL.name, label, partial(state.put, ROW_LABEL), help="Type a row's label or its number."
        )


def labels_by_place(dataset: Dataset) -> dict[int, str]:
    return dict(zip(dataset.positions.tolist(), dataset.unique_labels(), strict=True))


def start_from(dataset: Dataset, setting: TypedText, row: int | None, typed: TypedRow) -> None:
    """A typical row or a real one, to be changed. Another start drops the changes."""

    def take(label: str) -> None:
        state.put(setting, label)
        state.forget(*typed.settings_for(dataset))

    by_label("Start from", dataset, setting, row, take, "A typical row")


def by_label(
    label: str, dataset: Dataset, setting: TypedText, row: int | None, take: Callable[[str], None], without: str = ""
) -> None:
    """For a setting that holds a row's label or number. `without` words the choice of no row, if there is one."""
    if len(dataset) > MOST_LISTED:
        style: dict[str, Any] = {"help": "Type a row's label or its number."}
        style["placeholder"] = without if row is None else dataset.label(row)
        boxes.text(label, setting.name, state.study()[setting], take, **style)
        return
    labels = {"": without} if without else {}
    labels |= {f"Row {place + 1}": name for place, name in cache.run(labels_by_place, dataset).items()}
    chosen = "" if row is None else f"Row {dataset.positions[row] + 1}"
    widgets.choose(label, setting.name, list(labels), chosen, take, labels.__getitem__)


def type_row(
    dataset: Dataset, typed: TypedRow, start: int | None = None, order: Sequence[str] = (), *, blank: bool = False
) -> None:
    """A line for each feature, with a warning beside a value that is outside the table. It may start `blank`."""
    row = typed.values_in(state.study(), dataset, start)
    first = starting_values(dataset, start)
    far = {note.column: note for note in far_value_notes(dataset, typed_point(dataset, row))}
    with st.container(gap="xsmall"):
        if blank:
            draw.fine_print("Type what you know. A blank is unknown, and is not matched on.")
        elif start is None:
            draw.fine_print("It starts on the medians and the commonest levels.")
        for column in map(dataset.feature, editors.in_view(typed.numbers.name, order or list(row), _LINES_IN_VIEW)):
            with editors.line(column.name) as remarks:
                if column.levels:
                    level = typed.levels.of(column.name)
                    widgets.choose(
                        key=level.name,
                        options=["", *column.levels] if blank else column.levels,
                        value=state.study()[level] if blank else str(row[column.name]),
                        show=lambda level: level or "Unknown",
                        take=partial(state.put, level),
                        width=165,
                        **editors.unlabelled("", column.name),
                    )
                else:
                    style: dict[str, Any] = {"unit": dataset.unit(column.name), "width": 110}
                    usual = None if blank else typed_value(column, first)
                    style["placeholder"] = editors.such_as(typed_value(column, first)) if blank else None
                    remarks.append(editors.number_for(typed.numbers, "", column.name, usual, boxes.ANY_NUMBER, **style))
                if note := far.get(column.name):
                    remarks.append(replace(note, message="That is outside anything in the table."))
