"""Text and tables that stay inside their box. PowerPoint shrinks text only when it is edited, so it is fitted here.

Lengths are in points.
"""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from samescale.briefing.pictures import INK, MUTED, RULE
from samescale.display.section import Grid
from samescale.display.wording import clean, shortened

_LEADING = 1.22
# Regular type takes this much of the width of bold.
_REGULAR = 0.86
_CELL_MARGINS = 10, 3
_SHORTEST_CELL = 16


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def below(self, taken: float) -> "Box":
        return self._replace(top=self.top + taken, height=self.height - taken)

    def columns(self, count: int, gap: float) -> list["Box"]:
        width = (self.width - gap * (count - 1)) / count
        return [self._replace(left=self.left + place * (width + gap), width=width) for place in range(count)]

    @property
    def lengths(self) -> list[Pt]:
        return [Pt(length) for length in self]


@dataclass(frozen=True)
class Paragraph:
    """A paragraph. `size` and `before`, the space above it, are multiples of the box's type size."""

    text: str
    lead: str = ""  # in bold, before the text
    size: float = 1.0
    colour: str = INK
    before: float = 0.3


def colour(code: str) -> RGBColor:
    """A translucent colour is mixed with white."""
    opacity = int(code[7:] or "ff", 16) / 255
    return RGBColor(*(round(255 - opacity * (255 - int(code[at : at + 2], 16))) for at in (1, 3, 5)))  # type: ignore[no-untyped-call]


def text_width(text: str) -> float:
    """In ems, as DejaVu Sans Bold takes: among the widest of the fonts that stand in where Calibri is missing."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF" or letter in "MWmw@%→":
        return 1.11
    if letter in " .,:;'’|ijlI":
        return 0.38
    if letter in "!()[]ftr-":
        return 0.49
    return 0.7 if letter.isascii() and not letter.isupper() else 0.82


def lines_taken(text: str, width: float) -> int:
    """When wrapped at spaces to a `width` in ems. A word that is wider runs over several lines."""
    lines = 1
    used = 0.0
    for word in text.split(" "):
        length = text_width(word)
        if used and used + length > width:
            lines += 1
            used = 0
        spilt = max(math.ceil(length / width) - 1, 0)
        lines += spilt
        used = used + length - spilt * width + _letter_width(" ")
    return lines


def height_of(lines: Sequence[Paragraph], width: float, size: float) -> float:
    """The room that the paragraphs take once wrapped. The first has no space above it."""
    height = sum(line.before for line in lines[1:])
    for line in lines:
        room = width if line.lead else width / _REGULAR
        height += _LEADING * line.size * lines_taken(f"{line.lead} {line.text}".strip(), room / (size * line.size))
    return size * height


def fitted(lines: Sequence[Paragraph], box: Box, sizes: range) -> tuple[Sequence[Paragraph], int]:
    """The largest size that fits. If none does, the longest texts are cut; the slide's notes have them whole."""
    most = max((len(line.text) + len(line.lead) for line in lines), default=0)
    while True:
        for size in sizes:
            if height_of(lines, box.width, size) <= box.height or (most < 20 and size == sizes[-1]):
                return lines, size
        most = int(most * 0.85)
        lines = [replace(line, text=shortened(line.text, most), lead=shortened(line.lead, most)) for line in lines]


def fill(frame: Any, lines: Sequence[Paragraph], size: float) -> None:
    """Write the paragraphs into a text frame, at a type `size` in points."""
    for place, line in enumerate(lines):
        paragraph = frame.add_paragraph() if place else frame.paragraphs[0]
        paragraph.alignment = PP_ALIGN.LEFT
        paragraph.space_before = Pt(size * line.before if place else 0)
        lead = f"{line.lead} " if line.lead and line.text else line.lead
        for text, bold in ((lead, True), (line.text, False)):
            if text:
                run = paragraph.add_run()
                run.text = clean(text)
                run.font.bold = bold
                run.font.size = Pt(round(size * line.size * 2) / 2)
                run.font.color.rgb = colour(line.colour)


def write(shape: Any, lines: Sequence[Paragraph], box: Box, sizes: range) -> float:
    """Put the lines in the shape and the shape in the box. Gives the height that they take."""
    lines, size = fitted(lines, box, sizes)
    taken = height_of(lines, box.width, size)
    shape.left, shape.top, shape.width, shape.height = box._replace(height=taken).lengths
    frame = shape.text_frame
    frame.word_wrap = True
    frame.auto_size = MSO_AUTO_SIZE.NONE
    frame.vertical_anchor = MSO_ANCHOR.TOP
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    fill(frame, lines, size)
    return taken


def add_text(slide: Any, lines: Sequence[Paragraph], box: Box, sizes: range) -> float:
    return write(slide.shapes.add_textbox(*box.lengths), lines, box, sizes) if lines else 0.0


def _table_layout(
    cells: Sequence[Sequence[str]], width: float, size: int, *, headed: bool
) -> tuple[list[float], list[float]] | None:
    """Each column's width and each row's height, or None if a word or a number would have to be broken.

    Every column gets room for its longest word. The rest goes to those that need more, short ones first.
    """
    across, down = _CELL_MARGINS
    ems = [size * (_REGULAR if headed or column else 1) for column in range(len(cells[0]))]  # labels are in bold
    least, needs = [], []
    for em, column in zip(ems, zip(*cells, strict=True), strict=True):
        words = [text_width(word) for text in column for word in text.split(" ")]
        least.append(max(words) * size + across + 2)
        needs.append(max(least[-1], max(map(text_width, column[headed:] or column)) * em + across + 2))
    if (room := width - sum(least)) < 0:
        return None
    widths = list(least)
    for done, place in enumerate(sorted(range(len(needs)), key=lambda own: needs[own] - least[own])):
        given = min(needs[place] - least[place], room / (len(needs) - done))
        widths[place] += given
        room -= given
    widths = [own + room / len(widths) for own in widths]
    taken = (
        [lines_taken(text, (own - across) / em) for text, own, em in zip(row, widths, ems, strict=True)]
        for row in cells
    )
    return widths, [max(row) * size * _LEADING + 2 * down for row in taken]


def _fitted_table(
    cells: Sequence[Sequence[str]], box: Box, *, headed: bool
) -> tuple[int, Sequence[Sequence[str]], list[float], list[float]]:
    """In the largest type that fits. If none does, the longest cells are cut, and at last the final columns."""
    most = max(len(text) for row in cells for text in row)
    while True:
        for size in range(18, 8, -1):
            layout = _table_layout(cells, box.width, size, headed=headed)
            if layout and (sum(layout[1]) <= box.height or (most < _SHORTEST_CELL and size == 9)):
                return size, cells, *layout
        if most < _SHORTEST_CELL:
            cells = [row[:-1] for row in cells]
        else:
            most = int(most * 0.85)
            cells = [[shortened(text, max(most, _SHORTEST_CELL)) for text in row] for row in cells]


def add_table(slide: Any, grid: Grid, box: Box, *, headed: bool = True) -> None:
    cells: Sequence[Sequence[str]] = [grid.header, *grid.rows] if headed else list(grid.rows)
    size, cells, widths, heights = _fitted_table(cells, box, headed=headed)
    spare = min((box.height - sum(heights)) / len(heights), 2.2 * size)
    frame = slide.shapes.add_table(len(cells), len(widths), *box.lengths)
    table = frame.table
    table.horz_banding = False
    table.first_row = headed
    table._tbl.tblPr[0].text = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # the built-in style with no grid or fill
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Pt(width)
    for place, (row, texts, height) in enumerate(zip(table.rows, cells, heights, strict=True)):
        row.height = Pt(height + spare)
        for column, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            heading = not (place if headed else column)
            fill(
                cell.text_frame, [Paragraph("", text or " ", colour=MUTED) if heading else Paragraph(text or " ")], size
            )
            paragraph = cell.text_frame.paragraphs[0]
            paragraph.line_spacing = Pt(size * _LEADING)  # left alone, LibreOffice sets a cell's lines solid
            if column >= grid.text_columns:
                paragraph.alignment = PP_ALIGN.RIGHT
            cell.margin_left = 0
            cell.margin_right = Pt(_CELL_MARGINS[0])
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            cell.margin_top = cell.margin_bottom = Pt(_CELL_MARGINS[1])
            rule = f'<a:lnB {nsdecls("a")} w="9525"><a:solidFill><a:srgbClr val="{RULE[1:]}"/></a:solidFill></a:lnB>'
            cell._tc.get_or_add_tcPr().append(parse_xml(rule))
