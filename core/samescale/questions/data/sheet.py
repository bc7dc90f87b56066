"""A file's lines as they stand, each with what was made of it and what the user can make of it instead."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from samescale.notes import shortened
from samescale.reading.cells import Row
from samescale.reading.formats.delimited import Delimited
from samescale.reading.formats.named_columns import NamedColumns
from samescale.reading.formats.workbook import Sheet
from samescale.reading.layout.body import OpenFile
from samescale.reading.layout.set_aside import ABOVE, BELOW, HEADING_REASONS
from samescale.reading.pointing import Pointing
from samescale.reading.table import Reading, Table

Kind = Literal["header", "data", "doubt", "aside", "other", "unread"]
Action = Literal["header", "no header", "last", "drop", "keep", "table"]

_TOP = 14
_BOTTOM = 6
_MOST_PLACES = 24
_MOST_COLUMNS = 30
_LONGEST_CELL = 120
_LINE_CHOICES = ("header_row", "last_row", "keep_rows", "drop_rows")
_PART_OF_THE_HEADER = ("group names", "units")
_NO_TIME = re.compile(r"(?<=\d) 00:00:00\.0{6}$|(?<=:\d\d)\.0{6}$")


@dataclass(frozen=True)
class Line:
    number: int
    cells: list[str]
    kind: Kind
    reason: str
    actions: list[Action]


@dataclass(frozen=True)
class Excerpt:
    """Only the lines that matter: the top, the bottom, and those around whatever was set aside."""

    lines: list[Line]
    last_line: int
    hidden_columns: int


def excerpt(opened: OpenFile, table: Table | None, around: int | None = None) -> Excerpt:
    """Without a `table`, the file was refused. `around` is a further line to show."""
    source = opened.source
    last = len(source.cells) if isinstance(source, NamedColumns) else source.last_line
    wanted = {*range(1, _TOP + 1), *range(last - _BOTTOM + 1, last + 1)}
    wanted |= set(range(around - 4, around + 5)) if around else set()
    wanted |= _notable_lines(table) if table else set(range(1, 4 * _TOP))
    rows = _rows(source, sorted(line for line in wanted if 1 <= line <= last))
    width = max((row.reach for row in rows), default=0)
    judge = _Judge(table, has_grid=not isinstance(source, NamedColumns))
    lines = [
        Line(row.line, [shortened(cell, _LONGEST_CELL) for cell in row.cells[: min(width, _MOST_COLUMNS)]], *judge(row))
        for row in rows
    ]
    return Excerpt(lines, last, max(width - _MOST_COLUMNS, 0))


def _notable_lines(table: Table) -> set[int]:
    reading = table.reading
    lines = {
        *range(reading.header_row - 2, reading.header_row + 1),
        *range(reading.first_row - 10, reading.first_row + 4),
    }
    lines |= set(range(reading.last_row - 2, reading.last_row + 4))
    among = [
        entry.line
        for entry in reading.set_aside
        if entry.line > reading.first_row and entry.reason not in ("blank", BELOW)
    ]
    doubted = [line for note in table.notes if note.severity != "info" for line in note.rows[:_MOST_PLACES]]
    for line in [*doubted[:_MOST_PLACES], *among[:_MOST_PLACES], *reading.pointed.get("keep_rows", ())[:_MOST_PLACES]]:
        lines |= {line - 1, line, line + 1}
    for found in reading.tables[:_MOST_PLACES]:
        lines |= set(range(found.first_line, found.first_line + 4))
    return lines


def _rows(source: Delimited | Sheet | NamedColumns, lines: list[int]) -> list[Row]:
    if isinstance(source, NamedColumns):
        shown = (row for line in lines for row in source.cells.rows([line - 1]))
        tidy = (Row(row.line, [_NO_TIME.sub("", cell) for cell in row.cells]) for row in shown)
        return [Row(0, source.names), *tidy]
    rows: dict[int, Row] = {}
    for run in np.split(lines, np.flatnonzero(np.diff(lines) > 1) + 1):
        first = source.lines.row_start(int(run[0])) if isinstance(source, Delimited) else int(run[0])
        rows |= {row.line: row for row in source.rows(first, int(run[-1]) - first + 1)}
    return list(rows.values())


class _Judge:
    def __init__(self, table: Table | None, *, has_grid: bool) -> None:
        self.reading = table.reading if table else None
        self.as_header: list[Action] = ["header"] if has_grid else []
        self.aside = {entry.line: entry.reason for entry in table.reading.set_aside} if table else {}
        notes = table.notes if table else ()
        self.doubtful = {line for note in notes if note.code == "doubtful-total" for line in note.rows}

    def __call__(self, row: Row) -> tuple[Kind, str, list[Action]]:
        reading, line = self.reading, row.line
        if not line:
            return "header", "header", []
        if not row.filled and self.as_header:
            return "aside", "", []
        if reading is None:
            return "unread", "", [*self.as_header, "last"]
        if line == reading.header_row:
            return "header", "header", ["no header"]
        if line in self.aside:
            reason = self.aside[line]
            return "header" if reason in _PART_OF_THE_HEADER else "aside", reason, self._for_a_row_set_aside(reason)
        if line in self.doubtful:
            return "doubt", "may be a total", ["drop", "keep", "last"]
        if reading.first_row <= line <= reading.last_row:
            kept = line in reading.pointed.get("keep_rows", ())
            return "data", "kept by you" if kept else "", [*self.as_header, "last", "drop"]
        later: list[Action] = ["last"] if line > reading.last_row else []
        if (number := table_at(reading, line)) not in (None, reading.table):
            return "other", f"table {number}", ["table", *self.as_header, *later]
        return "aside", "after the last row" if later else ABOVE, [*later, *self.as_header]

    def _for_a_row_set_aside(self, reason: str) -> list[Action]:
        if reason in (ABOVE, "group names"):
            return self.as_header
        return ["keep", *self.as_header] if reason in HEADING_REASONS else ["keep", "last", *self.as_header]


def table_at(reading: Reading, line: int) -> int | None:
    """The number of the table that a line belongs to."""
    numbers = [number for number, found in enumerate(reading.tables, 1) if found.first_line <= line <= found.last_line]
    return reading.table if reading.table in numbers else next(iter(numbers), None)


def with_table(overrides: Mapping[str, Any], number: int) -> dict[str, Any]:
    """What was chosen within one table says nothing about another."""
    kept = {name: value for name, value in overrides.items() if name not in (*_LINE_CHOICES, "missing_values")}
    return kept | {"table": number}


def after_pointing(overrides: Mapping[str, Any], reading: Reading | None, action: Action, line: int) -> dict[str, Any]:
    """The overrides once the user has done this to a line, without the earlier choices that it contradicts."""
    elsewhere = reading and table_at(reading, line) not in (None, reading.table)
    if action == "table" or (action == "header" and elsewhere):
        overrides = with_table(overrides, (reading and table_at(reading, line)) or 1)
    old = Pointing.of(overrides)
    kept, dropped = old.keep_rows, old.drop_rows
    if action == "header":
        last_row = old.last_row if old.last_row and old.last_row > line else None
        new = replace(old, header_row=line, last_row=last_row, keep_rows=frozenset(k for k in kept if k > line))
    elif action == "no header":
        new = replace(old, header_row=0)
    elif action == "last":
        new = replace(old, last_row=line, keep_rows=frozenset(k for k in kept if k < line), drop_rows=dropped - {line})
    elif action == "drop":
        new = replace(old, keep_rows=kept - {line}, drop_rows=dropped | {line})
    elif action == "keep":
        new = replace(old, keep_rows=kept | {line}, drop_rows=dropped - {line})
    else:
        new = old
    return {name: value for name, value in overrides.items() if name not in _LINE_CHOICES} | new.keywords()
