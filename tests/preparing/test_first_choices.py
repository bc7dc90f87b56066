"""What the pages open on."""

import json

import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.cli import main
from samescale.preparing.guesses.first_choices import first_choices
from samescale.preparing.guesses.row_noun import likely_row_noun
from tests.assertions import messages

DRAW = np.random.default_rng(0)


def measures(*names):
    return pd.DataFrame({name: DRAW.normal(50, 9, 60).round(2) for name in names})


def chosen(frame, target=None):
    table = ss.read_table(frame.to_csv(index=False).encode())
    return first_choices(table.frame, table.roles, target)


@pytest.mark.parametrize(
    ("names", "target"),
    [
        (["price", "area", "rooms"], "price"),
        (["carat", "price", "depth"], "price"),
        (["Weekly_Sales", "Fuel_Price", "CPI"], "Weekly_Sales"),
        (["Unit price", "weight", "width"], None),
        (["Sales", "Profit", "Discount"], "Sales"),
        (["Spend", "visits", "Spend next year"], "Spend next year"),
        (["maths score", "reading score", "writing score"], None),
        (["Score", "GDP", "Support"], "Score"),
        (["age", "income", "tenure"], None),
        (["price"], None),
    ],
)
def test_the_target(names, target):
    assert chosen(measures(*names)).target == target


@pytest.mark.parametrize(("name", "is_target"), [("potable", True), ("sex", False)])
def test_a_closing_flag_is_the_target_unless_it_describes_the_row(name, is_target):
    assert (chosen(measures(*"abcd").assign(**{name: [0, 1] * 30})).target == name) == is_target


@pytest.mark.parametrize(
    ("make", "target", "features"),
    [
        (lambda f: f.assign(y=f.a + f.b), "y", ["c", "d"]),
        (lambda f: f.assign(y=f.a - f.b), "y", ["c", "d"]),
        (lambda f: f.assign(y=((f.a + f.b + f.c) / 3).round(2)), "y", ["d"]),
        (lambda f: f.assign(total=f.a + f.b + f.c), "a", ["b", "c", "d"]),
        (lambda f: f.assign(tax=(f.a * 0.2).round(3), centile=f.a.rank(pct=True)), "a", ["b", "c", "d"]),
        (lambda f: f.assign(log=np.log(f.a)), "a", ["b", "c", "d"]),
        (lambda f: f.assign(inches=f.b / 2.54), "a", ["b", "c", "d"]),
        (lambda f: f.assign(y=2 * f.a + 3 * f.b), "y", ["a", "b", "c", "d"]),
        (lambda f: f.assign(y=f.a + f.b + DRAW.normal(0, 1, 60)), "y", ["a", "b", "c", "d"]),
        (lambda f: f.assign(y=f.a + f.b + f.c + f.d), "y", ["a", "b", "c", "d"]),
    ],
)
def test_what_restates_the_target_is_left_out_with_its_reason(make, target, features):
    frame = make(measures(*"abcd"))
    first = chosen(frame, target)
    assert list(first.features) == features
    assert set(first.left_out) == set(frame) - {target, *features}
    assert all(f"“{name}”" in messages(first) for name in first.left_out)


@pytest.mark.parametrize(
    ("key", "noun"),
    [
        ({"CustomerID": range(60)}, "customers"),
        ({"Country": [f"Land {n}" for n in range(60)]}, "countries"),
        ({"when": pd.date_range("2025-01-01", periods=60, freq="MS")}, "months"),
        ({"CustomerID": [1, 2, 3] * 20}, "rows"),
    ],
)
def test_what_the_rows_are(key, noun):
    table = ss.read_table(measures("a").assign(**key).to_csv(index=False).encode())
    assert likely_row_noun(table.frame, table.roles) == noun


def test_profile_reports_them_and_fit_scales_what_it_always_did(tmp_path, capsys):
    frame = measures("price", "area", "garden").assign(Store=[1, 2, 3] * 20, tax=lambda f: f.price / 5)
    frame.to_csv(path := tmp_path / "a.csv", index=False)
    assert main(["profile", str(path), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["target"], printed["features"]) == ("price", ["area", "garden"])
    assert main(["fit", str(path), "-o", str(tmp_path / "r.json")]) == 0
    assert list(ss.Recipe.load(tmp_path / "r.json").parameters.index) == list(frame)
