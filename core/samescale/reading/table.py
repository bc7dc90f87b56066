"""A file once it has been read."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from samescale.notes import Note
from samescale.reading.roles import Role


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    roles: Mapping[str, Role]
    units: Mapping[str, str]
    fingerprint: str  # SHA-256 of the file
    notes: tuple[Note, ...]
