"""A briefing as 16:9 PowerPoint slides."""

import copy
import io
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from samescale.briefing import pictures
from samescale.briefing.contents import Briefing, FindingPage
from samescale.briefing.pictures import ACCENT, CAUTION, MUTED
from samescale.briefing.slide_charts import add_chart
from samescale.briefing.slide_text import Box, Paragraph, add_table, add_text, fitted, height_of, write
from samescale.display.brief import Exhibit
from samescale.display.section import Chart, Grid
from samescale.display.wording import clean

_WIDTH = 960
_HEIGHT = 540
_PAGE = Box(44, 26, _WIDTH - 88, _HEIGHT - 56)
_SLIDE_NUMBER = Box(_WIDTH - 84, _HEIGHT - 28, 60, 20)
_TITLE_ONLY = 5
_FORMULAS_A_SLIDE = 15


def to_pptx(briefing: Briefing) -> bytes:
    """The summary, a slide for each finding, then the appendix."""
    deck = _blank_deck(briefing.title)
    _summary(deck, briefing)
    for page in briefing.findings:
        _finding(deck, page)
    _appendix(deck, briefing)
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
    deck: Any, topic: str, title: str, notes: Sequence[str], sizes: range = range(26, 15, -1)
) -> tuple[Any, Box]:
    """A new slide, and the room left under its title."""
    slide = deck.slides.add_slide(layout := deck.slide_layouts[_TITLE_ONLY])
    box = _PAGE
    if topic:
        box = box.below(add_text(slide, [Paragraph("", topic, colour=ACCENT)], box, range(13, 12, -1)) + 2)
    box = box.below(write(slide.shapes.title, [Paragraph("", title)], box._replace(height=72 if topic else 44), sizes))
    number = next(s for s in layout.placeholders if s.placeholder_format.type == PP_PLACEHOLDER.SLIDE_NUMBER)
    slide.shapes._spTree.append(own := copy.deepcopy(number._element))
    own.nvSpPr.cNvPr.id = max(shape.shape_id for shape in slide.shapes) + 1
    placed = slide.shapes[-1]
    placed.left, placed.top, placed.width, placed.height = _SLIDE_NUMBER.lengths
    slide.notes_slide.notes_text_frame.text = "\n".join(map(clean, notes))
    return slide, box


def _heading(text: str) -> Paragraph:
    return Paragraph("", text, 0.95, before=1.3)


def _bullets(lines: Sequence[str]) -> list[Paragraph]:
    return [Paragraph(line, bullet=True) for line in lines]


def _summary(deck: Any, briefing: Briefing) -> None:
    """The question, the answer and the recommendation."""
    summary = briefing.summary
    lines = [Paragraph("", summary.verdict, 1.45, ACCENT)]
    lines += [Paragraph(summary.meaning, size=0.85, colour=MUTED)] if summary.meaning else []
    lines += _bullets(summary.further)
    lines += [_heading("What we recommend"), *_bullets(summary.advice)] if summary.advice else []
    lines += [_heading("What to be careful about"), *_bullets(summary.cautions)] if summary.cautions else []
    lines += [_heading("Remark"), Paragraph(briefing.remark)] if briefing.remark else []
    spoken = [f"{line.lead} {line.text}".strip() for line in lines]
    slide, box = _slide(deck, "", briefing.title, [briefing.title, briefing.source, *spoken], range(30, 13, -1))
    box = box.below(6)
    source = [Paragraph(briefing.source, colour=MUTED)]
    box = box.below(add_text(slide, source, box._replace(height=34), range(13, 9, -1)) + 30)
    add_text(slide, lines, box, range(19, 8, -1))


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
    if lines:
        shown, size = fitted(lines, box._replace(height=120), range(15, 9, -1))
        taken = height_of(shown, box.width, size)
        add_text(slide, shown, box.below(box.height - taken - 0.01), range(size, size - 1, -1))
        box = box._replace(height=box.height - taken - 8)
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
    elif not isinstance(exhibit, Chart):
        add_text(slide, [Paragraph(line, before=0) for line in exhibit.text.splitlines()], box, range(20, 8, -1))
    else:
        if exhibit.office_chart:
            drawn = add_chart(slide, exhibit.office_chart, exhibit.table, box)
        else:
            image = pictures.png(exhibit, round(box.width), round(box.height))
            drawn = slide.shapes.add_picture(io.BytesIO(image), Pt(box.left), Pt(box.top))
            fit = min(Pt(box.width) / drawn.width, Pt(box.height) / drawn.height)
            drawn.width, drawn.height = round(fit * drawn.width), round(fit * drawn.height)
        drawn._element.xpath(".//p:cNvPr")[0].set("descr", clean(exhibit.alt))


def _appendix(deck: Any, briefing: Briefing) -> None:
    facts = [*briefing.method, ("Each finding", "Its method is in its slide's notes.")]
    slide, box = _slide(deck, "Appendix", "Method", [f"{label}: {text}" for label, text in facts])
    add_table(slide, Grid("", (), facts, text_columns=2), box.below(8), headed=False)
    formulas = briefing.formulas
    for start in range(0, len(formulas.rows), _FORMULAS_A_SLIDE):
        rows = formulas.rows[start : start + _FORMULAS_A_SLIDE]
        title = f"{formulas.title} (continued)" if start else formulas.title
        slide, box = _slide(deck, "Appendix", title, ["; ".join(row) for row in rows])
        add_table(slide, replace(formulas, rows=rows), box.below(8))
