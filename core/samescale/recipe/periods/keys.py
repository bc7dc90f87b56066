"""Find each row of one period in the next."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_float_dtype, is_numeric_dtype

from samescale.arrays import Positions
from samescale.notes import InputError, counted, quoted
from samescale.preparing.columns import as_text
from samescale.recipe.batch import match_columns

ABSENT = -1


@dataclass(frozen=True, eq=False)
class Pairs:
    """For each key, its row `before` and `after`, or ABSENT. The earlier period's come first, in their order."""

    before: Positions
    after: Positions


def key_columns(rows: pd.DataFrame, key: Sequence[str], period: str) -> pd.DataFrame:
    try:
        places = match_columns(key, rows)
    except InputError as error:
        message = f"The {period} period has no one column called {quoted(*key)}."
        raise InputError.of("no-key", message, f"Its columns are {quoted(*rows.columns)}.") from error
    return rows.iloc[:, list(places.values())].set_axis(list(places), axis="columns")


def pair_rows(before: pd.DataFrame, after: pd.DataFrame) -> Pairs:
    """From the two periods' key columns. It refuses a key that is blank or repeats."""
    count = len(before)
    codes = _codes(before, after)
    row_after = np.full(codes.max() + 1, ABSENT)
    for keys, own, period in ((before, codes[:count], "earlier"), (after, codes[count:], "later")):
        _require_one_each(keys, own, period)
    row_after[codes[count:]] = np.arange(len(after))
    later = row_after[codes[:count]]
    row_after[codes[:count]] = ABSENT
    new = np.sort(row_after[row_after != ABSENT])
    new = _with_other_spellings(before, after, later, new)
    return Pairs(np.concatenate([np.arange(count), np.full(len(new), ABSENT)]), np.concatenate([later, new]))


def _codes(before: pd.DataFrame, after: pd.DataFrame) -> Positions:
    """A number for each key, the same in both periods, and ABSENT for a blank."""
    codes = np.zeros(0, dtype=np.intp)
    for name in before:
        own, distinct = pd.factorize(pd.concat(_of_one_type(before[name], after[name]), ignore_index=True))
        if len(codes):
            joint = pd.factorize(codes * len(distinct) + own)[0]
            own = np.where((codes == ABSENT) | (own == ABSENT), ABSENT, joint)
        codes = own
    return codes


def _of_one_type(*periods: pd.Series) -> list[pd.Series]:
    """One file may have a key as a number, and the other as text."""
    if all(map(is_datetime64_any_dtype, periods)):
        return list(periods)
    if any(map(is_numeric_dtype, periods)):
        with suppress(ValueError, TypeError):
            return [pd.to_numeric(keys) for keys in periods]
    return [keys.mask(keys == "") for keys in map(_as_words, periods)]


def _as_words(keys: pd.Series) -> pd.Series:
    return (keys.map(as_text, na_action="ignore") if is_float_dtype(keys) else keys).astype("str")


def labels_of(keys: pd.DataFrame) -> pd.Series:
    first, *others = (_as_words(keys[name]) for name in keys)
    return first.str.cat(pd.concat(others, axis="columns"), sep=", ", na_rep="") if others else first


def _require_one_each(keys: pd.DataFrame, codes: Positions, period: str) -> None:
    name = quoted(*keys)
    if blank := int(np.count_nonzero(codes == ABSENT)):
        message = f"The key, {name}, is blank in {counted(blank, 'row')} of the {period} period."
        raise InputError.of("blank-key", message, "Fill it in, or choose another key.", keys.columns[0])
    if (counts := np.bincount(codes)).max() > 1:
        repeated = labels_of(keys[counts[codes] > 1]).unique()
        message = f"The key, {name}, repeats in the {period} period: {quoted(*repeated)}."
        remedy = "Choose a key with one row each, or roll the rows up by it."
        raise InputError.of("repeated-key", message, remedy, keys.columns[0])


def _with_other_spellings(before: pd.DataFrame, after: pd.DataFrame, later: Positions, new: Positions) -> Positions:
    """Pair in `later` the keys that differ only in capitals or spaces, and give the rows that are still new."""
    gone = np.flatnonzero(later == ABSENT)
    if not len(gone) or not len(new) or all(map(is_numeric_dtype, [*before.dtypes, *after.dtypes])):
        return new
    sides = []
    for keys, rows in ((before, gone), (after, new)):
        plain = labels_of(keys.iloc[rows]).str.lower().str.replace(" ", "", regex=False)
        sides.append(pd.DataFrame({"key": plain.array, "row": rows}).drop_duplicates("key", keep=False))
    found = sides[0].merge(sides[1], on="key")
    later[found["row_x"]] = found["row_y"]
    return new[~np.isin(new, found["row_y"])]
