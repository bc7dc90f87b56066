"""Read a batch from a file, and give back the columns that a recipe leaves alone as they were written."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from typing import Any

import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype, is_string_dtype

from samescale.analyses.columns import as_text
from samescale.notes import Note
from samescale.reading.missing import IN_TEXT
from samescale.reading.read import file_bytes, read_table, written_cells
from samescale.reading.roles import FLAG_WORDS
from samescale.reading.table import ColumnRule, Table
from samescale.recipe.applying import Applied
from samescale.recipe.batch import match_columns, unit_notes
from samescale.recipe.levels import spellings, words
from samescale.recipe.parts import Contents

_DETECTED_ENCODINGS = ("utf_8", "utf_16", "cp1252")


@dataclass(frozen=True, eq=False)
class BatchFile:
    """`table` is `data` read with `overrides`. `notes` leaves out what concerns only columns that pass through."""

    table: Table
    data: bytes = field(repr=False)
    overrides: Mapping[str, Any]
    notes: tuple[Note, ...] = ()

    @cached_property
    def written(self) -> pd.DataFrame:
        cells = written_cells(self.data, self.table, self.overrides)
        frame = pd.DataFrame({name: column.to_pandas() for name, column in cells.items()})
        if self.table.reading.sheet is None:
            return frame
        # A workbook's long numbers are given with an exponent, which nobody typed.
        return frame.replace(
            {
                name: {text: as_text(float(text)) for text in column[column.str.fullmatch(r"-?\d(\.\d+)?e\+\d\d")]}
                for name, column in frame.items()
            }
        )

    def output(self, applied: Applied) -> pd.DataFrame:
        """The results for some or all of the table's rows, among the other columns as the file has them."""
        result = applied.frame.copy(deep=False)
        for name in result.columns.delete(applied.changed):
            result[name] = self.written[name]
        return result

    def with_written(self, names: Collection[str]) -> pd.DataFrame:
        """The table, with these columns as written wherever reading them changed how they look."""
        frame = self.table.frame.copy(deep=False)
        for name in frame.columns.intersection(list(names)):
            if not words(frame[name]).equals(words(self.written[name])):
                frame[name] = self.written[name]
        return frame


def read_batch(contents: Contents, source: str | PathLike[str] | bytes, **overrides: Any) -> BatchFile:
    """Read a file, with the recipe's rules wherever the file is ambiguous and the caller has not decided."""
    data, given = file_bytes(source), {key: value for key, value in overrides.items() if value is not None}
    encoding = None if contents.file_rules.encoding in _DETECTED_ENCODINGS else contents.file_rules.encoding
    settings: dict[str, Any] = {"encoding": encoding, "date_order": contents.file_rules.date_order} | given
    table = read_table(data, **settings)
    names = _names_in(table, contents.needed)
    rules = {names[column.name]: column.rule for column in contents.columns}
    # A batch that shows a decimal mark of its own, as after a re-save, is not ambiguous.
    doubtful = _ambiguous(table)
    shown = any(rule.decimal for name, rule in table.reading.columns.items() if name not in doubtful)
    marks = {
        name: (name in rules and rules[name].decimal) or contents.file_rules.decimal for name in doubtful if not shown
    }
    stored: dict[str, Any] = {
        "decimal": {name: mark for name, mark in marks.items() if mark},
        "missing_values": {name: rule.missing_values for name, rule in rules.items() if rule.missing_values},
    }
    if any(stored.values()):
        table = read_table(data, **(stored | settings))
    table = _with_levels_as_text(contents, names, BatchFile(table, data, settings))
    return BatchFile(table, data, settings, (*_notes_on(table, names.values()), *unit_notes(contents, table)))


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


def _names_in(table: Table, wanted: list[str]) -> dict[str, str]:
    return {name: str(table.frame.columns[place]) for name, place in match_columns(wanted, table.frame).items()}


def _ambiguous(table: Table) -> list[str]:
    return [note.column for note in table.notes if note.code == "ambiguous-number" and note.column]


def _notes_on(table: Table, names: Collection[str]) -> tuple[Note, ...]:
    return tuple(note for note in table.notes if note.column is None or note.column in names)


def _with_levels_as_text(contents: Contents, names: Mapping[str, str], file: BatchFile) -> Table:
    """A few rows cannot show that NA is a region and 1.10 a version, but the recipe's levels do."""
    flags = {c.name: c.levels for c in contents.columns if tuple(map(str.lower, c.levels)) not in ((), *FLAG_WORDS)}
    table, texts = file.table, {}
    for wanted, levels in {**flags, **(contents.equation.categories if contents.equation else {})}.items():
        name, known = names[wanted], pd.Series(list(spellings(levels).values()), dtype="str")
        numbered = words(pd.to_numeric(known, errors="coerce")).equals(known) and is_numeric_dtype(table.frame[name])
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
