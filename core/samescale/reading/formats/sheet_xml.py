"""What only an xlsx sheet's XML shows: its extent, percentages, errors, hidden rows and formulas with no result."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree

from samescale.reading import limits

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c (?:[^>]* )?r="([A-Z]+)(\d+)"[^>/]*>')
_FORMULA = re.compile(_FILLED_CELL.pattern + rb"<(?:\w+:)?f\b(?:[^>]*/>|[^<]*<[^>]*>)(?:<(?:\w+:)?v>([^<]*))?")
_ERROR = re.compile(
    rb'<(?:\w+:)?c(?=[^>]* t="e")[^>]* r="([A-Z]+)(\d+)"[^>/]*>'
    rb"(?:<(?:\w+:)?f\b(?:[^>]*/>|[^<]*<[^>]*>))?<(?:\w+:)?v>(#[^<]*)"
)
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row(?=[^>]* hidden="(?:1|true)")[^>]* r="(\d+)"')
_PERCENT_FORMATS = ("9", "10")  # the built-in 0% and 0.00%
_BLOCK = 2**22
_OVERLAP = 10_000  # longer than any formula


@dataclass
class SheetMarks:
    """Cells are by their row and column, from 0. The `hidden` rows are by their lines."""

    uncalculated: set[tuple[int, int]] = field(default_factory=set)
    errors: dict[tuple[int, int], str] = field(default_factory=dict)
    hidden: set[int] = field(default_factory=set)


class WorkbookXml:
    def __init__(self, data: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        limits.require_size(sum(part.file_size for part in self.archive.infolist()), unpacked=True)
        book = ElementTree.fromstring(self.archive.read("xl/workbook.xml"))
        links = ElementTree.fromstring(self.archive.read("xl/_rels/workbook.xml.rels"))
        targets = {link.get("Id"): posixpath.join("/xl", link.get("Target", ""))[1:] for link in links}
        self.parts = {
            sheet.get("name"): targets[next(value for key, value in sheet.items() if key.endswith("}id"))]
            for sheet in book.iterfind(".//{*}sheet")
        }
        self.asks_to_calculate = any(about.get("fullCalcOnLoad") in ("1", "true") for about in book)

    def require_modest(self, sheet: str) -> None:
        """One stray cell in a far corner would have the whole rectangle up to it allocated."""
        width = last_row = 0
        for block in self._blocks(sheet):
            # Where no cell is further right, or far further down, the end of a block tells all.
            beyond = rb' r="(?:[%c-Z]|[A-Z](?:[A-Z]|\d{%d}))' % (min(65 + width, 90), len(str(last_row)) + 1)
            found = _FILLED_CELL.findall(block[-_OVERLAP:]) if not re.search(beyond, block) else []
            if found := found or _FILLED_CELL.findall(block):
                columns, rows = zip(*found, strict=True)
                width = max(width, *map(_column_number, set(columns)))
                last_row = max(last_row, *map(int, set(rows)))
                limits.require_shape(last_row, width, workbook=True)

    def marks(self, sheet: str) -> SheetMarks:
        """A program that does not calculate writes 0 or nothing for a formula, and asks the spreadsheet to."""
        no_result = (b"", b"0") if self.asks_to_calculate else (b"",)
        found = SheetMarks()
        for block in self._blocks(sheet):
            formulas = _FORMULA.finditer(block) if re.search(rb"f(?<=[<:]f)[ >]", block) else ()
            found.uncalculated.update(
                _place(*own.group(1, 2))
                for own in formulas
                if (own[3] or b"") in no_result and b't="str"' not in own[0]
            )
            for column, row, error in _ERROR.findall(block) if b't="e"' in block else ():
                found.errors[_place(column, row)] = error.decode(errors="replace")
            found.hidden.update(map(int, _HIDDEN_ROW.findall(block) if b"hidden=" in block else ()))
        return found

    def percentages(self, sheet: str) -> set[tuple[int, int]]:
        """The row and column, from 0, of each cell near the top that is shown as a percentage."""
        if "xl/styles.xml" not in self.archive.namelist():
            return set()
        styles = ElementTree.fromstring(self.archive.read("xl/styles.xml"))
        codes = {own.get("numFmtId"): own.get("formatCode", "") for own in styles.iterfind("{*}numFmts/{*}numFmt")}
        # A sign in quotes or after a backslash is only a label, which leaves the number as it is.
        formats = {*_PERCENT_FORMATS, *(key for key, code in codes.items() if "%" in re.sub(r'"[^"]*"|\\.', "", code))}
        cell_styles = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if not (wanted := [str(number) for number, own in cell_styles if own.get("numFmtId") in formats]):
            return set()
        styled = rb'<(?:\w+:)?c(?=[^>]* s="(?:%s)")[^>]* r="([A-Z]+)(\d+)"' % "|".join(wanted).encode()
        found = re.findall(styled, next(self._blocks(sheet), b""))
        return {_place(column, row) for column, row in found}

    def _blocks(self, sheet: str) -> Iterator[bytes]:
        with self.archive.open(self.parts[sheet]) as xml:
            carried = b""
            while block := xml.read(_BLOCK):
                yield carried + block
                carried = block[-_OVERLAP:]


def _place(column: bytes, row: bytes) -> tuple[int, int]:
    return int(row) - 1, _column_number(column) - 1


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * int(26**place) for place, letter in enumerate(reversed(letters)))
