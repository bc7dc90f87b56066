"""Tell a table that a recipe has scaled from one in original units."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from samescale.expression.evaluating import Evaluator
from samescale.notes import InputError, quoted
from samescale.reading.columns.numbers import plain_numbers
from samescale.recipe.batch import BatchColumns
from samescale.recipe.drift.reference import distance
from samescale.recipe.inverting import as_scaled
from samescale.recipe.losses import REGARDLESS
from samescale.recipe.parts import Contents, Reference, StoredColumn
from samescale.scaling.summary import Summary

State = Literal["raw", "scaled"]
ROWS_LOOKED_AT = 2_000
_MOST_COLUMNS = 12
_FEWEST_TELLING_VALUES = 3
# In Kolmogorov-Smirnov distance: how far from the one the values must be, and how much nearer the other.
_FAR = 0.5
_NEARER = 0.25


@dataclass(frozen=True)
class _Likeness:
    """Of a column's values to the training ones, if they are taken to be in one state."""

    distance: float
    chance: float
    inside: float
    possible: bool

    def rules_out(self, other: "_Likeness") -> bool:
        by_range = other.inside <= 0.1 and self.inside >= 0.6
        by_spread = other.distance >= max(_FAR, self.distance + _NEARER) and other.chance < 0.001 and self.inside >= 0.6
        return by_range or by_spread


def require_state(contents: Contents, frame: pd.DataFrame, state: State) -> None:
    """Refuse a table that is plainly in the other state. `frame` is as it came, before any steps."""
    if names := columns_in_other_state(contents, frame, state):
        if state == "raw":
            message = f"The batch looks as if it is already scaled, going by {quoted(*names)}."
            remedy = f"Use its original values, {REGARDLESS}"
            raise InputError.of("already-scaled", message, remedy, names[0])
        message = f"The batch does not look scaled, going by {quoted(*names)}, so there is nothing to convert back."
        remedy = f"Use the scaled file, {REGARDLESS}"
        raise InputError.of("not-scaled", message, remedy, names[0])


def columns_in_other_state(contents: Contents, frame: pd.DataFrame, state: State) -> list[str]:
    """Those that show the table not to be in this state. None do unless they far outnumber any that show that it is."""
    rows = frame.iloc[:: max(len(frame) // ROWS_LOOKED_AT, 1)]
    try:
        table = BatchColumns(list(as_scaled(contents).inputs), rows)
    except InputError:  # it lacks a column that steps make
        return []
    telling, contrary = [], []
    count = 0
    for column in [column for column in contents.columns if _changes(contents, column)][:_MOST_COLUMNS]:
        values = Summary(plain_numbers(rows.iloc[:, table.places[column.name]]))
        if not values.count or not np.isfinite(values.range):
            continue
        raw, scaled = _likenesses(contents, column, values, table)
        expected, other = (raw, scaled) if state == "raw" else (scaled, raw)
        computed = state == "raw" and raw.inside <= 0.1 and _has_more_digits(values, column.reference)
        if expected.rules_out(other) or not other.possible:
            contrary.append(column.name)
        # Counts that have fallen to 0 and 1 are not what arithmetic leaves.
        elif (computed or other.rules_out(expected)) and not (state == "raw" and values.whole_numbers):
            telling.append(column.name)
            count += values.count
    return telling if count >= _FEWEST_TELLING_VALUES and len(telling) > 2 * len(contrary) else []


def _has_more_digits(values: Summary, old: Reference) -> bool:
    """Whether most have all the digits that a division leaves, where the training ends had few."""

    def is_long(value: float) -> bool:
        return float(f"{value:.11g}") != value

    ends = old.five_numbers[0], old.five_numbers[-1]
    first = values.values[:50].tolist()
    return not any(map(is_long, ends)) and sum(map(is_long, first)) > 0.8 * len(first)


def _changes(contents: Contents, column: StoredColumn) -> bool:
    treatment = column.ruler.treatment
    own = treatment.changes_values and not treatment.method.row_wise and bool(column.ruler.slope)
    return not column.levels and (own or column.name in contents.scaled_in_place)


def _likenesses(
    contents: Contents, column: StoredColumn, values: Summary, table: BatchColumns
) -> tuple[_Likeness, _Likeness]:
    """As raw values, and as scaled ones. A column that is scaled within groups has its reference from after that."""
    old = column.reference
    as_raw = values
    if contents.groups and column.name in contents.scaled_in_place:
        as_raw = Summary(Evaluator(table)(contents.groups.formulas[column.name]))
    scaled_cuts = tuple(column.ruler.apply(np.array(old.cuts)).tolist())
    return _likeness(old, as_raw), _likeness(replace(old, cuts=scaled_cuts), values)


def _likeness(old: Reference, new: Summary) -> _Likeness:
    if not new.count:
        return _Likeness(1.0, 0.0, 0.0, possible=False)
    low, high = old.cuts[0], old.cuts[-1]
    slack = (high - low) * 1e-6
    inside = float(np.mean((new.values >= low - slack) & (new.values <= high + slack)))
    return _Likeness(*distance(old, new), inside, possible=2 * low - high <= new.median <= 2 * high - low)
