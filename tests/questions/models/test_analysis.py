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
from samescale.preparing.plan import Split
from samescale.questions.models import why_scale_matters
from samescale.scaling.methods import METHODS
from samescale.scaling.treatment import Scaling
from tests.support import dataset, model_grid, sample


@pytest.fixture(scope="module")
def wine():
    return model_grid(sample("wine"), "Cultivar", ["minmax", "standard"])


def test_scaling_can_hurt():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame(draw.normal(size=(200, 12))).add_prefix("noise").assign(signal=draw.normal(0, 100, 200))
    (row,) = model_grid(frame.assign(y=frame["signal"] > 0), "y", ["standard"], ["knn"]).rows
    assert (row.helped_by, row.hurt_by) == ([], ["standard"])


def test_on_wine_neighbours_need_scaling_and_trees_do_not(wine):
    table = wine.table.set_index(["model", "scaler"])
    assert table.loc["knn", "score"][["none", "standard"]].tolist() == approx([0.70, 0.96], abs=0.025)
    assert table.loc[("knn", "standard"), "change_low"] > 0.1
    assert table.loc[["tree", "forest"], "change"].abs().max() < 0.01
    scored = table[table["converged"]]
    assert ((scored["low"] <= scored["score"]) & (scored["score"] <= scored["high"])).all()
    assert wine.guess == approx(71 / 178, abs=0.01)
    moved = {row.kind.name for row in wine.rows if row.helped_by or row.hurt_by}
    assert "knn" in moved and not moved & {"ols", "tree", "forest"}


def test_a_fit_that_does_not_converge_gets_no_score(wine):
    cells = wine.table.set_index(["model", "scaler"]).loc["sgd"]
    assert (
        cells["converged"].to_dict()
        == cells["score"].notna().to_dict()
        == {"none": False, "minmax": True, "standard": True}
    )
    assert [row.kind.name for row in wine.rows if row.helped_by and not row.changes] == ["sgd"]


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
    result = model_grid(frame, "Cultivar", ["robust"], ["svm"])
    pipeline = make_pipeline(SimpleImputer(strategy="median"), RobustScaler(), SVC())
    expected = cross_val_score(pipeline, frame.drop(columns="Cultivar"), frame["Cultivar"], cv=result.scoring.folds)
    assert result.table["score"].iloc[1] == approx(expected.mean())


def test_the_chosen_split_is_used():
    split = {"split": "group", "split_by": "Island"}
    assert ss.compare_models(sample("penguins"), "Sex", ["Body mass"], models="tree", **split).table["low"].isna().all()
    grid = model_grid(sample("penguins"), "Sex", ["standard"], ["tree"], split=Split("group", "Island"))
    assert len(grid.scoring.folds) == 3


def test_principal_components_match_the_eigenvectors():
    wine = sample("wine").drop(columns="Cultivar")
    result = why_scale_matters.principal_components(why_scale_matters.raw_and_scaled(dataset(wine), Scaling()))
    for side, matrix in (("raw", wine.cov()), ("scaled", wine.corr())):
        values, vectors = np.linalg.eigh(matrix)
        assert result.variance[side][0] == approx(values[-1] / values.sum())
        assert result.loadings[side].abs().tolist() == approx(np.abs(vectors[:, -1]))


def test_a_raw_lasso_and_raw_descent_follow_the_wide_column():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"wide": draw.normal(0, 1000, 300), "narrow": draw.normal(0, 1, 300)})
    sides = why_scale_matters.raw_and_scaled(
        dataset(frame.assign(y=frame["wide"] / 3000 + frame["narrow"]), target="y"), Scaling()
    )
    assert why_scale_matters.lasso_choices(sides).to_dict("list") == {"raw": [True, False], "scaled": [False, True]}
    descent = why_scale_matters.gradient_descent(sides)
    assert (descent.arrival["raw"], descent.arrival["scaled"] <= 3) == (None, True)
    assert descent.losses["raw"].iloc[[0, -1]].tolist() == approx([1, 0.9], abs=0.05)
