"""What a briefing says of the coefficients."""

import math
from dataclasses import replace

import numpy as np

from samescale.display import wording
from samescale.display.brief import Brief, Exhibit, Verdict, brief
from samescale.display.numbers import ABSENT, capitalised
from samescale.display.section import Figure, Grid
from samescale.notes import Note
from samescale.questions.coefficients.analysis import AGREEMENT
from samescale.questions.coefficients.coefficient_table import full_label
from samescale.questions.coefficients.effect_charts import real_units_chart, whole_columns
from samescale.questions.coefficients.effects import Effect, Effects
from samescale.questions.coefficients.held_out import HeldOut
from samescale.questions.coefficients.view import CoefficientsView
from samescale.study.finding import Finding, has_target
from samescale.study.study import Study

_MOST_EFFECTS = 8
_MOST_EQUATION_LINES = 12
# Beside a larger ratio, the other bars could not be seen.
_LARGEST_DRAWN_RATIO = 6


def _in_real_units(study: Study) -> Brief:
    """It gives the verdict "no" only where the scaler provably cannot matter: a linear one, and no penalty."""
    view = CoefficientsView(study)
    dataset = view.dataset
    result = view.result()
    checked = view.checked()
    section = view.in_real_units()
    effects = view.effects()
    stated = [e for e in effects.asked_first(view.headline().asked) if not e.no_effect_because and e.size]
    caveats = [note for note in section.caveats if note.code != "association"]
    if isinstance(checked, HeldOut) and not checked.beats_guessing:
        message = f"On rows it has not seen, the equation for {dataset.plan.target} does not detectably beat guessing."
        caveats.append(Note("no-signal", message, severity="warning"))
    verdict = None
    if (
        not result.form.penalised
        and result.disagreement <= AGREEMENT
        and all(c.treatment.linear for c in result.ruler.columns)
    ):
        verdict = Verdict(
            "Regression", "the regression", "no", "In real units, its equation is the same scaled or not."
        )
    support = "These are associations, not causes."
    if not result.form.penalised:
        support += " Where the 95% interval reaches 0, there is no detectable association."
    allowance = [section["allowance"].text] if "allowance" in section else []
    exhibits = [_effects(effects, whole_columns(stated, _MOST_EFFECTS))] if stated else []
    return brief(
        section,
        exhibits=exhibits,
        support=[*allowance, support],
        caveats=caveats,
        verdict=verdict,
        figures=_figures(view),
    )


def _figures(view: CoefficientsView) -> list[Figure]:
    """The headline's own term, if it is more than chance."""
    headline = view.headline()
    if not (headline.effect and headline.stands_out):
        return []
    outcome = view.effects().outcome
    label = f"{outcome.name} {headline.effect.clause}"
    if len(view.dataset.features) > 1:
        label += ", other columns held constant"
    return [Figure(label, outcome.change(headline.effect.size))]


def _effects(effects: Effects, shown: list[Effect]) -> Exhibit:
    """Bars, or a table where one ratio would dwarf the others."""
    outcome = effects.outcome
    title = f"What goes with a difference in {outcome.name}"
    title += f": {len(shown)} of the {len(effects.terms):,} terms" if len(shown) < len(effects.terms) else ""
    largest = max(np.nansum([effect.size, effect.margin]) for effect in shown)
    if not outcome.ratio or largest <= math.log(_LARGEST_DRAWN_RATIO):
        return real_units_chart(effects, shown, title)
    cells = [(full_label(e), effects.size_in_words(e), outcome.interval(e.size, e.margin) or ABSENT) for e in shown]
    return Grid(title, ("Difference between two rows", capitalised(outcome.name), "95% interval"), cells)


def _equation(study: Study) -> Brief:
    view = CoefficientsView(study)
    section = view.equation()
    formula = section["original"]
    if len(lines := formula.text.splitlines()) > _MOST_EQUATION_LINES + 1:
        shown = [*lines[:_MOST_EQUATION_LINES], "    and further terms, on the Coefficients page"]
        formula = replace(formula, text="\n".join(shown))
    return brief(section, exhibits=[formula], support=[wording.METRIC_MEANINGS[view.result().metric]])


FINDINGS = (
    Finding("coefficients", "Associations in real units", _in_real_units, place=60, usual=has_target),
    Finding(
        "effect-shape", "One effect along its range", lambda study: brief(CoefficientsView(study).curve()), place=62
    ),
    Finding(
        "effect-groups", "One effect in each group", lambda study: brief(CoefficientsView(study).groups()), place=64
    ),
    Finding("what-if", "What if", lambda study: brief(CoefficientsView(study).what_if()), place=66, personal=True),
    Finding("equation", "The whole equation", _equation, place=130),
)
