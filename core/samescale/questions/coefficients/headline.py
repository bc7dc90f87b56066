"""The one rule for which term the headline is about. The page, its caveats and the briefing all follow it."""

from dataclasses import dataclass, replace

from samescale.display.brief import FEWEST_TO_SHOW
from samescale.display.numbers import share
from samescale.notes import Note, level_name
from samescale.numerics.equations import critical_value
from samescale.questions.coefficients.effects import Effect, Effects
from samescale.questions.coefficients.held_out import HeldOut
from samescale.questions.coefficients.terms import HIGH_VIF

_MUCH_WEAKER = 0.5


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

    @property
    def subject(self) -> Effect:
        """The term that the closer looks are about, also where the headline gives no figure."""
        return self.effect or (self.with_a_size or self.candidates)[0]


def choose_headline(effects: Effects, column: str = "") -> Headline:
    """The first column that stands out, or that a penalised fit keeps; or else the only term asked about."""
    asked = [effect for effect in effects.terms if effect.term.column == column]
    headline = Headline(asked or effects.terms, column if asked else "", None)
    if effects.result.form.penalised:
        return replace(headline, effect=next((effect for effect in headline.with_a_size if effect.size != 0), None))
    if clear := _standing_out(effects, headline.candidates):
        levels = [effect for effect in clear if effect.term.column == _most_quotable(effects, clear).term.column]
        return replace(headline, effect=max(levels, key=lambda effect: abs(effect.size)), stands_out=True)
    return replace(headline, effect=headline.with_a_size[0]) if len(asked) == 1 and headline.with_a_size else headline


def _most_quotable(effects: Effects, clear: list[Effect]) -> Effect:
    """One that the other columns do not largely predict. A quantity comes first, unless it is much the weaker."""
    factors = effects.result.table["vif"].to_numpy()
    overlapping = {effect.term.column for effect in effects.terms if factors[effect.place] > HIGH_VIF / 2}
    steady = [effect for effect in clear if effect.term.column not in overlapping] or clear
    strongest = max(effect.strength for effect in steady)
    return next(effect for effect in steady if effect.strength >= _MUCH_WEAKER * strongest)


def _standing_out(effects: Effects, candidates: list[Effect]) -> list[Effect]:
    """A term picked from several must clear a bar that allows for their number."""
    fit = effects.result.original
    stricter = critical_value(fit.freedom, len(candidates)) / fit.errors_in_margin
    clear = [effect for effect in candidates if abs(effect.size) > stricter * effect.margin]
    return [effect for effect in clear if effects.result.rows_behind(effect.place) >= FEWEST_TO_SHOW]


def headline_text(effects: Effects, headline: Headline, checked: HeldOut | Note | None) -> str:
    """A figure, or the reason that none is given. Only a penalised fit needs to be `checked`."""
    outcome = effects.outcome.name
    if not headline.with_a_size:
        return headline.candidates[0].no_effect_because
    if effects.result.form.penalised:
        return _penalised_text(effects, headline, checked)
    if headline.effect:
        return f"{effects.sentence(headline.effect)} {how_sure(effects, headline.effect)}"
    count = len(headline.candidates)
    if not any(effect.detectable or effect.undetectable for effect in headline.with_a_size):
        return (
            f"{headline.asked or 'The equation'} has no intervals, so no difference in {outcome} can be called clear."
        )
    if headline.asked:
        reference = level_name(headline.subject.term.reference or "")
        return f"No level of {headline.asked} differs from {reference} in {outcome} by more than chance gives."
    if any(effect.detectable for effect in headline.with_a_size):
        return f"No link with {outcome} stands out: among {count:,} figures, the few that look clear could be chance."
    held = " once the others are held constant" if count > 1 else ""
    return f"No feature has a detectable association with {outcome}{held}."


def how_sure(effects: Effects, effect: Effect) -> str:
    """The interval and, for a chance, what it is overall."""
    span = effects.outcome.interval(effect.size, effect.margin)
    text = f"The 95% interval is {span}" if span else "Too few rows lie behind it for an interval"
    overall = f"; overall, the chance is {share(effects.result.outcome.mean)}" if effects.outcome.chance else ""
    return f"{text}{overall}."


def _penalised_text(effects: Effects, headline: Headline, checked: HeldOut | Note | None) -> str:
    """It has no intervals, so a figure is given only if the fit beats guessing on rows that it has not seen."""
    model = effects.result.form.label
    if headline.effect is None and headline.asked:
        return f"The {model} leaves out {headline.asked}."
    if headline.effect is None:
        return f"The {model} keeps no feature that has an effect per unit on {effects.outcome.name}."
    if not isinstance(checked, HeldOut):
        return f"This {model} fit cannot be checked on held-out rows, so its coefficients may be chance."
    if not checked.beats_guessing:
        return f"This {model} fit does not detectably beat guessing, so its coefficients may be chance."
    doubt = ", so it may be chance" if headline.asked else ""
    return f"{effects.sentence(headline.effect)} This {model} fit has no interval{doubt}."
