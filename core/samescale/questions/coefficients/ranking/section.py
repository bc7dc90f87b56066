"""The Coefficients page's first finding: what goes with the target and how much, and how that was converted."""

from collections.abc import Sequence
from dataclasses import replace

from samescale.display import wording
from samescale.display.numbers import number
from samescale.display.section import Block, Change, Section, Text, Verdict
from samescale.equation.held_out import HeldOut
from samescale.notes import Note, listed, quoted
from samescale.preparing.guesses.likely_dependence import DependenceSearch
from samescale.questions.coefficients.ranking import caveats, interval_notes
from samescale.questions.coefficients.ranking.conversion import conversion
from samescale.questions.coefficients.ranking.effects import Effect
from samescale.questions.coefficients.ranking.headline import Headline, headline_sentences
from samescale.questions.coefficients.ranking.ranked import RankedEffects
from samescale.questions.coefficients.ranking.tables import effects_grid, in_order, ranked_chart

_MOST_BARS = 8


def in_real_units(
    ranking: RankedEffects,
    headline: Headline,
    checked: HeldOut | Note | None,
    search: DependenceSearch,
    doubts: Sequence[Note] = (),
) -> Section:
    """`doubts` are what the closer looks found against the headline's figure."""
    result, subject = ranking.result, headline.subject
    drawn, solid = to_draw(ranking, headline, _MOST_BARS)
    lead: list[Block] = [ranked_chart(drawn, solid)] if drawn else []
    lines = {
        "rest": _the_rest(ranking, drawn),
        "other way": _the_other_way(ranking, subject) if headline.stands_out or headline.asked else "",
    }
    lead += [Text(line, name=name) for name, line in lines.items() if line]
    if converted := next((own for own in in_order(ranking, subject) if _can_be_converted(own)), None):
        lead += conversion(converted)
    if allowance := interval_notes.allowance(subject):
        lead.append(Text(allowance, name="allowance"))
    notes = [
        *caveats.left_out_notes(ranking),
        *caveats.too_good_notes(ranking.lines[:_MOST_BARS]),
        *interval_notes.ignored_dependence(result, search),
        *doubts,
        *(caveats.overlap_note(subject) if headline.stands_out or headline.asked else []),
        *_as_they_bear_on(subject),
        *(caveats.blank_note(subject) if subject.kind == "blank" else caveats.dropped_rows_note(ranking)),
        *caveats.disagreement_notes(ranking, drawn, subject),
        *_general_notes(ranking, subject),
    ]
    first, rest = headline_sentences(ranking, headline, checked)
    giveaways = [note.message for note in (*result.dataset.plan.notes, *notes) if _explains_a_giveaway(note)]
    if giveaways and not (headline.stands_out or headline.asked):  # or it would seem that nothing goes with the target
        first = " ".join([*dict.fromkeys(giveaways), first])
    if weighted := next((note for note in notes if note.code == "weighted"), None):
        first = f"{weighted.message} {first}"
    if padded := next((note for note in doubts if note.code == "padded"), None):
        first, rest = f"{padded.message} No figure here can be trusted.", ""
    # A figure that misleads is never given without what is wrong with it.
    reversal = next((note.message for note in doubts if note.code == "relation-reverses"), "")
    change: Change = "no" if result.same_under_any_scaler else "unclear"
    return Section(
        f"{first} {rest}".strip(),
        lead,
        [effects_grid(ranking, subject)],
        notes,
        _method(ranking, search),
        Verdict("the effects", change, reversal or first, counts=change == "no"),
    )


def to_draw(ranking: RankedEffects, headline: Headline, most: int) -> tuple[list[Effect], list[Effect]]:
    """The bars, and those of them that are clear. A column that was asked about comes first, with all its levels."""
    if ranking.result.is_told_apart:
        return [], []
    own = ranking.coded_like(headline.subject) if headline.asked else []
    own = [effect for effect in own if not effect.no_effect_because]
    solid = [effect for effect in own if effect.clear]
    own = sorted(own, key=lambda effect: (effect not in solid, -abs(effect.span.size)))[: 2 * most]
    lines = [line for line in ranking.lines if not (own and line.source is own[0].source)]
    return [*own, *lines[: max(most - len(own), 0)]], [*solid, *lines]


def _can_be_converted(effect: Effect) -> bool:
    ruler = effect.result.ruler.columns[effect.place]
    is_linear = ruler.treatment.method.linear and bool(ruler.slope)
    return effect.kind == "quantity" and is_linear and not effect.result.made_of(effect.column)


def _explains_a_giveaway(note: Note) -> bool:
    return note.code == "restates-target" or (note.code == "giveaway" and bool(note.left_out))


def _the_rest(ranking: RankedEffects, drawn: Sequence[Effect]) -> str:
    shown = {effect.name for effect in drawn}
    rest = {
        "Clear, but smaller": ranking.lines,
        f"Could be chance, among {ranking.evidence.tried:,} figures": [
            own for own in ranking.unclear if own.detectable and not own.doubted_by
        ],
        "No clear link": [own for own in ranking.unclear if not own.detectable or own.doubted_by],
    }
    names = {heading: [own.name for own in effects if own.name not in shown] for heading, effects in rest.items()}
    return " ".join(f"{heading}: {listed(own, 8)}." for heading, own in names.items() if own and drawn)


def _the_other_way(ranking: RankedEffects, effect: Effect) -> str:
    """Across the key's levels where the headline is within them, or the reverse."""
    evidence, outcome = ranking.evidence, ranking.outcome
    key = evidence.shared.model.key
    is_within = key in effect.result.names
    other = evidence.across if is_within else evidence.within
    if other is None or effect.no_effect_because or effect.column == key or effect.kind in ("bands", "blank"):
        return ""
    change = effect.change_in(other)
    if change is None:
        return (
            "" if is_within else f"{effect.name} does not vary by itself within each {key}, so it has no figure there."
        )
    size = f"about {outcome.change(change.size)}" if abs(change.size) > change.margin else "no detectable difference"
    way = f"With {key} not held constant" if is_within else f"Within the same {key}"
    span = outcome.interval(change.size, change.margin)
    return f"{way}, the figure for {effect.name} is {size}" + (f" ({span})." if span else ".")


def _as_they_bear_on(effect: Effect) -> list[Note]:
    """A doubt about other terms is no warning beside this one, whose own overlap is named separately."""
    notes, uneven = [], []
    for note in effect.result.notes:
        if note.code == "uneven-clusters" and note.column != effect.column:
            uneven.append(note.column)
        else:
            notes.append(replace(note, severity="info") if note.code == "high-vif" else note)
    message = (
        f"A few groups hold most of the variation in {quoted(*dict.fromkeys(uneven))}, so those intervals "
        "may be too narrow."
    )
    return notes + [Note("uneven-clusters", message)] * bool(uneven)


def _general_notes(ranking: RankedEffects, subject: Effect) -> list[Note]:
    message = "These are associations in this table. A larger coefficient does not show a stronger cause."
    notes = [Note("association", message)]
    if ranking.result.form.penalised:
        message = "Penalised coefficients are shrunk towards 0, change with the scaler and have no valid intervals."
        notes.append(Note("no-intervals", message, "Check the held-out score before quoting them."))
    if subject.result.model.straight_line:
        message = (
            f"The figure for {subject.name} comes from a straight line through the chance, as a logistic "
            "equation cannot "
            "give it here. The predictions and the what-if use the logistic one."
        )
        notes.append(Note("straight-line", message))
    return notes


def _method(ranking: RankedEffects, search: DependenceSearch) -> list[str]:
    result, shared = ranking.result, ranking.evidence.shared
    rows = f"{result.rows:,} rows" + ("" if result.dataset.row_weights is None else ", each with its weight")
    lines = [
        f"The model is {result.form.named_for(classes=result.classes)} regression on {rows}. No gap is filled. "
        f"Each coefficient holds the other columns constant, out of {listed(result.names, 40)}.",
        "A quantity's bar runs from about its lower quartile to about its upper one, so that bars can be compared."
        + f" Those are the quartiles within each {shared.model.key}." * (ranking.evidence.within is not None),
        "A slope per unit is the scaled slope divided by the column's spread, and the intercept loses slope × centre "
        "for each column. A logged column is given per doubling.",
    ]
    if ranking.outcome.chance:
        lines.append(
            "A change in chance is in percentage points. Every row is predicted before and after the change, "
            "and the differences are averaged."
        )
    if (penalty := result.scaled.penalty) is not None:
        how = "as you set it" if penalty == shared.model.penalty else "chosen by cross-validation for this scaler"
        lines.append(
            f"The penalty is {number(penalty)}, {how}. It is scikit-learn's {'1/C' if result.classes else 'alpha'}."
        )
    else:
        lines.append(interval_notes.interval_method(result, search))
        lines.append(
            f"A link is clear if it is beyond what chance gives among all {ranking.evidence.tried:,} figures tried."
        )
    return [*lines, wording.scaling_method(result.dataset, shared.scaling)]
