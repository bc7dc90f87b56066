import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.reading.columns.roles import guess_role, require_role_fits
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


def role_in_a_file(name, values):
    frame = pd.DataFrame({name: values, "weight": np.linspace(1.5, 9.5, len(values))})
    return ss.read_table(frame.to_csv(index=False).encode()).roles[name]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Account No", [5301, 7722, 9140] * 9),
        ("#", [1, 2, 2, 3]),
        ("Rank 2024", [1, 2, 2, 4]),
        ("seq", range(1, 41)),
        ("cod_distrito", [1101, 1407, 2302] * 9),
        ("County FIPS", DISTINCT),
        ("Store", [*range(1, 46)] * 3),
        ("smoker", [1, 2] * 15),
        ("weekday", [*range(7)] * 5),
        ("Hour", [*range(24)] * 3),
        ("Year", range(1950, 2020)),
    ],
)
def test_numbers_that_measure_nothing(name, values):
    assert role_in_a_file(name, values) != "quantity"
    assert guess_role(name, pd.Series(values)) == "quantity"  # a bare DataFrame is taken as it was released


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("bathrooms", [1, 2] * 15),
        ("number of stores", [3, 4, 9] * 9),
        ("Age", range(40)),
        ("State", DISTINCT),
        ("Year built", [1950, 1972, 2001] * 9),
        ("hours", [*range(24)] * 3),
        ("sales per store", [3, 4, 9] * 9),
        ("rain mm", [1, 2, 4] * 9),
        ("satisfaction", [1, 2, 3, 4, 5] * 9),
    ],
)
def test_counts_and_scores_stay_quantities(name, values):
    assert role_in_a_file(name, values) == "quantity"
