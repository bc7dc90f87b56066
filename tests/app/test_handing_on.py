"""What a page says is what its card, its slide and its downloads say."""

import io
import json
import random

import numpy as np
import pytest
from pptx import Presentation

import samescale as ss
from samescale.briefing.answer import Checks
from samescale.cli import main
from samescale.study.memo import Memo
from tests.app.driver import App
from tests.app.test_random_walk import touch_a_control
from tests.support import houses, visits


def first_slide(app):
    deck = Presentation(io.BytesIO(app.open("answer").download("download-briefing.pptx")))
    return " ".join(shape.text_frame.text for shape in deck.slides[0].shapes if shape.has_text_frame)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_after_a_walk_each_card_says_what_its_page_does_and_a_project_opens_on_the_same(seed):
    dice, app = random.Random(seed), App().upload(visits(seed, 60)).choose({"models.scalers": ["standard"]})
    for page in ("neighbours", "segments", "rankings", "coefficients"):
        app.open(page)
        for _ in range(3):
            touch_a_control(app, dice)
            app.run().choose({"presenter": False})
    on_answer = app.open("answer").text
    shown = [card for card in Checks(app.desk.study(Memo())).every_one() if card.brief]
    for card in shown:
        app.choose(card.decision.opens_with).open(card.decision.question)
        assert card.sentence in app.text
    reopened = App().upload(app.download("download-project"), "saved.samescale").open("answer")
    repeated = [card.sentence for card in shown if card.sentence in on_answer]
    assert len(repeated) >= 4 and all(sentence in reopened.text for sentence in repeated)


@pytest.mark.slow
def test_no_edit_of_the_deck_changes_the_verdict_and_a_question_of_ones_own_gets_no_yes():
    app = App().upload(houses(60)).choose({"models.scalers": ["standard"]})
    verdict = app.open("answer").headline("answer")
    app.open("data").click("add-spreads").open("coefficients").click("add-coefficients")
    assert verdict.startswith("Yes") and verdict.removesuffix(".") in first_slide(app)
    app.open("briefing").set("briefing.title", "What is a house worth?")
    assert "Yes" not in first_slide(app)
    assert app.open("briefing").set("briefing.title", "").click("close-slide-1").headline("briefing") == verdict


def test_a_ranking_keeps_its_scaler_whatever_is_tried_on_segments_and_can_count_the_target():
    app = App().upload(visits(0)).open("rankings").click("higher-is-better")
    before = app.headline("leaders")
    app.open("segments").set("scaler", "robust").set("scaler", "standard")
    assert app.open("rankings").headline("leaders") == before
    app.choose({"rankings.columns": [*app.desk.study(Memo()).numeric_features(), "Sales"]}).run()
    app.set("rankings.directions:Sales", "up").set("rankings.weights:Sales", 100)
    assert app.headline("leaders").startswith(visits(0).set_index("Name")["Sales"].idxmax())
    assert "Sales" in app.open("scalers").set("scalers.column", "Sales").headline("column")


def test_answers_table_and_recipe_are_one_fit_of_this_table_whichever_recipe_is_open(tmp_path):
    frame = visits(0)
    app = App().upload(frame).choose({"split": "time", "target": ""})
    ss.Recipe.fit(houses(), ["Area"]).save(tmp_path / "other.json")
    for saved in (None, tmp_path / "other.json"):
        if saved:
            app.upload(saved.read_bytes(), saved.name)
        recipe = ss.Recipe.load(app.open("answer").download("download-recipe.json"))
        earlier = frame[frame["Day"] < frame["Day"].sort_values().iloc[-24]]["Spend"]
        assert recipe.parameters["centre"]["Spend"] == pytest.approx(earlier.mean())
        np.testing.assert_allclose(
            app.downloaded_table("download-scaled")["Spend"], (frame["Spend"] - earlier.mean()) / earlier.std()
        )


def test_a_recipe_on_the_main_uploader_is_a_recipe_and_its_slide_is_headed_with_its_files(tmp_path):
    ss.Recipe.fit(houses(), ["Area"]).save(tmp_path / "r.json")
    app = App().upload((tmp_path / "r.json").read_bytes(), "spring.json").open("recipe")
    assert app.desk.source.sample == "penguins" and app.value("recipe.source") == "upload"
    app.upload(houses().assign(Area=lambda rows: rows["Area"] + 2_000), "june.csv", "upload-batch").click("add-drift")
    document = app.open("briefing").download("download-briefing.html").decode()
    assert "june.csv, checked against spring.json" in document and "enguin" not in document


def test_a_settings_file_on_the_main_uploader_is_loaded():
    saved = App().upload(houses()).set("target", "Noise").download("download-settings.json")
    app = App().upload(houses()).upload(saved, "anything.txt")
    assert (len(app.desk.source.table.frame), app.value("target")) == (200, "Noise")


@pytest.mark.slow
def test_dropped_rows_are_gone_from_every_page_and_download():
    frame = visits(0, 60)
    whole = len(frame.dropna())
    app = App().upload(frame).set("missing", "drop").choose({"models.scalers": ["standard"]})
    downloads = {
        "shape": "prepared",
        "scalers": "standard",
        "segments": "segments",
        "rankings": "ranking",
        "answer": "scaled",
    }
    for page, name in downloads.items():
        assert f"{whole} of 60 " in app.open(page).text and len(app.downloaded_table(f"download-{name}")) == whole < 60


def test_a_stand_in_that_is_treated_as_missing_is_blank_in_every_download():
    frame = houses().assign(Ozone=[-200.0] * 30 + list(np.linspace(5, 90, 170).round(1)))
    app = App().upload(frame).set("features", ["Area", "Noise"])
    for page, name in {"shape": "prepared", "scalers": "standard", "segments": "segments"}.items():
        assert (
            app.open(page).downloaded_table(f"download-{name}")["Ozone"].equals(frame["Ozone"].mask(frame["Ozone"] < 0))
        )


@pytest.mark.slow
def test_a_column_that_was_left_out_by_default_is_named_wherever_the_result_goes(tmp_path, capsys):
    frame = houses(40).drop(columns="Price").assign(hours=np.arange(40) % 17 + 1.5)
    frame.assign(price=30 * frame["hours"] + 50).to_csv(tmp_path / "jobs.csv", index=False)
    assert main(["answer", str(tmp_path / "jobs.csv"), "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    (left_out,) = answer["left_out"]
    assert left_out["columns"] == ["hours"]
    assert left_out["message"] in next(own["sentence"] for own in answer["checks"] if own["question"] == "coefficients")
    app = (
        App()
        .upload((tmp_path / "jobs.csv").read_bytes())
        .choose({"features": ["Area"], "models.scalers": ["standard"]})
    )
    assert left_out["message"] in app.open("neighbours").text and left_out["message"] in first_slide(app)


@pytest.mark.slow
def test_a_link_holds_eight_slides_and_says_when_it_cannot_hold_the_work(monkeypatch):
    app = App({"sample": "hotel"}).open("neighbours")
    for k in range(2, 10):
        app.set("neighbours.k", k).click("add-neighbours")
    assert App(app.query).desk.work.settings == app.desk.work.settings and "save a project" not in app.text
    monkeypatch.setattr("samescale.keeping.links._LONGEST", 300)
    assert "save a project" in app.click("add-row").text and app.query["neighbours.k"] == "9"
