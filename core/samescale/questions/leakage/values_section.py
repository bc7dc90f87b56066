"""What fitting on the wrong rows does to the scaled values."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.display import charts, palette, wording
from samescale.display.numbers import amount, as_recorded, capitalised, number, scaled_number
from samescale.display.section import Chart, Grid, Section, SideBySide, Text
from samescale.display.template import on, slot, template, text_slot
from samescale.notes import counted, listed
from samescale.numerics.chance import most_outside_by_chance
from samescale.preparing.dataset import Dataset
from samescale.preparing.sampling import rows_to_draw
from samescale.questions.leakage.pipeline import FittedOn
from samescale.questions.leakage.scores_section import shortcuts
from samescale.questions.leakage.values import LeakedValues, ScaledSplit
from samescale.scaling.treatment import Scaling

_ROWS = {"training": "training rows", "all": "all rows", "test": "test rows"}
_MOST_LISTED = 8
_MOST_TICKS = 250


def values(dataset: Dataset, result: LeakedValues, scaling: Scaling) -> Section:
    name, honest, leaky, steps = result.column, result.honest, result.leaky, result.steps
    column, unit = dataset.feature(name), dataset.unit(name)

    def original(row: int) -> str:
        value = column.values[row]
        return f"missing{wording.FILLED_MARK}" if np.isnan(value) else as_recorded(value, unit, column.summary.sd())

    taken = shortcuts(FittedOn(steps.scaler, steps.fill if column.summary.missing else "training"))
    moves = np.abs(leaky.testing - honest.testing)
    most = int(moves.argmax())
    outside = f"{int(result.outside.sum()) or 'None'} of the {counted(len(result.test), 'test row')}"
    outside += f" {'lies' if result.outside.sum() <= 1 else 'lie'} outside the training range"
    if not taken:
        fitted_with = wording.parameters(honest.ruler) or "values"
        headline = f"{name} is scaled with the training rows' {fitted_with}, so its scaling does not leak. {outside}."
    elif moves[most] < 1e-12:
        headline = f"In this split, {listed(taken)} happens to change no scaled value of {name}."
    else:
        digits = abs(honest.testing[most] - leaky.testing[most]) * 10
        before, after = (number(side.testing[most], beside=digits) for side in (honest, leaky))
        row = result.test[most]
        moved = "a missing value" if np.isnan(column.values[row]) else original(row)
        headline = (
            f"{capitalised(listed(taken))} changes the scaled {name} of test rows. "
            f"The biggest change is to {moved}, which scales to {after} instead of {before}."
        )
    sides = {"Honest": honest, "Leaky": leaky} if taken else {"Honest": honest}
    fitted = [("Honest", "training rows", wording.parameters(honest.ruler), wording.formula(honest.ruler))]
    if taken:
        fitted.append(
            ("Leaky", _ROWS[steps.scaler], wording.parameters(leaky.test_ruler), wording.formula(leaky.test_ruler))
        )
    header: tuple[str, ...] = ("Scaling", "Fitted on", "Parameters", "Formula")
    grid_rows: list[tuple[str, ...]] = list(fitted)
    if column.summary.missing:
        header += ("Gaps filled with",)
        grid_rows = [(*row, amount(side.fill, unit, 4)) for row, side in zip(fitted, sides.values(), strict=True)]
    rows = []
    for part, members, field in (("training", result.train, "training"), ("test", result.test, "testing")):
        landed = getattr(honest, field)
        few = len(result.train) + len(result.test) <= _MOST_LISTED
        places = np.arange(len(landed)) if few else np.unique([0, len(landed) // 2, len(landed) - 1])
        for j in np.argpartition(landed, places)[places]:
            beyond = ", outside the range" if part == "test" and result.outside[j] else ""
            scaled = (number(round(getattr(side, field)[j], 3), 6) for side in sides.values())
            rows.append((dataset.label(members[j]), part + beyond, original(members[j]), *scaled))
    tables = [
        Grid("What was fitted", header, grid_rows, text_columns=4),
        Grid(
            "Each row, scaled" if len(rows) == len(dataset) else "The lowest, middle and highest rows",
            (dataset.label_column or "Row", "Part", name, *sides),
            rows,
            2,
        ),
    ]
    legend = f"{outside}."
    if result.outside.sum() > most_outside_by_chance(len(result.train), len(result.test)):
        legend += " That is more than chance gives, so the test rows differ from the training rows."
    elif result.outside.any():
        legend += " That is within what chance gives. Such rows scale beyond the training rows, and are not clipped."
    if column.summary.missing:
        legend += f" Drawn as filled, at the median: {counted(column.summary.missing, 'gap')}."
    return Section(
        headline,
        [
            _rulers(dataset, result, sides, palette.hue(scaling.scaler), headline).named("exhibit"),
            Text(legend),
        ],
        [SideBySide(tables)],
        wording.own_notes(dataset, result.notes),
        [
            _split_method(dataset, result),
            wording.scaling_method(dataset, scaling),
            "A leaky setting applies on this page only.",
        ],
    )


def _split_method(dataset: Dataset, result: LeakedValues) -> str:
    split, seed = dataset.plan.split, dataset.plan.seed
    how = {
        "random": f"at random{', keeping the classes in proportion' if result.stratified else ''} (seed {seed})",
        "time": f"by {split.column}, with the latest rows as test rows",
        "group": f"by {split.column}, keeping each group on one side (seed {seed})",
    }[split.kind]
    text = f"One split {how}: {counted(len(result.train), 'training row')} and {counted(len(result.test), 'test row')}."
    return text + (
        " The chart draws a seeded sample that keeps the extremes." if len(result.train) > _MOST_TICKS else ""
    )


def _rulers(
    dataset: Dataset, result: LeakedValues, sides: dict[str, ScaledSplit], colour: str, description: str
) -> Chart:
    marks, bands = [], []
    column, turns = dataset.feature(result.column), np.empty(len(dataset), dtype=np.intp)
    turns[dataset.shuffled] = np.arange(len(dataset))
    for side, scaled_split in sides.items():
        for part, rows, scaled, reference in (
            ("training", result.train, scaled_split.training, result.honest.training),
            ("test", result.test, scaled_split.testing, result.honest.testing),
        ):
            drawn = rows_to_draw([reference], np.argsort(turns[rows]), _MOST_TICKS)
            lane = pd.DataFrame({"name": f"{side}: {part} rows", "value": scaled[drawn]})
            lane["colour"] = palette.LEAKY if side == "Leaky" else colour
            lane["outside"] = result.outside[drawn] if part == "test" else False
            lane["tip"] = dataset.labels(rows[drawn]) + (": " + lane["value"].map(scaled_number))
            lane["tip"] += np.where(column.lacks(rows[drawn]), wording.FILLED_MARK, "")
            marks.append(lane)
            bands.append((f"{side}: {part} rows", scaled_split.training.min(), scaled_split.training.max()))
    table = pd.concat(marks, ignore_index=True)
    return _ruler_lanes().fill(
        "Each dot is a row. The band is the training range; a ring marks a test row outside it",
        description,
        table,
        charts.rows_height(len(bands), 56),
        bands=pd.DataFrame(bands, columns=["name", "value", "end"]),
        axis=f"{result.column}, scaled",
        opacity=0.85 if len(table) < 60 else 0.35,
    )


@template
def _ruler_lanes() -> Any:
    scale = alt.Scale(zero=False, nice=False, padding=16)
    place: dict[str, Any] = {
        "y": charts.name_axis(),
        "x": alt.X("value:Q", axis=charts.number_axis(text_slot("axis")), scale=scale),
    }
    base = on().encode(tooltip=charts.tip(), **place)
    return alt.layer(
        on("bands").mark_bar(color=palette.RAW, opacity=0.16, height={"band": 0.8}).encode(x2="end:Q", **place),
        base.mark_circle(size=110, opacity=slot("opacity")).encode(color=charts.own_colour()),
        base.transform_filter("datum.outside").mark_point(size=300, color=palette.INK, strokeWidth=1.5),
    )
