"""The rows that can be one another's peers, and the measure on which they are compared."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Positions
from samescale.cached import cached_property
from samescale.notes import InputError, Note, counted, quoted
from samescale.preparing.columns import Column, group_codes
from samescale.preparing.dataset import Dataset
from samescale.preparing.defaults import default_positive
from samescale.preparing.guesses.restating import Comparison
from samescale.preparing.guesses.totals import MOST_COLUMNS_FOR_TOTALS
from samescale.preparing.plan import require_columns
from samescale.preparing.prepare import require_squarable
from samescale.preparing.rows.duplicates import row_keys

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Pool:
    """`values` is the measure, or for a yes or no whether it is `yes`. Rows that share one of the `keys` are no peers.

    With a column to stay `within`, rows that do not share one of the `groups` are none either; −1 is a blank.
    """

    dataset: Dataset
    measure: Column
    values: Floats
    yes: str | None
    key: str
    keys: Positions
    within: str
    groups: Positions
    notes: tuple[Note, ...]

    @cached_property
    def precedence(self) -> Positions:
        """Ties go by a seeded order, since the file's own may be that of the measure."""
        return np.argsort(self.dataset.shuffled)

    @cached_property
    def folds(self) -> Positions:
        """Rows with one key share a fold."""
        order = self.dataset.shuffled
        return np.asarray(pd.factorize(self.keys[order])[0][self.precedence] % FOLDS)

    @cached_property
    def measured(self) -> Positions:
        """The rows that have the measure, in the seeded order."""
        order = self.dataset.shuffled
        return order[~np.isnan(self.values[order])]

    @property
    def is_an_amount(self) -> bool:
        """Whether a gap can be given as a share."""
        return self.measure.summary.minimum > 0 and self.unit not in ("%", "year", "°C", "°F")

    @property
    def unit(self) -> str:
        return self.dataset.unit(self.measure.name)


def can_be_a_measure(column: Column) -> bool:
    return len(column.levels) in (0, 2)


def made_from(dataset: Dataset, measure: str) -> list[str]:
    """The features that restate the measure, hold it or go into it, for as long as another is left."""
    names = [column.name for column in dataset.quantities if column.name != measure]
    if dataset.plan.roles[measure] != "quantity" or not 1 < len(names) <= MOST_COLUMNS_FOR_TOTALS:
        return []
    left = names
    with np.errstate(all="ignore"):
        comparison = Comparison(dataset.frame, [*names, measure])
        while (found := comparison.giving_away(measure, left)) and len(found[0]) < len(left):
            left = [name for name in left if name not in found[0]]
    return [name for name in names if name not in left]


def only_features(dataset: Dataset, names: Collection[str]) -> Dataset:
    features = tuple(column for column in dataset.features if column.name in names)
    if not features:
        raise InputError.of("no-features", "No feature is left to match rows on.", "Add one besides the measure.")
    return dataset if len(features) == len(dataset.features) else replace(dataset, features=features)


def make_pool(dataset: Dataset, measure: str, *, within: str = "", key: str = "", barred: Collection[str] = ()) -> Pool:
    """The measure is no feature, and nor are the `barred` columns, which are made from it."""
    require_columns(dataset.frame, [measure, within or None, key or None])
    column = dataset.column(measure, dataset.plan.roles[measure])
    if dataset.plan.roles[measure] in ("identifier", "date") or not can_be_a_measure(column):
        message = f"{quoted(measure)} is neither a quantity nor a yes or no, so it cannot be the measure."
        raise InputError.of("bad-measure", message, "Choose another.", measure)
    if column.summary.count < 3 or column.summary.constant:
        message = f"{quoted(measure)} has too few different values to compare rows on."
        raise InputError.of("bad-measure", message, "Choose another.", measure)
    require_squarable(measure, column.summary)
    yes = default_positive(column) if column.levels else None
    values = column.values if yes is None else np.abs(column.values - 1 + column.levels.index(yes))
    notes = []
    if left_out := [own.name for own in dataset.features if own.name in barred]:
        notes.append(
            Note("made-from-measure", f"Not matched on, for giving {quoted(measure)} away: {quoted(*left_out)}.")
        )
    keys = row_keys(dataset.frame, dataset.plan.roles)[dataset.positions]
    if key := "" if key == within else key:
        named = group_codes(dataset.frame[key])[dataset.positions]
        keys = np.where(named >= 0, keys.max() + 1 + named, keys)
        notes.append(Note("own-key", f"Rows with the same {quoted(key)} are not each other's peers.", column=key))
    groups = group_codes(dataset.frame[within])[dataset.positions] if within else np.zeros(len(dataset), dtype=np.intp)
    if lacking := column.summary.missing:
        notes.append(Note("measure-gaps", f"No one's peers, for lacking {quoted(measure)}: {counted(lacking, 'row')}."))
    features = {own.name for own in dataset.features} - {measure, *barred}
    return Pool(only_features(dataset, features), column, values, yes, key, keys, within, groups, tuple(notes))
