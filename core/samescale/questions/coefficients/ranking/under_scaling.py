"""What scaling changes in an equation: its coefficients, and with no penalty none of its effects."""

from collections.abc import Sequence

from samescale.display.numbers import ABSENT, capitalised, number
from samescale.display.section import Grid, Section, Text
from samescale.questions.coefficients.ranking.effects import Effect
from samescale.questions.coefficients.ranking.ranked import RankedEffects


def what_scaling_changes(ranking: RankedEffects, effects: Sequence[Effect]) -> Section:
    """The `effects` are the strongest first."""
    result, outcome = ranking.result, ranking.outcome
    headline = "Scaling changes no effect in real units."
    if not result.same_under_any_scaler:
        headline = "With this model and scaler, another scaler would give other effects."
    straight = [own for own in effects if own.result is result and own.kind == "quantity" and _is_linear(own)]
    largest = max(straight, key=lambda own: abs(result.original.slopes[own.place]), default=None)
    if largest and largest is not straight[0]:
        headline += (
            f" But raw coefficients mislead: {largest.name} has a larger one than {straight[0].name}, "
            "only because of their units."
        )
    columns = {
        "Difference": [own.label for own in effects],
        capitalised(outcome.name): [outcome.change(own.size) for own in effects],
        "95% interval": [outcome.interval(own.size, own.margin) or ABSENT for own in effects],
    }
    if not result.logit:  # log-odds mean nothing to a manager
        columns["Raw coefficient"] = [number(own.result.original.slopes[own.place]) for own in effects]
        columns["Scaled coefficient"] = [number(own.result.scaled.slopes[own.place]) for own in effects]
    grid = Grid("", list(columns), list(zip(*columns.values(), strict=True)), name="exhibit")
    legend = Text("An interval is the range that the data allow.", name="legend")
    return Section(headline, [grid, legend] if effects else [])


def _is_linear(effect: Effect) -> bool:
    return effect.result.ruler.columns[effect.place].treatment.linear
