import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from pytest import approx
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import MinMaxScaler
from statsmodels.stats.outliers_influence import variance_inflation_factor

import samescale as ss
from samescale.equation import fitting
from samescale.scaling.methods import METHODS
from tests.assertions import assert_states, codes, note, refused
from tests.questions.coefficients.tables import view_of
from tests.support import random_table, sample

LINEAR = [name for name, method in METHODS.items() if method.linear]
DIABETES = load_diabetes(as_frame=True, scaled=False).frame
X, Y = DIABETES.drop(columns="target"), DIABETES["target"]


def test_the_ranking_reverses():
    frame = pd.DataFrame({"a": [-6, -6, 0, 6, 6], "b": [-12, 12, 0, -12, 12]})
    table = ss.explain_coefficients(frame.assign(y=0.18 * frame["a"] / 6 + 0.24 * frame["b"] / 12), target="y").table
    assert table[["scaled", "per_unit"]].to_numpy() == approx(np.array([[0.18, 0.03], [0.24, 0.02]]))
    assert table[["scaled_rank", "per_unit_rank"]].to_numpy().tolist() == [[2, 1], [1, 2]]


@pytest.mark.parametrize("ddof", [0, 1])
@pytest.mark.parametrize("method", LINEAR)
def test_an_exact_line_under_every_linear_method(method, ddof):
    x = np.array([10, 20, 30, 50])
    fit = ss.explain_coefficients(pd.DataFrame({"x": x, "y": 7 + 3 * x}), target="y", scaler=method, ddof=ddof)
    assert [fit.table.loc["x", "per_unit"], fit.intercept] == approx([3, 7])


@pytest.mark.parametrize("method", LINEAR)
def test_a_small_scale_predictor_is_not_dropped(method):
    frame = pd.DataFrame({"revenue": [1e7, 4e7, 2e7, 9e7, 6e7], "rate": [0.02, 0.05, 0.01, 0.03, 0.04]})
    frame["y"] = 5 + 2e-6 * frame["revenue"] + 300 * frame["rate"]
    assert ss.explain_coefficients(frame, target="y", scaler=method).table["per_unit"].tolist() == approx([2e-6, 300])


def test_diabetes():
    fit = ss.explain_coefficients(DIABETES, target="target")
    assert fit.table.loc["bmi", ["per_unit", "std_error"]].tolist() == approx([5.603, 0.717], abs=0.0005)
    assert [fit.table.loc["bmi", "scaled"], fit.intercept] == approx([24.75, -334.57], abs=0.005)
    assert fit.fit_score == approx(0.518, abs=0.0005)


@pytest.mark.parametrize("target_scaler", ["none", "standard", "minmax"])
@pytest.mark.parametrize("method", LINEAR)
def test_least_squares_matches_statsmodels(method, target_scaler):
    fit = ss.explain_coefficients(DIABETES, "target", scaler=method, target_scaler=target_scaler, feature_range=(-1, 3))
    model = sm.OLS(Y, sm.add_constant(X))
    assert_allclose([fit.intercept, *fit.table["per_unit"]], model.fit().params)
    assert_allclose(fit.table["std_error"], model.fit().bse[1:])
    assert_allclose(fit.table[["low", "high"]], model.fit(cov_type="HC3", use_t=True).conf_int()[1:])
    assert fit.disagreement < 1e-12


def test_the_check_fails_when_the_conversion_is_wrong(monkeypatch):
    monkeypatch.setattr(fitting, "per_scaled_unit", lambda fit, ruler, target: fit)
    assert "equations-differ" in codes(ss.explain_coefficients(DIABETES, "target"))


def test_high_vifs_are_flagged():
    fit = ss.explain_coefficients(DIABETES, "target")
    assert_allclose(fit.table["vif"], [variance_inflation_factor(sm.add_constant(X), j) for j in range(1, 11)])
    assert_states(note(fit, "high-vif"), "“s1”", "“s2”")


def test_a_logged_predictor_and_target():
    fit = ss.explain_coefficients(
        DIABETES, "target", ["bmi", "bp"], {"bmi": "log+robust"}, target_scaler="log+standard"
    )
    expected = sm.OLS(np.log(Y), sm.add_constant(pd.DataFrame({"bmi": np.log2(X["bmi"]), "bp": X["bp"]}))).fit().params
    assert np.isnan(fit.table.loc["bmi", "per_unit"])
    assert_allclose([fit.intercept, fit.table.loc["bmi", "per_doubling"], fit.table.loc["bp", "per_unit"]], expected)


def test_categories_are_coded_against_the_commonest_level():
    penguins = sample("penguins").dropna()
    fit = ss.explain_coefficients(penguins, "Body mass", ["Flipper length", "Species"])
    coded = pd.get_dummies(penguins[["Flipper length", "Species"]], prefix_sep=": ", dtype=float)
    expected = sm.OLS(penguins["Body mass"], sm.add_constant(coded.drop(columns="Species: Adelie"))).fit().params
    assert fit.table["per_unit"].to_dict() == approx(expected.drop("const").to_dict())


def test_a_level_with_one_row_has_no_interval():
    frame = random_table(0).assign(kind=["rare"] + ["usual"] * 59)
    table = ss.explain_coefficients(frame, "visits", ["bell", "kind"]).table
    assert table["low"].isna().to_dict() == {"bell": False, "kind: rare": True}


def test_one_column_twice_another_is_named():
    with refused("dependent-columns", "“double”", "“bmi”"):
        ss.explain_coefficients(DIABETES.assign(double=2 * X["bmi"]), target="target")


def test_levels_that_cover_the_same_rows_are_merged_by_name():
    frame = random_table(0).assign(
        line=["fibre", "fibre", "none"] * 20, tv=["on", "off", "no line", "on", "on", "no line"] * 10
    )
    fit = ss.explain_coefficients(frame, "visits", ["line", "tv"])
    assert fit.table.index.tolist() == ["line: none", "tv: off"]
    assert_states(note(fit, "same-rows"), "“line: none”", "“tv: no line”")


@pytest.mark.parametrize("method", LINEAR)
def test_logistic_matches_statsmodels(method):
    penguins = sample("penguins").dropna()
    features = ["Bill depth", "Body mass"]
    fit = ss.explain_coefficients(penguins, "Sex", features, method, "logistic", positive="male")
    expected = sm.Logit(penguins["Sex"] == "male", sm.add_constant(penguins[features])).fit(disp=False)
    assert_allclose([fit.intercept, *fit.table["per_unit"]], expected.params, rtol=1e-6)
    assert_allclose(fit.table[["low", "high"]], expected.conf_int()[1:], rtol=1e-6)
    assert_allclose(fit.table["odds_ratio"], np.exp(expected.params[1:]), rtol=1e-6)


@pytest.mark.parametrize(
    ("x", "y", "separated"),
    [
        (range(20), [0] * 10 + [1] * 10, True),
        ([0] * 16 + [5] * 4, [0, 1] * 8 + [1] * 4, True),
        ([*range(19), 900], [0] * 9 + [1, 0] + [1] * 9, False),
    ],
)
def test_separation_is_detected(x, y, separated):
    fit = ss.explain_coefficients(pd.DataFrame({"x": x, "y": y}), target="y", model="logistic")
    assert ("separation" in codes(fit)) == separated == fit.table["low"].isna().all()


@pytest.mark.parametrize(("name", "reference"), [("ridge", Ridge(2.0)), ("lasso", Lasso(2.0, tol=1e-10))])
def test_penalised_fits_match_scikit_learn(name, reference):
    fit = ss.explain_coefficients(DIABETES, "target", scaler="minmax", model=name, penalty=2.0)
    scaled = MinMaxScaler().fit_transform(X)
    assert_allclose(fit.table["scaled"], reference.fit(scaled, Y).coef_, atol=1e-3)
    assert_allclose(fit.intercept + X @ fit.table["per_unit"], reference.predict(scaled), atol=1e-3)
    assert fit.table[["low", "high", "std_error"]].isna().all(axis=None)


@pytest.mark.parametrize(("name", "l1_ratio"), [("ridge", 0), ("lasso", 1)])
def test_penalised_logistic_matches_scikit_learn(name, l1_ratio):
    fit = ss.explain_coefficients(X.assign(ill=Y > 200), "ill", model=name, penalty=5, ddof=0)
    reference = LogisticRegression(C=0.2, l1_ratio=l1_ratio, solver="saga", tol=1e-9, max_iter=9999, random_state=0)
    assert_allclose(fit.table["scaled"], reference.fit((X - X.mean()) / X.std(ddof=0), Y > 200).coef_[0], atol=0.01)


@pytest.mark.parametrize("method", ["none", "minmax", "standard"])
def test_a_tuned_lasso_keeps_columns_whatever_the_targets_size(method):
    assert ss.explain_coefficients(X.assign(y=Y / 1000), "y", scaler=method, model="lasso").fit_score > 0.49


def test_only_unpenalised_regression_declines_a_wide_table():
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 20))).add_prefix("c")
    with refused("too-wide", 19, 8):
        ss.explain_coefficients(wide, target="c0")
    assert [len(ss.explain_coefficients(wide, "c0", model=name).table) for name in ("ridge", "lasso")] == [19, 19]


def test_the_held_out_score_is_cross_validated():
    checked = view_of(DIABETES, target="target", roles={"sex": "quantity"}).checked()
    folds = [(checked.scoring.rows[train], checked.scoring.rows[test]) for train, test in checked.scoring.folds]
    errors = -cross_val_score(LinearRegression(), X / X.std(), Y, cv=folds, scoring="neg_mean_squared_error")
    assert checked.score == approx(
        1 - errors.mean() / ((Y - Y.mean()) ** 2).iloc[np.concatenate([b for _, b in folds])].mean()
    )


def test_a_small_tables_held_out_score_is_not_swamped_by_its_tiny_test_sets():
    draw = np.random.default_rng(1)
    frame = pd.DataFrame({"a": draw.normal(size=22)})
    assert view_of(frame.assign(y=frame["a"] + 0.8 * draw.normal(size=22)), target="y").checked().score > 0


def test_a_flag_left_with_one_value_is_left_out():
    penguins = sample("penguins").dropna()
    penguins.loc[penguins["Sex"] == "male", "Body mass"] = np.nan
    fit = ss.explain_coefficients(penguins, "Body mass", ["Flipper length", "Sex"], roles={"Sex": "flag"})
    assert fit.table.index.tolist() == ["Flipper length"]


def test_a_reshaped_column_has_no_slope_per_unit_and_unit_length_is_refused():
    table = ss.explain_coefficients(DIABETES, "target", ["bmi", "bp"], {"bmi": "box-cox"}).table
    assert table["per_unit"].isna().to_dict() == {"bmi": True, "bp": False}
    with refused("wrong-scaler"):
        ss.explain_coefficients(DIABETES, "target", scaler="unit-length")


def test_a_near_perfect_equation_beats_guessing_even_with_one_huge_value():
    draw = np.random.default_rng(0)
    x = np.append(draw.lognormal(size=99), 300)
    assert view_of(pd.DataFrame({"x": x, "y": 3 * x + draw.normal(0, 0.1, 100)}), target="y").checked().beats_guessing
