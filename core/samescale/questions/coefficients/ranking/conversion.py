"""From a scaled coefficient to one per unit, with this table's numbers."""

from samescale.display import wording
from samescale.display.numbers import amount, rounded
from samescale.display.section import Block, Figure, Figures, Formula
from samescale.questions.coefficients.ranking.effects import Effect
from samescale.questions.coefficients.ranking.outcome import left_side
from samescale.reading.table import YEAR

# Enough for a reader's own division to come out.
_DIGITS = 4


def conversion(effect: Effect) -> list[Block]:
    """Another scaler moves the left side. Without a penalty, it leaves the right."""
    result, name = effect.result, effect.column
    ruler, target = result.ruler.columns[effect.place], result.target_ruler
    scaled, per_unit = (float(fit.slopes[effect.place]) for fit in (result.scaled, result.original))
    unit = "" if ruler.treatment.log else _as_a_gap(result.dataset.unit(name))
    spread = (ruler.spread_name or "spread") + ("" if ruler.treatment.ends == (0, 1) else ", per scaled unit")
    figures = [
        Figure("Scaled coefficient", _figure(scaled), f"Under {wording.scaler_label(ruler.treatment.name)}."),
        Figure(f"÷ the column's {spread}", _figure(1 / ruler.slope, unit), "Another scaler divides by another amount."),
    ]
    if target.slope != 1:
        figures.append(Figure(f"× the target's {target.spread_name or 'spread'}", _figure(1 / target.slope)))
    plain = not result.classes and not target.treatment.log
    own_unit = _as_a_gap(result.dataset.unit(result.dataset.require_target().name)) if plain else ""
    meaning = "The change for one more unit of the column, with every other term as it is."
    figures.append(Figure(f"= {'log-odds ' if result.logit else ''}per unit", _figure(per_unit, own_unit), meaning))
    title = f"From scaled to real units: {left_side(result)} by {wording.reshaped(ruler, name)}"
    return [Figures(figures, title, name="conversion"), Formula("The intercept", _intercept(effect), name="intercept")]


def _intercept(effect: Effect) -> str:
    result = effect.result
    target = result.target_ruler
    start = (result.scaled.intercept - target.offset) / target.slope + target.centre
    taken_off = start - result.original.intercept
    scaled = f"scaled {_figure(result.scaled.intercept)}"
    if target.treatment.method.changes_values:
        scaled = f"{_figure(start)} ({scaled}, converted back)"
    correction = f"({_figure(taken_off)})" if taken_off < 0 else _figure(taken_off)
    return f"{scaled} − {correction} (each slope × its centre) = {_figure(result.original.intercept)}"


def _figure(value: float, unit: str = "") -> str:
    return amount(rounded(value, _DIGITS), unit, _DIGITS)


def _as_a_gap(unit: str) -> str:
    return {YEAR: "years", "%": "points"}.get(unit, unit)
