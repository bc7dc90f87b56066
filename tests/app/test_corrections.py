"""The guesses and doubts on the Data page, and what becomes of the user's corrections."""

from pathlib import Path

import pytest

from samescale.keeping.opening import open_study
from samescale.study.source import Upload
from samescale.study.study import Study
from tests.app.driver import App
from tests.support import stored_earlier

SETTINGS_2 = Path(__file__).with_name("settings-version-2.json")
FILE = (
    "Store,casual,members,temp,count\n"
    + "".join(f"{n % 4 + 1},{n * 7 % 23},{n * n % 41},{n * 5 % 17}.5,{n * 7 % 23 + n * n % 41}\n" for n in range(40))
).encode()
DOUBTFUL = b"land,x,y\nA,1.5,4\nB,2.5,9\nWorld,2.2,5\nC,3.5,2\nD,0.5,7\n"


def rows(app):
    return len(app.desk.source.table.frame)


def test_the_card_shows_the_guesses_until_they_are_accepted():
    app = App().upload(FILE)
    assert (app.value("target"), app.value("features")) == ("count", ["temp"])
    assert app.click("put-back").value("features") == ["casual", "members", "temp"]
    app.set("row_noun", "shifts").click("accept-guesses")
    assert "accept-guesses" not in [button.key for button in app.at.button]
    assert "40 shifts" in app.open("scalers").text


@pytest.mark.parametrize(("button", "left"), [("remedy-0", 4), ("settle-0", 5)])
def test_a_doubt_is_on_every_page_until_it_is_settled(button, left):
    app = App().upload(DOUBTFUL)
    assert "“World”" in app.open("neighbours").text
    app.open("data").click(button)
    assert rows(app) == left and "“World”" not in app.open("scalers").text


def test_a_correction_keeps_the_settings_and_can_be_undone():
    app = App().upload(DOUBTFUL).set("target", "").set("features", ["y"]).click("remedy-0")
    assert (rows(app), app.value("features")) == (4, ["y"])
    assert rows(app.click("undo")) == 5


def test_a_project_keeps_the_corrections():
    saved = App().upload(DOUBTFUL).click("remedy-0").download("download-project-data")
    assert rows(App().upload(saved, "a.samescale")) == 4


def test_settings_in_version_2_open_whole():
    study, notes = open_study(Upload("a.csv", DOUBTFUL), None, SETTINGS_2.read_bytes(), None)
    assert (len(study.table().frame), study.row_noun(), study.plan().features) == (4, "lands", ("x",))
    assert "setting-ignored" not in {note.code for note in notes}


def test_version_1_still_measures_a_column_that_is_now_taken_for_a_code():
    source = Upload("a.csv", FILE).read()
    opened = stored_earlier(Study(source), 1, {"features": ["Store", "temp"], "target": "count"})
    assert [column.name for column in opened.study.dataset().quantities] == ["Store", "temp"]
    assert not opened.notes


def test_undoing_a_wrong_header_brings_back_the_choices():
    app = App().upload(FILE).set("target", "temp").set("reading.open.header_row", "Line 3").click("undo")
    assert (rows(app), app.value("target")) == (40, "temp")


def test_no_verdict_stands_above_an_open_doubt():
    app = App().upload(DOUBTFUL).open("answer")
    assert not app.sections and "“World”" in app.text
    assert app.click("remedy-0").open("scalers").sections


def test_a_code_is_taken_back_in_one_click():
    app = App().upload(FILE + b"1,3,4,-999,7\n2,5,4,-999,9\n")
    assert app.desk.source.table.frame["temp"].isna().sum() == 2
    assert app.click("keep-codes").desk.source.table.frame["temp"].min() == -999


def test_with_no_clear_target_the_likeliest_are_offered():
    app = App().upload(
        ("p,q,r,s\n" + "".join(f"{n * 7 % 23}.5,{n * n % 41},{n * 5 % 17},{n * 3 % 29}\n" for n in range(40))).encode()
    )
    offered = [button.label for button in app.at.button if str(button.key).startswith("target-")]
    assert len(offered) == 3 and app.click("target-1").value("target") == offered[1]


def test_a_long_table_is_asked_about_and_spread_in_one_click():
    lines = (
        f"Town {j},{name},{size * (10 + j * size * 100 % 17)}\n"
        for j in range(30)
        for name, size in [("Jobs", 900), ("Rate", 0.01)]
    )
    app = App().upload(("Area,Indicator,Value\n" + "".join(lines)).encode()).open("answer")
    assert not app.sections
    assert list(app.click("remedy-0").desk.work.settings["steps"][0]["levels"]) == ["Jobs", "Rate"]
