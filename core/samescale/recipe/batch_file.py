"""Read a batch from a file, and give back the columns that a recipe leaves alone as they were written."""

import hashlib
import inspect
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import pandas as pd

from samescale.cached import cached_property
from samescale.notes import InputError, Note, counted, quoted
from samescale.reading.cells import may_contain
from samescale.reading.columns.missing import ERROR_CELLS
from samescale.reading.columns.parsing import ReadingChoices
from samescale.reading.layout.body import Body, read_body
from samescale.reading.layout.names import unique_names
from samescale.reading.layout.set_aside import DROPPED, HEADING_REASONS, set_aside_notes
from samescale.reading.original import Original
from samescale.reading.read import file_bytes, read_table, table_from
from samescale.reading.table import ColumnRule, Table
from samescale.recipe.batch import headings_of, unit_notes
from samescale.recipe.levels import words
from samescale.recipe.parts import Contents

_WHERE = ("sheet", "table", "header_row")
# What the reader did to a value, or left unread, beyond setting a row aside.
_LOSSES = ("unreadable-cells", "infinite", "at-limit", "short-rows", "uncalculated-formulas", "other-tables")


@dataclass(frozen=True, eq=False)
class BatchFile(Original):
    """`notes` leaves out what concerns only columns that pass through."""

    notes: tuple[Note, ...] = ()

    @cached_property
    def written(self) -> pd.DataFrame:
        return self.cells()

    def with_written(self, names: Collection[str]) -> pd.DataFrame:
        """The table, with these columns as written wherever reading them changed how they look."""
        frame = self.table.frame.copy(deep=False)
        for name in frame.columns.intersection(list(names)):
            if not words(frame[name]).equals(words(self.written[name])):
                frame[name] = self.written[name]
        return frame


def read_batch(contents: Contents, source: str | PathLike[str] | bytes, **overrides: Any) -> BatchFile:
    """Read a file, with the recipe's rules wherever the file is ambiguous and the caller has not decided."""
    data = file_bytes(source)
    fingerprint = hashlib.sha256(data).hexdigest()
    file = contents.file_rules
    given = {key: value for key, value in overrides.items() if value is not None}
    settings: dict[str, Any] = {"encoding": file.stated_encoding, "date_order": file.date_order} | given
    body, names, settings = _find_table(contents, data, settings, same_file=fingerprint == contents.origin.fingerprint)
    rules = {names[name]: rule for name, rule in contents.inputs.items()}
    for column in contents.columns:
        if column.levels and column.fill == 0 and column.name in names:  # its gaps would be filled with 0 anyway
            rules[names[column.name]] = replace(rules[names[column.name]], blank_is_zero=True)
    table = table_from(body, settings, fingerprint, ReadingChoices(rules=rules, learnt_decimal=file.decimal))
    notes = (*_notes_on(table, names.values()), *unit_notes(contents, table), *_line_notes(contents, table))
    return BatchFile(table, data, settings, notes, body=body)


def _find_table(
    contents: Contents, data: bytes, settings: dict[str, Any], *, same_file: bool
) -> tuple[Body, dict[str, str], dict[str, Any]]:
    """The first table that has the recipe's columns, its names for them, and the keywords that find it."""
    if unknown := settings.keys() - inspect.signature(read_table).parameters.keys():
        raise TypeError(f"read_table() has no keyword {quoted(*sorted(unknown))}")
    pointed = contents.file_rules.pointed
    tries: list[Mapping[str, Any]] = [{}]
    if pointed and not settings.keys() & _WHERE:
        by_number = {"table": pointed["table"]} if "table" in pointed else {}
        by_header = {key: pointed[key] for key in _WHERE if key in pointed}
        tries = [pointed] if same_file else [by_number, {}, by_header]  # lines count only in the training file
    refusals = []
    for where in (where for place, where in enumerate(tries) if where not in tries[:place]):
        keywords = {**where, **settings}
        try:
            body = read_body(data, keywords, typed=False)
            return body, headings_of(unique_names(body.layout.names), contents.inputs), keywords
        except InputError as error:
            refusals.append((bool(where), error))
    raise min(refusals, key=lambda refusal: refusal[0])[1]


def _line_notes(contents: Contents, table: Table) -> list[Note]:
    if table.fingerprint == contents.origin.fingerprint or not contents.file_rules.pointed.keys() - _WHERE:
        return []
    message = "The rows that were kept or dropped by line in the training file are not looked for in another."
    return [Note("lines-not-applied", message)]


def read_scaled(contents: Contents, source: str | PathLike[str] | bytes, **overrides: Any) -> BatchFile:
    """Without the recipe's reading rules, which describe original values."""
    data = file_bytes(source)
    body = read_body(data, overrides, typed=False)
    headings = unique_names(body.layout.names)
    names = headings_of(headings, [column.name for column in contents.columns]).values()
    if body.reading.separator == "," and not overrides.get("decimal"):
        # Between commas we write decimal points, whatever marks the columns that passed through have.
        cells = dict(zip(headings, body.sieve.cells.columns, strict=True))
        overrides["decimal"] = {name: "." for name in names if not may_contain(cells[name], ",")}
    rules = ReadingChoices(rules=dict.fromkeys(names, ColumnRule("number")))
    table = table_from(body, overrides, hashlib.sha256(data).hexdigest(), rules)
    return BatchFile(table, data, overrides, _notes_on(table, names), body=body)


def require_read_whole(contents: Contents, file: BatchFile) -> None:
    """Refuse a batch that has lost a row, or a cell that the recipe needs.

    A title or a units row is accepted only where the header's line was stated, or is the training file's.
    """
    reading = file.table.reading
    expected = file.overrides.get("header_row") is not None or 1 < reading.header_row == contents.file_rules.header_row
    harmless = {"blank", DROPPED, *(HEADING_REASONS if expected else ())}
    lost_rows = [entry for entry in reading.set_aside if entry.reason not in harmless]
    lost_cells = [n for n in file.notes if n.code in _LOSSES and (n.severity != "info" or n.code == "short-rows")]
    lost_cells += _error_cell_notes(contents, file)
    if losses := [*set_aside_notes(lost_rows), *lost_cells]:
        remedy = "Correct the file, or leave out --strict."
        if any(entry.reason in HEADING_REASONS for entry in lost_rows):
            remedy += f" If the header is on line {reading.header_row}, say so with --header-row."
        raise InputError.of("not-read-whole", " ".join(note.message for note in losses), remedy)


def _error_cell_notes(contents: Contents, file: BatchFile) -> list[Note]:
    """The reader takes #DIV/0! for a gap, but it is a value that was lost."""
    notes = []
    for name in headings_of(file.table.frame.columns, contents.inputs).values():
        if count := int(words(file.written[name]).isin(ERROR_CELLS).sum()):
            notes.append(Note("error-cells", f"{quoted(name)} has {counted(count, 'spreadsheet error')}."))
    return notes


def _notes_on(table: Table, names: Collection[str]) -> tuple[Note, ...]:
    return tuple(note for note in table.notes if note.column is None or note.column in names)
