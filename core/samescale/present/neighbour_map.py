"""The two linked scatter plots of a row's neighbours."""

import altair as alt
import numpy as np
import pandas as pd

from samescale.analyses.dataset import Dataset
from samescale.analyses.neighbour_map import View
from samescale.analyses.neighbours import Neighbours
from samescale.present import charts, palette
from samescale.present.numbers import amount, with_unit
from samescale.present.section import Chart

_SIDE = 310
_PICK = "picked"


def cell(dataset: Dataset, name: str, value: float) -> str:
    column = dataset.feature(name)
    if column.levels:
        return column.levels[int(value)]
    return amount(value, dataset.unit(name), beside=column.summary.sd())


def linked_maps(
    dataset: Dataset, found: Neighbours, views: tuple[View, View], axes: list[str], label: str, colour: str
) -> Chart:
    dataset = dataset.filled
    hover = alt.selection_point("hovered", fields=["row"], on="pointerover", clear="pointerout", empty=False)
    pick = alt.selection_point(_PICK, fields=["row"], empty=False, toggle=False)
    kinds = ["This row", "Raw neighbour", "Scaled neighbour"]
    legend = alt.Legend(title=None, orient="bottom", symbolOpacity=1, offset=6)
    shapes = alt.Shape("kind:N", scale=alt.Scale(domain=kinds, range=["diamond", "square", "circle"]), legend=legend)
    colours = alt.Color(
        "kind:N", scale=alt.Scale(domain=kinds, range=[palette.INK, palette.RAW, colour]), legend=legend
    )
    panels, tables = [], []
    for view, scaled in zip(views, (False, True), strict=True):
        table = pd.DataFrame({"row": view.rows, "x": view.points[:, 0], "y": view.points[:, 1]})
        table["tip"] = [
            f"{name}: " + ", ".join(f"{n} {cell(dataset, n, dataset.feature(n).values[row])}" for n in axes)
            for row, name in zip(view.rows, dataset.labels(view.rows), strict=True)
        ]
        marked = [table[np.isin(view.rows, nearest.rows)] for nearest in found._nearest]
        query = pd.DataFrame({"x": [view.query[0]], "y": [view.query[1]]})
        highlights = pd.concat(
            [
                marked[0].assign(kind=kinds[1], size=170),
                marked[1].assign(kind=kinds[2], size=75),
                query.assign(kind=kinds[0], size=130),
            ]
        )[["x", "y", "kind", "size"]]
        titles = [f"{name}, scaled" if scaled else with_unit(name, dataset.unit(name)) for name in axes]
        x, y = (_position(view, axis, titles) for axis in (0, 1))
        diameter = _SIDE * view.radius / view.half_width
        ring = alt.Chart(query).mark_point(
            size=diameter**2, color=colour if scaled else palette.RAW, strokeWidth=1, clip=True
        )
        rows = alt.Chart(table).mark_circle(color=palette.RAW, cursor="pointer", stroke=palette.INK)
        panel = alt.layer(
            ring.encode(x=x, y=y),
            alt.Chart(highlights)
            .mark_point(filled=True, opacity=1)
            .encode(x=x, y=y, shape=shapes, color=colours, size=alt.Size("size:Q", scale=None)),
            rows.encode(
                x=x,
                y=y,
                tooltip=charts.tip(),
                size=alt.when(hover).then(alt.value(220)).otherwise(alt.value(32)),
                strokeWidth=alt.when(hover).then(alt.value(3)).otherwise(alt.value(0)),
                opacity=alt.when(hover).then(alt.value(0.8)).otherwise(alt.value(0.35)),
            ).add_params(hover, pick),
        )
        title = alt.Title(f"Scaled: {label}" if scaled else "Raw", fontSize=14, offset=4, frame="group")
        panels.append(panel.properties(width=_SIDE, height=_SIDE, title=title))
        tables.append(table.assign(scaled=scaled))
    description = f"Two scatter plots around this row, raw and scaled. {found.replaced} neighbours differ."
    chart = alt.hconcat(*panels, spacing=24).configure(aria=False)
    return Chart("", chart, pd.concat(tables), description, fixed_width=True, picks=_PICK)


def _position(view: View, axis: int, titles: list[str]) -> alt.X | alt.Y:
    domain = [float(view.centre[axis] - view.half_width), float(view.centre[axis] + view.half_width)]
    scale = alt.Scale(domain=domain, nice=False, zero=False)
    ticks = charts.number_axis(titles[axis], grid=True, titleLimit=_SIDE) if axis < len(titles) else None
    return alt.Y("y:Q", scale=scale, axis=ticks) if axis else alt.X("x:Q", scale=scale, axis=ticks)
