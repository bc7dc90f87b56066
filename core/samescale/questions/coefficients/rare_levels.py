"""Levels too rare for a logistic model: their few rows are all of one class, so their odds have no finite estimate."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from samescale.arrays import Floats
from samescale.notes import Note, counted, level_name, listed, quoted
from samescale.preparing.columns import OTHER_LEVEL, Column
from samescale.preparing.dataset import Dataset

# A level is rare with fewer rows than this, or if its rows would all be of one class this often by chance.
_FEWEST_ROWS = 10
_BY_CHANCE = 0.01


@dataclass(frozen=True, eq=False)
class Pooling:
    """For each column, the level that each of its rare levels is counted as."""

    counted_as: Mapping[str, Mapping[str, str]]
    notes: tuple[Note, ...] = ()

    def apply(self, dataset: Dataset) -> Dataset:
        """A column that is left with one level is dropped."""
        if not self.counted_as:
            return dataset
        features = [
            _regrouped(c, self.counted_as[c.name]) if c.name in self.counted_as else c for c in dataset.features
        ]
        return replace(dataset, features=tuple(column for column in features if len(column.levels) != 1))


def pool_rare_levels(dataset: Dataset, outcome: Floats) -> Pooling:
    """Only in a column that has such a level. `outcome` is 0 or 1, and `dataset` has no gaps."""
    counted_as = {}
    notes = []
    for column in dataset.features:
        if not column.levels:
            continue
        codes = column.values.astype(int)
        sizes, ones = (np.bincount(codes, weights, len(column.levels)) for weights in (None, outcome))
        one_sided = (sizes > 0) & ((ones == 0) | (ones == sizes))
        by_chance = sizes * np.log(np.where(ones, outcome.mean(), 1 - outcome.mean())) >= np.log(_BY_CHANCE)
        rare = (sizes > 0) & ((sizes < _FEWEST_ROWS) | (one_sided & by_chance))
        rare[sizes.argmax()] = False
        mixed = 0 < ones[rare].sum() < sizes[rare].sum()
        if not mixed:  # they can only join the commonest level, whose odds many such rows would distort
            rare &= sizes < _FEWEST_ROWS
        if not (rare & one_sided).any():
            continue
        names = [level for level, is_rare in zip(column.levels, rare, strict=True) if is_rare]
        pool = OTHER_LEVEL if mixed else column.levels[sizes.argmax()]
        counted_as[column.name] = dict.fromkeys(names, pool)
        described = listed(
            f"{quoted(level_name(name))} ({counted(int(size), 'row')})"
            for name, size in zip(names, sizes[rare], strict=True)
        )
        fate = f"pooled as {quoted(pool)}" if mixed else f"counted with the commonest, {quoted(level_name(pool))}"
        verb = (
            "are too rare for odds of their own, so they are"
            if names[1:]
            else "is too rare for odds of its own, so it is"
        )
        message = f"In {quoted(column.name)}, {described} {verb} {fate}."
        notes.append(Note("rare-levels", message, severity="warning", column=column.name))
    pooling = Pooling(counted_as, tuple(notes))
    return pooling if pooling.apply(dataset).features else Pooling({})


def _regrouped(column: Column, counted_as: Mapping[str, str]) -> Column:
    renamed = [counted_as.get(level, level) for level in column.levels]
    levels = tuple(level for level in dict.fromkeys([*column.levels, OTHER_LEVEL]) if level in renamed)
    codes = np.array([*map(levels.index, renamed), np.nan])
    return Column(column.name, column.role, codes[np.nan_to_num(column.values, nan=-1).astype(int)], levels)
