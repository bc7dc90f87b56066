"""A file's lines as they stand, each with what was made of it and what the user can make of it instead."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from samescale.notes import Note, shortened
from samescale.reading.cells import Cells, Row, texts_of
from samescale.reading.formats.delimited import Delimited
from samescale.reading.formats.named_columns import NamedColumns
from samescale.reading.formats.workbook import Sheet
from samescale.reading.layout.body import OpenFile, open_file
from samescale.reading.layout.reshaping import rows_like
from samescale.reading.layout.set_aside import ABOVE, BELOW, HEADING_REASONS
from samescale.reading.layout.tall_header import JOINED
from samescale.reading.pointing import Pointing
from samescale.reading.table import Reading, Table
from samescale.study.source import Upload

Kind = Literal["header", "data", "doubt", "aside", "other", "unread"]
Action = Literal["header", "no header", "last", "drop", "drop like", "keep", "table", "join", "stack"]

_TOP = 14
_BOTTOM = 6
_MOST_PLACES = 24
_MOST_COLUMNS = 30
_LONGEST_CELL = 120
_TALLEST_HEADER = 8
_LINES_ON_A_CARD = 4
_COLUMNS_ON_A_CARD = 8
_LINE_CHOICES = ("header_row", "last_row", "keep_rows", "drop_rows", "header_lines", "drop_like", "stack")
_PART_OF_THE_HEADER = ("group names", "units", JOINED)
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
            actions = [*self._for_a_row_set_aside(reason), *(self._joining(line) if reason != JOINED else ())]
            actions += ["stack"] if reason == "section heading" and not reading.stacked else []
            return "header" if reason in _PART_OF_THE_HEADER else "aside", reason, actions
        if line in self.doubtful:
            return "doubt", "may be a total", ["drop", "drop like", "keep", "last"]
        if reading.first_row <= line <= reading.last_row:
            kept = line in reading.pointed.get("keep_rows", ())
            return (
                "data",
                "kept by you" if kept else "",
                [*self.as_header, *self._joining(line), "last", "drop", "drop like"],
            )
        later: list[Action] = ["last"] if line > reading.last_row else []
        if (number := table_at(reading, line)) not in (None, reading.table):
            return "other", f"table {number}", ["table", "stack", *self.as_header, *later]
        return "aside", "after the last row" if later else ABOVE, [*later, *self.as_header]

    def _joining(self, line: int) -> list[Action]:
        """For a line that stands near the header, and not far into the data."""
        reading = self.reading
        near = reading and reading.header_row and abs(line - reading.header_row) < _TALLEST_HEADER
        return ["join"] if reading and near and line <= reading.first_row + 2 else []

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
        old = replace(old, header_lines=None)
        new = replace(old, header_row=line, last_row=last_row, keep_rows=frozenset(k for k in kept if k > line))
    elif action == "no header":
        new = replace(old, header_row=0, header_lines=None)
    elif action == "join" and reading:
        lines = [line, reading.header_row, *(row.line for row in reading.set_aside if row.reason == JOINED)]
        between = [
            row.line for row in reading.set_aside if min(lines) < row.line < max(lines) and row.reason != "blank"
        ]
        count = len({*lines, *between, *range(reading.first_row, line)})
        new = replace(old, header_row=min(lines), header_lines=count, keep_rows=frozenset(k for k in kept if k > line))
    elif action == "stack":
        new = replace(old, stack=True, table=None, last_row=None)
    elif action == "last":
        new = replace(old, last_row=line, keep_rows=frozenset(k for k in kept if k < line), drop_rows=dropped - {line})
    elif action == "drop":
        new = replace(old, keep_rows=kept - {line}, drop_rows=dropped | {line})
    elif action == "keep":
        new = replace(old, keep_rows=kept | {line}, drop_rows=dropped - {line})
    else:
        new = old
    others = {name: value for name, value in overrides.items() if name not in _LINE_CHOICES}
    return {name: value for name, value in others.items() if name != "table" or new.table} | new.keywords()


def after_turning(overrides: Mapping[str, Any]) -> dict[str, Any]:
    """No line or column is what it was."""
    kept = {name: value for name, value in overrides.items() if name in ("sheet", "encoding", "separator")}
    return kept if overrides.get("turn") else kept | {"turn": True}


def with_rows_like(overrides: Mapping[str, Any], table: Table, line: int) -> dict[str, Any]:
    """The overrides that drop the rows with what marks this one out: a rare word in its name, or else a rare gap."""
    frame = table.frame
    row = frame.iloc[int(np.searchsorted(table.lines, line).clip(max=len(frame) - 1))]
    texts = [name for name, rule in table.reading.columns.items() if rule.kind == "text" and not pd.isna(row[name])]
    marks = {}
    for name in texts[:_LINES_ON_A_CARD]:
        cells = Cells([texts_of(frame[name])], table.lines)
        words = re.findall(r"[^\W\d_]{2,}", row[name])
        for word in dict.fromkeys([*words[:1], *words[-1:], row[name]]):
            marks[name, word] = len(rows_like(cells, [name], {name: [word]}))
    marks |= {(name, ""): int(frame[name].isna().sum()) for name in frame.columns if pd.isna(row[name])}
    rare = [mark for mark, count in marks.items() if 1 < count <= len(frame) / 2]
    if not (chosen := next(iter([*rare, *(mark for mark, count in reversed(marks.items()) if count == 1)]), None)):
        return after_pointing(overrides, table.reading, "drop", line)
    like = dict(Pointing.of(overrides).drop_like)
    return {**overrides, "drop_like": like | {chosen[0]: [*like.get(chosen[0], ()), chosen[1]]}}


def lines_in_doubt(upload: Upload, table: Table, note: Note) -> list[Line]:
    """The header, a few lines that the note is about, and one to compare them with."""
    reading = table.reading
    doubted = list(note.rows[:_LINES_ON_A_CARD])
    if note.code == "other-tables":
        doubted = [own.first_line + 1 for own in reading.tables[:_LINES_ON_A_CARD] if own.first_line]
    others = [line for line in table.lines[: _LINES_ON_A_CARD + 1].tolist() if line not in doubted]
    usual = others[: 1 if doubted else _LINES_ON_A_CARD - 1]
    rows = _rows(open_file(upload.data, upload.overrides).source, sorted({reading.header_row, *doubted, *usual} - {0}))
    header = next((row.cells for row in rows if row.line == reading.header_row), ())
    first = max(list(header).index(str(note.column)) - _COLUMNS_ON_A_CARD + 2, 1) if note.column in header else 1
    lines = []
    for row in rows:
        cells = [*row.cells[:1], *row.cells[first : first + _COLUMNS_ON_A_CARD - 1]]
        kind: Kind = "header" if row.line == reading.header_row else "data"
        lines.append(
            Line(row.line, [shortened(cell, 40) for cell in cells], "doubt" if row.line in doubted else kind, "", [])
        )
    return lines
