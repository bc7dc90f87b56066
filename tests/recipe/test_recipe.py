import json
import os
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import samescale as ss
from samescale.preparing.marks import FILLED
from samescale.preparing.rows.splits import held_out_rows
from samescale.recipe.fitting import Extras, fit_contents
from samescale.recipe.format import to_json
from samescale.scaling.methods import METHODS
from samescale.scaling.treatment import Scaling
from tests.assertions import assert_recipe_kept_whole, refused
from tests.recipe.cases import NUMBERS, awkward_levels, batch, customers, recipes
from tests.support import dataset, random_table, sample

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
RANKS, BOX_COX = {"kind": "ranks", "knots": [1, 2], "normal": False}, {"kind": "box-cox", "power": 1, "size": 1}
BY_TIME = {"kind": "time", "column": "day", "test_share": 0.2, "seed": 0}
VERSION_1 = Path(__file__).with_name("version-1.json")
SMALL = pd.DataFrame({"Annual spend": [10.0, 20, 30, 60], "orders": [1.0, 2, 4, 9]})


def test_every_recipe_survives_a_file_exactly(tmp_path):
    for _, recipe in recipes(formulas_only=False):
        recipe.save(tmp_path / "r.json")
        loaded = ss.Recipe.load(tmp_path / "r.json")
        pd.testing.assert_frame_equal(loaded.apply(batch()), recipe.apply(batch()), check_exact=True)
        pd.testing.assert_frame_equal(loaded.check(batch()).table, recipe.check(batch()).table, check_exact=True)
        assert "C10" not in (tmp_path / "r.json").read_text()


def test_version_1_opens_whole():
    """Never regenerate the fixture. The expected values are worked from its numbers as the docs describe them."""
    stored, recipe = json.loads(VERSION_1.read_bytes()), ss.Recipe.load(VERSION_1)
    row = batch().iloc[[7]]
    found, (spend, orders, *_), equation = recipe.apply(row).iloc[0], stored["columns"], stored["equation"]
    x = row.iloc[0]
    assert found["spend"] == pytest.approx((np.log(x["spend"]) - spend["centre"]) / spend["spread"])
    assert found["orders"] == pytest.approx(2 * (x["orders"] - orders["centre"]) / orders["spread"])
    scaled = found[[column["name"] for column in stored["columns"]]].to_numpy(float)
    nearest = np.linalg.norm(np.array(stored["segments"]["centres"]) - scaled, axis=1).argmin()
    assert found["Segment"] == stored["segments"]["names"][nearest]
    steps = {None: float, "log": np.log, "log1p": np.log1p}
    values = x.replace({"Yes": 1, "No": 0})
    total = sum(term["slope"] * steps[term["log"]](values[term["name"]]) for term in equation["terms"])
    total += equation["intercept"] + equation["categories"]["town"][x["town"]]
    assert found["Predicted value"] == pytest.approx(total)
    assert_recipe_kept_whole(VERSION_1)


def edited(change):
    document = json.loads(VERSION_1.read_bytes())
    change(document)
    return json.dumps(document).encode()


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "not-a-recipe"),
        (b"a,b\n1,2\n", "not-a-recipe"),
        (b"\x80\x04\x95 a pickle", "not-a-recipe"),
        (b'{"name": "something else"}', "not-a-recipe"),
        (VERSION_1.read_bytes()[:900], "damaged-recipe"),
        (edited(lambda d: d.update(version=99, columns="reshaped")), "newer-recipe"),
        (edited(lambda d: d["columns"][0].pop("spread")), "damaged-recipe"),
        (edited(lambda d: d["columns"][0].update(centre=float("nan"))), "damaged-recipe"),
        (edited(lambda d: d["columns"][0].update(centre=10**400)), "damaged-recipe"),
        (edited(lambda d: d["columns"][0].update(method="box-cox")), "damaged-recipe"),
        (edited(lambda d: d["columns"][0].update(method="os.system")), "damaged-recipe"),
        (edited(lambda d: d["columns"][0].update(method="box-cox", shape=RANKS)), "damaged-recipe"),
        (edited(lambda d: d["columns"][0].update(method="quantile-normal", shape=RANKS)), "damaged-recipe"),
        (edited(lambda d: d["columns"][0].update(method="box-cox", shape=BOX_COX | {"size": 0})), "damaged-recipe"),
        (edited(lambda d: d["columns"][0].update(method="standard", shape=BOX_COX)), "damaged-recipe"),
        (edited(lambda d: d["fitted_on"].update(split=BY_TIME | {"start": "2025-02-31"})), "damaged-recipe"),
        (edited(lambda d: d["columns"].pop()), "damaged-recipe"),
        (edited(lambda d: d["segments"]["names"].pop()), "damaged-recipe"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused(data, code):
    with pytest.raises(ss.InputError) as refusal:
        ss.Recipe.load(data)
    assert refusal.value.note.code == code


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_recipe_saved_again_by_an_editor_opens(encoding):
    text = VERSION_1.read_text("utf-8").replace("\n", "\r\n")
    assert ss.Recipe.load(text.encode(encoding)) == ss.Recipe.load(VERSION_1)


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "r.json").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ss.InputError, match="No space"):
        ss.Recipe.fit(SMALL).save(tmp_path / "r.json")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_columns_match_by_name_and_nothing_is_refitted_or_clipped():
    new = pd.DataFrame({"ORDERS ": [5, 17], "note": ["a", "b"], "annual_spend": [35, 5]})
    found = ss.Recipe.fit(SMALL, scaler="minmax").apply(new, mark=True)
    assert found.to_dict("list") == {
        "ORDERS ": [0.5, 2],
        "note": ["a", "b"],
        "annual_spend": [0.5, -0.1],
        "Outside training range": ["", "Annual spend; orders"],
    }
    assert new["ORDERS "].tolist() == [5, 17]


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ({"orders": [1]}, ("missing-columns", 1, "Annual spend")),
        ({"orders": [1], "annual spend": [1], "AnnualSpend": [2]}, ("ambiguous-column", "Annual spend")),
        ({"orders": ["many"], "Annual spend": [1]}, ("bad-value", "orders", "many")),
    ],
)
def test_a_batch_that_does_not_fit_names_the_cause(new, expected):
    with refused(*expected):
        ss.Recipe.fit(SMALL).apply(pd.DataFrame(new))


@pytest.mark.parametrize("method", [name for name, method in METHODS.items() if method.invertible])
def test_scaled_values_convert_back(method):
    frame = random_table(3)
    recipe = ss.Recipe.fit(frame, scaler=method)
    np.testing.assert_allclose(recipe.invert(recipe.apply(frame)), frame, rtol=1e-4)


def test_a_small_batch_is_read_with_the_recipes_rules():
    old = "day;weight;level\n25/01/2025;1,5;-200\n26/01/2025;2,25;3\n27/01/2025;3,5;5\n28/01/2025;1.200,5;9\n"
    recipe = ss.Recipe.fit(ss.read_table(old.encode(), missing_values=[-200]))
    frame = recipe.read(b"day,weight,level\n02/03/2025,1.250,-200\n").frame
    assert (frame["day"][0].month, frame["weight"][0]) == (3, 1250)
    assert recipe.apply(frame)["level"].isna().all()


def test_segments_and_predictions_agree_with_their_sources():
    frame = customers(1, 200)
    found = ss.Recipe.fit(frame, NUMBERS, "robust", segments=3, target="value").apply(frame)
    labels = ss.find_segments(frame, NUMBERS, 3, "robust").labels
    assert found["Segment"].tolist() == [f"Segment {label + 1}" for label in labels]
    inputs = sm.add_constant(frame[NUMBERS])
    np.testing.assert_allclose(found["Predicted value"], sm.OLS(frame["value"], inputs).fit().predict())
    chances = ss.Recipe.fit(frame, NUMBERS, target="churn").apply(frame)["Chance that churn is Yes"]
    np.testing.assert_allclose(chances, sm.Logit(frame["churn"] == "Yes", inputs).fit(disp=0).predict(), rtol=1e-6)


def test_a_recipe_for_the_test_rows_never_saw_them():
    frame = sample("wine")
    rows = dataset(frame, target="Cultivar")
    contents, _ = fit_contents(rows, Scaling(), None, Extras(), training_only=True)
    assert contents.columns[0].ruler.centre == pytest.approx(frame["Alcohol"].iloc[held_out_rows(rows)[0]].mean())
    assert (contents.origin.count, contents.origin.of, contents.origin.split["kind"]) == (142, 178, "random")


@pytest.mark.parametrize("levels", [("NA", "EU", "ASIA"), ("4G", "5G", "fibre"), ("1.10", "1.1", "beta"), (1.5, 2, 3)])
def test_a_small_batch_keeps_the_equations_levels(levels):
    rows = "".join(f"{n % 5},{levels[n % 3]},{n % 5 + 10 * (n % 3) + (-1) ** n * 1e-9}\n" for n in range(60))
    table = ss.read_table(f"x,kind,y\n{rows}".encode())
    recipe = ss.Recipe.fit(table, ["x", "kind"], target="y", roles={"kind": "category"})
    frame = recipe.read(f"x,kind\n1,{levels[0]}\n2,{levels[0]}\n".encode()).frame
    assert recipe.apply(frame)["Predicted y"].tolist() == pytest.approx([1, 2])


def test_a_small_batch_keeps_a_flags_own_words():
    old = pd.DataFrame({"x": [1, 2, 3], "area": ["EU", "EU", "NA"]})
    recipe = ss.Recipe.fit(old, ["x", "area"], roles={"area": "flag"})
    assert recipe.apply(recipe.read(b"x,area\n1,NA\n2,N/A\n").frame)["area"].fillna(-1).tolist() == [1, -1]


def test_padding_is_not_part_of_a_level():
    recipe, new, expected = awkward_levels()
    assert recipe.apply(new)["Predicted y"].tolist() == expected


def test_a_gap_in_a_category_that_had_none_is_warned_of():
    recipe = ss.Recipe.fit(customers(1, 200), ["spend", "town"], target="value")
    with pytest.warns(UserWarning, match=r"town.*\(missing\)"):
        assert recipe.apply(batch())["Predicted value"].isna().sum() == 2


@pytest.mark.parametrize("method", ["standard", "minmax", "robust", "log1p+standard", "yeo-johnson", "quantile-normal"])
def test_values_convert_back_without_noise(method):
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"nights": draw.poisson(2, 300), "price": draw.lognormal(4, 1, 300).round(2)})
    frame["tiny"], frame["stamp"] = draw.integers(1, 999, 300) / 1e12, draw.integers(10**12, 2 * 10**12, 300)
    recipe = ss.Recipe.fit(frame, list(frame), method)
    assert recipe.invert(recipe.apply(frame)).to_dict("list") == frame.to_dict("list")


@pytest.mark.parametrize(("method", "least"), [("standard", 2.5e16), ("quantile-uniform", 0.5)])
def test_a_column_of_huge_values_converts_back_without_noise(method, least):
    frame = pd.DataFrame({"mass": [least, 4.8e20, 1.4e21, 5e24, 2e25]})
    recipe = ss.Recipe.fit(frame, ["mass"], method)
    assert recipe.invert(recipe.apply(frame))["mass"].tolist()[:3] == [least, 4.8e20, 1.4e21]


def test_choices_may_come_from_numpy_and_pandas(tmp_path):
    weights = pd.Series({"Annual spend": 2, "orders": 1}, dtype=np.float32)
    ends = np.array([0, 5])
    recipe = ss.Recipe.fit(
        SMALL, SMALL.columns, "minmax", weights=weights, feature_range=ends, ddof=np.int64(0), segments=np.int64(2)
    )
    recipe.save(tmp_path / "r.json")
    scaled = ss.Recipe.load(tmp_path / "r.json").apply(SMALL)
    assert scaled["Annual spend"].tolist() == pytest.approx([0, 2, 4, 10])
    assert scaled["Segment"].nunique() == 2
    lazy = duckdb.from_df(SMALL)
    recipe = ss.Recipe.fit(lazy, SMALL.columns, weights={"orders": np.float64(2)})
    np.testing.assert_allclose(recipe.invert(recipe.apply(lazy)).df(), SMALL)


def test_a_target_a_group_or_a_segment_may_be_named_by_a_number(tmp_path):
    x = np.tile(np.arange(5.0), 2) + np.repeat([0, 100], 5)
    frame = pd.DataFrame({0: 3 * x + 1, 1: x, 2: np.repeat(["a", "b"], 5)})
    ss.Recipe.fit(frame, [1], target=0, segments=[1, 2]).save(tmp_path / "r.json")
    found = ss.Recipe.load(tmp_path / "r.json").apply(frame)
    np.testing.assert_allclose(found["Predicted 0"], frame[0])
    assert set(found["Segment"]) == {"1", "2"}
    assert ss.Recipe.fit(frame, [1], "centre", within=2).apply(frame)[1].tolist() == [-2, -1, 0, 1, 2] * 2


def test_version_3_opens_whole():
    """Never regenerate the fixture. It was fitted on x of 1 to 9 in North, and ten times that in South."""
    path = VERSION_1.with_name("version-3.json")
    recipe = ss.Recipe.load(path)
    assert json.loads(to_json(recipe.contents)) == json.loads(path.read_bytes())
    found = recipe.apply(recipe.read(b"Area;x;Kind\nNORTH;8 kg;a\nSouth;;b\nSouth;1 kg;c\n").frame)
    assert found["x"].tolist() == pytest.approx([3 / 7.5**0.5, np.nan], nan_ok=True)
    assert found[FILLED].tolist() == ["", "x"] and found["Segment"].notna().all()
