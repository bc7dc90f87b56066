import samescale as ss
from tests.app.driver import App
from tests.support import sample


def test_the_hotels_next_month_shows_its_promotion():
    app = App().set("sample", "hotel").open("recipe")
    old, new = (sample(name)["Nightly rate"].median() for name in ("hotel", "hotel_next_month"))
    assert app.headline("drift") == f"Nightly rate has shifted: its median went from ${old:.0f} to ${new:.0f}."
    assert "hide the change" in app.headline("refit")
    app.set("recipe.segments", True).set("recipe.equation", True)
    assert "with a segment and a prediction" in app.headline("applied")
    assert "no detectable drift" in app.set("recipe.batch", "test").headline("drift")
    assert "960 training rows" in app.text


def test_a_saved_recipe_meets_an_uploaded_batch_and_outlives_a_page_switch(tmp_path):
    ss.Recipe.fit(sample("shop"), ["Spend", "Orders"]).save(tmp_path / "r.json")
    app = App().open("recipe").set("recipe.source", "upload").set("recipe.batch", "upload")
    assert "not a Samescale recipe" in app.upload(b"a,b", "r.json", "upload-recipe").text
    app.upload((tmp_path / "r.json").read_bytes(), "r.json", "upload-recipe")
    assert "lacks 1 column" in app.upload(sample("shop")[["Spend"]], key="upload-batch").text
    app.upload(sample("shop").eval("Spend = Spend * 100"), key="upload-batch")
    assert "Spend has likely changed units" in app.open("data").open("recipe").headline("drift")
    assert "600 rows converted back" in app.set("recipe.inverse", True).headline("drift")


def test_an_export_that_cannot_be_made_says_why():
    app = App().open("neighbours").set("scaler", "quantile-normal").open("recipe").set("recipe.export", "sql")
    assert "SQL cannot express the method “quantile-normal”" in app.text
