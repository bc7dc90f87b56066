"""What does each scaler do to each column?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Positions
from samescale.notes import InputError, Note
from samescale.parallel import parallel_if_long
from samescale.preparing.columns import Column
from samescale.preparing.dataset import Dataset
from samescale.preparing.marks import filled_marks
from samescale.reuse import Run, directly
from samescale.scaling.ruler import ColumnRuler
from samescale.scaling.summary import LANDMARKS, Summary
from samescale.scaling.treatment import ScalerChoice, Scaling, choice_name


@dataclass(frozen=True, eq=False)
class ScaledColumn:
    """Where one column's values land under one ruler."""

    ruler: ColumnRuler
    landmarks: Floats
    extreme: float  # where the value farthest from the median lands
    mean: float
    sd: float
    skew: float
    edges: Floats
    counts: Positions


@dataclass(frozen=True, eq=False)
class ScalerComparison:
    """`table` has a row for each column and method: the fitted parameters and where the values land."""

    table: pd.DataFrame
    notes: tuple[Note, ...]
    scaled: Mapping[tuple[str, str], ScaledColumn]


def compare(dataset: Dataset, methods: Sequence[ScalerChoice], run: Run = directly) -> ScalerComparison:
    """Every quantity and flag under every method."""
    dataset.require_quantities()
    if not methods:
        raise InputError.of("no-methods", "No scaler is chosen.", "Choose at least one.")
    scalings = {choice_name(choice): dataset.plan.scaling.using(choice) for choice in methods}
    for scaling in scalings.values():
        scaling.require_columns(dataset.frame.columns)
    found = {name: run(_scale_columns, dataset, scaling) for name, scaling in scalings.items()}
    scaled = {(c.name, name): found[name][c.name] for c in dataset.features for name in found if c.role != "category"}
    table = pd.DataFrame(
        [
            (*key, s.ruler.treatment.name, s.ruler.centre, s.ruler.spread, *s.landmarks, s.mean, s.sd, s.skew)
            for key, s in scaled.items()
        ],
        columns=["column", "method", "applied", "centre", "spread", *LANDMARKS, "mean", "sd", "skew"],
    )
    notes = dict.fromkeys(note for result in scaled.values() for note in result.ruler.notes)
    return ScalerComparison(table, (*dataset.notes, *notes), scaled)


def _scale_columns(dataset: Dataset, scaling: Scaling) -> dict[str, ScaledColumn]:
    features = dataset.filled.features
    ruler = dataset.filled.ruler(scaling)
    lengths = ruler.row_lengths([column.values for column in features])
    columns = {column.name: (column, own) for column, own in zip(features, ruler.columns, strict=True)}
    names = [column.name for column in features if column.role != "category"]

    def scaled(name: str) -> ScaledColumn:
        column, own = columns[name]
        return scale_column(column, own, own.reshape_among(column.values, lengths))

    return dict(zip(names, parallel_if_long(len(dataset), scaled, names), strict=True))


def compare_on(dataset: Dataset, name: str, methods: Sequence[ScalerChoice], run: Run = directly) -> ScalerComparison:
    """For one column. The others are left out unless a method ties them together."""
    column = dataset.feature(name)
    tied = any(dataset.treatment(column, dataset.plan.scaling.using(choice)).method.row_wise for choice in methods)
    return compare(dataset if tied else run(replace, dataset, features=(column,)), methods, run)


def scale_column(column: Column, ruler: ColumnRuler, reshaped: Floats) -> ScaledColumn:
    """A linear step only moves the axis, so it needs no scaled copy of the column."""
    summary = column.summary
    shaped = summary if ruler.treatment.linear else Summary(reshaped)
    extreme = summary.farthest if shaped is summary else reshaped[np.argmax(column.values == summary.farthest)]
    edges, counts = shaped.histogram
    return ScaledColumn(
        ruler,
        landmarks=ruler.place(shaped.five_numbers),
        extreme=float(ruler.place(np.array(extreme))),
        mean=float(ruler.place(np.array(shaped.mean))),
        sd=shaped.sd(ruler.treatment.ddof) * ruler.slope,
        skew=shaped.skew,
        edges=ruler.place(edges),
        counts=counts,
    )


def most_telling(columns: Sequence[Column]) -> str:
    """The column on which scalers differ most: the one whose middle half fills least of its range."""
    return min(columns, key=lambda c: c.summary.iqr / c.summary.range if c.summary.iqr > 0 else 2).name


def scaled_columns(dataset: Dataset, scaler: ScalerChoice, *, fill: bool = False) -> pd.DataFrame:
    """The features that the scaler changes, in the rows in use. With `fill`, a further column marks the gaps."""
    ruler = dataset.ruler(dataset.plan.scaling.using(scaler))
    changed = {own.column for own in ruler.columns if own.treatment.changes_values}
    features = [column.filled if fill else column for column in dataset.features]
    shaped = ruler.reshape([column.values for column in features])
    table = pd.DataFrame(
        {
            own.column: own.place(values)
            for own, values in zip(ruler.columns, shaped, strict=True)
            if own.column in changed
        },
        dataset.frame.index[dataset.positions],
    )
    if fill and changed:
        scaled = replace(dataset, features=tuple(column for column in features if column.name in changed))
        table = table.join(filled_marks(scaled, np.arange(len(dataset))))
    return table
