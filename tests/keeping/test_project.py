import io
import json
import zipfile
from dataclasses import replace

import pytest

import samescale as ss
from pages._ui.table import samples
from samescale.cli import main
from samescale.keeping import project
from samescale.keeping.opening import open_upload
from samescale.questions.segments.view import SegmentsView
from samescale.recipe.page.view import RecipeView
from samescale.study.source import Upload
from samescale.study.study import Study
from tests.assertions import refusal
from tests.support import ROOT, houses, named, slides, study

FIXTURE = ROOT / "tests/study/project-version-1.samescale"
MANIFEST = "samescale-project.json"


def reopened(data):
    opened = open_upload(Upload("work.samescale", data))
    return opened.study, opened.notes


def test_a_project_restores_the_table_its_reading_the_batch_and_the_settings():
    file = Upload("houses.csv", houses().to_csv(index=False).encode(), {"missing_values": [1950]})
    batch = Upload("june.csv", houses(30).to_csv(index=False).encode())
    before = named(Study(file.read(), {"scaler": "robust", "recipe.batch": "upload"}, files={"batch": batch}), Big=1)
    after, notes = reopened(project.to_bytes(before))
    assert not notes and after.source.table.frame.equals(before.source.table.frame)
    assert after.source.table.frame["Year built"].isna().any()
    assert before.settings.items() <= after.settings.items()
    jobs = [RecipeView(side).batch() for side in (before, after)]
    assert jobs[0].contents == jobs[1].contents and len(jobs[1].rows) == 30


def test_a_project_of_a_sample_keeps_what_describes_it():
    before = Study(samples.sample("hotel"))
    after, _ = reopened(project.to_bytes(before))
    assert (after.plan(), after.source.title) == (replace(before.plan(), notes=()), before.source.title)
    assert after.source.next_batch.data == before.source.next_batch.data


def test_version_1_opens_whole(tmp_path):
    opened, notes = reopened(FIXTURE.read_bytes())
    stored = json.loads(zipfile.ZipFile(FIXTURE).read(MANIFEST))["settings"]
    moved = [name for name, value in stored.items() if opened.settings.get(name) != value]
    assert (moved, notes) == (["briefing.findings", "segments.named_under"], [])
    assert opened.settings["briefing.slides"] == slides("spreads", "cards")
    assert (len(opened.source.table.frame), sorted(opened.files)) == (60, ["batch", "recipe"])
    assert "Large" in SegmentsView(opened).names()
    assert main(["report", str(FIXTURE), "-o", str(tmp_path / "b.html")]) == 0
    assert "<h1>Synthetic houses</h1>" in (tmp_path / "b.html").read_text(encoding="utf-8")


def edited(members=(), **fields):
    old, file = zipfile.ZipFile(io.BytesIO(project.to_bytes(study(houses())))), io.BytesIO()
    contents = {MANIFEST: json.dumps(json.loads(old.read(MANIFEST)) | fields), "table": old.read("table")}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in (contents | dict(members)).items():
            archive.writestr(name, data)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: edited(version=3), "newer-project"),
        (lambda: edited(settings=[]), "damaged-project"),
        (lambda: edited(files={"table": "a.csv", "batch": "absent.csv"}), "damaged-project"),
        (lambda: edited()[:-200], "damaged-project"),
        (lambda: edited({"table": b"1,2\n" * 2**19}), "too-large"),
    ],
)
def test_a_project_that_cannot_be_used_says_why(make, code, monkeypatch):
    monkeypatch.setenv("SAMESCALE_MAX_MB", "1")
    assert refusal(reopened, make()) == code


def test_an_edited_setting_falls_back_with_a_note():
    opened, notes = reopened(edited(settings={"scaler": "magic", "seed": 4}))
    assert (opened.settings, [note.code for note in notes]) == ({"seed": 4}, ["setting-ignored"])


def test_a_project_is_not_read_as_a_table():
    assert refusal(ss.read_table, FIXTURE) == "not-a-table"


def test_a_project_without_a_snapshot_says_what_is_now_read_otherwise():
    table = houses().assign(Area=lambda frame: frame["Area"].mask(frame.index < 4, -999)).to_csv(index=False)
    old = {"format": "samescale-project", "version": 1, "files": {"table": "a.csv"}, "description": {}, "reading": {}}
    manifest = json.dumps({**old, "settings": {"scaler": "robust"}})
    opened, notes = reopened(edited({"table": table, MANIFEST: manifest}))
    assert opened.settings["scaler"] == "robust" and opened.source.table.frame["Area"].isna().sum() == 4
    assert [note.code for note in notes] == ["read-afresh"] and "-999" in notes[0].message
