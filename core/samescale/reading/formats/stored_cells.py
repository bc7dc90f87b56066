"""Cells that a workbook or a JSON file holds as numbers, dates or text."""

import datetime
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samescale.arrays import Positions
from samescale.reading.cells import Cells, blanked, flags

_LARGEST_EXACT = 2**53


def cells_of(columns: Iterable[Sequence[Any]], lines: Positions) -> Cells:
    texts = []
    stored = {}
    for place, column in enumerate(columns):
        kinds = set(map(type, column))
        if kinds == {float}:
            stored[place] = np.array(column, dtype=float)
            texts.append(pa.array(stored[place]).cast(pa.string()))
            continue
        if kinds == {datetime.date}:
            texts.append(pa.array(column).cast(pa.string()))
            continue
        if kinds == {str}:
            texts.append(blanked(words := pa.array(column, pa.string()), flags(pc.equal(words, ""))))
            continue
        texts.append(pa.array([cell_text(cell) or None for cell in column], pa.string()))
        if kinds & {float, int}:
            stored[place] = np.array([cell if _is_number(cell) else np.nan for cell in column], dtype=float)
    return Cells(texts, lines, stored=stored)


def _is_number(cell: object) -> bool:
    return isinstance(cell, float) or (type(cell) is int and abs(cell) < _LARGEST_EXACT)


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < _LARGEST_EXACT else repr(cell)
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(abs(cell.total_seconds()), 60)
        sign = "-" if cell < datetime.timedelta() else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ")
    return "" if cell is None else str(cell)
