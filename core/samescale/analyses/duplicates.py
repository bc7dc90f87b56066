"""Rows that repeat another in every column but the identifiers."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from samescale.reading.roles import Role
from samescale.scaling.summary import Positions


def row_keys(frame: pd.DataFrame, roles: Mapping[str, Role], *, shuffled: bool = False) -> Positions:
    """A number for each row, shared only with its duplicates. `shuffled` first shuffles each column by itself."""
    keys, draw = np.zeros(len(frame), dtype=np.intp), np.random.default_rng(0)
    for name in (name for name, role in roles.items() if role != "identifier"):
        codes = pd.factorize(frame[name])[0] + 1
        keys, different = pd.factorize(keys * (codes.max() + 1) + (draw.permutation(codes) if shuffled else codes))
        if len(different) == len(frame):
            break
    return keys


def count_duplicates(frame: pd.DataFrame, roles: Mapping[str, Role], *, shuffled: bool = False) -> int:
    return len(frame) - int(row_keys(frame, roles, shuffled=shuffled).max(initial=-1)) - 1
