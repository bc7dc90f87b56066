import numpy as np
import pandas as pd
import pytest

import samescale as ss
from tests.support import ROOT, messages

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


@pytest.mark.parametrize("rows", [30, 300, 3000])
def test_batches_from_the_same_population_rarely_raise_an_alarm(recipes, rows):
    draw = np.random.default_rng(rows)
    assert np.mean([recipe.check(population(draw, rows)).drifted for recipe in recipes]) <= 0.05


def test_a_shift_of_one_sd_in_100_rows_is_caught(recipes):
    draw, sds, caught = np.random.default_rng(1), {"bell": 10, "tail": 43.4, "visits": 3**0.5, "gappy": 0.289}, []
    for trial, recipe in enumerate(recipes):
        new, name = population(draw, 100), list(sds)[trial % 4]
        new[name] += sds[name] * draw.choice([-1, 1])
        caught.append(recipe.check(new).table["verdict"][name] != "steady")
    assert np.mean(caught) >= 0.95


@pytest.mark.parametrize(("factor", "words"), [(100, "dividing it by 100"), (0.001, "multiplying it by 1,000")])
def test_a_change_of_units_is_named(recipes, factor, words):
    new = population(np.random.default_rng(2), 100)
    result = recipes[1].check(new.assign(tail=new["tail"] * factor))
    assert "“tail” has likely changed units" in messages(result)
    assert words in messages(result)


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
