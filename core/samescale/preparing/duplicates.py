"""Rows that repeat another in every column but the identifiers."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from samescale.arrays import Positions
from samescale.numerics.identical_rows import same_value_keys
from samescale.reading.table import Role


def row_keys(frame: pd.DataFrame, roles: Mapping[str, Role], *, shuffled: bool = False) -> Positions:
    """A number for each row, shared only with its duplicates. `shuffled` first shuffles each column by itself."""
    columns = (frame[name] for name, role in roles.items() if role != "identifier")
    draw = np.random.default_rng(0)
    keys = same_value_keys(draw.permutation(pd.factorize(values)[0]) if shuffled else values for values in columns)
    return keys if len(keys) else np.zeros(len(frame), dtype=np.intp)


def count_duplicates(frame: pd.DataFrame, roles: Mapping[str, Role], *, shuffled: bool = False) -> int:
    return len(frame) - int(row_keys(frame, roles, shuffled=shuffled).max(initial=-1)) - 1
