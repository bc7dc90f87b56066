"""A table's reading and columns, for a terminal or a program."""

import json
from dataclasses import asdict

import pandas as pd

from samescale.display.numbers import amount
from samescale.notes import counted, listed
from samescale.preparing.guesses.first_choices import FirstChoices
from samescale.questions.data.column_list import column_overview
from samescale.questions.data.profile import Profile
from samescale.questions.data.reading_account import decisions, rule_text
from samescale.reading.table import Table

_READING = ("format", "sheet", "sheets", "encoding", "separator", "table", "header_row", "first_row", "last_row")


def profile_text(table: Table, profile: Profile, first: FirstChoices) -> str:
    columns = column_overview(profile, table.units).drop(columns=["Shape", "Unit"])
    means = [amount(mean, table.units.get(str(name), "")) for name, mean in profile.table["mean"].items()]
    columns.insert(4, "Mean", means)
    columns["Read as"] = [rule_text(rule) for rule in table.reading.columns.values()]
    cells = [list(columns.columns), *columns.astype(str).to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [
        f"{counted(profile.rows, 'row')}, {counted(len(columns), 'column')}",
        "; ".join(f"{name}: {value}" for name, value in decisions(table).items()),
        "",
        *("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells),
        "",
        f"Target: {first.target or 'none'}. Features: {listed(first.features, 30) or 'none'}.",
        *map(str, first.notes),
        *([""] if table.notes else []),
        *(f"{note.severity}: {note}" for note in table.notes),
    ]
    return "\n".join(lines)


def profile_json(table: Table, profile: Profile, first: FirstChoices) -> str:
    """In full precision. A statistic that does not suit a column's role is left out."""
    reading = table.reading
    columns: list[dict[str, object]] = []
    for name, row in profile.table.drop(columns="bars").iterrows():
        known = {str(key): value for key, value in row.items() if pd.notna(value)}
        counts = {str(key): int(known[key]) for key in ("missing", "distinct") if key in known}
        columns.append({"name": name, **known, **counts, **asdict(reading.columns[str(name)])})
    document = {
        "rows": profile.rows,
        "reading": {key: getattr(reading, key) for key in _READING},
        "tables": [asdict(found) for found in reading.tables],
        "target": first.target,
        "features": first.features,
        "columns": columns,
        "set_aside": [asdict(entry) for entry in reading.set_aside],
        "notes": [asdict(note) for note in table.notes],
    }
    return json.dumps(document, indent=2, allow_nan=False, default=pd.Timestamp.isoformat)
