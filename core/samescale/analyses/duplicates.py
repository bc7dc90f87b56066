"""Rows that repeat another in every column but the identifiers."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samescale.reading.table import Role
from samescale.scaling.summary import Positions


def row_keys(frame: pd.DataFrame, roles: Mapping[str, Role], *, shuffled: bool = False) -> Positions:
    """A number for each row, shared only with its duplicates. `shuffled` first shuffles each column by itself."""
    columns = (frame[name] for name, role in roles.items() if role != "identifier")
    draw = np.random.default_rng(0)
    keys = same_value_keys(draw.permutation(pd.factorize(values)[0]) if shuffled else values for values in columns)
    return keys if len(keys) else np.zeros(len(frame), dtype=np.intp)


def same_value_keys(columns: Iterable[pd.Series | NDArray[Any]]) -> Positions:
    """Rows that agree in every column share a number. They count from 0, in order of first appearance."""
    keys = np.zeros(0, dtype=np.intp)
    for values in columns:
        codes = pd.factorize(values)[0] + 1
        keys, different = pd.factorize(keys * (codes.max() + 1) + codes if len(keys) else codes)
        if len(different) == len(keys):
            break
    return keys


def count_duplicates(frame: pd.DataFrame, roles: Mapping[str, Role], *, shuffled: bool = False) -> int:
    return len(frame) - int(row_keys(frame, roles, shuffled=shuffled).max(initial=-1)) - 1
