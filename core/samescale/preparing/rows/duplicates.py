"""Rows that repeat another."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from samescale.arrays import Positions
from samescale.numerics.identical_rows import same_value_keys
from samescale.reading.table import Role
from samescale.words import name_words

# Repeats are beyond chance if there are this many times as many as it gives.
TIMES_CHANCE = 3
_FEWEST_LOOK_ALIKES = 5
_MOST_LEFT_OUT = 8
_NAMES_A_COUNTER = {"unnamed", "column", "index", "idx", "id", "no", "row", "rownames", "obs", "number"}


def row_keys(frame: pd.DataFrame, roles: Mapping[str, Role]) -> Positions:
    """A number for each row, shared only with its repeats.

    Rows that differ only in an identifier are look-alikes, unless there are more of them than chance gives.
    """
    described = [name for name, role in roles.items() if role != "identifier"]
    keys = _keys(frame, (frame[name] for name in described))
    if not _repeated(keys):
        return keys
    naming = [name for name in roles if name not in described and not _counts_rows(name, frame[name])]
    exact = same_value_keys([keys, *(frame[name] for name in naming)])
    look_alikes = _repeated(keys) - _repeated(exact)
    if look_alikes < _FEWEST_LOOK_ALIKES:
        return exact
    by_chance = max(repeats_by_chance(frame, roles), _near_misses(frame[described], _repeated(keys)))
    return keys if look_alikes >= TIMES_CHANCE * by_chance else exact


def count_duplicates(frame: pd.DataFrame, roles: Mapping[str, Role]) -> int:
    return _repeated(row_keys(frame, roles))


def repeats_by_chance(frame: pd.DataFrame, roles: Mapping[str, Role]) -> int:
    """As many as there are once each column but the identifiers is shuffled by itself."""
    draw = np.random.default_rng(0)
    columns = (frame[name] for name, role in roles.items() if role != "identifier")
    return _repeated(_keys(frame, (pd.Series(draw.permutation(pd.factorize(values)[0])) for values in columns)))


def _near_misses(frame: pd.DataFrame, repeated: int) -> int:
    """Chance also makes rows that agree in all but one column, and copying does not. Shuffling cannot show that."""
    levels = frame.head(2_000).nunique().sort_values(kind="stable")
    simplest = levels.index[levels > 1][:_MOST_LEFT_OUT]
    others = ((frame[other] for other in frame if other != name) for name in simplest)
    return max((_repeated(_keys(frame, columns)) - repeated for columns in others), default=0)


def _keys(frame: pd.DataFrame, columns: Iterable[pd.Series]) -> Positions:
    keys = same_value_keys(columns)
    return keys if len(keys) else np.zeros(len(frame), dtype=np.intp)


def _repeated(keys: Positions) -> int:
    return len(keys) - int(keys.max(initial=-1)) - 1


def _counts_rows(name: str, values: pd.Series) -> bool:
    """An export numbers its rows afresh, copies and all."""
    if not _NAMES_A_COUNTER.issuperset(name_words(name)) or values.dtype.kind not in "iu":
        return False
    return values.is_unique and values.min() in (0, 1)
