"""Read a batch from a file, and give back the columns that a recipe leaves alone as they were written."""

import hashlib
import inspect
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import pandas as pd

from samescale.cached import cached_property
from samescale.notes import InputError, Note, quoted
from samescale.reading.cells import matching, may_contain
from samescale.reading.columns.parsing import ReadingChoices
from samescale.reading.formats.kinds import detect_format, unpacked
from samescale.reading.formats.workbook import sheet_names
from samescale.reading.layout.body import Body, read_body
from samescale.reading.layout.names import unique_names
from samescale.reading.original import Original
from samescale.reading.pointing import FOR_ANY_FILE, Pointing
from samescale.reading.read import file_bytes, read_table, table_from
from samescale.reading.table import ColumnRule, Table
from samescale.recipe.batch import headings_of
from samescale.recipe.batch_units import in_training_units
from samescale.recipe.levels import words
from samescale.recipe.losses import lost_rows, require_nothing_lost
from samescale.recipe.parts import Contents

_WHERE = ("table", "header_row")
# Past this many rows, it saves time not to read the columns that only pass through.
_MANY_ROWS = 20_000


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


@dataclass(frozen=True, eq=False)
class _Found:
    """A table in a file, what it calls each of the recipe's columns, and the keywords of `read_table` that find it."""

    body: Body
    names: Mapping[str, str]
    keywords: dict[str, Any]
    notes: Sequence[Note] = ()


def read_batch(
    contents: Contents,
    source: str | PathLike[str] | bytes,
    *,
    strict: bool = True,
    whole: bool = False,
    **overrides: Any,
) -> BatchFile:
    """Read a file by the recipe's rules, wherever the caller has not decided. If `strict`, it must lose nothing.

    Unless the `whole` table is wanted, the columns that the recipe does not use may stay text, and have no roles.
    """
    data = file_bytes(source)
    fingerprint = hashlib.sha256(data).hexdigest()
    file = contents.file_rules
    given = {key: value for key, value in overrides.items() if value is not None}
    if unknown := given.keys() - inspect.signature(read_table).parameters.keys():
        raise TypeError(f"read_table() has no keyword {quoted(*sorted(unknown))}")
    settings: dict[str, Any] = {"encoding": file.stated_encoding, "date_order": file.date_order, "stack": False}
    settings |= {key: value for key, value in file.pointed.items() if key in FOR_ANY_FILE} | given
    found = _on_its_sheet(contents, data, settings, same_file=fingerprint == contents.origin.fingerprint)
    rules = {found.names[name]: rule for name, rule in contents.inputs.items()}
    for column in contents.columns:
        if contents.fills_gaps and column.levels and column.fill == 0 and column.name in found.names:
            # A batch of only 1 or nothing gets the same zeros either way.
            rules[found.names[column.name]] = replace(rules[found.names[column.name]], blank_is_zero=True)
    others_too = whole or len(found.body.sieve.cells) < _MANY_ROWS
    learnt = ReadingChoices(rules=rules, learnt_decimal=file.decimal, others_too=others_too)
    table = in_training_units(contents, table_from(found.body, found.keywords, fingerprint, learnt), found.names)
    return _checked(contents, table, data, found, strict=strict)


def read_scaled(
    contents: Contents, source: str | PathLike[str] | bytes, *, strict: bool = True, **overrides: Any
) -> BatchFile:
    """Without the recipe's reading rules, which describe original values."""
    data = file_bytes(source)
    body = read_body(data, overrides, typed=False)
    headings = unique_names(body.layout.names)
    names = headings_of(headings, [column.name for column in contents.columns])
    if body.reading.separator and not overrides.get("decimal"):
        # Scaled values are written without thousands marks, whatever the columns that passed through have.
        scaled = [own for name, own in zip(headings, body.sieve.cells.columns, strict=True) if name in names.values()]
        marks = [mark for mark in ".," if any(own.type == "string" and may_contain(own, mark) for own in scaled)]
        if len(marks) == 1:
            overrides["decimal"] = dict.fromkeys(names.values(), marks[0])
    rules = {name: ColumnRule("number") for name in names.values()}
    table = table_from(body, overrides, hashlib.sha256(data).hexdigest(), ReadingChoices(rules=rules))
    return _checked(contents, table, data, _Found(body, names, overrides), strict=strict)


def _checked(contents: Contents, table: Table, data: bytes, found: _Found, *, strict: bool) -> BatchFile:
    used = list(found.names.values())
    notes = [note for note in table.notes if note.column in (None, *used) and note.code != "nested-columns"]
    notes += [*found.notes, *_line_notes(contents, table), *_form_notes(contents, table, found)]
    if strict:
        rows = lost_rows(contents, table, header_stated=found.keywords.get("header_row") is not None)
        require_nothing_lost(contents, rows, notes)
    return BatchFile(table, data, found.keywords, tuple(notes), body=found.body)


def _on_its_sheet(contents: Contents, data: bytes, settings: dict[str, Any], *, same_file: bool) -> _Found:
    """In a workbook, the sheet of the training sheet's name, or else the only one that has the recipe's columns."""
    fitted_on = contents.file_rules.sheet
    unpacked_data = unpacked(data, Pointing.of(settings))[0]
    sheets = sheet_names(unpacked_data) if detect_format(unpacked_data) in ("xlsx", "xls") else ()
    if "sheet" in settings or not sheets or (len(sheets) == 1 and fitted_on is None):
        return _find_table(contents, data, settings, same_file=same_file)
    if same := [sheet for sheet in sheets if sheet.strip().casefold() == str(fitted_on).strip().casefold()]:
        return _find_table(contents, data, settings | {"sheet": same[0]}, same_file=same_file)
    candidates = []
    for sheet in sheets:
        with suppress(InputError):
            candidates.append(_find_table(contents, data, settings | {"sheet": sheet}, same_file=same_file))
    if not candidates:
        return _find_table(contents, data, settings, same_file=same_file)
    names = [str(own.body.reading.sheet) for own in candidates]
    if len(candidates) > 1:
        message = f"It is not clear which sheet is the batch: the recipe's columns are on {quoted(*names)}."
        raise InputError.of("which-sheet", message, "Name it with --sheet, or save that sheet by itself.")
    message = f"The recipe was fitted on the sheet {quoted(fitted_on)}, but its columns are on {quoted(*names)}."
    return replace(candidates[0], notes=[Note("other-sheet", message, severity="warning")] if fitted_on else [])


def _find_table(contents: Contents, data: bytes, settings: dict[str, Any], *, same_file: bool) -> _Found:
    """The first table that has the recipe's columns. Lines count only in the training file."""
    pointed = {key: value for key, value in contents.file_rules.pointed.items() if key not in ("sheet", *FOR_ANY_FILE)}
    tries: list[Mapping[str, Any]] = [{}]
    if pointed and not settings.keys() & _WHERE:
        by_number = {"table": pointed["table"]} if "table" in pointed else {}
        by_header = {key: pointed[key] for key in _WHERE if key in pointed}
        tries = [pointed] if same_file else [by_number, {}, by_header]
    if contents.file_rules.header_row and not settings.keys() & _WHERE:
        tries.append({"header_row": contents.file_rules.header_row})  # where the training file had its names
    refusals = []
    for where in (where for place, where in enumerate(tries) if where not in tries[:place]):
        keywords = {**where, **settings}
        try:
            body = read_body(data, keywords, typed=False)
            return _Found(body, headings_of(unique_names(body.layout.names), contents.inputs), keywords)
        except InputError as error:
            refusals.append((bool(where), error))
    raise min(refusals, key=lambda refusal: refusal[0])[1]


def _form_notes(contents: Contents, table: Table, found: _Found) -> list[Note]:
    """On a needed column that the batch has twice, or whose dates no longer look as if the month came first."""
    notes = []
    names = found.body.layout.names
    for name, cells in zip(unique_names(names), found.body.sieve.cells.columns, strict=True):
        if name not in found.names.values():
            continue
        if names.count(name) > 1 and "columns-renamed" not in contents.file_rules.also_had:
            message = f"More than one column is called {quoted(name)}, and the first was taken."
            notes.append(Note("repeated-heading", message, severity="warning", column=name))
        unproven = table.reading.columns[name].date_order == "month-first" and table.frame[name].dt.day.max() <= 12
        if (
            unproven
            and contents.origin.fingerprint != table.fingerprint
            and matching(cells[:50], r"^\d\d?\.\d\d?\.").any()
        ):
            message = f"{quoted(name)} was read month first, as in training, but dates with points put the day first."
            notes.append(Note("new-date-form", message, "If they do, say so with --date-order.", "warning", name))
    return notes


def _line_notes(contents: Contents, table: Table) -> list[Note]:
    by_line = contents.file_rules.pointed.keys() - {"sheet", *_WHERE, *FOR_ANY_FILE}
    if table.fingerprint == contents.origin.fingerprint or not by_line:
        return []
    message = "The rows that were kept or dropped by line in the training file are not looked for in another."
    return [Note("lines-not-applied", message)]
