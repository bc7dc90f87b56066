"""Fitted scaling. A ruler applies and inverts; it never refits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from samescale.notes import InputError, Note, counted, quoted
from samescale.scaling.methods import SD
from samescale.scaling.summary import Floats, Summary
from samescale.scaling.treatment import Treatment


@dataclass(frozen=True)
class ColumnRuler:
    """scaled = weight * stretch((log(x) - centre) / spread). A zero spread scales everything to 0."""

    column: str
    treatment: Treatment
    centre: float
    spread: float
    sd_fallback: bool = False
    notes: tuple[Note, ...] = ()

    @property
    def spread_name(self) -> str:
        return (SD if self.sd_fallback else self.treatment.method.spread).name

    @property
    def slope(self) -> float:
        """How far the scaled value moves for one unit of x, or of its log."""
        low, high = self.treatment.ends
        return self.treatment.weight * (high - low) / self.spread if self.spread else 0.0

    @property
    def offset(self) -> float:
        """The scaled value of the centre."""
        return self.treatment.weight * self.treatment.ends[0]

    def reshape(self, values: Floats) -> Floats:
        """Take the steps that come before the linear one."""
        log = self.treatment.log
        if not log:
            return values
        if outside := int(np.count_nonzero(values <= log.floor)):
            raise InputError.of(
                "outside-domain",
                f"{quoted(self.column)} has {counted(outside, 'value')} of {log.floor:g} or less, "
                f"where {log.label} is not defined.",
                "Correct the values, or scale this column without that step.",
                self.column,
            )
        return log.apply(values)

    def apply(self, values: Floats) -> Floats:
        return self.place(self.reshape(values))

    def place(self, shaped: Floats) -> Floats:
        """Take the linear step alone."""
        centred = shaped - self.centre
        scaled = centred / self.spread if self.spread else np.abs(centred) * 0.0
        low, high = self.treatment.ends
        if (low, high) != (0, 1):
            scaled = low * (1 - scaled) + high * scaled  # in this form both ends are hit exactly
        return scaled if self.treatment.weight == 1 else scaled * self.treatment.weight

    def invert(self, scaled: Floats) -> Floats:
        low, high = self.treatment.ends
        values = (scaled / self.treatment.weight - low) / (high - low) * self.spread + self.centre
        return self.treatment.log.invert(values) if self.treatment.log else values

    def at(self, value: float) -> float:
        return float(self.apply(np.array([value]))[0])


def feasible(column: str, summary: Summary, treatment: Treatment) -> tuple[Treatment, tuple[Note, ...]]:
    """Drop a step that these values cannot take, and say so."""
    log = treatment.log
    if not log or not summary.minimum <= log.floor:
        return treatment, ()
    outside = int(np.count_nonzero(summary.values <= log.floor))
    note = Note(
        "log-declined",
        f"{quoted(column)} has {counted(outside, 'value')} of {log.floor:g} or less, "
        f"where {log.label} is not defined, so it is used without that step.",
        "Use log(1 + x), which allows zeros." if summary.minimum >= 0 else "",
        "warning",
        column,
    )
    return replace(treatment, name=treatment.method.name), (note,)


def fit_column(column: str, summary: Summary, asked: Treatment) -> ColumnRuler:
    if not summary.count:
        message = f"{quoted(column)} has no values, so there is nothing to scale."
        empty = Note("empty-column", message, "Fill it in or leave it out.", "warning", column)
        return ColumnRuler(column, asked, math.nan, math.nan, notes=(empty,))
    treatment, notes = feasible(column, summary, asked)
    method, smallest = treatment.method, summary.minimum
    if treatment.log:
        summary = Summary(treatment.log.apply(summary.values))
    centre, spread = method.centre.of(summary, treatment.ddof), method.spread.of(summary, treatment.ddof)
    ruler = ColumnRuler(column, treatment, centre, spread, notes=notes)
    if summary.constant and method.changes_values:
        message = (
            f"{quoted(column)} is the same in every row, "
            f"so it scales to {ruler.at(smallest):g} and tells no rows apart."
        )
        return replace(ruler, notes=(*notes, Note("constant-column", message, "Leave it out.", column=column)))
    if spread == 0:
        message = (
            f"{quoted(column)} varies, but the middle half of its values are equal, "
            f"so its {method.spread.name} is 0. Its SD is used as the spread instead."
        )
        fallback = Note("zero-spread", message, "Another scaler suits it better.", "warning", column)
        return replace(ruler, spread=summary.sd(treatment.ddof), sd_fallback=True, notes=(*notes, fallback))
    return ruler


@dataclass(frozen=True)
class Ruler:
    """One fitted ruler for each column of a matrix."""

    columns: tuple[ColumnRuler, ...]

    @classmethod
    def fit(cls, names: Sequence[str], matrix: Floats, treatments: Sequence[Treatment]) -> Self:
        columns = zip(names, matrix.T, treatments, strict=True)
        return cls(tuple(fit_column(name, Summary(values), asked) for name, values, asked in columns))

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(note for column in self.columns for note in column.notes)

    @property
    def parameters(self) -> pd.DataFrame:
        rows = [(c.treatment.name, c.centre, c.spread) for c in self.columns]
        index = pd.Index([c.column for c in self.columns], name="column")
        return pd.DataFrame(rows, index=index, columns=["method", "centre", "spread"])

    def apply(self, matrix: Floats) -> Floats:
        scaled = np.empty(matrix.shape, order="F")
        for position, column in enumerate(self.columns):
            scaled[:, position] = column.apply(matrix[:, position])
        return scaled

    def invert(self, scaled: Floats) -> Floats:
        return np.column_stack([c.invert(values) for c, values in zip(self.columns, scaled.T, strict=True)])
