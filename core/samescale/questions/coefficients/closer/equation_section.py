"""The whole equation, and its score on rows that it has not seen."""

from collections.abc import Sequence

import numpy as np

from samescale.display import wording
from samescale.display.numbers import number
from samescale.display.section import Figure, Figures, Formula, Section, SideBySide, Text
from samescale.equation.fitted import AGREEMENT, FittedEquation
from samescale.equation.held_out import HeldOut
from samescale.notes import Note, counted
from samescale.questions.coefficients.ranking.outcome import left_side
from samescale.questions.coefficients.ranking.tables import MOST_TERMS

_EQUATION_DIGITS = 7


def _equation(left: str, intercept: float, slopes: Sequence[float], names: Sequence[str]) -> str:
    """A line for each term, with enough digits to predict from."""
    terms = [
        f"    {'+' if slope >= 0 else '−'} {number(abs(slope), _EQUATION_DIGITS)} × {name}"
        for slope, name in zip(slopes, names, strict=True)
        if slope != 0
    ]
    rest = [f"    and {len(terms) - MOST_TERMS:,} more terms, in the download"] if len(terms) > MOST_TERMS else []
    return "\n".join([f"{left} = {number(intercept, _EQUATION_DIGITS)}", *terms[:MOST_TERMS], *rest])


def equation(result: FittedEquation, checked: HeldOut | Note, fewest: int = 0) -> Section:
    """`checked` is the held-out score, or the reason for none. A level needs the `fewest` rows to be shown."""
    metric = result.metric
    left = left_side(result)
    original = []
    scaled = []
    for term, ruler in zip(result.terms, result.ruler.columns, strict=True):
        name = term.column if term.level is None else f"[{term.column} is {term.level}]"
        original.append(wording.reshaped(ruler, name))
        scaled.append(f"scaled {name}" if ruler.treatment.changes_values else name)
    scaled_left = f"scaled {left}" if result.target_ruler.treatment.method.changes_values else left
    fitted = wording.score_text(result.fit_score, metric)
    figures = [Figure(f"{metric} on the fitted rows", fitted, wording.METRIC_MEANINGS[metric])]
    if isinstance(checked, HeldOut):
        unseen, guess = (wording.score_text(value, metric) for value in (checked.score, checked.scoring.guess))
        headline = (
            f"On rows it has not seen, the equation scores an {metric} of {unseen}, where guessing scores {guess}."
        )
        if not checked.beats_guessing:
            headline += " That is not detectably better."
        figures += [
            Figure(f"{metric} on held-out rows", unseen),
            wording.guess_figure(checked.scoring.guess, checked.scoring),
        ]
        caveats = list(checked.scoring.notes)
        method = wording.scoring_method(checked.scoring, paired=False)
        method.append(
            "The choice of columns, their scaling and any penalty that you did not set come from each split's "
            "training rows alone."
        )
    else:
        headline = (
            f"The equation scores an {metric} of {fitted} on its own rows, which flatters it; it has no held-out score."
        )
        caveats = [checked]
        method = []
    if result.target_ruler.treatment.log:
        headline += f" That is for {left}, so it cannot be compared with a score for the unlogged target."
    if result.scaled.penalty is not None:
        figures.append(
            Figure("Penalty", number(result.scaled.penalty), "How hard the coefficients are pulled towards 0.")
        )
    if result.disagreement <= AGREEMENT:
        check = f"Checked: both equations predict alike for all {counted(result.rows, 'row')}, to within a millionth."
    else:
        check = (
            f"The check failed: the two equations' predictions differ by up to {number(100 * result.disagreement)}%."
        )
    if any(term.level is not None for term in result.terms):
        check += " A term in square brackets is 1 when true and 0 when not."
    shown = np.array([result.rows_behind(place) >= fewest for place in range(len(result.terms))])
    unshown = "" if shown.all() else f"\n    and terms for levels of under {fewest} rows"
    if result.absorbed:
        unshown += f"\n    + an amount for each {result.absorbed.column.name}, in the download"
    formulas = [
        Formula(
            "In original units",
            _equation(left, result.original.intercept, (result.original.slopes * shown).tolist(), original) + unshown,
            name="original",
        ),
        Formula(
            "As fitted, on scaled columns",
            _equation(scaled_left, result.scaled.intercept, (result.scaled.slopes * shown).tolist(), scaled) + unshown,
        ),
    ]
    return Section(headline, [Figures(figures), SideBySide(formulas), Text(check)], (), caveats, method)
