"""A file whose columns already have names, so that there is no table to look for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from samescale.notes import Note, quoted
from samescale.reading.cells import Cells
from samescale.reading.table import FoundTable


@dataclass(frozen=True, eq=False)
class NamedColumns:
    """Its rows count as lines from 1. A JSON file may hold several `tables`, of which this has the given `place`."""

    names: list[str]
    cells: Cells
    notes: Sequence[Note] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    tables: tuple[FoundTable, ...] = ()
    place: int = 0


def nested_notes(names: Sequence[str]) -> list[Note]:
    message = f"Left out for holding lists, records or raw bytes: {quoted(*names)}."
    return [Note("nested-columns", message, severity="warning")] if names else []


def plain_column(column: Any) -> Any:
    """As floats, timestamps or text, which is all that the readers of cells take."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    kind = column.type
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        local = pc.local_timestamp(column) if getattr(kind, "tz", None) else column
        return local.cast(pa.timestamp("us"), safe=False)
    if pa.types.is_duration(kind):
        return pa.array(column.to_pandas().dt.total_seconds())
    if pa.types.is_integer(kind):
        extremes = filter(None, pc.min_max(column).as_py().values())
        if max(map(abs, extremes), default=0) < 2**53:
            return column.cast(pa.float64())
    # Through text, a 32-bit 0.1 stays 0.1 and a long identifier keeps its digits.
    return column if kind == pa.float64() else column.cast(pa.string())
