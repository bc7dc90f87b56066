import re

import numpy as np
import pandas as pd
import pytest

from pages._ui.menu import PAGES
from pages._ui.table import samples
from samescale import Calculate
from samescale.briefing.settings import TITLE
from samescale.preparing.steps.documents import step_document
from samescale.scaling.methods import METHODS
from samescale.scaling.purposes import objection
from samescale.study.settings import DISPLAY_NAMES, ROW_NOUN
from tests.app.driver import App
from tests.assertions import assert_states, note, numbers
from tests.support import AWKWARD_NAMES, awkward_table, random_table, workbook

PANELS = {
    "answer": ["answer"],
    "data": ["spreads"],
    "shape": ["steps"],
    "scalers": ["column", "choice", "setters", "advice", "columns"],
    "neighbours": ["row"],
    "leakage": ["values", "leak"],
    "coefficients": ["terms", "what-if", "equation", "curve"],
    "models": ["grid", "why"],
    "segments": ["segments", "cards", "k", "new"],
    "rankings": ["leaders", "table", "influence", "reasons"],
    "recipe": ["keep"],
    "briefing": [],
    "calculator": ["calculator"],
    "guide": [],
}
AWKWARD_TARGETS = [
    ("yes", "one-class"),
    ([1.5, 2.5] + [np.nan] * 58, "target-missing"),
    ([1.5, 2.5, 4, 1, 9, 3, 7] + [np.nan] * 53, "target-mostly-missing"),
]
AWKWARD_COLUMNS = {"fee": 5, "blank": np.nan, "ratio": [np.inf, *range(2, 61)]}


@pytest.fixture
def app():
    return App()


@pytest.mark.slow
@pytest.mark.parametrize("name", samples.catalogue())
def test_every_page_answers_on_every_sample(app, name):
    has_target = bool(app.set("sample", name).value("target"))
    for page in app.every_page():
        assert all(app.headline(panel) or (not has_target and "no-target" in app.codes) for panel in PANELS[page])
        assert not app.at.error


def test_every_page_answers_on_an_upload_with_valid_charts_and_keeps_its_text_out_of_markdown(app):
    app.upload(awkward_table())
    first, second, _, _, bold, coloured, _ = AWKWARD_NAMES
    app.choose(
        {
            "steps": [step_document(Calculate(f"{bold} each", "ratio", [first, second]))],
            **DISPLAY_NAMES.set_to({f"{bold} each": coloured}),
            **ROW_NOUN.set_to(second),
            **TITLE.set_to(first),
        }
    )
    for page in app.every_page():
        assert all(app.headline(panel) for panel in PANELS[page])
        assert app.valid_charts() or page in ("recipe", "answer", "shape", "briefing", "calculator", "guide")
        kinds = ("markdown", "caption", "info", "warning", "error", "title", "header")
        interpreted = [element.value for kind in kinds for element in app.at.get(kind)]
        interpreted += [element.label for element in app.at.main if isinstance(getattr(element, "label", 0), str)]
        assert not [text for text in interpreted if any(name in text for name in [*AWKWARD_NAMES, "**up**", "$do$wn"])]
    assert all(name in app.open("coefficients").tab("terms").text for name in AWKWARD_NAMES)


def test_choices_hold_across_pages(app):
    app.set("features", ["Bill depth", "Flipper length"]).set("target", "Body mass").set("missing", "drop")
    app.open("neighbours").set("neighbours.k", 3).set("scaler", "robust")
    assert numbers(note(app, "rows-dropped").message) == [2, 344]
    assert "Body mass" in app.open("coefficients").headline("terms")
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
    assert "no-target" in app.open("coefficients").codes
    assert app.set("target-terms", "visits").headline("terms")


@pytest.mark.parametrize(
    ("data", "code"),
    [(b"", "empty-file"), (b"a,b\n", "no-rows"), (b"a,b\n1,2\n", "too-few-rows"), (b"a,b\nx,y\nz,w\n", "no-numbers")],
)
def test_a_bad_file_is_refused_and_the_table_stays(app, data, code):
    before = app.upload(random_table(0)).headline("spreads")
    app.upload(data, "bad.csv")
    assert app.at.error
    assert code in app.codes
    assert app.headline("spreads") == before


@pytest.mark.parametrize(("label", "code"), AWKWARD_TARGETS)
def test_an_awkward_target_is_named(app, label, code):
    app.upload(random_table(0).assign(label=label)).set("target", "label")
    assert code in app.open("coefficients").codes


def test_constant_blank_and_infinite_columns_are_named(app):
    app.upload(random_table(0).assign(**AWKWARD_COLUMNS))
    named = {("constant-column", "fee"), ("empty-column", "blank"), ("infinite", "ratio")}
    assert named <= {(note.code, note.column) for note in app.notes}


@pytest.mark.slow
@pytest.mark.parametrize("label", [label for label, _ in AWKWARD_TARGETS])
def test_every_page_draws_with_an_awkward_target_and_awkward_columns(app, label):
    app.upload(random_table(0).assign(label=label, **AWKWARD_COLUMNS)).set("target", "label")
    assert list(app.every_page()) == list(PAGES)


def test_a_wide_table_loads_and_least_squares_takes_what_it_has_room_for(app):
    app.upload(pd.DataFrame(np.random.default_rng(0).normal(size=(8, 30))).add_prefix("c")).set("target", "c0")
    assert all(app.open(page).headline(PANELS[page][0]) for page in ("scalers", "neighbours", "leakage"))
    assert len(note(app.open("coefficients"), "left-out-room").left_out) == 26
    assert app.set("coefficients.model", "ridge").headline("terms")


def test_a_dependent_column_is_left_out_in_one_click(app):
    frame = random_table(0)
    app.upload(frame.assign(double=2 * frame["bell"])).set("target", "visits").click("put-back").open("coefficients")
    assert_states(note(app, "dependent-columns"), "“double”", "“bell”")
    assert app.click("leave-out-terms").headline("terms")


def test_the_leakage_examples_and_toggles(app):
    assert app.open("leakage").tab("values").set("leakage.subject", "hours").numbers("values") == [28, 2.18, 4.5]
    honest, leaky = app.tab("leak").set("leakage.subject", "noise").numbers("leak")
    assert honest < 63 and leaky > 75 and "no-effect" not in app.codes
    app.set("leakage.subject", "mine").set("leakage.mine.scaler", "training")
    assert app.sections["leak"]["steps"].text.startswith("With every step fitted on training rows alone")


@pytest.mark.slow
def test_a_leaky_setting_stays_on_its_page(app):
    before = app.set("target", "Species").open("neighbours").text
    app.open("leakage").set("leakage.mine.scaler", "test").set("leakage.fill", "all")
    assert app.open("neighbours").text == before


def test_other_units_leave_the_scaled_neighbours_alone(app):
    app.open("neighbours").set("neighbours.factor", 1000.0)
    changed = app.sections["row"]
    before = app.set("neighbours.factor", 1.0).sections["row"]
    labels = [[[row[0] for row in side[name].rows] for side in (before, changed)] for name in ("raw", "scaled")]
    assert [old == new for old, new in labels] == [False, True]


def test_a_stand_in_is_a_gap_until_one_click_takes_it_back(app):
    frame = random_table(0).assign(level=[-200] * 6 + list(range(54)))
    assert_states(note(app.upload(frame), "code-removed"), -200)
    assert numbers(note(app, "filled").message) == [6]
    assert "filled" not in app.click("keep-codes").codes and "filled" in app.click("undo-overrides").codes


def test_an_override_can_open_a_refused_file(app):
    app.upload("a|b\n1|2\n3|5\n7|4\n".encode("utf-16-le"))
    assert app.at.error
    app.set("reading.retry.encoding", "UTF-16")
    assert not app.at.error
    assert len(app.desk.source.table.frame) == 3


def test_the_sheet_picker_starts_on_the_table(app):
    app.upload(
        workbook(Cover=[["Report"]], First=[["a", "b"], [1, 2], [3, 7]], Second=[["c"], [1], [5], [2]]), "a.xlsx"
    )
    assert app.value("reading.open.sheet") == "First"
    assert app.set("reading.open.sheet", "Second").value("features") == ["c"]


def test_the_advice_is_adopted_overridden_and_used_elsewhere(app):
    app.set("sample", "shop").open("scalers").click("adopt")
    assert "ln(Spend)" in app.open("coefficients").sections["equation"]["original"].text
    app.open("scalers").set("per_column:Spend", "robust")
    for page in ("neighbours", "leakage", "coefficients"):
        assert app.open(page).value("scaler") == "per-column"
        assert "Robust: Spend." in app.text


# Pages ask only what a method can do, so one of each kind stands for the rest.
KINDS = {(m.family, m.changes_distances, m.needs_positive, m.uses_ranks, m.stretches): m.name for m in METHODS.values()}


@pytest.mark.slow
@pytest.mark.parametrize("method", KINDS.values())
def test_each_page_uses_a_method_or_says_why_not(app, method):
    app.set("features", ["Bill depth", "Body mass"])
    assert app.open("scalers").set("scalers.methods", [method]).headline("column")
    app.choose({"scaler": method})
    purposes = {"neighbours": "distances", "leakage": "leakage", "coefficients": "equation", "segments": "segments"}
    for page, purpose in purposes.items():
        assert app.open(page).headline(PANELS[page][0])
        assert (app.value("scaler") == method) != bool(
            (reason := objection(METHODS[method], purpose)) and reason in app.text
        )


def test_the_audit_finds_duplicates_and_one_click_drops_them_everywhere(app):
    table = random_table(0, 120).assign(label=np.random.default_rng(0).choice(["a", "b"], 120))
    app.upload(pd.concat([table] * 3)).open("leakage")
    worst = app.sections["audit"]["shortcuts"].data.nlargest(1, "gap").iloc[0]
    assert worst["leak"] == "duplicates" and worst["low"] > 0
    app.set("drop_duplicates-audit", True)
    assert np.isnan(app.sections["audit"]["shortcuts"].data.set_index("leak")["gap"]["duplicates"]).all()
    for page in ("scalers", "neighbours", "coefficients"):
        method = " ".join(app.open(page).sections[PANELS[page][0]].method)
        assert 240 in numbers(method) and method in app.text


def test_the_known_answers_can_be_typed_into_the_calculator(app):
    app.open("calculator")
    assert app.numbers("calculator") == [36, 0.75, 0.5, 0.8]
    assert "30 + (−1.25) × 8  20 " in app.text
    app.set("calculator.pasting", True).set("calculator.list", "20 22 24 25 26 28 30 225").set(
        "calculator.Value to scale", 225.0
    )
    assert app.numbers("calculator") == [225, 2.47, 1, 39.9]
    assert re.search("Attendance.*Study hours", app.set("calculator.task", "coefficients").headline("calculator"))
    assert re.search("Big basket.*Frequent", app.set("calculator.task", "distances").headline("calculator"))
    for place, (value, sd) in enumerate([(120, 40), (2, 2)]):
        app.set(f"calculator.measures:{place}:value", value).set(f"calculator.measures:{place}:sd", sd)
    app.set("calculator.scaled", False)
    for place in range(3):
        app.click(f"calculator.points:{place}:remove")
    for place, point in enumerate([{"name": "B", "0": 126, "1": 8}, {"name": "C", "0": 90, "1": 3}], 3):
        app.click("calculator.points:add")
        for field, value in point.items():
            app.set(f"calculator.points:{place}:{field}", value)
    assert re.search(r"\bB\b.*\bC\b", app.open("guide").open("calculator").headline("calculator"))
    assert all(distance in app.text for distance in ("= 8.49", "= 30 ", "= 3 ", "= 0.901"))


def test_the_guide_leads_to_the_mistake_on_the_loaded_table(app):
    app.set("sample", "wine").open("guide").click("show-range")
    assert app.sections["values"]["exhibit"].table["outside"].any()


@pytest.mark.slow
def test_the_grid_starts_by_itself_and_is_then_remembered(app):
    assert app.set("sample", "students").open("models").headline("grid")
    said = app.set("models.scalers", ["standard"]).headline("grid")
    assert "not-converged" in app.codes
    assert app.valid_charts()
    assert app.open("guide").open("models").headline("grid") == said
    assert (
        len({app.set("models.view", view).headline("why") for view in ("components", "lasso", "descent")} - {""}) == 3
    )


def test_segment_names_and_weights(app):
    app.set("sample", "shop").open("segments").set("segments.k", 3).set("entry.Segment 1", "Quiet *ones*")
    assert "Quiet *ones*" in app.open("data").open("segments").text
    assert "Quiet" in app.set("segments.k", 4).text
    assert "Quiet" in app.set("segments.k", 3).text
    assert "Orders × 2" in app.set("segments.weights:Orders", 2).text
    before = app.sections["new"]["exhibit"].table["value"]
    assert (app.set("segments.typed:Spend", 6000).sections["new"]["exhibit"].table["value"] != before).all()


def test_the_filling_control_is_offered_only_where_there_are_gaps():
    app = App().set("target", "Species").open("leakage")
    assert app.set("leakage.fill", "all").value("leakage.fill") == "all"
    assert "leakage.fill" not in [group.key for group in app.upload(random_table(0)).open("leakage").at.button_group]


def test_a_unit_typed_beside_the_coefficients_holds_on_other_pages():
    app = App().upload(random_table(0)).set("target", "visits").open("coefficients").set("entry.visits", " calls ")
    assert "calls" in app.text
    app.open("data").set("target", "").set("features", ["visits"])
    assert " calls" in app.open("scalers").headline("column")


def test_a_value_too_large_to_square_is_named_and_its_column_can_be_left_out(app):
    app.upload(random_table(0).assign(wild=[1e200, *range(59)]))
    assert {note(app.open(page), "too-large-value").column for page in ("data", "neighbours", "segments")} == {"wild"}
    assert app.set("features-segments", ["bell", "visits"]).headline("segments")
