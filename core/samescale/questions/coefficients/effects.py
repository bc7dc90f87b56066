"""Each term of an equation as a difference between two rows. Sentences state associations, never causes."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from samescale.display.numbers import capitalised, difference, number
from samescale.notes import level_name, listed
from samescale.numerics.chance_changes import chance_changes, linear_changes
from samescale.preparing.dataset import Dataset
from samescale.preparing.design import Term
from samescale.questions.coefficients.analysis import FittedEquation
from samescale.questions.coefficients.natural_steps import step_of
from samescale.questions.coefficients.outcome import Outcome
from samescale.questions.coefficients.result_table import levels_of_one_column
from samescale.reading.table import YEAR
from samescale.scaling.treatment import Treatment

_MOST_TIMES_AS_PERCENTAGE = 3
_MOST_NAMED = 3
_COUNTED_UNITS = ("seconds", "minutes", "hours", "days", "nights", "weeks", "months", "years")
# The download has the rest.
MOST_TERMS = 200


@dataclass(frozen=True)
class Telling:
    """How effects are put: in the steps that the analyst chose, and as odds or chance."""

    steps: Mapping[str, float] = field(default_factory=dict)
    odds: bool = False


@dataclass(frozen=True)
class Effect:
    """The change in the outcome that goes with `step` more of a term. `margin` is half its 95% interval, or NaN.

    `clause` ends a sentence, as in "where Area is 100 sq ft higher". `label` says the same in a chart.
    """

    term: Term
    place: int
    step: float
    clause: str
    label: str
    size: float = math.nan
    margin: float = math.nan
    no_effect_because: str = ""
    strength: float = 0.0  # the SD of its column's part in the prediction

    @property
    def name(self) -> str:
        return self.term.name

    @property
    def detectable(self) -> bool:
        return abs(self.size) > self.margin

    @property
    def undetectable(self) -> bool:
        return abs(self.size) <= self.margin


@dataclass(frozen=True, eq=False)
class Effects:
    """`terms` has quantities first, the strongest leading, and then each category's levels together."""

    dataset: Dataset
    result: FittedEquation
    telling: Telling
    outcome: Outcome
    terms: list[Effect]

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(effect.term.column for effect in self.terms))

    def asked_first(self, column: str) -> list[Effect]:
        return sorted(self.terms, key=lambda effect: effect.term.column != column)

    def among(self, effect: Effect) -> str:
        """The rows that are compared, naming what is held constant if that is only a few columns."""
        others = set(self.columns) - {effect.term.column}
        held = [column.name for column in self.dataset.features if column.name in others]
        rows = self.dataset.noun
        if len(held) > _MOST_NAMED:
            return f"Among {rows} alike in {len(held):,} other columns"
        return f"Among {rows} with the same {listed(held)}" if held else f"Across these {rows}"

    def sentence(self, effect: Effect) -> str:
        """It gives no size where the interval holds 0."""
        outcome = self.outcome
        if effect.no_effect_because:
            return effect.no_effect_because
        if effect.size == 0 and self.result.form.sparse:
            return f"The lasso leaves out {effect.name}."
        size = "not detectably different" if effect.undetectable else f"about {outcome.change(effect.size)}"
        return f"{self.among(effect)}, {outcome.name} {outcome.verb} {size} {effect.clause}."

    def size_in_words(self, effect: Effect) -> str:
        if effect.no_effect_because:
            return effect.no_effect_because
        return "No detectable difference" if effect.undetectable else capitalised(self.outcome.change(effect.size))


def effects_of(dataset: Dataset, result: FittedEquation, telling: Telling) -> Effects:
    """slope × step, or for classes the average change in chance. A step is a level, a doubling or a round amount."""
    outcome = Outcome.of(dataset, result, odds=telling.odds)
    found = [
        _described(dataset, term, place, ruler.treatment, telling)
        for place, (term, ruler) in enumerate(zip(result.terms, result.ruler.columns, strict=True))
    ]
    fit = result.original
    steps = np.array([effect.step for effect in found])
    if outcome.chance:
        changes = chance_changes(fit, result.columns, steps, levels_of_one_column(result.terms))
    else:
        changes = linear_changes(fit, steps)
    for effect, size, margin in zip(list(found), changes.sizes, changes.margins(fit), strict=True):
        if reason := _why_no_effect(dataset, result, effect):
            found[effect.place] = replace(effect, no_effect_because=reason)
        else:
            found[effect.place] = replace(effect, size=float(size), margin=float(margin))
    as_times = outcome.ratio and any(map(_too_large_for_a_percentage, found))
    return Effects(dataset, result, telling, replace(outcome, as_times=as_times), _in_order(result, found))


def _described(dataset: Dataset, term: Term, place: int, treatment: Treatment, telling: Telling) -> Effect:
    name = term.column
    if term.level is not None:
        level, reference = level_name(term.level), level_name(term.reference or "")
        return Effect(term, place, 1.0, f"where {name} is {level} rather than {reference}", f"{name}: {level}")
    if treatment.log:
        subject = f"1 + {name}" if treatment.log.floor else name
        return Effect(term, place, math.log(2), f"where {subject} is twice as high", f"{subject} doubled")
    step = step_of(dataset, name, telling.steps)
    unit = dataset.unit(name)
    size = difference(step, unit)
    clause = f"where {name} is {size} {'later' if unit == YEAR else 'higher'}"
    if unit in _COUNTED_UNITS and unit not in name.lower():
        clause = f"with {number(step)} more {size.rpartition(' ')[2]} of {name}"
    return Effect(term, place, step, clause, f"{name} +{size.replace('percentage ', '')}")


def _why_no_effect(dataset: Dataset, result: FittedEquation, effect: Effect) -> str:
    if effect.name in dataset.plan.paired:
        return f"{effect.name} is half of a cycle, so it has no effect by itself."
    if not result.ruler.columns[effect.place].treatment.method.linear:
        return f"{effect.name} is reshaped by its scaler, so it has no single effect per unit."
    if effect.name in result.separating:
        return f"{effect.name} separates the classes by itself, so its effect has no reliable size."
    return ""


def _in_order(result: FittedEquation, found: list[Effect]) -> list[Effect]:
    """A column's strength is the SD of its part in the prediction, which no unit, step or linear scaler changes."""
    parts: dict[str, list[tuple[float, float]]] = {}
    strength = {}
    for term, slope, column in zip(result.terms, result.original.slopes, result.columns, strict=True):
        strength[term.column] = abs(slope) * column.sd(0)
        if term.of_category:
            parts.setdefault(term.column, []).append((slope, column.mean))
    for name, levels in parts.items():
        slopes, shares = np.array(levels).T
        strength[name] = math.sqrt(max(shares @ slopes**2 - (shares @ slopes) ** 2, 0))
    found = [replace(effect, strength=strength[effect.term.column]) for effect in found]
    return sorted(found, key=lambda e: (e.term.level is not None, -e.strength, e.term.column, e.place))


def _too_large_for_a_percentage(effect: Effect) -> bool:
    """One such term decides for all, since 40% lower beside 8 times cannot be compared by eye."""
    return effect.size >= math.log(_MOST_TIMES_AS_PERCENTAGE) or effect.size <= math.log(0.01)
