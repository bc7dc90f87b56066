"""Split a text file into cells."""

import csv
import io
import re
from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from bs4.dammit import UnicodeDammit

from samescale.notes import InputError, quoted
from samescale.reading import dialect, limits
from samescale.reading.cells import Cells, Row
from samescale.reading.encodings import encoding_name
from samescale.reading.formats import empty_file
from samescale.reading.numbers import plain_mark
from samescale.reading.table import Decimal

_SAMPLE = 2**20
_AUTOMATIC = {"utf-8": "utf_8", "utf-16le": "utf_16", "utf-16be": "utf_16", "windows-1252": "cp1252"}
_LINE_END = re.compile(rb"\r\n|\r|\n")


@dataclass(frozen=True, eq=False)
class Delimited:
    """`data` is UTF-8. `head` has the first rows, from which the layout is decided."""

    data: bytes
    encoding: str
    separator: str
    head: list[Row]
    width: int

    def cells(self, first_line: int, *, typed: bool = False) -> Cells:
        """With `typed`, a large file's columns of plain decimals may come as floats, which halves the time."""
        start = 0
        for _ in range(first_line - 1):
            end = _LINE_END.search(self.data, start)
            start = end.end() if end else len(self.data)
        body = pa.py_buffer(self.data)[start:]
        if not len(body):
            return Cells([], np.array([], dtype=np.intp))
        if typed and len(body) > _SAMPLE and (decimals := self._plain_decimals(first_line)):
            with suppress(pa.ArrowInvalid):  # a later cell needs reading as text
                table = self._parse(body, decimals=decimals)
                return replace(self._numbered(table, [], first_line), decimal=decimals[0])
        misfits: list[Any] = []
        try:
            table = self._parse(body)
        except pa.ArrowInvalid:
            # Only a single thread knows the row numbers, so a clean file is spared it.
            try:
                table = self._parse(body, misfits)
            except pa.ArrowInvalid as error:
                raise InputError.of(
                    "unreadable", "A row is too long to read.", "Look for an unclosed quote."
                ) from error
        return self._numbered(table, misfits, first_line)

    def _plain_decimals(self, first_line: int) -> tuple[Decimal, list[int]] | None:
        """The commoner decimal mark, and the columns whose first cells prove it."""
        rows = [row.cells for row in self.head if row.line >= first_line and len(row.cells) == self.width]
        columns = (pa.array([cell or None for cell in cells], pa.string()) for cells in zip(*rows, strict=True))
        marks = list(map(plain_mark, columns))
        mark: Decimal = "," if marks.count(",") > marks.count(".") else "."
        return (mark, [place for place, own in enumerate(marks) if own == mark]) if mark in marks else None

    def _parse(
        self, body: Any, misfits: list[Any] | None = None, decimals: tuple[Decimal, list[int]] = (".", [])
    ) -> Any:
        """Given `misfits`, rows with the wrong number of fields are put there instead of raising an error."""

        def keep(row: Any) -> str:
            assert misfits is not None
            misfits.append(row)
            return "skip"

        names = [str(position) for position in range(self.width)]
        return pyarrow.csv.read_csv(
            pa.BufferReader(body),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=misfits is None, block_size=2**22),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                newlines_in_values=b'"' in self.data,
                ignore_empty_lines=False,
                invalid_row_handler=None if misfits is None else keep,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()) | {names[j]: pa.float64() for j in decimals[1]},
                decimal_point=decimals[0],
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )

    def _numbered(self, table: Any, misfits: list[Any], first_line: int) -> Cells:
        """Give each row its line, and take back those whose only extra fields are empty."""
        fits = np.ones(len(table) + len(misfits), dtype=bool)
        fits[[row.number - 1 for row in misfits]] = False
        breaks = np.zeros(len(fits), dtype=np.intp)
        if b'"' in self.data and first_line + len(fits) <= line_count(self.data) + 1:
            for column in (column for column in table.columns if column.type == pa.string()):
                breaks[fits] += np.asarray(pc.count_substring(column, "\n").fill_null(0))
            breaks[~fits] = [row.text.count("\n") for row in misfits]
        lines = first_line + np.arange(len(fits)) + np.cumsum(breaks) - breaks
        rows = [
            Row(int(line), next(dialect.records(row.text, self.separator), Row(0, [])).cells)
            for line, row in zip(lines[~fits], misfits, strict=True)
        ]
        cells = Cells(table.columns, lines[fits])
        for row in (*cells.rows(np.flatnonzero(breaks[fits])), *rows):
            self._require_closed_quotes(row)
        padded = [row for row in rows if len(row.cells) > self.width and not "".join(row.cells[self.width :]).strip()]
        if padded:
            lines = np.concatenate([cells.lines, [row.line for row in padded]])
            extra = [pa.array([row.cells[j] or None for row in padded], pa.string()) for j in range(self.width)]
            joined = (
                pa.chunked_array([*column.chunks, more]) for column, more in zip(table.columns, extra, strict=True)
            )
            cells = Cells([column.take(np.argsort(lines)) for column in joined], np.sort(lines))
        taken = {row.line for row in padded}
        return replace(cells, ragged=[row for row in rows if row.line not in taken])

    def _require_closed_quotes(self, row: Row) -> None:
        """A cell whose lines are themselves rows has swallowed them."""
        for cell in row.cells:
            inner = cell.strip().split("\n")[1:]
            whole = [line.count(self.separator) == self.width - 1 for line in inner]
            prose = f"{self.separator} " in cell
            if self.width > 1 and any(whole) and sum(whole) >= len(inner) - 1 and (sum(whole) > 2 or not prose):
                raise dialect.unclosed_quote(row.line)


def line_count(data: bytes) -> int:
    codes = np.frombuffer(data, np.uint8)  # five times as quick as bytes.count
    feeds = sum(np.count_nonzero(codes[start : start + _SAMPLE] == 10) for start in range(0, len(data), _SAMPLE))
    return int(feeds) or data.count(b"\r")


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the encoding that it was in."""
    if encoding is not None:
        try:
            return data.decode(encoding), encoding
        except (LookupError, UnicodeError) as error:
            message = f"The file cannot be read in the encoding {quoted(encoding_name(encoding))}."
            raise InputError.of("bad-encoding", message, "Choose another.") from error
    # A byte-order mark, then these in order. Statistical guessers misread short files, even valid UTF-8.
    found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    if (
        found.unicode_markup is None
        or found.contains_replacement_characters
        or found.original_encoding not in _AUTOMATIC
    ):
        message = "The file is not text in UTF-8, UTF-16 or Windows-1252."
        raise InputError.of("bad-encoding", message, "Choose its encoding, or save it as CSV UTF-8.")
    return found.unicode_markup, _AUTOMATIC[found.original_encoding]


def open_delimited(data: bytes, encoding: str | None, separator: str | None) -> Delimited:
    """Decode the file, find its separator and read its first rows."""
    if not data:
        raise empty_file()
    text, encoding = decode(data, encoding)
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    sample = text if len(text) <= _SAMPLE else text[: max(text.rfind("\n", 0, _SAMPLE), _SAMPLE // 2)]
    if not sample.strip():
        raise empty_file()
    if sample.count("\x00") > len(sample) / 100:
        message = "The file is binary data, or text in an encoding that was not recognised."
        raise InputError.of("bad-encoding", message, "Choose its encoding, or save it as CSV UTF-8.")
    if separator is not None and (len(separator.encode()) != 1 or separator in '"\r\n'):
        raise InputError.of("bad-separator", f"{quoted(separator)} cannot be a separator.", "Use one character.")
    chosen = separator or dialect.detect_separator(sample)
    rows = dialect.head(sample, chosen)
    if (tidy := _rewritten(text, sample, chosen, rows)) is not None:
        return replace(open_delimited(tidy.encode(), "utf-8", separator), encoding=encoding)
    width = dialect.usual_width(rows)[0]
    data = data.removeprefix(BOM_UTF8).removesuffix(b"\x1a") if encoding == "utf_8" else text.encode()
    limits.require_shape(line_count(data), width)
    return Delimited(data, encoding, chosen, rows, width)


def _rewritten(text: str, sample: str, separator: str, rows: list[Row]) -> str | None:
    """Undo damage that changes where fields end. Line numbers are kept."""
    filled = [row for row in rows if row.filled]
    widest = max(filled, key=lambda row: len(row.cells), default=Row(0, [""]))
    # A spreadsheet that mistook the separator pads lines with commas, or quotes each line whole.
    if separator != "," and widest.cells[-1].endswith(","):
        return re.sub(r",+(?=\r|\n|\Z)", "", text)
    if len(widest.cells) == 1 and len(filled) > 1 and sample.lstrip().startswith('"'):
        inner = "\n".join(row.cells[0] for row in filled)
        width, count = dialect.usual_width(dialect.head(inner, dialect.detect_separator(inner)))
        if width > 1 and count == len(filled):
            return "\n".join("".join(row.cells) for row in dialect.records(text, separator))
    if f'{separator} "' in sample:
        skipping = dialect.head(sample, separator, skip_spaces=True)
        if [row.filled for row in skipping] != [row.filled for row in rows]:
            tidy = io.StringIO()
            every = dialect.records(text, separator, skip_spaces=True)
            csv.writer(tidy, delimiter=separator).writerows(row.cells for row in every)
            return tidy.getvalue()
    return None
