"""One contract for every engine: it gives what pandas does, to 1e-9, or a clear error."""

import datetime as dt
import json
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import samescale as ss
from samescale.preparing.marks import FILLED
from samescale.recipe.drift.raw_or_scaled import ROWS_LOOKED_AT
from samescale.recipe.engines import quantiles
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.format import to_json
from samescale.recipe.formulas import POOLED
from samescale.scaling.methods import METHODS
from tests.recipe.cases import NUMBERS, ODD, PLAIN, awkward_levels, batch, customers, recipes
from tests.recipe.step_cases import CALCULATIONS, FILTERS, ROLL_UP, SUMMARIES, assert_agrees, orders, step_recipes

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
LINEAR = [name for name, method in METHODS.items() if method.linear]


@pytest.fixture(scope="module")
def cases():
    return dict(recipes(formulas_only=True))


def assert_same_parameters(found, expected):
    pd.testing.assert_frame_equal(found.parameters, expected.parameters, rtol=1e-9, atol=0)
    for own, other in zip(found.contents.columns, expected.contents.columns, strict=True):
        assert own.reference.five_numbers[::4] == pytest.approx(other.reference.five_numbers[::4], rel=1e-9)


def assert_same_rows(found, expected, by):
    """A query cannot know that a column of marks will be empty."""
    found = found.drop(columns=[name for name in (FILLED, POOLED) if name in found and not any(found[name])])
    found, expected = (side.sort_values(by, ignore_index=True) for side in (found, expected))
    for side in (found, expected):
        for name in side.select_dtypes(exclude="number"):
            side[name] = side[name].astype(object).fillna("")
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, rtol=1e-9, atol=1e-11)


def code_of(call, *arguments, **keywords):
    with pytest.raises(ss.InputError) as refusal:
        call(*arguments, **keywords)
    return refusal.value.note.code


def codes(result):
    return {note.code for note in result.notes}


def test_linear_scalers_logs_and_fills_are_exact_over_all_rows(engine):
    draw = np.random.default_rng(0)
    scalers = [*LINEAR, "log+standard", "log1p+robust", "log+minmax"]
    frame = pd.DataFrame({name: draw.lognormal(2, 1, 900).round(2) + 0.01 for name in scalers})
    frame = frame.mask(draw.random(frame.shape) < 0.1).assign(ties=draw.poisson(2, 900), mostly=draw.random(900) // 0.9)
    frame["mostly"] *= 7
    chosen = {**{name: name for name in scalers}, "ties": "robust", "mostly": "robust"}
    found, expected = (ss.Recipe.fit(rows, None, chosen, feature_range=(-1, 3)) for rows in (engine(frame), frame))
    assert_same_parameters(found, expected)
    assert codes(found) == {*codes(expected), "fitted-on-sample"} and "zero-spread" in codes(found)
    origin = found.contents.origin
    assert (origin.count, origin.of, origin.sample.parts) == (900, 900, ("reference",))


def test_values_near_a_billion_keep_their_spread(engine):
    draw = np.random.default_rng(1)
    frame = pd.DataFrame({"x": 1e9 + draw.normal(size=900), "tiny": draw.normal(size=900) * 1e-140})
    frame["shop"] = np.resize(["a", "b", "c"], 900)
    frame["y"] = frame["x"] * frame["shop"].map({"a": 1, "b": -1, "c": 1e-3})
    found = ss.Recipe.fit(engine(frame), ["x", "tiny"]).parameters
    assert found["spread"].tolist() == pytest.approx(
        [(frame["x"] - 1e9).std(), (frame["tiny"] * 1e140).std() / 1e140], 1e-12, 0
    )
    assert found["centre"]["x"] - 1e9 == pytest.approx((frame["x"] - 1e9).mean(), abs=2e-7)  # a float's step there
    own = ss.Recipe.fit(engine(frame), ["y"], within="shop").contents.groups.rulers["y"].own
    spreads = frame.groupby("shop")["y"].agg(lambda y: (y - y.iloc[0]).std())
    assert [spread for _, spread in own.values()] == pytest.approx(spreads.tolist(), 1e-9)


@pytest.mark.parametrize(("margin", "most_sorted"), [(0, 10**6), (4, 60)], ids=["missed", "narrowed"])
def test_quantiles_stay_exact_however_poor_the_bracket(engine, monkeypatch, margin, most_sorted):
    monkeypatch.setattr(quantiles, "_MARGIN", margin)
    monkeypatch.setattr(quantiles, "MOST_SORTED", most_sorted)
    draw = np.random.default_rng(2)
    frame = pd.DataFrame({"wide": draw.lognormal(0, 5, 802), "steps": np.repeat([-3.0, 5.0], 401)})
    frame["few"] = draw.integers(0, 9, 802)
    found = ss.Recipe.fit(engine(frame), None, "robust").parameters
    assert found["centre"].tolist() == pytest.approx(frame.median().tolist(), 1e-12)
    assert found["spread"].tolist() == pytest.approx((frame.quantile(0.75) - frame.quantile(0.25)).tolist(), 1e-12)


def test_what_the_sample_misses_still_counts(engine):
    frame = pd.DataFrame({"x": np.arange(1, 3_001) / 7, "rare": 0.0, "count": np.arange(3_000) % 2, "k": 3.0})
    frame.loc[[11, 1_777, 2_345], ["x", "rare", "count"]] = [[-1, 0, 0], [5, 40, 1], [6, 0, 2]]
    scaler = {"x": "log+standard"}
    found, expected = (ss.Recipe.fit(rows, None, scaler) for rows in (engine(frame), frame))
    assert_same_parameters(found, expected)
    assert list(found.parameters.index) == ["x", "rare", "count"] and "log-declined" in codes(found)


def test_rows_with_gaps_can_be_dropped(engine):
    frame = customers(3, 700)
    frame.loc[::5, "spend"], frame.loc[::7, "member"] = np.nan, None
    found, expected = (ss.Recipe.fit(rows, [*NUMBERS, "member"], missing="drop") for rows in (engine(frame), frame))
    assert_same_parameters(found, expected)
    assert found.contents.origin.count == len(frame.dropna()) and "rows-dropped" in codes(found)


def test_searches_use_the_sample_and_the_recipe_says_so(engine, tmp_path):
    frame = customers(4, 900)
    frame["spend"] += np.resize([0, 5_000], 900)
    scaler = {"spend": "standard", ODD: "box-cox", PLAIN: "quantile-uniform"}
    recipe = ss.Recipe.fit(engine(frame), list(scaler), scaler, weights={ODD: 0.1}, segments=2, target="value")
    scaled = recipe.apply(frame)
    assert (scaled[ODD].mean(), scaled[ODD].std()) == pytest.approx((0, 0.1), abs=1e-9)
    assert pd.crosstab(scaled["Segment"], frame["spend"] > 4_000).max().sum() == 900
    recipe.save(tmp_path / "recipe.json")
    stored = json.loads((tmp_path / "recipe.json").read_text())["fitted_on"]["sample"]
    assert stored["parts"] == ["shapes", "segments", "equation", "reference"] and stored["rows"] < 300
    assert ss.Recipe.load(tmp_path / "recipe.json") == recipe
    assert code_of(recipe.apply, engine(frame)) == "not-expressible"


@pytest.mark.parametrize("repeats", [False, True])
def test_the_file_is_the_same_from_any_engine_and_order_of_rows(engine, duck, repeats):
    frame = customers(5, 800).drop(columns="customer_id")
    frame = frame.iloc[np.arange(800) % 20] if repeats else frame

    def stored(table, seed=0):
        recipe = ss.Recipe.fit(table, ["spend", "orders"], {"spend": "box-cox"}, segments=3, seed=seed)
        return json.loads(to_json(recipe.contents), parse_float=lambda text: round(float(text), 8))

    assert stored(engine(frame)) == stored(duck(frame[::-1]))
    assert repeats or stored(duck(frame), seed=1)["columns"] != stored(duck(frame))["columns"]


def test_a_small_table_gives_the_pandas_recipe(engine):
    frame = customers(6, 120)
    found, expected = (ss.Recipe.fit(rows, NUMBERS, "yeo-johnson") for rows in (engine(frame), frame))
    assert_same_parameters(found, expected)
    assert found.contents.origin.sample is None


def test_apply_and_invert_agree_and_give_the_same_kind(engine, cases):
    table = engine(batch())
    for name, recipe in cases.items():
        scaled = recipe.apply(table, mark=name == "segments")
        assert type(scaled) is type(table)
        expected = recipe.apply(batch(), mark=name == "segments")
        assert_same_rows(engine.collect(scaled), expected, "customer_id")
        if name == "unit-length":
            assert code_of(recipe.invert, scaled) == "not-invertible"
        elif name in ("box-cox", "yeo-johnson", "gaps-kept", "segments"):
            assert_same_rows(engine.collect(recipe.invert(scaled)), recipe.invert(expected), "customer_id")


def test_steps_and_groups_are_replayed(engine):
    for recipe in step_recipes().values():
        assert_agrees(engine.collect(recipe.apply(engine(orders(1)))), recipe, orders(1))
    recipe = step_recipes()["groups"]
    back = engine.collect(recipe.invert(recipe.apply(engine(orders(1)), mark=True)))
    assert np.sort(back["Paid"]) == pytest.approx(np.sort(orders(1)["Paid"]), 1e-9, nan_ok=True)


def test_steps_and_groups_are_fitted_on_all_rows(engine):
    frame = orders(2, 2_000).assign(**{"Customer id": [f"C{n % 400}" for n in range(2_000)]})
    made = [name for step in CALCULATIONS for name in step.outputs if not name.startswith("clock")]
    for choices in (
        {"features": made, "steps": [*FILTERS, *CALCULATIONS], "roles": dict.fromkeys(made[:-1], "quantity")},
        {"features": [*SUMMARIES, "kinds"], "steps": [FILTERS[1], ROLL_UP], "scaler": "robust"},
    ):
        found, expected = (ss.Recipe.fit(rows, **choices) for rows in (engine(frame), frame))
        assert_same_parameters(found, expected)
        assert found.contents.days_covered == expected.contents.days_covered
    scaler = {"Paid": "log+robust", "Items": "standard"}
    found, expected = (ss.Recipe.fit(rows, list(scaler), scaler, within="Region") for rows in (engine(frame), frame))
    pd.testing.assert_frame_equal(found.apply(frame), expected.apply(frame), rtol=1e-9)
    assert "New 2" in found.contents.groups.names and "pooled-groups" in codes(found)


def test_check_counts_strays_and_gaps_in_all_rows(engine):
    recipe = ss.Recipe.fit(customers(1, 400), NUMBERS)
    assert not recipe.check(engine(customers(7, 900))).drifted
    new = customers(7, 900)
    new[PLAIN] += 15
    new.loc[123, "spend"], new.loc[::4, ODD] = 1e9, np.nan
    found, expected = recipe.check(engine(new)), recipe.check(new)
    counted = ["verdict", "outside", "far_outside", "farthest", "batch_missing"]
    pd.testing.assert_frame_equal(found.table[counted], expected.table[counted])
    assert found.table["verdict"].tolist() == ["out of range", "steady", "more gaps", "shifted"]
    assert found.rows == 900 and "checked-on-sample" in codes(found)
    pd.testing.assert_frame_equal(recipe.check(engine(new[:99])).table, recipe.check(new[:99]).table)


def test_types_of_number_mean_what_they_do_in_pandas(engine):
    rows = range(400)
    floats = [[float("nan"), None, float("inf"), -float("inf")][n % 4] if n % 9 == 0 else n / 3 for n in rows]
    table = pa.table(
        {
            "row_id": pa.array(rows, pa.int32()),
            "float": pa.array(floats),
            "single": pa.array([n / 7 for n in rows], pa.float32()),
            "price": pa.array([Decimal(n * n) / 100 for n in rows], pa.decimal128(12, 2)),
            "huge": pa.array([2**63 - 1 - n * 2**40 for n in rows], pa.int64()),
            "paid": [n % 3 == 0 if n else None for n in rows],
            "day": [dt.date(1899, 12, 25) + dt.timedelta(n * 200) for n in rows],
        }
    )
    frame = table.to_pandas(date_as_object=False).astype({"price": float, "single": float})
    steps = [ss.Calculate("twice", "sum", ["huge", "huge"]), ss.Calculate("age", "days since", "day")]
    features = ["float", "single", "price", "huge", "paid", "twice", "age"]
    found, expected = (ss.Recipe.fit(rows, features, steps=steps) for rows in (engine(table), frame))
    assert_same_parameters(found, expected)
    kept = ["row_id", *features]
    assert_same_rows(engine.collect(found.apply(engine(table)))[kept], expected.apply(frame)[kept], "row_id")


def test_awkward_names_and_levels(engine):
    names = ["a.b", "^x.*$", "*", 'say "hi"', "`tick`", "c0", "select", "größe (m²)", "it's; --"]
    frame = pd.DataFrame(np.random.default_rng(3).normal(size=(300, len(names))), columns=names).assign(segment="mine")
    found, expected = (ss.Recipe.fit(rows, names, segments=2) for rows in (engine(frame), frame))
    assert_same_parameters(found, expected)
    renamed = frame.rename(columns={"select": "SELECT"})
    scaled = engine.collect(expected.apply(engine(renamed)))
    assert_same_rows(scaled, expected.apply(renamed).rename(columns={"Segment": "Segment (new)"}), "c0")
    recipe, new, _ = awkward_levels()
    new = new.assign(x=range(len(new))).replace("\tWD\xa0", "\tWD")
    assert_same_rows(engine.collect(recipe.apply(engine(new))), recipe.apply(new), "x")


def test_what_cannot_be_done_is_refused_by_name(engine):
    frame = customers(8, 300)
    table = engine(frame)
    recipe = ss.Recipe.fit(frame, [*NUMBERS, "member"], {ODD: "box-cox"})
    assert code_of(ss.Recipe.fit, table, ["spent"]) == "unknown-column"
    assert code_of(ss.Recipe.fit, engine(frame[:0])) == "too-few-rows"
    assert code_of(ss.Recipe.fit, table, steps=[ss.Keep("spend", "<", 0)]) == "no-rows-kept"
    assert code_of(ss.Recipe.fit, table, steps=[ss.Calculate("Spend", "unit", "orders")]) == "name-taken"
    assert code_of(ss.Recipe.fit, table, steps=[ss.Calculate("y", "year", "town")]) == "wrong-type"
    assert code_of(ss.Recipe.fit, table, steps=[ss.RollUp("town", {"x": ("spend", "first")})]) == "not-expressible"
    assert code_of(ss.Recipe.fit, engine(frame.assign(spend=[1e120, *range(299)]))) == "too-large-value"
    assert code_of(recipe.check, engine(frame[:0])) == "no-rows"
    assert engine.collect(recipe.apply(engine(frame[:0]))).shape == (0, frame.shape[1])
    for call in (recipe.apply, recipe.check):
        assert code_of(call, engine(frame.drop(columns="spend"))) == "missing-columns"
        assert code_of(call, engine(frame.astype({"spend": str}))) == "wrong-type"
        assert code_of(call, engine(frame.assign(member=["Maybe", *frame["member"][1:]]))) == "bad-value"
    assert code_of(recipe.invert, engine(recipe.apply(frame).assign(**{ODD: -99.0}))) == "no-original"


def test_only_a_sample_and_aggregates_come_back_in_passes_that_do_not_grow_with_the_columns(engine, monkeypatch):
    sizes = []
    collected = LazyTable.collected
    monkeypatch.setattr(LazyTable, "collected", lambda *given: sizes.append(len(found := collected(*given))) or found)
    frame = pd.DataFrame(np.random.default_rng(4).lognormal(size=(2_000, 12))).add_prefix("x")
    passes = []
    for width in (2, 12):
        ss.Recipe.fit(engine(frame.iloc[:, :width]), None, "robust")
        passes.append(len(sizes) - sum(passes))
    assert passes == [4, 4] and max(sizes) <= 300
    recipe = ss.Recipe.fit(frame)
    sizes.clear()
    recipe.invert(recipe.apply(engine(frame), strict=False), strict=False)
    assert sizes == []
    recipe.apply(engine(pd.concat([frame] * 3)))
    assert sizes == [ROWS_LOOKED_AT]
