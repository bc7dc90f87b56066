"""What an equation predicts for a row, and each column's part in how that changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from samescale.equation.fitted import FittedEquation
from samescale.notes import InputError, Note, quoted
from samescale.preparing.dataset import Dataset
from samescale.preparing.new_row import far_value_notes, starting_values, typed_point
from samescale.questions.coefficients.ranking.outcome import Level
from samescale.reading.typed import as_typed

Row = Mapping[str, object]


@dataclass(frozen=True)
class WhatIf:
    """Predictions are in real units, or a chance as a percentage. The `parts`, by column, add up to the change."""

    before: float
    after: float
    parts: Mapping[str, float]
    notes: tuple[Note, ...]


def what_if(result: FittedEquation, start: Row, changed: Row) -> WhatIf:
    """Where the equation is not linear in the outcome, the change is shared as the columns share its left side's."""
    dataset = result.dataset
    differing = [name for name in start if start[name] != changed[name] and not result.made_of(name)]
    left = np.array([_left_side(result, start, row) for row in (start, changed)])
    level = Level(result)
    before, after = level.of(left).tolist()
    span = float(left[1] - left[0])
    if abs(span) < 1e-6:  # changes that cancel out
        rate = float(np.diff(level.of(left[0] + np.array([-1e-6, 1e-6])))[0]) / 2e-6
    else:
        rate = (after - before) / span
    is_linear = not result.classes and result.target_ruler.treatment.linear
    parts = {}
    row, so_far = dict(start), float(left[0])
    for name in differing:  # one after another, so that the parts add up where columns are multiplied
        row[name] = changed[name]
        now = _left_side(result, start, row)
        parts[name], so_far = (now - so_far) * (1.0 if is_linear else rate), now
    return WhatIf(
        before,
        after,
        parts,
        (
            *_outside_notes(dataset, changed, [own.column for own in result.derived]),
            *_impossible_notes(dataset, result, after),
        ),
    )


def _left_side(result: FittedEquation, start: Row, row: Row) -> float:
    """A derived column moves from its starting value as its sources do."""
    before, values = (_recorded(result, own) for own in (start, row))
    for product in result.derived:
        moved = product.at(*(values[name] for name in product.sources)) - product.at(
            *(before[name] for name in product.sources)
        )
        if np.isnan(moved):
            message = f"{quoted(product.column)} is divided by {quoted(product.sources[1])}, which cannot be 0."
            raise InputError.of("outside-domain", message, "Type a larger value.", product.sources[1])
        values[product.column] = before[product.column] + float(moved)
    total = result.original.intercept
    for term, ruler, slope in zip(result.terms, result.ruler.columns, result.original.slopes, strict=True):
        value = np.array([values[term.name]])
        if ruler.undefined(value).any():
            message = f"{quoted(term.column)} takes {ruler.treatment.label}, which cannot take {as_typed(value[0])}."
            raise InputError.of("outside-domain", message, "Type a larger value.", term.column)
        total += slope * ruler.reshape(value)[0]
    if absorbed := result.absorbed:
        total += absorbed.effects[absorbed.column.levels.index(str(row[absorbed.column.name]))]
    return float(total)


def _recorded(result: FittedEquation, row: Row) -> dict[str, float]:
    values = {}
    for term in result.terms:
        given = row[term.column]
        if term.level is not None:
            given = result.pooling.counted_as.get(term.column, {}).get(str(given), given) == term.level
        values[term.name] = float(np.array(given, dtype=float))
    return values


def typical_row(result: FittedEquation) -> dict[str, object]:
    """The medians and the commonest levels, with each derived column as those would make it."""
    row = starting_values(result.dataset)
    for product in result.derived:
        values = _recorded(result, row)
        row[product.column] = float(product.at(*(values[name] for name in product.sources)))
    return row


def _outside_notes(dataset: Dataset, row: Row, derived: Sequence[str]) -> list[Note]:
    point = typed_point(dataset, row)
    hints = {note.column: note.remedy for note in far_value_notes(dataset, point)}
    notes = []
    for column, value in zip(dataset.features, point.tolist(), strict=True):
        summary = column.recorded.summary
        if not column.levels and column.name not in derived and not summary.minimum <= value <= summary.maximum:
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
