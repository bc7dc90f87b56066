import subprocess
import sys
import zipfile

from playwright.sync_api import expect

from tests.browser.visitor import running_server
from tests.support import ROOT, random_table


def test_the_wheel_opens_a_file_from_any_folder_with_its_samples_its_theme_and_an_added_page(tmp_path, visit):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    assert {path.name.partition("-")[0] for path in site.iterdir()} == {"samescale"}
    (site / "samescale/_app/pages/ranges.py").write_text(example_page(), encoding="utf-8")
    random_table(0).to_csv(tmp_path / "mine.csv", index=False)
    with running_server("mine.csv", folder=tmp_path, PYTHONPATH=str(site)) as address:
        visitor = visit(address)
        expect(visitor.page.get_by_text("mine.csv: 60 rows")).to_be_visible()
        visitor.choose("Or try a sample", "Italian wines")
        expect(visitor.headline).to_contain_text("Proline")
        expect(visitor.page.locator("html")).to_have_css("font-size", "15px")
        visitor.page.get_by_role("link", name="How wide are my columns?").click()
        expect(visitor.headline).to_contain_text("Raw, the widest column's range is")
