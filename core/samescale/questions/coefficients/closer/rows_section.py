"""The rows with the highest predictions and why, and for a class what acting on them would catch."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.display import charts, palette, wording
from samescale.display.numbers import number, share
from samescale.display.section import Block, Chart, Grid, Section
from samescale.display.template import on, template, text_slot
from samescale.notes import Note, counted, level_name, quoted
from samescale.preparing.dataset import Dataset
from samescale.questions.coefficients.closer.rows import FOLDS, MOST_REASONS, MOST_TRAINING_ROWS, RowPredictions
from samescale.questions.coefficients.ranking.outcome import Level, Outcome, those_of_the_class, with_or_without

_ROWS_SHOWN = 10
_LEAST_POINTS = 0.05


def rows_section(found: RowPredictions, percent: int, offered: int) -> Section:
    """`offered` is the number of rows that have the target."""
    result, dataset = found.result, found.trial.dataset
    level, grid = Level(result), _highest(found)
    lead: list[Block] = [grid.named("exhibit")]
    details: list[Block] = []
    if result.classes:
        headline = _catch_sentence(found, percent)
        lead, details = [_catch_chart(found, percent, headline)], [grid]
    else:
        misses = np.abs(found.predicted - _actual(found))
        headline = (
            f"The highest prediction for {level.name} is {level.text(found.predicted[0])}. "
            f"Half of the {dataset.noun} are predicted to within "
            f"{Outcome('', level.unit).amount(float(np.median(misses)))}."
        )
    notes = below_zero_notes(found)
    if lacking := offered - len(found.rows):
        early = " or for coming before any could be learnt from" if dataset.plan.split.kind == "time" else ""
        notes.append(Note("not-predicted", f"No prediction for {counted(lacking, 'row')}, for having gaps{early}."))
    how = (
        "the rows before it"
        if dataset.plan.split.kind == "time"
        else f"the other {FOLDS - 1} of {FOLDS} parts of the table"
    )
    method = [
        f"Each row is predicted by an equation whose columns were chosen and fitted on {how}, up to "
        f"{MOST_TRAINING_ROWS:,} rows.",
        "A reason is how far the prediction lies from what it would be with that column at its average. "
        "It is no cause.",
    ]
    return Section(headline, lead, details, notes, method)


def below_zero_notes(found: RowPredictions) -> list[Note]:
    target = found.result.dataset.require_target()
    if found.result.classes or target.summary.minimum < 0 or not (below := int((found.predicted < 0).sum())):
        return []
    message = f"{quoted(target.name)} is never below 0, yet a straight line puts it there for {counted(below, 'row')}."
    return [Note("below-zero", message, "With its log, no prediction can be.", "warning", target.name)]


def _actual(found: RowPredictions) -> Any:
    dataset = found.trial.dataset
    column = dataset.column(str(dataset.plan.target), "category" if found.result.classes else "quantity")
    values = column.values[found.rows]
    return np.array(column.levels, dtype=object)[values.astype(int)] if column.levels else values


def _catch_sentence(found: RowPredictions, percent: int) -> str:
    (catch,) = found.catches(np.array([percent / 100]))
    dataset = found.result.dataset
    caught, members, troubled = (number(round(count)) for count in (catch.caught, catch.of_the_class, catch.troubled))
    noun = dataset.noun if dataset.row_weights is None else "by weight"
    return (
        f"Acting on the top {percent}% would catch {share(catch.caught / catch.of_the_class)} of "
        f"{those_of_the_class(found.result)}: {caught} of {members} {noun}. "
        f"It would trouble {troubled} others. Picking at random would catch {percent}%."
    )


def _highest(found: RowPredictions) -> Grid:
    dataset, level = found.trial.dataset, Level(found.result)
    count = min(_ROWS_SHOWN, len(found.rows))
    names, sizes = found.reasons(count)
    outcome = Outcome(level.name, level.unit, chance=found.result.classes)
    cells = []
    actual, predicted = _actual(found), found.predicted
    for place, label in enumerate(dataset.labels(found.rows[:count])):
        reasons = [
            f"{_as_it_stands(dataset, name, found.rows[place])}: "
            f"{outcome.signed(size / 100 if outcome.chance else size)}"
            for name, size in zip(names.iloc[place], sizes[place], strict=True)
            if name and abs(size) >= (_LEAST_POINTS if outcome.chance else 0)
        ]
        was = level_name(actual[place]) if outcome.chance else level.text(actual[place])
        cells.append((label, "; ".join(reasons), level.text(predicted[place]), was))
    header = dataset.label_column or "Row", "Largest reasons", "Predicted", "Actual"
    return Grid(
        "Predictions, the highest first",
        header,
        cells,
        2,
        lambda: _download(found),
        f"The first {count}. The download has all {len(found.rows):,}.",
        name="rows",
    )


def _as_it_stands(dataset: Dataset, name: str, row: int) -> str:
    column = dataset.feature(name)
    value = wording.cell(dataset, name, column.values[row])
    word = with_or_without(value, column.levels)
    return f"{word} {name}" if word else f"{name} is {value}"


def _download(found: RowPredictions) -> pd.DataFrame:
    dataset, level = found.trial.dataset, Level(found.result)
    positions = dataset.positions[found.rows]
    table: dict[str, Any] = {"row": positions + 1}
    if dataset.label_column:
        table["identifier"] = dataset.frame[dataset.label_column].to_numpy()[positions]
    table |= {
        "predicted_percent" if found.result.classes else "predicted": level.of(found.left_sides),
        "actual": _actual(found),
    }
    names, sizes = found.reasons(len(found.rows))
    for place in range(MOST_REASONS):
        own = names[place].to_numpy()
        values = np.full(len(own), None, dtype=object)
        for name in filter(None, pd.unique(own)):
            values[own == name] = dataset.frame[name].iloc[positions[own == name]].to_numpy(dtype=object)
        reason = f"reason_{place + 1}"
        size = "points" if found.result.classes else "size"
        table |= {reason: own, f"{reason}_value": values, f"{reason}_{size}": sizes[:, place]}
    return pd.DataFrame(table)


def _catch_chart(found: RowPredictions, percent: int, description: str) -> Chart:
    acted = np.arange(1, 101)
    caught = [100 * catch.caught / catch.of_the_class for catch in found.catches(acted / 100)]
    rows = pd.DataFrame({"x": [0, *acted], "y": [0, *caught]})
    rows["tip"] = [f"The top {x}% catches {y:.0f}%" for x, y in rows.itertuples(index=False)]
    across = f"Share of {found.result.dataset.noun} acted on, from the top (%)"
    title = "What acting on the highest predictions catches. The grey line is picking at random"
    chart = _catches().fill(title, description, rows, 300, None, chosen=rows[rows["x"] == percent], across=across)
    return chart.named("exhibit")


@template
def _catches() -> Any:
    x = alt.X("x:Q", axis=charts.number_axis(text_slot("across")))
    y = alt.Y("y:Q", axis=charts.number_axis("Share caught (%)"))
    return alt.layer(
        on().mark_line(color=palette.EFFECT, strokeWidth=3).encode(x=x, y=y, tooltip=charts.tip()),
        on().mark_line(color=palette.GUESS).encode(x=x, y="x:Q"),
        on("chosen")
        .mark_point(size=160, filled=True, opacity=1, color=palette.EFFECT)
        .encode(x=x, y=y, tooltip=charts.tip()),
    )
