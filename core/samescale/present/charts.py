"""Chart parts that several pages share.

Fields have fixed names and users' text goes only into values and titles, because Vega reads dots, brackets
and quotes in a field name as a path and draws nothing.
"""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from samescale.present.palette import INK
from samescale.present.section import Chart

ROW_HEIGHT = 26
MOST_ROWS = 30

_SIZE = "abs(datum.value)"
_POWER = "replace(replace(format(datum.value, '.4~e'), 'e+', '×10^'), /e[-−]/, '×10^−')"
_TICK = (
    f"datum.value == 0 ? '0' : {_SIZE} >= 1e15 || {_SIZE} < 1e-6 ? {_POWER}"
    f" : {_SIZE} >= 1e12 ? format(datum.value / 1e12, ',.11~r') + 'tn'"
    f" : {_SIZE} >= 1e9 ? format(datum.value / 1e9, ',.11~r') + 'bn'"
    f" : {_SIZE} >= 1e6 ? format(datum.value / 1e6, ',.11~r') + 'M'"
    " : format(datum.value, ',.11~r')"
)


def number_axis(title: str | None, **options: Any) -> alt.Axis:
    defaults: dict[str, Any] = {
        "labelExpr": _TICK,
        "tickCount": 5,
        "labelOverlap": "greedy",
        "labelSeparation": 8,
        "titleLimit": 320,
    }
    return alt.Axis(title=title, **(defaults | options))


def name_axis(field: str = "name") -> alt.Y:
    """Rows in the order of the data."""
    axis = alt.Axis(title=None, labelLimit=170, labelOverlap=False, ticks=False, domain=False, grid=False)
    return alt.Y(f"{field}:N", sort=None, axis=axis)


def tip() -> alt.Tooltip:
    return alt.Tooltip("tip:N")


def own_colour() -> alt.Color:
    return alt.Color("colour:N", scale=None)


def rule_at(value: float) -> Any:
    return alt.Chart(pd.DataFrame({"at": [value]})).mark_rule(color=INK, opacity=0.45).encode(x="at:Q")


def rows_height(count: int, row: int = ROW_HEIGHT) -> int:
    """With room for the axis, since Streamlit counts it as part of the height."""
    return count * (row if count <= 12 else min(row, 19)) + 62


def finish(title: str, chart: Any, table: pd.DataFrame, description: str, height: int | None = None) -> Chart:
    sized = chart if height is None else chart.properties(height=height)
    # Vega pastes titles into per-mark descriptions as code; the chart's own alt text serves instead.
    return Chart(title, sized.configure(aria=False), table, description)


def bars(
    title: str, table: pd.DataFrame, axis: alt.Axis, description: str, domain: Sequence[float] | None = None
) -> Chart:
    """Horizontal bars from name, value, colour and tip, with whiskers if there are low and high."""
    base = alt.Chart(table).encode(y=name_axis(), tooltip=tip())
    scale = alt.Scale(domain=list(domain)) if domain else alt.Undefined
    layers = [
        base.mark_bar(height={"band": 0.7}).encode(x=alt.X("value:Q", axis=axis, scale=scale), color=own_colour())
    ]
    if "low" in table and table["low"].notna().any():
        layers.append(base.mark_rule(color=INK, strokeWidth=1.5).encode(x="low:Q", x2="high:Q"))
    if "text" in table:
        label = base.mark_text(color=INK, align="left", dx=5).transform_calculate(end="max(datum.value, 0)")
        layers.append(label.encode(x="end:Q", text="text:N"))
    row = 36 if len(table) <= 6 else ROW_HEIGHT
    return finish(title, alt.layer(*layers, rule_at(0)), table, description, rows_height(len(table), row))


def boxes(title: str, table: pd.DataFrame, axis_title: str, description: str, row: int = ROW_HEIGHT) -> Chart:
    """A line from minimum to maximum, a box over the middle half and a tick at the median, for each name."""
    base = alt.Chart(table).encode(y=name_axis(), color=own_colour(), tooltip=tip())
    scale = alt.Scale(zero=False, nice=False, padding=10)
    chart = alt.layer(
        base.mark_rule(strokeWidth=2).encode(
            x=alt.X("minimum:Q", axis=number_axis(axis_title), scale=scale), x2="maximum:Q"
        ),
        base.mark_bar(height=13).encode(x="lower_quartile:Q", x2="upper_quartile:Q"),
        base.mark_tick(thickness=2, size=13, opacity=0.8).encode(x="median:Q", color=alt.value(INK)),
    )
    return finish(title, chart, table, description, rows_height(len(table), row))
