"""One column in depth, under each scaler."""

import math
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.display import charts, palette
from samescale.display.numbers import ABSENT, amount, capitalised, number, scaled_number, with_unit
from samescale.display.section import Chart, Grid, OfficeChart, Section, SideBySide, Text
from samescale.display.template import on, slot, template, text_slot
from samescale.display.wording import (
    brief_labels,
    conventions,
    formula,
    parameters,
    rows_method,
    scaler_title,
)
from samescale.notes import Note, counted, listed, quoted
from samescale.preparing.dataset import Dataset
from samescale.questions.scalers.analysis import ScaledColumn, ScalerComparison
from samescale.scaling.summary import Summary


def one_column(dataset: Dataset, comparison: ScalerComparison, name: str) -> Section:
    """A histogram of the column under each scaler, and where its landmarks go."""
    summary = dataset.feature(name).summary
    results = {key: scaled for (column, key), scaled in comparison.scaled.items() if column == name}
    scalers = [scaled for scaled in results.values() if scaled.ruler.treatment.changes_values]
    histograms = [_histogram(key, scaled, with_unit(name, dataset.unit(name))) for key, scaled in results.items()]
    holders = np.flatnonzero(dataset.feature(name).values == summary.farthest)
    whose = _named(dataset, int(holders[0])) if len(holders) == 1 else counted(len(holders), "row")
    legend = f"The dashed line is the median, and the triangle the most extreme value ({whose})."
    caveats = [note for note in comparison.notes if note.column in (None, name)]
    if bound := [scaled.ruler.treatment.label for scaled in scalers if not scaled.ruler.treatment.unit_free]:
        message = f"The result of {quoted(*bound)} depends on the unit: cents would not give what dollars give."
        caveats.append(Note("unit-bound", message))
    if summary.missing:
        message = f"{quoted(name)} has {counted(summary.missing, 'gap')}, left out of the fits and the charts."
        caveats.append(Note("gaps-left-out", message, column=name))
    return Section(
        _column_headline(dataset, name, scalers),
        [SideBySide(histograms, 2 if len(histograms) <= 4 else 3, name="exhibit"), Text(legend, name="legend")],
        [_where_values_land(name, summary, results, comparison.table[comparison.table["column"] == name])],
        caveats,
        [
            f"Each scaler is fitted on the {summary.count:,} values in the rows in use. "
            + conventions(dataset.plan.scaling.ddof),
            *rows_method(dataset),
            "The most extreme value is the one farthest from the median. Skew is 0 for a symmetric shape and "
            "positive for a long tail of high values; it is computed as Excel's SKEW is.",
        ],
    )


def _column_headline(dataset: Dataset, name: str, scalers: list[ScaledColumn]) -> str:
    """What the most extreme value becomes, under up to four scalers."""
    summary = dataset.feature(name).summary
    extreme = amount(summary.farthest, dataset.unit(name), beside=summary.sd())
    if summary.constant:
        return f"{name} is {extreme} in every row, so there is no spread to scale."
    if not scalers:
        return f"{name} stays as it is."
    labels = brief_labels([scaled.ruler.treatment for scaled in scalers])
    results = [f"{scaled_number(scaled.extreme)} under {label}" for scaled, label in zip(scalers, labels, strict=True)]
    becomes = listed(list(dict.fromkeys(results))[:4])
    return f"The most extreme {name}, {extreme}, becomes {becomes}. {_shape_sentence(summary.skew, scalers)}"


def _where_values_land(name: str, summary: Summary, results: dict[str, ScaledColumn], data: pd.DataFrame) -> Grid:
    rows = []
    for key, scaled in results.items():
        _, lower, median, upper, _ = scaled.landmarks
        rows.append(
            {
                "Scaler": scaler_title(key, scaled.ruler),
                "Fitted parameters": parameters(scaled.ruler) or ABSENT,
                "Formula": formula(scaled.ruler),
                "Middle half": f"{_landed(scaled, lower)} to {_landed(scaled, upper)}",
                "Median": _landed(scaled, median),
                "Most extreme": _landed(scaled, scaled.extreme),
                "Skew before": _skew(summary.skew),
                "Skew after": _skew(scaled.skew),
            }
        )
    cells = [list(row.values()) for row in rows]
    return Grid(
        f"Where the values of {name} land", list(rows[0]), cells, text_columns=3, data=data, name="scaled values"
    )


def _named(dataset: Dataset, row: int) -> str:
    """A bare number would be read as the value."""
    label = dataset.label(row)
    return f"{dataset.label_column} {label}" if label[:1].isdigit() else label


def _skew(value: float) -> str:
    return number(round(value, 2))


def _landed(scaled: ScaledColumn, value: float) -> str:
    return scaled_number(value) if scaled.ruler.treatment.unit_free else number(value, beside=scaled.sd)


def _shape_sentence(skew: float, scalers: list[ScaledColumn]) -> str:
    """Of the scalers that change the shape, the one that leaves least skew."""
    reshaped = [scaled for scaled in scalers if not scaled.ruler.treatment.linear]
    if not reshaped:
        return "The axis changes; the shape does not."
    if not (measured := [scaled for scaled in reshaped if not math.isnan(scaled.skew)]) or math.isnan(skew):
        return ""
    best = min(measured, key=lambda scaled: abs(scaled.skew))
    treatment = best.ruler.treatment
    step = "The log, not the scaler," if treatment.method.linear else capitalised(treatment.label)
    return f"{step} changes the shape: skew goes from {_skew(skew)} to {_skew(best.skew)}."


def _histogram(key: str, scaled: ScaledColumn, raw_title: str) -> Chart:
    treatment = scaled.ruler.treatment
    edges = scaled.edges
    if edges[0] == edges[-1]:
        edges = edges + [-0.5, 0.5]  # noqa: RUF005
    table = pd.DataFrame({"start": edges[:-1], "end": edges[1:], "rows": scaled.counts})
    table["tip"] = [
        f"{_landed(scaled, a)} to {_landed(scaled, b)}: {n:,} rows" for a, b, n in table.itertuples(index=False)
    ]
    marks = pd.DataFrame({"median": [scaled.landmarks[2]], "extreme": [scaled.extreme]})
    marks["tip"] = f"Median {_landed(scaled, scaled.landmarks[2])}, most extreme {_landed(scaled, scaled.extreme)}"
    title = scaler_title(key, scaled.ruler)
    span = " to ".join(_landed(scaled, end) for end in scaled.landmarks[[0, -1]])
    axis = "Scaled value" if treatment.changes_values else raw_title
    return _histogram_design().fill(
        title,
        f"{title}: a histogram of values from {span}.",
        table.assign(colour=palette.hue(key)),
        195,
        OfficeChart("histogram", axis, "Rows"),
        marks=marks,
        colour=palette.hue(key),
        axis=axis,
        domain=[float(edges[0]), float(edges[-1])],
    )


@template
def _histogram_design() -> Any:
    scale = alt.Scale(domain=slot("domain"), nice=False, zero=False, padding=8)
    x = alt.X("start:Q", axis=charts.number_axis(text_slot("axis"), grid=False), scale=scale)
    y = alt.Y("rows:Q", axis=charts.number_axis("Rows", tickCount=3, tickMinStep=1))
    marks = on("marks").encode(tooltip=charts.tip())
    pointer = marks.mark_point(shape="triangle-down", filled=True, color=palette.INK, size=70, yOffset=-14)
    return alt.layer(
        on().mark_rect(color=slot("colour")).encode(x=x, x2="end:Q", y=y, y2=alt.Y2Datum(0), tooltip=charts.tip()),
        marks.mark_rule(color=palette.INK, strokeDash=[4, 3]).encode(x="median:Q"),
        pointer.encode(x="extreme:Q", y=alt.YDatum(0)),
    )
