import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from samescale.numerics.predictors import nearest_neighbours


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("columns", [1, 4, 30])
def test_neighbours_predict_as_scikit_learn_does(columns, weights):
    draw = np.random.default_rng(columns)
    training, testing = draw.normal(size=(80, columns)), draw.normal(size=(40, columns))
    amounts, classes = draw.normal(size=80), draw.integers(0, 3, 80).astype(float)
    expected = KNeighborsRegressor(weights=weights).fit(training, amounts).predict(testing)
    assert nearest_neighbours(training, amounts, testing, "R²", weights=weights) == pytest.approx(expected, abs=1e-4)
    votes = KNeighborsClassifier(weights=weights).fit(training, classes).predict(testing)
    assert nearest_neighbours(training, classes, testing, "accuracy", weights=weights).tolist() == votes.tolist()


def test_a_row_that_is_in_the_training_rows_takes_its_own_answer_when_nearer_counts_for_more():
    training, amounts = np.arange(6.0)[:, None], np.array([7e200, 1, 2, 3, 4, 5])
    assert nearest_neighbours(training, amounts, training[:1], "R²", weights="distance") == pytest.approx([7e200])


def test_a_row_too_far_off_to_measure_still_gets_an_answer():
    assert 0 <= nearest_neighbours(np.arange(9.0)[:, None], np.arange(9.0), np.array([[1e200]]), "R²")[0] <= 8
