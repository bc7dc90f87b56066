"""What a file's data rows look like, so that the rows that are not data stand out."""

import re
from collections import Counter
from itertools import dropwhile, pairwise, zip_longest

from samescale.reading.cells import Row
from samescale.reading.columns.missing import IN_NUMBERS

_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{2,4}\b.*|\d{4}-\d\d|(\d{1,2}\w{0,2}[ -])?[A-Za-z]{3,9}\.?[ -](\d\d?, )?\d{4}"
    r"|-?\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AaPp][Mm])?|(19|20)\d\d[ -]?[QqMmWw]\d\d?"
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
    if _DATE.fullmatch(text) and (text.lstrip("-")[0].isdigit() or _MONTH.match(text)):
        return "date"
    number = _NUMBER.fullmatch(text)
    # "1st floor" and "2020 sales" are names; "12 kg" is not.
    return "number" if number and len(number["unit"].split()) <= 1 and not number["unit"].startswith("_") else "text"


def has_figures(row: Row) -> bool:
    """Whether it has a number or a date."""
    return any(cell_kind(cell) in ("number", "date") for cell in row.filled)


def is_year(cell: str) -> bool:
    """Or a span of years."""
    return bool(re.fullmatch(r"(19|20)\d\d( ?[-–/] ?\d{2,4})?", cell))


class DataRows:
    """What the data rows look like, judged from the later of the first rows."""

    def __init__(self, rows: list[Row], width: int) -> None:
        fitting = [row for row in rows if len(row.cells) == width] or rows
        fullest = max(len(row.filled) for row in fitting)
        fitting = [row for row in fitting if 2 * len(row.filled) > fullest or fullest == 1]
        later = fitting[len(fitting) // 3 or 1 :]
        if len(later) < 10:  # where the rows of a heading could outnumber them
            later = list(dropwhile(lambda row: not has_figures(row), later)) or later
        self.columns = list(zip_longest(*(row.cells for row in later[-30:]), fillvalue=""))
        self.width = width
        self.used = max(sum(any(map(str.strip, column)) for column in self.columns), 1)
        self.dense = sum(2 * sum(bool(cell.strip()) for cell in column) >= len(column) for column in self.columns)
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
        return filled >= 2 and 2 * filled >= self.dense and len(row.cells) >= min(self.width - 1, self.used)

    def over_measures(self, row: Row) -> list[str]:
        """What it has in the columns of numbers and dates."""
        return [row.cell(j) for j in self.kinds if cell_kind(row.cell(j)) != "blank"]

    def gives_years(self, row: Row) -> bool:
        """Whether it names no row, and has only years where the data has other numbers."""
        places = [j for j in self.kinds if cell_kind(row.cell(j)) != "blank"]
        if row.cell(0) or not places or not all(is_year(row.cell(j)) for j in places):
            return False
        below = [cell.strip() for j in places for cell in self.columns[j]]
        return 4 * sum(map(is_year, below)) < len(below) and all(len(c) <= 3 or is_year(c) for c in row.filled)

    def names_columns(self, row: Row) -> bool:
        """Whether it has words, or a run of years, where the data has numbers."""
        cells = {j: row.cell(j) for j in self.kinds if cell_kind(row.cell(j)) != "blank"}
        if self.gives_years(row):
            return True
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
        worded = place not in self.worded and bool(re.search(r"[^\W\d]{2}$|^(19|20)\d\d ?[^\W\d]$", cell))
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
        under_groups = 1 < len(set(values)) <= len(values) / 2
        all_years = all(1900 <= value <= 2100 for value in values)
        return (ordered or under_groups) and all_years and 4 * years_below < len(below)
