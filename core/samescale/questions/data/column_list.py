"""Each column in a line: its role, range, spread and gaps."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from samescale.display.numbers import ABSENT, amount, day, number
from samescale.notes import counted
from samescale.questions.data.profile import Profile
from samescale.reading.table import Role

ROLE_LABELS: dict[Role, str] = {
    "quantity": "quantity",
    "flag": "0/1 flag",
    "category": "category",
    "identifier": "identifier",
    "date": "date",
    "constant": "constant",
}


def column_overview(profile: Profile, units: Mapping[str, str]) -> pd.DataFrame:
    """A worded row for each column."""
    rows = []
    for name, column in profile.table.iterrows():
        unit = units.get(str(name), "")
        sd = column["sd"]
        if pd.notna(column["minimum"]):
            span = " to ".join(amount(column[end], unit, beside=sd) for end in ("minimum", "maximum"))
        elif pd.notna(column["first"]):
            span = " to ".join(day(column[end]) for end in ("first", "last"))
        else:
            span = counted(int(column["distinct"]), "value") if column["distinct"] > 0 else "no values"
        skew = ABSENT if pd.isna(column["skew"]) else number(round(column["skew"], 2))
        rows.append(
            (name, ROLE_LABELS[column["role"]], unit, column["bars"], column["missing"], span, amount(sd, unit), skew)
        )
    return pd.DataFrame(rows, columns=["Column", "Role", "Unit", "Shape", "Missing", "Range", "Spread (SD)", "Skew"])


def column_summary(column: Mapping[Any, Any]) -> str:
    """One row of `column_overview` as a line."""
    parts = [column["Range"]]
    parts += [
        f"{label} {column[key]}" for label, key in (("SD", "Spread (SD)"), ("skew", "Skew")) if column[key] != ABSENT
    ]
    if column["Missing"]:
        parts.append(f"{column['Missing']:,} missing")
    return " · ".join(parts)


def gap_counts(frame: pd.DataFrame, features: tuple[str, ...], target: str | None) -> str:
    """What the missing-value policy has to deal with."""
    gappy = int(frame[list(features)].isna().any(axis="columns").sum())
    text = f"{gappy:,} of {len(frame):,} rows {'lacks' if gappy == 1 else 'lack'} a feature."
    if not gappy:
        text = "No row lacks a feature."
    if target is not None and (lacking := int(frame[target].isna().sum())):
        text += f" {counted(lacking, 'row')} without the target will be left out of models."
    return text
