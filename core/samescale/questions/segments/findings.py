"""What a briefing says of segments."""

from dataclasses import replace

from samescale.display import charts, palette, wording
from samescale.display.brief import Brief, Verdict, brief
from samescale.display.numbers import ABSENT, capitalised, number, share
from samescale.display.section import Chart, Figure, Grid
from samescale.display.verdict_thresholds import scale_first_advice, verdict_for_share
from samescale.notes import Note
from samescale.questions.segments import cards_section
from samescale.questions.segments.segment_count import NO_STRUCTURE
from samescale.questions.segments.view import SegmentsView
from samescale.scaling.treatment import is_raw
from samescale.study.finding import Finding, always
from samescale.study.settings import BRIEFING_SHOWS_ROWS
from samescale.study.study import Study

# The means of a smaller segment come too close to showing its members.
FEWEST_MEMBERS = 5
_MOST_CARD_COLUMNS = 4
# The briefing's table has means and no centres, and says in its title which columns it has.
_ABOUT_THE_CARDS_ALONE = ("geometric-centre", "reshaped-centre", "filled-centre", "columns-hidden")


def _movement(study: Study) -> Brief:
    """The scatter plots show rows, so unless those are allowed it has bars instead."""
    view = SegmentsView(study)
    section = view.comparison()
    found = brief(section)
    if not study[BRIEFING_SHOWS_ROWS]:
        support = f"Segments are groups of similar rows, found from a random start. {section['stability'].text}"
        found = replace(found, exhibits=_share_bars(view), support=[support])
    if not is_raw(view.against.scaler):  # two scalers compared say nothing of whether to scale
        return found
    verdict = _verdict(view)
    if verdict.change != "yes":
        return replace(found, verdict=verdict)
    movement = view.movement()
    done = "scaled and weighted" if view.scaling.weighted else "scaled"
    part = share(len(movement.moved) / len(movement.other))
    figure = Figure(f"of rows land in another segment once the columns are {done}", part)
    advice = scale_first_advice(movement.separating_shares["other"], view.scaling)
    return replace(found, verdict=verdict, figures=[figure], advice=advice)


def _share_bars(view: SegmentsView) -> list[Chart]:
    scalers = view.against.scaler, view.scaling.scaler
    titles = ["Unscaled" if is_raw(scaler) else f"Scaled: {wording.scaler_label(scaler)}" for scaler in scalers]
    colours = [palette.hue(scaler) for scaler in scalers]
    return charts.share_bars(view.movement().separating_shares, titles, colours, "Share of what separates the segments")


def _verdict(view: SegmentsView) -> Verdict:
    """Movement that another random start gives too is no effect of scaling."""
    moved = len(view.movement().moved)
    rows = len(view.dataset)
    change = verdict_for_share(moved / rows)
    evidence = (
        f"{moved:,} of {rows:,} rows ({share(moved / rows)}) {'moves' if moved == 1 else 'move'} to another segment."
    )
    if not moved:
        evidence = "No row moves to another segment."
    elif moved / rows <= 1 - min(view.stability()):
        change = "unclear" if change == "yes" else "no"
        evidence += " Another random start can move as many."
    return Verdict("Segments", "who is in each segment", change, evidence, weighted=view.scaling.weighted)


def _members(study: Study) -> Brief:
    view = SegmentsView(study)
    section = view.cards()
    caveats = [note for note in section.caveats if note.code not in _ABOUT_THE_CARDS_ALONE]
    if (score := view.silhouettes_by_k().get(len(view.names()), 1.0)) < NO_STRUCTURE:
        message = (
            f"The segments overlap a lot (silhouette {number(round(score, 2))}), "
            "so they are convenient cuts more than natural groups."
        )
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
    return Grid(title, ("Segment", "What sets it apart", "Rows", *columns), rows, text_columns=2)


def _how_many(study: Study) -> Brief:
    return brief(SegmentsView(study).how_many())


FINDINGS = (
    Finding("segments", "Who changes segment", _movement, place=30, usual=always),
    Finding("cards", "Who is in each segment", _members, place=40, usual=always),
    Finding("k", "How many segments there are", _how_many, place=140),
)
