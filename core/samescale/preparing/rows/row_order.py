"""An order for rows that comes from what they hold, and not from where they stand in the file."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from samescale.arrays import Positions


def order_by_contents(frame: pd.DataFrame, names: Iterable[str]) -> Positions:
    """Sort by each column in turn. Unlike a hash of the values, that stays the same in any unit.

    Only rows that still tie are sorted further, so most tables need two or three columns.
    """
    order = np.arange(len(frame))
    tied = np.arange(len(frame))  # places in `order`
    run = np.zeros(len(frame), dtype=np.int64)  # the same for places that tie with one another
    for name in names:
        if not len(tied):
            break
        ranks = _ranks(frame[name].iloc[order[tied]])
        keys = run * (ranks.max() + 1) + ranks
        sorting = np.argsort(keys)
        order[tied] = order[tied][sorting]
        run = np.cumsum(np.diff(keys[sorting], prepend=-1) > 0) - 1
        still = np.bincount(run)[run] > 1
        tied = tied[still]
        run = run[still]
    return order


def _ranks(values: pd.Series) -> Positions:
    """From 0. Equal values share one, and so do gaps."""
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "fiu":
        return np.unique(values.to_numpy(), return_inverse=True)[1]
    return pd.factorize(values.astype("str") if values.dtype == object else values, sort=True)[0] + 1
