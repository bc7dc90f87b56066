"""The Neighbours page's findings."""

import numpy as np
import pandas as pd

from samescale.display import charts, palette, wording
from samescale.display.numbers import number, share, share_change
from samescale.display.section import Section, SideBySide, Text, Verdict
from samescale.display.verdict_thresholds import deciding_columns, too_few_to_tell
from samescale.display.wording import some_of
from samescale.notes import Note, counted, listed
from samescale.preparing.dataset import Dataset
from samescale.preparing.models.neighbour_scores import NeighbourScores
from samescale.preparing.places import places_among
from samescale.questions.neighbours import neighbour_tables
from samescale.questions.neighbours.analysis import NeighbourSearch, Survey, UnitChange
from samescale.questions.neighbours.map_chart import linked_maps
from samescale.reading.original import Original
from samescale.scaling.treatment import Scaling

_HALF_PAGE = 100  # characters


def one_row(
    original: Original,
    dataset: Dataset,
    found: NeighbourSearch,
    scaling: Scaling,
    axes: list[str],
    zoom: bool = True,
    units: UnitChange | None = None,
) -> Section:
    """`units` is set when a column has been multiplied, and the headline is then about that."""
    colour = palette.hue(scaling.scaler)
    maps = linked_maps(dataset, found, axes, wording.scaler_label(scaling.scaler), colour, zoom=zoom)
    parts = charts.stacked_shares(
        found.shares, ("Raw", "Scaled"), (palette.RAW, colour), "What the distance is made of"
    )
    listed_columns = neighbour_tables.listed_columns(dataset, found, scaling, axes, units)
    raw, scaled = neighbour_tables.tables(original, dataset, found, listed_columns, units)
    width = sum(max(map(len, column)) + 3 for column in zip(raw.header, *raw.rows, strict=True))
    return Section(
        _other_units_headline(dataset, found, units) if units else _row_headline(dataset, found, scaling),
        [maps, parts.named("parts"), Text(_share_after(units) + _map_legend(dataset, found, axes), name="legend")],
        [SideBySide([raw, scaled], 1 if width > _HALF_PAGE else 2, name="tables")],
        _row_caveats(dataset, found, listed_columns),
        _distance_method(dataset, scaling),
    )


def closest_matches(count: int) -> str:
    return counted(count, "closest match", "closest matches")


def _row_headline(dataset: Dataset, found: NeighbourSearch, scaling: Scaling) -> str:
    k = len(found.raw)
    where = " in its own group" if any(note.code == "held-to-group" for note in found.notes) else ""
    matches = f"{some_of(found.replaced, k)} of this {dataset.one_noun}'s {closest_matches(k)}{where}"
    deciding = deciding_columns(found.shares["raw"])
    unscaled = f" Without it, {dataset.noun} are matched {deciding}." if deciding and len(dataset.features) > 1 else ""
    if not found.replaced and (too_few := too_few_to_tell(dataset)):
        return f"{too_few}: nearly every one is among every other's closest matches."
    return f"{'Yes' if found.replaced else 'Not here'}: {wording.scaling_phrase(scaling)} replaces {matches}.{unscaled}"


def _other_units_headline(dataset: Dataset, found: NeighbourSearch, units: UnitChange) -> str:
    k = len(found.raw)
    raw, scaled = some_of(units.raw_replaced, k), some_of(units.scaled_replaced, k)
    return (
        f"Multiplying {units.column} by {number(units.factor)} replaces {raw} of this {dataset.one_noun}'s closest "
        f"matches without scaling, and {scaled} with it."
    )


def _share_after(units: UnitChange | None) -> str:
    if units is None:
        return ""
    before, after = share_change(units.share_before, units.share_after)
    change = f"stays at {after}" if before == after else f"goes from {before} to {after}"
    return f"Unscaled, the share of {units.column} in the distance {change}. "


def _map_legend(dataset: Dataset, found: NeighbourSearch, axes: list[str]) -> str:
    legend = "Click a point to pick it."
    if hidden := len(dataset.features) - len(axes):
        legend += f" The distance also counts {counted(hidden, 'feature')} not drawn, so a close point may not be near."
    drawn = [
        (column, value) for column, value in zip(dataset.features, found.point, strict=True) if column.name in axes
    ]
    if all((column.values[side.rows] == value).all() for column, value in drawn for side in found.nearest):
        legend += " The neighbours all match this row in the columns drawn, so they lie under its mark."
    if unknown := [column.name for column, value in drawn if np.isnan(value)]:
        legend += f" This row has no {listed(unknown, last='or')}, so it has no place on the plots."
    return legend + wording.undrawn_rows(dataset, axes)


def _row_caveats(dataset: Dataset, found: NeighbourSearch, listed_columns: list[str]) -> list[Note]:
    caveats = wording.own_notes(dataset, found.notes)
    if extra := max(len(nearest.candidates) for nearest in found.nearest) - len(found.raw):
        message = (
            f"Last place is tied with {counted(extra, 'more row')}. A swap among tied rows is not counted as a change."
        )
        caveats.append(Note("ties", message))
    if len(listed_columns) < len(dataset.features):
        message = (
            f"Of the {len(dataset.features):,} features, the tables show those drawn, changed or weighted, and those "
            "that set the scaled neighbours furthest off. The downloads have all."
        )
        caveats.append(Note("columns-hidden", message))
    return caveats


def _distance_method(dataset: Dataset, scaling: Scaling) -> list[str]:
    distance = f"Distance is the straight line over all the features, among all {len(dataset):,} rows in use."
    if any(column.role == "category" for column in dataset.features):
        distance += " A different category counts as a difference of 1."
    if any(column.summary.missing for column in dataset.features):
        distance += (
            " A feature that either row lacks is left out, and the rest are scaled up for it."
            " A row that lacks over a third of them is no one's match."
        )
    if places_among(dataset.features):
        distance += " Scaled, a latitude and a longitude are one place, measured in kilometres."
    return [
        distance + " Tied rows keep the table's order.",
        "A column's share is its part of the squared distance between two rows, on average over the table.",
        wording.scaling_method(dataset, scaling),
    ]


def _table_verdict(dataset: Dataset, survey: Survey, scaling: Scaling) -> Verdict:
    noun = dataset.noun
    survival = survey.survival
    surveyed = sum(survival.rows)
    scope = f"these {noun}" if surveyed == survival.available else f"a sample of {surveyed:,} {noun}"
    # As a share, since nobody can picture 0.014 of a match.
    replaced = share(survey.replaced) if survey.replaced else "none"
    matches = f"each one's {closest_matches(len(survival.rows) - 1)}" + (", on average" if survey.replaced else "")
    evidence = f"Across {scope}, {wording.scaling_phrase(scaling)} replaces {replaced} of {matches}."
    if survey.verdict.change == "unclear":
        evidence = f"{too_few_to_tell(dataset)} whether scaling changes their closest matches."
    stake = f"replaces {replaced} of each {dataset.one_noun}'s closest matches"
    topic, evidence = f"which {noun} count as similar", evidence + survey.verdict.remark
    return Verdict(topic, survey.verdict.change, evidence, stake, weighted=scaling.weighted)


def whole_table(dataset: Dataset, survey: Survey, scaling: Scaling) -> Section:
    """Each column's share of the distance, and how many neighbours survive scaling."""
    shares, survival = survey.shares, survey.survival
    k = len(survival.rows) - 1
    surveyed = sum(survival.rows)
    colour = palette.hue(scaling.scaler)
    verdict = _table_verdict(dataset, survey, scaling)
    headline = verdict.evidence
    counts = pd.DataFrame({"name": range(k + 1), "colour": colour, "value": np.array(survival.rows) / surveyed})
    counts["tip"] = [f"{rows:,} of {surveyed:,} rows keep {kept}" for kept, rows in enumerate(survival.rows)]
    panels = [
        *charts.share_bars(
            shares,
            ("Share of the raw distance", "Share of the scaled distance"),
            (palette.RAW, colour),
            "Share of the distance",
        ),
        charts.share_columns(
            "Neighbours that survive scaling", counts, "Neighbours kept", "Share of rows", headline
        ).named("survival"),
    ]
    method = _distance_method(dataset, scaling)
    sample = f"A seeded sample of {surveyed:,} of the {survival.available:,} rows is each compared with every row."
    caveats = [Note("sampled", sample)] if surveyed < survival.available else []
    return Section(headline, [SideBySide(panels, per_row=3, name="exhibit")], (), caveats, method, verdict)


def prediction(dataset: Dataset, result: NeighbourScores, scaling: Scaling) -> Section:
    """Held-out scores of guessing, raw neighbours and scaled neighbours."""
    difference = result.difference
    scoring = result.scoring
    target = dataset.require_target().name
    raw, scaled = (wording.score_text(value, scoring.metric) for value in (difference.first, difference.second))
    change = wording.scaling_phrase(scaling)
    verdict = {
        "higher": f"Yes: {change} raises the score for predicting {target} from {raw} to {scaled}.",
        "lower": f"No: {change} lowers the score for predicting {target} from {raw} to {scaled}.",
        "none": f"Not detectably: the score for predicting {target} is {raw} raw and {scaled} after {change}.",
        "undecided": f"There are too few tests to say: the score for {target} is {raw} raw and {scaled} scaled.",
    }
    headline = verdict[difference.verdict]
    scores = {
        "Guessing": (result.guess, palette.GUESS),
        "Raw": (difference.first, palette.RAW),
        "Scaled": (difference.second, palette.hue(scaling.scaler)),
    }
    chart = wording.score_bars("", scoring.metric, target, scores)
    change = (
        f"Each prediction comes from the {closest_matches(result.k)}. "
        f"Scaled minus raw: {wording.difference_with_interval(difference, scoring)}."
    )
    return Section(
        headline,
        [chart.named("exhibit"), Text(change, name="difference")],
        caveats=wording.own_notes(dataset, result.notes, but="filled"),
        method=[
            *wording.scoring_method(scoring),
            "Gaps are filled and the scaler is fitted on each split's training rows alone.",
            wording.scaling_method(dataset, scaling),
        ],
    )
