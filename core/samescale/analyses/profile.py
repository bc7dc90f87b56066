"""What is in the table, column by column."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from samescale.analyses.columns import as_column, as_numbers
from samescale.reading.roles import Role
from samescale.scaling.summary import Summary

_BARS = 16


@dataclass(frozen=True, eq=False)
class Profile:
    """`table` has a row for each column. Statistics that do not suit a column's role are missing."""

    rows: int
    table: pd.DataFrame


def profile_table(frame: pd.DataFrame, roles: Mapping[str, Role]) -> Profile:
    columns = [
        "role",
        "missing",
        "distinct",
        "minimum",
        "maximum",
        "mean",
        "sd",
        "skew",
        "first",
        "last",
        "bars",
    ]
    described = [{"role": role, **_describe(name, frame[name], role)} for name, role in roles.items()]
    return Profile(len(frame), pd.DataFrame(described, index=list(roles), columns=columns))


def _describe(name: str, values: pd.Series, role: Role) -> dict[str, object]:
    if role == "quantity" or (role == "date" and is_numeric_dtype(values)):
        summary = Summary(as_numbers(values))
        return {
            "missing": summary.missing,
            "minimum": summary.minimum,
            "maximum": summary.maximum,
            "mean": summary.mean,
            "sd": summary.sd(),
            "skew": summary.skew,
            "bars": summary.histogram(_BARS)[1].tolist(),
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
            "bars": seconds.histogram(_BARS)[1].tolist(),
        }
    elif role in ("flag", "category"):
        codes = as_column(name, values, role).summary.values.astype(int)
        described["bars"] = np.bincount(codes)[:_BARS].tolist()
    return described
