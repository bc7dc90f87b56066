"""The two linked scatter plots of a row's neighbours."""

import math
from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.display import charts, palette
from samescale.display.numbers import round_step, with_unit
from samescale.display.section import Chart
from samescale.display.template import on, slot, template, text_slot
from samescale.display.wording import row_cell
from samescale.preparing.dataset import Dataset
from samescale.questions.neighbours.analysis import NeighbourSearch
from samescale.questions.neighbours.map_window import Window

_SIDE = 340
_PICK = "picked"
_KINDS = ["This row", "Raw neighbour", "Scaled neighbour"]


def linked_maps(
    dataset: Dataset, found: NeighbourSearch, windows: tuple[Window, Window], axes: list[str], label: str, colour: str
) -> Chart:
    """Hovering over a row marks it in both plots."""
    dataset = dataset.filled
    slots: dict[str, Any] = {}
    for side, window in zip(("raw", "scaled"), windows, strict=True):
        rows = pd.DataFrame({"row": window.rows, "x": window.points[:, 0], "y": window.points[:, 1]})
        values = [[f"{name} {row_cell(dataset, name, row)}" for row in window.rows] for name in axes]
        rows["tip"] = [
            f"{name}: {', '.join(cells)}" for name, *cells in zip(dataset.labels(window.rows), *values, strict=True)
        ]
        raw, scaled = (rows[np.isin(window.rows, nearest.rows)] for nearest in found.nearest)
        query = pd.DataFrame({"x": [window.query[0]], "y": [window.query[1]]})
        marked = [
            raw.assign(kind=_KINDS[1], size=170),
            scaled.assign(kind=_KINDS[2], size=75),
            query.assign(kind=_KINDS[0], size=130),
        ]
        slots |= {
            side: rows,
            f"{side}_marked": pd.concat(marked, ignore_index=True)[["x", "y", "kind", "size"]],
            f"{side}_ring": query.assign(size=(_SIDE * window.radius / window.half_width) ** 2),
        }
        for axis, letter in enumerate("xy"):
            slots[f"{side}_{letter}_domain"] = [float(window.centre[axis] + way * window.half_width) for way in (-1, 1)]
            slots[f"{side}_{letter}_ticks"] = _ticks(window, axis)
        for name, letter in zip(axes, "xy", strict=False):
            slots[f"{side}_{letter}"] = f"{name}, scaled" if side == "scaled" else with_unit(name, dataset.unit(name))
    description = f"Two scatter plots around this row, raw and scaled. {found.replaced} neighbours differ."
    rows = slots.pop("raw")
    chart = _maps(len(axes)).fill("", description, rows, colour=colour, heading=f"Scaled: {label}", **slots)
    return replace(chart, fixed_width=True, picks=_PICK, name="exhibit")


def _ticks(window: Window, axis: int) -> list[float]:
    """Equal axes can reach far beyond a narrow column, to years that never were, so ticks stop where its values do."""
    least, greatest = window.ends[:, axis]
    low, high = (
        max(least, window.centre[axis] - window.half_width),
        min(greatest, window.centre[axis] + window.half_width),
    )
    # A lone tick marks the row itself, with no more digits than the eye can place.
    alone = [round(float(window.query[axis]), max(3 - math.floor(math.log10(window.half_width)), 3))]
    if window.flat(axis):
        return alone
    step = round_step(max((high - low) / 7, window.half_width / 7))
    ticks = np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
    return ticks.tolist() or alone


@template
def _maps(axes: int) -> Any:
    hover = alt.selection_point("hovered", fields=["row"], on="pointerover", clear="pointerout", empty=False)
    pick = alt.selection_point(_PICK, fields=["row"], empty=False, toggle=False)
    legend = alt.Legend(title=None, orient="bottom", symbolOpacity=1, offset=6)
    shapes = alt.Shape("kind:N", scale=alt.Scale(domain=_KINDS, range=["diamond", "square", "circle"]), legend=legend)
    hues = alt.Scale(domain=_KINDS, range=[palette.INK, palette.RAW, slot("colour")])
    size = alt.Size("size:Q", scale=None)
    panels = []
    for side, rows, colour, title in (
        ("scaled", "scaled", slot("colour"), text_slot("heading")),
        ("raw", "rows", palette.RAW, "Raw"),
    ):
        place: dict[str, Any] = {}
        for letter, channel in (("x", alt.X), ("y", alt.Y)):
            ticks = charts.number_axis(
                text_slot(f"{side}_{letter}"),
                grid=True,
                titleLimit=_SIDE,
                values=slot(f"{side}_{letter}_ticks"),
                tickCount=99,
            )
            scale = alt.Scale(domain=slot(f"{side}_{letter}_domain"), nice=False, zero=False)
            place[letter] = channel(f"{letter}:Q", scale=scale, axis=ticks if letter in "xy"[:axes] else None)
        points = on(rows).mark_circle(color=palette.RAW, cursor="pointer", stroke=palette.INK, opacity=0.4)
        panel = alt.layer(
            on(f"{side}_ring").mark_point(color=colour, strokeWidth=1, clip=True).encode(size=size, **place),
            points.encode(
                tooltip=charts.tip(),
                size=alt.when(hover).then(alt.value(220)).otherwise(alt.value(32)),
                strokeWidth=alt.when(hover).then(alt.value(4)).otherwise(alt.value(0)),
                **place,
            ).add_params(hover, pick),
            # On top, or a crowd would bury them. Clicks pass through to the points.
            on(f"{side}_marked")
            .mark_point(filled=True, opacity=1)
            .encode(shape=shapes, color=alt.Color("kind:N", scale=hues, legend=legend), size=size, **place),
        )
        heading = alt.Title(title, fontSize=14, offset=4, frame="group")
        panels.append(panel.properties(width=_SIDE, height=_SIDE, title=heading))
    return alt.hconcat(*panels, spacing=24)
