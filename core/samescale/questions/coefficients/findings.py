"""What a briefing says of the coefficients."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from samescale.display import charts, palette, wording
from samescale.display.brief import Brief, Exhibit, Verdict, brief
from samescale.display.numbers import ABSENT, capitalised, with_unit
from samescale.display.section import Figure, Grid
from samescale.notes import Note
from samescale.preparing.dataset import Dataset
from samescale.questions.coefficients import effects
from samescale.questions.coefficients.analysis import AGREEMENT, FittedEquation
from samescale.questions.coefficients.headline import choose_headline, term_order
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
    found = effects.effects(dataset, result, view.focus)
    ranked = [found[place] for place in term_order(result, view.focus)]
    stated = [effect for effect in ranked if not effect.no_effect_because and effect.size]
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
    exhibits = [_effects(dataset, result, stated[:_MOST_EFFECTS], len(ranked))] if stated else []
    return brief(
        section, exhibits=exhibits, support=[support], caveats=caveats, verdict=verdict, figures=_figures(view)
    )


def _figures(view: CoefficientsView) -> list[Figure]:
    """The headline's own term, if it is more than chance."""
    result = view.result()
    headline = choose_headline(view.dataset, result, view.focus)
    if not (headline.effect and headline.stands_out):
        return []
    verb = "go" if result.classes else "goes"
    label = f"{effects.outcome_name(view.dataset, result)} {verb} with {headline.effect.phrase}"
    if len(view.dataset.features) > 1:
        label += ", other columns held constant"
    return [Figure(label, effects.change(view.dataset, result, headline.effect))]


def _effects(dataset: Dataset, result: FittedEquation, shown: list[effects.Effect], terms: int) -> Exhibit:
    """Bars, or a table where one ratio would dwarf the others."""
    outcome = effects.outcome_name(dataset, result)
    ratio = effects.is_ratio(result)
    title = f"What goes with a difference in {effects.the_outcome(dataset, result)}"
    title += f": {len(shown)} of the {terms:,} terms" if len(shown) < terms else ""
    sizes = [effects.size_in_words(dataset, result, effect) for effect in shown]
    ends = np.array([[effect.size + side * effect.margin for side in (-1, 1)] for effect in shown])
    values = np.column_stack([[effect.size for effect in shown], ends])
    if ratio and np.nanmax(values) > math.log(_LARGEST_DRAWN_RATIO):
        cells = [
            (
                e.step,
                "no detectable difference" if e.undetectable else size,
                effects.interval(dataset, result, e) or ABSENT,
            )
            for e, size in zip(shown, sizes, strict=True)
        ]
        return Grid(title, ("Difference between two rows", capitalised(outcome), "95% interval"), cells)
    rows = pd.DataFrame(100 * np.expm1(values) if ratio else values, columns=["value", "low", "high"])
    rows["name"] = [effect.step for effect in shown]
    rows["colour"] = [palette.GUESS if effect.undetectable else palette.RAW for effect in shown]
    rows["text"] = ["not detectable" if e.undetectable else size for e, size in zip(shown, sizes, strict=True)]
    rows["tip"] = rows["name"] + ": " + rows["text"]
    axis = with_unit(f"Difference in {outcome}", "%" if ratio else dataset.unit(outcome).replace("%", "points"))
    return charts.bars(title, rows, axis, "; ".join(rows["tip"]), charts.room_for_labels(rows))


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
    Finding("equation", "The whole equation", _equation, place=130),
)
