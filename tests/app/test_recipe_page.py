import pandas as pd
import pytest

import samescale as ss
from samescale.recipe.applying import apply_contents
from samescale.recipe.view import RecipeView
from samescale.study.source import Upload
from samescale.study.study import Study
from tests.app.driver import App
from tests.recipe.cases import wide_table
from tests.support import sample


def test_the_hotels_next_month_shows_its_promotion():
    app = App().set("sample", "hotel").open("recipe")
    old, new = (sample(name)["Nightly rate"].median() for name in ("hotel", "hotel_next_month"))
    assert app.headline("drift") == f"Nightly rate has shifted: its median went from ${old:.0f} to ${new:.0f}."
    assert "hide the change" in app.headline("refit")
    app.set("recipe.segments", True).set("recipe.equation", True)
    assert "with a segment and a prediction" in app.headline("applied")
    assert "no detectable drift" in app.set("recipe.batch", "test").set("recipe.training", True).headline("drift")
    assert "960 training rows" in app.text


def test_a_saved_recipe_meets_an_uploaded_batch_and_outlives_a_page_switch(tmp_path):
    ss.Recipe.fit(sample("shop"), ["Spend", "Orders"]).save(tmp_path / "r.json")
    app = App().open("recipe").set("recipe.source", "upload").set("recipe.batch", "upload")
    assert "not a Samescale recipe" in app.upload(b"a,b", "r.json", "upload-recipe").text
    app.upload((tmp_path / "r.json").read_bytes(), "r.json", "upload-recipe")
    assert "lacks 1 column" in app.upload(sample("shop")[["Spend"]], key="upload-batch").text
    app.upload(sample("shop").eval("Spend = Spend * 100"), key="upload-batch")
    assert "Spend has likely changed units" in app.open("data").open("recipe").headline("drift")
    assert "may not have been scaled" in app.set("recipe.inverse", True).headline("drift")
    app.upload(ss.Recipe.load(tmp_path / "r.json").apply(sample("shop")), key="upload-batch")
    assert "600 rows converted back" in app.headline("drift")


@pytest.mark.parametrize("batch", ["test", "upload"])
def test_the_download_keeps_other_columns_as_written(batch):
    file = Upload("in.csv", ("x,version\n" + "".join(f"{n}.5,{n}.10\n" for n in range(40))).encode())
    settings = {"features": ["x"], "recipe.batch": batch}
    job = RecipeView(Study(file.read(), settings, files={"batch": file})).batch()
    found = job.output(apply_contents(job.contents, job.rows))
    assert found["version"].tolist() == [f"{x:.0f}.10" for x in job.rows["x"] - 0.5]


def test_an_export_that_cannot_be_made_says_why():
    app = App().open("neighbours").set("scaler", "quantile-normal").open("recipe").set("recipe.export", "sql")
    assert "SQL cannot express the method “quantile-normal”" in app.text


def test_the_workbook_is_offered_with_its_limit_and_only_if_it_can_be_built(tmp_path):
    app = App().open("recipe").set("recipe.export", "excel")
    assert "up to 500 rows" in app.text
    ss.Recipe.fit(wide_table(), segments=2).save(tmp_path / "r.json")
    app.set("recipe.source", "upload").upload((tmp_path / "r.json").read_bytes(), "r.json", "upload-recipe")
    assert "8,192 characters" in app.text
    assert "Download the workbook" not in [button.proto.label for button in app.at.get("download_button")]


def test_code_too_long_to_show_is_not_shown_in_part():
    app = App().upload(wide_table()).open("recipe").set("recipe.fill-keep", True).set("recipe.export", "sql")
    assert "too long to show here" in app.text and not app.at.code


def test_a_missing_recipe_is_asked_for_once():
    assert App().open("recipe").set("recipe.source", "upload").text.count("No recipe is uploaded") == 1


def test_the_bar_names_the_open_table_only_while_it_is_in_use():
    app = App().open("recipe").set("recipe.source", "upload")
    assert "344 rows" not in app.text and "344 rows" in app.set("recipe.batch", "test").text


def test_a_split_by_dates_is_cut_on_a_day_that_a_link_carries_and_models_offers_no_cut():
    app = App().set("sample", "hotel").open("recipe").set("recipe.batch", "test").set("split", "time")
    booked = pd.to_datetime(sample("hotel")[app.value("split.time")])
    day = str(booked.median().date())
    assert f"the {(booked < day).sum()} rows before" in app.set("split.start", day).headline("keep")
    assert App(app.query).open("recipe").headline("keep") == app.headline("keep")
    assert not app.open("models").at.slider and "split.start" not in [box.key for box in app.at.selectbox]


def test_a_refused_file_is_not_said_to_be_in_use():
    app = App().set("sample", "shop").open("recipe").set("recipe.batch", "upload")
    assert "Not in use: b.csv" in app.upload(sample("shop")[["Spend"]], "b.csv", "upload-batch").text
    assert "In use: c.csv" in app.upload(sample("shop"), "c.csv", "upload-batch").text
    assert "Not in use: r.json" in app.set("recipe.source", "upload").upload(b"a,b", "r.json", "upload-recipe").text
