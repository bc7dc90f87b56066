"""Divide rows into training and test rows: at random, by time or by group."""

import math
from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from samescale.arrays import Positions
from samescale.notes import InputError, Note, counted, quoted
from samescale.preparing.columns import group_codes
from samescale.preparing.dataset import Dataset
from samescale.preparing.plan import Split, SplitKind
from samescale.preparing.prepare import prepare
from samescale.reading.table import Role
from samescale.reuse import Run

Fold = tuple[Positions, Positions]
TIME_FOLDS = 8
_GROUPING_ROLES = ("identifier", "category", "date", "quantity", "flag")
_GLANCE = 5_000
_FEWEST_DAYS = 10
_MOST_DAYS = 4_000


def splittable_rows(dataset: Dataset, split: Split) -> tuple[Positions, tuple[Note, ...]]:
    """Shuffled, so that no split depends on the file's order. A row without a date has no place in time order."""
    rows = dataset.shuffled
    if split.kind != "time":
        return rows, ()
    dated = _keys(dataset, split, rows) >= 0
    message = f"{counted(int((~dated).sum()), 'row')} left out of the split for lacking {quoted(split.column)}."
    return rows[dated], () if dated.all() else (Note("undated-rows", message, column=split.column),)


def repeated_splits(dataset: Dataset, split: Split, rows: Positions, repeats: int, seed: int) -> list[Fold]:
    """Positions within `rows`. Time order cannot be reshuffled, so it gives rolling-origin folds instead."""
    from sklearn import model_selection

    if split.kind == "time" and split.folds_after_cut:
        return _folds_after_cut(dataset, split, rows)
    if split.kind == "time":
        periods = _periods(dataset, split, rows)
        count = int(periods.max()) + 1
        folds = min(TIME_FOLDS, count - 1, len(rows) // 5)
        origins = model_selection.TimeSeriesSplit(max(folds, 2)).split(np.arange(max(count, 3)))
        found = [
            (np.flatnonzero(periods <= past[-1]), np.flatnonzero(np.isin(periods, coming))) for past, coming in origins
        ]
        return [(train, test) for train, test in found if len(test)]
    if split.kind == "group":
        groups = group_numbers(dataset, split, rows)
        held_out = _held_out(len(np.unique(groups)), split.test_share, least=1)
        splitter = model_selection.GroupShuffleSplit(repeats, test_size=held_out, random_state=seed)
        # A few groups allow only a few splits, and a repeated one is no further evidence.
        return list({test.tobytes(): (train, test) for train, test in splitter.split(rows, groups=groups)}.values())
    held_out = _held_out(len(rows), split.test_share, least=2)
    classes = strata(dataset, split, rows)
    parts = round(1 / split.test_share)
    smallest = len(rows) if classes is None else np.unique(classes, return_counts=True)[1].min()
    if math.isclose(parts * split.test_share, 1) and repeats % parts == 0 and smallest >= parts:
        # Repeated k-fold tests every row equally often, which leaves less to the luck of the draw.
        even = model_selection.RepeatedKFold if classes is None else model_selection.RepeatedStratifiedKFold
        return list(even(n_splits=parts, n_repeats=repeats // parts, random_state=seed).split(rows, classes))
    kind = model_selection.ShuffleSplit if classes is None else model_selection.StratifiedShuffleSplit
    return list(kind(repeats, test_size=held_out, random_state=seed).split(rows, classes))


def _folds_after_cut(dataset: Dataset, split: Split, rows: Positions) -> list[Fold]:
    """The single split's test rows, a stretch of time at a go, each with all earlier rows to train on."""
    periods = _periods(dataset, split, rows)
    tested = np.isin(rows, single_split(dataset, split, dataset.plan.seed)[1])
    later = np.unique(periods[tested])
    stretches = np.array_split(later, max(min(TIME_FOLDS, int(tested.sum()) // 2), 1))
    folds = [
        (np.flatnonzero(periods < stretch[0]), np.flatnonzero(np.isin(periods, stretch)))
        for stretch in stretches
        if len(stretch)
    ]
    return [(train, test) for train, test in folds if len(train)]


def single_split(dataset: Dataset, split: Split, seed: int) -> Fold:
    """Rows of the dataset. By time, the latest rows are the test rows, and no date is on both sides."""
    rows, _ = splittable_rows(dataset, split)
    if len(rows) < 3:
        message = f"{counted(len(rows), 'row')} cannot be split into training and test rows."
        raise InputError.of("too-few-rows", message, "Use a table with at least three rows.")
    if split.start:
        later = (dataset.frame[str(split.column)].iloc[dataset.positions[rows]] >= split.start).to_numpy()
        if not 0 < later.sum() < len(rows) - 1:
            message = f"Too few of the rows in use lie {'before' if later.any() else 'on or after'} {split.start}."
            raise InputError.of("one-period", message, "Start the test rows on another day.", split.column)
        return np.sort(rows[~later]), np.sort(rows[later])
    if split.kind == "time":
        periods = _periods(dataset, split, rows)
        first_test = max(np.sort(periods)[-_held_out(len(rows), split.test_share, least=2)], 1)
        return np.sort(rows[periods < first_test]), np.sort(rows[periods >= first_test])
    train, test = repeated_splits(dataset, split, rows, 1, seed)[0]
    return np.sort(rows[train]), np.sort(rows[test])


def first_test_day(dataset: Dataset) -> str:
    split = dataset.plan.split
    return split.start or str(dataset.frame[str(split.column)].iloc[held_out_rows(dataset)[1]].min().date())


def held_out_rows(dataset: Dataset) -> Fold:
    """The plan's own split, as positions in the table: the same rows that the Leakage page shows.

    Rows that lack the target are on neither side, unless the target cannot be used at all.
    """
    with suppress(InputError):
        dataset = prepare(dataset.store, dataset.plan, for_model=True)
    train, test = single_split(dataset, dataset.plan.split, dataset.plan.seed)
    return dataset.positions[train], dataset.positions[test]


def strata(dataset: Dataset, split: Split, rows: Positions) -> Positions | None:
    """The classes to keep in proportion, if each can have a row on both sides."""
    if dataset.target is None or not dataset.target.levels or split.kind != "random":
        return None
    classes = dataset.target.values[rows].astype(np.intp)
    sizes = np.unique(classes, return_counts=True)[1]
    held_out = _held_out(len(rows), split.test_share, least=2)
    return classes if sizes.min() >= 2 and len(sizes) <= min(held_out, len(rows) - held_out) else None


def _held_out(count: int, share: float, least: int) -> int:
    """How many to hold out, leaving `least` to train on."""
    return max(min(math.ceil(round(count * share, 9)), count - least), 1)


def _keys(dataset: Dataset, split: Split, rows: Positions) -> Positions:
    values = dataset.frame[str(split.column)]
    if split.kind == "time" and not (is_datetime64_any_dtype(values) or is_numeric_dtype(values)):
        message = f"{quoted(split.column)} holds text, which has no time order."
        raise InputError.of("not-dates", message, "Choose a column of dates or numbers.", split.column)
    values = values.iloc[dataset.positions[rows]]
    return pd.factorize(values, sort=True)[0] if split.kind == "time" else group_codes(values)


def _periods(dataset: Dataset, split: Split, rows: Positions) -> Positions:
    periods = _keys(dataset, split, rows)
    if not len(periods) or periods.max() < 1:
        message = f"{quoted(split.column)} has fewer than two different dates, so nothing comes later."
        raise InputError.of("one-period", message, "Split another way.", split.column)
    return periods


def group_numbers(dataset: Dataset, split: Split, rows: Positions) -> Positions:
    """The same number for rows of one group."""
    groups = _keys(dataset, split, rows)
    if groups.max() < 1:
        message = f"{quoted(split.column)} has fewer than two groups, so none can be held out."
        raise InputError.of("one-group", message, "Split another way.", split.column)
    # Nothing links the rows that lack a group, so each stands alone.
    return np.where(groups < 0, -1 - np.arange(len(groups)), groups)


def columns_to_split_by(frame: pd.DataFrame, roles: Mapping[str, Role], kind: SplitKind, run: Run) -> list[str]:
    """Those that could order or group the rows, likeliest first."""

    def columns_with(*wanted: str) -> list[str]:
        return [name for role in wanted for name, own in roles.items() if own == role]

    if kind == "random":
        return []
    if kind == "time":
        numbered = [name for name in columns_with("category") if is_numeric_dtype(frame[name])]
        return columns_with("date", "quantity") + numbered
    repeating = run(_repeating, frame)
    return [name for name in columns_with(*_GROUPING_ROLES) if name in repeating]


def _repeating(frame: pd.DataFrame) -> set[str]:
    """The columns in which some value comes twice. Most show it in their first rows."""
    return {
        str(name)
        for name, values in frame.items()
        if any(part.dropna().duplicated().any() for part in (values.iloc[:_GLANCE], values))
    }


def start_days(frame: pd.DataFrame, column: str) -> list[str]:
    """The days on which test rows can start; of a great many, each month's first. Empty if there are few."""
    if not is_datetime64_any_dtype(frame[column]):
        return []
    days = np.unique(frame[column].dropna().to_numpy().astype("datetime64[D]"))
    if len(days) < _FEWEST_DAYS:
        return []
    days = days[2:]  # which leaves two rows to train on
    if len(days) > _MOST_DAYS:
        days = days[np.unique(days.astype("datetime64[M]"), return_index=True)[1]]
    return list(map(str, days))
