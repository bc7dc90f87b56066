import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.recipe.drift.checking import check_contents
from samescale.recipe.page.drift_section import drift_headline
from tests.assertions import assert_states, codes, note
from tests.recipe.cases import customers
from tests.support import ROOT

TRIALS = 200


def population(draw, rows):
    return pd.DataFrame(
        {
            "bell": draw.normal(50, 10, rows),
            "tail": draw.lognormal(3, 1, rows),
            "visits": draw.poisson(3, rows).astype(float),
            "rating": draw.integers(1, 6, rows).astype(float),
            "zeros": draw.exponential(9, rows) * (draw.random(rows) < 0.2),
            "flag": (draw.random(rows) < 0.07).astype(int),
            "gappy": np.where(draw.random(rows) < 0.1, np.nan, draw.uniform(0, 1, rows)),
        }
    )


@pytest.fixture(scope="module")
def recipes():
    """A fresh training set for each trial, since one range that all batches share is the trap."""
    draw = np.random.default_rng(0)
    frames = [population(draw, (100, 500, 3000)[trial % 3]) for trial in range(TRIALS)]
    return [ss.Recipe.fit(frame, list(frame), roles={"rating": "quantity", "flag": "flag"}) for frame in frames]


@pytest.mark.slow
@pytest.mark.parametrize("rows", [30, 300, 3000])
def test_batches_from_the_same_population_rarely_raise_an_alarm(recipes, rows):
    draw = np.random.default_rng(rows)
    assert np.mean([recipe.check(population(draw, rows)).drifted for recipe in recipes]) <= 0.05


@pytest.mark.slow
def test_a_shift_of_one_sd_in_100_rows_is_caught(recipes):
    draw, sds, caught = np.random.default_rng(1), {"bell": 10, "tail": 43.4, "visits": 3**0.5, "gappy": 0.289}, []
    for trial, recipe in enumerate(recipes):
        new, name = population(draw, 100), list(sds)[trial % 4]
        new[name] += sds[name] * draw.choice([-1, 1])
        caught.append(recipe.check(new).table["verdict"][name] != "steady")
    assert np.mean(caught) >= 0.95


@pytest.mark.parametrize(("factor", "stated"), [(100, 100), (0.001, 1_000)])
def test_a_change_of_units_is_named(recipes, factor, stated):
    new = population(np.random.default_rng(2), 100)
    result = recipes[1].check(new.assign(tail=new["tail"] * factor))
    assert result.table["factor"]["tail"] == pytest.approx(factor)
    assert_states(note(result, "units-changed"), "“tail”", stated)


def test_other_changes_are_not_blamed_on_units(recipes):
    new = population(np.random.default_rng(3), 300)
    new["bell"] += 15
    new.loc[:150, "gappy"] = np.nan
    new.loc[:14, "tail"] = 1e6
    verdicts = recipes[2].check(new).table["verdict"]
    assert verdicts[verdicts != "steady"].to_dict() == {"bell": "shifted", "tail": "out of range", "gappy": "more gaps"}


def test_a_tiny_shift_in_a_huge_batch_does_not_matter():
    draw = np.random.default_rng(4)
    old, new = (pd.DataFrame({"x": draw.normal(mean, 1, 50_000)}) for mean in (0, 0.08))
    assert not ss.Recipe.fit(old).check(new).drifted


def test_the_hotels_promotion_is_found():
    recipe = ss.Recipe.fit(ss.read_table(ROOT / "data/hotel.csv"))
    verdicts = recipe.check(recipe.read(ROOT / "data/hotel_next_month.csv").frame).table["verdict"]
    assert verdicts[verdicts != "steady"].to_dict() == {"Nightly rate": "shifted"}


def checked(name, old, new):
    old, new = (pd.DataFrame({name: values, "other": np.linspace(0, 1, len(values))}) for values in (old, new))
    return ss.Recipe.fit(old, [name, "other"] if old[name].nunique() == 2 else [name]).check(new)


@pytest.mark.parametrize(("factor", "rows"), [(2, 60), (2.54, 60), (3.28, 60), (2, 700), (3.28, 700), (7, 700)])
def test_real_growth_is_not_blamed_on_a_unit_that_the_name_does_not_suggest(factor, rows):
    draw = np.random.default_rng(5)
    result = checked("Rented bikes", draw.lognormal(5, 0.6, 700), factor * draw.lognormal(5, 0.6, rows))
    assert result.table["verdict"].tolist() == ["shifted"]


def test_a_conversion_that_only_comes_close_is_not_named():
    draw = np.random.default_rng(6)
    result = checked("Weight", draw.lognormal(3, 0.4, 2000), 1.9 * draw.lognormal(3, 0.4, 2000))
    assert result.table["verdict"].tolist() == ["shifted"]


@pytest.mark.parametrize(
    ("name", "factor", "offset"),
    [
        ("Weight", 1 / 0.45359237, 0),
        ("Rainfall (mm)", 25.4, 0),
        ("height_cm", 1 / 2.54, 0),
        ("Distance", 1.609344, 0),
        ("Call minutes", 60, 0),
        ("Temperature", 1.8, 32),
        ("Temperature (°C)", 1.8, 32),
        ("Spend", 100, 0),
        ("Spend", 1000, 0),
    ],
)
def test_a_conversion_is_named_though_the_values_were_rounded(name, factor, offset):
    old, new = np.random.default_rng(7).normal(37, 2, (2, 3000)).round()
    result = checked(name, old, (new * factor + offset).round(2))
    assert result.table.loc[name, ["verdict", "factor"]].tolist() == ["units changed", pytest.approx(factor, 1e-4)]
    assert note(result, "units-changed").remedy


def test_a_hundredfold_change_is_named_beside_a_shift_too_small_to_matter():
    draw = np.random.default_rng(8)
    assert checked("Spend", draw.normal(50, 10, 5000), 100 * draw.normal(52, 10, 5000)).table["factor"].item() == 100


def test_a_speed_in_metres_a_second_is_not_taken_for_miles():
    old, new = np.random.default_rng(12).gamma(3, 0.5, (2, 700))
    assert checked("Wind speed (m/s)", old, 1.61 * new).table["verdict"].item() == "shifted"


@pytest.mark.parametrize("name", ["Temperature(°C)", "temp_c", "Celsius"])
def test_summer_in_a_column_marked_celsius_is_not_fahrenheit(name):
    draw = np.random.default_rng(9)
    assert checked(name, draw.normal(-3, 3, 700), draw.normal(26.6, 5.4, 700)).table["verdict"].item() == "shifted"


@pytest.mark.parametrize(("name", "error"), [("bell", 999), ("bell", -999), ("tail", 1e6), ("zeros", -9999)])
def test_one_gross_error_is_found(recipes, name, error):
    new = population(np.random.default_rng(10), 500)
    new.loc[0, name] = error
    result = recipes[1].check(new)
    assert result.table["verdict"][name] == "out of range"
    assert_states(note(result, "out-of-range"), f"“{name}”", 1, error)


@pytest.mark.slow
@pytest.mark.parametrize("training", [100, 1000])
def test_heavy_tails_and_rare_values_seldom_raise_an_alarm(training):
    draw = np.random.default_rng(training)

    def wild(rows):
        rare = draw.lognormal(3, 1, rows) * (draw.random(rows) < 0.05)
        tails = {"wealth": draw.pareto(1.5, rows), "sales": draw.lognormal(0, 2, rows), "t": draw.standard_t(3, rows)}
        return pd.DataFrame({**tails, "claims": rare})

    assert np.mean([ss.Recipe.fit(wild(training)).check(wild(1000)).drifted for _ in range(TRIALS)]) <= 0.05


@pytest.mark.parametrize(("factor", "verdict"), [(1, "steady"), (0, "shifted"), (10, "units changed")])
def test_a_mostly_zero_column_is_judged_by_its_other_values_too(factor, verdict):
    draw = np.random.default_rng(11)
    old, new = draw.lognormal(3, 1, (2, 2000)) * (draw.random((2, 2000)) < 0.02)
    assert checked("Refund", old, factor * new).table["verdict"].item() == verdict


@pytest.mark.parametrize(("old", "new", "drifted"), [(2, 11, True), (98, 89, True), (2, 3, False), (40, 48, False)])
def test_a_rare_flag_matters_once_it_doubles(old, new, drifted):
    assert checked("Fraud", *((np.arange(20_000) % 100 < share).astype(int) for share in (old, new))).drifted == drifted


def test_the_check_reports_levels_that_the_equation_has_not_seen():
    recipe = ss.Recipe.fit(customers(1, 200), ["spend", "town"], target="value")
    result = check_contents(recipe.contents, customers(2, 100).replace({"town": {"Ely": "Diss"}}))
    assert_states(note(result, "unseen-level"), "“town”", "“Diss”")
    assert result.drifted and "town" in drift_headline(recipe.contents, result)


@pytest.mark.parametrize(
    ("name", "mean", "sd", "factor", "offset"),
    [
        ("Temperature(°C)", 15.3, 6, 1.8, 32),
        ("Reading", 15.3, 6, 1.8, 32),
        ("temp", 59.5, 11, 1 / 1.8, -32 / 1.8),
        ("Temperature", 15.3, 6, 1, 273.15),
        ("displacement", 190, 50, 16.387064, 0),
        ("Size", 190, 50, 16.387064, 0),
    ],
)
def test_a_change_of_unit_is_named_with_its_offset(name, mean, sd, factor, offset):
    old, new = np.random.default_rng(13).normal(mean, sd, (2, 400))
    result = checked(name, old, (new * factor + offset).round(1))
    assert result.table.loc[name, ["factor", "offset"]].tolist() == pytest.approx([factor, offset])
    assert codes(result) == {"units-changed"}


def test_a_conversion_that_a_season_could_mimic_is_raised_as_a_doubt():
    old, new = np.random.default_rng(14).normal(75, 9, (2, 400))
    result = checked("Temperature (°F)", old, (new - 32) / 1.8)
    assert (result.table["verdict"].item(), [note.code for note in result.notes]) == ("shifted", ["units-in-doubt"])


def test_a_32_bit_copy_of_the_training_table_is_steady():
    frame = pd.DataFrame({"x": [0.1, 0.2, 0.3] * 100})
    assert not ss.Recipe.fit(frame, ["x"], roles={"x": "quantity"}).check(frame.astype("float32")).drifted


def test_a_tail_that_doubles_the_mean_is_found():
    draw = np.random.default_rng(0)
    old, new = (pd.DataFrame({"x": draw.lognormal(size=2_000)}) for _ in range(2))
    recipe = ss.Recipe.fit(old, ["x"])
    assert not recipe.check(new).drifted
    assert recipe.check(new.mask(new.index.to_series().to_frame("x") < 160, old["x"].max())).drifted


def test_a_change_in_the_shares_of_levels_is_found_and_chance_is_not():
    recipe = ss.Recipe.fit(customers(1, 600), ["spend", "town"], target="value")
    assert np.mean([recipe.check(customers(seed, 200)).drifted for seed in range(2, 62)]) <= 0.05
    new = customers(2, 200)
    assert recipe.check(new.assign(town=new["town"].mask(new.index < 120, "Ely"))).drifted


def test_two_changes_of_unit_are_named_though_the_month_differs_too():
    """Synthetic: a January among three years of weather, and fuel that has become dearer."""
    draw = np.random.default_rng(0)
    season = 60 - 25 * np.cos(np.linspace(0, 6 * np.pi, 900)) + draw.normal(0, 8, 900)
    old = pd.DataFrame({"Temperature": season, "Fuel price": np.linspace(2.5, 3.9, 900) + draw.normal(0, 0.1, 900)})
    new = pd.DataFrame(
        {"Temperature": (draw.normal(38, 8, 90) - 32) / 1.8, "Fuel price": draw.normal(3.4, 0.15, 90) / 3.785411784}
    )
    recipe = ss.Recipe.fit(old, list(old))
    result = check_contents(recipe.contents, new)
    assert result.table["factor"].tolist() == pytest.approx([1 / 1.8, 1 / 3.785411784], 1e-3)
    assert_states(drift_headline(recipe.contents, result), "Temperature", "Fuel price")


def test_metres_a_second_are_told_from_kilometres_an_hour():
    old, new = (pd.DataFrame({"Wind speed": np.random.default_rng(seed).gamma(9, 1, 400)}) for seed in (0, 1))
    assert ss.Recipe.fit(old, list(old)).check(new * 3.6).table["factor"].tolist() == pytest.approx([3.6])
