"""Read columns that are lined up, or only separated, by spaces."""

import csv
import io
import re
import statistics
from bisect import bisect
from collections.abc import Iterator
from itertools import chain, pairwise, takewhile

import numpy as np

from samescale.reading.cells import Row
from samescale.reading.formats import dialect
from samescale.reading.grid import HEAD_ROWS, usual_width
from samescale.reading.layout.data_rows import cell_kind

_TOKEN = re.compile(r'"[^"]*"|\S+')
_VALUE = re.compile(r"[^\w\s\"]{0,2}\d[\d.,:/-]*([eE][-+]?\d+)?[^\w\s,]{0,3}|[-?*.]{1,5}|NA|NaN")
_ONE_VALUE = re.compile(r"\W?\d{1,3}( \d{3})+([.,]\d+)?\W{0,2}")
_RULE = re.compile(r"[-=_+| \t]{6,}")
_GAP = re.compile(r"\S(  +|\s*\t\s*)\S")
_THOUSANDS = re.compile(r"(?<!\S)\W?\d{1,3}(,\d{3})+(\.\d+)?\W?(?!\S)")
_LINES_MEASURED = 2_000

Span = tuple[int, int]


def is_aligned(sample: str, separator: str) -> bool:
    """Whether spaces divide the lines into values, where the likeliest separator does not."""
    lines = [line.strip() for line in sample.split("\n")[:HEAD_ROWS] if line.strip()]
    body = [line for line in lines[len(lines) // 3 :] if _values_in(line)]
    if len(lines) > 2 and _are_quoted_words(lines):
        return True
    if len(body) < 2 or 3 * len(body) < len(lines) - len(lines) // 3:
        return False
    tokens = statistics.median_low(map(_tokens_in, body))
    values = statistics.median_low(map(_values_in, body))
    gapped = 2 * sum(bool(_GAP.search(line)) for line in body) > len(body)
    if gapped and separator == "," and not any("," in _THOUSANDS.sub("", line) for line in body):
        return True
    rows = dialect.head(sample, separator)
    width, count = usual_width(rows)
    if width > 1 and 2 * count > len(body):
        headed = any(len(row.cells) == width and not _values_in(" ".join(row.cells)) for row in rows)
        return not headed and tokens > width and 2 * values > tokens and _hides_values(rows, width)
    if 2 * sum(separator in line.replace(", ", "") for line in body) > len(body) and separator != "\t":
        return False  # rows of many lengths
    return gapped or _has_several_columns(lines, body, tokens, values)


def _are_quoted_words(lines: list[str]) -> bool:
    """As R writes a table: its names in quotes, with single spaces between them."""
    return bool(re.fullmatch(r'"[^"]*"( "[^"]*")+', lines[0])) and len(set(map(_tokens_in, lines[1:]))) == 1


def _has_several_columns(lines: list[str], body: list[str], tokens: int, values: int) -> bool:
    """With single spaces, one column of dates, addresses or amounts in words must not be cut up."""
    names = [line for line in lines if not _values_in(line)]
    headed = any(_tokens_in(line) == tokens for line in names)
    even = len(set(map(_tokens_in, body))) == 1
    if all(cell_kind(line) == "date" and tokens <= 3 and _values_in(line) <= 2 for line in body):
        return headed and even and all(re.search(r" -?\d+\.\d+$", line) for line in body)
    if all(map(_ONE_VALUE.fullmatch, body)):
        return headed and even
    if values > 1:
        return headed or not names or values > 3
    starts = {line.split()[0] for line in body}
    return headed and even and len(starts) == len(body) > 2 and all(_VALUE.fullmatch(line.split()[-1]) for line in body)


def _hides_values(rows: list[Row], width: int) -> bool:
    """Whether the separator leaves several values in one cell, row after row."""
    whole = [row for row in rows if len(row.cells) == width]
    return 2 * sum(
        any(
            _values_in(cell) > 1 and not _ONE_VALUE.fullmatch(cell) and cell_kind(cell) != "date" for cell in row.filled
        )
        for row in whole
    ) > len(whole)


def as_tab_separated(text: str) -> str:
    """Line for line. Prose stays whole, in the first column."""
    lines = [line.rstrip().expandtabs() for line in text.split("\n")]
    tidy = io.StringIO()
    writer = csv.writer(tidy, delimiter="\t", lineterminator="\n")
    for start, stop in pairwise([0, *_later_tables(lines), len(lines)]):
        part = lines[start:stop]
        measured = part if len(part) <= 2 * _LINES_MEASURED else part[:_LINES_MEASURED] + part[-_LINES_MEASURED:]
        writer.writerows(map(_Columns(measured).split, part))
    return tidy.getvalue()


def _later_tables(lines: list[str]) -> Iterator[int]:
    """Where a blank line leads to names that have not come before, and then to values. Each lines up by itself."""
    seen: set[str] = set()
    for place in (place for place, line in enumerate(lines) if not line or not place):
        run = list(takewhile(bool, lines[place + (not lines[place]) : place + 12]))
        names = [line for line in takewhile(lambda line: not _values_in(line), run) if _tokens_in(line) > 1]
        if names and sum(map(bool, map(_values_in, run))) > 1 and names[-1] not in seen:
            if place:
                yield place
            seen.update(names)


class _Columns:
    """`spans` are the stretches of a line that the columns take up. There are none unless the values line up."""

    def __init__(self, lines: list[str]) -> None:
        valued = [line for line in lines if _values_in(line) and not line.lstrip().startswith("#")] or lines
        later = valued[len(valued) // 3 :]
        self.tokens = statistics.median_low(map(_tokens_in, later))
        self.values = statistics.median_low(map(_values_in, later))
        self.gapped = 2 * sum(bool(_GAP.search(line)) for line in later) > len(later)
        self.spans: list[Span] = []
        body = [line for line in valued if 2 * _values_in(line) >= self.values and not self._is_prose(line)]
        body = [line for line in body if not _RULE.fullmatch(line)]
        above = lines[: lines.index(body[0])] if body else []
        names = [line for line in above[-4:] if line and not _RULE.fullmatch(line) and not self._is_prose(line)]
        self.spans = _spans(body, names) if self.gapped and body else []
        self.starts = [start for start, _ in self.spans]

    def split(self, line: str) -> list[str]:
        if not line or (_RULE.fullmatch(line) and "-----" in line.replace("=", "-").replace("_", "-")):
            return []
        if line.startswith("#") and _tokens_in(line[1:]) == self.tokens and not _values_in(line):
            line = f" {line[1:]}"
        if self._is_prose(line):
            return [" ".join(line.split())]
        tokens = list(_TOKEN.finditer(line))
        if not self.spans:
            return [token[0].strip('"') for token in tokens]
        cells = [""] * len(self.spans)
        places = [self._place(token.span()) for token in tokens]
        if not _values_in(line) and len(set(places)) < len(tokens):
            # Names need not stand exactly over their columns.
            for names in (_TOKEN.findall(line), re.split(r"  +", line.strip())):
                if len(names) == len(cells):
                    return [name.strip('"') for name in names]
        for place, token in zip(places, tokens, strict=True):
            cells[place] = f"{cells[place]} {token[0].strip(chr(34))}".lstrip()
        return cells

    def _is_prose(self, line: str) -> bool:
        tokens, values = _tokens_in(line), _values_in(line)
        if line.lstrip().startswith("# ") and not _GAP.search(line.lstrip("# ")):
            return True
        if 2 * values > self.values and tokens - values <= self.tokens - self.values + 2 and self._is_spaced(line):
            return False
        if not self.gapped:
            return abs(tokens - self.tokens) > 1 or line.endswith((".", ":"))
        single_spaced = len(re.findall(r"\S (?=\S)", line))
        gaps = len(re.findall(r"\S  +(?=\S)", line))
        if not gaps:
            return tokens != (len(self.spans) or self.tokens) or bool(values) or bool(re.search(r":|\.$", line))
        return single_spaced > 4 * max(gaps, self.tokens // 3)

    def _is_spaced(self, line: str) -> bool:
        """Like the other rows, or with values so wide that they close the gaps."""
        return not self.gapped or bool(_GAP.search(line)) or _values_in(line) >= max(self.values, 2)

    def _place(self, token: Span) -> int:
        """The column that it overlaps most, or else lies nearest."""
        after = bisect(self.starts, token[0])
        near = range(max(after - 1, 0), min(after + 1, len(self.spans)))
        return max(near, key=lambda place: _overlap(self.spans[place], token))


def _spans(body: list[str], names: list[str]) -> list[Span]:
    used = np.zeros(max(map(len, body)) + 1, dtype=bool)
    found = [list(_TOKEN.finditer(line)) for line in body]
    for token in chain.from_iterable(found):
        used[token.start() : token.end()] = True
    edges = np.flatnonzero(np.diff(used, prepend=False)).tolist()
    starts = edges[::2]
    worded = set()
    for tokens in found:
        valued = [bisect(starts, token.start()) for token in tokens if _VALUE.fullmatch(token[0])]
        everywhere = [bisect(starts, token.start()) for token in tokens]
        worded |= {place - 1 for place in everywhere if place not in valued}
        if any(valued.count(place) == everywhere.count(place) > 1 for place in valued):
            return []
    headings = [token.span() for line in names for token in _TOKEN.finditer(line)]
    spans: list[Span] = []
    for place, span in enumerate(zip(starts, edges[1::2], strict=True)):
        # A space that happens to fall at the same point of every name divides nothing.
        close = bool(spans) and span[0] - spans[-1][1] == 1 and {place - 1, place} <= worded
        if close and headings and not any(span[0] <= start < span[1] for start, _ in headings):
            spans[-1] = (spans[-1][0], span[1])
        else:
            spans.append(span)
    return spans


def _overlap(first: Span, second: Span) -> int:
    """Negative where they are apart."""
    return min(first[1], second[1]) - max(first[0], second[0])


def _tokens_in(line: str) -> int:
    return len(_TOKEN.findall(line))


def _values_in(line: str) -> int:
    return sum(bool(_VALUE.fullmatch(token)) for token in _TOKEN.findall(line))
