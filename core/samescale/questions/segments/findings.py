"""What a briefing says of segments."""

from dataclasses import replace

from samescale.display import charts, palette, wording
from samescale.display.brief import Brief, Verdict, brief, first_sentence
from samescale.display.numbers import ABSENT, capitalised, share
from samescale.display.section import Grid
from samescale.display.verdict_thresholds import due_to_units, scale_first_advice, verdict_for_share
from samescale.notes import Note
from samescale.questions.segments import cards_section
from samescale.questions.segments.names import named_settings
from samescale.questions.segments.segment_count import NO_STRUCTURE
from samescale.questions.segments.view import SegmentsView
from samescale.scaling.treatment import is_raw
from samescale.study.finding import Decision, Finding, always
from samescale.study.settings import BRIEFING_SHOWS_ROWS
from samescale.study.study import Study

# The means of a smaller segment come too close to showing its members.
FEWEST_MEMBERS = 5
_MOST_CARD_COLUMNS = 4
# Five other starts do not show the most that chance can move.
_CHANCE_ALLOWANCE = 1.25
# The briefing's table has means and no centres, and says in its title which columns it has.
_ABOUT_THE_CARDS_ALONE = ("geometric-centre", "reshaped-centre", "filled-centre", "columns-hidden")


def _movement(study: Study) -> Brief:
    """Movement that another random start gives too is no effect of scaling."""
    view = SegmentsView(study)
    noun = view.dataset.noun
    section = view.comparison()
    moved = len(view.movement().moved) / len(view.dataset)
    by_chance = 1 - min(view.stability())
    shares = {
        "With another scaler" if not is_raw(view.against.scaler) else "With scaling": (
            moved,
            palette.hue(view.scaling.scaler),
        ),
        "By chance alone": (by_chance, palette.RAW),
    }
    chart = charts.compared_shares(f"{capitalised(noun)} that land in another segment", f"Share of {noun}", shares)
    # What was done comes first, or the segments are taken for ones that the reader already has.
    title = brief(section).short_title
    ways = "with scaling and without" if is_raw(view.against.scaler) else "once with each scaler"
    method = f"We sorted the {noun} into {len(view.names())} new segments of similar ones, {ways}."
    found = brief(
        section,
        title=title,
        headline=f"{method} {section.headline.removeprefix(first_sentence(section.headline)).strip()}".strip(),
        exhibits=[chart],
        support=["“By chance alone” is the most that move when the sorting is simply run again."],
        caveats=[_for_a_slide(note) for note in section.caveats if note.code != "unstable"],
    )
    if not is_raw(view.against.scaler):  # two scalers compared say nothing of whether to scale
        return found
    change = verdict_for_share(moved)
    evidence = section.headline
    if 0 < moved <= _CHANCE_ALLOWANCE * by_chance:
        change = "unclear" if change == "yes" else "no"
        evidence = f"{first_sentence(evidence)} Chance alone can move {share(by_chance)}."
    change = due_to_units(change, view.dataset, view.scaling)
    reason = f"{wording.scaling_phrase(view.scaling)} moves {share(moved)} of the {noun} to another segment"
    return replace(
        found,
        verdict=Verdict("Segments", "who is in each segment", change, evidence, reason if change == "yes" else ""),
        advice=scale_first_advice(view.dataset, view.scaling) if change == "yes" else {},
        says_nothing=change != "yes",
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
    rows = []
    for place, (name, size) in enumerate(zip(view.names(), sizes, strict=True)):
        if size < FEWEST_MEMBERS and not view.study[BRIEFING_SHOWS_ROWS]:
            traits = "Too few rows to describe without showing them"
            means = [ABSENT] * len(columns)
        else:
            traits = capitalised(cards_section.traits(dataset, members, place))
            means = [cards_section.member_value(dataset, column, members.means[column][place]) for column in columns]
        rows.append((name, traits, f"{size:,} ({share(size / len(dataset))})", *means))
    title = "Each segment's averages"
    if len(columns) < len(dataset.features):
        title += f", in {len(columns)} of the {len(dataset.features):,} columns"
    return Grid(title, ("Segment", "What sets it apart", capitalised(dataset.noun), *columns), rows, text_columns=2)


def _how_many(study: Study) -> Brief:
    return brief(SegmentsView(study).how_many())


_DECISION = Decision("segments", "Segments", "segments")
FINDINGS = (
    Finding("segments", "Who changes segment", _movement, place=30, usual=always, decision=_DECISION),
    Finding("cards", "Who is in each segment", _members, place=40, usual=lambda study: bool(named_settings(study))),
    Finding("k", "How many segments there are", _how_many, place=140),
    Finding("new-row", "Where a new row belongs", lambda study: brief(SegmentsView(study).new_row()), place=145),
)
