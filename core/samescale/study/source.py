"""What is known about a table that is open."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from samescale.cached import cached_property
from samescale.preparing.dataset import require_numbers
from samescale.preparing.defaults import make_plan
from samescale.preparing.prepare import require_rows
from samescale.reading.original import Original
from samescale.reading.read import read_table
from samescale.reading.table import Table

_DESCRIBED = ("title", "credit", "roles", "units", "features", "target", "lower_is_better")


@dataclass(frozen=True)
class WholeTable:
    """Where the `rows` that a sample was drawn from are. Only the command line gives a `path`: no file stores it."""

    path: Path | None
    rows: int


@dataclass(frozen=True, eq=False)
class Upload:
    """A user's file and their overrides for reading it."""

    name: str
    data: bytes = field(repr=False)
    overrides: Mapping[str, Any] = field(default_factory=dict)
    drawn_from: WholeTable | None = None

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def read(self) -> "Source":
        """Refuses a table that no page could do anything with."""
        table = read_table(self.data, **self.overrides)
        require_rows(len(table.frame))
        plan = make_plan(table.frame, features=[], roles=table.roles)
        if len(plan.columns_with("flag", "category")) < 2:  # two allow a model, and so the checks for leaks
            require_numbers(table.frame, plan)
        return Source(self.name, table, Original(table, self.data, self.overrides), upload=self)


@dataclass(frozen=True, eq=False)
class Source:
    """`sample` is its name in a link. The credit, ready-made choices and next batch come from samples.toml."""

    title: str
    table: Table
    original: Original
    sample: str | None = None
    credit: str = ""
    features: tuple[str, ...] | None = None
    target: str | None = None
    next_batch: Upload | None = None
    upload: Upload | None = None
    description: Mapping[str, Any] = field(default_factory=dict)
    found: Mapping[str, Any] = field(default_factory=dict)  # how a project's snapshot says to read it

    @property
    def drawn_from(self) -> WholeTable | None:
        return self.upload.drawn_from if self.upload else None

    def described(self, description: Mapping[str, Any], next_batch: Upload | None) -> "Source":
        """With any title, credit, roles, units, features and target that are given."""
        roles = {name: description.get("roles", {}).get(name, role) for name, role in self.table.roles.items()}
        return replace(
            self,
            title=description.get("title", self.title),
            table=replace(self.table, roles=roles, units={**self.table.units, **description.get("units", {})}),
            credit=description.get("credit", ""),
            features=tuple(description["features"]) if "features" in description else None,
            target=description.get("target"),
            next_batch=next_batch,
            description={name: description[name] for name in _DESCRIBED if name in description},
        )
