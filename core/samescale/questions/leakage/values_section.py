"""What fitting on the wrong rows does to the scaled values."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.display import charts, palette, wording
from samescale.display.numbers import amount, capitalised, number, scaled_number
from samescale.display.section import Chart, Grid, Section, SideBySide, Text
from samescale.display.template import on, slot, template, text_slot
from samescale.notes import counted, listed
from samescale.numerics.chance import most_outside_by_chance
from samescale.preparing.dataset import Dataset
from samescale.preparing.rows.sampling import rows_to_draw
from samescale.questions.leakage.pipeline import FittedOn
from samescale.questions.leakage.scores_section import shortcuts
from samescale.questions.leakage.values import LeakedValues, ScaledSplit
from samescale.scaling.treatment import Scaling

_ROWS = {"training": "training rows", "all": "all rows", "test": "test rows"}
_MOST_LISTED = 8
_MOST_TICKS = 250


def values(dataset: Dataset, result: LeakedValues, scaling: Scaling) -> Section:
    """The leaky side is shown only if some step that touches this column is fitted on the wrong rows."""
    has_gaps = dataset.feature(result.column).summary.missing
    taken = shortcuts(FittedOn(result.steps.scaler, result.steps.fill if has_gaps else "training"))
    sides = {"Honest": result.honest, "Leaky": result.leaky} if taken else {"Honest": result.honest}
    headline = _headline(dataset, result, taken)
    chart = _rulers(dataset, result, sides, palette.hue(scaling.scaler), headline)
    return Section(
        headline,
        [chart.named("exhibit"), Text(_legend(dataset, result), name="legend")],
        [SideBySide([_what_was_fitted(dataset, result, sides), _scaled_rows(dataset, result, sides)])],
        wording.own_notes(dataset, result.notes),
        [
            _split_method(dataset, result),
            wording.scaling_method(dataset, scaling),
            "A leaky setting applies on this page only.",
        ],
    )


def _headline(dataset: Dataset, result: LeakedValues, taken: list[str]) -> str:
    """The test value that the shortcuts `taken` move most."""
    name = result.column
    if not taken:
        fitted = wording.parameters(result.honest.ruler) or "values"
        return f"{name} is scaled with the training rows' {fitted}, so its scaling does not leak. {_outside(result)}"
    moves = np.abs(result.leaky.testing - result.honest.testing)
    most = int(moves.argmax())
    if moves[most] < 1e-12:
        return f"In this split, {listed(taken)} happens to change no scaled value of {name}."
    before, after = (number(side.testing[most], beside=10 * moves[most]) for side in (result.honest, result.leaky))
    row = result.test[most]
    moved = "a missing value" if dataset.feature(name).lacks(row) else f"the value {_original(dataset, name, row)}"
    return (
        f"{capitalised(listed(taken))} changes the scaled {name} of test rows. "
        f"{capitalised(moved)} moves most: it scales to {after} instead of {before}."
    )


def _original(dataset: Dataset, name: str, row: int) -> str:
    column = dataset.feature(name)
    return f"missing{wording.FILLED_MARK}" if column.lacks(row) else wording.cell(dataset, name, column.values[row])


def _outside(result: LeakedValues) -> str:
    count = int(result.outside.sum())
    verb = "lies" if count <= 1 else "lie"
    some = f"{count:,}" if count else "None"
    return f"{some} of the {counted(len(result.test), 'test row')} {verb} outside the training range."


def _legend(dataset: Dataset, result: LeakedValues) -> str:
    legend = _outside(result)
    if result.outside.sum() > most_outside_by_chance(len(result.train), len(result.test)):
        legend += " That is more than chance gives, so the test rows differ from the training rows."
    elif result.outside.any():
        legend += " That is within what chance gives. Such rows scale beyond the training rows, and are not clipped."
    if gaps := dataset.feature(result.column).summary.missing:
        legend += f" Drawn as filled, at the median: {counted(gaps, 'gap')}."
    return legend


def _what_was_fitted(dataset: Dataset, result: LeakedValues, sides: dict[str, ScaledSplit]) -> Grid:
    """The scaler that the test rows get on each side."""
    columns = {
        "Scaling": list(sides),
        "Fitted on": [_ROWS["training" if side is result.honest else result.steps.scaler] for side in sides.values()],
        "Parameters": [wording.parameters(side.test_ruler) for side in sides.values()],
        "Formula": [wording.formula(side.test_ruler) for side in sides.values()],
    }
    if dataset.feature(result.column).summary.missing:
        columns["Gaps filled with"] = [amount(side.fill, dataset.unit(result.column), 4) for side in sides.values()]
    return Grid("What was fitted", list(columns), list(zip(*columns.values(), strict=True)), text_columns=4)


def _scaled_rows(dataset: Dataset, result: LeakedValues, sides: dict[str, ScaledSplit]) -> Grid:
    """All the rows of a tiny table, or else the lowest, middle and highest of each part."""
    few = len(result.train) + len(result.test) <= _MOST_LISTED
    parts = {
        "training": (result.train, [side.training for side in sides.values()]),
        "test": (result.test, [side.testing for side in sides.values()]),
    }
    rows = []
    for part, (members, scaled) in parts.items():
        ranks = np.arange(len(members)) if few else np.unique([0, len(members) // 2, len(members) - 1])
        for place in np.argpartition(scaled[0], ranks)[ranks]:
            row = members[place]
            where = f"{part}, outside the range" if part == "test" and result.outside[place] else part
            cells = (number(round(side[place], 3), 6) for side in scaled)
            rows.append((dataset.label(row), where, _original(dataset, result.column, row), *cells))
    title = "Each row, scaled" if len(rows) == len(dataset) else "The lowest, middle and highest rows"
    return Grid(title, (dataset.label_column or "Row", "Part", result.column, *sides), rows, text_columns=2)


def _split_method(dataset: Dataset, result: LeakedValues) -> str:
    split = dataset.plan.split
    seed = dataset.plan.seed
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
    """A lane of dots for each side's training rows and test rows. Both sides draw the same rows."""
    marks = []
    bands = []
    column = dataset.feature(result.column)
    turns = np.empty(len(dataset), dtype=np.intp)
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
