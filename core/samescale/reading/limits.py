"""How much input is accepted. Each limit is checked before the memory is spent."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import IO, BinaryIO

from samescale.notes import InputError

SIZE_SETTING = "SAMESCALE_MAX_MB"
MOST_COLUMNS = 2_000
_DEFAULT_MEGABYTES = 200
_CELLS_PER_MEGABYTE = 250_000
# A workbook's cells arrive as Python objects, which take about ten times the room.
_WORKBOOK_CELL_COST = 10
_UNPACKING_ALLOWANCE = 3
_RAISE = (
    f"On your own computer, the {SIZE_SETTING} setting raises the limit, and the commands samescale app, fit, apply "
    "and check take Parquet or a clean CSV file of any size."
)


@dataclass(frozen=True)
class Extent:
    """What is known so far of a table that is about to be read. Its `size` is in bytes, unpacked."""

    size: int = 0
    rows: int = 0
    columns: int = 0
    as_objects: bool = False


_watcher = ContextVar[Callable[[Extent], None]]("watcher", default=lambda extent: None)


@contextmanager
def told_to(watcher: Callable[[Extent], None]) -> Iterator[None]:
    """Have each size that passes these limits told to a `watcher`, which may refuse it too."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def whole_number_setting(name: str, default: int, unit: str, least: int = 1) -> int:
    """An environment variable."""
    setting = os.environ.get(name, str(default))
    if not setting.isdecimal() or int(setting) < least:
        raise InputError.of("bad-setting", f"{name} is “{setting}”.", f"Use a whole number of {unit}.")
    return int(setting)


def most_megabytes() -> int:
    return whole_number_setting(SIZE_SETTING, _DEFAULT_MEGABYTES, "megabytes")


def most_cells() -> int:
    return most_megabytes() * _CELLS_PER_MEGABYTE


def read_within_limit(stream: BinaryIO) -> bytes:
    """A pipe does not tell its size, so reading stops just past the limit."""
    most = most_megabytes()
    data = stream.read(most * 2**20 + 1)
    if len(data) > most * 2**20:
        message = f"The input is over the limit of {most:,} MB."
        raise InputError.of("too-large", message, f"Export fewer rows or columns. {_RAISE}")
    return data


def read_unpacked(stream: io.BufferedIOBase | IO[bytes]) -> bytes:
    """An archive may misstate its size, so it is first unpacked without being kept, until just past a limit."""
    most = most_megabytes() * _UNPACKING_ALLOWANCE
    size = marks = 0
    while block := stream.read(2**22):
        if not size:
            separator = max(b",;\t|", key=block.count)
            is_text = b"\0" not in block[:1_000] and b'"' not in block
        size += len(block)
        marks += (block.count(separator) + block.count(b"\n")) if is_text else 0
        if size > most * 2**20 or marks > most_cells():
            limit = f"{most:,} MB" if size > most * 2**20 else f"{most_cells():,} cells"
            message = f"The file unpacks to more than the limit of {limit}."
            raise InputError.of("too-large", message, f"Export fewer rows or columns. {_RAISE}")
    _watcher.get()(Extent(size))
    stream.seek(0)
    return stream.read(size)


def require_few_objects(values: int) -> None:
    """For JSON, in which each value becomes a Python object, as a workbook's cells do."""
    if values > (most := most_cells() // _WORKBOOK_CELL_COST):
        message = f"The file has about {values:,} values; the limit for JSON is {most:,}."
        raise InputError.of("too-many-cells", message, f"Save the table as CSV. {_RAISE}")
    _watcher.get()(Extent(rows=1, columns=values, as_objects=True))


def require_size(size: int, *, unpacked: bool = False) -> None:
    """In bytes. An archive may unpack to a few times the limit."""
    most = most_megabytes() * (_UNPACKING_ALLOWANCE if unpacked else 1)
    if size > most * 2**20:
        message = f"The file {'unpacks to' if unpacked else 'is'} {size / 2**20:,.1f} MB; the limit is {most:,} MB."
        raise InputError.of("too-large", message, f"Export fewer rows or columns. {_RAISE}")
    _watcher.get()(Extent(size))


def require_shape(rows: int, columns: int, *, workbook: bool = False) -> None:
    if columns > MOST_COLUMNS:
        message = f"The file has {columns:,} columns; the limit is {MOST_COLUMNS:,}."
        raise InputError.of("too-many-columns", message, "Export only the columns you need.")
    most = most_cells() // (_WORKBOOK_CELL_COST if workbook else 1)
    if rows * columns > most:
        message = f"The file spans {rows:,} rows by {columns:,} columns; the limit is {most:,} cells."
        remedy = "Save the table as CSV, or clear stray cells." if workbook else "Export fewer rows or columns."
        raise InputError.of("too-many-cells", message, f"{remedy} {_RAISE}")
    _watcher.get()(Extent(rows=rows, columns=columns, as_objects=workbook))
