"""Choose a sheet of an Excel workbook, and give its cells as text."""

import datetime
import io
import re
import zipfile
import zlib
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from samescale.notes import InputError, quoted
from samescale.reading import limits
from samescale.reading.cells import Cells, Row
from samescale.reading.data_rows import cell_kind
from samescale.reading.dialect import HEAD_ROWS
from samescale.reading.formats import damaged, empty_file

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c (?:[^>]* )?r="([A-Z]+)(\d+)"[^>/]*>')


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    names: tuple[str, ...]
    values: list[list[Any]]

    @property
    def width(self) -> int:
        return len(self.values[0])

    @property
    def head(self) -> list[Row]:
        return [Row(line, list(map(_as_text, row))) for line, row in enumerate(self.values[:HEAD_ROWS], 1)]

    def cells(self, first_line: int) -> Cells:
        rows = self.values[first_line - 1 :]
        return Cells([_as_texts(column) for column in zip(*rows, strict=True)], first_line + np.arange(len(rows)))


def sheet_names(data: bytes) -> list[str]:
    return CalamineWorkbook.from_filelike(io.BytesIO(data)).sheet_names


def open_sheet(data: bytes, name: str | None) -> Sheet:
    """The one named, or else the likeliest of those that are visible."""
    try:
        if data.startswith(b"PK"):
            _require_modest(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        if name is None:
            visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
            name = _likeliest(book, visible or list(names))
        elif name not in names:
            message = f"The workbook has no sheet called {quoted(name)}."
            raise InputError.of("unknown-sheet", message, f"Its sheets are {quoted(*names)}.")
        sheet = book.get_sheet_by_name(name)
        if sheet.end is None:
            raise InputError.of("empty-file", f"The sheet {quoted(name)} is empty.", "Choose another sheet.")
        limits.require_shape(sheet.end[0] + 1, sheet.end[1] + 1, workbook=True)
        return Sheet(name, names, sheet.to_python(skip_empty_area=False))
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise damaged("Office file") from error


def _require_modest(archive: zipfile.ZipFile) -> None:
    """One stray cell in a far corner would have the whole rectangle up to it allocated."""
    limits.require_size(sum(part.file_size for part in archive.infolist()), unpacked=True)
    for part in (name for name in archive.namelist() if name.startswith("xl/worksheets/") and name.endswith(".xml")):
        letters: set[bytes] = set()
        last_row = 0
        with archive.open(part) as xml:
            carried = b""
            while block := xml.read(2**22):
                if found := _FILLED_CELL.findall(carried + block):
                    columns, rows = zip(*found, strict=True)
                    letters = letters.union(columns)
                    last_row = max(last_row, *map(int, set(rows)))
                    widest = max(letters, key=lambda name: (len(name), name))
                    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(widest)))
                    limits.require_shape(last_row, width, workbook=True)
                carried = block[-200:]


def _likeliest(book: CalamineWorkbook, names: list[str]) -> str:
    """The first sheet with nearly as much of a numeric table as any, which passes over covers and summaries."""
    sizes = {}
    for name in names:
        sheet = book.get_sheet_by_name(name)
        if sheet.end is not None:
            first = [list(map(_as_text, row[:60])) for row in islice(sheet.iter_rows(), 40)]
            numbers = sum(cell_kind(cell) == "number" for row in first for cell in row)
            sizes[name] = numbers * (sheet.height / len(first)) ** 0.5
    if not sizes:
        raise empty_file()
    return next(name for name, size in sizes.items() if size >= max(sizes.values()) / 4)


def _as_texts(column: tuple[Any, ...]) -> Any:
    if set(map(type, column)) <= {float, int}:
        return pa.array(column, pa.float64()).cast(pa.string())
    return pa.array([_as_text(cell) or None for cell in column], pa.string())


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 2**53 else repr(cell)
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.isoformat(" ") if isinstance(cell, datetime.datetime) else str(cell)
