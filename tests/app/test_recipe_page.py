import pandas as pd
import pytest

import samescale as ss
from samescale.recipe.applying import apply_contents
from samescale.recipe.page.view import RecipeView
from samescale.study.source import Upload
from samescale.study.study import Study
from tests.app.driver import App
from tests.assertions import assert_states, note, numbers
from tests.recipe.cases import wide_table
from tests.support import sample


def test_the_hotels_next_month_shows_its_promotion():
    app = App().set("sample", "hotel").open("recipe")
    old, new = (sample(name)["Nightly rate"].median() for name in ("hotel", "hotel_next_month"))
    assert app.numbers("drift") == [round(old), round(new)] and note(app, "shifted").column == "Nightly rate"
    kept, training, refitted = app.numbers("refit")
    assert abs(refitted - training) < abs(kept - training) / 2
    app.set("recipe.segments", True).set("recipe.equation", True)
    assert {"Segment", "Chance that Cancelled is Yes"} <= set(app.sections["applied"]["exhibit"].header)
    assert app.set("recipe.batch", "test").set("recipe.training", True).numbers("drift") == [240]
    assert 960 in app.numbers("keep") and not app.codes & {"shifted", "out-of-range", "more-gaps"}


def test_a_saved_recipe_meets_an_uploaded_batch_and_outlives_a_page_switch(tmp_path):
    ss.Recipe.fit(sample("shop"), ["Spend", "Orders"]).save(tmp_path / "r.json")
    app = App().open("recipe").set("recipe.source", "upload").set("recipe.batch", "upload")
    assert "not-a-recipe" in app.upload(b"a,b", "r.json", "upload-recipe").codes
    app.upload((tmp_path / "r.json").read_bytes(), "r.json", "upload-recipe")
    assert "missing-columns" in app.upload(sample("shop")[["Spend"]], key="upload-batch").codes
    app.upload(sample("shop").eval("Spend = Spend * 100"), key="upload-batch")
    assert note(app.open("data").open("recipe").tab("drift"), "units-changed").column == "Spend"
    assert "other-scaling" in app.set("recipe.inverse", True).codes
    app.upload(ss.Recipe.load(tmp_path / "r.json").apply(sample("shop")), key="upload-batch")
    assert app.numbers("applied")[0] == 600 and "other-scaling" not in app.codes


@pytest.mark.parametrize("batch", ["test", "upload"])
def test_the_download_keeps_other_columns_as_written(batch):
    file = Upload("in.csv", ("x,version\n" + "".join(f"{n}.5,{n}.10\n" for n in range(40))).encode())
    settings = {"features": ["x"], "recipe.batch": batch}
    job = RecipeView(Study(file.read(), settings, files={"batch": file})).batch()
    found = job.output(apply_contents(job.contents, job.rows))
    assert found["version"].tolist() == [f"{x:.0f}.10" for x in job.rows["x"] - 0.5]


def test_an_export_that_cannot_be_made_says_why():
    app = App().open("neighbours").set("scaler", "quantile-normal").open("recipe").set("recipe.export", "sql")
    assert_states(note(app, "not-expressible"), "“quantile-normal”")


def test_the_workbook_is_offered_with_its_limit_and_only_if_it_can_be_built(tmp_path):
    app = App().open("recipe").set("recipe.export", "excel")
    assert 500 in numbers(app.text)
    ss.Recipe.fit(wide_table(), segments=2).save(tmp_path / "r.json")
    app.set("recipe.source", "upload").upload((tmp_path / "r.json").read_bytes(), "r.json", "upload-recipe")
    assert_states(note(app, "too-large"), 8_192)
    assert "download-recipe.xlsx" not in [button.key for button in app.at.button]


def test_code_too_long_to_show_is_not_shown_in_part():
    app = App().upload(wide_table()).open("recipe").set("recipe.fill-keep", True).set("recipe.export", "sql")
    assert len(app.download("download-scale.sql")) > 50_000 and not app.at.code


def test_a_missing_recipe_is_asked_for_once():
    assert [note.code for note in App().open("recipe").set("recipe.source", "upload").notes] == ["no-recipe"]


def test_the_bar_names_the_open_table_only_while_it_is_in_use():
    app = App().open("recipe").set("recipe.source", "upload")
    assert 344 not in numbers(app.text) and 344 in numbers(app.set("recipe.batch", "test").text)


@pytest.mark.slow
def test_a_split_by_dates_is_cut_on_a_day_that_a_link_carries_and_models_offers_no_cut():
    app = App().set("sample", "hotel").open("recipe").set("recipe.batch", "test").set("split", "time")
    booked = pd.to_datetime(sample("hotel")[app.value("split.time")])
    day = str(booked.median().date())
    assert (booked < day).sum() in app.set("split.start", day).numbers("keep")
    assert App(app.query).open("recipe").headline("keep") == app.headline("keep")
    assert not app.open("models").at.slider and "split.start" not in [box.key for box in app.at.selectbox]


def test_a_batch_that_would_lose_a_row_is_asked_about_each_time():
    rows = sample("shop")[["Spend", "Orders"]].to_csv(index=False)
    app = App().upload(rows.encode()).open("recipe").set("recipe.batch", "upload")
    assert "not-read-whole" in app.upload(f"{rows}1,2,3\n".encode(), key="upload-batch").codes
    assert "applied" not in app.sections
    assert app.click("regardless-drift").numbers("applied")[0] == 600 and "not-read-whole" not in app.codes
    assert "not-read-whole" in app.upload(f"{rows}4,5,6\n".encode(), key="upload-batch").codes


def test_a_scaled_batch_is_not_offered_scaled_again():
    app = App().upload(sample("shop")[["Spend", "Orders"]]).open("recipe").set("recipe.batch", "upload")
    app.upload(ss.Recipe.fit(sample("shop"), ["Spend", "Orders"]).apply(sample("shop")), key="upload-batch")
    assert "already-scaled" in app.codes and "download-batch" not in [button.key for button in app.at.button]


def test_an_upload_with_the_same_columns_can_be_the_next_period_which_keeps_the_names():
    may = sample("shop")
    june = may.assign(Spend=may["Spend"].mask(may.index < 3, 9_000))
    app = App().upload(may).open("segments").set("segments.k", 4).set("entry.Segment 1", "Quiet")
    app.upload(june, "june.csv", answer="next-period")
    assert app.desk.source.title == "upload.csv"
    moves = app.open("recipe").downloaded_table("download-moves")
    assert moves.index[moves["Moved"].notna()].tolist() == [0, 1, 2] and "Quiet" in set(moves["Segment after"])
    assert app.numbers("changed")[:2] == [3, 600]
    assert app.upload(june[:50], "july.csv").desk.source.title == "july.csv"


def test_without_a_batch_the_page_leads_with_the_recipe():
    assert list(App().open("recipe").sections) == ["keep"]
