"""What a briefing says of segments."""

import pandas as pd

from samescale.display import charts, palette, wording
from samescale.display.brief import Brief, Verdict, brief
from samescale.display.numbers import capitalised, number, share
from samescale.display.section import Figure, Grid, Section
from samescale.display.verdicts import change_for, scale_first_advice
from samescale.notes import Note
from samescale.preparing.dataset import Dataset
from samescale.questions.segments import cards_section
from samescale.questions.segments.analysis import Segmentation
from samescale.questions.segments.checks import NO_STRUCTURE, Members, Movement
from samescale.scaling.treatment import Scaling

# The means of a smaller segment come too close to showing its members.
FEWEST_MEMBERS = 5
_MOST_CARD_COLUMNS = 4


def segments(
    section: Section, movement: Movement, steadiness: list[float], sides: tuple[Scaling, Scaling], *, with_rows: bool
) -> Brief:
    """`sides` are the other scaling and the analyst's own. The scatter plots show rows, so they need `with_rows`."""
    labels = [wording.scaler_label(side.scaler) for side in sides]
    titles = ["Unscaled" if label == "raw" else f"Scaled: {label}" for label in labels]
    colours = [palette.hue(side.scaler) for side in sides]
    bars = charts.share_bars(movement.deciding, titles, colours, "Share of what separates the segments")
    moved, rows, whole = len(movement.moved), len(movement.other), brief(section)
    steady = whole.support[0]
    support = "Segments are groups of similar rows, found from a random start. " + steady
    shown = {} if with_rows else {"exhibits": bars, "support": [support]}
    if labels[0] != "raw":
        return brief(section, **shown)
    change, part = change_for(moved / rows), share(moved / rows)
    evidence = f"{moved:,} of {rows:,} rows ({part}) {'moves' if moved == 1 else 'move'} to another segment."
    if not moved:
        evidence = "No row moves to another segment."
    elif moved / rows <= 1 - min(steadiness):
        change, evidence = "unclear" if change == "yes" else "no", f"{evidence} Another random start can move as many."
    weighted = sides[1].weighted
    figure = Figure(f"of rows land in another segment once the columns are scaled{' and weighted' * weighted}", part)
    return brief(
        section,
        verdict=Verdict("Segments", "who is in each segment", change, evidence, weighted=weighted),
        figures=[figure] * (change == "yes"),
        advice=scale_first_advice(movement.deciding["other"], sides[1]) * (change == "yes"),
        **shown,
    )


def cards(
    section: Section,
    dataset: Dataset,
    found: Segmentation,
    members: Members,
    names: list[str],
    silhouettes: pd.Series,
    *,
    with_rows: bool,
) -> Brief:
    ranked = members.standing.abs().mul(found.sizes, axis="index").sum().nlargest(_MOST_CARD_COLUMNS).index
    telling = list(dict.fromkeys([*cards_section.distinguishing_columns(members, 0), *ranked]))[
        :_MOST_CARD_COLUMNS
    ]  # the headline's first
    columns, rows = [name for name in members.means.columns if name in telling], []
    for place, (name, size) in enumerate(zip(names, found.sizes, strict=True)):
        cells = [capitalised(cards_section.traits(dataset, members, place))]
        cells += [f"{size:,} ({share(size / len(dataset))})"]
        cells += [cards_section.member_value(dataset, column, members.means[column][place]) for column in columns]
        if size < FEWEST_MEMBERS and not with_rows:
            cells = ["Too few rows to describe without showing them", cells[1], *["–"] * len(columns)]
        rows.append((name, *cells))
    title = "Each segment's averages"
    if len(columns) < len(dataset.features):
        title += f", in {len(columns)} of the {len(dataset.features):,} columns"
    caveats = [note for note in section.caveats if not note.code.endswith(("-centre", "-hidden"))]
    if (score := silhouettes.get(len(names), 1.0)) < NO_STRUCTURE:
        message = (
            f"The segments overlap a lot (silhouette {number(round(score, 2))}), "
            "so they are convenient cuts more than natural groups."
        )
        caveats.append(Note("weak-segments", message, severity="warning"))
    grid = Grid(title, ("Segment", "What sets it apart", "Rows", *columns), rows, text_columns=2)
    return brief(section, exhibits=[grid], caveats=caveats)
