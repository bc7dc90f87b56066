"""The rows that an equation is fitted to, and their weights. No gap is filled: that would invent effects."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samescale.arrays import Mask
from samescale.notes import InputError, Note, counted, quoted
from samescale.preparing.columns import Column, with_tidy_levels
from samescale.preparing.dataset import Dataset

_ABOUT_OTHER_USES = ("filled", "missing-level", "levels-pooled")


def with_every_level(dataset: Dataset, further: Sequence[str] = ()) -> Dataset:
    """With these flags and categories too, each with all its levels and its gaps."""
    features = [dataset.category(own.name) if own.role == "category" else own for own in dataset.features]
    features += map(dataset.category, further)
    plan = dataset.plan.with_categories(further)
    notes = tuple(note for note in dataset.notes if note.code not in _ABOUT_OTHER_USES)
    return replace(dataset, plan=replace(plan, missing="keep"), features=tuple(features), notes=notes)


def with_gaps_filled(dataset: Dataset) -> Dataset:
    """Only on request: the median for a number, and a level of its own for a category."""
    features = (
        with_tidy_levels(dataset.category(own.name), pooled=False) if own.role == "category" else own.filled
        for own in dataset.features
    )
    notes = tuple(note for note in dataset.notes if note.code != "levels-pooled")
    return replace(dataset, features=tuple(features), notes=notes)


def with_row_weights(dataset: Dataset, name: str | None) -> Dataset:
    """A row that stands for nobody is left out. The weights are no feature."""
    if not name:
        return dataset
    weights = dataset.column(name, "quantity").values
    used = weights > 0
    if (weights < 0).any() or used.sum() < 3 or name == dataset.plan.target:
        message = f"{quoted(name)} cannot weight the rows, as it "
        if name == dataset.plan.target:
            message += "is the target."
        else:
            message += "has values below 0." if (weights < 0).any() else "has too few numbers above 0."
        raise InputError.of(
            "bad-row-weights", message, "Choose the column that says how many each row stands for.", name
        )
    features = tuple(column for column in dataset.features if column.name != name)
    if not features:
        raise InputError.of(
            "no-features", f"{quoted(name)} weights the rows, which leaves no feature.", "Choose another."
        )
    notes = (*dataset.notes, Note("weighted", f"Every figure is weighted by {quoted(name)}.", column=name))
    weighted = replace(dataset, features=features, row_weights=weights, notes=notes)
    if used.all():
        return weighted
    note = Note("no-weight", f"{counted(int((~used).sum()), 'row')} left out for having no weight in {quoted(name)}.")
    return _only(replace(weighted, notes=(*notes, note)), used)


def is_whole(columns: Sequence[Column]) -> Mask:
    whole = np.ones(len(columns[0].values), dtype=bool)
    for column in (column for column in columns if column.summary.missing):
        whole &= ~np.isnan(column.values)
    return whole


def whole_rows(dataset: Dataset, columns: Sequence[Column]) -> Dataset:
    """With just these columns, on the rows that have them all."""
    chosen = replace(dataset, features=tuple(columns))
    whole = is_whole(columns)
    if whole.all():
        return chosen
    gappy = quoted(*(column.name for column in columns if column.summary.missing))
    target = dataset.require_target()
    if whole.sum() < 3 or not np.ptp(target.values[whole]):
        left = "are too few" if whole.sum() < 3 else f"hold only one value of {quoted(target.name)}"
        message = f"The rows that have {gappy} {left}."
        raise InputError.of("no-whole-rows", message, "Leave out the columns with the most gaps.")
    message = f"Fitted on the {whole.sum():,} of {len(whole):,} rows that have no gap in {gappy}."
    return _only(replace(chosen, notes=(*dataset.notes, Note("rows-dropped", message))), whole)


def _only(dataset: Dataset, rows: Mask) -> Dataset:
    taken = dataset.take(np.flatnonzero(rows))
    return replace(taken, features=tuple(map(_without_absent_levels, taken.features)))


def _without_absent_levels(column: Column) -> Column:
    if column.role != "category":
        return column
    present = np.bincount(column.summary.values.astype(int), minlength=len(column.levels)) > 0
    codes = np.append(np.cumsum(present) - 1.0, np.nan)
    levels = tuple(level for level, is_there in zip(column.levels, present, strict=True) if is_there)
    return replace(column, values=codes[np.nan_to_num(column.values, nan=-1).astype(int)], levels=levels)
