import re
import subprocess
import sys
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from pages._ui.menu import PAGES, Entry
from tests.browser.visitor import running_server
from tests.support import ROOT, random_table


def add_the_manuals_question(package):
    """Its folder, its page and its one registration."""
    manual = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", manual, re.DOTALL):
        file = package / (name.removeprefix("core/samescale/") if name.startswith("core/") else f"_app/{name}")
        file.parent.mkdir(exist_ok=True)
        file.write_text(code, encoding="utf-8")
    registry = package / "questions/__init__.py"
    registry.write_text(registry.read_text("utf-8").replace("QUESTIONS = (", 'QUESTIONS = ("ranges", '), "utf-8")


def test_the_wheel_opens_a_file_from_any_folder_with_its_samples_its_theme_and_an_added_question(tmp_path, visit):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    assert {path.name.partition("-")[0] for path in site.iterdir()} == {"samescale"}
    add_the_manuals_question(site / "samescale")
    random_table(0).to_csv(tmp_path / "mine.csv", index=False)
    with running_server("mine.csv", folder=tmp_path, PYTHONPATH=str(site)) as address:
        visitor = visit(address)
        expect(visitor.page.get_by_text("mine.csv · 60 rows")).to_be_visible()
        visitor.open(PAGES["data"])
        visitor.choose("Or try a sample", "Italian wines")
        expect(visitor.headline).to_contain_text("Proline")
        expect(visitor.page.locator("html")).to_have_css("font-size", "15px")
        visitor.open(Entry(Path("ranges.py"), "Ranges", "How wide are my columns?"))
        visitor.page.get_by_role("radio", name="Narrowest").click()
        visitor.page.wait_for_url(re.compile("ranges.end=narrowest"))
        expect(visitor.headline).to_contain_text("Nonflavanoid phenols")
        visitor.page.get_by_role("button", name="Add to briefing").click()
        expect(visitor.page.get_by_role("button", name="In the briefing")).to_be_visible()
        visitor.open(PAGES["briefing"])
        expect(visitor.box("Title of slide 2")).to_have_value(re.compile("Nonflavanoid phenols"))
