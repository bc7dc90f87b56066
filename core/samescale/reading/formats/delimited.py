"""Split a text file into cells."""

import re
from codecs import BOM_UTF8
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from samescale.arrays import Positions
from samescale.notes import InputError, Note, quoted
from samescale.reading import limits
from samescale.reading.cells import Cells, Row
from samescale.reading.columns.numbers import plain_mark
from samescale.reading.formats import dialect
from samescale.reading.formats.aligned import as_tab_separated, is_aligned
from samescale.reading.formats.encodings import decode, western_notes
from samescale.reading.formats.kinds import empty_file
from samescale.reading.formats.lines import Lines
from samescale.reading.formats.repairs import repaired
from samescale.reading.formats.uneven import split_uneven
from samescale.reading.grid import HEAD_ROWS
from samescale.reading.table import Decimal

_SAMPLE = 2**20
_LONE_RETURN = re.compile(rb"\r(?!\n)")


@dataclass(frozen=True, eq=False)
class Delimited:
    """`separator` is the one in `lines`. The file's own, `written_separator`, differs if it was lined up by spaces."""

    lines: Lines
    encoding: str
    separator: str
    written_separator: str
    notes: tuple[Note, ...] = ()

    @property
    def last_line(self) -> int:
        return len(self.lines)

    def rows(self, first_line: int, count: int) -> list[Row]:
        text = self.lines.data[self.lines.span(first_line, first_line + count - 1)].decode()
        return list(dialect.records(text, self.separator, first_line))

    def blank_lines(self, after: int) -> Positions:
        return self.lines.blank(self.separator, after)

    def cells(self, first_line: int, last_line: int, width: int, *, typed: bool) -> Cells:
        if first_line > last_line:
            return Cells([], np.array([], dtype=np.intp))
        limits.require_shape(last_line - first_line + 1, width)
        body = pa.py_buffer(self.lines.data)[self.lines.span(first_line, last_line)]
        decimals = self._plain_decimals(first_line, width) if typed and len(body) > _SAMPLE else None
        cells = self._even(body, first_line, last_line, width, decimals) if decimals else None
        if cells is None:
            cells = self._even(body, first_line, last_line, width, None)
        if cells is None:
            cells = split_uneven(self.lines, self.separator, first_line, last_line, width)
        if len(cells) <= last_line - first_line:
            for row in cells.rows(np.flatnonzero(np.diff(cells.lines, append=last_line + 1) > 1)):
                self._require_closed_quotes(row, width)
        return cells

    def _plain_decimals(self, first_line: int, width: int) -> tuple[Decimal, list[int]] | None:
        """The commoner decimal mark, and the columns whose first cells prove it."""
        rows = [row.cells for row in self.rows(first_line, HEAD_ROWS) if len(row.cells) == width]
        columns = (pa.array([cell or None for cell in cells], pa.string()) for cells in zip(*rows, strict=True))
        marks = list(map(plain_mark, columns))
        mark: Decimal = "," if marks.count(",") > marks.count(".") else "."
        return (mark, [place for place, own in enumerate(marks) if own == mark]) if mark in marks else None

    def _even(
        self, body: Any, first_line: int, last_line: int, width: int, decimals: tuple[Decimal, list[int]] | None
    ) -> Cells | None:
        """The quick way. None unless every row has `width` fields, and the `decimals` are plain to the end."""
        names = [str(position) for position in range(width)]
        mark, floats = decimals or (".", [])
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(body),
                pyarrow.csv.ReadOptions(column_names=names, block_size=2**22),
                pyarrow.csv.ParseOptions(
                    delimiter=self.separator, newlines_in_values=self.lines.quoted, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()) | {names[j]: pa.float64() for j in floats},
                    decimal_point=mark,
                    null_values=[""],
                    strings_can_be_null=True,
                    check_utf8=False,
                ),
            )
        except pa.ArrowInvalid:
            return None
        lines = first_line + np.arange(len(table))
        if len(table) <= last_line - first_line:
            texts = (column for column in table.columns if column.type == pa.string())
            breaks = sum(np.asarray(pc.count_substring(column, "\n").fill_null(0)) for column in texts)
            lines += np.cumsum(breaks) - breaks
        return Cells(table.columns, lines, decimals[0] if decimals else None)

    def _require_closed_quotes(self, row: Row, width: int) -> None:
        """A cell whose lines are themselves rows has swallowed them."""
        for cell in row.cells:
            inner = cell.strip().split("\n")[1:]
            whole = [line.count(self.separator) == width - 1 for line in inner]
            prose = f"{self.separator} " in cell
            if width > 1 and any(whole) and sum(whole) >= 0.9 * len(inner) - 1 and (sum(whole) > 2 or not prose):
                message = f"A quotation mark on line {row.line} is never closed, so the lines after it run together."
                raise InputError.of("unclosed-quote", message, "Remove or close it.")


def open_delimited(data: bytes, encoding: str | None, separator: str | None) -> Delimited:
    """Decode the file, and find its separator."""
    if not data:
        raise empty_file()
    if separator is not None and (len(separator.encode()) != 1 or separator in '"\r\n'):
        raise InputError.of("bad-separator", f"{quoted(separator)} cannot be a separator.", "Use one character.")
    text, found = decode(written := data, encoding)
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    data = data.removeprefix(BOM_UTF8).removesuffix(b"\x1a") if found == "utf_8" else text.encode()
    if b"\r" in data and _LONE_RETURN.search(data):
        data = _LONE_RETURN.sub(b"\n", data)
        text = data.decode()
    start = text if len(text) <= _SAMPLE else text[: max(text.rfind("\n", 0, _SAMPLE), _SAMPLE // 2)]
    if not start.strip():
        raise empty_file()
    if start.count("\x00") > len(start) / 100:
        message = "The file is binary data, or text in an encoding that was not recognised."
        raise InputError.of("bad-encoding", message, "Choose its encoding, or save it as CSV UTF-8.")
    notes = tuple(western_notes(written, start)) if encoding is None and found == "cp1252" else ()
    _require_few_columns(text)
    sample = dialect.past_the_preamble(start)
    chosen = separator or dialect.detect_separator(sample)
    if is_aligned(sample, chosen) if separator is None else _needs_lining_up(sample, separator):
        return Delimited(Lines(as_tab_separated(text).encode()), found, "\t", dialect.ALIGNED, notes)
    if (tidy := repaired(text, sample, chosen)) is not None and tidy != text:
        return replace(open_delimited(tidy.encode(), "utf-8", separator), encoding=found, notes=notes)
    return Delimited(Lines(data), found, chosen, chosen, notes)


def _require_few_columns(text: str) -> None:
    """From the first long line, before any cell is looked at."""
    line = max(text[: 4 * _SAMPLE].split("\n", 3)[:3], key=len)
    if len(line) > _SAMPLE // 8:
        line = re.sub(r'"[^"]*"', "", text[(start := text.find(line[:100])) : text.find("\n", start) % (len(text) + 1)])
        limits.require_shape(1, max(map(line.count, dialect.SEPARATORS)) + 1)


def _needs_lining_up(sample: str, separator: str) -> bool:
    """A space that is named as the separator is taken one at a time, unless that gives uneven rows."""
    if separator != dialect.ALIGNED or "  " not in sample:
        return False
    return len({len(row.cells) for row in dialect.head(sample, separator) if row.filled}) > 1
