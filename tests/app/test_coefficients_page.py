import pytest

from tests.app.driver import App
from tests.assertions import numbers
from tests.questions.coefficients.tables import spenders
from tests.support import stores, subscribers


@pytest.mark.slow
def test_a_panel_gets_clustered_intervals_everywhere_and_the_matching_split():
    app = App().upload(stores(0)).set("target", "y").open("coefficients")
    assert app.headline("terms").startswith("Within the same Store")
    app.set("coefficients.columns", ["x", "z"])
    assert numbers(app.sections["terms"]["allowance"].text)[0] == 40
    clustered = app.downloaded_table("terms.coefficients").set_index("term").loc["x"]
    plain = (
        app.set("coefficients.rows", "independent").downloaded_table("terms.coefficients").set_index("term").loc["x"]
    )
    assert clustered["std_error_clustered"] > 1.5 * plain["std_error_hc3"] and "dependence-ignored" in app.codes
    assert "dependent-rows" in app.open("models").codes
    assert (app.click("matching-split").open("models").value("split"), app.value("split.group")) == ("group", "Store")
    assert "dependent-rows" not in app.codes


def test_a_step_outlasts_a_change_of_scaler_and_odds_are_a_click_away():
    app = (
        App()
        .upload(subscribers())
        .open("coefficients")
        .set("coefficients.focus", "tenure")
        .set("coefficients.step.tenure", 24)
    )
    said = app.headline("terms")
    assert 24 in numbers(said) and app.set("scaler", "minmax").headline("terms") == said
    ratio = app.downloaded_table("terms.coefficients").set_index("term").loc["tenure", "odds_ratio"] ** 24
    assert app.set("coefficients.odds", True).numbers("terms")[0] == pytest.approx(100 * (1 - ratio), abs=0.5)


def test_categories_that_are_added_here_stay_off_the_other_pages():
    app = App().upload(subscribers()).open("coefficients")
    assert app.value("coefficients.columns") == ["tenure", "fee", "plan"]
    app.set("coefficients.columns", ["tenure", "plan"])
    assert app.value("coefficients.columns") == ["tenure", "plan"] and app.open("data").value("features") == ["tenure"]


def test_another_starting_row_drops_the_changes():
    app = App().upload(subscribers()).open("coefficients").set("coefficients.focus", "tenure")
    app.set("coefficients.changed:fee", 200)
    assert "outside-range" in app.codes and app.valid_charts() == 1
    assert "exhibit" not in app.set("coefficients.start", "Row 3").sections["what-if"]


def test_a_column_that_is_left_out_comes_in_with_one_click():
    app = App().upload(spenders(blank=0.45)).set("target", "spend").open("coefficients")
    assert app.value("coefficients.columns") == ["age"]
    assert app.click("bring-in-income").value("coefficients.columns") == ["age", "income"]


def test_row_weights_that_cannot_be_used_can_be_taken_off_again():
    app = App().upload(stores(0)).set("target", "y").open("coefficients").set("coefficients.weights", "x")
    assert "bad-row-weights" in app.codes and app.set("coefficients.weights", "").headline("terms")
