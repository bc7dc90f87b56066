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
from samescale.recipe.exports import excel, python, sql
from samescale.recipe.exports.dialects import DIALECTS
from samescale.recipe.format import from_json, to_json
from samescale.recipe.inverting import invert_contents
from samescale.recipe.recipe import contents_of
from tests.assertions import assert_states, codes, note, refusal, refused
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
    assert to_json(contents_of(ss.Recipe.load("r.json"))) == Path("r.json").read_text(encoding="utf-8")
    orders(1).to_csv("in.csv", index=False)
    assert main(["apply", "r.json", "in.csv", "-o", "out.csv"]) == 0
    assert main(["check", "r.json", "in.csv"]) in (0, 1)
    assert_agrees(pd.read_csv("out.csv"), RECIPES[name], orders(1))
    monkeypatch.setattr(sys, "argv", ["scale.py", "in.csv", "script.csv"])
    exec(python.python_script(contents_of(RECIPES[name])), {"__name__": "__main__"})
    assert_agrees(pd.read_csv("script.csv"), RECIPES[name], orders(1))


@pytest.mark.parametrize("dialect", [name for name in DIALECTS if name != "bigquery"])
@pytest.mark.parametrize("name", RECIPES)
def test_every_dialect_parses(name, dialect):
    assert sqlglot.parse_one(sql.sql_query(contents_of(RECIPES[name]), dialect), dialect).ctes


def test_what_an_export_cannot_hold_is_named():
    with refused("not-expressible", 2, "“Customer id”"):
        excel.workbook(contents_of(RECIPES["roll-up"]))
    unordered = ss.Recipe.fit(orders(0), ["x"], steps=[ss.RollUp("Customer id", {"x": ("Paid", "last")})])
    with refused("not-expressible", 1, "“Paid”"):
        sql.sql_query(contents_of(unordered))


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
    back = invert_contents(contents_of(recipe), recipe.apply(orders(1)))
    np.testing.assert_allclose(
        back.frame["max"], ss.prepare(orders(1), contents_of(recipe).steps)["max"].fillna(back.frame["max"])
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
    assert json.loads(to_json(from_json(WITH_STEPS.read_bytes()))) == json.loads(WITH_STEPS.read_bytes())
    scaled = ss.Recipe.load(WITH_STEPS).apply(pd.DataFrame({"g": ["b", "b"], "x": [0.5, 40.0]}))
    assert scaled["twice"].tolist() == pytest.approx([1 / 2.5**0.5])


@pytest.mark.parametrize("change", [{"steps": [{"kind": "run"}]}, {"inputs": {}}, {"within": {"group": "g"}}])
def test_damaged_steps_are_refused(change):
    assert refusal(from_json, json.dumps(json.loads(WITH_STEPS.read_bytes()) | change).encode()) == "damaged-recipe"
