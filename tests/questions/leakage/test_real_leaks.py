"""The leakage checks see real leaks, and say when they could not look."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import f_classif, f_regression

import samescale as ss
from samescale.preparing.models.scoring import make_scoring
from samescale.questions.leakage.pipeline import best_columns
from samescale.questions.leakage.suspects import find_giveaways
from samescale.questions.leakage.view import AuditView
from tests.assertions import codes
from tests.support import dataset, sample, study


def customers(rows=600, churners=150, seed=0):
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame(draw.normal(size=(rows, 3)), columns=list("abc"))
    return frame.assign(churn=np.where(draw.permutation(rows) < churners, "Yes", "No"))


def with_refund(frame):
    return frame.assign(refund=50.5 * (frame["churn"] == "Yes"))


@pytest.mark.parametrize("seed", range(4))
def test_a_perfect_column_is_always_selected(seed):
    found = ss.measure_leakage(with_refund(customers(seed=seed)), "churn", leaks="selection", seed=seed, keep=1)
    assert found.table.loc["selection", ["honest", "leaky"]].tolist() == [1, 1]


@pytest.mark.parametrize(("classes", "test"), [(True, f_classif), (False, f_regression)])
def test_selection_is_in_the_order_of_the_f_test(classes, test):
    draw = np.random.default_rng(0)
    matrix, outcome = draw.normal(size=(90, 40)) * draw.lognormal(0, 3, 40), draw.integers(0, 3, 90) * 1.0
    assert set(best_columns(matrix, outcome, classes, 7)) == set(np.argsort(-test(matrix, outcome)[0])[:7])


def test_a_search_that_could_not_be_made_says_so():
    few = pd.concat([customers(12, 6)] * 10, ignore_index=True)
    assert "giveaways-not-checked" in codes(ss.measure_leakage(few, "churn"))
    assert "giveaways-not-checked" not in codes(ss.measure_leakage(customers(), "churn"))


@pytest.mark.parametrize("share", [1, 0.4])
@pytest.mark.parametrize(
    "values", [pd.date_range("2025-01-01", periods=600), "Closed", [f"Note {n}" for n in range(600)]], ids=type
)
def test_a_column_filled_for_one_class_is_a_giveaway_whatever_its_role(values, share):
    frame = customers().assign(sign=values, innocent=values)
    frame["sign"] = frame["sign"].where((frame["churn"] == "Yes") & (frame.index < share * 600))
    frame["innocent"] = frame["innocent"].where(frame.index % 4 == 0)
    assert list(ss.measure_leakage(frame, "churn").giveaways) == ["sign"]


def test_a_sparse_column_is_no_giveaway_of_a_class_that_has_nearly_every_row():
    frame = customers(20_000, 200).assign(coupon=lambda table: table["a"].where(table.index % 40 == 0))
    assert not find_giveaways(dataset(frame, target="churn")).scores


def test_repeated_rows_are_named_when_a_giveaway_saturates_the_score():
    result = ss.measure_leakage(pd.concat([with_refund(customers(200, 60))] * 2), "churn", leaks="duplicates")
    assert result.table.loc["duplicates", "gap"] == pytest.approx(0, abs=0.01)
    assert {"repeated-rows", "saturated", "giveaway"} <= codes(result)


def test_a_numbered_store_can_be_the_group():
    draw, store = np.random.default_rng(0), np.repeat(np.arange(60), 8)
    frame = pd.DataFrame(draw.normal(size=(60, 3))[store] + draw.normal(0, 0.02, (480, 3)), columns=["a", "b", "sales"])
    frame.insert(0, "Store", 101 + store)
    assert study(frame).split_columns("group") == ["Store"]
    found = AuditView(study(frame, audit__group="Store")).result().table.loc["group"]
    assert found["honest"] < 0 and found["leaky"] > 0.9


def test_scores_by_time_are_of_the_rows_from_the_start_day_on():
    rows = study(sample("hotel"), split="time", split__start="2025-06-01").dataset_for_leaks()
    scoring, days = make_scoring(rows), rows.frame["Booked on"].to_numpy()
    days = days[rows.positions[scoring.rows]]
    tested = np.concatenate([test for _, test in scoring.folds])
    assert sorted(tested) == list(np.flatnonzero(days >= np.datetime64("2025-06-01")))
    assert len(scoring.folds) == 8 and all(days[train].max() < days[test].min() for train, test in scoring.folds)


def outcomes(sizes, seed=0):
    labels = np.repeat(list(sizes), list(sizes.values()))
    return pd.DataFrame({"x": np.random.default_rng(seed).normal(size=len(labels)), "y": labels})


@pytest.mark.parametrize("sizes", [{"stayed": 200, "quit": 40, "fired": 40}, {"stayed": 35, "quit": 5}])
def test_a_date_that_only_leavers_have_is_a_giveaway_with_three_classes_or_few_rows(sizes):
    frame = outcomes(sizes)
    frame["left on"] = pd.Series(pd.date_range("2025-01-01", periods=len(frame))).where(frame["y"] != "stayed")
    assert list(ss.measure_leakage(frame, "y").giveaways) == ["left on"]


def test_dropping_gaps_blames_the_column_that_removes_a_class():
    frame = outcomes({"stayed": 80, "quit": 20})
    frame["refund"] = (frame["x"] + 50).where(frame["y"] == "quit")
    with pytest.raises(ss.InputError) as raised:
        ss.measure_leakage(frame, "y", missing="drop")
    assert raised.value.note.column == "refund"


def test_monthly_rows_keep_their_verdict_on_time():
    frame = pd.DataFrame({"month": pd.date_range("2025-01-01", periods=12, freq="MS").repeat(30)})
    frame["x"] = np.arange(360.0)
    frame["y"] = np.random.default_rng(0).normal(size=12).repeat(30)
    result = AuditView(study(frame, split="time", target="y")).result()
    assert result.table["gap"]["time"] > 0 and "folds-before-cut" in codes(result)
