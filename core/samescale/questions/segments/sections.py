"""The Segments page's findings."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.arrays import Floats, Positions
from samescale.display import charts, palette, wording
from samescale.display.numbers import capitalised, number, scaled_number, share, with_unit
from samescale.display.section import Block, Chart, Grid, OfficeChart, Section, SideBySide, Text, Verdict
from samescale.display.template import on, slot, template, text_slot
from samescale.display.verdict_thresholds import deciding_columns
from samescale.display.wording import cell, row_cell
from samescale.notes import Note, counted, listed
from samescale.numerics.clustering import STARTS
from samescale.preparing.dataset import Dataset
from samescale.preparing.fits.segments import Segmentation
from samescale.preparing.marks import filled_marks
from samescale.preparing.new_row import far_value_notes
from samescale.preparing.rows.sampling import MOST_POINTS, rows_to_draw
from samescale.questions.segments.membership import OTHER_SEEDS, Movement, Steadiness
from samescale.questions.segments.segment_count import NO_STRUCTURE, cleanest
from samescale.reading.original import Original
from samescale.scaling.treatment import Scaling

_SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-right", "triangle-left"]
_MOST_MOVERS = 10
_SHORT_NAME = 13
_UNSTABLE = 0.9


def segment_names(usual: Sequence[str], chosen: Mapping[str, str]) -> list[str]:
    """`chosen` is keyed by "Segment 1" and so on. A name that two have keeps its number, so that they stay apart."""
    names = [chosen.get(f"Segment {n}", "").strip() or name for n, name in enumerate(usual, 1)]
    return [name if names.count(name) == 1 else f"{name} ({n})" for n, name in enumerate(names, 1)]


def _numbered(count: int) -> list[str]:
    return [f"Segment {number}" for number in range(1, count + 1)]


def method(dataset: Dataset, scaling: Scaling) -> list[str]:
    return [
        f"k-means on {listed((column.name for column in dataset.features), 12)}: the best of {STARTS} starts "
        f"(seed {dataset.plan.seed}). Segments are numbered from the largest.",
        wording.scaling_method(dataset, scaling),
    ]


def telling_axes(movement: Movement) -> list[str]:
    """In the table's order, so that they do not swap places as k changes."""
    across = movement.separating_shares["other"].idxmax()
    chosen = {across, *movement.separating_shares.sum(axis="columns").drop(across).nlargest(1).index}
    return [str(name) for name in movement.separating_shares.index if name in chosen]


def _changing_most(separating_shares: pd.DataFrame) -> list[str]:
    """The column, if there is one, whose share of what separates the segments differs most between the sides."""
    return list(map(str, (separating_shares["own"] - separating_shares["other"]).abs().nlargest(1).index))


def _not_drawn(movement: Movement, axes: list[str]) -> str:
    """Segments that a hidden column separates look muddled on the chart."""
    hidden = movement.separating_shares.drop(axes)
    if hidden.empty:
        return ""
    (name,) = _changing_most(hidden)
    before, after = (share(hidden[side][name]) for side in ("other", "own"))
    rest = f" and {counted(len(hidden) - 1, 'other column')} are" if len(hidden) > 1 else " is"
    text = f" {name}{rest} not drawn, so segments can overlap here."
    if before != after:
        text += f" The share of {name} in what separates them goes from {before} to {after}."
    return text


def comparison(
    original: Original,
    dataset: Dataset,
    found: Segmentation,
    movement: Movement,
    steadiness: Steadiness,
    scaling: Scaling,
    other: Scaling,
    names: list[str],
    axes: list[str],
) -> Section:
    """The segments under the `other` scaling against the analyst's own, and the rows that move."""
    own_label, other_label = (wording.scaler_label(side.scaler) for side in (scaling, other))
    moved = len(movement.moved)
    rows = f"{share(moved / len(dataset))} of the {dataset.noun}" if moved else f"no {dataset.one_noun}"
    verdict = None
    if judged := steadiness.verdict:
        headline = f"{capitalised(wording.scaling_phrase(scaling))} moves {rows} to another segment."
        stake = f"puts {moved:,} of {len(dataset):,} {dataset.noun} in another segment"
        if steadiness.within_chance:
            headline += f" That may not be its doing: chance alone can move {share(steadiness.by_chance)}."
        elif moved and not judged.softened and (deciding := deciding_columns(movement.separating_shares["other"])):
            headline += f" Without scaling, they are grouped {deciding}."
        headline += judged.remark
        verdict = Verdict("who is in each segment", judged.change, headline, stake, weighted=scaling.weighted)
    else:
        headline = f"Going from {other_label} to {own_label} moves {rows} to another segment."
    # The other side's segments are not the ones that were named.
    numbered = _numbered(len(movement.crossing))
    names = [*names, *numbered[len(names) :]]
    labels = found.labels.to_numpy()
    crossing = [
        (numbered[j], *(f"{count:,}" for count in counts)) for j, counts in enumerate(movement.crossing.to_numpy())
    ]
    details = [Grid(f"Rows by {other_label} segment (down) and {own_label} segment (across)", ("", *names), crossing)]
    if moved:
        shown = [*axes, *_changing_most(movement.separating_shares.drop(axes)), *scaling.weights]
        headings = capitalised(other_label), capitalised(own_label)
        details.append(_movers(original, dataset, movement, labels, list(dict.fromkeys(shown)), names, headings))
    legend = _not_drawn(movement, axes)
    if len(dataset) > MOST_POINTS:
        legend += " A seeded sample of rows is drawn."
    legend += wording.undrawn_rows(dataset, axes)
    recorded = ~np.any([dataset.feature(name).lacks(dataset.shuffled) for name in axes], axis=0)
    drawn = rows_to_draw([dataset.feature(name).values for name in axes], dataset.shuffled[recorded])
    plots = []
    if len(drawn):
        plots.append(_scatter(dataset, drawn, capitalised(other_label), movement.other, axes, numbered).named("other"))
        plots.append(_scatter(dataset, drawn, f"Scaled: {own_label}", labels, axes, names).named("own"))
    lead: list[Block] = [SideBySide(plots, name="exhibit"), Text(_staying(1 - steadiness.by_chance), name="stability")]
    if legend:
        lead.append(Text(legend.strip(), name="legend"))
    return Section(
        headline,
        lead,
        [SideBySide(details)],
        _caveats(dataset, found, 1 - steadiness.by_chance),
        [
            *method(dataset, scaling),
            "The two sets of segments are first matched so that as many rows as possible stay put.",
        ],
        verdict,
    )


def _staying(least_staying: float) -> str:
    staying = "every row stays"
    if least_staying < 1:
        staying = f"at least {share(np.floor(least_staying * 100) / 100)} of rows stay"
    return f"From {OTHER_SEEDS} other random starts, {staying} in the same scaled segment."


def _caveats(dataset: Dataset, found: Segmentation, least_staying: float) -> list[Note]:
    caveats = wording.own_notes(dataset, found.notes)
    if least_staying < _UNSTABLE:
        message = "These segments depend on the random start, so some of the movement is chance."
        caveats.append(Note("unstable", message, "Try another k.", "warning"))
    if (smallest := int(found.sizes.min())) < 0.02 * len(dataset):
        message = f"The smallest segment has only {counted(smallest, 'row')}, so it may only hold extreme values."
        caveats.append(Note("tiny-segment", message, "A log first would pull them in."))
    return caveats


def _movers(
    original: Original,
    dataset: Dataset,
    movement: Movement,
    labels: Positions,
    columns: list[str],
    names: list[str],
    sides: tuple[str, str],
) -> Grid:
    """The first few on the page, and all of them in the download."""
    shown = movement.moved[:_MOST_MOVERS]
    numbered, named = (np.array(side, dtype=object) for side in (_numbered(len(names)), names))
    rows = [
        (
            label,
            numbered[movement.other[row]],
            names[labels[row]],
            *(row_cell(dataset, name, row) for name in columns),
        )
        for row, label in zip(shown, dataset.labels(shown), strict=True)
    ]

    def all_rows() -> pd.DataFrame:
        change = pd.DataFrame({"From": numbered[movement.other[movement.moved]], "To": named[labels[movement.moved]]})
        cells = original.with_results(filled_marks(dataset, movement.moved))
        return pd.concat([change, cells.reset_index(drop=True)], axis="columns")

    title = "Who moves" + (
        f": the first {len(shown)} of {len(movement.moved):,}" if len(shown) < len(movement.moved) else ""
    )
    return Grid(title, (dataset.label_column or "Row", *sides, *columns), rows, 3, all_rows, name="movers")


def _scatter(
    dataset: Dataset, drawn: Positions, title: str, labels: Positions, axes: list[str], names: list[str]
) -> Chart:
    x, y = (dataset.feature(name).values for name in (axes * 2)[:2])
    rows = pd.DataFrame({"x": x[drawn], "y": y[drawn], "segment": np.array(names)[labels[drawn]]})
    cells = [[f"{name} {cell(dataset, name, value)}" for value in dataset.feature(name).values[drawn]] for name in axes]
    rows["tip"] = [f"{segment}: {', '.join(values)}" for segment, *values in zip(rows["segment"], *cells, strict=True)]
    across, up = (with_unit(name, dataset.unit(name)) for name in (axes * 2)[:2])
    description = f"{title}: rows by {across} and {up}, marked by segment."
    looks = {"hues": list(palette.SEGMENTS[: len(names)]), "shapes": _SHAPES[: len(names)]}
    return _points(max(map(len, names)) > _SHORT_NAME).fill(
        title,
        description,
        rows.assign(colour=np.array(palette.SEGMENTS)[labels[drawn]]),
        390,
        OfficeChart("points", across, up),
        across=across,
        up=up,
        names=names,
        **looks,
    )


@template
def _points(long_names: bool) -> Any:
    columns, room = (1, 300) if long_names else (3, 110)
    legend = alt.Legend(title=None, orient="bottom", columns=columns, symbolOpacity=1, offset=6, labelLimit=room)
    scale = alt.Scale(zero=False, nice=False, padding=10)
    return (
        on()
        .mark_point(filled=True, size=45, opacity=0.75)
        .encode(
            x=alt.X("x:Q", axis=charts.number_axis(text_slot("across")), scale=scale),
            y=alt.Y("y:Q", axis=charts.number_axis(text_slot("up")), scale=scale),
            color=alt.Color("segment:N", scale=alt.Scale(domain=slot("names"), range=slot("hues")), legend=legend),
            shape=alt.Shape("segment:N", scale=alt.Scale(domain=slot("names"), range=slot("shapes")), legend=legend),
            tooltip=charts.tip(),
        )
    )


def how_many(silhouettes: pd.Series, k: int, scaling: Scaling, noun: str) -> Section:
    """The mean silhouette for each number of segments. A near tie names no winner."""
    if silhouettes.empty:
        return Section("There are too few different rows to compare numbers of segments.", ())
    top = float(silhouettes.max())
    best = cleanest(silhouettes)
    counts = listed(map(str, best.index), len(best), "or")
    headline = f"The {noun} separate {'about equally well' if len(best) > 1 else 'most cleanly'} into {counts} segments"
    headline += f", and less well into your {k}." if k not in best and k in silhouettes else "."
    if top < NO_STRUCTURE:
        headline += " Even so they overlap a lot: these are convenient cuts more than natural groups."
    rows = pd.DataFrame({"name": [f"{count} segments" for count in silhouettes.index], "value": silhouettes.to_numpy()})
    rows["colour"] = np.where(silhouettes.index == k, palette.hue(scaling.scaler), palette.hue(scaling.scaler) + "66")
    rows["text"] = rows["value"].map("{:.2f}".format)
    rows["tip"] = rows["name"] + ": " + rows["text"]
    explained = (
        "The silhouette runs from −1 to 1, and is high when rows are much nearer their own "
        "segment than the next. It is "
        "computed on up to 1,000 rows. It compares values of k under one scaler; it cannot compare scalers."
    )
    chart = charts.bars("", rows, "Mean silhouette", headline, (min(0, silhouettes.min()), 1.08))
    return Section(
        headline,
        [
            chart.named("exhibit"),
            Text(
                "A higher silhouette means that the segments overlap less. "
                "Prefer a number that you can act on, if it scores nearly as well."
            ),
        ],
        method=[explained],
    )


def new_row(dataset: Dataset, found: Segmentation, point: Floats, names: list[str], scaling: Scaling) -> Section:
    """Its scaled distance to each centre, with the working."""
    distances = found.scaled_centres.distances(point[None])[0]
    nearest = int(found.scaled_centres.assign(point[:, None])[0])
    runner_up = next(int(j) for j in np.argsort(distances, kind="stable") if j != nearest)
    headline = f"This {dataset.one_noun} belongs to {names[nearest]}. The next closest is {names[runner_up]}."
    rows = pd.DataFrame({"name": names, "value": distances, "colour": palette.SEGMENTS[: len(names)]})
    rows["text"] = rows["value"].map(number)
    rows["tip"] = rows["name"] + ": " + rows["text"]
    scaled = found.scaled_centres.ruler.apply(point[None])[0]
    rulers = found.scaled_centres.ruler.columns
    working = [
        (
            r.column,
            wording.weighted_formula(r),
            cell(dataset, r.column, x),
            scaled_number(z),
        )
        for r, x, z in zip(rulers, point, scaled, strict=True)
    ]
    chart = charts.bars("", rows, "Scaled distance to each centre", headline, (0, 1.12 * distances.max()))
    grid = Grid("Scaled as the table's own rows were", ("Column", "Formula", "Value", "Scaled"), working, 2)
    return Section(
        headline,
        [chart.named("exhibit"), grid],
        caveats=far_value_notes(dataset, point),
        method=method(dataset, scaling),
    )
