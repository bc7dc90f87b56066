"""Which levels get a term: rare ones are pooled, and one is the reference."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Mask, Positions
from samescale.equation.model import Model
from samescale.notes import Note, counted, level_name, listed, quoted
from samescale.preparing.columns import MOST_LEVELS, OTHER_LEVEL, Column
from samescale.preparing.dataset import Dataset

# A level is rare with fewer rows than this, or if its rows would all be of one class this often by chance.
_FEWEST_ROWS = 10
_BY_CHANCE = 0.01
# In a small table, every level has few rows.
_SMALLEST_SHARE = 0.05
ROWS_PER_TERM = 5
_MOST_TERMS = 500
_MOST_CELLS = 40_000_000


@dataclass(frozen=True, eq=False)
class Pooling:
    """For each column, the level that each of its rare levels is counted as, and any reference that was chosen."""

    counted_as: Mapping[str, Mapping[str, str]]
    notes: tuple[Note, ...] = ()
    references: Mapping[str, str] = field(default_factory=dict)

    def apply(self, dataset: Dataset) -> Dataset:
        """A column that is left with one level is dropped."""
        if not self.counted_as and not self.references:
            return dataset
        features = [self.coded(column) for column in dataset.features]
        return replace(dataset, features=tuple(column for column in features if len(column.levels) != 1))

    def coded(self, column: Column) -> Column:
        if column.name not in self.counted_as and column.name not in self.references:
            return column
        return _regrouped(column, self.counted_as.get(column.name, {}), self.references.get(column.name))


def room_for_terms(target: Column) -> int:
    """Five rows to a term, of the rarer class if there are classes (Vittinghoff and McCulloch 2007)."""
    rows = len(target.values)
    ones = int(target.values.sum()) if target.levels else 0
    return (min(ones, rows - ones) if target.levels else rows) // ROWS_PER_TERM


def most_levels(target: Column) -> int:
    """For a category that is not absorbed."""
    return max(min(room_for_terms(target), _MOST_TERMS, _MOST_CELLS // len(target.values)), MOST_LEVELS)


def column_to_absorb(dataset: Dataset, model: Model) -> Column | None:
    """The key, or else a category of many levels. Only least squares can, and it needs another column to fit."""
    logit = bool(dataset.require_target().levels) and not model.straight_line
    categories = [column for column in dataset.features if column.role == "category" and column.name != model.spelt_out]
    if logit or model.form.penalised or not categories or len(dataset.features) == 1:
        return None
    widest = max(
        categories, key=lambda column: (len(column.levels) > MOST_LEVELS, column.name == model.key, len(column.levels))
    )
    return widest if widest.name == model.key or len(widest.levels) > MOST_LEVELS else None


def code_levels(dataset: Dataset, model: Model, target: Column) -> Pooling:
    """`dataset` has no gaps. Without a penalty, a level whose rows are all of one class has no finite coefficient."""
    counted_as = {}
    notes = []
    absorbed = column_to_absorb(dataset, model)
    logit = bool(target.levels) and not model.form.penalised and not model.straight_line
    for column in (column for column in dataset.features if column.levels and column is not absorbed):
        sizes = np.bincount(column.values.astype(int), minlength=len(column.levels))
        pooled = _one_sided(column, sizes, target.values) if logit else None
        if pooled is None and model.pools_small_levels and column.name != model.key:
            pooled = _small(sizes)
        rare, pool = pooled or (np.zeros(len(sizes), dtype=bool), OTHER_LEVEL)
        if (~rare).sum() > (most := most_levels(target)):
            rare[np.argsort(np.where(rare, 1, -sizes), kind="stable")[most - 1 :]] = True
            pool = OTHER_LEVEL
            notes.append(_too_many_note(column, rare))
        elif pooled:
            notes.append(_pooling_note(column, sizes, rare, pool))
        if rare.any():
            counted_as[column.name] = {column.levels[code]: pool for code in np.flatnonzero(rare)}
    pooling = Pooling(counted_as, tuple(notes), model.references)
    return pooling if pooling.apply(dataset).features else Pooling({}, (), model.references)


def _too_many_note(column: Column, pooled: Mask) -> Note:
    message = (
        f"The rows cannot support all {len(pooled):,} levels of {quoted(column.name)}, so the "
        f"{pooled.sum():,} smallest "
        "are pooled, and differences among those are not held constant."
    )
    return Note("levels-pooled", message, severity="warning", column=column.name)


def _small(sizes: Positions) -> tuple[Mask, str] | None:
    """A single one keeps its name, as pooling would only hide it."""
    small = (sizes > 0) & (sizes < min(_FEWEST_ROWS, _SMALLEST_SHARE * sizes.sum()))
    small[sizes.argmax()] = False
    return (small, OTHER_LEVEL) if small.sum() > 1 else None


def _one_sided(column: Column, sizes: Positions, outcome: Floats) -> tuple[Mask, str] | None:
    """The rare levels and what they join, if any of them has only one class."""
    ones = np.bincount(column.values.astype(int), outcome, len(column.levels))
    one_sided = (sizes > 0) & ((ones == 0) | (ones == sizes))
    by_chance = sizes * np.log(np.where(ones, outcome.mean(), 1 - outcome.mean())) >= np.log(_BY_CHANCE)
    rare = (sizes > 0) & ((sizes < _FEWEST_ROWS) | (one_sided & by_chance))
    rare[sizes.argmax()] = False
    mixed = 0 < ones[rare].sum() < sizes[rare].sum()
    if not mixed:  # they can only join the commonest level, whose odds many such rows would distort
        rare &= sizes < _FEWEST_ROWS
    return (rare, OTHER_LEVEL if mixed else column.levels[sizes.argmax()]) if (rare & one_sided).any() else None


def _pooling_note(column: Column, sizes: Positions, rare: Mask, pool: str) -> Note:
    described = listed(
        f"{quoted(level_name(column.levels[code]))} ({counted(int(sizes[code]), 'row')})"
        for code in np.flatnonzero(rare)
    )
    apart = pool == OTHER_LEVEL
    fate = f"pooled as {quoted(pool)}" if apart else f"counted with the commonest, {quoted(level_name(pool))}"
    verb = "are too rare for figures of their own, so they are"
    if rare.sum() == 1:
        verb = "is too rare for a figure of its own, so it is"
    message = f"In {quoted(column.name)}, {described} {verb} {fate}."
    return Note("rare-levels", message, severity="info" if apart else "warning", column=column.name)


def _regrouped(column: Column, counted_as: Mapping[str, str], reference: str | None) -> Column:
    renamed = [counted_as.get(level, level) for level in column.levels]
    first = [] if reference is None else [reference]
    left = set(renamed)
    levels = tuple(level for level in dict.fromkeys([*first, *column.levels, OTHER_LEVEL]) if level in left)
    codes = np.append(pd.Index(levels).get_indexer(pd.Index(renamed)), np.nan)
    return Column(column.name, column.role, codes[np.nan_to_num(column.values, nan=-1).astype(int)], levels)
