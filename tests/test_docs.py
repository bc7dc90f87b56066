"""The Python examples run as doctests. These are the docs' other examples and claims."""

import re
import shlex
from urllib.parse import parse_qsl

import pytest

from samescale.cli import main
from tests.app.driver import App
from tests.support import ROOT

DOCS = [ROOT / "README.md", ROOT / "data/README.md", *sorted((ROOT / "docs").glob("*.md"))]
STEPS = [step for step in (ROOT / "docs/tour.md").read_text(encoding="utf-8").split("\n## ") if "\n> " in step]


@pytest.mark.slow
@pytest.mark.parametrize("step", STEPS, ids=lambda step: step[0])
def test_the_tour_quotes_its_pages(step):
    page, query = re.search(r"8501/(\w*)\?([^)]*)", step).groups()
    app = App(parse_qsl(query))
    assert not app.at.warning
    text = app.open(page or "answer").text
    assert [quote for quote in re.findall(r"^> (.*)", step, re.MULTILINE) if quote not in text] == []


def test_the_commands_in_the_manual_run(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    commands = re.findall(
        r"^samescale (.*?)(?: +# exits (\d).*)?$", (ROOT / "docs/api.md").read_text("utf-8"), re.MULTILINE
    )
    assert len(commands) > 3
    assert [main(shlex.split(line)) for line, _ in commands] == [int(status or 0) for _, status in commands]


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_every_link_leads_somewhere(doc):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", doc.read_text(encoding="utf-8")):
        target = doc.parent / path if path else doc
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
