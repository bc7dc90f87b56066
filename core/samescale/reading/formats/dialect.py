"""Which separator a text file uses."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import Any

from samescale.reading.cells import Row
from samescale.reading.grid import HEAD_ROWS, usual_width

# A comma also serves inside numbers, so it loses a tie.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma"}
ALIGNED = " "
SEPARATOR_NAMES = {**SEPARATORS, ALIGNED: "spaces"}
_LONGEST_CELL = 2**31 - 1
_ONE_NUMBER = re.compile(r"[^\w,]*\d+(\.\d{3})*,\d+[^\w,]*")
_COMMENTS = re.compile(r"(?:\s*#(?!\w*\d).*\n)*")


def csv_reader(lines: Iterable[str], separator: str, **options: Any) -> Any:
    csv.field_size_limit(_LONGEST_CELL)  # the module has no limit for one reader alone
    return csv.reader(lines, delimiter=separator, **options)


def records(text: str, separator: str, first_line: int = 1, *, skip_spaces: bool = False) -> Iterator[Row]:
    """Each with the line that it starts on, since a quoted cell can span several."""
    reader = csv_reader(io.StringIO(text, newline=""), separator, skipinitialspace=skip_spaces)
    line = first_line
    for cells in reader:
        yield Row(line, cells)
        line = first_line + reader.line_num


def head(text: str, separator: str, *, skip_spaces: bool = False) -> list[Row]:
    return list(islice(records(text, separator, skip_spaces=skip_spaces), HEAD_ROWS))


def past_the_preamble(sample: str) -> str:
    """The part of a file's start that says most about its table: after any comments, or else after a long preamble."""
    comments = _COMMENTS.match(sample)
    rest = sample[comments.end() :] if comments else sample
    lines = (rest if rest.strip() else sample).split("\n", 1_000)[:1_000]
    worded = sum(1 for _ in takewhile(lambda line: not re.search(r"[\t;|,]\W{0,2}\d|\d\s+\W?\d", line), lines))
    if HEAD_ROWS // 4 < worded < len(lines) - 2 and not all(re.search(r"[\t;|]|,\S", line) for line in lines[:worded]):
        lines = lines[worded - 1 :]
    return "\n".join(lines)


def detect_separator(text: str) -> str:
    """The one that gives most of the first rows the same number of fields."""
    if declared := re.match(r'"?sep=(.)"?[,;\t]*\r?\n', text, re.IGNORECASE):
        return declared[1]
    fits = {}
    for separator in SEPARATORS:
        rows = head(text, separator, skip_spaces=True)
        width, count = usual_width(rows)
        if width > 1 and separator != ",":
            # Rows that stop early still show their separator, where a comma may be a decimal mark.
            fits[separator] = _with_short_rows(rows, count) + (0.5 if width > 2 else 0)
        elif width > 1:
            fits[separator] = count
    if "," in fits and _is_one_column_of_numbers(text):
        return ";"
    return max(fits, key=fits.__getitem__, default=",")


def _with_short_rows(rows: list[Row], count: int) -> int:
    """If the first row that is split at all is the longest, every row that is split counts."""
    split = [len(row.cells) for row in rows if len(row.cells) > 1 and row.filled]
    return len(split) if split[0] == max(split) > 2 else count


def _is_one_column_of_numbers(text: str) -> bool:
    header, *lines = [line for line in text.splitlines()[:HEAD_ROWS] if line.strip()]
    return "," not in header and all(_ONE_NUMBER.fullmatch(line) for line in lines if "," in line)
