import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import RobustScaler
from sklearn.svm import SVC

import samescale as ss
from samescale.questions.models import mechanisms
from samescale.questions.models.sections import verdicts
from samescale.scaling.methods import METHODS
from samescale.scaling.treatment import Scaling
from tests.support import dataset, sample


def headline(result):
    return " ".join(sentence for part in verdicts(result) for sentence in part)


@pytest.fixture(scope="module")
def wine():
    return ss.compare_models(sample("wine"), target="Cultivar", scalers=["minmax", "standard"])


def test_on_wine_neighbours_need_scaling_and_trees_do_not(wine):
    table = wine.table.set_index(["model", "scaler"])
    assert table.loc["knn", "score"][["none", "standard"]].tolist() == approx([0.70, 0.96], abs=0.025)
    assert table.loc[("knn", "standard"), "change_low"] > 0.1
    assert table.loc[["tree", "forest"], "change"].abs().max() < 0.01
    scored = table[table["converged"]]
    assert ((scored["low"] <= scored["score"]) & (scored["score"] <= scored["high"])).all()
    assert wine.guess == approx(71 / 178, abs=0.01)
    assert headline(wine).startswith("Scaling helps k-NN")
    assert "least squares, decision tree or random forest" in headline(wine)


def test_a_fit_that_does_not_converge_gets_no_score(wine):
    cells = wine.table.set_index(["model", "scaler"]).loc["sgd"]
    assert (
        cells["converged"].to_dict()
        == cells["score"].notna().to_dict()
        == {"none": False, "minmax": True, "standard": True}
    )
    assert "gradient descent would not converge" in headline(wine)


@pytest.mark.parametrize("target", ["y", "high"])
def test_least_squares_scores_the_same_under_every_linear_scaler(target):
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"revenue": draw.uniform(1e7, 9e7, 80), "rate": draw.uniform(0.01, 0.05, 80)})
    frame["y"] = 2e-7 * frame["revenue"] + 300 * frame["rate"] + draw.normal(size=80)
    frame["high"] = frame["y"] > frame["y"].median()
    linear = [name for name, method in METHODS.items() if method.linear]
    scores = ss.compare_models(frame, target, ["revenue", "rate"], scalers=linear, models="ols").table["score"]
    assert scores.tolist() == approx([scores[0]] * len(linear), abs=1e-9)
    assert scores[0] > 0.85


def test_a_cell_equals_a_whole_scikit_learn_pipeline():
    frame = sample("wine")
    frame.loc[::6, "Proline"] = np.nan
    result = ss.compare_models(frame, target="Cultivar", scalers="robust", models="svm")
    pipeline = make_pipeline(SimpleImputer(strategy="median"), RobustScaler(), SVC())
    expected = cross_val_score(pipeline, frame.drop(columns="Cultivar"), frame["Cultivar"], cv=result.scoring.folds)
    assert result.table["score"].iloc[1] == approx(expected.mean())


def test_the_headline_says_when_scaling_hurts():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame(draw.normal(size=(200, 12))).add_prefix("noise").assign(signal=draw.normal(0, 100, 200))
    result = ss.compare_models(frame.assign(y=frame["signal"] > 0), target="y", scalers="standard", models="knn")
    assert headline(result) == "No model's score detectably gains from scaling here. Scaling hurts k-NN under standard."


def test_the_chosen_split_is_used():
    result = ss.compare_models(
        sample("penguins"), "Sex", ["Body mass"], models="tree", split="group", split_by="Island"
    )
    assert "only 3 folds" in headline(result)


def test_principal_components_match_the_eigenvectors():
    wine = sample("wine").drop(columns="Cultivar")
    result = mechanisms.principal_components(mechanisms.raw_and_scaled(dataset(wine), Scaling()))
    for side, matrix in (("raw", wine.cov()), ("scaled", wine.corr())):
        values, vectors = np.linalg.eigh(matrix)
        assert result.variance[side][0] == approx(values[-1] / values.sum())
        assert result.loadings[side].abs().tolist() == approx(np.abs(vectors[:, -1]))


def test_a_raw_lasso_and_raw_descent_follow_the_wide_column():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"wide": draw.normal(0, 1000, 300), "narrow": draw.normal(0, 1, 300)})
    sides = mechanisms.raw_and_scaled(
        dataset(frame.assign(y=frame["wide"] / 3000 + frame["narrow"]), target="y"), Scaling()
    )
    assert mechanisms.lasso_choices(sides).to_dict("list") == {"raw": [True, False], "scaled": [False, True]}
    descent = mechanisms.gradient_descent(sides)
    assert (descent.arrival["raw"], descent.arrival["scaled"] <= 3) == (None, True)
    assert descent.losses["raw"].iloc[[0, -1]].tolist() == approx([1, 0.9], abs=0.05)
