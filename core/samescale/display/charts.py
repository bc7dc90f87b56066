"""Chart parts that several pages share."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.display.numbers import RAISED, share
from samescale.display.palette import INK
from samescale.display.section import Chart, OfficeChart
from samescale.display.template import ON_A_PHONE, on, slot, template, text_slot

ROW_HEIGHT = 26
MOST_ROWS = 30
_MOST_SHARES = 10
_MOST_STACKED = 7

_SIZE = "abs(datum.value)"
_PARTS = "split(format(datum.value, '.4~e'), 'e')"
_EXPONENT = reduce(
    lambda text, pair: f"replace({text}, /{chr(pair[0])}/g, '{chr(pair[1])}')",
    RAISED.items(),
    f"replace({_PARTS}[1], '+', '')",
)
_POWER = f"{_PARTS}[0] + '×10' + {_EXPONENT}"
_TICK = (
    f"datum.value == 0 ? '0' : {_SIZE} >= 1e15 || {_SIZE} < 1e-6 ? {_POWER}"
    f" : {_SIZE} >= 1e12 ? format(datum.value / 1e12, ',.11~r') + 'tn'"
    f" : {_SIZE} >= 1e9 ? format(datum.value / 1e9, ',.11~r') + 'bn'"
    f" : {_SIZE} >= 1e6 ? format(datum.value / 1e6, ',.11~r') + 'M'"
    " : format(datum.value, ',.11~r')"
)


def number_axis(title: str | None, **options: Any) -> alt.Axis:
    """Ticks read as 2M or 3×10⁻⁹, and never as 3e-9."""
    defaults: dict[str, Any] = {
        "labelExpr": _TICK,
        "tickCount": 5,
        "labelOverlap": "greedy",
        "labelSeparation": 8,
        "titleLimit": 320,
    }
    return alt.Axis(title=title, **(defaults | options))


def name_axis(longest: int = 170, *, named_beside: bool = False) -> alt.Y:
    """Rows in the order of the data. Those `named_beside`, by another panel, need names only where panels stack."""
    axis = alt.Axis(
        title=None, labelLimit=longest, labelOverlap=False, labelFlush=False, ticks=False, domain=False, grid=False
    )
    if named_beside:
        axis["labelExpr"] = f"{ON_A_PHONE} ? datum.label : ''"
        axis["labelPadding"] = {"expr": f"{ON_A_PHONE} ? 16 : 0"}  # or an empty label would still take room
    return alt.Y("name:N", sort=None, axis=axis)


def tip() -> alt.Tooltip:
    return alt.Tooltip("tip:N")


def own_colour() -> alt.Color:
    return alt.Color("colour:N", scale=None)


def zero_line() -> Any:
    return on().transform_aggregate(n="count()").mark_rule(color=INK, opacity=0.45).encode(x=alt.XDatum(0))


def rows_height(count: int, row: int = ROW_HEIGHT) -> int:
    """With room for the axis, since Streamlit counts it as part of the height."""
    return count * (row if count <= 12 else min(row, 19)) + 85


@template
def _bars(percent: bool, bounded: bool, whiskers: bool, labelled: bool, longest: int) -> Any:
    title = text_slot("axis")
    axis = alt.Axis(title=title, format="%", values=[0, 0.25, 0.5, 0.75, 1]) if percent else number_axis(title)
    scale = alt.Scale(domain=slot("domain"), nice=False) if bounded else alt.Scale()
    base = on().encode(y=name_axis(longest), tooltip=tip())
    x = alt.X("value:Q", axis=axis, scale=scale)
    layers = [base.mark_bar(height={"band": 0.7}).encode(x=x, color=own_colour()), zero_line()]
    if whiskers:
        layers.append(base.mark_rule(color=INK, strokeWidth=1.5).encode(x="low:Q", x2="high:Q"))
    if labelled:
        label = base.mark_text(color=INK, align="left", dx=5).transform_calculate(
            end="max(datum.value, datum.high, 0)" if whiskers else "max(datum.value, 0)",
            # A phone has no room for an aside in brackets.
            label=f"{ON_A_PHONE} ? split(datum.text, ' (')[0] : datum.text",
        )
        layers.append(label.encode(x="end:Q", text="label:N"))
    return alt.layer(*layers)


def bars(
    title: str,
    rows: pd.DataFrame,
    axis: str,
    description: str,
    domain: Sequence[float] = (),
    percent: bool = False,
    longest_name: int = 170,
) -> Chart:
    """Horizontal bars from name, value, colour and tip; whiskers from low and high; labels from text."""
    design = _bars(
        percent, bool(domain), "low" in rows and bool(rows["low"].notna().any()), "text" in rows, longest_name
    )
    height = rows_height(len(rows), 44 if len(rows) <= 8 else ROW_HEIGHT)
    office_chart = OfficeChart("bars", axis, percent=percent)
    return design.fill(title, description, rows, height, office_chart, axis=axis, domain=[float(end) for end in domain])


def room_for_labels(rows: pd.DataFrame, room: float = 0.25) -> tuple[float, float]:
    """The domain for bars with whiskers, whose labels stand to the right."""
    ends = rows[["value", "low", "high"]].to_numpy(dtype=float)
    low, high = min(float(np.nanmin(ends)), 0), max(float(np.nanmax(ends)), 0)
    span = high - low or 1.0
    return low - span / 50, high + span * room


def compared_shares(title: str, axis: str, shares: Mapping[str, tuple[float, str]]) -> Chart:
    """A few named shares, each with its colour."""
    rows = pd.DataFrame([(name, *own) for name, own in shares.items()], columns=["name", "value", "colour"])
    rows["value"] = rows["value"].clip(0, 1)
    rows["text"] = rows["value"].map(share)
    rows["tip"] = rows["name"] + ": " + rows["text"]
    return bars(title, rows, axis, f"{title}. " + "; ".join(rows["tip"]), (0, 1.2), percent=True)


def _largest_shares(shares: pd.DataFrame, most: int) -> pd.DataFrame:
    shares = shares.iloc[np.lexsort((-shares.iloc[:, 0], -shares.max(axis="columns").round(6)))]
    if len(shares) <= most:
        return shares
    rest = shares.iloc[most - 1 :]
    return pd.concat([shares.iloc[: most - 1], rest.sum().to_frame(f"{len(rest):,} other columns").T])


def share_bars(
    shares: pd.DataFrame, titles: Sequence[str], colours: Sequence[str], axis: str, most: int = _MOST_SHARES
) -> list[Chart]:
    """A chart for each column of `shares`, with the same rows in each. The smallest shares are pooled."""
    shares = _largest_shares(shares, most)
    panels = []
    for (_, values), title, colour in zip(shares.items(), titles, colours, strict=True):
        table = pd.DataFrame({"name": shares.index, "value": values.to_numpy(), "colour": colour})
        table["text"] = table["value"].map(share)
        table["tip"] = table["name"] + ": " + table["text"]
        panels.append(bars(title, table, axis, f"{title}. " + "; ".join(table["tip"]), (0, 1.35), percent=True))
    return panels


@template
def _stacks() -> Any:
    base = on().encode(y=name_axis(), tooltip=tip())
    x = alt.X("start:Q", axis=None, scale=alt.Scale(domain=[0, 1]))
    return alt.layer(
        base.mark_bar(height=22).encode(
            x=x, x2="end:Q", color=own_colour(), opacity=alt.Opacity("shade:Q", scale=None)
        ),
        base.mark_text(color=INK, limit=alt.ExprRef("width * (datum.end - datum.start) - 6")).encode(
            x="middle:Q", text="text:N"
        ),
    )


def stacked_shares(shares: pd.DataFrame, names: Sequence[str], colours: Sequence[str], title: str) -> Chart:
    """A bar for each column of `shares`, parted among its rows. The smallest shares are pooled."""
    shares = _largest_shares(shares, _MOST_STACKED)
    bars = []
    for (_, values), name, colour in zip(shares.items(), names, colours, strict=True):
        bar = pd.DataFrame({"name": name, "colour": colour, "end": values.cumsum()})
        bar["start"], bar["middle"] = bar["end"] - values, bar["end"] - values / 2
        bar["tip"] = [f"{column} {share(value)}" for column, value in values.items()]
        bar["text"] = bar["tip"].where(values >= 0.06, "")
        bars.append(bar.assign(shade=np.resize([0.55, 0.3], len(bar))))
    rows = pd.concat(bars, ignore_index=True)
    return _stacks().fill(title, f"{title}. " + "; ".join(rows["name"] + ": " + rows["tip"]), rows, 32 * len(bars) + 4)


@template
def _boxes() -> Any:
    base = on().encode(y=name_axis(), color=own_colour(), tooltip=tip())
    x = alt.X("minimum:Q", axis=number_axis(text_slot("axis")), scale=alt.Scale(zero=False, nice=False, padding=10))
    return alt.layer(
        base.mark_rule(strokeWidth=2).encode(x=x, x2="maximum:Q"),
        base.mark_bar(height=13).encode(x="lower_quartile:Q", x2="upper_quartile:Q"),
        base.mark_tick(thickness=2, size=13, opacity=0.8).encode(x="median:Q", color=alt.ColorValue(INK)),
    )


def boxes(title: str, rows: pd.DataFrame, axis: str, description: str, row: int = ROW_HEIGHT) -> Chart:
    """A line from minimum to maximum, a box over the middle half and a tick at the median, for each name."""
    return _boxes().fill(title, description, rows, rows_height(len(rows), row), axis=axis)


@template
def _columns() -> Any:
    return (
        on()
        .mark_bar()
        .encode(
            x=alt.X("name:O", sort=None, axis=alt.Axis(title=text_slot("across"), labelAngle=0, labelOverlap=True)),
            y=alt.Y(
                "value:Q", axis=alt.Axis(title=text_slot("up"), format="%", tickCount=4), scale=alt.Scale(domain=[0, 1])
            ),
            color=own_colour(),
            tooltip=tip(),
        )
    )


def share_columns(title: str, rows: pd.DataFrame, across: str, up: str, description: str) -> Chart:
    """Upright bars of shares, from name, value, colour and tip."""
    return _columns().fill(
        title, description, rows, 240, OfficeChart("columns", across, up, percent=True), across=across, up=up
    )


@template
def _intervals() -> Any:
    base = on().encode(y=name_axis(230), color=own_colour(), tooltip=tip())
    x = alt.X("low:Q", axis=number_axis(text_slot("axis")), scale=alt.Scale(nice=False, padding=14))
    return alt.layer(
        base.mark_rule(strokeWidth=3).encode(x=x, x2="high:Q"),
        base.mark_point(size=130, shape="diamond", filled=True, opacity=1).encode(x="value:Q"),
        zero_line(),
    )


def intervals(title: str, rows: pd.DataFrame, axis: str, description: str) -> Chart:
    """An estimate and its interval for each name, from value, low, high, colour and tip."""
    return _intervals().fill(title, description, rows, rows_height(len(rows), 34), axis=axis)
