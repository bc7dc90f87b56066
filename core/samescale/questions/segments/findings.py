"""What a briefing says of segments."""

from dataclasses import replace

from samescale.display import charts, palette
from samescale.display.brief import FEWEST_TO_SHOW, Brief, brief
from samescale.display.numbers import ABSENT, capitalised, share
from samescale.display.section import Grid
from samescale.display.verdict_thresholds import scale_first_advice
from samescale.notes import Note
from samescale.questions.segments import cards_section
from samescale.questions.segments.names import named_sets
from samescale.questions.segments.segment_count import NO_STRUCTURE
from samescale.questions.segments.settings import COMPARED_WITH, MIX_OF
from samescale.questions.segments.view import SegmentsView
from samescale.study.finding import Decision, Finding, always
from samescale.study.settings import BRIEFING_SHOWS_ROWS
from samescale.study.study import Study

_MOST_CARD_COLUMNS = 4
# The briefing's table has means and no centres, and says in its title which columns it has.
_ABOUT_THE_CARDS_ALONE = ("geometric-centre", "reshaped-centre", "filled-centre", "columns-hidden")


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
    )


def _for_a_slide(note: Note) -> Note:
    """Digits lost in converting back move nobody to another segment, so that warning goes to the notes."""
    return replace(note, severity="info") if note.code == "small-values-lost" else note


def _members(study: Study) -> Brief:
    view = SegmentsView(study)
    section = view.cards()
    caveats = [note for note in section.caveats if note.code not in _ABOUT_THE_CARDS_ALONE]
    if view.silhouettes_by_k().get(len(view.names()), 1.0) < NO_STRUCTURE:
        message = "The segments overlap a lot, so they are convenient cuts more than natural groups."
        caveats.append(Note("weak-segments", message, severity="warning"))
    return brief(section, exhibits=[_averages(view)], caveats=caveats)


def _averages(view: SegmentsView) -> Grid:
    """In the columns that the headline names, and then those that most set the segments apart."""
    dataset = view.dataset
    members = view.members()
    sizes = view.segmentation().sizes
    ranked = members.z_scores.abs().mul(sizes, axis="index").sum().nlargest(_MOST_CARD_COLUMNS).index
    telling = list(dict.fromkeys([*cards_section.distinguishing_columns(members, 0), *ranked]))[:_MOST_CARD_COLUMNS]
    columns = [name for name in members.means.columns if name in telling]
    describing = [name for name in [view.study[MIX_OF]] if name]
    rows = []
    for place, (name, size) in enumerate(zip(view.names(), sizes, strict=True)):
        if size < FEWEST_TO_SHOW and not view.study[BRIEFING_SHOWS_ROWS]:
            traits = "Too few rows to describe without showing them"
            means = [ABSENT] * len([*columns, *describing])
        else:
            traits = capitalised(cards_section.traits(dataset, members, place))
            means = [cards_section.member_value(dataset, column, members.means[column][place]) for column in columns]
            means += [cards_section.mix(dataset, view.segmentation(), column, place) for column in describing]
        rows.append((name, traits, f"{size:,} ({share(size / len(dataset))})", *means))
    title = "Each segment's averages"
    if len(columns) < len(dataset.features):
        title += f", in {len(columns)} of the {len(dataset.features):,} columns"
    return Grid(
        title, ("Segment", "What sets it apart", capitalised(dataset.noun), *columns, *describing), rows, text_columns=2
    )


def _how_many(study: Study) -> Brief:
    return brief(SegmentsView(study).how_many())


_DECISION = Decision("segments", "Segments", "segments", opens_with=COMPARED_WITH.set_to("none"))
FINDINGS = (
    Finding("segments", "Who changes segment", _movement, place=30, usual=always, decision=_DECISION),
    Finding("cards", "Who is in each segment", _members, place=40, usual=lambda study: bool(named_sets(study))),
    Finding("k", "How many segments there are", _how_many, place=140),
    Finding("new-row", "Where a new row belongs", lambda study: brief(SegmentsView(study).new_row()), place=145),
)
