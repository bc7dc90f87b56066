import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from sklearn.preprocessing import RobustScaler

import samescale as ss
from samescale.questions.scalers.analysis import scaled_columns
from samescale.questions.scalers.extremes import largest_possible_z, what_if
from samescale.scaling.summary import LANDMARKS
from tests.assertions import messages, refused
from tests.support import dataset, sample

MAIN = ["minmax", "standard", "robust"]
SEVEN = [20, 22, 24, 25, 26, 28, 30]


def test_the_table_describes_the_scaled_values():
    penguins = sample("penguins")
    table = ss.compare_scalers(penguins, methods=["none", "robust", "log+standard"]).table.set_index(
        ["column", "method"]
    )
    assert len(table) == 5 * 3
    mass = penguins[["Body mass"]]
    logs = np.log(mass)
    for method, scaled in (
        ("robust", RobustScaler().fit_transform(mass)),
        ("log+standard", (logs - logs.mean()) / logs.std()),
    ):
        values, row = pd.Series(np.ravel(scaled)), table.loc["Body mass", method]
        assert_allclose(row[LANDMARKS].astype(float), values.quantile([0, 0.25, 0.5, 0.75, 1]), atol=1e-12)
        assert row[["mean", "sd", "skew"]].tolist() == approx([values.mean(), values.std(), values.skew()], abs=1e-12)


def test_a_column_without_values_or_a_log_is_named_and_the_rest_go_on():
    frame = pd.DataFrame({"empty": np.nan, "zero": [0, 2, 4], "fine": [1, 10, 100]})
    result = ss.compare_scalers(frame, ["empty", "zero", "fine"], methods=["log+minmax"])
    assert result.table.set_index("column")["median"].to_dict() == approx({"zero": 0.5, "fine": 0.5})
    assert "“empty”" in messages(result)
    assert "“zero”" in messages(result)


def test_the_scaled_table_leaves_other_columns_alone():
    shop = sample("shop")
    scaled = scaled_columns(dataset(shop, features=["Spend", "Member"]), "standard")
    assert_allclose(scaled["Spend"], (shop["Spend"] - shop["Spend"].mean()) / shop["Spend"].std())
    assert list(scaled) == ["Spend"]
    pd.testing.assert_frame_equal(shop, sample("shop"))


def test_adding_an_extreme_value():
    result = what_if(dataset(pd.DataFrame({"x": SEVEN})), "x", MAIN, "add", 225)
    assert [after.extreme for _, after in result.fits.values()] == approx([1, 2.47, 39.9], abs=0.005)
    assert [after.width / before.width for before, after in result.fits.values()] == approx(
        [10 / 205, 3.4157 / 70.781, 4 / 5], rel=1e-4
    )


def test_moving_and_removing_the_extreme_value():
    rows = dataset(pd.DataFrame({"x": [*SEVEN, 225]}))
    assert what_if(rows, "x", MAIN, "move", 1000).after.ordered.tolist() == [*SEVEN, 1000]
    assert what_if(rows, "x", MAIN, "remove", 0).after.ordered.tolist() == SEVEN
    with refused("no-extremes"):
        what_if(dataset(pd.DataFrame({"x": SEVEN})), "x", MAIN, "remove", 0)


@pytest.mark.parametrize("ddof", [0, 1])
def test_the_bound_on_z_is_reached_by_one_odd_value(ddof):
    values = np.array([0.0] * 7 + [1])
    assert largest_possible_z(8, ddof) == approx((1 - values.mean()) / values.std(ddof=ddof))
