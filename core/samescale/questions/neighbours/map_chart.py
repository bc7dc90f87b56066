"""Two plots of the same rows in their own units, with the chosen row joined to its raw and to its scaled neighbours."""

from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.display import charts, palette
from samescale.display.numbers import with_unit
from samescale.display.section import Chart
from samescale.display.template import on, slot, template, text_slot
from samescale.display.wording import cell
from samescale.preparing.dataset import Dataset
from samescale.preparing.rows.sampling import rows_to_draw
from samescale.questions.neighbours.analysis import NeighbourSearch

_WIDTH, _HEIGHT = 360, 280
_MOST_DRAWN = 600
_PICK = "picked"
KEPT, ONLY_RAW, ONLY_SCALED = "A match either way", "Only without scaling", "Only with scaling"


def linked_maps(
    dataset: Dataset, found: NeighbourSearch, axes: list[str], label: str, colour: str, *, zoom: bool
) -> Chart:
    """Hovering over a row marks it in both plots. A row that lacks a drawn column has no place in them."""
    names = [column.name for column in dataset.features]
    columns = [dataset.feature(name).values for name in axes]
    own = found.point[[names.index(name) for name in axes]]
    marked = np.union1d(*(side.rows for side in found.nearest))
    ends = [_ends(values, np.append(values[marked], at), zoom) for values, at in zip(columns, own, strict=True)]
    inside = np.all([(values >= low) & (values <= high) for values, (low, high) in zip(columns, ends, strict=True)], 0)
    drawn = np.union1d(rows_to_draw(columns, dataset.shuffled[inside[dataset.shuffled]], _MOST_DRAWN), marked)
    x, y = (*(values[drawn] for values in columns), np.zeros(len(drawn)))[:2]
    cells = [[f"{name} {cell(dataset, name, value)}" for value in dataset.feature(name).values[drawn]] for name in axes]
    tips = [f"{name}: {', '.join(own_cells)}" for name, *own_cells in zip(dataset.labels(drawn), *cells, strict=True)]
    rows = pd.DataFrame({"row": drawn, "x": x, "y": y, "tip": tips}).dropna()
    start = dict(zip(("x", "y"), (*own, 0.0), strict=False))
    slots: dict[str, Any] = {"start": pd.DataFrame([{**start, "kind": f"This {dataset.one_noun}"}]).dropna()}
    for side, nearest, listing, only in zip(
        ("raw", "scaled"), found.nearest, (found.raw, found.scaled), (ONLY_RAW, ONLY_SCALED), strict=True
    ):
        kinds = pd.DataFrame(
            {"row": nearest.rows, "kind": np.where(listing["change"].isin(["stayed", "tie"]), KEPT, only)}
        )
        slots[side] = rows.merge(kinds).assign(from_x=start["x"], from_y=start["y"])
    for letter, name, span in zip("xy", axes, ends, strict=False):
        slots |= {letter: with_unit(name, dataset.unit(name)), f"{letter}_domain": list(span)}
    slots |= {"kinds": [f"This {dataset.one_noun}", KEPT, ONLY_RAW, ONLY_SCALED], "heading": f"Scaled: {label}"}
    description = f"Two scatter plots around this row, raw and scaled. {found.replaced} neighbours differ."
    chart = _maps(len(axes)).fill("", description, rows, colour=colour, **slots)
    return replace(chart, fixed_width=True, picks=_PICK, name="exhibit")


def _ends(values: Floats, marked: Floats, zoom: bool) -> tuple[float, float]:
    """Around the marked values, with room for some other rows, but hardly past the column's own ends."""
    least, most = (float(end(np.append(values, marked))) for end in (np.nanmin, np.nanmax))
    margin = (most - least) / 25 or 1.0
    if not zoom or np.isnan(marked).all():
        return least - margin, most + margin
    low, high = float(np.nanmin(marked)), float(np.nanmax(marked))
    room = (high - low) / 2 or margin
    margin = min(margin, room / 4)
    return max(low - room, least - margin), min(high + room, most + margin)


@template
def _maps(axes: int) -> Any:
    hover = alt.selection_point("hovered", fields=["row"], on="pointerover", clear="pointerout", empty=False)
    pick = alt.selection_point(_PICK, fields=["row"], empty=False, toggle=False)
    legend = alt.Legend(title=None, orient="bottom", symbolOpacity=1, offset=6)
    shapes = alt.Scale(domain=slot("kinds"), range=["diamond", "circle", "square", "triangle-up"])
    hues = alt.Scale(domain=slot("kinds"), range=[palette.INK, palette.EFFECT, palette.RAW, slot("colour")])
    colour = alt.Color("kind:N", scale=hues, legend=legend)
    looks = {"color": colour, "shape": alt.Shape("kind:N", scale=shapes, legend=legend)}
    place: dict[str, Any] = {"y": alt.Y("y:Q", axis=None)}
    for letter, channel in (("x", alt.X), ("y", alt.Y))[:axes]:
        scale = alt.Scale(domain=slot(f"{letter}_domain"), nice=False, zero=False)
        place[letter] = channel(f"{letter}:Q", scale=scale, axis=charts.number_axis(text_slot(letter), grid=False))
    panels = []
    for side, title in (("raw", "Raw"), ("scaled", text_slot("heading"))):
        points = on().mark_circle(color=palette.RAW, cursor="pointer", stroke=palette.INK, opacity=0.3)
        panel = alt.layer(
            points.encode(
                tooltip=charts.tip(),
                size=alt.when(hover).then(alt.value(220)).otherwise(alt.value(32)),
                strokeWidth=alt.when(hover).then(alt.value(4)).otherwise(alt.value(0)),
                **place,
            ).add_params(hover, pick),
            # On top, or a crowd would bury them. Clicks pass through to the points.
            on(side).mark_rule(strokeWidth=1.5).encode(x2="from_x:Q", y2="from_y:Q", color=colour, **place),
            on(side).mark_point(filled=True, opacity=1, size=130).encode(**looks, **place),
            on("start").mark_point(filled=True, opacity=1, size=240).encode(**looks, **place),
        )
        heading = alt.Title(title, fontSize=14, offset=4, frame="group")
        panels.append(panel.properties(width=_WIDTH, height=_HEIGHT, title=heading))
    return alt.hconcat(*panels, spacing=24)
