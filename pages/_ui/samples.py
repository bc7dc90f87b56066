"""The tables that come with the dashboard, and what is known about any table that is open."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from samescale.reading.read import read_table
from samescale.reading.table import Table

FOLDER = Path(__file__).resolve().parents[2] / "data"


@dataclass(frozen=True, eq=False)
class Upload:
    """A user's file and their overrides for reading it. It lives in their session's memory only."""

    name: str
    data: bytes = field(repr=False)
    overrides: Mapping[str, Any] = field(default_factory=dict)

    def read(self) -> "Source":
        return Source(self.name, read_table(self.data, **self.overrides), upload=self)


@dataclass(frozen=True, eq=False)
class Source:
    """An open table. Only a sample has a `sample` name, a credit and ready-made choices."""

    title: str
    table: Table
    sample: str | None = None
    credit: str = ""
    features: tuple[str, ...] | None = None
    target: str | None = None
    upload: Upload | None = None


@cache
def catalogue() -> Mapping[str, Mapping[str, Any]]:
    return tomllib.loads((FOLDER / "samples.toml").read_text(encoding="utf-8"))


@cache
def sample(name: str) -> Source:
    entry, table = catalogue()[name], read_table(FOLDER / f"{name}.csv")
    table = replace(
        table, roles={**table.roles, **entry.get("roles", {})}, units={**table.units, **entry.get("units", {})}
    )
    features = tuple(entry["features"]) if "features" in entry else None
    return Source(entry["title"], table, name, entry["credit"], features, entry["target"])


@cache
def next_batch(name: str | None) -> Upload | None:
    file = catalogue()[name].get("next_batch") if name else None
    return Upload(file, (FOLDER / file).read_bytes()) if file else None
