"""One list of numbers, flags, categories, bands and blanks, the strongest first."""

import math
from dataclasses import dataclass, replace

import numpy as np

from samescale.display.brief import FEWEST_TO_SHOW
from samescale.equation.fitted import FittedEquation
from samescale.equation.terms import HIGH_VIF
from samescale.numerics.equations import critical_value
from samescale.parallel import parallel_if_long
from samescale.questions.coefficients.ranking.effects import Effect, Telling, effects_of
from samescale.questions.coefficients.ranking.evidence import Check, Evidence, Witness
from samescale.questions.coefficients.ranking.outcome import Outcome

_MOST_TIMES_AS_PERCENTAGE = 3
# The effects take four of the five false claims in a hundred that are allowed, and leave one for thresholds.
_SHARED_WITH_THRESHOLDS = 1.25
# An effect survives a column that accounts for less than this share of it.
_ACCOUNTED_FOR = 0.25


@dataclass(frozen=True, eq=False)
class RankedEffects:
    """`by_source` has each column's effects, once for each way in which it was coded. `lines` has the clear ones."""

    evidence: Evidence
    outcome: Outcome
    by_source: list[list[Effect]]
    lines: list[Effect]

    @property
    def result(self) -> FittedEquation:
        return self.evidence.shared.result

    @property
    def effects(self) -> list[Effect]:
        return [effect for effects in self.by_source for effect in effects]

    @property
    def unclear(self) -> list[Effect]:
        """One for each column that has a figure and no line."""
        listed = {line.column for line in self.lines if line.kind != "blank"}
        leading = (strongest(effects) for effects in self.by_source if effects[0].source.coding == "as it is")
        return [effect for effect in leading if effect.column not in listed and not effect.no_effect_because]

    def as_it_is(self, column: str) -> list[Effect]:
        own = (effects for effects in self.by_source if effects[0].column == column)
        return next((effects for effects in own if effects[0].source.coding == "as it is"), [])

    def coded_like(self, effect: Effect) -> list[Effect]:
        return next(effects for effects in self.by_source if effects[0].source is effect.source)


def rank(
    evidence: Evidence, telling: Telling, asked: Witness | None = None, *, predicts: bool = False
) -> RankedEffects:
    """`asked` is a further column. A penalised equation's effects are clear only if it `predicts` held-out rows."""
    result = evidence.shared.result
    outcome = Outcome.of(result, odds=telling.odds)
    weights = evidence.shared.selection.offered.row_weights
    sources = [*evidence.sources, *([asked] if asked else [])]
    by_source = parallel_if_long(
        result.rows, lambda source: effects_of(source, outcome, evidence.outcome, weights, telling), sources
    )
    by_source = [[_judged(effect, evidence, predicts) for effect in effects] for effects in by_source]
    if outcome.ratio and any(_too_large_for_a_percentage(effect) for effects in by_source for effect in effects):
        outcome = replace(outcome, as_times=True)
        by_source = [[replace(effect, outcome=outcome) for effect in effects] for effects in by_source]
    lines = [line for line in map(strongest, by_source) if line.clear]
    # Bands were found in the plain figures, and mean nothing if other columns undo them or all but repeat them.
    lines = [own for own in lines if own.kind != "bands" or not (own.is_opposite_alone or own.overlap > HIGH_VIF)]
    banded = {line.column for line in lines if line.kind == "bands"}
    lines = [line for line in lines if line.kind != "quantity" or line.column not in banded]
    return RankedEffects(evidence, outcome, by_source, sorted(lines, key=lambda line: -abs(line.span.size)))


def strongest(effects: list[Effect]) -> Effect:
    """Of a column's levels, the clear one that accounts for most: a rare one must be the larger to be chosen."""
    return max(effects, key=lambda own: (own.clear, own.detectable, np.nan_to_num(abs(own.size)) * math.sqrt(own.rows)))


def is_beyond_chance(effect: Effect, comparisons: float) -> bool:
    """A level has no more degrees of freedom than its own rows give."""
    freedom = min(effect.result.original.freedom, effect.rows - 1)
    enough = effect.kind == "quantity" or effect.rows >= FEWEST_TO_SHOW
    return enough and effect.sureness > critical_value(freedom, comparisons)


def _judged(effect: Effect, evidence: Evidence, predicts: bool) -> Effect:
    if effect.no_effect_because:
        return effect
    if evidence.shared.selection.left_out.get(effect.column) == "giveaway":
        reason = f"{effect.column} gives {effect.result.dataset.plan.target} away, so its effect has no reliable size."
        return replace(effect, no_effect_because=reason, size=math.nan, margin=math.nan, sureness=math.nan)
    if effect.result.form.penalised:
        plain = evidence.unpenalised and effect.change_in(evidence.unpenalised)
        effect = replace(effect, sureness=abs(plain.size) / (plain.error or 1e-300) if plain else math.nan)
        return replace(effect, clear=predicts and effect.size != 0 and is_beyond_chance(effect, evidence.tried))
    checks = evidence.checks if effect.detectable and effect.result is evidence.shared.result else ()
    doubted_by = next((check.column for check in checks if not _survives(effect, check)), "")
    clear = not doubted_by and is_beyond_chance(effect, evidence.tried * _SHARED_WITH_THRESHOLDS)
    return replace(effect, clear=clear, doubted_by=doubted_by)


def _survives(effect: Effect, check: Check) -> bool:
    """It is still there with that column held constant. Or else, on however few rows, that column barely moves it."""
    held, free = effect.change_in(check.with_it), effect.change_in(check.without_it)
    if held is None or free is None:
        return True
    moved = (free.size - held.size) / effect.size
    still_there = held.size / effect.size > 0 and abs(held.size) > held.margin
    return moved < _ACCOUNTED_FOR or (still_there and moved < 1 - _ACCOUNTED_FOR)


def _too_large_for_a_percentage(effect: Effect) -> bool:
    """One such term decides for all, since 40% lower beside 8 times cannot be compared by eye."""
    sizes = effect.size, effect.span.size
    return max(sizes) >= math.log(_MOST_TIMES_AS_PERCENTAGE) or min(sizes) <= math.log(0.01)
