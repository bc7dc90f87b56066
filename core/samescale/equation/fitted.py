"""An equation that has been fitted, with all that is needed to ask it about a change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np
import scipy

from samescale.arrays import Floats
from samescale.cached import cached_property
from samescale.equation.levels import Pooling
from samescale.equation.model import Form, Model
from samescale.notes import Note
from samescale.numerics.absorbing import Levels
from samescale.numerics.changes import AverageChange, Moved, Predictions
from samescale.numerics.equations import Fit
from samescale.numerics.qr import Factored
from samescale.numerics.regression import least_squares
from samescale.numerics.sandwich import Blocks, with_blocks
from samescale.numerics.scores import Metric
from samescale.preparing.columns import Column
from samescale.preparing.dataset import Dataset
from samescale.preparing.guesses.products import Product
from samescale.preparing.models.design import Term
from samescale.preparing.rows.dependence import Dependence
from samescale.scaling.ruler import ColumnRuler, Ruler
from samescale.scaling.summary import Summary

# The two equations agree when no prediction differs by more than this share of the predictions' size.
AGREEMENT = 1e-6

Separation = Literal["none", "partial", "complete"]


@dataclass(frozen=True, eq=False)
class Absorbed:
    """A category that is held constant without a term for each level. `effects` are against its first."""

    column: Column
    levels: Levels
    effects: Floats

    @classmethod
    def of(cls, column: Column, terms: Sequence[Summary], outcome: Summary, fit: Fit) -> tuple[Self, Fit]:
        """With the fit, whose intercept becomes that of the first level."""
        levels = column.by_level(outcome.weights)
        effects = levels.means(outcome.values - fit.predict(term.values for term in terms))
        return cls(column, levels, effects - effects[0]), replace(fit, intercept=fit.intercept + effects[0])


@dataclass(frozen=True, eq=False)
class FittedEquation:
    """`model` is the one in use, and `positive` the class whose chance it gives.

    Each term has its `recorded` values, those after any log in `columns`, and those without any absorbed means in
    `as_fitted`. `factors` are their VIFs. The `separating` ones each tell the classes apart alone. `predicted` is the
    left side for each row. Where the intervals allow for `dependence`, `independent` is the fit that does not.
    """

    dataset: Dataset
    model: Model
    terms: tuple[Term, ...]
    ruler: Ruler
    target_ruler: ColumnRuler
    positive: str | None
    original: Fit
    scaled: Fit
    pooling: Pooling
    recorded: list[Floats]
    columns: list[Summary]
    as_fitted: list[Summary]
    outcome: Summary
    predicted: Floats
    factors: Floats
    absorbed: Absorbed | None
    derived: tuple[Product, ...]
    separating: tuple[str, ...]
    separation: Separation
    fit_score: float
    disagreement: float
    notes: tuple[Note, ...]
    dependence: Dependence = field(default_factory=Dependence)
    blocks: Blocks | None = None
    independent: Fit | None = None

    @property
    def form(self) -> Form:
        return self.model.form

    @property
    def rows(self) -> int:
        return len(self.dataset)

    @property
    def classes(self) -> bool:
        return self.positive is not None

    @property
    def logit(self) -> bool:
        return self.classes and not self.model.straight_line

    @property
    def is_told_apart(self) -> bool:
        """In all the rows, or in some by one column, which then leaves no effect a reliable size."""
        return self.separation == "complete" or (self.separation == "partial" and bool(self.separating))

    @property
    def metric(self) -> Metric:
        return "AUC" if self.classes else "R²"

    @property
    def names(self) -> list[str]:
        """Its columns, with any that is absorbed."""
        absorbed = [self.absorbed.column.name] if self.absorbed else []
        return [*dict.fromkeys(term.column for term in self.terms), *absorbed]

    @property
    def same_under_any_scaler(self) -> bool:
        """Provably: it is linear, there is no penalty, and both equations predict alike."""
        linear = all(column.treatment.linear for column in self.ruler.columns)
        return linear and not self.form.penalised and self.disagreement <= AGREEMENT

    @property
    def residuals(self) -> Floats:
        return np.asarray(self.outcome.values - (scipy.special.expit(self.predicted) if self.logit else self.predicted))

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """Those of each column's terms."""
        places: dict[str, list[int]] = {}
        for place, term in enumerate(self.terms):
            places.setdefault(term.column, []).append(place)
        return places

    @cached_property
    def _rows_at(self) -> list[int]:
        return [int(np.count_nonzero(values)) for values in self.recorded]

    def rows_behind(self, place: int) -> int:
        """For a level, the fewer of its own rows and its reference's."""
        term = self.terms[place]
        if term.level is None:
            return self.rows
        return min(self._rows_at[place], self.rows - sum(self._rows_at[j] for j in self.places[term.column]))

    def made_of(self, name: str) -> Product | None:
        return next((product for product in self.derived if product.column == name), None)

    @cached_property
    def predictions(self) -> Predictions:
        return Predictions(self.original, self.columns, self.logit)

    @cached_property
    def as_a_straight_line(self) -> Predictions:
        """For a logistic equation, least squares on the same terms."""
        fit = least_squares(Factored.of([*self.columns, self.outcome]))
        if self.blocks:
            residuals = self.outcome.values - fit.predict(column.values for column in self.columns)
            fit = with_blocks(fit, self.columns, residuals, self.blocks)
        return Predictions(fit, self.columns, logit=False)

    def moved(self, values: Mapping[int, Floats | float]) -> Moved:
        """These terms at these values, in original units, with whatever is derived from them worked out again."""
        now = dict(values)
        place_of = {term.name: place for place, term in enumerate(self.terms)} if self.derived else {}
        for product in self.derived:
            sources = [place_of[name] for name in product.sources]
            if any(place in now for place in sources):
                before = product.at(*(self.recorded[place] for place in sources))
                after = product.at(*(now.get(place, self.recorded[place]) for place in sources))
                now[place_of[product.column]] = self.recorded[place_of[product.column]] + after - before
        return {place: self._shaped(place, own) for place, own in now.items()}

    def _shaped(self, place: int, values: Floats | float) -> Floats | float:
        ruler = self.ruler.columns[place]
        if ruler.treatment.linear:
            return values
        # A derived column can be moved to where its log is not defined.
        return ruler.reshape(np.maximum(np.atleast_1d(values), self.recorded[place].min()))

    def ends_of_a_step(self, place: int, step: float) -> tuple[Moved, Moved]:
        """Before and after: a level against its reference, a logged quantity doubled, or any other a step higher."""
        term = self.terms[place]
        if term.level is not None:
            at_the_reference = dict.fromkeys([place, *self.places[term.column]], 0.0)
            return self.moved(at_the_reference), self.moved({**at_the_reference, place: 1.0})
        values, log = self.recorded[place], self.ruler.columns[place].treatment.log
        return {}, self.moved({place: 2 * values - log.floor if log else values + step})

    def change(self, place: int, step: float = 1.0) -> AverageChange:
        return self.predictions.change(*self.ends_of_a_step(place, step))
