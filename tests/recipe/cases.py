"""Recipes that between them use every step, and a batch that tries each edge."""

import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.scaling.methods import METHODS
from tests.support import AWKWARD_NAMES

ODD, PLAIN = AWKWARD_NAMES[3], "select `a` {row}"
NUMBERS = ["spend", "orders", ODD, PLAIN]


def customers(seed, rows):
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "customer_id": [f"C{seed}{n:04}" for n in range(rows)],
            "spend": draw.lognormal(5, 0.7, rows).round(2),
            "orders": 1 + draw.poisson(4, rows),
            ODD: draw.gamma(3, 2, rows).round(3),
            PLAIN: draw.normal(50, 9, rows).round(1),
            "member": draw.choice(["Yes", "No"], rows),
            "town": draw.choice(["Ely", "O'Hare", "=Rye"], rows),
        }
    )
    frame["value"] = (frame["spend"] * 0.8 + frame["orders"] * 9) * draw.lognormal(0, 0.2, rows)
    frame["churn"] = np.where(draw.random(rows) < 1 / (1 + frame["orders"] / 4), "Yes", "No")
    return frame


def batch():
    frame = customers(2, 12).drop(columns=["value", "churn"])
    frame.loc[0, "spend"], frame.loc[1, "member"], frame.loc[2, "town"] = np.nan, None, None
    frame.loc[3, "spend"], frame.loc[4, ODD], frame.loc[5, "town"] = 90_000, -2, "Unseen"
    frame.loc[6, "member"] = "YES"
    return frame


def recipes(*, formulas_only):
    train, everything = customers(1, 200), [*NUMBERS, "member", "town"]
    for name, method in METHODS.items():
        if method.sql or not formulas_only:
            yield name, ss.Recipe.fit(train, [*NUMBERS, "member"], name)
    mixed = {"spend": "log+standard", "orders": "minmax", ODD: "log1p+robust"}
    yield "gaps-kept", ss.Recipe.fit(train, NUMBERS, mixed, missing="keep", feature_range=(-1, 5))
    names = ["Ann's", '=1+1 "x"', "back\\slash"]
    yield "segments", ss.Recipe.fit(train, everything, mixed, weights={"orders": 2}, segments=names, target="value")
    yield "logistic", ss.Recipe.fit(train, everything, target="churn", ddof=0)


def assert_same(exported, recipe, frame):
    expected = recipe.apply(frame)
    assert {*expected.columns[frame.shape[1] :], *recipe.parameters.index} <= set(exported.columns)
    # A query cannot know that no row needs a mark.
    unmarked = [name for name in exported.columns if name not in expected]
    assert not exported[unmarked].fillna("").to_numpy().any()
    for name in exported.columns.drop(unmarked):
        if pd.api.types.is_numeric_dtype(expected[name]):
            np.testing.assert_allclose(exported[name].astype(float), expected[name], 1e-9, 1e-11, err_msg=name)
        else:
            assert exported[name].fillna("").tolist() == expected[name].fillna("").tolist()


# Each level's own effect. They would merge or vanish if read as numbers, as gaps or through Excel's TRIM.
EFFECTS = {"WD ": 10, "a b": 20, "a  b": 30, "NA": 40, "01": 50, "1": 60, "1.0": 70, "": 80}


def awkward_levels():
    """A recipe, a batch, and the predictions that the training rows were built to give."""
    rows = np.arange(160)
    train = pd.DataFrame({"x": rows % 7, "kind": np.resize(list(EFFECTS), 160), "paid": rows % 3 == 0})
    train["y"] = train["x"] + train["kind"].map(EFFECTS) + 100 * train["paid"] + np.where(rows < 80, 1e-9, -1e-9)
    train.loc[0, "kind"] = "WD"
    roles = {"kind": "category", "paid": "category"}
    recipe = ss.Recipe.fit(train, ["x", "kind", "paid"], target="y", roles=roles)
    kinds = ["WD", "WD ", "\tWD\xa0", " a b", "a  b ", "NA", "01", "1", "1.0", " ", None]
    new = pd.DataFrame({"x": 2, "kind": kinds, "paid": [True, *[False] * 10]})
    return recipe, new, pytest.approx([112, 12, 12, 22, 32, 42, 52, 62, 72, 82, 82])


def wide_table():
    return pd.DataFrame(np.random.default_rng(0).normal(size=(20, 250)).round(2)).add_prefix("x")
