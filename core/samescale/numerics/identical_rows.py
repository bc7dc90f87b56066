"""Tell which rows are the same in every column."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samescale.arrays import Floats, Positions


def same_value_keys(columns: Iterable[pd.Series | NDArray[Any]]) -> Positions:
    """Rows that agree in every column share a number. They count from 0, in order of first appearance."""
    keys = np.zeros(0, dtype=np.intp)
    for values in columns:
        codes = pd.factorize(values)[0] + 1
        keys, different = pd.factorize(keys * (codes.max() + 1) + codes if len(keys) else codes)
        if len(different) == len(keys):
            break
    return keys


def different_rows(scaled: Floats) -> int:
    return len({row.tobytes() for row in scaled + 0.0})  # adding 0 turns −0 into 0
