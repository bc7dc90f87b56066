"""Features as the matrix that a model sees."""

import math
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from samescale.arrays import Floats, Positions
from samescale.cached import cached_property
from samescale.notes import Note
from samescale.preparing.columns import Column
from samescale.preparing.dataset import Dataset
from samescale.preparing.gaps import ANY_VALUE, fill_gaps, fill_value
from samescale.scaling.fitting import feasible_treatment, fit_ruler
from samescale.scaling.ruler import Ruler
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import Scaling, Treatment


@dataclass(frozen=True)
class Term:
    """One column of the matrix. A flag or a level stands for `level` as against `reference`."""

    column: str
    treatment: Treatment
    level: str | None = None
    reference: str | None = None
    of_category: bool = False

    @property
    def name(self) -> str:
        return f"{self.column}: {self.level}" if self.of_category else self.column


@dataclass(frozen=True, eq=False)
class Design:
    """A column for each term. Nothing in it is fitted: gaps are NaN and values are in original units."""

    terms: tuple[Term, ...]
    columns: tuple[Column, ...]
    notes: tuple[Note, ...]

    @cached_property
    def matrix(self) -> Floats:
        return np.array([column.values for column in self.columns]).T

    def only(self, places: Positions) -> Self:
        return replace(self, terms=tuple(self.terms[j] for j in places), columns=tuple(self.columns[j] for j in places))

    def fit_ruler(self, rows: Floats) -> Ruler:
        """`rows` still have their gaps: filled ones would narrow the spread."""
        if (empty := np.isnan(rows).all(axis=0)).any():
            rows = np.where(empty, ANY_VALUE, rows)
        return fit_ruler([term.name for term in self.terms], rows, [term.treatment for term in self.terms])

    @cached_property
    def gappy(self) -> Positions:
        """The places of the columns that have a gap."""
        return np.flatnonzero(np.isnan(self.matrix).any(axis=0))

    def fill_values(self, rows: Positions) -> Floats:
        """What these rows give each column for its gaps. A column without gaps gets 0, which is never used."""
        values = np.zeros(len(self.columns))
        for place in self.gappy:
            column = self.columns[place]
            values[place] = fill_value(Summary(column.values[rows]), levels=bool(column.levels))
        return values

    def prepared(self, train: Positions, test: Positions) -> tuple[Floats, Floats]:
        """Fill and scale both sets of rows with what the training rows give."""
        if not self.terms:
            return np.empty((len(train), 0)), np.empty((len(test), 0))
        design = self.groups_fitted_on(train)
        training, testing = (design.matrix.T.take(rows, axis=1).T for rows in (train, test))
        ruler = design.fit_ruler(training)
        if len(design.gappy):
            fill = design.fill_values(train)
            training, testing = fill_gaps(training, fill), fill_gaps(testing, fill)
        return ruler.apply(training), ruler.apply(testing)

    def groups_fitted_on(self, rows: Positions) -> Self:
        if not any(column.grouped for column in self.columns):
            return self
        return replace(self, columns=tuple(column.refitted_on(rows) for column in self.columns))


def build_design(
    dataset: Dataset,
    scaling: Scaling,
    coding: Literal["distance", "reference"],
    rows: Positions | None = None,
) -> Design:
    """For distances, every level gets a column, sized so that a mismatch counts 1 as it does for a flag.

    For equations, the commonest level gets none: it is the reference.
    """
    terms = []
    columns = []
    notes: list[Note] = []
    for feature in dataset.features:
        own = feature if rows is None else feature.take(rows)
        # Decided on all rows, so that no split logs a column and then meets a zero.
        treatment, declined = feasible_treatment(feature.name, feature.summary, dataset.treatment(feature, scaling))
        notes += declined
        if feature.role == "category":
            first = 1 if coding == "reference" else 0
            for code in range(first, len(feature.levels)):
                terms.append(Term(feature.name, treatment, feature.levels[code], feature.levels[0], True))
                size = math.sqrt(0.5) if coding == "distance" else 1.0
                columns.append(Column(terms[-1].name, "flag", (own.values == code) * size))
        else:
            off, on = feature.levels or (None, None)
            terms.append(Term(feature.name, treatment, on, off))
            columns.append(own)
    return Design(tuple(terms), tuple(columns), tuple(notes))
