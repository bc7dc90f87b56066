"""A row's raw and scaled neighbours as two tables, and as downloads."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from samescale.display.numbers import ABSENT, as_recorded, number
from samescale.display.section import Grid
from samescale.display.wording import cell, first_those_changed
from samescale.preparing.columns import as_text
from samescale.preparing.dataset import Dataset
from samescale.questions.neighbours.analysis import NeighbourSearch, UnitChange
from samescale.reading.original import Original
from samescale.scaling.treatment import Scaling

_MOST_COLUMNS = 6
_CHANGES = {"stayed": "either way", "left": "only raw", "joined": "only scaled", "tie": "swapped in a tie"}
_ITSELF = "this row"


def listed_columns(
    dataset: Dataset, found: NeighbourSearch, scaling: Scaling, axes: Sequence[str], units: UnitChange | None
) -> list[str]:
    """Those that were changed, weighted or drawn, then those that put the scaled neighbours in their order."""
    changed = [units.column] if units else []
    if found.row is None:
        typed = zip(dataset.features, found.point, strict=True)
        changed += [column.name for column, value in typed if not np.isnan(value)]
    parts = np.zeros(len(dataset.features))
    for axis, value in zip(found.space.axes, found.space.locate(found.point), strict=True):
        parts[list(axis.features)] += np.nansum(axis.squared_differences(found.nearest_scaled.rows, value))
    telling = [dataset.features[j].name for j in np.lexsort((-found.shares["raw"].to_numpy(), -parts))]
    shown = first_those_changed([*changed, *scaling.weights, *axes], telling, _MOST_COLUMNS)
    return [column.name for column in dataset.features if column.name in shown]


def tables(
    original: Original, dataset: Dataset, found: NeighbourSearch, names: list[str], units: UnitChange | None
) -> list[Grid]:
    """The raw one and the scaled one. Each starts with the row itself."""
    target = dataset.plan.target
    headings = [_heading(name, units) for name in names]
    header = (dataset.label_column or "Row", "A match", "Distance", *([target] if target else []), *headings)
    if found.row is None:
        typed = _typed_values(dataset, found)
        own = ("New row", _ITSELF, "", *_target(dataset, None), *(cell(dataset, name, typed[name]) for name in names))
    else:
        own = (dataset.label(found.row), _ITSELF, "", *_cells(dataset, names, found.row))
    grids = []
    for title, listing, nearest in zip(("Raw", "Scaled"), (found.raw, found.scaled), found.nearest, strict=True):
        rows = [own]
        for row, (distance, change, tied) in zip(nearest.rows, listing.itertuples(index=False), strict=True):
            away = number(distance) + (" (tied)" if tied else "")
            rows.append((dataset.label(row), _CHANGES[change], away, *_cells(dataset, names, row)))
        data = partial(_download, original, dataset, found, listing, nearest.rows.tolist(), units)
        grids.append(Grid(f"{title} neighbours, nearest first", header, rows, 2, data, name=title.lower()))
    return grids


def _heading(name: str, units: UnitChange | None) -> str:
    return f"{name} × {number(units.factor)}" if units and name == units.column else name


def _typed_values(dataset: Dataset, found: NeighbourSearch) -> dict[str, float]:
    return dict(zip((column.name for column in dataset.features), found.point.tolist(), strict=True))


def _cells(dataset: Dataset, names: list[str], row: int) -> list[str]:
    return [*_target(dataset, row), *(cell(dataset, name, dataset.feature(name).values[row]) for name in names)]


def _target(dataset: Dataset, row: int | None) -> list[str]:
    """It is no part of the distance, but it is what people look neighbours up for."""
    if (name := dataset.plan.target) is None:
        return []
    value = None if row is None else dataset.frame[name].iloc[dataset.positions[row]]
    if value is None or pd.isna(value):
        return [ABSENT]
    column = dataset.store.get(name, dataset.plan.roles[name])
    if column.levels or dataset.plan.roles[name] == "constant":
        return [as_text(value)]
    return [as_recorded(float(column.values[dataset.positions[row]]), dataset.unit(name), column.summary.sd())]


def _download(
    original: Original,
    dataset: Dataset,
    found: NeighbourSearch,
    listing: pd.DataFrame,
    neighbours: list[int],
    units: UnitChange | None,
) -> pd.DataFrame:
    """The row and then its neighbours, in the units that their distances are in."""
    rows = np.array(neighbours if found.row is None else [found.row, *neighbours])
    results = pd.DataFrame(index=dataset.frame.index[dataset.positions[rows]])
    if units:
        results[units.column] = dataset.feature(units.column).values[rows]
    cells = original.with_results(results).reset_index(drop=True)
    if found.row is None:
        cells = cells.reindex(range(-1, len(cells))).reset_index(drop=True).astype(object)
        for column, value in zip(dataset.features, found.point, strict=True):
            cells.loc[0, column.name] = column.levels[int(value)] if column.levels and not np.isnan(value) else value
    itself = pd.DataFrame({"distance": [0.0], "change": _ITSELF, "tied": False})
    cells = cells.rename(columns=partial(_heading, units=units))
    return pd.concat(
        [pd.concat([itself, listing.replace({"change": _CHANGES})], ignore_index=True), cells], axis="columns"
    )
