"""What an equation predicts for a row, and each column's part in how that changes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from samescale.arrays import Floats
from samescale.notes import InputError, Note, quoted
from samescale.preparing.dataset import Dataset
from samescale.preparing.new_row import far_value_notes, typed_point
from samescale.questions.coefficients.analysis import FittedEquation
from samescale.questions.coefficients.outcome import Level
from samescale.reading.typed import as_typed

Row = Mapping[str, object]


@dataclass(frozen=True)
class WhatIf:
    """Predictions are in real units, or a chance as a percentage. The `parts`, by column, add up to the change."""

    before: float
    after: float
    parts: Mapping[str, float]
    notes: tuple[Note, ...]


def what_if(dataset: Dataset, result: FittedEquation, start: Row, changed: Row) -> WhatIf:
    """Where the equation is not linear in the outcome, the change is shared as the columns share its left side's."""
    first, second = (_term_values(dataset, result, row) for row in (start, changed))
    fit = result.original
    left = fit.intercept + np.array([first, second]) @ fit.slopes
    level = Level(dataset, result)
    before, after = level.of(left).tolist()
    span = float(left[1] - left[0])
    if abs(span) < 1e-6:  # changes that cancel out
        rate = float(np.diff(level.of(left[0] + np.array([-1e-6, 1e-6])))[0]) / 2e-6
    else:
        rate = (after - before) / span
    is_linear = not result.classes and result.target_ruler.treatment.linear
    parts = dict.fromkeys((name for name in start if start[name] != changed[name]), 0.0)
    for term, part in zip(result.terms, fit.slopes * (second - first), strict=True):
        if term.column in parts:
            parts[term.column] += float(part) * (1.0 if is_linear else rate)
    return WhatIf(before, after, parts, (*_outside_notes(dataset, changed), *_impossible_notes(dataset, result, after)))


def _term_values(dataset: Dataset, result: FittedEquation, row: Row) -> Floats:
    values = []
    for term, ruler in zip(result.terms, result.ruler.columns, strict=True):
        given = row[term.column]
        if term.level is not None:
            values.append(float(result.pooling.counted_as.get(term.column, {}).get(str(given), given) == term.level))
            continue
        value = np.array([given], dtype=float)
        if ruler.undefined(value).any():
            message = f"{quoted(term.column)} takes {ruler.treatment.label}, which cannot take {as_typed(value[0])}."
            raise InputError.of("outside-domain", message, "Type a larger value.", term.column)
        values.append(float(ruler.reshape(value)[0]))
    return np.array(values)


def _outside_notes(dataset: Dataset, row: Row) -> list[Note]:
    point = typed_point(dataset, row)
    hints = {note.column: note.remedy for note in far_value_notes(dataset, point)}
    notes = []
    for column, value in zip(dataset.features, point.tolist(), strict=True):
        summary = column.recorded.summary
        if not column.levels and not summary.minimum <= value <= summary.maximum:
            message = (
                f"{quoted(column.name)} runs from {as_typed(summary.minimum)} to {as_typed(summary.maximum)} in the "
                f"table, so a prediction for {as_typed(value)} rests on no row."
            )
            notes.append(Note("outside-range", message, hints.get(column.name, ""), "warning", column.name))
    return notes


def _impossible_notes(dataset: Dataset, result: FittedEquation, predicted: float) -> list[Note]:
    target = dataset.require_target()
    if result.classes or predicted >= 0 or target.summary.minimum < 0:
        return []
    message = f"No row has {quoted(target.name)} below 0, so a straight line does not describe this case."
    return [Note("below-zero", message, severity="warning", column=target.name)]
