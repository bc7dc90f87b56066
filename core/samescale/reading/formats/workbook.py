"""Choose a sheet of an Excel workbook, and give its cells."""

import io
import zipfile
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import dropwhile, islice
from typing import Any
from xml.etree import ElementTree

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from samescale.arrays import Positions
from samescale.notes import InputError, Note, counted, quoted
from samescale.reading import limits
from samescale.reading.cells import Cells, Row, on_lines
from samescale.reading.formats.kinds import damaged, empty_file
from samescale.reading.formats.sheet_xml import SheetMarks, WorkbookXml
from samescale.reading.formats.stored_cells import cell_text, cells_of
from samescale.reading.layout.data_rows import cell_kind

Place = tuple[int, int]
_FORMATS_LOOKED_AT = 20
_UNREADABLE = (CalamineError, zipfile.BadZipFile, zlib.error, KeyError, ElementTree.ParseError)


@dataclass(frozen=True, eq=False)
class Sheet:
    """`merged` has, by column, the lines that took a value from a merged cell above them."""

    name: str
    names: tuple[str, ...]
    values: list[list[Any]]
    merged: Mapping[int, Collection[int]] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    percentages: Collection[Place] = ()
    hidden: Collection[int] = ()

    @property
    def last_line(self) -> int:
        return len(self.values)

    def rows(self, first_line: int, count: int) -> list[Row]:
        rows = self.values[first_line - 1 : first_line - 1 + count]
        return [Row(line, list(map(cell_text, row))) for line, row in enumerate(rows, first_line)]

    def blank_lines(self, after: int) -> Positions:
        rows = enumerate(self.values[after:], after + 1)
        return np.array([line for line, row in rows if row.count("") == len(row)], dtype=np.intp)

    def cells(self, first_line: int, last_line: int, width: int, *, typed: bool) -> Cells:
        rows = self.values[first_line - 1 : last_line]
        cells = cells_of(zip(*rows, strict=True), first_line + np.arange(len(rows)))
        return replace(cells, fractions=[place for place in cells.stored if self._shows_percentages(cells, place)])

    def _shows_percentages(self, cells: Cells, place: int) -> bool:
        lines = cells.lines[np.isfinite(cells.stored[place])][:_FORMATS_LOOKED_AT].tolist()
        return 2 * sum((line - 1, place) in self.percentages for line in lines) > len(lines)


def open_sheet(data: bytes, name: str | None, *, amounts_once: bool = False) -> Sheet:
    """The one named, or else the likeliest of those that are visible. A merged amount may count only once."""
    try:
        xml = WorkbookXml(data) if data.startswith(b"PK") else None
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = _worksheets(book)
        notes: list[Note] = []
        if name is None:
            name, notes = _choose(book, xml)
        elif name not in names:
            message = f"The workbook has no sheet called {quoted(name)}."
            raise InputError.of("unknown-sheet", message, f"Its sheets are {quoted(*names)}.")
        elif xml:
            xml.require_modest(name)
        sheet = book.get_sheet_by_name(name)
        if sheet.end is None:
            message = f"The sheet {quoted(name)} is empty."
            raise InputError.of("empty-file", message, "Choose another sheet.") if names[1:] else empty_file()
        limits.require_shape(sheet.end[0] + 1, sheet.end[1] + 1, workbook=True)
        values = sheet.to_python(skip_empty_area=False)
        marks = xml.marks(name) if xml else SheetMarks()
        _put(values, marks.errors | dict.fromkeys(marks.uncalculated, ""))
        notes += _formula_notes(marks.uncalculated)
        merged = _fill_merged(values, sheet.merged_cell_ranges or [], amounts_once)
        return Sheet(name, names, values, merged, tuple(notes), xml.percentages(name) if xml else (), marks.hidden)
    except _UNREADABLE as error:
        raise damaged("Office file") from error


def sheet_names(data: bytes) -> tuple[str, ...]:
    try:
        if data.startswith(b"PK"):
            return tuple(str(name) for name, part in WorkbookXml(data).parts.items() if "worksheets/" in part)
        return _worksheets(CalamineWorkbook.from_filelike(io.BytesIO(data)))
    except _UNREADABLE as error:
        raise damaged("Office file") from error


def _worksheets(book: CalamineWorkbook) -> tuple[str, ...]:
    return tuple(sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)


def _choose(book: CalamineWorkbook, xml: WorkbookXml | None) -> tuple[str, list[Note]]:
    """A sheet that is past the limit is passed over with a warning, unless there is no other."""
    names = _worksheets(book)
    visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    candidates = [name for name in names if name in visible] or names
    too_large = {}
    for name in candidates:
        try:
            if xml:
                xml.require_modest(name)
        except InputError as error:
            too_large[name] = error
    sizes = _sizes(book, [name for name in candidates if name not in too_large])
    # The first with nearly as much of a numeric table as any, which passes over covers and summaries.
    chosen = next((name for name, size in sizes.items() if size >= max(sizes.values()) / 4), None)
    if chosen is None:
        raise next(iter(too_large.values()), empty_file())
    notes = []
    if rivals := [name for name, size in sizes.items() if name != chosen and size >= max(sizes[chosen] / 2, 1)]:
        message = f"The sheet {quoted(chosen)} was read, but there are about as many numbers on {quoted(*rivals)}."
        notes.append(Note("other-sheets", message, "Choose the one you want.", "warning", left_out=tuple(rivals)))
    elif len(names) > 1:
        message = f"Read the sheet {quoted(chosen)}, one of {len(names)} in the workbook."
        notes.append(Note("sheet-chosen", message, "Choose another if the table is elsewhere."))
    if too_large:
        message = f"Not looked at, for reaching past the limit on a sheet's cells: {quoted(*too_large)}."
        notes.append(Note("sheet-too-large", message, "If the table is there, clear its stray cells.", "warning"))
    return chosen, notes


def _sizes(book: CalamineWorkbook, names: list[str]) -> dict[str, float]:
    """How much of a numeric table each sheet has, unless it is empty."""
    if len(names) == 1:
        return {names[0]: 1}
    sizes = {}
    for name in names:
        sheet = book.get_sheet_by_name(name)
        if sheet.end is not None:
            rows = islice(sheet.iter_rows(), 1_000)
            counts = (sum(cell_kind(cell_text(cell)) == "number" for cell in row[:60]) for row in rows)
            first = list(islice(dropwhile(lambda count: not count, counts), 40))
            sizes[name] = sum(first) * (sheet.height / max(len(first), 1)) ** 0.5
    return sizes


def _fill_merged(values: list[list[Any]], ranges: list[tuple[Place, Place]], amounts_once: bool) -> dict[int, set[int]]:
    """A cell that is merged down a column holds for each of its rows."""
    filled: dict[int, set[int]] = {}
    for (top, left), (bottom, right) in ranges:
        value = values[top][left] if left == right < len(values[0]) and top < len(values) else ""
        if value != "" and not (amounts_once and isinstance(value, float | int)):
            for row in range(top + 1, min(bottom + 1, len(values))):
                values[row][left] = value
                filled.setdefault(left, set()).add(row + 1)
    return filled


def _put(values: list[list[Any]], texts: Mapping[Place, str]) -> None:
    for (row, column), text in texts.items():
        if row < len(values) and column < len(values[0]):
            values[row][column] = text


def _formula_notes(formulas: Collection[Place]) -> list[Note]:
    if not formulas:
        return []
    lines = sorted({row + 1 for row, _ in formulas})
    message = (
        f"The sheet has {counted(len(formulas), 'formula')} with no result, treated as missing: {on_lines(lines)}."
    )
    return [Note("uncalculated-formulas", message, "Open it in a spreadsheet and save it again.", "warning")]
