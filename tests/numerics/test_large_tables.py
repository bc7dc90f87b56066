"""Work that is done a block of rows at a time, against the plain way of doing it."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

import samescale as ss
from samescale.numerics.many_neighbours import nearest_to_rows
from samescale.preparing.models.space import space_of
from samescale.preparing.rows.sampling import rows_to_draw
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import RAW
from tests.support import dataset, random_table

ROWS = 70_001


def test_a_long_column_has_the_statistics_that_pandas_gives():
    values = pd.Series(np.random.default_rng(0).lognormal(0, 1, ROWS) + 1e6).mask(np.arange(ROWS) % 97 == 0)
    summary = Summary(values.to_numpy())
    assert_allclose([summary.mean, summary.sd(), summary.skew], [values.mean(), values.std(), values.skew()], 1e-9)
    assert_allclose(summary.five_numbers, values.quantile([0, 0.25, 0.5, 0.75, 1]), 1e-15)
    edges, counts = summary.histogram
    assert counts.tolist() == np.histogram(values.dropna(), edges)[0].tolist()


def test_least_squares_and_its_intervals_use_every_row():
    frame = random_table(0, ROWS).apply(lambda values: values / values.mean())
    frame["y"] = frame @ [1, 2, 3] + np.random.default_rng(1).normal(0, frame["tail"])
    table = ss.explain_coefficients(frame, "y").table
    model = sm.OLS(frame["y"], sm.add_constant(frame.drop(columns="y")))
    assert_allclose(table[["per_unit", "std_error"]].T, [model.fit().params[1:], model.fit().bse[1:]], 1e-9)
    assert_allclose(table[["low", "high"]], model.fit(cov_type="HC3", use_t=True).conf_int()[1:], 1e-9)


@pytest.mark.parametrize("apart", [1, 0.3, 0.1, 1e-3])
def test_no_digits_are_lost_however_closely_two_long_columns_overlap(apart):
    first, second, noise = np.random.default_rng(0).normal(size=(3, ROWS))
    frame = pd.DataFrame({"a": first, "b": first + apart * second})
    frame["y"] = frame @ [1, 2] + noise
    expected = np.linalg.lstsq(sm.add_constant(frame[["a", "b"]]), frame["y"])[0][1:]
    assert_allclose(ss.explain_coefficients(frame, "y").table["per_unit"], expected, 1e-11)


def test_the_nearest_rows_are_found_in_any_block():
    frame = random_table(0, ROWS)
    frame.iloc[-1] = frame.iloc[3]
    scaled = (frame - frame.mean()) / frame.std()
    expected = np.argsort(cdist(scaled.iloc[[3]], scaled)[0], kind="stable")[1:6]
    assert ss.find_neighbours(frame, row=3).scaled.index.tolist() == expected.tolist() and expected[0] == ROWS - 1


@pytest.mark.parametrize("kind", ["timestamps", "ties", "outlier", "category"])
def test_the_survey_finds_what_direct_differences_find(kind):
    draw, count = np.random.default_rng(0), 9_000
    frame = pd.DataFrame({"a": draw.integers(0, 40, count), "b": draw.integers(0, 40, count) + 0.5})
    if kind == "timestamps":
        frame["a"] += draw.choice([0, 1_700_000_000_000], count)
    elif kind == "outlier":
        frame.loc[0, "b"] = 1e15
    elif kind == "category":
        frame = (frame / 100).assign(town=draw.choice(["Ely", "Rye", "Wye"], count))
    squares = cdist(frame[["a", "b"]][:40], frame[["a", "b"]], "sqeuclidean")
    if kind == "category":
        squares += frame["town"].to_numpy()[:40, None] != frame["town"].to_numpy()
    np.fill_diagonal(squares, np.inf)
    found = nearest_to_rows(space_of(dataset(frame, features=list(frame)), RAW), np.arange(40), 5)
    for nearest, row in zip(found, squares, strict=True):
        # Of identical rows, it keeps one more than it needs.
        tied = frame[row <= np.sort(row)[4] * (1 + 2e-9)]
        assert set(tied.groupby(list(frame)).head(5).index) <= set(nearest.candidates) <= set(tied.index)


def test_a_plots_sample_keeps_the_extremes():
    x, y = np.random.default_rng(0).normal(size=(2, ROWS))
    drawn = rows_to_draw([x, y], np.random.default_rng(0).permutation(len(x)))
    assert len(drawn) <= 504 and {x.argmin(), x.argmax(), y.argmin(), y.argmax()} <= set(drawn)


def test_tens_of_thousands_of_labels_are_absorbed():
    frame = random_table(0, ROWS).assign(shop=[f"Shop {row % 30_000}" for row in range(ROWS)])
    fit = ss.explain_coefficients(frame, "bell", ["visits", "shop"])
    within = frame[["bell", "visits"]] - frame.groupby("shop")[["bell", "visits"]].transform("mean")
    assert len(fit.table) == 30_000
    assert fit.table.loc["visits", "per_unit"] == pytest.approx(np.polyfit(within["visits"], within["bell"], 1)[0])
