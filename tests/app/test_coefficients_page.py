import pytest

from tests.app.driver import App
from tests.assertions import numbers
from tests.support import stores, subscribers


def test_a_panel_gets_clustered_intervals_everywhere_and_the_matching_split():
    app = App().upload(stores(0)).set("target", "y").open("coefficients")
    assert numbers(app.sections["terms"]["allowance"].text)[0] == 40
    clustered = app.downloaded_table("terms.coefficients").set_index("term").loc["x"]
    plain = (
        app.set("coefficients.rows", "independent").downloaded_table("terms.coefficients").set_index("term").loc["x"]
    )
    assert clustered["std_error_clustered"] > 1.5 * plain["std_error_hc3"] and "dependence-ignored" in app.codes
    assert "dependent-rows" in app.open("leakage").codes
    assert (app.click("matching-split").open("models").value("split"), app.value("split.group")) == ("group", "Store")
    assert "dependent-rows" not in app.codes


def test_a_step_outlasts_a_change_of_scaler_and_odds_are_a_click_away():
    app = App().upload(subscribers()).open("coefficients").set("coefficients.step.tenure", 24)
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
    app = App().upload(subscribers()).open("coefficients").set("coefficients.changed:fee", 200)
    assert "outside-range" in app.codes and app.valid_charts() == 5
    assert "exhibit" not in app.set("coefficients.start", "Row 3").sections["what-if"]
