"""What if one value were extreme, or the extreme ones were gone?"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from samescale.arrays import Floats
from samescale.notes import InputError, Note, quoted
from samescale.preparing.dataset import Dataset
from samescale.scaling.fitting import feasible_treatment, fit_column
from samescale.scaling.methods import LogStep
from samescale.scaling.ruler import ColumnRuler
from samescale.scaling.summary import EXTREME_IQRS, Summary
from samescale.scaling.treatment import ScalerChoice, choice_name

Change = Literal["add", "move", "remove"]


@dataclass(frozen=True, eq=False)
class ScalerFit:
    """One scaler, fitted before or after the change."""

    ruler: ColumnRuler
    rest: Floats  # the five-number summary of the untouched values, scaled
    extreme: float  # NaN where there is no such value on this side of the change

    @property
    def width(self) -> float:
        return float(self.rest[-1] - self.rest[0])


@dataclass(frozen=True, eq=False)
class ChangedExtreme:
    column: str
    change: Change
    touched: int
    old_value: float
    new_value: float
    before: Summary
    after: Summary
    log: LogStep | None  # the step that every scaler here takes first
    fits: Mapping[str, tuple[ScalerFit, ScalerFit]]
    notes: tuple[Note, ...]


def largest_possible_z(count: int, ddof: int = 1) -> float:
    """No z-score among n values can exceed (n - 1) / sqrt(n), or sqrt(n - 1) with `ddof=0`."""
    return math.sqrt((count - 1) * (count - ddof) / count)


def suggested_values(summary: Summary) -> list[float]:
    """Round values from a little to very far above the largest."""
    span = summary.range or summary.magnitude or 1.0
    values = []
    for ranges in (0.25, 0.5, 1, 2, 3, 5, 10, 20, 50, 100):
        step = 10.0 ** math.floor(math.log10(ranges * span))
        values.append(float(f"{math.ceil((summary.maximum + ranges * span) / step) * step:.14g}"))
    return sorted(set(values))


def what_if(
    dataset: Dataset, name: str, methods: Sequence[ScalerChoice], change: Change, value: float
) -> ChangedExtreme:
    """Fit each scaler before and after the change, and see what room the untouched values are left."""
    column = dataset.feature(name)
    before = column.summary
    if change == "add":
        rest = before.values
        old = math.nan
    elif change == "move":
        old = before.farthest
        rest = np.delete(before.values, np.argmax(before.values == old))
    else:
        rest = before.ordinary
        old = before.farthest
        value = math.nan
        if len(rest) == before.count:
            reason = (
                f"none lies more than {EXTREME_IQRS} IQRs beyond the quartiles"
                if before.iqr
                else "its IQR is 0, so there is nothing to judge them by"
            )
            message = f"{quoted(name)} has no extreme values to leave out: {reason}."
            raise InputError.of("no-extremes", message, "Add one instead.", name)
        if rest.min() <= old <= rest.max():
            old = before.minimum if old == before.maximum else before.maximum
    untouched = before if change == "add" else Summary(rest)
    after = Summary(np.append(rest, value))
    if untouched.constant or not untouched.count:
        message = f"The other values of {quoted(name)} are all equal, so they have no width to squeeze."
        raise InputError.of("constant-column", message, "Choose another column.", name)
    fits = {}
    notes: dict[Note, None] = {}
    for choice in methods:
        asked = dataset.treatment(column, dataset.plan.scaling.using(choice))
        # Both sides must take the same steps, or the comparison would measure the step and not the value.
        treatment, declined = feasible_treatment(name, min(before, after, key=lambda side: side.minimum), asked)
        first, second = (fit_column(name, side, treatment) for side in (before, after))
        fits[choice_name(choice)] = (
            ScalerFit(first, first.apply(untouched.five_numbers), first.at(old)),
            ScalerFit(second, second.apply(untouched.five_numbers), second.at(value)),
        )
        notes |= dict.fromkeys((*declined, *second.notes))
    logs = {second.ruler.treatment.log for _, second in fits.values()}
    log = logs.pop() if len(logs) == 1 else None
    return ChangedExtreme(
        name, change, max(before.count - len(rest), 1), old, value, before, after, log, fits, tuple(notes)
    )
