"""The Scalers page's first picture. The scaler and the extreme value change in the browser, with no new sums."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.display import charts, palette
from samescale.display.numbers import amount, as_recorded, number, rounded, scaled_number
from samescale.display.section import Chart, Grid, Section, Text
from samescale.display.template import on, slot, template
from samescale.display.verdict_thresholds import ALIKE_WITHIN
from samescale.display.wording import conventions, formula, rows_method, scaler_heading
from samescale.notes import listed
from samescale.preparing.dataset import Dataset
from samescale.questions.scalers.one_axis import OneAxis
from samescale.scaling.ruler import ColumnRuler
from samescale.scaling.summary import LANDMARKS, Summary

_EVERY_STOP = -1
_PANEL_WIDTH = 355
# Scaled spreads within this factor of each other are on one footing.
_IQR_IN_SDS = 1.35
_ONE_FOOTING = 3


def all_columns(dataset: Dataset, found: OneAxis, start: str) -> Section:
    """It starts on the scaler `start`, and on the table as it is."""
    headline = _headline(found)
    legend = "Each line runs from a column's minimum to its maximum; the box is its middle half."
    if len(found.columns) < len(dataset.quantities):
        legend += f" Drawn: the widest and narrowest {len(found.columns)} of {len(dataset.quantities):,} columns."
    rows = [(c.name, *(formula(own[place]) for own in found.rulers.values())) for place, c in enumerate(found.columns)]
    header = ("Column", *map(scaler_heading, found.rulers))
    return Section(
        headline,
        [_chart(dataset, found, start, headline), Text(legend, name="legend")],
        [Grid("Each column's formula", header, rows, text_columns=len(header), name="formulas")],
        list(dict.fromkeys(note for rulers in found.rulers.values() for ruler in rulers for note in ruler.notes)),
        [
            "A column's spread is its SD. Scaled, it is the width of its middle half.",
            "Flags and categories are not drawn.",
            conventions(dataset.plan.scaling.ddof),
            *rows_method(dataset),
        ],
    )


def _headline(found: OneAxis) -> str:
    varying = [column for column in found.columns if not column.summary.constant]
    if len(varying) < 2:
        return "With fewer than two quantities that vary, there are no columns to bring onto one scale."
    ratio = varying[0].summary.sd() / varying[-1].summary.sd()
    if ratio <= ALIKE_WITHIN:
        return "These columns already spread about equally, so a scaler has little to put right."
    first = f"{varying[0].name} spreads {number(rounded(ratio))} times as wide as {varying[-1].name}."
    squeezed = {key: name for key, rulers in found.rulers.items() if (name := _squeezed(found, rulers))}
    if not squeezed:
        return f"{first} {'Any of these scalers' if len(found.rulers) > 1 else 'This scaler'} puts them on one footing."
    key, name = next(iter(squeezed.items()))
    even = listed((scaler_heading(own).lower() for own in found.rulers if own not in squeezed), last="or")
    cure = f" Under {even} scaling they are on one footing." if even else ""
    return f"{first}{cure} {scaler_heading(key)} leaves most of {name} squeezed."


def _middle_half(summary: Summary) -> Floats:
    """Where that is all one value, it is given the width that a bell curve with the same SD would have."""
    if summary.iqr:
        return summary.five_numbers[[1, 3]]
    reach = np.copysign(_IQR_IN_SDS * summary.sd(), summary.farthest - summary.median)
    return np.array([summary.median, summary.median + reach]).clip(summary.minimum, summary.maximum)


def _squeezed(found: OneAxis, rulers: Sequence[ColumnRuler]) -> str:
    """The column whose middle half is far narrower than the others', if there is one."""
    widths = {
        column.name: float(np.ptp(ruler.apply(_middle_half(column.summary))))
        for column, ruler in zip(found.columns, rulers, strict=True)
        if not column.summary.constant
    }
    narrowest = min(widths, key=widths.__getitem__, default="")
    return narrowest if widths and _ONE_FOOTING * widths[narrowest] < max(widths.values()) else ""


def _boxes(
    found: OneAxis, rulers: Sequence[ColumnRuler | None], refitted: Sequence[ColumnRuler | None]
) -> pd.DataFrame:
    def placed(ruler: ColumnRuler | None, five_numbers: Floats) -> list[float]:
        return list(ruler.apply(five_numbers) if ruler else five_numbers)

    boxes = []
    for column, ruler in zip(found.columns, rulers, strict=True):
        if column is found.dragged:
            stops = enumerate(zip(refitted, found.five_numbers, strict=True))
            boxes += [(column.name, stop, *placed(own, five)) for stop, (own, five) in stops]
        else:
            boxes.append((column.name, _EVERY_STOP, *placed(ruler, column.summary.five_numbers)))
    rows = pd.DataFrame(boxes, columns=["name", "stop", *LANDMARKS])
    rows["tip"] = [
        f"{name}: {scaled_number(five[0])} to {scaled_number(five[-1])}, median {scaled_number(five[2])}"
        for name, five in zip(rows["name"], rows[LANDMARKS].to_numpy(), strict=True)
    ]
    return rows


def _within_the_frame(found: OneAxis, rows: pd.DataFrame, rulers: Sequence[ColumnRuler]) -> pd.DataFrame:
    """The axis stays still, around the ordinary values. One beyond it is written at its edge."""
    ends = []
    for column, ruler in zip(found.columns, rulers, strict=True):
        ends += list(ruler.apply(np.clip(column.summary.fences, column.summary.minimum, column.summary.maximum)))
        ends += ruler.treatment.ends if ruler.treatment.method.stretches else []
    low, high = min(ends), max(ends)
    slack = 1e-9 * (high - low)
    rows["above"] = [f"to {scaled_number(end)} →" if end > high + slack else "" for end in rows["maximum"]]
    rows["below"] = [f"← to {scaled_number(end)}" if end < low - slack else "" for end in rows["minimum"]]
    rows[LANDMARKS] = rows[LANDMARKS].clip(low, high)
    return rows.assign(low=low, high=high)


def _chart(dataset: Dataset, found: OneAxis, start: str, description: str) -> Chart:
    raw = _boxes(found, [None] * len(found.columns), [None] * len(found.stops)).assign(colour=palette.RAW)
    scaled = pd.concat(
        _within_the_frame(found, _boxes(found, rulers, found.refitted[key]), rulers).assign(
            scaler=place, colour=palette.hue(key)
        )
        for place, (key, rulers) in enumerate(found.rulers.items())
    )
    dragged, unit = found.dragged, dataset.unit(found.dragged.name)
    real = as_recorded(dragged.summary.farthest, unit, dragged.summary.sd())
    captions = [
        f"What if the most extreme {dragged.name} were {amount(rounded(stop), unit)}, and not {real}? "
        "Your table is unchanged."
        for stop in found.stops
    ]
    captions[found.real] = f"The most extreme {dragged.name} is {real}, as in the table."
    labels = list(map(scaler_heading, found.rulers))
    choices = {"input": "radio", "options": list(range(len(labels))), "labels": labels, "name": "Scaler"}
    slider = {"input": "range", "min": 0, "max": len(found.stops) - 1, "step": 1, "name": "Drag the extreme value"}
    parameters = [
        {"name": "scaler", "value": list(found.rulers).index(start), "bind": choices},
        {"name": "stop", "value": found.real, "bind": slider},
    ]
    chart = _two_panels().fill(
        "",
        description,
        raw,
        scaled=scaled.reset_index(drop=True),
        captions=pd.DataFrame({"stop": range(len(captions)), "text": captions}),
        headings=pd.DataFrame({"scaler": range(len(labels)), "text": [f"Scaled: {own.lower()}" for own in labels]}),
        names=[column.name for column in found.columns],
        tall=min(56 * len(found.columns), 320),
    )
    return replace(chart, spec={**chart.spec, "params": parameters}, fixed_width=True, name="exhibit")


@template
def _two_panels() -> Any:
    at_the_stop = f"datum.stop == stop || datum.stop == {_EVERY_STOP}"
    size: dict[str, Any] = {"width": _PANEL_WIDTH, "height": slot("tall")}

    def boxes(base: alt.Chart, axis: str) -> list[Any]:
        x = alt.X("minimum:Q", axis=charts.number_axis(axis), scale=alt.Scale(zero=False, nice=False, padding=8))
        base = base.encode(color=charts.own_colour(), tooltip=charts.tip())
        return [
            base.mark_rule(strokeWidth=2).encode(x=x, x2="maximum:Q"),
            base.mark_bar(height=18).encode(x="lower_quartile:Q", x2="upper_quartile:Q"),
            base.mark_tick(thickness=2, size=18, opacity=0.8).encode(x="median:Q", color=alt.ColorValue(palette.INK)),
        ]

    def heading(base: alt.Chart, y: int, **style: Any) -> Any:
        return base.mark_text(align="left", x=0, y=y, color=palette.INK, fontSize=14, **style)

    names = charts.name_axis().scale(domain=slot("names"))
    again = charts.name_axis(named_beside=True).scale(domain=slot("names"))
    raw = on().transform_filter(at_the_stop).encode(y=names)
    scaled = on("scaled").transform_filter(f"datum.scaler == scaler && ({at_the_stop})").encode(y=again)
    caption = heading(on("captions").transform_filter("datum.stop == stop"), -40, limit=2 * _PANEL_WIDTH)
    raw_heading = heading(on().transform_aggregate(n="count()"), -12, fontWeight=600, text="Raw")
    scaled_heading = heading(on("headings").transform_filter("datum.scaler == scaler"), -12, fontWeight=600)
    beyond: dict[str, Any] = {"color": palette.INK, "dy": -10, "fontSize": 12}
    return alt.hconcat(
        alt.layer(*boxes(raw, "Each column's own units"), raw_heading, caption.encode(text="text:N"), **size),
        alt.layer(
            *boxes(scaled, "Scaled value"),
            scaled.mark_text(align="right", **beyond).encode(x="high:Q", text="above:N"),
            scaled.mark_text(align="left", **beyond).encode(x="low:Q", text="below:N"),
            scaled_heading.encode(text="text:N"),
            **size,
        ),
        spacing=24,
        bounds="flush",
    )
