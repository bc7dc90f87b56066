"""A briefing as 16:9 PowerPoint slides."""

import copy
import io
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE, PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from samescale.briefing import pictures
from samescale.briefing.contents import Briefing, FindingPage
from samescale.briefing.pictures import ACCENT, CAUTION, MUTED, TINT
from samescale.briefing.slide_charts import add_chart
from samescale.briefing.slide_text import (
    Box,
    Paragraph,
    add_table,
    add_text,
    colour,
    fitted,
    height_of,
    text_width,
    write,
)
from samescale.display.brief import Exhibit
from samescale.display.section import Figure, Grid
from samescale.display.wording import clean

_WIDTH = 960
_HEIGHT = 540
_PAGE = Box(44, 26, _WIDTH - 88, _HEIGHT - 56)
_SLIDE_NUMBER = Box(_WIDTH - 84, _HEIGHT - 28, 60, 20)
_TITLE_ONLY = 5
_FIGURE_HEIGHT = 150


def to_pptx(briefing: Briefing) -> bytes:
    """The summary, a slide for each finding, then the method."""
    deck = _blank_deck(briefing.summary.question)
    _summary(deck, briefing)
    for page in briefing.findings:
        _finding(deck, page)
    if briefing.method:
        _method(deck, briefing)
    _list_the_notes_master(deck)
    file = io.BytesIO()
    deck.save(file)
    return file.getvalue()


def _blank_deck(title: str) -> Any:
    """python-pptx starts from a 4:3 template, so its layouts are widened for slides that the user adds."""
    deck: Any = Presentation()
    stretch = Pt(_WIDTH) / deck.slide_width
    shapes = [shape for layout in (deck.slide_master, *deck.slide_layouts) for shape in layout.placeholders]
    for shape, place in [(shape, (shape.left, shape.top, shape.width, shape.height)) for shape in shapes]:
        shape.left = round(place[0] * stretch)
        shape.top = place[1]
        shape.width = round(place[2] * stretch)
        shape.height = place[3]
    deck.slide_width = Pt(_WIDTH)
    deck.slide_height = Pt(_HEIGHT)
    deck.element.sldSz.attrib.pop("type", None)
    about = deck.core_properties
    about.title = clean(title)
    about.author = ""
    about.last_modified_by = ""
    about.comments = "Made with Samescale"
    about.created = about.modified = datetime.now(UTC)
    return deck


def _list_the_notes_master(deck: Any) -> None:
    """python-pptx leaves this list out, and Keynote refuses a file with notes that lacks it."""
    link = deck.part.relate_to(deck.part.notes_master_part, RELATIONSHIP_TYPE.NOTES_MASTER)
    listing = f'<p:notesMasterIdLst {nsdecls("p", "r")}><p:notesMasterId r:id="{link}"/></p:notesMasterIdLst>'
    deck.element.sldMasterIdLst.addnext(parse_xml(listing))


def _slide(
    deck: Any, topic: str, title: str, notes: Sequence[str], sizes: range = range(26, 15, -1), tall: int = 72
) -> tuple[Any, Box]:
    """A new slide, and the room left under its title."""
    slide = deck.slides.add_slide(layout := deck.slide_layouts[_TITLE_ONLY])
    box = _PAGE
    if topic:
        box = box.below(add_text(slide, [Paragraph("", topic, colour=ACCENT)], box, range(13, 12, -1)) + 2)
    box = box.below(write(slide.shapes.title, [Paragraph("", title)], box._replace(height=tall), sizes))
    number = next(s for s in layout.placeholders if s.placeholder_format.type == PP_PLACEHOLDER.SLIDE_NUMBER)
    slide.shapes._spTree.append(own := copy.deepcopy(number._element))
    own.nvSpPr.cNvPr.id = max(shape.shape_id for shape in slide.shapes) + 1
    placed = slide.shapes[-1]
    placed.left, placed.top, placed.width, placed.height = _SLIDE_NUMBER.lengths
    slide.notes_slide.notes_text_frame.text = "\n".join(map(clean, notes))
    return slide, box


def _summary(deck: Any, briefing: Briefing) -> None:
    """The finding, its key figures, any advice, and the rows that they cover."""
    summary = briefing.summary
    lines = [Paragraph(briefing.remark)] if briefing.remark else []
    lines += [Paragraph(line, "" if place else "What we recommend.") for place, line in enumerate(summary.advice)]
    lines += [Paragraph(line, "Take care.", colour=CAUTION) for line in summary.cautions]
    figures = [f"{figure.value} {figure.label}" for figure in summary.figures]
    spoken = [summary.question, summary.finding, *figures, *(line.text for line in lines), briefing.source]
    above, title = ("", summary.question) if summary.asked else (summary.question, summary.finding)
    slide, box = _slide(deck, above, title, spoken, range(32 if lines else 38, 17, -1), 125 if lines else 190)
    if summary.asked:
        finding = [Paragraph("", summary.finding, colour=ACCENT)]
        box = box.below(10 + add_text(slide, finding, box.below(10)._replace(height=80), range(24, 13, -1)))
    box = _at_the_foot(slide, [Paragraph(briefing.source, colour=MUTED)], box, 38, range(15, 9, -1))
    if not summary.figures:
        add_text(slide, lines, box.below(24), range(20, 8, -1))
        return
    box = _at_the_foot(slide, lines, box, box.height - _FIGURE_HEIGHT - 30, range(17, 9, -1))
    band = box.below(max(box.height - _FIGURE_HEIGHT, 0) / 2)._replace(height=min(box.height, _FIGURE_HEIGHT))
    places = band.columns(len(summary.figures), 18)
    widest = max(text_width(figure.value) for figure in summary.figures)
    size = int(min(44, (places[0].width - 36) / widest))
    for figure, place in zip(summary.figures, places, strict=True):
        _key_figure(slide, figure, place, size)


def _key_figure(slide: Any, figure: Figure, box: Box, size: int) -> None:
    card = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *box.lengths)
    card.fill.solid()
    card.fill.fore_color.rgb = colour(TINT)
    card.line.fill.background()
    card.shadow.inherit = False
    inside = Box(box.left + 16, box.top + 14, box.width - 32, box.height - 22)
    taken = add_text(slide, [Paragraph("", figure.value, colour=ACCENT)], inside, range(size, size - 1, -1))
    add_text(slide, [Paragraph(figure.label)], inside.below(taken + 2), range(17, 9, -1))


def _at_the_foot(slide: Any, lines: Sequence[Paragraph], box: Box, most: float, sizes: range) -> Box:
    """Gives the room that is left above them."""
    if not lines:
        return box
    shown, size = fitted(lines, box._replace(height=max(most, 40)), sizes)
    taken = height_of(shown, box.width, size)
    add_text(slide, shown, box.below(box.height - taken - 0.01), range(size, size - 1, -1))
    return box._replace(height=box.height - taken - 8)


def _finding(deck: Any, page: FindingPage) -> None:
    """The method goes into the speaker's notes."""
    brief = page.brief
    notes = [page.title, *brief.lines, *brief.cautions, "Method", *brief.workings]
    if page.stale:
        notes.insert(0, f"Check the title: its numbers have changed since it was typed. Now: {brief.short_title}.")
    slide, box = _slide(deck, page.topic, page.title, notes)
    box = box.below(12)
    lines = [Paragraph(page.remark)] if page.remark else []
    lines += [Paragraph(" ".join(brief.lines), colour=MUTED)] if brief.lines else []
    lines += [Paragraph(text, "Take care.", colour=CAUTION) for text in brief.cautions]
    box = _at_the_foot(slide, lines, box, 100, range(15, 9, -1))
    across = 2 if len(brief.exhibits) == 4 else max(len(brief.exhibits), 1)
    bands = [box] if len(brief.exhibits) < 4 else [box._replace(height=box.height / 2), box.below(box.height / 2)]
    for exhibit, place in zip(brief.exhibits, [b for band in bands for b in band.columns(across, 24)], strict=False):
        _exhibit(slide, exhibit, place)


def _exhibit(slide: Any, exhibit: Exhibit, box: Box) -> None:
    """A chart that PowerPoint has too stays editable. Any other becomes a picture."""
    if exhibit.title:
        box = box.below(add_text(slide, [Paragraph("", exhibit.title)], box._replace(height=18), range(14, 10, -1)) + 4)
    if isinstance(exhibit, Grid):
        add_table(slide, exhibit, box)
    else:
        if exhibit.office_chart:
            drawn = add_chart(slide, exhibit.office_chart, exhibit.table, box)
        else:
            image = pictures.png(exhibit, round(box.width), round(box.height))
            drawn = slide.shapes.add_picture(io.BytesIO(image), Pt(box.left), Pt(box.top))
            fit = min(Pt(box.width) / drawn.width, Pt(box.height) / drawn.height)
            drawn.width, drawn.height = round(fit * drawn.width), round(fit * drawn.height)
        drawn._element.xpath(".//p:cNvPr")[0].set("descr", clean(exhibit.alt))


def _method(deck: Any, briefing: Briefing) -> None:
    notes = [*(f"{label}: {text}" for label, text in briefing.method), *briefing.notes]
    slide, box = _slide(deck, "Method", "The data, and what was done with it", notes)
    add_table(slide, Grid("", (), briefing.method, text_columns=2), box.below(12), headed=False)
