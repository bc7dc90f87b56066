"""The Data page's findings."""

import math
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.display import charts, palette
from samescale.display.numbers import amount, number, rounded, share
from samescale.display.section import Section, Text
from samescale.display.template import on, slot, template
from samescale.display.wording import conventions
from samescale.preparing.dataset import Dataset
from samescale.preparing.guesses.first_choices import LEAVES_OUT
from samescale.preparing.models.space import space_of
from samescale.scaling.treatment import RAW

_MOST_SPREADS = 12
_ROWS_HEIGHT = 220  # which fits a laptop's screen
# Distances square the spreads, so at this ratio one column already counts half as much again as another.
_ALIKE = 1.25


def spreads(dataset: Dataset) -> Section:
    """Each quantity's SD in its own units, and the widest one's share of the raw distance."""
    if not dataset.quantities:
        legend = Text("Leakage, Coefficients and Models work with flags and categories alone.")
        return Section("None of the features is a quantity, so units cannot matter.", [legend], caveats=dataset.notes)
    ddof = dataset.plan.scaling.ddof
    notes = [note for note in dataset.notes if note.code not in LEAVES_OUT]  # those stand beside the features
    sds = {column.name: column.summary.sd(ddof) for column in dataset.quantities}
    ranked = sorted((name for name in sds if sds[name] > 0), key=lambda name: -sds[name])
    if not ranked:
        return Section("None of the features varies, so units cannot matter.", (), caveats=dataset.notes)
    widest = ranked[0]
    narrowest = ranked[-1]
    ratio = sds[widest] / sds[narrowest]
    if len(ranked) == 1:
        headline = f"{widest} is the only quantity among the features, so no other competes with its units."
    elif ratio < _ALIKE:
        factor = number(math.ceil(100 * ratio - 1e-9) / 100)
        headline = "The columns vary about equally."
        if ratio > 1.005:
            headline += f" The widest spread is only {factor} times the narrowest."
    else:
        weight = space_of(dataset, RAW).shares[[column.name for column in dataset.features].index(widest)]
        headline = (
            f"{widest} has {number(rounded(ratio))} times the spread of {narrowest}. "
            f"Without scaling, {widest} decides {share(weight)} of how alike two {dataset.noun} look."
        )
    half = _MOST_SPREADS // 2
    shown = ranked if len(ranked) <= _MOST_SPREADS else ranked[:half] + ranked[-half:]
    table = pd.DataFrame({"name": shown, "value": [sds[name] for name in shown]})
    table["text"] = [amount(sds[name], dataset.unit(name)) for name in shown]
    table["tip"] = table["name"] + ": SD " + table["text"]
    low, high = math.floor(math.log10(sds[narrowest]) - 0.1), math.ceil(math.log10(sds[widest]))
    ticks = 10.0 ** np.arange(low, high + 1, math.ceil((high - low) / 8))
    domain = [10.0**low, 10.0 ** (high + 0.02 * (high - low))]
    # Each label goes on the side that has room, which on a phone the other does not.
    table["late"] = np.log10(table["value"]) > (low + high) / 2
    title = "How widely each column varies"
    if shown != ranked:
        title += f": the {half} widest and {half} narrowest of {len(ranked):,}"
    height = charts.rows_height(len(shown), min(40, _ROWS_HEIGHT // len(shown)))
    return Section(
        headline,
        [_spread_dots().fill(title, headline, table, height, domain=domain, ticks=ticks.tolist()).named("exhibit")],
        caveats=notes,
        method=[
            f"Spread is the standard deviation (SD) of the values present. {conventions(ddof)}",
            "A column's share of the distance is its share of the squared distance between two rows, on average.",
        ],
    )


@template
def _spread_dots() -> Any:
    axis = charts.number_axis(
        "SD in the column's own units, on a log axis", values=slot("ticks"), grid=True, tickCount=99
    )
    x = alt.X("value:Q", scale=alt.Scale(type="log", domain=slot("domain"), nice=False), axis=axis)
    base = on().encode(y=charts.name_axis(), x=x, tooltip=charts.tip())
    return alt.layer(
        base.mark_circle(size=190, color=palette.RAW, opacity=1),
        base.transform_filter("!datum.late").mark_text(align="left", dx=12, color=palette.INK).encode(text="text:N"),
        base.transform_filter("datum.late").mark_text(align="right", dx=-12, color=palette.INK).encode(text="text:N"),
    )
