"""Undo the damage to a text file that changes where its fields end. Line numbers are kept."""

import csv
import io
import re

from samescale.reading.cells import Row
from samescale.reading.formats import dialect
from samescale.reading.grid import usual_width

_ESCAPED_QUOTE = re.compile(r'(\\\\)|\\"')


def repaired(text: str, sample: str, separator: str) -> str | None:
    """None if it needs nothing."""
    rows = [row for row in dialect.head(sample, separator) if row.filled]
    for repair in (_padding_commas, _lines_quoted_whole, _spaces_before_quotes, _doubled_tabs, _backslash_quotes):
        if rows and (tidy := repair(text, sample, separator, rows)) is not None:
            return tidy
    return None


def _padding_commas(text: str, sample: str, separator: str, rows: list[Row]) -> str | None:
    """A spreadsheet that mistook the separator pads the lines with commas."""
    widest = max(rows, key=lambda row: len(row.cells))
    return re.sub(r",+(?=\r|\n|\Z)", "", text) if separator != "," and widest.cells[-1].endswith(",") else None


def _lines_quoted_whole(text: str, sample: str, separator: str, rows: list[Row]) -> str | None:
    if len(rows) < 2 or any(len(row.cells) > 1 for row in rows) or not sample.lstrip().startswith('"'):
        return None
    inner = "\n".join(row.cells[0] for row in rows)
    width, count = usual_width(dialect.head(inner, dialect.detect_separator(inner)))
    if width == 1 or count < len(rows):
        return None
    return "\n".join("".join(row.cells) for row in dialect.records(text, separator))


def _spaces_before_quotes(text: str, sample: str, separator: str, rows: list[Row]) -> str | None:
    if f'{separator} "' not in sample:
        return None
    skipping = [row.filled for row in dialect.head(sample, separator, skip_spaces=True) if row.filled]
    if skipping == [row.filled for row in rows]:
        return None
    tidy = io.StringIO()
    every = dialect.records(text, separator, skip_spaces=True)
    csv.writer(tidy, delimiter=separator).writerows(row.cells for row in every)
    return tidy.getvalue()


def _doubled_tabs(text: str, sample: str, separator: str, rows: list[Row]) -> str | None:
    """Tabs that line columns up, known by rows that differ in their tabs but not in their number of values."""
    rows = [row for row in rows if len(row.filled) > 1]
    if separator != "\t" or len({len(row.filled) for row in rows}) != 1 or len({row.reach for row in rows}) == 1:
        return None
    if len({len(row.cells) for row in rows}) == 1:
        return None
    return re.sub(r"(?m)^\t+|(?<=\t)\t+", "", text)


def _backslash_quotes(text: str, sample: str, separator: str, rows: list[Row]) -> str | None:
    """A path such as "C:\\" also has a quote after a backslash, so the reading that gives whole rows wins."""
    if "\\" not in text or (first := text.find('\\"')) < 0:
        return None
    start = text.rfind("\n", 0, first) + 1
    lines = [line for line in text[start : first + 50_000].split("\n") if '\\"' in line]
    width = usual_width(rows)[0]

    def doubled(escaped: str) -> str:
        return _ESCAPED_QUOTE.sub(lambda found: found[1] or '""', escaped)

    def is_whole(line: str) -> bool:
        try:
            return len(next(dialect.csv_reader([line], separator, strict=True))) == width
        except csv.Error:
            return False

    return doubled(text) if sum(is_whole(doubled(line)) for line in lines) > sum(map(is_whole, lines)) else None
