import numpy as np
import pandas as pd
import pytest

from pages._ui import samples
from samescale.scaling.methods import METHODS
from tests.app.driver import App
from tests.support import AWKWARD_NAMES, awkward_table, random_table, sample, workbook

PANELS = {
    "data": ["spreads"],
    "scalers": ["column", "advice", "whatif", "columns"],
    "neighbours": ["row", "table", "score"],
    "leakage": ["values", "leak"],
    "coefficients": ["terms", "equation"],
    "models": ["why"],
    "segments": ["segments", "cards", "k", "new", "index"],
    "recipe": ["drift", "applied", "keep"],
    "briefing": [],
    "calculator": ["calculator"],
    "guide": [],
}


@pytest.fixture
def app():
    return App()


@pytest.mark.parametrize("name", samples.catalogue())
def test_every_page_answers_on_every_sample(app, name):
    app.set("sample", name)
    for page in app.every_page():
        assert all(app.headline(panel) for panel in PANELS[page])
        assert not app.at.error


def test_every_page_answers_on_an_upload_with_valid_charts(app):
    app.upload(sample("wine").rename(columns={"Cultivar": "Class"}))
    for page in app.every_page():
        assert all(app.headline(panel) for panel in PANELS[page])
        assert app.valid_charts() or page in ("briefing", "calculator", "guide")


def test_names_and_values_never_reach_markdown(app):
    app.upload(awkward_table())
    for _ in app.every_page():
        kinds = ("markdown", "caption", "info", "warning", "error", "title", "header")
        interpreted = [element.value for kind in kinds for element in app.at.get(kind)]
        interpreted += [element.label for element in app.at.main if isinstance(getattr(element, "label", 0), str)]
        assert not [text for text in interpreted if any(name in text for name in [*AWKWARD_NAMES, "**up**", "$do$wn"])]
    assert all(name in app.open("coefficients").text for name in AWKWARD_NAMES)


def test_choices_hold_across_pages(app):
    app.set("features", ["Bill depth", "Flipper length"]).set("target", "Body mass").set("missing", "drop")
    app.open("neighbours").set("neighbours.k", 3).set("scaler", "robust")
    assert "2 rows of 344 left out" in app.text
    assert "more Body mass" in app.open("coefficients").headline("terms")
    assert app.value("scaler") == "robust"
    assert app.open("neighbours").value("neighbours.k") == 3
    assert app.open("data").value("features") == ["Bill depth", "Flipper length"]


def test_a_new_file_resets_only_what_no_longer_applies(app):
    app.set("features", ["Bill depth"]).set("missing", "drop").upload(random_table(0))
    assert [app.value(key) for key in ("features", "target", "missing")] == [["bell", "tail", "visits"], "", "drop"]
    assert app.set("target", "visits").upload(random_table(1)).value("target") == "visits"


def test_a_page_without_a_target_offers_one(app):
    app.upload(random_table(0))
    assert app.open("leakage").headline("values")
    assert "No target is chosen" in app.open("coefficients").text
    assert app.set("target-terms", "visits").headline("terms")


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (b"a,b\n", "no rows"), (b"a,b\n1,2\n", "only one row"), (b"a,b\nx,y\nz,w\n", "no numeric column")],
)
def test_a_bad_file_is_refused_and_the_table_stays(app, data, cause):
    before = app.upload(random_table(0)).headline("spreads")
    app.upload(data, "bad.csv")
    assert app.at.error
    assert cause in app.text
    assert app.headline("spreads") == before


@pytest.mark.parametrize(
    ("label", "cause"),
    [
        ("yes", "only one value"),
        ([1.5, 2.5] + [np.nan] * 58, "missing in 58 of 60 rows"),
        ([1.5, 2.5, 4, 1, 9, 3, 7] + [np.nan] * 53, "mostly missing"),
    ],
)
def test_an_awkward_target_is_named(app, label, cause):
    app.upload(random_table(0).assign(label=label)).set("target", "label")
    for page in app.every_page():
        assert cause in app.text or page != "coefficients"


def test_constant_blank_and_infinite_columns_are_named(app):
    app.upload(random_table(0).assign(fee=5, blank=np.nan, ratio=[np.inf, *range(2, 61)]))
    causes = "same in every row: “fee”", "“blank”", "“ratio” has 1 infinite value"
    for page in app.every_page():
        assert all(cause in app.text for cause in causes) or page != "data"


def test_a_wide_table_loads_and_only_least_squares_declines(app):
    app.upload(pd.DataFrame(np.random.default_rng(0).normal(size=(8, 30))).add_prefix("c")).set("target", "c0")
    assert all(app.open(page).headline(PANELS[page][0]) for page in ("scalers", "neighbours", "leakage"))
    assert "29 terms and only 8 rows" in app.open("coefficients").text
    assert app.set("coefficients.model", "ridge").headline("terms")


def test_a_dependent_column_is_left_out_in_one_click(app):
    frame = random_table(0)
    app.upload(frame.assign(double=2 * frame["bell"])).set("target", "visits").open("coefficients")
    assert "“double” can be calculated exactly from “bell”" in app.text
    assert app.click("leave-out-terms").headline("terms")


def test_the_leakage_examples_and_toggles(app):
    assert "to 2.18 instead of 4.5" in app.open("leakage").set("leakage.subject", "hours").headline("values")
    assert "inflates accuracy" in app.set("leakage.subject", "noise").headline("values")
    app.set("leakage.subject", "mine").set("leakage.mine.scaler", "training")
    assert "Every step is fitted on training rows alone" in app.headline("leak")


def test_a_leaky_setting_stays_on_its_page(app):
    before = app.set("target", "Species").open("neighbours").text
    app.open("leakage").set("leakage.mine.scaler", "test").set("leakage.fill", "all")
    assert app.open("neighbours").text == before


def test_other_units_leave_the_scaled_neighbours_alone(app):
    app.open("neighbours").set("neighbours.factor", 1000.0)
    assert "none of its scaled ones" in app.headline("row")
    assert "none of this row's raw" not in app.headline("row")


def test_a_stand_in_is_treated_as_missing_in_one_click(app):
    frame = random_table(0).assign(level=[-200] * 6 + list(range(54)))
    assert "-200 may stand for a missing value" in app.upload(frame).text
    assert "6 of 60 rows lack a feature" in app.click("stand-in-0").text
    assert "No row lacks a feature" in app.click("undo-overrides").text


def test_the_reading_is_listed_and_can_be_overridden(app):
    app.upload(b"Sales report\nday;amount\n01/02/2025;1,234\n03/04/2025;5,678\n05/06/2025;9\nTotal;15,912\n")
    assert all(phrase in app.text for phrase in ("Sales report", "Total | 15,912", "was read day first", "SD"))
    app.set("reading.open.date_order", "Month first").set("reading.open.decimal", "Point: 1,234.5")
    assert "dates, month first" in app.text
    assert "reads two ways" not in app.text


def test_an_override_can_open_a_refused_file(app):
    app.upload("a|b\n1|2\n3|5\n7|4\n".encode("utf-16-le"))
    assert app.at.error
    app.set("reading.retry.encoding", "UTF-16")
    assert not app.at.error
    assert "upload.csv: 3 rows" in app.text


def test_the_sheet_picker_starts_on_the_table(app):
    app.upload(
        workbook(Cover=[["Report"]], First=[["a", "b"], [1, 2], [3, 7]], Second=[["c"], [1], [5], [2]]), "a.xlsx"
    )
    assert app.value("reading.open.sheet") == "First"
    assert app.set("reading.open.sheet", "Second").value("features") == ["c"]


def test_the_advice_is_adopted_overridden_and_used_elsewhere(app):
    app.set("sample", "shop").open("scalers").click("adopt")
    assert "Doubling Spend" in app.open("coefficients").text
    app.open("scalers").set("per_column:Spend", "robust")
    for page in ("neighbours", "leakage", "coefficients"):
        assert app.open(page).value("scaler") == "per-column"
        assert "Robust: Spend." in app.text


# Pages ask only what a method can do, so one of each kind stands for the rest.
KINDS = {(m.family, m.changes_distances, m.needs_positive, m.uses_ranks, m.stretches): m.name for m in METHODS.values()}


@pytest.mark.parametrize("method", KINDS.values())
def test_each_page_uses_a_method_or_says_why_not(app, method):
    app.set("features", ["Bill depth", "Body mass"])
    assert app.open("scalers").set("scalers.methods", [method]).headline("column")
    app.at.session_state["settings"]["scaler"] = method
    for page in ("neighbours", "leakage", "coefficients", "segments"):
        assert app.open(page).headline(PANELS[page][0])
        assert (app.value("scaler") == method) != ("is not used here, because" in app.text)


def test_the_audit_finds_duplicates_and_one_click_drops_them_everywhere(app):
    table = random_table(0, 120).assign(label=np.random.default_rng(0).choice(["a", "b"], 120))
    app.upload(pd.concat([table] * 3)).open("leakage").click("start-audit")
    assert app.headline("audit").startswith("Leaving duplicates across the split would inflate")
    app.set("drop_duplicates-audit", True)
    assert "no row in use repeats another" in app.click("start-audit").text
    for page in ("scalers", "neighbours", "coefficients"):
        method = " ".join(
            text.value
            for box in app.open(page).at.main
            if getattr(box, "label", "") == "How this was computed"
            for text in box.text
        )
        assert "240 duplicate rows dropped" in method


def test_the_known_answers_can_be_typed_into_the_calculator(app):
    app.open("calculator")
    assert app.headline("calculator") == "36 scales to 0.5 (min-max), 0.75 (standard) and 0.8 (robust)."
    assert "30 + (−1.25) × 8  20 " in app.text
    app.set("calculator.pasting", True).set("calculator.list", "20 22 24 25 26 28 30 225").set(
        "calculator.Value to scale", 225.0
    )
    assert "1 (min-max), 2.47 (standard) and 39.9 (robust)" in app.headline("calculator")
    assert (
        "Standardised, Attendance ranks first; per unit, Study hours does"
        in app.set("calculator.task", "coefficients").text
    )
    assert "from Big basket to Frequent" in app.set("calculator.task", "distances").headline("calculator")
    app.set("calculator.measures:0:value", 120).set("calculator.measures:0:mean", "").set(
        "calculator.measures:1:value", 2
    )
    app.set("calculator.scaled", False)
    for place in range(3):
        app.click(f"calculator.points:{place}:remove")
    for place, point in enumerate([{"name": "B", "0": 126, "1": 8}, {"name": "C", "0": 90, "1": 3}], 3):
        app.click("calculator.points:add")
        for field, value in point.items():
            app.set(f"calculator.points:{place}:{field}", value)
    assert "from B to C" in app.open("guide").open("calculator").headline("calculator")
    assert all(distance in app.text for distance in ("= 8.49", "= 30 ", "= 3 ", "= 0.901"))


def test_the_guide_leads_to_the_mistake_on_the_loaded_table(app):
    app.set("sample", "wine").open("guide").click("show-range")
    assert "outside the training range" in app.headline("values")
    assert "None of" not in app.headline("values")


def test_the_grid_waits_for_its_button_and_is_then_remembered(app):
    assert not app.set("sample", "students").open("models").set("models.scalers", ["standard"]).headline("grid")
    said = app.click("start-models").headline("grid")
    assert "gradient descent would not converge" in said
    assert app.valid_charts()
    assert app.open("guide").open("models").headline("grid") == said
    for view, phrase in (("lasso", "A strict lasso keeps"), ("descent", "gradient descent")):
        assert phrase in app.set("models.view", view).headline("why")


def test_segment_names_and_weights(app):
    app.set("sample", "shop").open("segments").set("segments.k", 3).set("entry.Segment 1", "Quiet *ones*")
    assert "Quiet *ones*" in app.open("data").open("segments").headline("cards")
    assert "Quiet" in app.set("segments.k", 4).headline("cards")
    assert "Quiet" in app.set("segments.k", 3).headline("cards")
    assert "Weights multiply scaled values: Orders × 2." in app.set("segments.weights:Orders", 2).text
    before = app.headline("new")
    assert app.set("segments.typed:Spend", 6000).headline("new") != before
    assert "Spend down × 1" in app.set("segments.index.way:Spend", "down").text


def test_a_stand_in_is_pointed_to_from_every_page_until_it_is_dealt_with():
    frame = random_table(0)
    frame.loc[::7, "visits"] = -200

    def links():
        return [link.proto.label for link in app.open("scalers").at.get("page_link")]

    app = App().upload(frame)
    assert links() == ["1 warning about how the file was read"]
    app.open("data").at.button(key="stand-in-0").click().run()
    assert app.at.success[0].value == "-200 now counts as missing in 1 column."
    assert links() == []


def test_the_filling_control_is_offered_only_where_there_are_gaps():
    app = App().set("target", "Species").open("leakage")
    assert app.set("leakage.fill", "all").value("leakage.fill") == "all"
    assert "leakage.fill" not in [group.key for group in app.upload(random_table(0)).open("leakage").at.button_group]


def test_a_unit_typed_beside_the_coefficients_holds_on_other_pages():
    app = App().upload(random_table(0)).set("target", "visits").open("coefficients").set("entry.visits", " calls ")
    assert "calls" in app.text
    app.open("data").set("target", "").set("features", ["visits"])
    assert " calls, becomes" in app.open("scalers").headline("column")


def test_a_value_too_large_to_square_is_named_and_its_column_can_be_left_out(app):
    app.upload(random_table(0).assign(wild=[1e200, *range(59)]))
    assert all("“wild” has a value beyond" in app.open(page).text for page in ("data", "neighbours", "segments"))
    assert app.set("features-segments", ["bell", "visits"]).headline("segments")
