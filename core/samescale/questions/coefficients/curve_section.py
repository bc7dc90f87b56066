"""One column's effect, drawn over the actual values."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.display import charts, palette
from samescale.display.brief import FEWEST_TO_SHOW
from samescale.display.numbers import amount, with_unit
from samescale.display.section import Block, Chart, Section, Text
from samescale.display.template import on, template, text_slot
from samescale.display.wording import undrawn_rows
from samescale.notes import Note, counted, level_name, listed, quoted
from samescale.questions.coefficients.bends import MOST_ROWS_FOR_BENDS, Bend
from samescale.questions.coefficients.curve import along_a_quantity, by_level
from samescale.questions.coefficients.effects import Effect, Effects
from samescale.questions.coefficients.outcome import Level

_HEIGHT = 340


def curve_section(effects: Effects, effect: Effect, bend: Bend | None) -> Section:
    """A flag or a category has no `bend` to look for."""
    if bend is None:
        return _levels(effects, effect.term.column)
    dataset, result = effects.dataset, effects.result
    name = effect.term.column
    level = Level(dataset, result)
    curve = along_a_quantity(dataset, result, effect.place)
    adjusted = len(effects.columns) > 1
    bins = curve.bins.assign(
        tip=[
            f"{counted(rows, 'row')} near {amount(x, dataset.unit(name))}: {level.text(actual)}"
            + (f", or {level.text(alike)} were they alike otherwise" if adjusted else "")
            for x, rows, actual, alike in curve.bins.itertuples(index=False)
        ]
    )
    title = f"{level.axis} along {name}"
    axes = {"across": with_unit(name, dataset.unit(name)), "up": level.axis}
    chart = _curve().fill(title, f"{title}. " + "; ".join(bins["tip"]), bins, _HEIGHT, None, line=curve.line, **axes)
    key = "The line is the equation. Each dot is the average of a band of rows"
    key += ", allowing for the other columns; its ring is the plain average." if adjusted else "."
    if effects.outcome.ratio and not result.classes:
        key += " With the target logged, the averages are geometric means."
    method = (
        f"A separate slope is fitted to each third of up to {MOST_ROWS_FOR_BENDS:,} rows. The relation bends if two "
        "differ by more than chance gives, and by at least half of the steepest. For classes, slopes are in log-odds. "
        "From 300 rows, tenths are also checked for a reversal."
    )
    lead: list[Block] = [chart.named("exhibit"), Text(key + undrawn_rows(dataset, [name]))]
    return Section(shape_sentence(effects, effect, bend), lead, method=[method])


def shape_sentence(effects: Effects, effect: Effect, bend: Bend) -> str:
    name = effect.term.column
    if bend.shape == "unknown":
        return f"Whether one figure fits the whole range of {name} could not be checked, as {bend.reason}."
    if not bend.misleads:
        figure = "one figure per doubling" if effects.result.ruler.columns[effect.place].treatment.log else "one figure"
        return f"As far as these {effects.dataset.noun} can tell, {figure} fits the whole range of {name}."
    if effects.result.classes and bend.shape == "bends":  # the slopes are in log-odds, which need not follow the chance
        weaker, stronger = (
            _where(effects, effect, bend, end) for end in sorted(bend.ends, key=lambda end: abs(bend.slopes[end]))
        )
        return f"One figure for {name} is only an average: the link is much stronger {stronger} than {weaker}."
    first, second = (_stretch(effects, effect, bend, place) for place in bend.ends)
    outcome = Level(effects.dataset, effects.result).name
    fault = "misleads" if bend.shape == "reverses" else "is only an average"
    return f"One figure for {name} {fault}: {outcome} {first}, but {second}."


def bend_notes(effects: Effects, effect: Effect, bend: Bend | None) -> list[Note]:
    """For wherever the single figure is given."""
    if bend is None or not bend.misleads:
        return []
    logged = effect.term.column if bend.mended_by == "feature" else effects.dataset.require_target().name
    remedy = f"A log of {quoted(logged)} straightens it." if bend.mended_by else ""
    return [
        Note(f"relation-{bend.shape}", shape_sentence(effects, effect, bend), remedy, "warning", effect.term.column)
    ]


def _where(effects: Effects, effect: Effect, bend: Bend, place: int) -> str:
    ruler = effects.result.ruler.columns[effect.place]
    cuts = ruler.invert(ruler.place(np.array(bend.cuts)))
    ends = [amount(float(cut), effects.dataset.unit(effect.term.column)) for cut in cuts]
    return (
        f"up to {ends[0]}"
        if not place
        else f"above {ends[-1]}"
        if place == len(ends)
        else f"between {listed(ends[place - 1 : place + 1])}"
    )


def _stretch(effects: Effects, effect: Effect, bend: Bend, place: int) -> str:
    """Such as 'rises quickly with it up to 12 months'."""
    where = _where(effects, effect, bend, place)
    slope = bend.slopes[place]
    if abs(slope) <= bend.margins[place]:
        return f"shows no clear change with it {where}"
    steeper = abs(slope) == max(abs(bend.slopes[end]) for end in bend.ends)
    pace = "" if bend.shape == "reverses" else " quickly" if steeper else " more slowly"
    return f"{'rises' if slope > 0 else 'falls'}{pace} with it {where}"


def _levels(effects: Effects, name: str) -> Section:
    level = Level(effects.dataset, effects.result)
    rows = by_level(effects.dataset, effects.result, name)
    few = rows["rows"] < FEWEST_TO_SHOW
    if (~few).sum() < 2:
        return Section(f"{name} lacks two levels with {FEWEST_TO_SHOW} rows or more each, so none is compared.", ())
    rows = rows[~few].assign(name=rows["name"].map(level_name))
    rows["tip"] = [
        f"{own}, {counted(count, 'row')}: {level.text(actual)}, or {level.text(alike)} were they alike otherwise"
        for own, count, actual, alike in rows.itertuples(index=False)
    ]
    low, high = (rows.iloc[end] for end in (rows["actual"].argmin(), rows["actual"].argmax()))
    headline = (
        f"By {name}, {level.name} runs from {level.text(low['actual'])} for {low['name']} "
        f"to {level.text(high['actual'])} for {high['name']}."
    )
    if len(effects.columns) > 1:
        pair = listed(level.text(end["adjusted"]) for end in (low, high))
        headline += f" Allowing for the other columns, those are {pair}."
    key = "A ring is the plain average. A dot is what the equation predicts on average, were all rows at that level."
    if effects.outcome.ratio and not effects.result.classes:
        key += " With the target logged, the averages are geometric means."
    if few.any():
        key += f" Not drawn: {counted(int(few.sum()), 'level')} with under {FEWEST_TO_SHOW} rows."
    return Section(headline, [_level_chart(rows, f"{level.axis} by {name}", level.axis), Text(key)])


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
