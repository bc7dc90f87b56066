"""The steps that cut a quantity into bands, and widen a long table."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.preparing.steps.offers import find_offers
from tests.assertions import refused
from tests.recipe.step_cases import by_duckdb, by_script
from tests.support import study

LONG = pd.DataFrame(
    {"Area": ["Ely", "Rye", "Ely", "Bath", "Rye"], "Indicator": [*"bbaaa"], "Value": [1.0, 2, 3, 4, np.nan]}
)
SPREAD = ss.Spread(key="Area", names="Indicator", values="Value")


def test_a_cut_belongs_to_the_band_below_it():
    frame = pd.DataFrame({"Load": [10, 30, 30.5, 45, 46, np.nan]})
    bands = ss.Band("Load band", "Load", [45, 30]).run(frame)[0]["Load band"]
    assert bands[:5].tolist() == ["up to 30"] * 2 + ["over 30 to 45"] * 2 + ["over 45"] and pd.isna(bands[5])


def test_spread_gives_what_pandas_does():
    expected = LONG.pivot(index="Area", columns="Indicator", values="Value").rename_axis(columns=None)
    found = SPREAD.run(LONG)[0].set_index("Area").sort_index()
    pd.testing.assert_frame_equal(found, expected, check_index_type=False, check_column_type=False)


def test_two_values_for_one_cell_are_refused():
    with refused("repeated-key", "“Area”"):
        SPREAD.run(pd.concat([LONG, LONG[:1]], ignore_index=True))


@pytest.mark.parametrize(("sizes", "offered"), [([1, 1_000, 50_000], True), ([1, 1, 1], False)])
def test_spread_is_offered_where_one_column_mixes_measures(sizes, offered):
    values = np.random.default_rng(0).lognormal(0, 0.3, (30, 3)) * sizes
    wide = pd.DataFrame(values, [f"Town {j}" for j in range(30)], ["Rate", "Jobs", "Pay"])
    long = wide.rename_axis("Area").reset_index().melt("Area", var_name="Indicator", value_name="Value")
    assert ("spread" in [offer.code for offer in find_offers(study(long).shaped())]) == offered


@pytest.mark.parametrize("run", [ss.Recipe.apply, by_script, by_duckdb])
def test_a_batch_that_has_lost_a_name_stops(run):
    recipe = ss.Recipe.fit(LONG, ["a", "b"], steps=[SPREAD])
    with pytest.raises((ValueError, SystemExit, duckdb.Error), match="no row has that name"):
        run(recipe, LONG.replace("b", "renamed"))
