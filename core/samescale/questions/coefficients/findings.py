"""What a briefing says of the coefficients."""

import math
from dataclasses import replace

import numpy as np

from samescale.display import wording
from samescale.display.brief import FEWEST_TO_SHOW, Brief, Exhibit, brief
from samescale.display.dependence_sentences import allowed_for, is_plain
from samescale.display.numbers import ABSENT, capitalised, share
from samescale.display.section import Grid
from samescale.notes import Note, counted, quoted
from samescale.questions.coefficients.coefficient_table import full_label
from samescale.questions.coefficients.effect_charts import real_units_chart, whole_columns
from samescale.questions.coefficients.effects import Effect, Effects
from samescale.questions.coefficients.held_out import HeldOut
from samescale.questions.coefficients.opposite_alone import is_opposite_alone, opposite_note
from samescale.questions.coefficients.view import CoefficientsView
from samescale.study.finding import Decision, Finding, has_target
from samescale.study.study import Study

_MOST_EFFECTS = 6
_MOST_EQUATION_LINES = 12
# Beside a larger ratio, the other bars could not be seen.
_LARGEST_DRAWN_RATIO = 6


def _in_real_units(study: Study) -> Brief:
    view = CoefficientsView(study)
    dataset = view.dataset
    result = view.result()
    checked = view.checked()
    section = view.in_real_units()
    effects = view.effects()
    headline = view.headline()
    stated = [
        effect
        for effect in effects.asked_first(headline.subject.term.column)
        if not effect.no_effect_because and effect.size and result.rows_behind(effect.place) >= FEWEST_TO_SHOW
    ]
    caveats = [_for_a_slide(note) for note in section.caveats if note.code != "association"]
    if isinstance(checked, HeldOut) and not checked.beats_guessing:
        message = f"On rows it has not seen, the equation for {dataset.plan.target} does not detectably beat guessing."
        caveats.append(Note("no-signal", message, severity="warning"))
    title = ""
    if headline.effect and headline.effect.detectable:
        outcome = effects.outcome
        size = outcome.change(headline.effect.size)
        title = f"{capitalised(headline.effect.clause)}, {outcome.name} {outcome.verb} about {size}"
    support = ["This is a pattern in the table, and no proof of cause."]
    if result.same_under_any_scaler and headline.stands_out:  # or nothing would tie the figure to units
        support[0] += " Scaling does not change it."
    if not result.form.penalised:
        support[0] += " Each thin line shows the range that the data allow."
    allowance = [section["allowance"].text] if "allowance" in section else []
    if not title:  # or else the headline says what was allowed for
        support[:0] = allowance
    shown, opposite = _to_draw(effects, stated, headline.subject)
    caveats[:0] = opposite
    found = brief(
        section,
        title=title,
        headline=_plainly(effects, headline.effect) if title and headline.effect else section.headline,
        exhibits=[_effects(effects, shown)] if shown else [],
        support=support,
        caveats=caveats,
        method=[section.headline, *allowance, *section.method],
        says_nothing=not headline.stands_out,
        pictured=headline.effect is not None,
        withheld=_withheld(view),
    )
    if title and (bend := view.bend()) and bend.shape == "reverses":  # no title may give a figure that misleads
        curve = view.curve()
        title = f"The link between {headline.subject.name} and {effects.outcome.name} changes direction"
        caveats = [note for note in caveats if note.code != "relation-reverses"]
        return brief(curve, title=title, caveats=caveats, method=found.method, verdict=found.verdict, says_nothing=True)
    return found


def _withheld(view: CoefficientsView) -> str:
    effect = view.headline().effect
    few = effect is not None and view.result().rows_behind(effect.place) < FEWEST_TO_SHOW
    return f"Its figure is for a level of under {FEWEST_TO_SHOW} rows." if few else ""


def _for_a_slide(note: Note) -> Note:
    """The page's note names each rare level, with its number of rows."""
    return (
        replace(note, message=f"Rare levels of {quoted(note.column)} are pooled.")
        if note.code == "rare-levels"
        else note
    )


def _in_each_group(study: Study) -> Brief:
    """The notes on groups that have no figure would name the smallest."""
    view = CoefficientsView(study)
    section = view.groups()
    caveats = [note for note in section.caveats if note.code != "group-not-fitted"]
    if unfitted := len(view.by_group().groups) - len(view.by_group().fitted):
        caveats.append(
            Note("group-not-fitted", f"No figure could be given for {counted(unfitted, 'group')}.", severity="warning")
        )
    return brief(section, caveats=caveats, withheld=_withheld(view))


def _plainly(effects: Effects, effect: Effect) -> str:
    """What the title leaves out: who is compared, how sure it is, and what was allowed for."""
    result = effects.result
    span = effects.outcome.interval(effect.size, effect.margin)
    text = f"{effects.among(effect)}, it is likely to be {span}"
    if result.blocks and is_plain(result.dependence):  # any other allowance is in the notes
        text += f", allowing for {allowed_for(effects.dataset, result.dependence, result.blocks.count)}"
    if effects.outcome.chance:
        text += f". Overall the chance is {share(result.outcome.mean)}, and a point is one in a hundred"
    return f"{text}."


def _to_draw(effects: Effects, stated: list[Effect], subject: Effect) -> tuple[list[Effect], list[Note]]:
    """A reader takes a bar for the plain link, so one that runs against it is left out, or else warned of."""
    worth = _worth_a_bar(stated, subject)
    drawable = [effect for effect in stated if effect.term.column in worth]
    shown: list[Effect] = []
    notes = []
    while drawable:
        shown = whole_columns(drawable, _MOST_EFFECTS)
        others = (effect for effect in shown if effect.term.column != subject.term.column)
        opposite = next((effect for effect in others if is_opposite_alone(effects.result, effect)), None)
        if opposite is None:
            break
        notes.append(opposite_note(opposite, effects.dataset.noun, quoted=False))
        drawable = [effect for effect in drawable if effect.term.column != opposite.term.column]
        shown = []
    own = (effect for effect in shown if effect.term.column == subject.term.column)
    warnings = [
        opposite_note(e, effects.dataset.noun, quoted=True) for e in own if is_opposite_alone(effects.result, e)
    ]
    return shown, [*warnings, *notes]


def _worth_a_bar(stated: list[Effect], subject: Effect) -> set[str]:
    """The columns with a clear effect, or all if there is at most one."""
    clear = {effect.term.column for effect in stated if effect.detectable} | {subject.term.column}
    return clear if len(clear) > 1 else {effect.term.column for effect in stated}


def _effects(effects: Effects, shown: list[Effect]) -> Exhibit:
    """Bars, or a table where one ratio would dwarf the others."""
    outcome = effects.outcome
    title = f"What goes with a difference in {outcome.name}"
    if len(effects.columns) > 1:
        title += ", all else alike"
    largest = max(np.nansum([effect.size, effect.margin]) for effect in shown)
    if not outcome.ratio or largest <= math.log(_LARGEST_DRAWN_RATIO):
        return real_units_chart(effects, shown, title)
    cells = [(full_label(e), effects.size_in_words(e), outcome.interval(e.size, e.margin) or ABSENT) for e in shown]
    return Grid(title, ("Difference between two rows", capitalised(outcome.name), "95% interval"), cells)


def _equation(study: Study) -> Brief:
    view = CoefficientsView(study)
    section = view.equation(fewest=FEWEST_TO_SHOW)
    formula = section["original"]
    if len(lines := formula.text.splitlines()) > _MOST_EQUATION_LINES + 1:
        shown = [*lines[:_MOST_EQUATION_LINES], "    and further terms, on the Coefficients page"]
        formula = replace(formula, text="\n".join(shown))
    return brief(section, exhibits=[formula], support=[wording.METRIC_MEANINGS[view.result().metric]])


_DECISION = Decision(
    "coefficients", "Effects in real units", "terms", "Choose a target to see what goes with it, in real units."
)
FINDINGS = (
    Finding("coefficients", "Effects in real units", _in_real_units, place=60, usual=has_target, decision=_DECISION),
    Finding(
        "effect-shape", "One effect along its range", lambda study: brief(CoefficientsView(study).curve()), place=62
    ),
    Finding("effect-groups", "One effect in each group", _in_each_group, place=64),
    Finding("what-if", "What if", lambda study: brief(CoefficientsView(study).what_if()), place=66, personal=True),
    Finding("equation", "The whole equation", _equation, place=130),
)
