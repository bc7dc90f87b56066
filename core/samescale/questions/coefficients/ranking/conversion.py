"""From a scaled coefficient to one per unit, with this table's numbers."""

import math
from dataclasses import replace

from samescale.display import wording
from samescale.display.numbers import amount, rounded
from samescale.display.section import Block, Figure, Figures
from samescale.notes import listed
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
    if following := [product.column for product in result.derived if name in product.sources]:
        title += f", before and after {listed(following)} follows it"
        step = math.log(2) if ruler.treatment.log else effect.step
        whole = replace(result.predictions, logit=False).change(*result.ends_of_a_step(effect.place, effect.step))
        figures.append(Figure("After, on average", _figure(whole.size / step, own_unit), "The list gives this one."))
    return [Figures(figures, title, name="conversion"), Figures(_intercept(effect), name="intercept")]


def _intercept(effect: Effect) -> list[Figure]:
    result = effect.result
    target = result.target_ruler
    start = (result.scaled.intercept - target.offset) / target.slope + target.centre
    label = "Scaled intercept" + (", in the target's units" if target.treatment.method.changes_values else "")
    return [
        Figure(label, _figure(start), "The prediction where every scaled column is 0."),
        Figure("− each slope × its centre", _figure(start - result.original.intercept), "Added up over all columns."),
        Figure("= intercept", _figure(result.original.intercept), "The prediction where every column is 0."),
    ]


def _figure(value: float, unit: str = "") -> str:
    return amount(rounded(value, _DIGITS), unit, _DIGITS)


def _as_a_gap(unit: str) -> str:
    return {YEAR: "years", "%": "points"}.get(unit, unit)
