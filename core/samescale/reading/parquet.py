"""Read a Parquet file, whose columns already have names and types."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from samescale.notes import Note, quoted
from samescale.reading import limits
from samescale.reading.cells import Cells
from samescale.reading.formats import damaged

_INDEX = "__index_level_"


def open_parquet(data: bytes) -> tuple[list[str], Cells, list[Note]]:
    """Numbers and dates keep their types. Everything else becomes text, to be read as a CSV's would be."""
    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        limits.require_shape(about.num_rows, about.num_columns)
        limits.require_size(sum(about.row_group(j).total_byte_size for j in range(about.num_row_groups)), unpacked=True)
        unusable = [field.name for field in file.schema_arrow if not _usable(field.type)]
        texts = [field.name for field in file.schema_arrow if field.type in (pa.string(), pa.large_string())]
        # As dictionaries, so that a long text repeated a million times is measured before it is spelt out.
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data), read_dictionary=texts)
        table = file.read([name for name in file.schema_arrow.names if name not in unusable] if unusable else None)
        limits.require_size(sum(map(_text_size, table.columns)), unpacked=True)
        # pandas stores its index last; a CSV has it first, where a count of rows is recognised.
        table = table.select(
            sorted(range(table.num_columns), key=lambda j: not table.column_names[j].startswith(_INDEX))
        )
        columns = [_plain(column) for column in table.columns]
    except (pa.ArrowException, OSError) as error:
        raise damaged("Parquet file") from error
    names = ["" if name.startswith(_INDEX) else name for name in table.column_names]
    message = f"Left out for holding lists, records or raw bytes: {quoted(*unusable)}."
    notes = [Note("nested-columns", message, severity="warning")] if unusable else []
    return names, Cells(columns, np.arange(1, len(table) + 1)), notes


def _usable(kind: Any) -> bool:
    opaque = (pa.types.is_nested, pa.types.is_binary, pa.types.is_large_binary, pa.types.is_fixed_size_binary)
    return not any(test(kind) for test in opaque) and not isinstance(kind, pa.BaseExtensionType)


def _text_size(column: Any) -> int:
    if not pa.types.is_dictionary(column.type) or column.type.value_type not in (pa.string(), pa.large_string()):
        return 0
    return sum(pc.sum(pc.binary_length(part.dictionary).take(part.indices)).as_py() or 0 for part in column.chunks)


def _plain(column: Any) -> Any:
    """As floats, timestamps or text, which is all that the readers of cells take."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    kind = column.type
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return (pc.local_timestamp(column) if getattr(kind, "tz", None) else column).cast(
            pa.timestamp("us"), safe=False
        )
    if pa.types.is_duration(kind):
        return pa.array(column.to_pandas().dt.total_seconds())
    if (
        pa.types.is_integer(kind)
        and max(map(abs, filter(None, pc.min_max(column).as_py().values())), default=0) < 2**53
    ):
        return column.cast(pa.float64())
    # Through text, a 32-bit 0.1 stays 0.1 and a long identifier keeps its digits.
    return column if kind == pa.float64() else column.cast(pa.string())
