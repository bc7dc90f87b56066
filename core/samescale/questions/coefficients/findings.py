"""What a briefing says of the coefficients."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from samescale.display import wording
from samescale.display.brief import FEWEST_TO_SHOW, Brief, Exhibit, brief
from samescale.display.numbers import ABSENT, capitalised
from samescale.display.section import Figure, Grid
from samescale.equation.held_out import HeldOut
from samescale.notes import Note, counted, listed, quoted
from samescale.questions.coefficients.ranking.effects import Effect
from samescale.questions.coefficients.ranking.headline import adjusted
from samescale.questions.coefficients.ranking.section import to_draw
from samescale.questions.coefficients.ranking.tables import effects_grid, ranked_chart
from samescale.questions.coefficients.ranking.under_scaling import what_scaling_changes
from samescale.questions.coefficients.view import CoefficientsView
from samescale.study.finding import Decision, Finding, has_target
from samescale.study.settings import BRIEFING_SHOWS_ROWS
from samescale.study.study import Study

_MOST_EFFECTS = 6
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
    beneath = further.pop("other way", "") if title and effect.is_opposite_alone else ""
    beneath = beneath if title else further.pop("allowance", "")
    needs_no_proviso = title and effect.clear and not effect.doubted_by and result.dataset.row_weights is None
    finds_no_link = not (headline.stands_out or result.is_told_apart)
    figures = [_figure(own) for own in drawn[:3] if own in solid] if title else []
    if finds_no_link and not view.padding():
        figures = _what_was_tried(view)
    found = brief(
        section,
        title=title,
        caption=adjusted(effect) if needs_no_proviso else "",
        exhibits=[_effects(drawn, solid) if drawn else _every_figure(view)] if not view.padding() else [],
        support=[beneath, support],
        caveats=caveats,
        method=[*further.values(), *section.method],
        says_nothing=finds_no_link or view.padding() is not None,
        pictured=has_a_figure,
        withheld=_withheld(view),
        finding=_finding(view) if title else "",
        figures=figures,
        used=_used(view),
    )
    if title and effect.kind == "quantity" and (bend := view.bend()) and bend.shape == "reverses":
        # No title may give a figure that misleads.
        title = f"The link between {effect.name} and {effect.outcome.name} changes direction"
        caveats = [note for note in caveats if note.code != "relation-reverses"]
        kept: dict[str, Any] = {"method": found.method, "verdict": found.verdict, "used": found.used}
        return brief(view.curve(), title=title, caveats=caveats, figures=found.figures[1:], **kept)
    return found


def _finding(view: CoefficientsView) -> str:
    """Where a column was asked about, it need not be the strongest."""
    names = list(dict.fromkeys(own.name for own in view.ranking.lines))[:3]
    if view.headline().asked or not names:
        return ""
    then = f", then with {listed(names[1:])}" if names[1:] else ""
    outcome = view.ranking.outcome
    return f"{capitalised(outcome.name)} {'go' if outcome.verb == 'are' else 'goes'} most with {names[0]}{then}"


def _figure(effect: Effect) -> Figure:
    """For a quantity, over the span of its bar, so that the figures can be compared."""
    clause = effect.clause
    if effect.span.label != effect.label:
        clause = f"as {effect.name} goes from {effect.span.label.removeprefix(f'{effect.column}: ')}"
    return Figure(f"in {effect.outcome.name}, {clause}", effect.outcome.signed(effect.span.size))


def _what_was_tried(view: CoefficientsView) -> list[Figure]:
    """Where no link stands out, how hard it was looked for is what there is to say."""
    result, checked = view.result(), view.checked()
    tried = f"tried against {view.target.name}, over {result.rows:,} {result.dataset.noun}"
    figures = [Figure(tried, counted(len(result.names), "column"))]
    if isinstance(checked, HeldOut):
        meaning = (
            f"is their score on unseen {result.dataset.noun}. {wording.plain_metric(result.metric, view.target.name)}"
        )
        figures.append(Figure(meaning, wording.score_text(checked.score, result.metric)))
    return figures


def _used(view: CoefficientsView) -> dict[str, str]:
    result = view.result()
    form = capitalised(result.form.named_for(classes=result.classes))
    weights = "" if result.dataset.row_weights is None else ", each with its weight"
    return {
        "Equation": f"{form} regression of {view.target.name} on {listed(result.names, 12)}, over {result.rows:,} "
        f"{result.dataset.noun} that have all of them{weights}. Each figure holds the other columns constant."
    }


def _every_figure(view: CoefficientsView) -> Grid:
    """The first few, but for levels so rare that a figure would all but show a row."""
    ranking = view.ranking
    grid = effects_grid(ranking, view.headline().subject, fewest=FEWEST_TO_SHOW)
    kept = [0, 1, 2] if ranking.result.form.penalised else [0, 2, 3]
    header, *rows = ([row[place] for place in kept] for row in (grid.header, *grid.rows[:_MOST_EFFECTS]))
    return Grid("", header, rows, 2)


def _along_its_range(study: Study) -> Brief:
    view = CoefficientsView(study)
    headline, bend = view.headline(), view.bend()
    # Where it reverses, the first slide has this very chart.
    adds_nothing = not (headline.stands_out or headline.asked) or bend is None or bend.shape == "reverses"
    return brief(view.curve(), says_nothing=adds_nothing or view.padding() is not None, used=_used(view))


def _under_scaling(study: Study) -> Brief:
    view = CoefficientsView(study)
    lines = [own for own in view.ranking.lines if own.kind == "quantity" or own.rows >= FEWEST_TO_SHOW]
    section = what_scaling_changes(view.ranking, lines[:_MOST_EFFECTS])
    return brief(section, says_nothing=not lines or view.padding() is not None, used=_used(view))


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
    found, effect = view.by_group(), view.headline().subject
    differs = found.gap is not None and found.gap.clear
    title = f"The link between {effect.name} and {effect.outcome.name} differs by {found.column}" if differs else ""
    headline = section.headline.removeprefix(f"Yes, it differs by {found.column}. ")
    shared: dict[str, Any] = {"caveats": caveats, "withheld": withheld, "used": _used(view)}
    return brief(section, headline=headline, title=title, says_nothing=not differs, **shared)


def _equation(study: Study) -> Brief:
    view = CoefficientsView(study)
    section = view.equation(fewest=FEWEST_TO_SHOW)
    support = f"{wording.METRIC_MEANINGS[view.result().metric]} The equation itself is in the notes."
    method = [" ".join(section["original"].text.split()), *section.method]
    return brief(section, exhibits=[_every_figure(view)], support=[support], method=method, used=_used(view))


_DECISION = Decision(
    "coefficients", "Effects in real units", "Choose a target to see what goes with it, in real units."
)
FINDINGS = (
    Finding("coefficients", "Effects in real units", _in_real_units, applies=has_target, decision=_DECISION),
    Finding("effect-shape", "One effect along its range", _along_its_range),
    Finding("effect-groups", "One effect in each group", _in_each_group),
    Finding(
        "predictions",
        "The highest predictions",
        lambda study: brief(CoefficientsView(study).predictions()),
        personal=True,
    ),
    Finding("what-if", "What if", lambda study: brief(CoefficientsView(study).what_if()), personal=True),
    Finding("effects-scaling", "What scaling changes", _under_scaling),
    Finding("equation", "The whole equation", _equation),
)
