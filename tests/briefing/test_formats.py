import base64
import io
import re
import shutil
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from pptx import Presentation
from pptx.enum.chart import XL_TICK_LABEL_POSITION
from python_calamine import CalamineWorkbook

from samescale.briefing import pictures
from samescale.briefing.all_findings import all_findings
from samescale.briefing.contents import compose
from samescale.briefing.formats import WRITERS
from samescale.cli import main
from samescale.notes import InputError
from tests.support import AWKWARD_NAMES, awkward_table, random_table, slides, study

pytestmark = pytest.mark.xdist_group("briefing")
REMARK = "<img src=x onerror=alert(1)> {{ 7 * 7 }} \x0b&amp;"


@pytest.fixture(scope="module")
def awkward():
    frame = awkward_table().assign(**{"{=2+2}": np.arange(60.0) % 9})
    everything = [name for name in all_findings() if name != "models"]
    options = {"briefing__title": "</title><script>", "briefing__remark": REMARK, "briefing__rows": True}
    return compose(study(frame, briefing__slides=slides(*everything), recipe__training=True, **options))


@pytest.fixture(scope="module")
def crowded():
    draw = np.random.default_rng(0)
    names = [f"Average monthly revenue per active subscriber over twelve months, region {n}" for n in range(38)]
    frame = pd.DataFrame({name: draw.lognormal(n % 7, 0.6, 60) for n, name in enumerate([*names, "W" * 90, "額" * 50])})
    texts = {"briefing__title": "Wide words " * 9, "briefing__remark": "A remark of some length. " * 16}
    findings = [name for name in all_findings() if name not in ("models", "audit")]
    return WRITERS[".pptx"](
        compose(
            study(
                frame, target=names[0], segments__k=8, briefing__rows=True, briefing__slides=slides(*findings), **texts
            )
        )
    )


def test_in_html_users_text_stays_text_and_nothing_is_linked(awkward):
    page = BeautifulSoup(WRITERS[".html"](awkward), "html.parser")
    assert page.h1.text == "</title><script>" and page.select_one(".remark").text == REMARK
    assert all(name in page.text for name in AWKWARD_NAMES)
    assert not page.select("script, a, iframe, object, [onerror]")
    assert all(tag.get("src", tag.get("href")).startswith("data:") for tag in page.select("[src], [href]"))
    assert len(awkward.left_out) == 5  # they need groups, another period, or a value to be changed
    assert len(page.select("section.finding")) == len(all_findings()) - 1 - len(awkward.left_out)
    drawings = [
        ElementTree.fromstring(base64.b64decode(image["src"].partition(",")[2])) for image in page.select("img")
    ]
    assert "<b>bold</b>" in "".join(drawings[0].itertext())
    for drawing in drawings:
        marks = [group for group in drawing.iter() if "role-mark" in group.get("class", "")]
        assert any(len(group) for group in marks)


def test_slides_have_the_finding_as_title_native_charts_and_the_method_in_notes(awkward):
    deck = Presentation(io.BytesIO(WRITERS[".pptx"](awkward)))
    assert deck.slide_width / deck.slide_height == pytest.approx(16 / 9)
    slides = dict(zip((page.topic for page in awkward.findings), list(deck.slides)[1:], strict=False))
    for page in awkward.findings:
        assert slides[page.topic].shapes.title.text == page.brief.short_title
        assert all(line in slides[page.topic].notes_slide.notes_text_frame.text for line in page.brief.method)
    (chart,) = (shape.chart for shape in slides[all_findings()["spreads"].title].shapes if shape.has_chart)
    sds = dict(zip(chart.plots[0].categories, chart.plots[0].series[0].values, strict=True))
    assert {name: sds[name] for name in AWKWARD_NAMES} == pytest.approx(awkward_table()[AWKWARD_NAMES].std().to_dict())
    assert any(shape.has_table for shape in slides[all_findings()["segment-traits"].title].shapes)


def test_a_chart_workbook_holds_the_chart_and_no_formula(awkward):
    deck = Presentation(io.BytesIO(WRITERS[".pptx"](awkward)))
    charts = [shape.chart for slide in deck.slides for shape in slide.shapes if shape.has_chart]
    books = [chart.part.chart_workbook.xlsx_part.blob for chart in charts]
    assert len(books) > 8
    assert not any(
        re.search(rb"<f[ >]", zipfile.ZipFile(io.BytesIO(book)).read("xl/worksheets/sheet1.xml")) for book in books
    )
    rows = CalamineWorkbook.from_filelike(io.BytesIO(books[0])).get_sheet_by_index(0).to_python()[1:]
    assert [name for name, _ in rows] == list(charts[0].plots[0].categories)
    assert {"=1+1", "{=2+2}"} <= {name for name, _ in rows}


@pytest.mark.slow
def test_no_shape_leaves_a_crowded_slide(crowded):
    deck = Presentation(io.BytesIO(crowded))
    for slide in deck.slides:
        for shape in slide.shapes:
            assert 0 <= shape.left < shape.left + shape.width <= deck.slide_width
            assert 0 <= shape.top < shape.top + shape.height <= deck.slide_height


@pytest.mark.engines
def test_no_word_overlaps_another_or_leaves_a_crowded_slide_in_libreoffice(crowded, tmp_path):
    (tmp_path / "deck.pptx").write_bytes(crowded)
    profile = f"-env:UserInstallation={tmp_path.as_uri()}/profile"
    subprocess.run(
        [shutil.which("soffice"), profile, "--headless", "--convert-to", "pdf", "deck.pptx"], cwd=tmp_path, check=True
    )
    words = subprocess.check_output(["pdftotext", "-bbox", "deck.pdf", "-"], cwd=tmp_path, text=True)
    pages = [
        np.array(re.findall(r'xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)"', page), float)
        for page in words.split("<page")[1:]
    ]
    assert len(pages) > 15
    for number, boxes in enumerate(pages, 1):
        assert boxes.min() >= 0 and boxes[:, 2].max() <= 960 and boxes[:, 3].max() <= 540, number
        shared = np.minimum(boxes[:, None, 2:], boxes[:, 2:]) - np.maximum(boxes[:, None, :2], boxes[:, :2])
        assert not np.triu((shared > 5).all(axis=2), 1).any(), number


def test_report_writes_either_format_and_refuses_what_it_cannot_use(tmp_path, capsys):
    random_table(0, 15).assign(day=pd.date_range("2025-01-01", periods=15)).to_csv(
        file := tmp_path / "t.csv", index=False
    )
    assert main(["report", str(file), "--target", "visits", "-o", str(tmp_path / "b.HTML")]) == 0
    assert "t.csv: 15 days, with day from 1 Jan 2025 to 15 Jan 2025" in (tmp_path / "b.HTML").read_text(
        encoding="utf-8"
    )
    assert "Which models need scaling is left out. 15 usable rows are too few" in capsys.readouterr().err
    assert main(["report", str(file), "-o", str(tmp_path / "b.pptx")]) == 0
    assert len(Presentation(tmp_path / "b.pptx").slides) == 5  # the answer, three findings and the method
    capsys.readouterr()
    for arguments, cause in (
        (["-o", "b.pdf"], "does not name a format"),
        (["--target", "nope", "-o", "b.html"], "no column called “nope”"),
        (["--target", "day", "-o", "b.html"], "cannot be the target"),
    ):
        assert main(["report", str(file), *arguments]) == 2
        (line,) = capsys.readouterr().err.splitlines()
        assert cause in line


def test_a_slide_leaves_out_an_axis_that_would_be_written_with_exponents():
    frame = pd.DataFrame({"mass": [1e20, 4e26, 9e24], "moons": [0, 5, 80]})
    deck = Presentation(io.BytesIO(WRITERS[".pptx"](compose(study(frame, briefing__slides=slides("spreads"))))))
    (chart,) = (shape.chart for shape in deck.slides[1].shapes if shape.has_chart)
    assert chart.value_axis.tick_label_position == XL_TICK_LABEL_POSITION.NONE
    assert "× 10²⁶" in chart.plots[0].series[0].points[0].data_label.text_frame.text


def test_a_renderer_that_dies_takes_nothing_with_it(monkeypatch):
    briefing = compose(study(random_table(0), briefing__slides=slides("spreads")))
    with monkeypatch.context() as patch:
        patch.setattr(pictures, "_RENDERER", pictures.Renderer())
        patch.setattr(pictures, "_COMMAND", (sys.executable, "-c", "import os; os._exit(134)"))
        with pytest.raises(InputError) as refusal:
            WRITERS[".html"](briefing)
    assert refusal.value.note.code == "no-renderer" and b"data:image/svg" in WRITERS[".html"](briefing)
