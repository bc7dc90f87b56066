import numpy as np
import pandas as pd
import pytest

from samescale.reading.roles import guess_role, require_role_fits
from tests.assertions import refused

DISTINCT = np.random.default_rng(0).permutation(np.arange(1000, 9000, 80))


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("salary", DISTINCT, "quantity"),
        ("x", range(100), "quantity"),
        ("paid", DISTINCT, "quantity"),
        ("Month Number", [1, 2, 3] * 20, "quantity"),
        ("Mo Sold", [*range(1, 13)] * 5, "category"),
        ("month_booked", [*range(1, 13)] * 5, "category"),
        ("Month count", [*range(1, 13)] * 5, "quantity"),
        ("mo_since_last", [*range(1, 13)] * 5, "quantity"),
        ("months", [*range(1, 13)] * 5, "quantity"),
        ("visits per month", [*range(1, 13)] * 5, "quantity"),
        ("Month", range(1, 37), "quantity"),
        ("Month", range(1, 13), "quantity"),
        ("CustomerID", DISTINCT, "identifier"),
        ("store_id", [7, 8, 9] * 20, "identifier"),
        ("Order", range(1, 101), "identifier"),
        ("Invoice no", DISTINCT, "identifier"),
        ("name", ["Ann", "Bo", "Cy"], "identifier"),
        ("branch", ["007", "012"] * 20, "identifier"),
        ("member", [0, 1, np.nan, 1], "flag"),
        ("member", [True, False], "flag"),
        ("churn", ["Yes", "no", "No"], "flag"),
        ("sex", ["M", "F", "F"], "category"),
        ("target", [0, 1, 2] * 20, "category"),
        ("day", pd.date_range("2025-01-01", periods=3), "date"),
        ("fee", [5, 5, np.nan], "constant"),
        ("blank", [np.nan] * 3, "constant"),
    ],
)
def test_guess(name, values, role):
    assert guess_role(name, pd.Series(values)) == role


@pytest.mark.parametrize("role", ["quantity", "flag", "date"])
def test_a_role_that_the_values_cannot_play_is_refused(role):
    with refused("role-does-not-fit", "“town”"):
        require_role_fits("town", pd.Series(["Ely", "Rye", "Wye"]), role)
