"""Adding, changing and removing steps with the menus."""

import pytest

import samescale as ss
from samescale.briefing.contents import compose, worked_out
from samescale.briefing.outline import planned_slides
from samescale.questions.shape.menus import OPERATION_LABELS
from samescale.study.memo import Memo
from samescale.study.study import Study
from tests.app.driver import App
from tests.assertions import numbers
from tests.recipe.step_cases import assert_agrees, by_duckdb, by_script
from tests.support import sample


def rows(app):
    return len(app.at.dataframe[0].value)


def test_keep_rows_then_edit_reorder_and_remove():
    mass = sample("penguins")["Body mass"]
    app = App().open("shape").set("step.column", "Body mass").set("step.value:Body mass", "4,000").click("add-step")
    assert rows(app) == (mass >= 4_000).sum()
    app.click("edit-step-0").set("step.test", "<").click("add-step")
    assert rows(app) == (mass < 4_000).sum()
    assert f"{rows(app)} of 344" in app.open("neighbours").text
    app.open("shape").set("step.kind", "calculate").click("add-step").click("arrow_upward-step-1")
    assert [step["kind"] for step in app.desk.work.settings["steps"]] == ["calculate", "keep"]
    assert rows(app.click("close-step-1")) == 344
    assert rows(app.click("undo-step")) == (mass < 4_000).sum()


@pytest.mark.parametrize(("typed", "code"), [("99999", "no-rows-kept"), ("heavy", "not-a-number")])
def test_a_step_that_cannot_be_taken_is_not_added(typed, code):
    app = App().open("shape").set("step.column", "Body mass").set("step.value:Body mass", typed).click("add-step")
    assert code in app.codes and rows(app) == 344


@pytest.mark.slow
@pytest.mark.parametrize("operation", OPERATION_LABELS)
def test_every_calculation_has_a_default_that_works_and_can_be_edited(operation):
    table = "penguins" if operation in ("sum", "difference") else "hotel"  # whose first two columns share a unit
    app = App({"sample": table}).open("shape").set("step.kind", "calculate").set("step.operation", operation)
    if operation in ("days between", "hour"):  # the sample has one date, with no time
        assert "nothing-to-choose" in app.codes
        return
    saved = app.click("add-step").desk.work.settings["steps"]
    assert app.click("edit-step-0").click("add-step").desk.work.settings["steps"] == saved


def test_order_lines_go_to_named_segments_and_a_recipe_that_replays_them():
    app = App({"sample": "order_lines"}).open("shape").click("take-offer-0")
    assert rows(app) == sample("order_lines")["Customer"].nunique()
    assert App(app.query).value("features") == ["Frequency", "Spend", "Recency"]
    app.open("segments").set("entry.Segment 1", "Lapsed").open("recipe")
    recipe = ss.Recipe.load(app.download("download-recipe.json"))
    raw = sample("order_lines_next_year")
    assert "Lapsed" in set(recipe.apply(raw)["Segment"])
    for found in (by_script(recipe, raw), by_duckdb(recipe, raw), app.downloaded_table("download-batch")):
        assert_agrees(found, recipe, raw)


@pytest.mark.slow
def test_every_page_works_with_every_kind_of_step():
    app = App({"sample": "hotel"}).open("shape").click("add-step")
    app.set("step.kind", "calculate").set("step.operation", "cycle").click("add-step")
    app.set("step.kind", "within").set("step.group", "Repeat guest").click("add-step")
    assert app.headline("groups") and app.valid_charts()
    for page in app.every_page():
        assert not app.at.error and not app.at.info, page
    study = Study(app.desk.source, app.desk.work.settings)
    assert all(worked_out(slide, study).brief for slide in planned_slides(study))
    assert len(study.dataset()) in numbers(compose(study).source)


def test_an_extreme_row_is_left_out_from_the_scalers_page():
    app = App({"sample": "houses"}).open("scalers").click("leave-row-0")
    second = sample("houses")["Lot size"].nlargest(2).iloc[1]
    assert app.open("shape").at.dataframe[0].value["Lot size"].max() == second


def test_an_extreme_value_is_blanked_from_the_scalers_page():
    app = App({"sample": "houses"}).open("scalers").click("blank-0")
    sizes = app.open("shape").at.dataframe[0].value["Lot size"]
    assert (len(sizes), sizes.isna().sum(), sizes.max()) == (480, 1, sample("houses")["Lot size"].nlargest(2).iloc[1])


def test_a_name_that_was_not_typed_follows_the_formula_and_the_form_closes_once_a_step_is_added():
    app = App({"sample": "hotel"}).open("shape").set("step.kind", "calculate").set("step.first", "Nightly rate")
    app.set("step.second", "Nights").click("add-step")
    assert not [button for button in app.at.button if button.key.startswith("add-step")]
    app.click("edit-step-0").set("step.second", "Lead time").click("add-step")
    assert [step["name"] for step in app.desk.work.settings["steps"]] == ["Nightly rate per Lead time"]


def test_a_roll_up_carries_a_name_and_a_profit_that_describe_and_do_not_become_features():
    lines = sample("order_lines")
    lines = lines.assign(Name="Firm " + lines["Customer"].str[::-1] + " Ltd", Profit=lines["Amount"] / 4 - 3)
    study = App().upload(lines).open("shape").click("take-offer-0").desk.study(Memo())
    assert study.dataset().label(0) == "Firm 100C Ltd"
    assert set(study.plan().features) == {"Recency", "Frequency", "Spend"}
    assert study.rows()["Profit"].sum() == pytest.approx(lines["Profit"].sum())
