"""One column's effect, drawn over the actual values."""

import math
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.display import charts, palette
from samescale.display.brief import FEWEST_TO_SHOW
from samescale.display.numbers import amount, with_unit
from samescale.display.section import Chart, Grid, Section, Text
from samescale.display.template import on, template, text_slot
from samescale.notes import Note, counted, level_name, listed, quoted
from samescale.numerics.absorbing import Levels
from samescale.questions.coefficients.closer.bends import MOST_ROWS_FOR_BENDS, Bend
from samescale.questions.coefficients.closer.curve import along_a_quantity, by_level
from samescale.questions.coefficients.ranking.bands import FEWEST_IN_A_BAND, Bands
from samescale.questions.coefficients.ranking.effects import Effect
from samescale.questions.coefficients.ranking.evidence import Evidence
from samescale.questions.coefficients.ranking.outcome import Level, plainly

_HEIGHT = 340
_MOST_LEVELS_DRAWN = 50


def curve_section(evidence: Evidence, effect: Effect, bend: Bend | None) -> Section:
    """A flag or a category has no `bend` to look for."""
    if bend is None:
        return _levels(evidence, effect)
    result, name = effect.result, effect.column
    level, unit = Level(result), result.dataset.unit(name)
    curve = along_a_quantity(result, effect.place)
    adjusted = len(result.names) > 1
    bins = curve.bins[curve.bins["rows"] >= min(FEWEST_TO_SHOW, curve.bins["rows"].max())]
    bins = bins.assign(
        tip=[
            f"{counted(rows, 'row')} near {amount(x, unit)}: {level.text(actual)}"
            + (f", or {level.text(alike)} were they alike otherwise" if adjusted else "")
            for x, rows, actual, alike in bins.itertuples(index=False)
        ]
    )
    title = f"{level.axis} along {name}"
    axes = {"across": with_unit(name, unit), "up": level.axis}
    chart = _curve().fill(title, f"{title}. " + "; ".join(bins["tip"]), bins, _HEIGHT, None, line=curve.line, **axes)
    key = "The line is the equation. Each dot is the average of a band of rows"
    key += ", allowing for the other columns; its ring is the plain average." if adjusted else "."
    if result.target_ruler.treatment.log:
        key += " With the target logged, the averages are geometric means."
    method = [
        f"Bands come from a tree of two or three leaves, each of {FEWEST_IN_A_BAND} rows or more. They are a threshold "
        "only if they predict held-out rows detectably better than a line and two kinds of cubic do.",
        f"On up to {MOST_ROWS_FOR_BENDS:,} rows, the link bends if the slopes in its thirds differ by more than chance "
        "gives, and by half of the steepest. It turns if lines either side of its highest or lowest point clearly run "
        "opposite ways. For classes, slopes are in log-odds.",
    ]
    bands = evidence.bands.get(name, Bands())
    table = _in_bands(evidence, effect, bands)
    headline = _threshold(effect, bands, table) if bands.claim == "step" else shape_sentence(effect, bend)
    title = f"In plain figures, by band of {name}" + ("" if bands.claim == "step" else ". These cuts are no threshold")
    details = [_counts(title, name, table, level)] if bands.cuts else []
    return Section(headline, [chart.named("exhibit"), Text(key)], details, method=method)


def _in_bands(evidence: Evidence, effect: Effect, bands: Bands) -> pd.DataFrame:
    if not bands.cuts:
        return pd.DataFrame()
    column = bands.column(effect.source.column, effect.result.dataset.unit(effect.column))
    known, weights = ~np.isnan(column.values), evidence.shared.selection.offered.row_weights
    levels = Levels(
        column.values[known].astype(np.intp), len(column.levels), None if weights is None else weights[known]
    )
    means = levels.means(evidence.outcome[known]) * (100 if effect.result.classes else 1)
    return pd.DataFrame({"name": column.levels, "rows": np.bincount(levels.codes), "actual": means})


def _threshold(effect: Effect, bands: Bands, table: pd.DataFrame) -> str:
    result = effect.result
    means = table["actual"].to_numpy() / (100 if result.classes else 1)
    cut = int(np.abs(np.diff(means)).argmax())
    above, below = plainly(result, means[cut + 1], means[cut])
    at = amount(bands.cuts[cut], result.dataset.unit(effect.column), 6)
    return (
        f"There is a step at about {at}, which holds on rows that were kept back. Where {effect.column} is "
        f"{table['name'][cut + 1]}, {above}, against {below} where it is {table['name'][cut]}."
    )


def shape_sentence(effect: Effect, bend: Bend) -> str:
    result, name = effect.result, effect.column
    if bend.shape == "unknown":
        return f"Whether one figure fits the whole range of {name} could not be checked, as {bend.reason}."
    if not bend.misleads:
        figure = "one figure per doubling" if result.ruler.columns[effect.place].treatment.log else "one figure"
        return f"As far as these {result.dataset.noun} can tell, {figure} fits the whole range of {name}."
    if bend.shape == "reverses":
        first, then = ("rises", "falls") if bend.slopes[0] > 0 else ("falls", "rises")
        spread = effect.source.column.summary.sd()
        turn = amount(round(bend.turn, 1 - math.floor(math.log10(spread / 2))), result.dataset.unit(name), 6)
        return (
            f"One figure for {name} misleads: {Level(result).name} {first} with it up to about {turn}, and then {then}."
        )
    stretches = ("low", "middling", "high") if len(bend.slopes) == 3 else ("low", "high")
    steepest, flattest = (stretches[int(pick(np.abs(bend.slopes)))] for pick in (np.argmax, np.argmin))
    return (
        f"One figure for {name} is only an average: the link is much stronger at {steepest} values than at "
        f"{flattest} ones."
    )


def bend_notes(effect: Effect, bend: Bend | None) -> list[Note]:
    """For wherever the single figure is given."""
    if bend is None or not bend.misleads:
        return []
    logged = effect.column if bend.mended_by == "feature" else effect.result.dataset.require_target().name
    remedy = f"A log of {quoted(logged)} straightens it." if bend.mended_by else ""
    return [Note(f"relation-{bend.shape}", shape_sentence(effect, bend), remedy, "warning", effect.column)]


def _counts(title: str, name: str, table: pd.DataFrame, level: Level) -> Grid:
    header = [name, "Rows", level.axis, "Were they alike otherwise"][: table.shape[1]]
    cells = [(own, f"{rows:,}", *map(level.text, means)) for own, rows, *means in table.itertuples(index=False)]
    return Grid(title, header, cells, data=table, name="counts")


def _levels(evidence: Evidence, effect: Effect) -> Section:
    result, name = effect.result, effect.column
    level = Level(result)
    rows = by_level(effect.source, evidence.outcome, evidence.shared.selection.offered.row_weights)
    few = rows["rows"] < FEWEST_TO_SHOW
    if (~few).sum() < 2:
        return Section(f"{name} lacks two levels with {FEWEST_TO_SHOW} rows or more each, so none is compared.", ())
    clauses = dict(zip(rows["name"], (f"where it is {level_name(own)}" for own in rows["name"]), strict=True))
    if effect.kind == "flag":
        clauses = {effect.term.level: f"{effect.own.clause.split()[0]} it", effect.term.reference: effect.other.clause}
    rows = rows[~few]
    low, high = (rows.iloc[end] for end in (rows["actual"].argmin(), rows["actual"].argmax()))
    headline = (
        f"By {name}, {level.name} runs from {level.text(low['actual'])} {clauses[low['name']]} "
        f"to {level.text(high['actual'])} {clauses[high['name']]}."
    )
    if len(result.names) > 1:
        headline += (
            f" Allowing for the other columns, those are {listed(level.text(end['adjusted']) for end in (low, high))}."
        )
    rows = rows.assign(name=rows["name"].map(level_name))
    tips = [
        f"{own}, {counted(count, 'row')}: {level.text(actual)}, or {level.text(alike)} were they alike otherwise"
        for own, count, actual, alike in rows.itertuples(index=False)
    ]
    key = "A ring is the plain average. A dot is what the equation predicts on average, were all rows at that level."
    if result.target_ruler.treatment.log:
        key += " With the target logged, the dots are geometric means."
    if few.any():
        key += f" Not drawn: {counted(int(few.sum()), 'level')} with under {FEWEST_TO_SHOW} rows."
    chart = _level_chart(rows.assign(tip=tips).head(_MOST_LEVELS_DRAWN), f"{level.axis} by {name}", level.axis)
    return Section(headline, [chart, Text(key)], [_counts(f"Each level of {name}", name, rows, level)])


def _level_chart(rows: pd.DataFrame, title: str, axis: str) -> Chart:
    description = f"{title}. " + "; ".join(rows["tip"])
    return _dots().fill(title, description, rows, charts.rows_height(len(rows), 34), axis=axis).named("exhibit")


def _ring_and_dot(base: alt.Chart) -> tuple[alt.Chart, alt.Chart]:
    return (
        base.mark_point(size=90, color=palette.RAW, opacity=1),
        base.mark_point(size=70, filled=True, color=palette.EFFECT, opacity=1),
    )


@template
def _curve() -> Any:
    scale = alt.Scale(zero=False, padding=12, nice=False)
    across = alt.X("x:Q", axis=charts.number_axis(text_slot("across")), scale=scale)
    ring, dot = _ring_and_dot(on().encode(x=across, tooltip=charts.tip()))
    return alt.layer(
        ring.encode(y=alt.Y("actual:Q", axis=charts.number_axis(text_slot("up")), scale=scale)),
        on("line").mark_line(color=palette.INK, strokeWidth=1.5).encode(x=across, y="fitted:Q"),
        dot.encode(y="adjusted:Q"),
    )


@template
def _dots() -> Any:
    ring, dot = _ring_and_dot(on().encode(y=charts.name_axis(), tooltip=charts.tip()))
    across = alt.X("actual:Q", axis=charts.number_axis(text_slot("axis")), scale=alt.Scale(padding=12))
    return alt.layer(ring.encode(x=across), dot.encode(x="adjusted:Q"))
