"""Scores and ranks, against sums by hand."""

import numpy as np
import pandas as pd
import pytest

import samescale as ss
from tests.assertions import assert_states, codes, note, refusal
from tests.support import random_table

SMALL = pd.DataFrame({"a": [0.0, 5, 10, 10], "b": [300.0, 100, 200, 200]}, index=list("wxyz"))


def test_by_hand_with_a_tie_a_direction_and_a_weight():
    table = ss.rank_rows(SMALL, ["a", "b"], weights={"a": 3}, lower_is_better=["b"]).table
    assert table["score"].to_dict() == pytest.approx({"w": 0, "x": 0.625, "y": 0.875, "z": 0.875})
    assert table["rank"].tolist() == [4, 3, 1, 1]


def test_under_a_centred_scaler_lower_is_better_is_the_negative():
    expected = ((SMALL - SMALL.mean()) / SMALL.std()) @ [0.5, -0.5]
    np.testing.assert_allclose(ss.rank_rows(SMALL, None, "standard", lower_is_better="b").table["score"], expected)


def test_goalposts_a_log_a_pillar_and_a_geometric_mean():
    frame = pd.DataFrame({"life": [84, 60, 90], "due": [20, 9, 12], "done": [12, 3, 6], "pay": [70e3, 1e3, 9e4]})
    posts = {"life": (20, 85), "due": (0, 18), "done": (0, 15), "pay": (100, 75_000)}
    found = ss.rank_rows(
        frame, list(frame), goalposts=posts, logged=["pay"], pillars={"school": ["due", "done"]}, combine="geometric"
    )
    pillars = [(64 / 65, 0.9, np.log(700) / np.log(750)), (40 / 65, 0.35, np.log(10) / np.log(750)), (1, 8 / 15, 1)]
    np.testing.assert_allclose(found.table["score"], np.cbrt(np.prod(pillars, axis=1)))
    np.testing.assert_allclose(found.columns["weight"], [1 / 3, 1 / 6, 1 / 6, 1 / 3])


def test_a_pillar_can_be_weighted_by_its_name():
    found = ss.rank_rows(random_table(0), weights={"two": 3, "bell": 2}, pillars={"two": ["bell", "tail"]})
    np.testing.assert_allclose(found.columns["weight"], [1 / 2, 1 / 4, 1 / 4])


@pytest.mark.parametrize("scaler", ["minmax", "standard", "robust"])
@pytest.mark.parametrize("seed", range(8))
def test_ranks_and_ranges_depend_on_no_unit_and_no_order(seed, scaler):
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame(draw.integers(1, 6, (80, 3)), columns=list("abc")) if seed % 2 else random_table(seed)
    other = (frame * 10.0 ** draw.integers(-6, 7, 3) * 1.8).sample(frac=1, random_state=seed)
    ranks = ["rank", "rank_low", "rank_high"]
    ours, theirs = (ss.rank_rows(own, list(own), scaler).table[ranks] for own in (frame, other.iloc[:, ::-1]))
    pd.testing.assert_frame_equal(theirs.sort_index(), ours)
    assert ((ours["rank_low"] <= ours["rank"]) & (ours["rank"] <= ours["rank_high"])).all()


def test_a_range_covers_the_other_scalers():
    frame = random_table(1)
    table = ss.rank_rows(frame).table
    for scaled in (
        (frame - frame.mean()) / frame.std(),
        (frame - frame.median()) / (frame.quantile(0.75) - frame.quantile(0.25)),
    ):
        assert scaled.mean(axis=1).rank(ascending=False).between(table["rank_low"], table["rank_high"]).all()


def test_a_third_of_the_weight_may_be_lacking_and_no_more():
    frame = random_table(0)
    frame.loc[[0, 1], "bell"], frame.loc[1, "tail"] = np.nan, np.nan
    found = ss.rank_rows(frame)
    scaled = (frame.fillna(frame.median()) - frame.min()) / (frame.max() - frame.min())
    assert found.table["score"][0] == pytest.approx(scaled.loc[0].mean())
    assert found.table.loc[1, ["score", "rank", "rank_low"]].isna().all() and found.table["rank"].max() == 59
    assert found.table["filled"].to_numpy().nonzero()[0].tolist() == [0]
    assert_states(note(found, "not-ranked"), 1)


def test_shares_of_the_variance():
    frame = random_table(2)
    scaled = (frame - frame.min()) / (frame.max() - frame.min()) * [1 / 4, 1 / 4, 1 / 2]
    expected = scaled.apply(scaled.sum(axis=1).cov) / scaled.sum(axis=1).var()
    np.testing.assert_allclose(ss.rank_rows(frame, weights={"visits": 2}).columns["variance"], expected)


def test_a_column_that_runs_against_the_rest_is_flagged_until_it_is_turned_round():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame(draw.normal(size=(90, 4)) + 2 * draw.normal(size=(90, 1)), columns=list("abcd")) * [
        1,
        1,
        1,
        -1,
    ]
    assert note(ss.rank_rows(frame), "runs-against").column == "d"
    assert "runs-against" not in codes(ss.rank_rows(frame, lower_is_better=["d"]))


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"features": []}, "no-features"),
        ({"weights": {"a": 0, "b": 0}}, "bad-weight"),
        ({"weights": {"a": -1}}, "bad-weight"),
        ({"weights": {"A": 2}}, "unknown-column"),
        ({"goalposts": {"a": (10, 0)}}, "bad-goalposts"),
        ({"goalposts": {"a": 5}}, "bad-goalposts"),
        ({"goalposts": {"a": (0, 10)}, "logged": ["a"]}, "bad-goalposts"),
        ({"combine": "geometric"}, "not-geometric"),
        ({"combine": "geometric", "scaler": "standard", "goalposts": {"a": (0, 10)}}, "not-geometric"),
        ({"combine": "median"}, "unknown-choice"),
        ({"pillars": {"p": ["a"], "q": ["a", "b"]}}, "bad-pillar"),
        ({"scaler": "unit-length"}, "wrong-scaler"),
    ],
)
def test_refusals(options, code):
    assert refusal(ss.rank_rows, SMALL, **options) == code


def test_one_row_a_constant_and_a_log_of_zero():
    assert refusal(ss.rank_rows, SMALL.iloc[:1], ["a"]) == "too-few-rows"
    found = ss.rank_rows(SMALL.assign(c=7), ["a", "c"], logged=["a"])
    assert found.table["rank"].tolist() == [4, 3, 1, 1] and {"constant-column", "log-declined"} <= codes(found)


def test_a_geometric_mean_over_a_range_that_starts_above_0():
    scores = ss.rank_rows(SMALL, combine="geometric", lower_is_better=["b"], feature_range=(1, 101)).table["score"]
    np.testing.assert_allclose(scores, np.sqrt([1, 51 * 101, 101 * 51, 101 * 51]))
