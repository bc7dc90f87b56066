"""Read a batch from a file, and give back the columns that a recipe leaves alone as they were written."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype, is_string_dtype

from samescale.cached import cached_property
from samescale.notes import InputError, Note, counted, quoted
from samescale.preparing.columns import spellings
from samescale.reading.columns.frame import TICKED
from samescale.reading.columns.missing import ERROR_CELLS, IN_TEXT
from samescale.reading.columns.quantities import with_quantities
from samescale.reading.layout.set_aside import DROPPED, HEADING_REASONS, set_aside_notes
from samescale.reading.original import Original
from samescale.reading.read import file_bytes, read_table
from samescale.reading.table import ColumnRule, Table
from samescale.recipe.batch import match_columns, unit_notes
from samescale.recipe.levels import are_numbers, words
from samescale.recipe.parts import Contents
from samescale.words import FLAG_WORDS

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
    given = {key: value for key, value in overrides.items() if value is not None}
    stored_rules = contents.file_rules
    settings: dict[str, Any] = {"encoding": stored_rules.stated_encoding, "date_order": stored_rules.date_order} | given
    table, settings = _find_table(contents, data, settings)
    names = _names_in(table, list(contents.input_rules))
    rules = {names[name]: rule for name, rule in contents.input_rules.items()}
    # A batch that shows a decimal mark of its own, as after a re-save, is not ambiguous.
    doubtful = _ambiguous(table)
    shown = any(rule.decimal for name, rule in table.reading.columns.items() if name not in doubtful)
    marks = {name: (name in rules and rules[name].decimal) or stored_rules.decimal for name in doubtful if not shown}
    stored: dict[str, Any] = {
        "decimal": {name: mark for name, mark in marks.items() if mark},
        "missing_values": {name: rule.missing_values for name, rule in rules.items() if rule.missing_values},
    }
    if any(stored.values()):
        table = read_table(data, **(stored | settings))
    table = _with_gaps_restored(contents, names, table)
    table = _with_levels_as_text(contents, names, BatchFile(table, data, settings))
    # These were fitted as numbers among words, and so are read here however many words the batch has.
    worded = {name: rule for name, rule in rules.items() if rule.kind == "text" and rule.decimal}
    table = with_quantities(table, list(worded), {name: rule.decimal for name, rule in worded.items() if rule.decimal})
    notes = (*_notes_on(table, names.values()), *unit_notes(contents, table), *_line_notes(contents, table))
    return BatchFile(table, data, settings, notes)


def _find_table(contents: Contents, data: bytes, settings: dict[str, Any]) -> tuple[Table, dict[str, Any]]:
    """The first reading that has the recipe's columns, with its keywords. Lines count only in the training file."""
    pointed = contents.file_rules.pointed
    tries: list[Mapping[str, Any]] = [{}]
    if pointed and not settings.keys() & _WHERE:
        by_number = {"table": pointed["table"]} if "table" in pointed else {}
        by_header = {key: pointed[key] for key in _WHERE if key in pointed}
        same_file = hashlib.sha256(data).hexdigest() == contents.origin.fingerprint
        tries = [pointed] if same_file else [by_number, {}, by_header]
    refusals = []
    for where in (where for place, where in enumerate(tries) if where not in tries[:place]):
        try:
            found = read_table(data, **{**where, **settings})
            _names_in(found, list(contents.input_rules))
        except InputError as error:
            refusals.append((bool(where), error))
        else:
            return found, {**where, **settings}
    raise min(refusals, key=lambda refusal: refusal[0])[1]


def _line_notes(contents: Contents, table: Table) -> list[Note]:
    if table.fingerprint == contents.origin.fingerprint or not contents.file_rules.pointed.keys() - _WHERE:
        return []
    message = "The rows that were kept or dropped by line in the training file are not looked for in another."
    return [Note("lines-not-applied", message)]


def _with_gaps_restored(contents: Contents, names: Mapping[str, str], table: Table) -> Table:
    """A few rows of 1 or nothing make no flag of a quantity, or of a flag whose gaps the recipe takes otherwise."""
    zeroed = {names.get(column.name) for column in contents.columns if column.levels and column.fill == 0}
    zeroed |= {names[name] for name in contents.blank_as_zero}
    undone = [note for note in table.notes if note.code == TICKED and note.column not in zeroed]
    frame = table.frame.copy(deep=False)
    for name in (str(note.column) for note in undone):
        frame[name] = frame[name].where(frame[name] == 1)
    return replace(table, frame=frame, notes=tuple(note for note in table.notes if note not in undone))


def read_scaled(contents: Contents, source: str | PathLike[str] | bytes, **overrides: Any) -> BatchFile:
    """Without the recipe's reading rules, which describe original values."""
    data = file_bytes(source)
    table = read_table(data, **overrides)
    names = _names_in(table, [column.name for column in contents.columns]).values()
    # We write decimal points and separate with commas, whatever marks the columns that passed through have.
    doubtful = [name for name in _ambiguous(table) if name in names]
    if doubtful and table.reading.separator == "," and not overrides.get("decimal"):
        written = BatchFile(table, data, overrides).written
        points = {name: "." for name in doubtful if not written[name].str.contains(",").any()}
        overrides["decimal"] = points
        table = read_table(data, **overrides)
    return BatchFile(table, data, overrides, _notes_on(table, names))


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
    for name in _names_in(file.table, list(contents.input_rules)).values():
        if count := int(words(file.written[name]).isin(ERROR_CELLS).sum()):
            notes.append(Note("error-cells", f"{quoted(name)} has {counted(count, 'spreadsheet error')}."))
    return notes


def _names_in(table: Table, wanted: list[str]) -> dict[str, str]:
    return {name: str(table.frame.columns[place]) for name, place in match_columns(wanted, table.frame).items()}


def _ambiguous(table: Table) -> list[str]:
    return [note.column for note in table.notes if note.code == "ambiguous-number" and note.column]


def _notes_on(table: Table, names: Collection[str]) -> tuple[Note, ...]:
    return tuple(note for note in table.notes if note.column is None or note.column in names)


def _with_levels_as_text(contents: Contents, names: Mapping[str, str], file: BatchFile) -> Table:
    """A few rows cannot show that NA is a region and 1.10 a version, but the recipe's levels do."""
    flags = {c.name: c.levels for c in contents.columns if tuple(map(str.lower, c.levels)) not in ((), *FLAG_WORDS)}
    table = file.table
    texts = {}
    known_levels: dict[str, Iterable[str]] = {**flags, **(contents.equation.categories if contents.equation else {})}
    # "text" is no number or date, so such a column is read as it is written.
    known_levels |= {name: ["text", *contents.gap_words.get(name, ())] for name in contents.text_inputs}
    for wanted, levels in ((wanted, levels) for wanted, levels in known_levels.items() if wanted in names):
        name = names[wanted]
        known = list(spellings(levels).values())
        numbered = are_numbers(known) and is_numeric_dtype(table.frame[name])
        dated = is_datetime64_any_dtype(table.frame[name]) and words(table.frame[name]).isin(known).any()
        if not numbered and not dated and is_string_dtype(file.written[name].dtype):
            cells = words(file.written[name])
            texts[name] = cells.mask(cells.isin(IN_TEXT.difference(known)))
    frame = table.frame.copy(deep=False)
    for name, cells in texts.items():
        frame[name] = cells
    return replace(
        table,
        frame=frame,
        roles={**table.roles, **dict.fromkeys(texts, "category")},
        units={name: unit for name, unit in table.units.items() if name not in texts},
        notes=tuple(note for note in table.notes if note.column not in texts),
        reading=replace(table.reading, columns={**table.reading.columns, **dict.fromkeys(texts, ColumnRule("text"))}),
    )
