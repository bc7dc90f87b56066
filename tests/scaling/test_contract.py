"""What every method in the registry must do, given what it declares."""

from dataclasses import dataclass
from typing import ClassVar

import duckdb
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import samescale as ss
from samescale.display.palette import hue
from samescale.expression.tree import call
from samescale.recipe.exports.sql import sql_export
from samescale.scaling.methods import MEDIAN, METHODS, ONE, ZERO, Method, Statistic
from samescale.scaling.purposes import offered
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import Treatment
from tests.assertions import refused
from tests.support import random_table

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
NAMES = [log + method for log in ("", "log+", "log1p+") for method in METHODS]
SEEDS = range(4)


@pytest.mark.parametrize("name", [name for name in NAMES if Treatment(name).method.invertible])
def test_inverts(name):
    for seed in SEEDS:
        frame = random_table(seed)
        scaler = ss.Scaler(name).fit(frame)
        error = np.abs(scaler.inverse_transform(scaler.transform(frame)) - frame) / (frame.max() - frame.min())
        assert error.to_numpy().max() < Treatment(name).method.tolerance


@pytest.mark.parametrize("name", NAMES)
def test_is_unit_free_exactly_when_it_says_so(name):
    frame = random_table(3)[["visits"]].assign(other=np.linspace(1, 9, 60) ** 2)
    scaled = ss.Scaler(name).fit_transform(frame)
    same = [
        np.allclose(ss.Scaler(name).fit_transform(frame * [factor, 1]), scaled, atol=1e-6)
        for factor in (100, 1e-19, 1e25)
    ]
    assert all(same) == Treatment(name).unit_free


@pytest.mark.parametrize("name", NAMES)
def test_ignores_row_order_and_passes_gaps(name):
    for seed in SEEDS:
        frame = random_table(seed)
        frame.iloc[seed, 1] = np.nan
        scaled = ss.Scaler(name).fit(frame).transform(frame)
        shuffled = ss.Scaler(name).fit(frame.sample(frac=1, random_state=seed))
        assert_allclose(shuffled.transform(frame), scaled, atol=1e-6, rtol=1e-6)
        assert np.argwhere(np.isnan(scaled)).tolist() == [[seed, 1]]


@pytest.mark.parametrize("name", [name for name in METHODS if METHODS[name].linear])
def test_a_linear_method_keeps_the_shape(name):
    frame = random_table(1)
    assert_allclose(ss.Scaler(name).set_output(transform="pandas").fit_transform(frame).skew(), frame.skew())


@pytest.mark.parametrize("seed", SEEDS)
def test_summary_matches_pandas(seed):
    for _, values in random_table(seed).items():
        summary = Summary(values.to_numpy())
        assert_allclose([summary.mean, summary.sd(), summary.sd(0)], [values.mean(), values.std(), values.std(ddof=0)])
        assert_allclose(summary.skew, (values / values.max()).skew())
        assert_allclose(summary.five_numbers, values.quantile([0, 0.25, 0.5, 0.75, 1]))
        edges, counts = summary.histogram
        assert counts.tolist() == np.histogram(values, edges)[0].tolist()


@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_the_sd_survives_sizes_whose_squares_do_not(size):
    assert Summary(np.array([1.0, 2, 3]) * size).sd() / size == pytest.approx(1)


@pytest.mark.parametrize("name", [name for name in METHODS if not METHODS[name].invertible])
def test_what_cannot_be_inverted_says_so(name):
    with refused("not-invertible"):
        ss.Scaler(name).fit(random_table(0)).inverse_transform(random_table(0))


@pytest.mark.parametrize("name", METHODS)
def test_zeros_and_negatives_are_declined_only_where_declared(name):
    scaler = ss.Scaler(name).fit([[-3.0], [0], [1], [2], [9]])
    assert [note.code for note in scaler.notes_] == ["method-declined"] * METHODS[name].needs_positive


@pytest.mark.parametrize("name", [name for name in METHODS if not METHODS[name].row_wise])
def test_keeps_the_order_and_survives_a_constant(name):
    frame = random_table(2).sort_values("tail")[["tail"]].assign(fee=0.1)
    scaled = ss.Scaler(name).fit_transform(frame)
    assert (np.diff(scaled[:, 0]) > 0).all()
    assert np.ptp(scaled[:, 1]) == 0


def test_a_new_method_needs_only_its_entry(monkeypatch, tmp_path):
    mad = Statistic("MAD", lambda column, ddof: float(np.median(np.abs(column.values - column.median))))
    monkeypatch.setitem(METHODS, "mad", Method("mad", "median and MAD", MEDIAN, mad, ("", "", "")))
    frame = pd.DataFrame({"x": [1, 2, 4, 7, 100], "noisy": [0.1 + 0.2, 0.3, 0.1 + 0.2, 0.3, 40]})
    ss.Recipe.fit(frame, scaler="mad").save(tmp_path / "r.json")
    scaled = ss.Recipe.load(tmp_path / "r.json").apply(frame)
    assert scaled["x"].tolist() == pytest.approx([-1, -2 / 3, 0, 1, 32])
    assert scaled["noisy"].max() == pytest.approx(39.7 / frame["noisy"].std())
    assert "mad" in offered("distances") and len({hue(name) for name in METHODS}) == len(METHODS)


@dataclass(frozen=True)
class Root:
    kind, invertible_range = "root", (-np.inf, np.inf)
    stored: ClassVar = {"size": {"type": "number"}}
    size: float

    @classmethod
    def fit(cls, column):
        return cls(column.maximum)

    def reshaped(self, x, column):
        return call("sqrt", x / self.size)

    def restored(self, y, column):
        return y * y * self.size


def test_a_new_shape_is_stored_and_exported_from_its_entry(monkeypatch, tmp_path):
    monkeypatch.setitem(METHODS, "root", Method("root", "root", ZERO, ONE, ("", "", ""), Root, needs_positive=True))
    frame = pd.DataFrame({"x": [1.0, 4, 25, 100]})
    ss.Recipe.fit(frame, scaler="root").save(tmp_path / "r.json")
    loaded = ss.Recipe.load(tmp_path / "r.json")
    assert loaded.apply(frame)["x"].tolist() == pytest.approx([0.1, 0.2, 0.5, 1])
    assert loaded.invert(loaded.apply(frame)).equals(frame)
    exported = duckdb.from_df(frame).query("my_table", sql_export(loaded.contents).text).df()
    assert exported["x"].tolist() == pytest.approx([0.1, 0.2, 0.5, 1])
