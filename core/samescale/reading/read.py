"""Read a file into a table."""

import hashlib
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from samescale.notes import InputError, Note, quoted, require_choice
from samescale.reading import frame, limits
from samescale.reading.cells import Cells, Texts
from samescale.reading.columns import ReadingChoices, read_columns
from samescale.reading.delimited import Delimited, open_delimited
from samescale.reading.formats import detect_format, empty_file
from samescale.reading.frame import MissingValues
from samescale.reading.layout import Layout, find_layout, renaming_notes, unique_names
from samescale.reading.parquet import open_parquet
from samescale.reading.roles import guess_roles
from samescale.reading.stray_rows import set_aside_notes, without_strays
from samescale.reading.table import DateOrder, Decimal, Reading, Table
from samescale.reading.totals import find_totals
from samescale.reading.workbook import Sheet, open_sheet


def read_table(
    source: str | PathLike[str] | bytes,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    decimal: Decimal | Mapping[str, Decimal] | None = None,
    date_order: DateOrder | Mapping[str, DateOrder] | None = None,
    missing_values: MissingValues = None,
) -> Table:
    """Read delimited text, an Excel workbook or Parquet, from a path or from bytes. `.notes` says what was assumed.

    `header_row` is a line number from 1, or 0 for none. `decimal` ("." or ",") and `date_order` ("day-first" or
    "month-first") settle the columns that read two ways. `missing_values` lists numbers that mean missing.
    These three also take a mapping by column.
    """
    for choice, known, what in (
        (decimal, ".,", "decimal mark"),
        (date_order, ("day-first", "month-first"), "date order"),
    ):
        for value in choice.values() if isinstance(choice, Mapping) else [choice] if choice else []:
            require_choice(value, known, what)
    data = file_bytes(source)
    with ThreadPoolExecutor(1) as pool:  # hashing releases the interpreter
        fingerprint = pool.submit(hashlib.sha256, data)
        reading, layout, cells, notes = _body(data, sheet, encoding, separator, header_row, typed=True)
    if not len(cells):
        raise InputError.of("no-rows", "The file has a header but no rows.", "Export it again with its rows.")
    choices = ReadingChoices(decimal, date_order, reading.separator)
    names = unique_names(layout.names)
    parsed = read_columns(names, cells, choices)
    totals, doubts = find_totals(cells, parsed)
    aside = [*reading.set_aside, *(row.set_aside("total") for row in cells.rows(totals))]
    if totals:
        parsed = read_columns(names, cells.without(totals), choices)
    spare, spare_notes = frame.spare_columns(layout.names, parsed)
    kept = [place for place in range(len(names)) if place not in spare]
    if not kept:
        raise empty_file()
    columns = {names[j]: frame.finished(names[j], parsed[j], layout.units[j], missing_values) for j in kept}
    stand_ins, suspicions = frame.find_stand_ins(columns)
    aside.sort(key=lambda entry: entry.line)
    notes += [*set_aside_notes(aside), *doubts, *spare_notes, *suspicions]
    notes += renaming_notes([layout.names[j] for j in kept], list(columns))
    notes += [note for column in columns.values() for note in column.notes]
    rules = {name: column.rule for name, column in columns.items()}
    table = frame.as_frame(columns)
    return Table(
        frame=table,
        roles=guess_roles(table),
        units={name: rule.unit for name, rule in rules.items() if rule.unit},
        fingerprint=fingerprint.result().hexdigest(),
        notes=tuple(notes),
        reading=replace(reading, columns=rules, set_aside=tuple(aside), stand_ins=stand_ins),
    )


def written_cells(data: bytes, table: Table, overrides: Mapping[str, Any]) -> list[tuple[str, Texts]]:
    """The columns of `read_table(data, **overrides)` before they were interpreted, and any saved index."""
    sheet, encoding, separator, header_row = map(overrides.get, ("sheet", "encoding", "separator", "header_row"))
    _, layout, cells, _ = _body(data, sheet, encoding, separator, header_row, typed=False)
    totals = [row.line for row in table.reading.set_aside if row.reason == "total"]
    kept = cells.without(np.flatnonzero(np.isin(cells.lines, totals)))
    columns = zip(layout.names, unique_names(layout.names), kept.columns, strict=True)
    return [
        (name if name in table.frame.columns else written, texts)
        for written, name, texts in columns
        if name in table.frame.columns or texts.null_count < len(texts)
    ]


def file_bytes(source: str | PathLike[str] | bytes) -> bytes:
    """Within the size limit, which is checked before a file is read."""
    if isinstance(source, bytes | bytearray | memoryview):
        limits.require_size(len(source))
        return bytes(source)
    try:
        limits.require_size(Path(source).stat().st_size)
        with Path(source).open("rb") as file:
            return file.read() if Path(source).is_file() else limits.read_within_limit(file)
    except OSError as error:
        raise InputError.of("no-file", f"{quoted(source)} cannot be opened: {error.strerror}.") from error


def _body(
    data: bytes, sheet: str | None, encoding: str | None, separator: str | None, header_row: int | None, *, typed: bool
) -> tuple[Reading, Layout, Cells, list[Note]]:
    """The rows of data, as text, with whatever stood around them set aside."""
    kind = detect_format(data)
    notes: list[Note] = []
    if kind == "parquet":
        names, cells, notes = open_parquet(data)
        names = [" ".join(name.split()) for name in names]
        return Reading(kind), Layout(names, [""] * len(names), 0, 1, [], []), cells, notes
    source: Delimited | Sheet
    if kind == "text":
        source = open_delimited(data, encoding, separator)
        reading = Reading(kind, encoding=source.encoding, separator=source.separator)
    else:
        source = open_sheet(data, sheet)
        reading = Reading(kind, sheet=source.name, sheets=source.names)
        if sheet is None and len(source.names) > 1:
            message = f"Read the sheet {quoted(source.name)}, one of {len(source.names)} in the workbook."
            notes.append(Note("sheet-chosen", message, "Choose another if the table is elsewhere."))
    layout = find_layout(source.head, source.width, header_row)
    if not layout.header_row and header_row is None:
        message = "The first row looks like data, so the file was read without a header and its columns were numbered."
        notes.append(Note("no-header", message, "If it has one, choose the header row.", "warning"))
    first = layout.first_line
    cells = source.cells(first, typed=typed) if isinstance(source, Delimited) else source.cells(first)
    cells, aside = without_strays(cells, layout)
    return replace(reading, header_row=layout.header_row, set_aside=(*layout.set_aside, *aside)), layout, cells, notes
