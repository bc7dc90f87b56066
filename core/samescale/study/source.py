"""What is known about a table that is open."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from samescale.analyses.dataset import require_numbers, require_rows
from samescale.analyses.plan import make_plan
from samescale.reading.read import read_table
from samescale.reading.table import Table


@dataclass(frozen=True, eq=False)
class Upload:
    """A user's file and their overrides for reading it."""

    name: str
    data: bytes = field(repr=False)
    overrides: Mapping[str, Any] = field(default_factory=dict)

    def read(self) -> "Source":
        table = read_table(self.data, **self.overrides)
        require_rows(len(table.frame))
        require_numbers(table.frame, make_plan(table.frame, features=[], roles=table.roles))
        return Source(self.name, table, upload=self)


@dataclass(frozen=True, eq=False)
class Source:
    """`sample` is its name in a link. The credit, ready-made choices and next batch come from samples.toml."""

    title: str
    table: Table
    sample: str | None = None
    credit: str = ""
    features: tuple[str, ...] | None = None
    target: str | None = None
    next_batch: Upload | None = None
    upload: Upload | None = None
