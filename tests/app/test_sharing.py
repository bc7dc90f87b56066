import json
import re
import shutil

import pytest

from pages._ui import cache
from pages._ui.table import samples
from samescale.briefing.all_findings import all_findings
from samescale.catalogue import SETTINGS
from samescale.cli import main
from samescale.keeping import settings_file
from samescale.study.memo import Memo
from samescale.study.source import Upload
from samescale.study.study import Study
from samescale.study.validation import validate
from tests.app.driver import App
from tests.assertions import note
from tests.support import ROOT, random_table, sample, slides

FIXTURE = ROOT / "tests/app/settings-version-1.json"


def test_visitors_share_a_samples_results_but_none_that_comes_from_their_own_files(monkeypatch):
    monkeypatch.setattr(cache, "SAMPLE_RESULTS", shared := Memo())
    first, second = App(page="scalers"), App(page="scalers")
    assert first.sections["column"].lead[0] is second.sections["column"].lead[0]
    first.upload(random_table(0))
    second.open("recipe").set("recipe.batch", "upload").upload(sample("penguins"), key="upload-batch")
    monkeypatch.setattr(shared, "once", None)  # any use of it now fails
    assert first.open("scalers").headline("column") and second.run().headline("drift")


def test_a_link_restores_the_sample_and_its_settings():
    first = App().set("sample", "shop").open("segments").set("segments.k", 5).set("scaler", "robust")
    assert first.query == {"sample": "shop", "segments.k": "5", "scaler": "robust", "format": "3"}
    second = App(first.query).open("segments")
    assert second.headline("segments") == first.headline("segments") != App().open("segments").headline("segments")


@pytest.mark.parametrize(
    "edit",
    [
        {"segments.k": "99"},
        {"segments.k": "NaN"},
        {"scaler": "magic"},
        {"features": '["Gone"]'},
        {"roles": '{"Species":"quantity"}'},
        {"neighbours.weights": '{"Body mass":-1}'},
        {"features": "[" * 5000},
        {"unknown": "1"},
        {"target": "Year"},
        {"features": '["Year","Body mass"]'},
        {"split.time": "Species"},
        {"range.low": "5"},
        {"split.start": "2025-02-31"},
        {"packed": "AAAA"},
        {"coefficients.class": "gone"},
        {"scalers.column": "Species"},
        {"units": '{"Body mass":"\\ud800"}'},
    ],
    ids=lambda edit: str(edit)[:30],
)
def test_an_edited_link_falls_back_with_a_note_and_keeps_the_rest(edit):
    app = App({"sample": "penguins", "seed": "3", **edit})
    assert app.at.warning and next(iter(edit)) in note(app, "setting-ignored").message
    assert app.query == {"sample": "penguins", "seed": "3", "format": "3"}


def test_a_link_to_a_sample_that_is_gone_opens_the_default():
    app = App({"sample": "../pyproject", "seed": "3"})
    assert "stale-link" in app.codes and app.query == {"sample": "houses"}


def test_nothing_of_an_upload_enters_the_address_even_after_going_back_to_a_sample():
    app = App().upload(random_table(0).add_prefix("secret ")).open("scalers").set("scalers.column", "secret visits")
    assert app.query == {}
    app.open("briefing").set("briefing.title", "secret plans").open("calculator").set("calculator.Mean", 4321.0)
    assert app.open("data").set("sample", "wine").query == {"sample": "wine"}


@pytest.mark.slow
def test_every_control_has_a_setting_that_can_be_handed_on():
    app, study = App().set("sample", "hotel"), Study(samples.sample("hotel"))
    kinds = (
        "selectbox",
        "multiselect",
        "button_group",
        "slider",
        "select_slider",
        "toggle",
        "text_area",
    )
    found = {
        control.key: control.value for _ in app.every_page() for kind in kinds for control in getattr(app.at, kind)
    }
    # A colon marks one column's part of a setting, and a hyphen a second control for one.
    found = {
        key.partition("-")[0]: value for key, value in found.items() if ":" not in key and not key.startswith("step.")
    }
    assert len(found) > 40
    assert validate(study, found, SETTINGS)[1] == ["sample", "coefficients.columns"]


def test_a_colleague_gets_the_same_view_from_the_file_and_its_settings():
    data = sample("students").to_csv(index=False, header=False).encode()
    chosen = {"features": ["Column 3", "Column 2"], "scaler": "minmax", "segments.k": 4}
    saved = settings_file.to_json(Study(Upload("mine.csv", data, {"header_row": 0}).read(), chosen))
    assert set(re.findall(r"\d+\.\d+", saved)) == {"0.0", "1.0"}  # the ends of min-max, and no value from the rows
    app = App().upload(data).upload(saved.encode(), "settings.json", "upload-settings")
    assert app.at.success
    assert app.value("features") == chosen["features"]
    assert (app.open("segments").value("segments.k"), app.value("scaler")) == (4, "minmax")


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"version": 99}, "newer-settings"),
        ({"format": "samescale-recipe"}, "damaged-recipe"),
        ({"settings": []}, "damaged-settings"),
        ({"fingerprint": "other", "settings": {"features": ["Gone"]}}, "other-table"),
    ],
)
def test_settings_that_cannot_be_used_change_nothing(change, code):
    app = App().set("missing", "drop")
    app.upload(json.dumps(json.loads(FIXTURE.read_bytes()) | change).encode(), "settings.json", "upload-settings")
    assert code in app.codes and app.value("missing") == "drop"


def test_settings_in_version_1_open_whole(tmp_path):
    saved, source = settings_file.from_json(FIXTURE.read_bytes()), samples.sample("hotel")
    expected = json.loads(FIXTURE.read_bytes())["settings"]
    # Its index becomes the same ranking: higher is better unless it says otherwise, under the segments' scaler.
    expected["rankings.weights"] = expected.pop("segments.index.size")
    expected["rankings.directions"] = dict.fromkeys(expected["features"], "up") | expected.pop("segments.index.way")
    expected["rankings.scaler"] = "per-column"
    expected["briefing.slides"] = slides(*expected.pop("briefing.findings"))
    expected["coefficients.categories"] = []
    expected["leakage.coding"] = "off"
    for unread in ("models.started", "audit.started", "briefing.started", "page.ranges.log", "whatif.value"):
        del expected[unread]
    del expected["neighbours.whole"]
    opened = saved.opened_on(Study(source))
    assert (opened.study.settings, opened.notes) == (expected, [])
    assert len(expected) > 80
    arguments = [ROOT / "data/hotel.csv", "--settings", FIXTURE, "-o", tmp_path / "b.html"]
    assert main(["report", *map(str, arguments)]) == 0
    assert "<h1>Spring bookings</h1>" in (tmp_path / "b.html").read_text(encoding="utf-8")


def test_a_csv_dropped_into_the_data_folder_becomes_the_default_sample(tmp_path, monkeypatch):
    monkeypatch.setattr(samples, "FOLDER", folder := shutil.copytree(samples.FOLDER, tmp_path / "data"))
    random_table(0).to_csv(folder / "Our team.csv", index=False, sep=";", decimal=",")
    app = App(None)
    assert len(app.desk.source.table.frame) == 60 and app.query == {"sample": "Our team"}
    (folder / "Our team.csv").write_bytes(b"\0\1\2")
    app = App(None)
    assert app.at.error and "Our team" in app.text and app.query == {"sample": "houses"}


def test_the_presenter_view_keeps_one_answer_and_the_choices_behind_it():
    app = App().open("segments").set("scaler", "robust")
    said = app.headline("segments")
    app.set("presenter", True)
    assert app.headline("segments") == said
    assert not app.at.header and "k-means" not in app.text
    assert app.set("presenter", False).value("scaler") == "robust"


def test_the_briefing_follows_pages_that_were_never_opened_and_can_be_reordered():
    query = {"sample": "shop", "segments.k": "5", "briefing.findings": '["spreads","cards","advice"]'}
    app = App(query).open("briefing").click("arrow_upward-slide-1").click("close-slide-2")
    assert "Of 5 segments" in app.at.get("iframe")[0].proto.srcdoc
    app.open("segments").click("add-k").open("briefing").set("briefing.remark", "Ask *me*")
    document = app.at.get("iframe")[0].proto.srcdoc
    topics = [all_findings()[name].title for name in ("cards", "spreads", "k")]
    assert re.findall('class="topic">(.*?)<', document)[1:-1] == topics
    assert "Of 5 segments" in document and "Ask *me*" in document


def test_a_whole_number_too_large_for_a_table_cell_is_taken_as_a_float():
    typed = {"neighbours.typing": "true", "neighbours.typed": '{"Body mass":1' + "0" * 23 + "}"}
    assert App({"sample": "penguins", **typed}).open("neighbours").headline("row")


def test_naming_a_segment_fixes_their_number():
    app = App().open("segments")
    assert "segments.k" not in app.query
    assert app.set("entry.Segment 1", "Small").query["segments.k"] == str(app.value("segments.k"))
