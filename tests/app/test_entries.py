"""What is typed is taken or refused aloud, and a control changes only what it names."""

import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.questions.guide.sections import MISTAKES
from tests.app.driver import App
from tests.assertions import note, numbers
from tests.support import houses, random_table


def settings(app):
    return app.desk.work.settings


def test_typed_numbers_follow_the_files_own_decimal_mark():
    european = houses().to_csv(index=False, sep=";", decimal=",").encode()
    for data, area in ((houses(), 1.25), (european, 1250)):
        app = (
            App().upload(data).open("segments").set("segments.typed:Area", "1.250").set("segments.typed:Noise", "72,5")
        )
        assert settings(app)["segments.typed"] == {"Area": area, "Noise": 72.5}


@pytest.mark.parametrize("typed", ["-2", "150", "two"])
def test_a_refused_weight_leaves_the_old_one_in_use_and_says_so(typed):
    app = (
        App()
        .upload(houses())
        .open("neighbours")
        .set("neighbours.weights:Area", 3)
        .set("neighbours.weights:Area", typed)
    )
    assert settings(app)["neighbours.weights"] == {"Area": 3}
    assert (
        app.codes & {"not-a-number", "out-of-limits"}
        and f"“{typed}”" in app.text
        and app.value("neighbours.weights:Area") == typed
    )
    assert settings(app.set("neighbours.weights:Area", ""))["neighbours.weights"] == {}


def test_the_numbers_taken_from_a_list_are_shown():
    app = App().open("calculator").set("calculator.pasting", True)
    assert "120; 135; 150" in app.set("calculator.list", "120,135,150").text
    assert not app.set("calculator.list", "70, 80,90, 60").headline("calculator")


def test_a_column_of_dollars_and_words_becomes_a_quantity_with_its_dollars():
    income = ["$52,000", "39000", "refused", "refused"] * 10
    app = App().upload(random_table(0, 40).assign(income=income)).set("role:income", "quantity")
    assert 20 in numbers(note(app, "unreadable-cells").message) and app.value("entry.income") == "$"
    recipe = ss.Recipe.load(
        app.set("target", "").set("features", ["income"]).open("recipe").download("download-recipe.json")
    )
    assert recipe.parameters.loc["income", "centre"] == 45_500
    assert np.sign(recipe.apply(pd.DataFrame({"income": income[:3]}))["income"]).fillna(0).tolist() == [1, -1, 0]


@pytest.mark.parametrize("page", ["neighbours", "segments"])
def test_a_typed_value_in_another_unit_is_questioned_with_the_right_one(page):
    app = App().upload(random_table(0).assign(income=np.arange(15, 135, 2))).set("target", "").open(page)
    if page == "neighbours":
        app.set("neighbours.typing", True)
    assert numbers(note(app.set(f"{page}.typed:income", 90_000), "far-outside").remedy) == [90]
    assert "far-outside" not in app.set(f"{page}.typed:income", 150).codes


def test_a_batch_stays_only_until_it_is_removed_or_another_table_is_opened():
    app = App().upload(houses()).open("recipe").set("recipe.batch", "upload").upload(houses(50), key="upload-batch")
    assert app.numbers("applied")[0] == 50
    assert not app.click("forget-batch").headline("drift")
    app.upload(houses(50), key="upload-batch").upload(houses(90)).open("recipe")
    assert app.value("recipe.batch") == "upload" and not app.headline("drift")


@pytest.mark.slow
@pytest.mark.parametrize("mistake", MISTAKES)
def test_show_me_changes_none_of_the_analysts_choices(mistake):
    app = App().open("scalers").set("scalers.log", "log").open("recipe").set("scaler", "robust")
    before = app.download("download-recipe.json"), dict(settings(app))
    app.open("guide").click(f"show-{mistake}").open("recipe")
    assert (app.download("download-recipe.json"), settings(app)) == before


def test_a_split_leaves_the_features_alone():
    app = App().upload(houses()).open("leakage")
    before = app.value("features")
    assert app.set("split", "time").value("features") == before
    assert app.value("split.time") in before


def test_the_calculators_sd_is_its_own():
    app = App().open("calculator").set("calculator.pasting", True).set("calculator.ddof", 0)
    assert app.open("scalers").value("ddof") == 1


def test_choices_per_column_go_with_their_table():
    app = App().set("sample", "shop").open("scalers").click("adopt").upload(random_table(0)).open("scalers")
    assert app.value("scalers.methods") == ["minmax", "standard", "robust"]
    assert app.open("neighbours").value("scaler") == "standard"


def test_the_box_shows_the_model_in_use():
    frame = random_table(0).assign(label=lambda table: np.where(table["visits"] > 5, "Yes", "No"))
    app = App().upload(frame).open("coefficients")
    assert app.value("coefficients.model") == "ridge"
    assert app.set("features", ["bell"]).value("coefficients.model") == "logistic"


@pytest.mark.slow
def test_a_table_of_categories_gets_the_leak_checks_that_apply():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({name: draw.choice(list("abcd"), 200) for name in ("plan", "town", "channel")})
    app = App().upload(frame.assign(churn=draw.choice(["Yes", "No"], 200)))
    assert all(not app.at.error for _ in app.every_page())
    assert app.open("leakage").set("leakage.mine.selection", "all").headline("leak")
    table = app.downloaded_table("audit.shortcuts").query("metric != 'AUC'").set_index("leak")
    assert list(table.index[table["gap"].notna()].sort_values()) == ["selection", "target-encoding"]


@pytest.mark.slow
def test_the_start_day_moves_the_score_beside_it():
    app = App({"sample": "hotel", "split": "time"}).open("leakage")
    scores = [app.set("split.start", day).headline("leak") for day in ("2025-04-01", "2025-09-01")]
    assert scores[0] != scores[1]


def test_an_upload_comes_back_with_its_settings_after_a_look_at_a_sample():
    app = App().upload(houses(), "houses.csv").set("target", "Noise").set("sample", "wine").set("sample", "shop")
    assert app.click("back-to-0").value("target") == "Noise"
    assert app.desk.source.title == "houses.csv"
    assert "back-to-0" not in [button.key for button in app.at.button]
