"""What a briefing says of segments."""

from dataclasses import replace

from samescale.display import charts, palette, wording
from samescale.display.brief import FEWEST_TO_SHOW, Brief, brief
from samescale.display.numbers import capitalised, share
from samescale.display.section import Figure
from samescale.display.verdict_thresholds import scale_first_advice
from samescale.notes import Note, counted, listed
from samescale.questions.segments import cards_section
from samescale.questions.segments.segment_count import NO_STRUCTURE
from samescale.questions.segments.settings import COMPARED_WITH, TAB
from samescale.questions.segments.view import SegmentsView
from samescale.study.finding import Decision, Finding
from samescale.study.settings import BRIEFING_SHOWS_ROWS
from samescale.study.study import Study


def _movement(study: Study) -> Brief:
    view = SegmentsView(study)
    noun = view.dataset.noun
    section = view.comparison()
    steadiness = view.steadiness()
    shares = {
        "With scaling" if steadiness.verdict else "With another scaler": (
            steadiness.moved,
            palette.hue(view.scaling.scaler),
        ),
        "By chance alone": (steadiness.by_chance, palette.RAW),
    }
    chart = charts.compared_shares(f"{capitalised(noun)} that land in another segment", f"Share of {noun}", shares)
    # Or the segments are taken for ones that the reader already has.
    ways = "with scaling and without" if steadiness.verdict else "once with each scaler"
    done = f"We sorted the {noun} into {len(view.names())} new segments of similar ones, {ways}."
    matters = steadiness.verdict is not None and steadiness.verdict.change == "yes"
    return brief(
        section,
        exhibits=[chart],
        support=[done, "“By chance alone” is the most that move when the sorting is simply run again."],
        caveats=[_for_a_slide(note) for note in section.caveats if note.code != "unstable"],
        advice=scale_first_advice(view.dataset, view.scaling) if matters else {},
        says_nothing=not matters,
        figures=[Figure(f"of the {noun} land in another segment without scaling", share(steadiness.moved))]
        if steadiness.verdict and not steadiness.within_chance
        else [],
        used=_used(view),
    )


def _for_a_slide(note: Note) -> Note:
    """Digits lost in converting back move nobody to another segment, so that warning goes to the notes."""
    return replace(note, severity="info") if note.code == "small-values-lost" else note


def _members(study: Study) -> Brief:
    view = SegmentsView(study)
    fewest_shown = 0 if study[BRIEFING_SHOWS_ROWS] else FEWEST_TO_SHOW
    section, portrait = view.cards(fewest_shown), view.portrait(fewest_shown)
    caveats = list(section.caveats)
    if view.silhouettes_by_k().get(len(view.names()), 1.0) < NO_STRUCTURE:
        message = "The segments overlap a lot, so they are convenient cuts more than natural groups."
        caveats.append(Note("weak-segments", message, severity="warning"))
    small = int((portrait.found.sizes < fewest_shown).sum())
    support = [f"No figures are given for {counted(small, 'segment')} of under {fewest_shown} rows."] if small else []
    dataset, place, count = view.dataset, cards_section.leading_segment(portrait), len(portrait.names)
    finding = f"Of {count} segments, “{portrait.names[place]}” has {cards_section.shares_of(portrait, place)}"
    order = sorted(range(count), key=lambda own: (own != place, -portrait.shares[own]))
    figures = [Figure(f"of the {dataset.noun}: {portrait.names[own]}", share(portrait.shares[own])) for own in order]
    return brief(
        section,
        caveats=caveats,
        support=support,
        finding=finding,
        figures=figures,
        used=_used(view),
    )


def _traits(study: Study) -> Brief:
    view = SegmentsView(study)
    portrait = view.portrait(0 if study[BRIEFING_SHOWS_ROWS] else FEWEST_TO_SHOW)
    traits = cards_section.most_telling(portrait)
    names = list(dict.fromkeys(trait.name for trait in traits if trait.shapes))[:2]
    support = "A typical value is the median. A share is that of the segment's members."
    grid = cards_section.side_by_side(portrait, traits)
    return Brief(f"The segments differ most in {listed(names)}.", [grid], [support], used=_used(view))


def _used(view: SegmentsView) -> dict[str, str]:
    columns = wording.columns_on_one_scale(view.dataset, view.scaling)
    return {"Segments": f"{len(view.names())} groups of similar {view.dataset.noun}, found by k-means on {columns}."}


def _how_many(study: Study) -> Brief:
    return brief(SegmentsView(study).how_many())


_DECISION = Decision("segments", "Segments", opens_with=COMPARED_WITH.set_to("none") | TAB.set_to("segments"))
FINDINGS = (
    Finding("segments", "Who changes segment", _movement, decision=_DECISION),
    Finding("cards", "Who is in each segment", _members),
    Finding("segment-traits", "What sets the segments apart", _traits),
    Finding("k", "How many segments there are", _how_many),
    Finding("new-row", "Where a new row belongs", lambda study: brief(SegmentsView(study).new_row())),
)
