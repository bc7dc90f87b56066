"""The equation that the pages share, and its variants with a column added, recoded or taken out."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from samescale.cached import cached_property
from samescale.equation.choosing import Selection, repeating_others
from samescale.equation.dependent_rows import allowing_for
from samescale.equation.fitted import FittedEquation
from samescale.equation.fitting import explain
from samescale.equation.model import Model, models_for
from samescale.equation.rows import whole_rows
from samescale.notes import InputError
from samescale.preparing.columns import Column
from samescale.preparing.rows.dependence import Dependence
from samescale.scaling.treatment import Scaling


@dataclass(frozen=True, eq=False)
class SharedEquation:
    selection: Selection
    model: Model
    scaling: Scaling
    dependence: Dependence

    @cached_property
    def result(self) -> FittedEquation:
        return allowing_for(explain(self.selection.dataset, self.model, self.scaling), self.dependence)

    @property
    def columns(self) -> list[Column]:
        """On all the rows, with their gaps."""
        return [self.selection.offered.feature(name) for name in self.selection.used]

    def fitted_to(self, columns: Sequence[Column], *, straight_line: bool = False) -> FittedEquation:
        """On the rows that have these. Any that then repeats earlier ones is left out, unless it is to be spelt out.

        Where log-odds have no finite answer, a straight line gives the chance.
        """
        dataset = whole_rows(self.selection.offered, columns)
        try:
            result = explain(dataset, replace(self.model, straight_line=straight_line), self.scaling)
        except InputError as error:
            repeating = error.note.column if error.note.code == "dependent-columns" else None
            if repeating in (None, self.model.spelt_out) or repeating not in [column.name for column in columns]:
                raise
            return self.fitted_to([own for own in columns if own.name != repeating], straight_line=straight_line)
        if result.separation != "none":
            return self.fitted_to(columns, straight_line=True)
        return allowing_for(result, self.dependence)

    def with_column(self, column: Column, others: Sequence[Column] | None = None) -> FittedEquation:
        """Beside its own columns or these `others`, in the place of any of that name and what is derived from that."""
        gone = {column.name, *(own.column for own in self.result.derived if column.name in own.sources)}
        varied = replace(self, model=replace(self.model, spelt_out=column.name))
        if column.name == self.model.key:  # its levels are compared, so it cannot also be what the rows cluster by
            varied = replace(varied, model=replace(varied.model, key=None), dependence=Dependence())
        rest = [own for own in (self.columns if others is None else others) if own.name not in gone]
        with suppress(InputError):
            if column.name in (result := varied.fitted_to([*rest, column])).places:
                return result
        return varied.fitted_to([column, *rest])  # so that the columns which determine it give way

    def without_its_penalty(self) -> FittedEquation:
        model = replace(self.model, name=models_for(self.selection.offered.require_target())[0], penalty=None)
        return replace(self, model=model).fitted_to(self.columns)

    def across(self) -> FittedEquation:
        """Without the key, and so with the columns that only differ from one of its levels to another."""
        names = [*self.selection.used, *self.selection.because("between")]
        return self.fitted_to([self.selection.offered.feature(name) for name in names if name != self.model.key])

    def within(self, key: Column) -> FittedEquation:
        """With the key held constant, and so without the columns that never vary within it."""
        rows = whole_rows(self.selection.offered, [*self.columns, key])
        gone = {name for names in repeating_others(rows, key.name).values() for name in names}
        columns = [column for column in self.columns if column.name not in gone]
        return self.fitted_to([*columns, key], straight_line=self.result.classes)
