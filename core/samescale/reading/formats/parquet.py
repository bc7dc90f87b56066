"""Read a Parquet file, whose columns already have names and types."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from samescale.reading import limits
from samescale.reading.cells import Cells
from samescale.reading.formats.kinds import damaged
from samescale.reading.formats.named_columns import NamedColumns, nested_notes, plain_column
from samescale.reading.layout.names import unique_names

INDEX = "__index_level_"


def open_parquet(data: bytes) -> NamedColumns:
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
        usable = [name for name in file.schema_arrow.names if name not in unusable]
        # The reader takes "a.x" to mean a part of the record "a" as well as the column of that name.
        table = file.read(usable).select(usable) if unusable else file.read()
        table = _with_counted_index(table, file.schema_arrow.pandas_metadata or {})
        limits.require_size(sum(map(_text_size, table.columns)), unpacked=True)
        table = _index_first(table)
        columns = [plain_column(column) for column in table.columns]
    except (pa.ArrowException, OSError) as error:
        raise damaged("Parquet file") from error
    names = ["" if name.startswith(INDEX) else name for name in table.column_names]
    return NamedColumns(names, Cells(columns, np.arange(1, len(table) + 1)), nested_notes(unusable))


def _with_counted_index(table: Any, about: dict[str, Any]) -> Any:
    """pandas stores an index that counts evenly, such as one of years, as a start and a step, and not as a column."""
    for index in about.get("index_columns", ()):
        if isinstance(index, dict) and index.get("kind") == "range" and index.get("name"):
            values = range(index["start"], index["stop"], index["step"])
            if len(values) == len(table):
                table = table.add_column(0, str(index["name"]), pa.array(values))
    return table


def _usable(kind: Any) -> bool:
    opaque = (pa.types.is_nested, pa.types.is_binary, pa.types.is_large_binary, pa.types.is_fixed_size_binary)
    return not any(test(kind) for test in opaque) and not isinstance(kind, pa.BaseExtensionType)


def _text_size(column: Any) -> int:
    if not pa.types.is_dictionary(column.type) or column.type.value_type not in (pa.string(), pa.large_string()):
        return 0
    return sum(pc.sum(pc.binary_length(part.dictionary).take(part.indices)).as_py() or 0 for part in column.chunks)


def stored_columns(data: bytes) -> Any:
    """All of a file's columns, as an Arrow table with the types that it gave them."""
    file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
    table = _with_counted_index(file.read(), file.schema_arrow.pandas_metadata or {})
    return _index_first(table)


def _index_first(table: Any) -> Any:
    """pandas stores its index last; a CSV has it first, where a count of rows is recognised."""
    return table.select(sorted(range(table.num_columns), key=lambda j: not table.column_names[j].startswith(INDEX)))


def parquet_bytes(frame: pd.DataFrame) -> bytes:
    """Without pandas' own description of the columns, which it cannot read back for a list or a record."""
    columns = [pa.array(values, from_pandas=True) for _, values in frame.items()]
    file = pa.BufferOutputStream()
    pyarrow.parquet.write_table(pa.table(columns, unique_names(list(map(str, frame.columns)))), file)
    return bytes(file.getvalue())
