"""Split lines that differ in their number of fields, at about the cost of those that do not."""

import io
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samescale.arrays import Positions
from samescale.reading.cells import Cells
from samescale.reading.formats.dialect import csv_reader
from samescale.reading.formats.lines import Lines

_BATCH = 50_000


def split_uneven(lines: Lines, separator: str, first: int, last: int, width: int) -> Cells:
    """Short rows are padded. Extra fields are dropped where they are empty, and otherwise kept as overflow."""
    quoted_cells = lines.data.find(b'"', lines.span(first, last).start, lines.span(first, last).stop) >= 0
    split = _by_the_csv_module if quoted_cells else _at_each_separator
    parts = [_as_cells(rows, numbers, width) for rows, numbers in split(lines, separator, first, last)]
    return Cells(
        [pa.chunked_array([part.columns[j] for part in parts], pa.string()) for j in range(width)],
        np.concatenate([part.lines for part in parts]),
        fields=np.concatenate([part.fields for part in parts if part.fields is not None]),
        overflow={line: extra for part in parts for line, extra in part.overflow.items()},
    )


def _at_each_separator(lines: Lines, separator: str, first: int, last: int) -> Iterator[tuple[Any, Positions]]:
    for start in range(first, last + 1, _BATCH):
        stop = min(start + _BATCH, last + 1)
        texts = pc.ascii_rtrim(lines.texts()[start - 1 : stop - 1], "\r\n").cast(pa.string())
        yield pc.split_pattern(texts, separator), np.arange(start, stop)


def _by_the_csv_module(lines: Lines, separator: str, first: int, last: int) -> Iterator[tuple[Any, Positions]]:
    text = io.TextIOWrapper(io.BytesIO(lines.data[lines.span(first, last)]), "utf-8", newline="")
    reader = csv_reader(text, separator)
    read = 0
    while len(rows := _next_batch(reader)):
        spans = np.ones(len(rows), dtype=np.intp)
        if reader.line_num - read > len(rows):
            np.add.at(
                spans, np.asarray(pc.list_parent_indices(rows)), np.asarray(pc.count_substring(rows.values, "\n"))
            )
        yield rows, first + read + np.cumsum(spans) - spans
        read = reader.line_num


def _next_batch(reader: Iterator[list[str]]) -> Any:
    """In one flat list, since a list kept for each row sets the garbage collector going."""
    cells: list[str] = []
    ends = [0]
    for row in islice(reader, _BATCH):
        cells += row
        ends.append(len(cells))
    return pa.ListArray.from_arrays(np.array(ends, dtype=np.int32), pa.array(cells, pa.string()))


def _as_cells(rows: Any, lines: Positions, width: int) -> Cells:
    offsets = np.asarray(rows.offsets)
    starts, counts = offsets[:-1], np.diff(offsets)
    empty = np.append(np.asarray(pc.binary_length(rows.values)) == 0, True)
    columns = []
    for place in range(width):
        wanted = np.where(counts > place, starts + place, len(rows.values))
        columns.append(rows.values.take(pa.array(wanted, mask=empty[wanted])))
    filled_before = np.concatenate([[0], np.cumsum(~empty)])
    spilt = np.flatnonzero(filled_before[offsets[1:]] > filled_before[np.minimum(starts + width, offsets[1:])])
    extras = zip(spilt, (row[width:] for row in rows.take(spilt).to_pylist()), strict=True)
    overflow = {place: extra for place, extra in extras if "".join(extra).strip()}
    fields = np.minimum(counts, width)
    fields[list(overflow)] = counts[list(overflow)]
    return Cells(columns, lines, fields=fields, overflow={int(lines[j]): extra for j, extra in overflow.items()})
