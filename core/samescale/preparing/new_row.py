"""A new row that is given by its values, as a point among the table's rows."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.notes import InputError, Note, quoted
from samescale.preparing.columns import Column, as_text
from samescale.preparing.dataset import Dataset
from samescale.preparing.plan import require_columns
from samescale.reading.typed import as_typed
from samescale.scaling.summary import Summary

# A value is far outside when it is this many widths of the range beyond it, or a tenth of the smallest.
_FAR = 2
# What the typed value would be divided by, and what the column would then be in.
_UNITS = {
    1e3: "in thousands",
    1e6: "in millions",
    1e9: "in billions",
    100.0: "a fraction, not a percentage",
    1e-3: "in ones, not thousands",
    1e-6: "in ones, not millions",
    0.01: "a percentage, not a fraction",
}


def starting_values(dataset: Dataset, row: int | None = None) -> dict[str, object]:
    """A row's own, with its gaps filled; or else the medians and the commonest levels."""
    values: dict[str, object] = {}
    for column in dataset.features:
        usual = 0.0 if column.role == "category" else column.fill_value
        value = float(usual if row is None else column.filled.values[row])
        values[column.name] = column.levels[int(value)] if column.levels else value
    return values


def typed_point(dataset: Dataset, row: Mapping[str, object]) -> Floats:
    return np.array([typed_value(column, row) for column in dataset.features], dtype=float)


def known_point(dataset: Dataset, row: Mapping[str, object]) -> Floats:
    """With NaN for what is not given. At least one feature must be."""
    require_columns(dataset.frame, list(row))
    given = [not pd.isna(np.array(row.get(column.name), dtype=object)).all() for column in dataset.features]
    pairs = zip(dataset.features, given, strict=True)
    return np.array([typed_value(column, row) if known or not any(given) else np.nan for column, known in pairs])


def typed_value(column: Column, row: Mapping[str, object]) -> float:
    """A number, or a level's position among the column's levels."""
    value = row.get(column.name)
    if column.levels and as_text(value) in column.levels:
        return column.levels.index(as_text(value))
    number = isinstance(value, int | float | np.number | np.bool_) and math.isfinite(value)
    if number and (not column.levels or (column.role == "flag" and value in (0, 1))):
        return float(value)  # type: ignore[arg-type]
    wanted = f"one of {quoted(*column.levels)}" if column.levels else "a number"
    raise InputError.of("bad-value", f"The new row needs {wanted} for {quoted(column.name)}.", "", column.name)


def far_value_notes(dataset: Dataset, point: Floats) -> tuple[Note, ...]:
    """On each value beyond the column's range. One that is far beyond is most often in another unit."""
    notes = []
    for column, value in zip(dataset.features, point.tolist(), strict=True):
        summary = column.recorded.summary
        if column.levels or not (value < summary.minimum or value > summary.maximum):
            continue
        message = (
            f"{as_typed(value)} is outside anything seen in {quoted(column.name)}, "
            f"which runs from {as_typed(summary.minimum)} to {as_typed(summary.maximum)}."
        )
        code, hint = ("far-outside", _unit_hint(value, summary)) if _is_far(value, summary) else ("outside-seen", "")
        notes.append(Note(code, message, hint, "warning", column.name))
    return tuple(notes)


def _is_far(value: float, summary: Summary) -> bool:
    margin = _FAR * (summary.range or summary.magnitude)
    return not summary.minimum - margin <= value <= summary.maximum + margin or 0 < value < summary.minimum / 10


def _unit_hint(value: float, summary: Summary) -> str:
    fitting = [size for size in _UNITS if summary.minimum <= value / size <= summary.maximum]
    # Hundreds suit only a column that could be a fraction or a percentage.
    fitting = [size for size in fitting if summary.magnitude <= {100.0: 1, 0.01: 100}.get(size, math.inf)]
    if not fitting:
        return "Check its unit."
    size = min(fitting, key=lambda size: abs(value / size - summary.median))
    return f"If the column is {_UNITS[size]}, type {as_typed(value / size)}."
