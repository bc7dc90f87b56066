"""A recipe replays its steps on a raw batch, here and in each export."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sqlglot

import samescale as ss
from samescale.cli import main
from samescale.preparing.steps.offers import recency_frequency_spend
from samescale.recipe.exports import excel, python, sql
from samescale.recipe.exports.dialects import DIALECTS
from samescale.recipe.format import from_json, to_json
from samescale.recipe.inverting import invert_contents
from tests.assertions import assert_recipe_kept_whole, assert_states, codes, note, refusal, refused
from tests.recipe.step_cases import assert_agrees, by_duckdb, by_script, orders, step_recipes

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
RECIPES = step_recipes()
WITH_STEPS = Path(__file__).with_name("version-2-steps.json")
GROUPED = pd.DataFrame(
    {"g": [*"aaaaa", *"bbbbb", *"ccccc", "d", None], "x": [1, 2, 3, 4, 5, 10, 20, 30, 40, 50, *[7] * 5, 9, 1.0]}
)


@pytest.mark.parametrize("run", [by_script, by_duckdb])
@pytest.mark.parametrize("name", RECIPES)
def test_the_exports_agree(name, run):
    assert_agrees(run(RECIPES[name], orders(1)), RECIPES[name], orders(1))


@pytest.mark.parametrize("name", RECIPES)
def test_a_saved_recipe_the_command_and_the_script_agree_on_a_file(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    RECIPES[name].save("r.json")
    assert to_json(ss.Recipe.load("r.json").contents) == Path("r.json").read_text(encoding="utf-8")
    orders(1).to_csv("in.csv", index=False)
    assert main(["apply", "r.json", "in.csv", "-o", "out.csv"]) == 0
    assert main(["check", "r.json", "in.csv"]) in (0, 1)
    assert_agrees(pd.read_csv("out.csv"), RECIPES[name], orders(1))
    monkeypatch.setattr(sys, "argv", ["scale.py", "in.csv", "script.csv"])
    exec(python.python_script(RECIPES[name].contents), {"__name__": "__main__"})
    assert_agrees(pd.read_csv("script.csv"), RECIPES[name], orders(1))


@pytest.mark.parametrize("dialect", [name for name in DIALECTS if name != "bigquery"])
@pytest.mark.parametrize("name", RECIPES)
def test_every_dialect_parses(name, dialect):
    assert sqlglot.parse_one(sql.sql_export(RECIPES[name].contents, dialect).text, dialect).ctes


def test_what_an_export_cannot_hold_is_named():
    with refused("not-expressible", 2, "“Customer id”"):
        excel.workbook(RECIPES["roll-up"].contents)
    unordered = ss.Recipe.fit(orders(0), ["x"], steps=[ss.RollUp("Customer id", {"x": ("Paid", "last")})])
    with refused("not-expressible", 1, "“Paid”"):
        sql.sql_export(unordered.contents)


def test_within_groups_by_hand():
    recipe = ss.Recipe.fit(GROUPED, ["x"], within="g")
    pooled = (GROUPED["x"] - GROUPED["x"].mean()) / GROUPED["x"].std()
    own = np.array([-2, -1, 0, 1, 2]) / 2.5**0.5
    scaled = recipe.apply(GROUPED)
    np.testing.assert_allclose(scaled["x"], [*own, *own, *pooled[10:]])
    assert_states(note(recipe, "pooled-groups"), 7, "“c”", "“d”")
    # Of a total sum of squares of 3,150.94 among the rows with a group, 1,010 lies within the groups.
    assert_states(note(recipe, "between-groups"), 68)
    assert recipe.apply(pd.DataFrame({"g": ["new"], "x": [1.0]}))["x"][0] == pytest.approx(pooled[0])
    pd.testing.assert_frame_equal(recipe.invert(scaled), GROUPED, check_exact=True)


def test_only_a_linear_scaler_goes_within_groups():
    assert refusal(ss.Recipe.fit, GROUPED, ["x"], "yeo-johnson", within="g") == "wrong-scaler"


def test_converting_back_gives_the_prepared_columns_and_says_so():
    recipe = RECIPES["roll-up"]
    back = invert_contents(recipe.contents, recipe.apply(orders(1)))
    np.testing.assert_allclose(
        back.frame["max"], ss.prepare(orders(1), recipe.contents.steps)["max"].fillna(back.frame["max"])
    )
    assert "steps-not-undone" in codes(back)


def test_a_batch_may_spell_its_columns_otherwise_but_must_have_them():
    recipe, raw = RECIPES["roll-up"], orders(1)
    pd.testing.assert_frame_equal(recipe.apply(raw.rename(columns=str.upper)), recipe.apply(raw))
    with refused("missing-columns", "“Items”"):
        recipe.apply(raw.drop(columns="Items"))


def test_a_cycle_counts_as_one_column():
    frame = pd.DataFrame({"hour": np.arange(48) % 24, "x": np.arange(48.0)})
    recipe = ss.Recipe.fit(frame, ["x", "h (sin)", "h (cos)"], steps=[ss.Calculate("h", "cycle", "hour", period=24)])
    spreads = recipe.apply(frame).var()
    assert spreads["h (sin)"] + spreads["h (cos)"] == pytest.approx(spreads["x"])


def test_a_stored_recipe_with_steps_opens_whole():
    assert_recipe_kept_whole(WITH_STEPS)
    scaled = ss.Recipe.load(WITH_STEPS).apply(pd.DataFrame({"g": ["b", "b"], "x": [0.5, 40.0]}))
    assert scaled["twice"].tolist() == pytest.approx([1 / 2.5**0.5])


@pytest.mark.parametrize("change", [{"steps": [{"kind": "run"}]}, {"inputs": {}}, {"within": {"group": "g"}}])
def test_damaged_steps_are_refused(change):
    assert refusal(from_json, json.dumps(json.loads(WITH_STEPS.read_bytes()) | change).encode()) == "damaged-recipe"


MONTHS = pd.DataFrame({"g": ["2025-01"] * 5 + ["2025-02"] * 5, "x": [1.0, 2, 3, 4, 5, 101, 102, 103, 104, 105]})


def by_apply(recipe, raw):
    return recipe.apply(raw)


@pytest.mark.parametrize("run", [by_apply, by_script, by_duckdb])
def test_words_that_look_like_dates_stay_words(run):
    scaled = run(ss.Recipe.fit(MONTHS, ["x"], within="g"), MONTHS)
    np.testing.assert_allclose(np.sort(scaled["x"]), np.repeat([-2, -1, 0, 1, 2], 2) / 2.5**0.5)
    assert len(run(ss.Recipe.fit(MONTHS, ["x"], steps=[ss.Keep("g", "!=", "2025-01")]), MONTHS)) == 5


@pytest.mark.parametrize("run", [by_apply, by_script, by_duckdb])
def test_a_roll_up_ignores_padding_and_takes_numbers_as_numbers(run):
    lines = pd.DataFrame({"k": ["A", "A ", "B", "B", "", "C"], "n": ["9", "10", "3", "20", "99", "7"], "t": range(6)})
    lines["First n"] = 100.0
    columns = {"top": ("n", "max"), "start": ("t", "first"), "other": ("First n", "sum")}
    roles = dict.fromkeys(columns, "quantity")
    found = run(ss.Recipe.fit(lines, list(columns), "none", roles=roles, steps=[ss.RollUp("k", columns, "t")]), lines)
    assert sorted(found[list(columns)].to_numpy().tolist()) == [[7, 5, 100], [10, 0, 200], [20, 2, 200]]


def test_a_filters_words_are_read_from_a_batch_as_they_were_in_training(tmp_path, monkeypatch):
    training = b"c,x\nNA,1\nEU,2\nAS,3\nNA,4\nEU,5\nAS,6\nAF,7\nSA,8\n"
    recipe = ss.Recipe.fit(ss.read_table(training), ["x"], "none", steps=[ss.Keep("c", "in", ["NA", "EU"])])
    recipe = ss.Recipe.load(to_json(recipe.contents).encode())
    (batch := tmp_path / "in.csv").write_text("c,x\nNA,1\nNA,2\nEU,3\nAS,4\n")
    assert recipe.apply(recipe.read(batch).frame)["x"].tolist() == [1, 2, 3]
    monkeypatch.setattr(sys, "argv", ["scale.py", str(batch), str(tmp_path / "out.csv")])
    exec(python.python_script(recipe.contents), {"__name__": "__main__"})
    assert pd.read_csv(tmp_path / "out.csv")["x"].tolist() == [1, 2, 3]


def test_sql_finds_yes_in_a_column_that_was_loaded_as_boolean():
    frame = pd.DataFrame({"b": ["Yes", "No"] * 3, "x": [1.0, 2, 3, 4, 5, 6]})
    recipe = ss.Recipe.fit(frame, ["x"], "none", steps=[ss.Keep("b", "==", "Yes")])
    assert sorted(by_duckdb(recipe, frame.assign(b=frame["b"] == "Yes"))["x"]) == [1, 3, 5]


def test_a_batch_of_another_length_is_named_and_gets_no_guess_at_units():
    lines = ss.read_table("data/order_lines.csv").frame
    recipe = ss.Recipe.fit(lines, ["Spend", "Recency"], steps=recency_frequency_spend("Customer", "Date", "Amount"))
    drift = recipe.check(lines[lines["Date"].dt.month == 12])
    assert "other-period" in codes(drift) and "units changed" not in set(drift.table["verdict"])
    assert "other-period" not in codes(recipe.check(lines))


def test_what_gives_the_target_away_is_named_through_groups_and_roll_ups():
    frame = orders(0).dropna().assign(Churn=lambda rows: np.where(rows["Items"] > 2, "Yes", "No"))
    assert "made-from-target" in codes(ss.Recipe.fit(frame, ["Paid"], target="Churn", within="Churn"))
    columns = {"Paid": ("Paid", "mean"), "Top": ("Paid", "max"), "Lines": ("Paid", "count")}
    fit = ss.Recipe.fit(frame, ["Top", "Lines"], target="Paid", steps=[ss.RollUp("Customer id", columns)])
    assert "“Top”" in str(note(fit, "made-from-target")) and "Lines" not in str(note(fit, "made-from-target"))
    assert "filters-on-target" in codes(
        ss.Recipe.fit(frame, ["Items"], target="Paid", steps=[ss.Keep("Paid", "<", 50)])
    )
