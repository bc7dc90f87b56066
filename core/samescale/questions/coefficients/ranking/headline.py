"""Which effect the page leads with, and the three sentences that say it. They state associations, never causes."""

from dataclasses import dataclass

import numpy as np

from samescale.display import wording
from samescale.display.brief import FEWEST_TO_SHOW
from samescale.display.numbers import capitalised
from samescale.equation.fitted import FittedEquation
from samescale.equation.held_out import HeldOut
from samescale.equation.terms import HIGH_VIF
from samescale.notes import InputError, Note, counted, level_name, listed
from samescale.questions.coefficients.ranking.effects import Effect
from samescale.questions.coefficients.ranking.outcome import plainly
from samescale.questions.coefficients.ranking.ranked import RankedEffects, is_beyond_chance, strongest

_MOST_NAMED = 3
# Where no single column is clear, a held-out score above these shows that they are together.
_PREDICTS_WELL = {"AUC": 0.7, "R²": 0.2}


@dataclass(frozen=True, eq=False)
class Headline:
    """The closer looks are about the `subject`. It `stands_out` if it is more than chance gives."""

    subject: Effect
    asked: bool
    stands_out: bool


def choose_headline(ranking: RankedEffects, column: str = "") -> Headline:
    """The first line that other columns do not largely predict, or the column that was asked about."""
    lines = [line for line in ranking.lines if column in ("", line.column) and not (column and line.kind == "blank")]
    if lines:
        steady = [line for line in lines if line.overlap <= HIGH_VIF] or lines
        return Headline(steady[0], bool(column), stands_out=True)
    if effects := ranking.as_it_is(column):
        # Having been asked about, it is corrected only for its own levels.
        clear = [own for own in effects if is_beyond_chance(own, len(effects)) and not own.doubted_by]
        return Headline(strongest(clear or effects), True, bool(clear))
    if not ranking.effects:
        raise InputError.of("no-features", "The equation has no column to give a figure for.", "Add a feature.")
    usable = ranking.unclear or ranking.effects
    return Headline(max(usable, key=lambda own: np.nan_to_num(own.sureness, nan=abs(own.span.size))), False, False)


def headline_sentences(ranking: RankedEffects, headline: Headline, checked: HeldOut | Note | None) -> tuple[str, str]:
    """What a card repeats, and the rest. Only an equation without a clear interval needs to be `checked`."""
    effect, result = headline.subject, ranking.result
    if result.is_told_apart and not headline.asked:
        return _told_apart(result), _plain(
            next((own for own in ranking.effects if own.term.name in result.separating), effect)
        )
    if effect.no_effect_because:
        return effect.no_effect_because, _plain(effect)
    if result.form.penalised and (refusal := _no_penalised_figure(effect, checked)):
        return refusal, ""
    if not (headline.stands_out or headline.asked):
        return _nothing_clear(ranking, checked), ""
    if not headline.stands_out and len(ranking.coded_like(effect)) > 1:
        reference = level_name(effect.term.reference or "")
        return (
            f"No level of {effect.column} differs from {reference} in {ranking.outcome.name} by more "
            "than chance gives.",
            "",
        )
    others = [line.name for line in ranking.lines if line.name != effect.name]
    last = ""
    if others and not headline.asked:
        last = f"Next come{'s' * (len(others) == 1)} {listed(others[:2])}."
        if effect is not ranking.lines[0]:
            last = f"The bar for {others[0]} is longer, but less steady, as other columns all but repeat it."
    if effect.doubted_by:
        last = f"But {effect.doubted_by}, which is left out of the equation, may account for that."
    elif result.form.penalised and not effect.clear:
        last = "It may be chance."
    elif effect.detectable and not effect.clear:
        last = f"Among the {ranking.evidence.tried:,} figures that were tried, that could still be chance."
    if effect.kind == "quantity":
        return adjusted(effect), f"{_plain(effect)} {last}".strip()
    plain = _plain(effect)
    return f"{plain} {_gap(effect) if plain else adjusted(effect)}".strip(), last


def among(effect: Effect) -> str:
    """The rows that are compared. It names what is held constant, or of many the one that matters most."""
    result = effect.result
    rows, key = result.dataset.noun, result.model.key
    derived = {product.column for product in result.derived}
    held = [name for name in result.names if name not in (effect.column, key, *derived)]
    if len(held) > _MOST_NAMED:
        most = max(held, key=lambda name: _part_in_prediction(result, name))
        alike = f"{rows} alike in {most} and {counted(len(held) - 1, 'other column')}"
    else:
        alike = f"{rows} with the same {listed(held)}" if held else ""
    if key in result.names:
        return f"Within the same {key}" + (f", among {alike}" if alike else "")
    if key and result.blocks and 2 * result.blocks.count <= result.rows:
        return f"From one {key} to another" + (f", among {alike}" if alike else "")
    return f"Among {alike}" if alike else f"Across these {rows}"


def adjusted(effect: Effect) -> str:
    """It gives no size where the interval holds 0."""
    outcome = effect.outcome
    size = "not detectably different" if effect.undetectable else f"about {outcome.change(effect.size)}"
    curved = any(product.is_square and effect.column in product.sources for product in effect.result.derived)
    average = " on average" if curved else ""
    return f"{among(effect)}, {outcome.name} {outcome.verb}{average} {size} {effect.clause} ({_how_sure(effect)})."


def _plain(effect: Effect) -> str:
    own, other = effect.own, effect.other
    if min(own.rows, other.rows) < FEWEST_TO_SHOW:
        return ""
    first, second = plainly(effect.result, own.mean, other.mean)
    said = f"{own.clause}, {first}, against {second} {other.clause}."
    if effect.kind != "quantity":
        return capitalised(said)
    return f"{'The plain figures run the other way' if effect.is_opposite_alone else 'In plain figures'}: {said}"


def _gap(effect: Effect) -> str:
    """For after the plain figures."""
    outcome, rows = effect.outcome, among(effect)
    same_way = (effect.own.mean < effect.other.mean) == (effect.size < 0)
    if effect.undetectable or outcome.ratio or not same_way:
        said = adjusted(effect)
        disagrees = bool(effect.plain_gap) if effect.undetectable else not same_way
        return f"But {said[0].lower()}{said[1:]}" if disagrees else said
    if len(effect.result.names) == 1:
        return f"That is a gap of about {outcome.amount(effect.size)} ({_how_sure(effect, with_direction=False)})."
    only = "only" if abs(effect.size) < abs(effect.own.mean - effect.other.mean) / 2 else "about"
    return f"{rows}, the gap is {only} {outcome.amount(effect.size)} ({_how_sure(effect, with_direction=False)})."


def _how_sure(effect: Effect, *, with_direction: bool = True) -> str:
    if effect.result.form.penalised:
        return f"a {effect.result.form.label} fit has no interval"
    span = effect.outcome.interval(effect.size, effect.margin)
    if not with_direction:
        span = span.removesuffix(" higher").removesuffix(" lower")
    return f"95% interval: {span}" if span else "too few rows lie behind it for an interval"


def _part_in_prediction(result: FittedEquation, name: str) -> float:
    """Its SD, which no unit, step or linear scaler changes."""
    if result.absorbed and name == result.absorbed.column.name:
        return float(result.absorbed.effects[result.absorbed.levels.codes].std())
    parts = (result.original.slopes[place] * result.columns[place].values[:5_000] for place in result.places[name])
    return float(np.std(sum(parts) / result.outcome.range) * result.outcome.range)


def _told_apart(result: FittedEquation) -> str:
    target = result.dataset.require_target()
    others = [level for level in target.levels if level != result.positive]
    rest = level_name(others[0]) if len(others) == 1 else "the rest"
    subject = f"{listed(result.separating, 3, 'or')} alone tells" if result.separating else "These columns tell"
    subject += " some of" * (result.separation == "partial")
    return (
        f"{subject} the {result.dataset.noun} where {target.name} is {level_name(str(result.positive))} apart from "
        f"{rest if len(others) > 1 else f'those where it is {rest}'} completely, so no effect has a reliable size."
    )


def _nothing_clear(ranking: RankedEffects, checked: HeldOut | Note | None) -> str:
    outcome, metric = ranking.outcome.name, ranking.result.metric
    if isinstance(checked, HeldOut) and checked.beats_guessing and checked.score > _PREDICTS_WELL[metric]:
        score = wording.score_text(checked.score, metric)
        return f"Together these columns predict {outcome}, with an {metric} of {score}, but no one of them stands out."
    if not any(effect.detectable or effect.undetectable for effect in ranking.effects):
        return f"The equation has no intervals, and no difference in {outcome} can be called clear."
    if doubted := [effect for effect in ranking.effects if effect.doubted_by]:
        first = doubted[0]
        return f"No link with {outcome} stands out: {first.doubted_by} may account for the one with {first.name}."
    if any(effect.detectable for effect in ranking.effects):
        tried = ranking.evidence.tried
        return f"No link with {outcome} stands out: among {tried:,} figures, the few that look clear could be chance."
    held = " once the others are held constant" if len(ranking.by_source) > 1 else ""
    return f"No feature has a detectable association with {outcome}{held}."


def _no_penalised_figure(effect: Effect, checked: HeldOut | Note | None) -> str:
    """It has no intervals, so a figure is given only if the fit beats guessing on rows that it has not seen."""
    model = effect.result.form.label
    if effect.size == 0:
        return f"The {model} leaves out {effect.name}."
    if not isinstance(checked, HeldOut):
        return f"This {model} fit cannot be checked on held-out rows, so its coefficients may be chance."
    if not checked.beats_guessing:
        return f"This {model} fit does not detectably beat guessing, so its coefficients may be chance."
    return ""
