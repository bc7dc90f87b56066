"""Tell which rows are the same in every column."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samescale.arrays import Floats, Positions


def same_value_keys(columns: Iterable[pd.Series | NDArray[Any]]) -> Positions:
    """Rows that agree in every column share a number. They count from 0, in order of first appearance."""
    first = None  # for each row, the first that has so far agreed with it
    tied = np.zeros(0, dtype=np.intp)
    for values in columns:
        if first is None:
            first = np.zeros(len(values), dtype=np.intp)
            tied = np.arange(len(values))
        # Only rows that still tie are looked at, so most tables need two or three columns.
        codes = pd.factorize(values if len(tied) == len(first) else values.take(tied))[0] + 1
        groups = pd.factorize(first[tied] * (codes.max(initial=0) + 1) + codes)[0] if first.any() else codes
        leaders = np.empty(groups.max(initial=0) + 1, dtype=np.intp)
        leaders[groups[::-1]] = tied[::-1]
        first[tied] = leaders[groups]
        if not len(tied := tied[np.bincount(groups)[groups] > 1]):
            break
    return tied if first is None else (np.cumsum(first == np.arange(len(first))) - 1)[first]


def different_rows(scaled: Floats) -> int:
    return len({row.tobytes() for row in scaled + 0.0})  # adding 0 turns −0 into 0
