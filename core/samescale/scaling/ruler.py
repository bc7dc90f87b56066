"""Fitted scaling. A ruler applies and inverts; it never refits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Mask
from samescale.cached import cached_property
from samescale.expression.evaluating import evaluate
from samescale.expression.tree import GAP, ONE, Checked, Either, Given, Number, Value, When, call, named, total
from samescale.notes import InputError, Note, counted, quoted
from samescale.scaling.methods import SD
from samescale.scaling.shape_steps import ShapeStep
from samescale.scaling.treatment import Treatment

_SINGLE_PRECISION = 1e-7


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

    def defined(self, x: Value) -> Value:
        """With a gap for each value that a log or a power cannot take."""
        floor = self.treatment.floor
        return x if floor == -np.inf else When(x > floor, x, GAP)

    def reshaped(self, x: Value) -> Value:
        """The steps that come before the linear one."""
        if log := self.treatment.log:
            x = call(log.function, x)
        return self.shape_step.reshaped(x, self.column) if self.shape_step else x

    def within_reach(self, shaped: Value) -> Value:
        """A column that was constant has no spread to measure another value by, so one is a fault."""
        if self.spread:
            return shaped
        moved = call("abs", shaped - self.centre) > abs(self.centre) * _SINGLE_PRECISION
        complaint = "other than the one that all the training rows had"
        return Checked(shaped, moved, self.column, "was-constant", complaint, "Fit again, or leave the column out.")

    def placed(self, shaped: Value, line: tuple[Value, Value] | None = None) -> Value:
        """The linear step, without the parts that would change nothing. `line` is another centre and spread."""
        treatment = self.treatment
        centre, spread = line or self._line
        x = shaped
        if line or treatment.method.centre.name or self.centre:
            x = x - centre
        if not self.spread:
            x = call("abs", x) * 0
        elif treatment.method.spread.name or self.spread != 1:
            x = x / spread
        if treatment.ends != (0, 1):
            low, high = treatment.ends
            x = named("fraction", self.column, x)
            # In this form both ends are hit exactly.
            x = (ONE - x) * Number(low, self.column, "range start") + x * Number(high, self.column, "range end")
        return x if treatment.weight == 1 else x * Number(treatment.weight, self.column, "weight")

    def restored(self, scaled: Value, line: tuple[Value, Value] | None = None) -> Value:
        """Each step undone, last first. A value that no original could have given is a fault."""
        self._require_invertible()
        treatment = self.treatment
        centre, spread = line or self._line
        low, high = treatment.ends
        x = scaled if treatment.weight == 1 else scaled / treatment.weight
        x = x if (low, high) == (0, 1) else (x - low) / (high - low)
        x = x * spread + centre
        if self.shape_step:
            x = self._with_an_original(named("shaped", self.column, x), self.shape_step)
            x = self.shape_step.restored(x, self.column)
        return call(treatment.log.inverse, x) if treatment.log else x

    @property
    def _line(self) -> tuple[Value, Value]:
        return Number(self.centre, self.column, "centre"), Number(self.spread, self.column, "spread")

    def _require_invertible(self) -> None:
        method = self.treatment.method
        if not method.invertible or not self.treatment.weight:
            cause = f"{quoted(method.label)} forgets each row's length" if self.treatment.weight else "its weight is 0"
            message = f"{quoted(self.column)} cannot be converted back, because {cause}."
            raise InputError.of("not-invertible", message, "Keep the original values.", self.column)

    def _with_an_original(self, shaped: Value, step: ShapeStep) -> Value:
        least, most = step.invertible_range
        ends = (round(float((end - self.centre) * self.slope), 9) + 0 for end in (least, most))
        limits = [f"{side} {end:.6g}" for side, end in zip(("above", "below"), ends, strict=True) if np.isfinite(end)]
        if not limits:
            return shaped
        remedy = f"Under {self.treatment.label}, only values {' and '.join(limits)} have an original."
        beyond = (shaped <= least) | (shaped >= most)
        return Checked(shaped, beyond, self.column, "no-original", "that cannot be converted back", remedy)

    def undefined(self, values: Floats) -> Mask:
        return values <= self.treatment.floor

    def reshape(self, values: Floats) -> Floats:
        """Take the steps that come before the linear one. It refuses a value that they cannot take."""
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
        return evaluate(self.reshaped(Given(values)))

    def reshape_among(self, values: Floats, row_lengths: Floats) -> Floats:
        return self.reshape(values) / row_lengths if self.treatment.method.row_wise else self.reshape(values)

    def place(self, shaped: Floats) -> Floats:
        """Take the linear step alone, giving a new array."""
        scaled = evaluate(self.placed(Given(np.asarray(shaped, dtype=float))))
        return scaled.copy() if scaled is shaped else scaled

    def apply(self, values: Floats) -> Floats:
        return self.place(self.reshape(values))

    def at(self, value: float) -> float:
        return float(self.apply(np.array([value]))[0])

    def invert(self, scaled: Floats) -> Floats:
        return evaluate(self.restored(Given(scaled)))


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
        """Over the columns whose method is row-wise."""
        pairs = zip(self.columns, columns, strict=True)
        together = [Given(ruler.reshape(values)) for ruler, values in pairs if ruler.treatment.method.row_wise]
        return evaluate(row_length(together)) if together else np.ones(1)

    @cached_property
    def _shared_line(self) -> tuple[Value, Value] | None:
        """Every column's centre and spread, if one linear formula serves them all and so can take the whole matrix."""
        if len({column.treatment for column in self.columns}) != 1 or not self.columns[0].treatment.linear:
            return None
        centres, spreads = np.array([(column.centre, column.spread) for column in self.columns]).T
        return (Given(centres.copy()), Given(spreads.copy())) if spreads.all() else None

    def apply(self, matrix: Floats) -> Floats:
        """A new matrix, with gaps left as they are."""
        if line := self._shared_line:
            return evaluate(self.columns[0].placed(Given(np.asarray(matrix, dtype=float, order="F")), line))
        scaled = np.empty(matrix.shape, order="F")
        for position, shaped in enumerate(self.reshape(list(matrix.T))):
            scaled[:, position] = self.columns[position].place(shaped)
        return scaled

    def invert(self, scaled: Floats) -> Floats:
        if line := self._shared_line:
            return evaluate(self.columns[0].restored(Given(scaled), line))
        return np.column_stack([c.invert(values) for c, values in zip(self.columns, scaled.T, strict=True)])


def row_length(values: Sequence[Value]) -> Value:
    """What a row-wise method divides by. A gap adds nothing, and a row of zeros is left as it is."""
    squares = [Either(call("power", value, 2), Number(0)) for value in values]
    length = named("length", "row", call("sqrt", total(squares)))
    return When(length > 0, length, ONE)
