"""The one rule for which term the headline is about. The page, its caveats and the briefing all follow it."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from samescale.notes import Note
from samescale.preparing.dataset import Dataset
from samescale.questions.coefficients import effects
from samescale.questions.coefficients.analysis import FittedEquation
from samescale.questions.coefficients.effects import Effect, Focus
from samescale.questions.coefficients.held_out import HeldOut


@dataclass(frozen=True)
class Headline:
    """`candidates` are the terms to pick from, in order: those of the column that was `asked` about, or else all.

    `effect` is the one that gets a figure, if any does. It `stands_out` if that is more than chance gives.
    """

    candidates: list[Effect]
    asked: str
    effect: Effect | None
    stands_out: bool = False

    @property
    def with_a_size(self) -> list[Effect]:
        return [effect for effect in self.candidates if not effect.no_effect_because]


def term_order(result: FittedEquation, focus: Focus) -> list[int]:
    """The column asked about; then quantities, since only they have a rank; then by size once scaled."""
    table = result.table
    others = [term.column != focus.column for term in result.terms]
    return list(map(int, np.lexsort(np.array([-table["scaled"].abs(), table["scaled_rank"].isna(), others]))))


def choose_headline(dataset: Dataset, result: FittedEquation, focus: Focus) -> Headline:
    """The first candidate that stands out, or that a penalised fit keeps; or else the only term asked about."""
    found = effects.effects(dataset, result, focus)
    order = term_order(result, focus)
    asked = [found[place] for place in order if result.terms[place].column == focus.column]
    headline = Headline(asked or [found[place] for place in order], focus.column if asked else "", None)
    if result.form.penalised:
        return replace(headline, effect=next((effect for effect in headline.with_a_size if effect.size != 0), None))
    if clear := _standing_out(result, headline.candidates):
        return replace(headline, effect=clear[0], stands_out=True)
    return replace(headline, effect=headline.with_a_size[0]) if len(asked) == 1 and headline.with_a_size else headline


def _standing_out(result: FittedEquation, candidates: list[Effect]) -> list[Effect]:
    """A term picked from several must clear a bar that allows for their number (Bonferroni)."""
    freedom = result.rows - len(result.table) - 1
    stricter = scipy.special.stdtrit(freedom, 1 - 0.025 / len(candidates)) / scipy.special.stdtrit(freedom, 0.975)
    return [effect for effect in candidates if abs(effect.size) > stricter * effect.margin]


def headline_text(dataset: Dataset, result: FittedEquation, headline: Headline, checked: HeldOut | Note) -> str:
    """A figure, or the reason that none is given."""
    outcome = effects.the_outcome(dataset, result)
    if not headline.with_a_size:
        return headline.candidates[0].no_effect_because
    if result.form.penalised:
        return _penalised_text(dataset, result, headline, checked)
    if headline.effect:
        sentence = effects.sentence(dataset, result, headline.effect)
        if not headline.asked:
            return sentence
        span = effects.interval(dataset, result, headline.effect)
        return f"{sentence} The 95% interval is {span}." if span else f"{sentence} It rests on a single row."
    count = len(headline.candidates)
    if headline.asked:
        return f"No level of {headline.asked} differs from the commonest in {outcome} by more than chance gives."
    if any(effect.detectable for effect in headline.with_a_size):
        return f"No association with {outcome} stands out from what chance gives among {count:,} terms."
    held = " once the others are held constant" if count > 1 else ""
    return f"No feature has a detectable association with {outcome}{held}."


def _penalised_text(dataset: Dataset, result: FittedEquation, headline: Headline, checked: HeldOut | Note) -> str:
    """It has no intervals, so a figure is given only if the fit beats guessing on rows that it has not seen."""
    model = result.form.label
    if headline.effect is None and headline.asked:
        return f"The {model} leaves out {headline.asked}."
    if headline.effect is None:
        return f"The {model} keeps no feature that has an effect per unit on {effects.the_outcome(dataset, result)}."
    if not isinstance(checked, HeldOut):
        return f"This {model} fit cannot be checked on held-out rows, so its coefficients may be chance."
    if not checked.beats_guessing:
        return f"This {model} fit does not detectably beat guessing, so its coefficients may be chance."
    sentence = f"In this {model} fit: {effects.sentence(dataset, result, headline.effect)}"
    return f"{sentence} It has no interval, so it may be chance." if headline.asked else sentence
