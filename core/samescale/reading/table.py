"""A file once it has been read, and the rules it was read with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from samescale.arrays import Positions
from samescale.notes import Note

Role = Literal["quantity", "flag", "category", "identifier", "date", "constant"]
Kind = Literal["number", "date", "text"]
Decimal = Literal[".", ","]
DateOrder = Literal["day-first", "month-first"]
Format = Literal["text", "xlsx", "xls", "parquet", "json", "stata", "spss"]
# Ways of writing values, beyond a decimal mark and a unit.
Form = Literal[
    "zero dashes",
    "gap dashes",
    "magnitudes",  # 1.2k
    "footnotes",  # 12 a
    "marks",  # 12*
    "margins",  # 12 ± 3
    "limits",  # <12
    "sign last",  # 12- or 12 DR
    "typeset",  # 1.2 × 10³, or full-width digits
    "durations",
    "hours first",  # 1:30 is an hour and a half
    "unreadable",
    "thousands",  # 1,200
    "percent signs",  # 12.5%, read as 12.5
    "fractions",  # a workbook's 12.5%, read as 0.125
    "zoned",  # times with +01:00
    "small",  # far under 1,000
    "above 1",  # of a percentage
    "any case",  # north beside North
    "never as 0",  # a year or 0, read as whether it ever happened
]

# The unit of a column of calendar years, which are written without a thousands mark.
YEAR = "year"


@dataclass(frozen=True)
class ColumnRule:
    """All that turns a column's cells into values. `decimal` and `date_order` are set only where the text had them.

    Text with a `decimal` mark is a quantity that may have any number of words among its numbers. `kept_words` are
    those such as NA that are values here, and not gaps. A column of 1 or nothing has `blank_is_zero`.
    """

    kind: Kind
    decimal: Decimal | None = None
    date_order: DateOrder | None = None
    unit: str = ""
    missing_values: tuple[float, ...] = ()
    forms: tuple[Form, ...] = ()
    kept_words: tuple[str, ...] = ()
    blank_is_zero: bool = False
    last_short_year: int | None = None  # of those with two digits, the last that is 20.. and not 19..

    @property
    def among_words(self) -> bool:
        return self.kind == "text" and self.decimal is not None

    @property
    def changes_numbers(self) -> bool:
        return bool(self.missing_values) or self.blank_is_zero or "never as 0" in self.forms

    @property
    def gives(self) -> Kind:
        return "number" if self.among_words else self.kind


@dataclass(frozen=True)
class SetAside:
    """A line of the file, or row of the sheet, that is not in the table."""

    line: int
    reason: str
    text: str


@dataclass(frozen=True)
class FoundTable:
    """One of the tables in a file. Its lines are 0 where it is a file in a zip, or a list in JSON."""

    title: str
    first_line: int = 0
    last_line: int = 0


@dataclass(frozen=True)
class Reading:
    """`header_row` is a line number, or 0 for none. `stand_ins` has the columns in which a suspect value was kept.

    `table` counts among `tables` from 1. `first_row` and `last_row` are the lines on which the data starts and ends.
    `labels` has the longer names that a Stata or SPSS file gives its columns. `pointed` has the keywords by which the
    user said where the table is.
    """

    format: Format
    header_row: int = 0
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    encoding: str | None = None
    separator: str | None = None
    columns: Mapping[str, ColumnRule] = field(default_factory=dict)
    set_aside: tuple[SetAside, ...] = ()
    stand_ins: Mapping[float, Sequence[str]] = field(default_factory=dict)
    tables: tuple[FoundTable, ...] = ()
    table: int = 1
    first_row: int = 0
    last_row: int = 0
    labels: Mapping[str, str] = field(default_factory=dict)
    pointed: Mapping[str, Any] = field(default_factory=dict)
    headings: Mapping[str, str] = field(default_factory=dict)  # as written, where tidying its spaces changed a name
    stacked: bool = False  # whether blocks that share a header were read as one table

    @property
    def decimal(self) -> Decimal:
        """The mark that the file's numbers have, or else the one that goes with its separator."""
        marks = {rule.decimal for rule in self.columns.values() if rule.decimal}
        return marks.pop() if len(marks) == 1 else usual_decimal(self.separator)


def usual_decimal(separator: str | None) -> Decimal:
    return "," if separator == ";" else "."


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    roles: Mapping[str, Role]
    units: Mapping[str, str]
    fingerprint: str  # SHA-256 of the file
    notes: tuple[Note, ...]
    reading: Reading
    lines: Positions  # of the file, on which each row stands
    coded: tuple[str, ...] = ()  # whole numbers that were judged to be codes, ranks or parts of a date
