import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy import stats
from sklearn.impute import SimpleImputer
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import samescale as ss
from samescale.numerics.chance import most_outside_by_chance
from samescale.numerics.intervals import FEWEST_FOLDS, corrected_interval
from samescale.numerics.scores import score
from samescale.preparing.models.design import build_design
from samescale.preparing.models.scoring import make_scoring
from samescale.preparing.plan import Split
from samescale.preparing.rows.splits import single_split
from samescale.questions.leakage import examples
from samescale.questions.leakage import values as leaked_values
from samescale.questions.leakage.pipeline import FittedOn
from samescale.questions.leakage.scores import score_leak
from samescale.questions.leakage.values import leak_values, most_exposed
from samescale.scaling.treatment import Scaling
from tests.assertions import codes, numbers
from tests.support import dataset, random_table, sample


def test_eight_students():
    rows = examples.study_hours().dataset
    result = leak_values(rows, "Study hours", FittedOn(scaler="all"), Scaling())
    for side, expected in ((result.honest, [10, 4, 1.50, 4.50]), (result.leaky, [12, 7.33, 0.55, 2.18])):
        assert [side.ruler.centre, side.ruler.spread, side.training[-1], side.testing[-1]] == approx(
            expected, abs=0.005
        )
    assert result.outside.tolist() == [False, True]
    assert leak_values(rows, "Study hours", FittedOn(), Scaling(ddof=0)).honest.testing[-1] == approx(4.93, abs=0.005)


def test_selecting_among_pure_noise():
    example = examples.pure_noise()
    result = score_leak(example.dataset, FittedOn(selection="all", keep=example.keep), Scaling(), noise=example.noise)
    assert result.columns == 10_000
    assert 0.43 <= result.difference.first <= 0.63
    assert result.difference.second == approx(0.8, abs=0.05)
    assert result.difference.verdict == "higher"


def test_the_scalers_leak_is_not_staged():
    row = ss.measure_leakage(sample("wine"), target="Cultivar").table.loc["scaler"]
    assert row["low"] <= 0 <= row["high"]
    assert abs(row["gap"]) < 0.01
    assert row["verdict"] == "no detectable effect"


def test_scores_match_scikit_learn_pipelines_split_by_split():
    frame = sample("shop")[["Spend", "Average discount", "Days since last order", "Spend next year"]]
    frame.loc[::7, "Spend"] = np.nan
    frame["Average discount"] += np.random.default_rng(0).random(len(frame))  # a tie may be broken either way
    result = score_leak(dataset(frame, target="Spend next year"), FittedOn(scaler="all", fill="all"), Scaling())
    frame = frame.iloc[result.scoring.rows]
    outcome, folds = frame.pop("Spend next year"), result.scoring.folds
    steps = make_pipeline(StandardScaler(), SimpleImputer(strategy="median"))
    honest, leaky = make_pipeline(steps, KNeighborsRegressor()), KNeighborsRegressor()
    for ours, model, rows in ((result.honest, honest, frame), (result.leaky, leaky, steps.fit_transform(frame))):
        errors = -cross_val_score(model, rows, outcome, cv=folds, scoring="neg_mean_squared_error")
        assert_allclose(
            ours,
            1 - errors / ((outcome - outcome.mean()) ** 2).iloc[np.concatenate([b for _, b in folds])].mean(),
            atol=1e-4,
        )


def test_refitting_on_later_rows_hides_their_shift():
    level = np.arange(300) + np.random.default_rng(0).normal(0, 3, 300)
    frame = pd.DataFrame({"day": range(300), "level": level, "y": 2 * level})
    options = {"model": "linear", "split": "time", "split_by": "day"}
    row = ss.measure_leakage(frame, target="y", leaks=["scaler-refit"], **options).table.iloc[0]
    assert row["honest"] > 0.95
    assert row["leaky"] < 0.2


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("method", ["minmax", "standard", "log+robust"])
def test_changing_test_rows_never_changes_an_honest_fit(seed, method, monkeypatch):
    frame = random_table(seed)
    frame.loc[::5, "tail"] = np.nan
    train, test = single_split(dataset(frame), Split(), seed=0)
    monkeypatch.setattr(leaked_values, "single_split", lambda *choices: (train, test))  # other rows get another
    changed = frame.copy()
    changed.iloc[test] *= 1000

    def fitted(table, steps):
        rows = dataset(table)
        scaled_split = leak_values(rows, "tail", steps, Scaling(method)).leaky
        return scaled_split.training, build_design(rows, Scaling(method), "distance").prepared(train, test)[0]

    for before, after in zip(fitted(frame, FittedOn()), fitted(changed, FittedOn()), strict=True):
        assert_array_equal(before, after)
    assert not np.allclose(fitted(frame, FittedOn(scaler="all"))[0], fitted(changed, FittedOn(scaler="all"))[0])


def test_the_interval_allows_for_overlap():
    gaps = np.array([0.01, 0.03, -0.02, 0.04, 0.0, 0.02])
    expected = stats.t.interval(0.95, 5, gaps.mean(), stats.sem(gaps) * np.sqrt(1 + 6 * 0.25))
    assert corrected_interval(gaps, 0.25) == approx(expected)


def hotel(split):
    frame = sample("hotel").astype({"Booked on": "datetime64[s]"}).sample(frac=1, random_state=0)
    return frame, make_scoring(dataset(frame, target="Cancelled", split=split))


def test_time_folds_train_only_on_earlier_dates():
    frame, scoring = hotel(Split("time", "Booked on"))
    dates = frame["Booked on"].to_numpy()[scoring.rows]
    assert len(scoring.folds) >= 5
    assert all(dates[train].max() < dates[test].min() for train, test in scoring.folds)


def test_group_folds_keep_each_group_on_one_side():
    frame, scoring = hotel(Split("group", "Guest"))
    guests = frame["Guest"].to_numpy()[scoring.rows]
    assert all(set(guests[train]).isdisjoint(guests[test]) for train, test in scoring.folds)


def test_unbalanced_classes_are_stratified_and_scored_fairly():
    _, scoring = hotel(Split(test_share=0.25))
    assert (scoring.metric, scoring.guess) == ("balanced accuracy", approx(0.5))
    assert all(
        len(test) == 300 and abs(scoring.outcome[test].mean() - scoring.outcome.mean()) < 0.004
        for _, test in scoring.folds
    )
    predicted = np.roll(scoring.outcome, 1)
    assert score(scoring.metric, [scoring.outcome, scoring.outcome[:99]], [predicted, predicted[:99]], 0) == approx(
        [balanced_accuracy_score(scoring.outcome[:n], predicted[:n]) for n in (None, 99)]
    )
    assert score("accuracy", [scoring.outcome], [predicted], 0) == approx([np.mean(scoring.outcome == predicted)])


def test_too_few_time_folds_give_no_verdict():
    result = ss.measure_leakage(sample("penguins"), target="Species", split="time", split_by="Year")
    assert np.isnan(result.table.loc["scaler", "gap"])
    assert numbers(result.table.loc["scaler", "verdict"]) == [2, FEWEST_FOLDS]


def test_a_rare_class_is_left_out_by_name():
    wine = sample("wine")
    wine.loc[0, "Cultivar"] = "D"
    assert "rare-classes" in codes(ss.measure_leakage(wine, target="Cultivar"))


def test_two_groups_are_two_splits_and_give_no_verdict():
    frame = random_table(0).assign(site=["a", "b"] * 30)
    result = ss.measure_leakage(frame, target="visits", split="group", split_by="site")
    assert np.isnan(result.table.loc["scaler", "gap"])
    assert numbers(result.table.loc["scaler", "verdict"]) == [2, FEWEST_FOLDS]


def test_the_count_outside_a_range_matches_simulation():
    values = np.random.default_rng(0).random((20_000, 70))
    fitted, new = values[:, :40], values[:, 40:]
    outside = ((new < fitted.min(axis=1, keepdims=True)) | (new > fitted.max(axis=1, keepdims=True))).sum(axis=1)
    assert most_outside_by_chance(40, 30, 0.05) == np.quantile(outside, 0.95)


def test_leakage_opens_on_a_column_that_the_scaler_in_use_changes():
    rows = dataset(pd.DataFrame({"steps": [1, 2, 3] * 33 + [90], "smooth": np.linspace(0, 1, 100) ** 2}).iloc[::-1])
    assert most_exposed(rows, Scaling("robust")) == "smooth"
