"""The Coefficients page's first finding: the effects in real units, beside the scaled coefficients."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samescale.display import wording
from samescale.display.brief import first_sentence
from samescale.display.numbers import difference, number, share
from samescale.display.section import Block, Change, Section, SideBySide, Text, Verdict
from samescale.notes import Note, listed, quoted
from samescale.preparing.likely_dependence import DependenceSearch
from samescale.questions.coefficients import interval_notes
from samescale.questions.coefficients.analysis import FittedEquation
from samescale.questions.coefficients.coefficient_table import effects_grid, slope_text
from samescale.questions.coefficients.effect_charts import real_units_chart, scaled_chart, whole_columns
from samescale.questions.coefficients.effects import MOST_TERMS, Effect, Effects
from samescale.questions.coefficients.headline import Headline, headline_text
from samescale.questions.coefficients.held_out import HeldOut
from samescale.questions.coefficients.model import Model
from samescale.questions.coefficients.terms import HIGH_VIF, closest_column
from samescale.scaling.treatment import Scaling

_MOST_BARS = 11


def in_real_units(
    effects: Effects,
    headline: Headline,
    scaling: Scaling,
    model: Model,
    checked: HeldOut | Note | None,
    search: DependenceSearch,
    doubts: Sequence[Note] = (),
) -> Section:
    """`doubts` are what the closer looks found against the headline's figure."""
    result = effects.result
    terms = effects.asked_first(headline.asked)
    drawn = whole_columns(terms, _MOST_BARS)
    panels = [scaled_chart(effects, drawn, scaling)]
    if not all(effect.no_effect_because for effect in drawn):
        panels.insert(0, real_units_chart(effects, drawn, "In real units"))
    more = f" The charts show {len(drawn)} of {len(terms):,} terms." if len(drawn) < len(terms) else ""
    lead: list[Block] = [SideBySide(panels, name="exhibit")]
    if allowance := interval_notes.allowance(effects, headline.subject):
        lead.insert(0, Text(allowance, name="allowance"))
    if conversion := (_conversion(effects, terms) + more).strip():
        lead.append(Text(conversion, name="conversion"))
    caveats = [
        *interval_notes.ignored_dependence(effects, search),
        *doubts,
        *_overlap(result, headline.effect),
        *(_as_it_bears_on(headline.effect, note) for note in result.notes),
        *_caveats(result),
    ]
    said = headline_text(effects, headline, checked)
    giveaways = [note for note in effects.dataset.plan.notes if note.code == "restates-target"]
    if giveaways and not headline.stands_out:  # or it would seem that nothing goes with the target
        said = " ".join([*(note.message for note in giveaways), said])
    # A figure that misleads is never given without what is wrong with it.
    reversal = next((note.message for note in doubts if note.code == "relation-reverses"), "")
    evidence = reversal or (first_sentence(said) if headline.effect and headline.stands_out else said)
    change: Change = "no" if result.same_under_any_scaler else "unclear"
    return Section(
        said,
        lead,
        [effects_grid(effects, terms[:MOST_TERMS])],
        caveats,
        _method(effects, scaling, model, search),
        Verdict("the effects", change, evidence, counts=change == "no"),
    )


def _conversion(effects: Effects, terms: Sequence[Effect]) -> str:
    """Why a scaled coefficient cannot be quoted, worked through for the first quantity."""
    result = effects.result
    for effect in terms:
        ruler = result.ruler.columns[effect.place]
        if effect.term.level is None and ruler.treatment.linear and ruler.slope != 1 and effect.size:
            scaled, per_unit = (fit.slopes[effect.place] for fit in (result.scaled, result.original))
            return (
                f"The scaled {number(scaled)} for {effect.name} is per "
                f"{difference(1 / ruler.slope, effects.dataset.unit(effect.name))} "
                f"of it, an amount that the scaler chose. Converted back, it is {_per_unit(per_unit)}"
                + (", in log-odds." if result.classes else ".")
            )
    return ""


def _as_it_bears_on(effect: Effect | None, note: Note) -> Note:
    """A doubt about other terms is no warning beside this one, whose own overlap is named separately."""
    about_others = effect and note.code in ("high-vif", "uneven-clusters") and note.column != effect.term.column
    return replace(note, severity="info") if about_others else note


def _per_unit(slope: float) -> str:
    return slope_text(slope, otherwise=" per unit")


def _overlap(result: FittedEquation, effect: Effect | None) -> list[Note]:
    """The headline's term is the one that gets repeated, so it is held to a lower VIF than the rest."""
    if effect is None or not (factor := result.table["vif"].iloc[effect.place]) > HIGH_VIF / 2:
        return []
    if (closest := closest_column(result.terms, result.original, effect.place)) == effect.term.column:
        return []
    message = (
        f"{quoted(effect.name)} overlaps with {quoted(closest)}: "
        f"the other columns predict {share(1 - 1 / factor)} of its variation, "
        "so this figure depends on which are held constant."
    )
    return [Note("overlap", message, "Leave out any that is calculated from it.", "warning")]


def _caveats(result: FittedEquation) -> list[Note]:
    message = "These are associations in this table. A larger coefficient does not show a stronger cause."
    notes = [Note("association", message)]
    plain = result.independent or result.original
    if not result.form.penalised and len(result.table) >= 10:
        notes.append(Note("many-terms", "About 1 in 20 unrelated terms looks detectable by chance."))
    if result.form.penalised:
        message = "Penalised coefficients are shrunk towards 0, change with the scaler and have no valid intervals."
        notes.append(Note("no-intervals", message, "Check the held-out score before quoting them."))
    elif plain.margins is not None and np.isnan(plain.margins).any():
        notes.append(Note("one-row-term", "A term that rests on a single row has no interval."))
    return notes


def _method(effects: Effects, scaling: Scaling, model: Model, search: DependenceSearch) -> list[str]:
    result = effects.result
    classes = result.classes
    lines = [
        f"The model is {result.form.named_for(classes=classes)} regression on all {result.rows:,} usable rows. "
        f"Each coefficient holds the other columns constant, out of {listed(effects.columns, 40)}.",
        "A slope per unit is the scaled slope divided by the column's spread, and the intercept loses slope × centre "
        "for each column. A logged column is given per doubling.",
    ]
    if effects.outcome.chance:
        lines.append(
            "A change in chance is in percentage points. Every row is predicted as it is and with the step added, or "
            "at the level and at its reference, and the differences are averaged."
        )
    if result.penalty is not None:
        how = "as you set it" if result.penalty == model.penalty else "chosen by cross-validation for this scaler"
        lines.append(
            f"The penalty is {number(result.penalty)}, {how}. It is scikit-learn's {'1/C' if classes else 'alpha'}."
        )
    else:
        lines.append(interval_notes.interval_method(effects, search))
    return [*lines, wording.scaling_method(effects.dataset, scaling)]
