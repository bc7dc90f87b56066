"""Why scale matters: principal components, the lasso's choice, and gradient descent."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.display import charts, palette, wording
from samescale.display.numbers import capitalised, number, share
from samescale.display.section import Chart, Grid, Section, SideBySide
from samescale.display.template import on, slot, template
from samescale.notes import counted, level_name, listed
from samescale.preparing.dataset import Dataset
from samescale.questions.models.why_scale_matters import ARRIVED, STEPS, Components, Descent, RawAndScaled
from samescale.scaling.treatment import Scaling

_MOST_LOADINGS = 8


def _method(dataset: Dataset, sides: RawAndScaled, scaling: Scaling, *, predicts: bool = True) -> list[str]:
    rows = (
        f"all {sides.rows:,} rows"
        if sides.rows == sides.available
        else f"a seeded sample of {sides.rows:,} of {sides.available:,} rows"
    )
    outcome = dataset.plan.target
    if sides.positive is not None:
        outcome = f"whether {outcome} is {level_name(sides.positive)}, as 1 or 0"
    return [
        f"It is fitted on {rows}{f', predicting {outcome}' if predicts else ''}.",
        wording.scaling_method(dataset, scaling),
    ]


def _colours(scaling: Scaling) -> dict[str, str]:
    return {"raw": palette.RAW, "scaled": palette.hue(scaling.scaler)}


def components(dataset: Dataset, sides: RawAndScaled, result: Components, scaling: Scaling) -> Section:
    """A column's part of the first component is its squared loading."""
    parts = result.loadings**2
    leaders = {side: str(parts[side].idxmax()) for side in ("raw", "scaled")}
    held = {side: share(min(result.variance[side][0], np.nextafter(1, 0))) for side in leaders}
    made = {side: share(min(parts[side].max(), np.nextafter(1, 0))) for side in leaders}
    tied = parts["scaled"].map(share).tolist().count(made["scaled"]) > 1
    largest = f"no column makes up more than about {made['scaled']}"
    largest = largest if tied else f"its largest part is {leaders['scaled']} at {made['scaled']}"
    headline = (
        f"Raw, the first component holds {held['raw']} of the variance, and {leaders['raw']} "
        f"makes up {made['raw']} of it. "
        f"Scaled, it holds {held['scaled']}, and {largest}."
    )
    shown = result.loadings.loc[parts.max(axis="columns").nlargest(_MOST_LOADINGS).index]
    panels: list[Chart] = []
    for side, colour in _colours(scaling).items():
        rows = pd.DataFrame({"name": shown.index, "value": shown[side].to_numpy(), "colour": colour})
        rows["tip"] = rows["name"] + ": " + rows["value"].round(3).map(number)
        panels.append(
            charts.bars(f"{capitalised(side)}: the first component", rows, "Loading", "; ".join(rows["tip"]), (-1, 1))
        )
    for side, colour in _colours(scaling).items():
        rows = pd.DataFrame({"name": result.variance.index + 1, "value": result.variance[side], "colour": colour})
        rows["tip"] = [f"Component {n}: {share(value)}" for n, value in enumerate(rows["value"], 1)]
        panels.append(
            charts.share_columns(
                f"{capitalised(side)}: variance held", rows, "Component", "Share", "; ".join(rows["tip"])
            )
        )
    method = (
        "A principal component is the mix of columns along which rows vary most. A column's "
        "part is its squared loading."
    )
    method += f" The {len(shown)} largest loadings are drawn." if len(shown) < len(parts) else ""
    return Section(
        headline,
        [SideBySide(panels, name="exhibit")],
        method=[method, *_method(dataset, sides, scaling, predicts=False)],
    )


def lasso(dataset: Dataset, sides: RawAndScaled, kept: pd.DataFrame, scaling: Scaling) -> Section:
    raw, scaled = (listed(kept.index[kept[side]]) or "nothing" for side in ("raw", "scaled"))
    headline = f"A strict lasso keeps {raw}" + (
        ", raw or scaled." if raw == scaled else f" when raw, but {scaled} when scaled."
    )
    sds = sides.sds
    names = sorted(kept.index[kept.any(axis="columns")], key=lambda name: -sds[name])
    rows = [
        (name, *("kept" if kept[side][name] else "dropped" for side in ("raw", "scaled")), number(sds[name]))
        for name in names
    ]
    method = (
        "A lasso charges for each unit of coefficient, so a column with a wide spread, needing only a small one, comes "
        "cheap. The penalty is relaxed until half the columns, or five, are kept."
    )
    grid = Grid("The columns that either keeps, widest first", ("Column", "Raw", "Scaled", "Raw SD"), rows, 3)
    return Section(headline, [grid.named("exhibit")], method=[method, *_method(dataset, sides, scaling)])


def descent(dataset: Dataset, sides: RawAndScaled, result: Descent, scaling: Scaling) -> Section:
    """The error at each step, raw and scaled, as a share of guessing's."""

    def progress(side: str, goal: str) -> str:
        if (steps := result.arrival[side]) is not None:
            return f"reaches the best fit in {counted(steps, 'step')}"
        gained = max(1 - result.losses[side].iloc[-1], 0) / (1 - result.best[side])
        return f"is {share(gained)} of the way {goal}"

    scaled = progress("scaled", f"to the best fit after {STEPS} steps")
    headline = f"Scaled, gradient descent {scaled}. Raw, it {progress('raw', f'there after {STEPS}')}."
    rows = (
        result.losses.rename(columns=capitalised)
        .rename_axis("step")
        .melt(var_name="side", ignore_index=False)
        .reset_index()
    )
    rows["tip"] = [f"{side}, step {step}: {number(value)}" for step, side, value in rows.itertuples(index=False)]
    chart = _curves().fill("", headline, rows, 300, hues=list(_colours(scaling).values()))
    method = (
        "This is plain gradient descent on squared error, each side with the step size that "
        "its steepest direction allows. "
        f"It counts as there once it has made {ARRIVED:.0%} of the improvement that least squares makes."
    )
    return Section(headline, [chart.named("exhibit")], method=[method, *_method(dataset, sides, scaling)])


@template
def _curves() -> Any:
    base = on().encode(
        x=alt.X("step:Q", axis=charts.number_axis("Step")),
        y=alt.Y("value:Q", axis=alt.Axis(title="Error, as a share of guessing's", format="%", tickCount=5)),
        color=alt.Color(
            "side:N", scale=alt.Scale(domain=["Raw", "Scaled"], range=slot("hues")), legend=alt.Legend(title=None)
        ),
        tooltip=charts.tip(),
    )
    return alt.layer(base.mark_line(strokeWidth=3), base.mark_circle(opacity=0, size=90))
