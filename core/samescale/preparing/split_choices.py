"""The ways in which a table could be split: by which columns, and from which days."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from samescale.preparing.plan import SplitKind
from samescale.reading.table import Role
from samescale.reuse import Run

_GROUPING_ROLES = ("identifier", "category", "date", "quantity", "flag")
_GLANCE = 5_000
_FEWEST_DAYS = 10
_MOST_DAYS = 4_000


def columns_to_split_by(frame: pd.DataFrame, roles: Mapping[str, Role], kind: SplitKind, run: Run) -> list[str]:
    """Those that could order or group the rows, likeliest first."""

    def columns_with(*wanted: str) -> list[str]:
        return [name for role in wanted for name, own in roles.items() if own == role]

    if kind == "random":
        return []
    if kind == "time":
        numbered = [name for name in columns_with("category") if is_numeric_dtype(frame[name])]
        return columns_with("date", "quantity") + numbered
    repeating = run(_repeating, frame)
    return [name for name in columns_with(*_GROUPING_ROLES) if name in repeating]


def _repeating(frame: pd.DataFrame) -> set[str]:
    """The columns in which some value comes twice. Most show it in their first rows."""
    return {
        str(name)
        for name, values in frame.items()
        if any(part.dropna().duplicated().any() for part in (values.iloc[:_GLANCE], values))
    }


def start_days(frame: pd.DataFrame, column: str) -> list[str]:
    """The days on which test rows can start; of a great many, each month's first. Empty if there are few."""
    if not is_datetime64_any_dtype(frame[column]):
        return []
    days = np.unique(frame[column].dropna().to_numpy().astype("datetime64[D]"))
    if len(days) < _FEWEST_DAYS:
        return []
    days = days[2:]  # which leaves two rows to train on
    if len(days) > _MOST_DAYS:
        days = days[np.unique(days.astype("datetime64[M]"), return_index=True)[1]]
    return list(map(str, days))
