"""Each term of an equation as a difference between two rows, beside the plain figures for the same two kinds of row."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from samescale.arrays import Floats, Mask
from samescale.display.numbers import amount, difference, number
from samescale.equation.fitted import FittedEquation
from samescale.notes import level_name, listed
from samescale.numerics.changes import AverageChange, Moved, Predictions
from samescale.preparing.models.design import Term
from samescale.questions.coefficients.ranking.evidence import Witness
from samescale.questions.coefficients.ranking.outcome import Outcome, with_or_without
from samescale.questions.coefficients.ranking.steps import span_of, step_of
from samescale.reading.table import YEAR
from samescale.scaling.summary import Summary

_COUNTED_UNITS = ("seconds", "minutes", "hours", "days", "nights", "weeks", "months", "years")
# A plain gap within this many standard errors of 0 has no direction to contradict.
_CLEAR = 2
_SURE_ENOUGH = 5

Kind = Literal["quantity", "flag", "level", "bands", "blank"]


@dataclass(frozen=True)
class Telling:
    """How effects are put: in the steps that the analyst chose, and as odds or chance."""

    steps: Mapping[str, float] = field(default_factory=dict)
    odds: bool = False


@dataclass(frozen=True)
class Side:
    """Some of the table's rows, which the `clause` names, and the target's plain mean among them."""

    clause: str
    rows: int
    mean: float
    error: float


@dataclass(frozen=True)
class Size:
    """A change in the outcome, and half its 95% interval or NaN. `label` says what changes."""

    label: str
    size: float = math.nan
    margin: float = math.nan


@dataclass(frozen=True, eq=False)
class Effect:
    """`size` goes with a `step` more of a term, which the `clause` puts in words. `span` is over a comparable change.

    `sureness` is in standard errors, by whichever way of measuring them is the most cautious. It is `clear` if that is
    more than chance gives among all that were tried. `own` and `other` are the two kinds of row that it compares.
    """

    source: Witness
    outcome: Outcome
    place: int
    kind: Kind
    step: float
    clause: str
    label: str
    span: Size
    own: Side
    other: Side
    size: float = math.nan
    margin: float = math.nan
    sureness: float = math.nan
    no_effect_because: str = ""
    clear: bool = False
    doubted_by: str = ""  # a column that was left out, and may account for it

    @property
    def result(self) -> FittedEquation:
        return self.source.result

    @property
    def term(self) -> Term:
        return self.result.terms[self.place]

    @property
    def column(self) -> str:
        return self.term.column

    @property
    def name(self) -> str:
        return f"{self.column} being blank" if self.kind == "blank" else self.column

    @property
    def rows(self) -> int:
        return self.result.rows_behind(self.place)

    @property
    def detectable(self) -> bool:
        return abs(self.size) > self.margin

    @property
    def undetectable(self) -> bool:
        return abs(self.size) <= self.margin

    @property
    def plain_gap(self) -> float:
        """0 unless it is clear."""
        gap = self.own.mean - self.other.mean
        return gap if abs(gap) > _CLEAR * math.hypot(self.own.error, self.other.error) else 0.0

    @property
    def is_opposite_alone(self) -> bool:
        return self.detectable and np.sign(self.plain_gap) * np.sign(self.span.size) < 0

    @property
    def overlap(self) -> float:
        """Its VIF; or 1 for a source of a derived column, which is bound to overlap that and moves with it."""
        is_a_source = any(self.term.name in product.sources for product in self.result.derived)
        return 1.0 if is_a_source else float(np.nan_to_num(self.result.factors[self.place], nan=1))

    def change_in(self, result: FittedEquation) -> AverageChange | None:
        """For the same step, in another equation, if that has the same term."""
        if self.term not in result.terms or (self.outcome.ratio and result.model.straight_line):
            return None
        place = result.terms.index(self.term)
        return predictions_of(result, self.outcome).change(*result.ends_of_a_step(place, self.step))


def predictions_of(result: FittedEquation, outcome: Outcome) -> Predictions:
    """Odds are read from the equation's left side, as any amount is."""
    return result.predictions if outcome.chance or not result.logit else replace(result.predictions, logit=False)


def effects_of(
    source: Witness, outcome: Outcome, target: Floats, weights: Floats | None, telling: Telling
) -> list[Effect]:
    """For each of the column's terms. `target` and `weights` are for all the rows."""
    result = source.result

    def side(clause: str, rows: Mask) -> Side:
        values, own = target[rows], None if weights is None else weights[rows]
        if not len(values):
            return Side(clause, 0, math.nan, math.nan)
        # A rate of 0 has no scatter of its own to go by.
        error = (result.outcome if result.classes else Summary(values)).sd() / len(values) ** 0.5
        return Side(clause, len(values), float(np.average(values, weights=own)), error)

    found = []
    for place in result.places[source.column.name]:
        if result.terms[place].level is None:
            effect, ends = _of_a_quantity(source, outcome, place, telling, side)
        else:
            effect, ends = _of_a_level(source, outcome, place, side), None
        reason = _why_no_effect(effect)
        found.append(replace(effect, no_effect_because=reason) if reason else _measured(effect, ends))
    return found


def _of_a_level(source: Witness, outcome: Outcome, place: int, side: Callable[[str, Mask], Side]) -> Effect:
    term = source.result.terms[place]
    name, level, reference = term.column, level_name(term.level or ""), level_name(term.reference or "")
    kind: Kind = "level" if source.coding == "as it is" else source.coding
    own, other = f"where {name} is {level}", f"where it is {reference}"
    clause, label = f"{own} rather than {reference}", f"{name}: {level} vs {reference}"
    first, second = (with_or_without(end, (level, reference)) for end in (level, reference))
    if first:
        kind, own, other = "flag", f"{first} {name}", f"{second} it"
        clause, label = own, f"{first.capitalize()} {name}"
    elif kind != "level" and len(source.column.levels) == 2:
        clause, label = own, f"{name}: {level}"
    column = source.result.pooling.coded(source.column)
    at_level, at_reference = (column.values == column.levels.index(str(end)) for end in (term.level, term.reference))
    sides = side(own, at_level), side(other, at_reference)
    return Effect(source, outcome, place, kind, 1.0, clause, label, Size(label), *sides)


def _of_a_quantity(
    source: Witness, outcome: Outcome, place: int, telling: Telling, side: Callable[[str, Mask], Side]
) -> tuple[Effect, tuple[float, float] | None]:
    result, name = source.result, source.column.name
    unit = result.dataset.unit(name)
    step = step_of(result, name, telling.steps)
    size = difference(step, unit)
    clause = f"where {name} is {size} {'later' if unit == YEAR else 'higher'}"
    label = f"{name} +{size.replace('percentage ', '')}"
    if log := result.ruler.columns[place].treatment.log:
        subject = f"1 + {name}" if log.floor else name
        clause, label = f"where {subject} is twice as high", f"{subject} doubled"
    elif unit in _COUNTED_UNITS and unit not in name.lower():
        clause = f"with {number(step)} more {size.rpartition(' ')[2]} of {name}"
    low, high = span_of(result, place)
    start, end = (amount(value, unit, beside=(high - low) * 10) for value in (low, high))
    values, summary = source.column.values, source.column.summary
    sides = (
        side(f"where {name} is {end}{' or more' if high < summary.maximum else ''}", values >= high),
        side(f"where it is {start}{' or less' if low > summary.minimum else ''}", values <= low),
    )
    is_one_step = math.isclose(high - low, step) and not log  # which must not get two figures
    span = Size(label if is_one_step else f"{name}: {start.removesuffix(f' {unit}')} to {end}")
    effect = Effect(source, outcome, place, "quantity", step, clause, label, span, *sides)
    return effect, None if is_one_step else (low, high)


def _why_no_effect(effect: Effect) -> str:
    result, name = effect.result, effect.term.name
    if name in result.dataset.plan.paired:
        return f"{name} is half of a cycle, so it has no effect by itself."
    if not result.ruler.columns[effect.place].treatment.method.linear:
        return f"{name} is reshaped by its scaler, so it has no single effect per unit."
    if name in result.separating:
        return f"{name} separates the classes by itself, so its effect has no reliable size."
    if product := result.made_of(name):
        return (
            f"{name} follows from {listed(dict.fromkeys(product.sources))}, and cannot change alone, so its part is "
            "in those figures."
        )
    if effect.outcome.ratio and result.model.straight_line:
        return f"These rows give {name} a change in chance, but none in odds."
    return ""


def _measured(effect: Effect, ends: tuple[float, float] | None) -> Effect:
    result, place = effect.result, effect.place
    predictions = predictions_of(result, effect.outcome)
    moves: list[tuple[Moved, Moved]] = [result.ends_of_a_step(place, effect.step)]
    moves += [(result.moved({place: ends[0]}), result.moved({place: ends[1]}))] if ends else []
    changes = [predictions.change(*move) for move in moves]
    stepped, spanned = changes[0], changes[-1]
    sureness = _sureness(replace(predictions, logit=False), moves[-1])
    if predictions.logit:  # the delta method alone is too sure far out in the tail
        of_the_chance = abs(spanned.size) / (spanned.error or 1e-300)
        if sureness < _SURE_ENOUGH and of_the_chance > sureness + 1:
            # Log-odds that are very steep get an error that swamps them (Hauck and Donner 1977).
            sureness = max(sureness, _sureness(result.as_a_straight_line, moves[-1]))
        sureness = float(np.min([sureness, of_the_chance]))
    span = replace(effect.span, size=spanned.size, margin=spanned.margin)
    return replace(effect, size=stepped.size, margin=stepped.margin, span=span, sureness=sureness)


def _sureness(predictions: Predictions, move: tuple[Moved, Moved]) -> float:
    """By the larger of two errors, as a robust one is too small on a few skewed rows."""
    change = predictions.change(*move)
    error = np.max([change.error, predictions.fit.error(change.gradient, classical=True)])
    return abs(change.size) / (float(error) or 1e-300)
