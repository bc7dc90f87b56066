"""Choose the rows for work that cannot afford them all."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Positions
from samescale.preparing.columns import Column
from samescale.preparing.dataset import Dataset
from samescale.preparing.plan import Split
from samescale.preparing.rows.splits import group_numbers

MOST_POINTS = 500
# Ten rows of each class for each of five test folds.
_FEWEST_OF_A_CLASS = 50


def random_rows(dataset: Dataset, count: int) -> Positions:
    """Up to `count` rows, for work that has no target. The same rows in any order give the same sample."""
    return dataset.shuffled[:count]


def random_columns(dataset: Dataset, count: int) -> Positions:
    """The places, in order, of up to `count` of the columns that a model sees."""
    if count >= dataset.width:
        return np.arange(dataset.width)
    return np.sort(np.random.default_rng(dataset.plan.seed).choice(dataset.width, count, replace=False))


def stratified_rows(dataset: Dataset, split: Split, rows: Positions, count: int) -> Positions:
    """`count` of these shuffled rows, with the target's classes in proportion and enough of the rarest.

    Small groups are drawn whole, since a sample that parted them would hide what they share.
    """
    target = dataset.target
    classes = target.values[rows].astype(np.intp) if target and target.levels else np.zeros(len(rows), dtype=np.intp)
    sizes = np.bincount(classes)
    fewest = min(_FEWEST_OF_A_CLASS, count // (2 * int(np.count_nonzero(sizes))))
    groups = pd.factorize(group_numbers(dataset, split, rows))[0] if split.kind == "group" else None
    if groups is not None and np.bincount(groups).max() <= count / 20:
        groups = np.random.default_rng(dataset.plan.seed).permutation(groups.max() + 1)[groups]
        by_group = np.argsort(groups, kind="stable")
        needed = groups[by_group][_turns(classes[by_group]) < fewest]
        priority = np.where(np.isin(groups, needed), groups - len(groups), groups).astype(float)
    else:
        turns = _turns(classes)
        priority = np.where(turns < fewest, -1, (turns + 0.5) / sizes[classes])
    return rows[np.sort(np.argsort(priority, kind="stable")[:count])]


def _turns(classes: Positions) -> Positions:
    """Each row's place among those of its class, from 0."""
    return np.asarray(pd.Series(classes).groupby(classes).cumcount(), dtype=np.intp)


def overrepresented(target: Column, all_rows: Positions, sample: Positions) -> list[str]:
    """The classes that a sample has well over their share of."""
    if not target.levels:
        return []
    whole, part = (
        np.bincount(target.values[rows].astype(int), minlength=len(target.levels)) for rows in (all_rows, sample)
    )
    return [target.levels[code] for code in np.flatnonzero(part > 1.2 * whole * len(sample) / len(all_rows) + 1)]


def rows_to_draw(axes: Sequence[Floats], shuffled: Positions, most: int = MOST_POINTS) -> Positions:
    """The first few of these shuffled rows and the extremes of each axis among them all, for a plot to draw."""
    if len(shuffled) <= most:
        return np.sort(shuffled)
    along = (values[shuffled] for values in axes)
    return np.union1d(
        shuffled[:most], shuffled[[end for values in along for end in (values.argmin(), values.argmax())]]
    )
