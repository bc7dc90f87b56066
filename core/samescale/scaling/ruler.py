"""Fitted scaling. A ruler applies and inverts; it never refits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Mask
from samescale.notes import InputError, Note, counted, quoted
from samescale.scaling.methods import SD
from samescale.scaling.shape_steps import ShapeStep
from samescale.scaling.treatment import Treatment


@dataclass(frozen=True)
class ColumnRuler:
    """scaled = weight * stretch((shape_step(log(x)) - centre) / spread). A zero spread scales everything to 0."""

    column: str
    treatment: Treatment
    centre: float
    spread: float
    shape_step: ShapeStep | None = None
    sd_fallback: bool = False
    notes: tuple[Note, ...] = ()

    @property
    def spread_name(self) -> str:
        return (SD if self.sd_fallback else self.treatment.method.spread).name

    @property
    def slope(self) -> float:
        """How far the scaled value moves for one unit of the reshaped value."""
        low, high = self.treatment.ends
        return self.treatment.weight * (high - low) / self.spread if self.spread else 0.0

    @property
    def offset(self) -> float:
        """The scaled value of the centre."""
        return self.treatment.weight * self.treatment.ends[0]

    def undefined(self, values: Floats) -> Mask:
        return values <= self.treatment.floor

    def reshape(self, values: Floats) -> Floats:
        """Take the steps that come before the linear one."""
        treatment = self.treatment
        if treatment.linear:
            return values
        if outside := int(np.count_nonzero(self.undefined(values))):
            raise InputError.of(
                "outside-domain",
                f"{quoted(self.column)} has {counted(outside, 'value')} of {treatment.floor:g} or less, "
                f"where {quoted(treatment.label)} is not defined.",
                "Correct the values, or scale this column another way.",
                self.column,
            )
        values = treatment.log.apply(values) if treatment.log else values
        return self.shape_step.apply(values) if self.shape_step else values

    def reshape_among(self, values: Floats, row_lengths: Floats) -> Floats:
        return self.reshape(values) / row_lengths if self.treatment.method.row_wise else self.reshape(values)

    def place(self, shaped: Floats) -> Floats:
        """Take the linear step alone."""
        scaled: Floats = np.subtract(shaped, self.centre, dtype=float)
        if self.spread:
            scaled /= self.spread
        else:
            scaled = np.abs(scaled) * 0.0
        low, high = self.treatment.ends
        if (low, high) != (0, 1):
            scaled = low * (1 - scaled) + high * scaled  # in this form both ends are hit exactly
        return scaled if self.treatment.weight == 1 else scaled * self.treatment.weight

    def apply(self, values: Floats) -> Floats:
        return self.place(self.reshape(values))

    def at(self, value: float) -> float:
        return float(self.apply(np.array([value]))[0])

    def invert(self, scaled: Floats) -> Floats:
        """Undo each step, last first. It refuses a value that no original could have given."""
        self.require_invertible()
        treatment = self.treatment
        low, high = treatment.ends
        values = (scaled / treatment.weight - low) / (high - low) * self.spread + self.centre
        if self.shape_step:
            least, most = self.invertible_range
            if beyond := int(np.count_nonzero((values <= least) | (values >= most))):
                raise self.no_originals(beyond)
            values = self.shape_step.invert(values)
        return treatment.log.invert(values) if treatment.log else values

    def require_invertible(self) -> None:
        treatment = self.treatment
        if not treatment.method.invertible or not treatment.weight:
            cause = (
                f"{quoted(treatment.method.label)} forgets each row's length" if treatment.weight else "its weight is 0"
            )
            message = f"{quoted(self.column)} cannot be converted back, because {cause}."
            raise InputError.of("not-invertible", message, "Keep the original values.", self.column)

    @property
    def invertible_range(self) -> tuple[float, float]:
        """The reshaped values that have an original."""
        return self.shape_step.invertible_range if self.shape_step else (-np.inf, np.inf)

    def no_originals(self, count: int) -> InputError:
        ends = (round(float((end - self.centre) * self.slope), 9) + 0 for end in self.invertible_range)
        limits = [f"{side} {end:.6g}" for side, end in zip(("above", "below"), ends, strict=True) if np.isfinite(end)]
        message = f"{counted(count, 'scaled value')} of {quoted(self.column)} cannot be converted back."
        remedy = f"Under {self.treatment.label}, only values {' and '.join(limits)} have an original."
        return InputError.of("no-original", message, remedy, self.column)


@dataclass(frozen=True)
class Ruler:
    """One fitted ruler for each column of a matrix."""

    columns: tuple[ColumnRuler, ...]

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(note for column in self.columns for note in column.notes)

    @property
    def parameters(self) -> pd.DataFrame:
        rows = [
            {
                "method": c.treatment.name,
                "centre": c.centre,
                "spread": c.spread,
                **(c.shape_step.parameters if c.shape_step else {}),
            }
            for c in self.columns
        ]
        return pd.DataFrame(rows, index=pd.Index([c.column for c in self.columns], name="column"))

    def reshape(self, columns: Sequence[Floats]) -> Iterator[Floats]:
        """Each column's own steps, then the one that ties the row-wise columns together. One is made at a time."""
        lengths = self.row_lengths(columns)
        for ruler, values in zip(self.columns, columns, strict=True):
            yield ruler.reshape_among(values, lengths)

    def row_lengths(self, columns: Sequence[Floats]) -> Floats:
        """Over the columns whose method is row-wise. A row of zeros is left as it is."""
        lengths = np.zeros(1)
        for ruler, values in zip(self.columns, columns, strict=True):
            if ruler.treatment.method.row_wise:
                lengths = np.hypot(lengths, np.nan_to_num(ruler.reshape(values)))
        lengths[lengths == 0] = 1
        return lengths

    def apply(self, matrix: Floats) -> Floats:
        """A new matrix, with gaps left as they are."""
        scaled = np.empty(matrix.shape, order="F")
        for position, shaped in enumerate(self.reshape(list(matrix.T))):
            scaled[:, position] = self.columns[position].place(shaped)
        return scaled

    def invert(self, scaled: Floats) -> Floats:
        return np.column_stack([c.invert(values) for c, values in zip(self.columns, scaled.T, strict=True)])
