"""What is downloaded is what is shown."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import samescale as ss
from samescale.preparing.marks import FILLED
from samescale.recipe.format import from_json
from samescale.recipe.page.sections import logs_taken
from tests.app.driver import App
from tests.support import as_written, houses, sample

CELLS = {
    "Refund": ["-", "$3.00", "$1,200.50"],
    "Due": ["TBD", "NA", "7"],
    "Day": ["03/04/2025", "25/04/2025", "26/04/2025"],
}


def export():
    frame = pd.DataFrame({name: cells * 10 for name, cells in CELLS.items()})
    frame["Size"] = [f"{n * n % 31}.50" for n in range(30)]
    frame["Weight"] = [str(n * 7 % 30 * 100) for n in range(30)]
    return frame.assign(Note=["=1+1", "-low", " padded "] * 10).to_csv().encode()


@pytest.mark.parametrize(
    ("page", "key", "changed"),
    [
        ("scalers", "download-standard", "Size"),
        ("segments", "download-segments", None),
        ("recipe", "download-batch", "Size"),
        ("neighbours", "row.raw", None),
        ("segments", "segments.movers", None),
    ],
)
def test_cells_that_were_not_scaled_come_out_as_they_went_in(page, key, changed):
    features = ["Size"] if key != "segments.movers" else ["Size", "Weight"]
    app = App().upload(export()).set("features", features).choose({"recipe.batch": "test"}).open(page)
    header, *rows = as_written(export())
    found_header, *found = as_written(app.download(key))
    start = found_header.index("")
    assert found and found_header[start : start + len(header)] == header
    for row in found:
        written = dict(zip(header, row[start:], strict=False))
        expected = dict(zip(header, rows[int(written[""])], strict=True))
        expected["Note"] = expected["Note"].replace("=", "'=")
        assert {**written, changed: ""} == {**expected, changed: ""}


@pytest.mark.parametrize("training", [False, True])
def test_one_fit_is_behind_the_page_the_recipe_and_every_download(training):
    app = App().upload(houses()).open("recipe").set("recipe.batch", "test")
    if training:
        app.set("recipe.training", True)
    test_rows = app.download("download-batch")
    recipe = ss.Recipe.load(app.download("download-recipe.json"))
    assert (recipe.parameters.loc["Area", "centre"] == pytest.approx(houses()["Area"].mean())) != training

    app.set("recipe.batch", "upload").upload(houses()[:30], key="upload-batch")
    assert ss.Recipe.load(app.download("download-recipe.json")) == recipe
    assert_allclose(app.downloaded_table("download-batch")["Area"], recipe.apply(houses()[:30])["Area"])

    app.upload(test_rows, key="upload-batch").set("recipe.inverse", True)
    back = app.downloaded_table("download-batch")
    assert len(back.merge(houses(), on=list(houses()))) == len(back) == 40


def test_a_table_scaled_on_all_rows_is_not_quietly_converted_back_by_a_training_fit():
    app = App().upload(houses(40)).open("scalers")
    scaled = app.download("download-standard")
    app.open("recipe").set("recipe.batch", "upload").upload(scaled, key="upload-batch").set("recipe.inverse", True)
    assert "other-scaling" not in app.codes
    assert "other-scaling" in app.set("recipe.training", True).tab("applied").codes


@pytest.mark.parametrize("adopt", [False, True])
def test_words_and_formulas_about_a_log_come_from_the_stored_recipe(adopt):
    app = App({"sample": "penguins", "briefing.findings": '["spreads"]'}).open("scalers").set("scalers.log", "log")
    if adopt:
        app.click("adopt")
    stored = json.loads(app.open("recipe").download("download-recipe.json"))
    logged = any(column["log"] for column in stored["columns"])
    assert logged != adopt
    assert ("ln(x)" in app.text) == logged == bool(logs_taken(from_json(json.dumps(stored).encode())))
    assert (b"ln(x)" in app.open("briefing").download("download-briefing.html")) == logged


def test_each_error_in_the_coefficients_download_says_which_it_is():
    frame = houses()
    app = App().upload(frame).open("coefficients")
    table = app.downloaded_table("terms.coefficients").set_index("term").drop("(intercept)")
    model = sm.OLS(frame["Price"], sm.add_constant(frame[table.index]))
    robust = model.fit(cov_type="HC3", use_t=True)
    assert_allclose(table["std_error_classical"], model.fit().bse[table.index])
    assert_allclose(table["std_error_hc3"], robust.bse[table.index])
    assert_allclose(table[["low_95_hc3", "high_95_hc3"]], robust.conf_int().loc[table.index])
    assert not {"std_error", "low", "high"} & set(table)


@pytest.mark.parametrize("typing", [False, True])
def test_the_neighbours_download_is_in_the_units_of_its_distances(typing):
    app = App().upload(houses()).open("neighbours").set("neighbours.typing", typing)
    table = app.set("neighbours.units", "Noise").set("neighbours.factor", 1000.0).downloaded_table("row.raw")
    values = table[["Area", "Year built", "Noise × 1,000"]].to_numpy()
    assert_allclose(table["distance"], np.linalg.norm(values - values[0], axis=1))


@pytest.mark.parametrize("fill", [False, True])
@pytest.mark.parametrize("segments", [False, True])
def test_a_gap_stays_a_gap_or_is_marked_and_never_comes_back_as_a_reading(fill, segments):
    penguins = sample("penguins")
    gaps = penguins["Body mass"].isna()
    app = App().open("recipe").set("recipe.segments", segments).set("recipe.fill-keep", fill)
    app.set("recipe.batch", "upload").upload(penguins, key="upload-batch")
    scaled, table = app.download("download-batch"), app.downloaded_table("download-batch")
    assert table["Body mass"].isna().tolist() == (gaps & (not fill)).tolist()
    assert (FILLED in table) == (fill or segments) and ("(filled)" in app.text) == fill
    if FILLED in table:
        assert table[FILLED].notna().equals(gaps)
    app.upload(scaled, key="upload-batch").set("recipe.inverse", True)
    assert app.downloaded_table("download-batch")["Body mass"].equals(penguins["Body mass"])


def test_the_scalers_download_fills_gaps_only_on_request():
    app, gaps = App().open("scalers"), sample("penguins")["Body mass"].isna()
    assert app.downloaded_table("download-robust")["Body mass"].isna().equals(gaps)
    filled = app.set("scalers.fill", True).downloaded_table("download-robust")
    assert filled["Body mass"][gaps].tolist() == [0, 0] and filled[FILLED].notna().equals(gaps)
