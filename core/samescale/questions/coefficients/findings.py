"""What a briefing says of the coefficients."""

import math
from dataclasses import replace

import numpy as np

from samescale.display import wording
from samescale.display.brief import FEWEST_TO_SHOW, Brief, Exhibit, brief
from samescale.display.numbers import ABSENT, capitalised
from samescale.display.section import Grid
from samescale.equation.held_out import HeldOut
from samescale.notes import Note, counted, quoted
from samescale.questions.coefficients.ranking.effects import Effect
from samescale.questions.coefficients.ranking.section import to_draw
from samescale.questions.coefficients.ranking.tables import ranked_chart
from samescale.questions.coefficients.view import CoefficientsView
from samescale.study.finding import Decision, Finding, has_target
from samescale.study.settings import BRIEFING_SHOWS_ROWS
from samescale.study.study import Study

_MOST_EFFECTS = 6
_MOST_EQUATION_LINES = 12
# Beside a larger ratio, the other bars could not be seen.
_LARGEST_DRAWN_RATIO = 6


def _in_real_units(study: Study) -> Brief:
    view = CoefficientsView(study)
    result, section, headline = view.result(), view.in_real_units(), view.headline()
    effect = headline.subject
    caveats = [_for_a_slide(note) for note in section.caveats if note.code != "association"]
    caveats.sort(key=lambda note: note.code != "opposite-alone")  # a slide has room for one, and this is about its bars
    if isinstance(checked := view.checked(), HeldOut) and not checked.beats_guessing:
        message = f"On rows it has not seen, the equation for {view.target.name} does not detectably beat guessing."
        caveats.append(Note("no-signal", message, severity="warning"))
    has_a_figure = headline.stands_out and not result.is_told_apart and not view.padding()
    title = ""
    if has_a_figure and not result.form.penalised:
        outcome = effect.outcome
        title = f"{capitalised(effect.clause)}, {outcome.name} {outcome.verb} about {outcome.change(effect.size)}"
    support = "This is a pattern in the table, and no proof of cause."
    if result.same_under_any_scaler and has_a_figure:  # or nothing would tie the figure to units
        support += " Scaling does not change it."
    drawn, solid = to_draw(view.ranking, headline, _MOST_EFFECTS)
    drawn = [own for own in drawn if own.kind == "quantity" or own.rows >= FEWEST_TO_SHOW][: 2 * _MOST_EFFECTS]
    if drawn and not result.form.penalised:
        support += " Each thin line shows the range that the data allow."
    further = {name: section[name].text for name in ("other way", "allowance", "rest") if name in section}
    beneath = further.pop("other way" if title and "other way" in further else "allowance", "")
    found = brief(
        section,
        title=title,
        exhibits=[_effects(drawn, solid)] if drawn and not view.padding() else [],
        support=[beneath, support],
        caveats=caveats,
        method=[*further.values(), *section.method],
        says_nothing=not (headline.stands_out or result.is_told_apart) or view.padding() is not None,
        pictured=has_a_figure,
        withheld=_withheld(view),
    )
    if title and effect.kind == "quantity" and (bend := view.bend()) and bend.shape == "reverses":
        # No title may give a figure that misleads.
        title = f"The link between {effect.name} and {effect.outcome.name} changes direction"
        caveats = [note for note in caveats if note.code != "relation-reverses"]
        return brief(view.curve(), title=title, caveats=caveats, method=found.method, verdict=found.verdict)
    return found


def _withheld(view: CoefficientsView) -> str:
    headline = view.headline()
    few = headline.asked and headline.subject.kind != "quantity" and headline.subject.rows < FEWEST_TO_SHOW
    return f"Its figure is for a level of under {FEWEST_TO_SHOW} rows." if few else ""


def _effects(drawn: list[Effect], solid: list[Effect]) -> Exhibit:
    """Bars, or a table where one ratio would dwarf the others."""
    chart, outcome = ranked_chart(drawn, solid), drawn[0].outcome
    largest = max(np.nansum([effect.span.size, effect.span.margin]) for effect in drawn)
    if not outcome.ratio or largest <= math.log(_LARGEST_DRAWN_RATIO):
        return chart
    cells = [
        (
            own.span.label,
            outcome.change(own.span.size) if own in solid else "unclear",
            outcome.interval(own.span.size, own.span.margin) or ABSENT,
        )
        for own in drawn
    ]
    return Grid(chart.title, ("Difference", capitalised(outcome.name), "95% interval"), cells)


def _for_a_slide(note: Note) -> Note:
    """These notes name levels, however few their rows."""
    messages = {
        "rare-levels": f"Rare levels of {quoted(note.column)} are pooled.",
        "same-rows": f"A level of {quoted(note.column)} has the same rows as one of another column.",
        "separation": "Some rows are told apart completely, so these are ridge coefficients, which have no intervals.",
    }
    return replace(note, message=messages.get(note.code, note.message))


def _in_each_group(study: Study) -> Brief:
    """The notes on groups that have no figure would name the smallest."""
    view = CoefficientsView(study)
    section = view.groups()
    caveats = [note for note in section.caveats if note.code != "group-not-fitted"]
    if unfitted := len(view.by_group().groups) - len(view.by_group().fitted):
        caveats.append(
            Note("group-not-fitted", f"No figure could be given for {counted(unfitted, 'group')}.", severity="warning")
        )
    names_rows = study.roles()[view.by_group().column] == "identifier" and not study[BRIEFING_SHOWS_ROWS]
    withheld = "Its groups are identifiers, which this briefing does not allow." if names_rows else _withheld(view)
    return brief(section, caveats=caveats, withheld=withheld)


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
    Finding(
        "predictions",
        "The highest predictions",
        lambda study: brief(CoefficientsView(study).predictions()),
        place=65,
        personal=True,
    ),
    Finding("what-if", "What if", lambda study: brief(CoefficientsView(study).what_if()), place=66, personal=True),
    Finding("equation", "The whole equation", _equation, place=130),
)
