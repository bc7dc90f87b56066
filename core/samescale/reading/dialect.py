"""Which separator a text file uses, and how many fields its rows have."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from samescale.notes import InputError
from samescale.reading.cells import Row

# A comma also serves inside numbers, so it loses a tie.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma"}
HEAD_ROWS = 120
_ONE_NUMBER = re.compile(r"[^\w,]*\d+(\.\d{3})*,\d+[^\w,]*")


def records(text: str, separator: str, *, skip_spaces: bool = False) -> Iterator[Row]:
    """Each with the line that it starts on, since a quoted cell can span several."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=skip_spaces)
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise unclosed_quote(line) from error


def head(text: str, separator: str, *, skip_spaces: bool = False) -> list[Row]:
    return list(islice(records(text, separator, skip_spaces=skip_spaces), HEAD_ROWS))


def usual_width(rows: list[Row]) -> tuple[int, int]:
    """The commonest number of fields, and how many rows have it. Titles and notes have one, so that counts last."""
    widths = Counter(len(row.cells) for row in rows if row.filled)
    singles = widths.pop(1, 0)
    if not widths or singles > 2 * widths.total() + 6:
        return 1, singles
    # Among equals, the header's width comes first.
    return widths.most_common(1)[0]


def detect_separator(text: str) -> str:
    """The one that gives most of the first rows the same number of fields."""
    if declared := re.match(r'"?sep=(.)"?[,;\t]*\r?\n', text, re.IGNORECASE):
        return declared[1]
    fits = {}
    for separator in SEPARATORS:
        try:
            width, rows = usual_width(head(text, separator, skip_spaces=True))
        except InputError:
            continue
        if width > 1:
            wins_a_tie = separator != "," and width > 2
            fits[separator] = rows + 0.5 if wins_a_tie else rows
    if "," in fits and _is_one_column_of_numbers(text):
        return ";"
    return max(fits, key=fits.__getitem__, default=",")


def _is_one_column_of_numbers(text: str) -> bool:
    header, *lines = [line for line in text.splitlines()[:HEAD_ROWS] if line.strip()]
    return "," not in header and all(_ONE_NUMBER.fullmatch(line) for line in lines if "," in line)


def unclosed_quote(line: int) -> InputError:
    message = f"A quotation mark on line {line} is never closed, so the lines after it run together."
    return InputError.of("unclosed-quote", message, "Remove or close it.")
