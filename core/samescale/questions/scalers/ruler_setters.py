"""Which few values set a column's ruler, and what they do to the others' scaled values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from samescale.arrays import Floats, Positions
from samescale.display.numbers import as_recorded, share
from samescale.display.section import Grid, Section
from samescale.notes import counted, listed
from samescale.preparing.columns import Column
from samescale.preparing.dataset import Dataset
from samescale.preparing.steps.keep import Keep
from samescale.preparing.steps.leave_out import LeaveOut, PageStep, RowLines
from samescale.scaling.summary import EXTREME_IQRS, Summary

_MOST_VALUES = 3
_MOST_SHARE_OF_ROWS = 0.05
# The gap that sets values apart is at least this share of the range of the rest.
_LEAST_GAP = 0.25
_MOST_LISTED = 12
_MOST_BY_LINE = 5


@dataclass(frozen=True, eq=False)
class Setter:
    """Far `values` at one end of a column. With them, the others have a share of the room that they would have had."""

    column: Column
    values: Floats
    rows: Positions
    room_under_minmax: float
    room_under_standard: float


def ruler_setters(dataset: Dataset) -> list[Setter]:
    """Those that squeeze the others most come first."""
    found = [setter for column in dataset.quantities for setter in _setters(column)]
    return sorted(found, key=lambda setter: setter.room_under_minmax)[:_MOST_LISTED]


def _setters(column: Column) -> Iterator[Setter]:
    """A few far values hide each other, so all that lie past the widest gap count as one."""
    summary = column.summary
    # Where most values are one and the same, such as 0, the others say what is far.
    varying = summary if summary.iqr or summary.constant else Summary(summary.values[summary.values != summary.median])
    low, high = varying.fences
    low, high = min(low, summary.median), max(high, summary.median)
    for side, fence, end in ((1, high, summary.maximum), (-1, -low, -summary.minimum)):
        if end <= fence:
            continue
        values = side * summary.values
        beyond = np.unique(values[values > fence])[::-1]
        ladder = np.append(beyond, values[values <= fence].max())[: _MOST_VALUES + 1]
        count = int(np.argmax(-np.diff(ladder))) + 1
        rest = Summary(summary.values[values <= ladder[count]])
        apart = ladder[count - 1] - ladder[count] >= _LEAST_GAP * rest.range
        if apart and summary.count - rest.count <= max(_MOST_SHARE_OF_ROWS * summary.count, 1):
            rows = np.flatnonzero(side * column.values > ladder[count])
            yield Setter(column, side * ladder[:count], rows, rest.range / summary.range, rest.sd() / summary.sd())


def _values(dataset: Dataset, setter: Setter) -> str:
    column = setter.column
    return listed(as_recorded(value, dataset.unit(column.name), column.summary.iqr) for value in setter.values)


def section(dataset: Dataset, setters: Sequence[Setter]) -> Section:
    method = [
        f"A value is listed if it lies over {EXTREME_IQRS} IQRs beyond a quartile, and past a gap of {_LEAST_GAP:.0%} "
        f"of the other values' range. Up to {_MOST_VALUES} such values at one end count together. Their room is the "
        "width of the other values once scaled, against what it would be without them. Robust scaling hardly changes."
    ]
    if not setters:
        return Section("No value stands so far from the rest that it sets its column's ruler.", [], method=method)
    first = setters[0]
    headline = (
        f"In {first.column.name}, {_values(dataset, first)} {'squeezes' if len(first.values) == 1 else 'squeeze'} all "
        f"the other values into {share(first.room_under_minmax)} of their room under min-max, "
        f"and {share(first.room_under_standard)} under standard."
    )
    rows = [
        (
            f"{own.column.name}: {_values(dataset, own)}",
            listed(dataset.labels(own.rows)) if len(own.rows) <= _MOST_VALUES else counted(len(own.rows), "row"),
            share(own.room_under_minmax),
            share(own.room_under_standard),
        )
        for own in setters
    ]
    header = ("Value", "In", "Others' room, min-max", "Others' room, standard")
    return Section(headline, [Grid("", header, rows, 2, name="exhibit")], method=method)


def steps_to_leave_out(dataset: Dataset, setter: Setter, lines: RowLines | None) -> list[PageStep]:
    """By line, which names nobody. Many rows, or ones drawn from a larger source, go by their values."""
    if lines and len(setter.rows) <= _MOST_BY_LINE:
        on_lines = lines.of_rows(dataset.frame)[dataset.positions[setter.rows]]
        return [LeaveOut(int(line), lines.fingerprint) for line in np.unique(on_lines)]
    return [Keep(setter.column.name, "!=", float(value), keep_blank=True) for value in setter.values]
