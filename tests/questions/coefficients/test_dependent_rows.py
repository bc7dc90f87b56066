"""Intervals for rows that are not independent, against statsmodels and against the truth."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import signal, stats

import samescale as ss
from samescale.preparing.guesses.likely_dependence import find_dependence
from samescale.preparing.rows.dependence import Dependence
from tests.assertions import assert_states, codes, note, refusal
from tests.support import dataset, stores


def series(seed, rows=1_000, memory=0.8):
    x, error = signal.lfilter([1], [1, -memory], np.random.default_rng(seed).normal(size=(2, rows + 50)))[:, 50:]
    return pd.DataFrame({"when": pd.date_range("2025-01-01", periods=rows, freq="h"), "x": x, "y": 2 * x + error})


def bounds(fit, term="x"):
    return fit.table.loc[term, ["low", "high"]].to_numpy(dtype=float)


@pytest.mark.parametrize("classes", [False, True])
def test_clustered_intervals_agree_with_statsmodels(classes):
    frame = stores(0)
    frame["y"] = (frame["y"] > 0).astype(int) if classes else frame["y"]
    model = (sm.Logit if classes else sm.OLS)(frame["y"], sm.add_constant(frame[["x", "z"]]))
    theirs = model.fit(cov_type="cluster", cov_kwds={"groups": frame["Store"]}, **({"disp": 0} if classes else {}))
    ours = ss.explain_coefficients(frame, "y", ["x", "z"], "minmax", "logistic" if classes else "ols", cluster="Store")
    np.testing.assert_allclose(
        ours.table["high"] - ours.table["per_unit"], stats.t.ppf(0.975, 39) * theirs.bse[1:], 1e-6
    )
    np.testing.assert_allclose(ours.table["std_error"], model.fit(disp=0).bse[1:], 1e-6)


def test_the_cosine_estimator_as_its_paper_writes_it():
    frame = series(0)
    x = sm.add_constant(frame["x"]).to_numpy()
    fit = sm.OLS(frame["y"], x).fit()
    cosines = np.sqrt(2 / 1_000) * np.cos(np.pi * np.outer(np.arange(1, 41), np.arange(1_000) + 0.5) / 1_000)
    terms = cosines @ (x * fit.resid.to_numpy()[:, None])
    bread = np.linalg.inv(x.T @ x)
    margin = stats.t.ppf(0.975, 40) * np.sqrt((bread @ (1_000 * terms.T @ terms / 40) @ bread)[1, 1])
    expected = fit.params.iloc[1] + np.array([-margin, margin])
    np.testing.assert_allclose(bounds(ss.explain_coefficients(frame, "y", ["x"], time="when")), expected)


@pytest.mark.parametrize("clock", [lambda when: when.dt.hour, lambda when: when.dt.strftime("%I:%M %p")])
def test_a_date_and_an_hour_in_two_columns_and_any_order(clock):
    frame = series(0)
    apart = frame.assign(Date=frame["when"].dt.strftime("%Y-%m-%d"), Hour=clock(frame["when"])).drop(columns="when")
    expected = bounds(ss.explain_coefficients(frame, "y", ["x"], time="when"))
    for time in ("Date", ["Date", "Hour"]):
        shuffled = apart.sample(frac=1, random_state=0)
        np.testing.assert_allclose(bounds(ss.explain_coefficients(shuffled, "y", ["x"], time=time)), expected)


@pytest.mark.slow
@pytest.mark.parametrize(("make", "allowance"), [(series, {"time": "when"}), (stores, {"cluster": "Store"})])
def test_the_interval_holds_the_truth(make, allowance):
    found = np.array([bounds(ss.explain_coefficients(make(seed), "y", ["x"], **allowance)) for seed in range(400)])
    assert ((found[:, 0] <= 2) & (found[:, 1] >= 2)).mean() >= 0.92
    plain = np.array([bounds(ss.explain_coefficients(make(seed), "y", ["x"])) for seed in range(50)])
    assert ((plain[:, 0] <= 2) & (plain[:, 1] >= 2)).mean() < 0.8


def found_in(frame):
    roles = {"Store": "category"} if "Store" in frame else {}
    return find_dependence(dataset(frame, target="y", features=["x"], roles=roles)).found


@pytest.mark.parametrize("sort", [False, True])
def test_independent_rows_are_seldom_called_dependent(sort):
    def claimed(seed):
        draw = np.random.default_rng(seed)
        frame = stores(seed).assign(y=lambda rows: rows["x"] + draw.standard_t(3, len(rows)))
        return bool(found_in(frame.sort_values("y") if sort else frame))

    assert sum(map(claimed, range(100))) <= 5


def test_what_is_found():
    assert found_in(stores(0).sample(frac=1, random_state=0)) == Dependence("Store", ("Week",))
    assert found_in(stores(0).drop(columns="Week")) == Dependence("Store")
    assert found_in(series(0).sample(frac=1, random_state=0)) == Dependence(time=("when",))
    assert find_dependence(dataset(series(0).drop(columns="when"), target="y")).tried == ()


def test_too_little_to_go_on_is_refused_by_name():
    frame = stores(0).assign(
        one="a", day=pd.Timestamp("2025-01-01"), words=lambda rows: "w" + rows["Store"].astype(str)
    )
    assert refusal(ss.explain_coefficients, frame, "y", ["x"], cluster="one") == "one-cluster"
    assert refusal(ss.explain_coefficients, frame, "y", ["x"], time="day") == "too-few-periods"
    assert refusal(ss.explain_coefficients, frame, "y", ["x"], time="words") == "not-dates"
    assert refusal(ss.explain_coefficients, frame, "y", ["x"], cluster="nowhere") == "unknown-column"


def test_gaps_in_the_key_and_few_clusters_are_said():
    frame = stores(0, count=8)
    frame.loc[:6, "Store"] = np.nan
    fit = ss.explain_coefficients(frame, "y", ["x"], cluster="Store")
    assert_states(note(fit, "gaps-in-key"), 7)
    assert_states(note(fit, "few-clusters"), 8)
    assert fit.rows == len(frame)


def test_slow_drift_is_said_to_be_beyond_the_interval():
    assert "still-too-narrow" in codes(ss.explain_coefficients(series(0, memory=0.97), "y", ["x"], time="when"))
    assert "still-too-narrow" not in codes(ss.explain_coefficients(series(0), "y", ["x"], time="when"))


def test_a_level_within_one_cluster_gets_no_interval():
    frame = stores(0).assign(kind=lambda rows: np.select([rows["Store"] == 1, rows["Store"] < 15], ["a", "b"], "c"))
    fit = ss.explain_coefficients(frame, "y", ["x", "kind"], cluster="Store")
    assert fit.table["low"].isna().to_dict() == {"x": False, "kind: b": False, "kind: a": True}
    assert "one-cluster-term" in codes(fit)


def test_the_key_is_no_default_feature():
    assert list(ss.explain_coefficients(stores(0), "y", cluster="Store").table.index) == ["x", "z"]


def test_a_term_that_rests_on_a_few_of_many_clusters_is_named():
    frame = stores(0).assign(trial=lambda rows: (rows["Store"] <= 2).astype(int))
    assert_states(
        note(ss.explain_coefficients(frame, "y", ["x", "trial"], cluster="Store"), "uneven-clusters"), "trial"
    )
    assert "uneven-clusters" not in codes(ss.explain_coefficients(frame, "y", ["x"], cluster="Store"))
