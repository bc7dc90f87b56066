"""What is in the table, column by column."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from samescale.parallel import in_parallel
from samescale.preparing.columns import ColumnStore
from samescale.reading.table import Role
from samescale.scaling.summary import Summary

_BARS = 16
_STATISTICS = ["missing", "distinct", "minimum", "maximum", "mean", "sd", "skew", "first", "last", "bars"]


@dataclass(frozen=True, eq=False)
class Profile:
    """`table` has a row for each column. Statistics that do not suit a column's role are missing."""

    rows: int
    table: pd.DataFrame


def profile_table(store: ColumnStore, roles: Mapping[str, Role]) -> Profile:
    described = in_parallel(partial(_describe, store), roles, roles.values())
    table = pd.DataFrame(described, index=list(roles), columns=_STATISTICS)
    table.insert(0, "role", list(roles.values()))
    return Profile(len(store.frame), table)


def _describe(store: ColumnStore, name: str, role: Role) -> dict[str, object]:
    """The statistics that suit the role, and the bars of a small histogram."""
    values = store.frame[name]
    if role == "quantity" or (role == "date" and is_numeric_dtype(values)):
        summary = store.get(name, "quantity").summary
        return {
            "missing": summary.missing,
            "minimum": summary.minimum,
            "maximum": summary.maximum,
            "mean": summary.mean,
            "sd": summary.sd(),
            "skew": summary.skew,
            "bars": summary.histogram[1].tolist(),
        }
    described: dict[str, object] = {
        "missing": int(values.isna().sum()),
        "distinct": values.nunique(),
        "bars": [],
    }
    if role == "date" and is_datetime64_any_dtype(values):
        seconds = Summary((values - values.min()).dt.total_seconds().to_numpy(dtype=float))
        described |= {
            "first": values.min(),
            "last": values.max(),
            "bars": seconds.histogram[1].tolist(),
        }
    elif role in ("flag", "category"):
        codes = store.get(name, role).summary.values.astype(int)
        described["bars"] = np.bincount(codes)[:_BARS].tolist()
    return described
