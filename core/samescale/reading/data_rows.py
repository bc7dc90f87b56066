"""What a file's data rows look like, so that the rows that are not data stand out."""

import re
from collections import Counter
from itertools import pairwise, zip_longest

from samescale.reading.cells import Row
from samescale.reading.missing import IN_NUMBERS

_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{2,4}\b.*|\d{4}-\d\d|(\d{1,2}\w{0,2}[ -])?[A-Za-z]{3,9}\.?[ -](\d\d?, )?\d{4}"
)
_NUMBER = re.compile(
    r"(?:[A-Z]{3} |[A-Z]{0,2}\$)?[^\w#]{0,5}\d[\d.,'’\s]*(?:[eE][-+]?\d+|±[\d.,]+)?\s*(?P<unit>\D{0,9})"
)
_MONTH = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)


def cell_kind(cell: str) -> str:
    """One of "blank", "date", "number" and "text", from a look at this cell alone."""
    text = cell.strip()
    if text.casefold() in IN_NUMBERS:
        return "blank"
    if _DATE.fullmatch(text) and (text[0].isdigit() or _MONTH.match(text)):
        return "date"
    number = _NUMBER.fullmatch(text)
    # "1st floor" and "2020 sales" are names; "12 kg" is not.
    return "number" if number and len(number["unit"].split()) <= 1 and not number["unit"].startswith("_") else "text"


class DataRows:
    """What the data rows look like, judged from the later of the first rows."""

    def __init__(self, rows: list[Row], width: int) -> None:
        fitting = [row for row in rows if len(row.cells) == width] or rows
        fullest = max(len(row.filled) for row in fitting)
        fitting = [row for row in fitting if 2 * len(row.filled) > fullest or fullest == 1]
        self.columns = list(zip_longest(*(row.cells for row in fitting[len(fitting) // 3 or 1 :][-30:]), fillvalue=""))
        self.width = width
        self.used = max(sum(any(map(str.strip, column)) for column in self.columns), 1)
        self.kinds = {}
        self.worded = set()
        for place, column in enumerate(self.columns):
            kinds = Counter(kind for cell in column if (kind := cell_kind(cell)) != "blank")
            if kinds and 2 * kinds["text"] <= kinds.total():
                self.kinds[place] = "date" if kinds["date"] > kinds["number"] else "number"
                if any(re.search(r"[^\W\d]$", cell.strip()) for cell in column[-3:]):
                    self.worded.add(place)

    def wide(self, row: Row) -> bool:
        """Whether it fills enough of the columns to be part of the table."""
        filled = len(row.filled)
        if self.used == 1 or (not row.cells[0].strip() and filled == self.used - 1):
            return True
        return filled >= 2 and 2 * filled >= self.used and len(row.cells) >= min(self.width - 1, self.used)

    def names_columns(self, row: Row) -> bool:
        """Whether it has words, or a run of years, where the data has numbers."""
        cells = {
            j: row.cells[j].strip() for j in self.kinds if j < len(row.cells) and cell_kind(row.cells[j]) != "blank"
        }
        unlike = [j for j, cell in cells.items() if self._unlike(j, cell)]
        counting = [(j, int(cell)) for j, cell in cells.items() if j not in unlike and cell.isdecimal()]
        if (
            counting
            and len(counting) + len(unlike) == len(cells)
            and self._are_titles(counting, beside_words=bool(unlike))
        ):
            return True
        return 2 * len(unlike) >= len(cells) > 0 and len(unlike) > 0

    def _unlike(self, place: int, cell: str) -> bool:
        worded = place not in self.worded and bool(re.search(r"[^\W\d]{2}$", cell))
        percent = cell.endswith("%") and not any("%" in below for below in self.columns[place])
        return cell_kind(cell) != self.kinds[place] or percent or (worded and self.kinds[place] == "number")

    def _are_titles(self, counting: list[tuple[int, int]], beside_words: bool) -> bool:
        """Years, ages or wavelengths, as against a row of data that happens to rise evenly."""
        values = [value for _, value in counting]
        steps = {later - earlier for earlier, later in pairwise(values)}
        below = [cell.strip() for j, _ in counting for cell in self.columns[j] if cell_kind(cell) == "number"]
        if len(values) >= 3 and len(steps) == 1 and min(steps) > 0:
            whole = all(cell.isdecimal() for cell in below)
            unlike_size = not {len(cell.partition(".")[0]) for cell in below} & {len(str(value)) for value in values}
            if beside_words or unlike_size or (steps == {1} and (values[0] > 1800 or (values[0] < 2 and not whole))):
                return True
        years_below = sum(cell.isdecimal() and 1900 <= int(cell) <= 2100 for cell in below)
        ordered = all(step > 0 for step in steps) or all(step < 0 for step in steps)
        return ordered and all(1900 <= value <= 2100 for value in values) and 4 * years_below < len(below)
