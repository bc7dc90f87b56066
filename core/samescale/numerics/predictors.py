"""The two quick models that scores are compared with."""

from collections.abc import Callable
from functools import partial

import numpy as np

from samescale.arrays import Floats, Positions
from samescale.numerics.scores import Metric

_MOST_TREE_COLUMNS = 15
_LARGEST = 1e150  # beyond it a squared distance overflows, and the tree finds no neighbour

# (training rows, their outcomes, test rows, metric) -> predictions
Predictor = Callable[[Floats, Floats, Floats, Metric], Floats]


def nearest_neighbours(
    training: Floats, outcome: Floats, testing: Floats, metric: Metric, k: int = 5, weights: str = "uniform"
) -> Floats:
    """The mean outcome, or the commonest class, of the k nearest training rows."""
    # Centred, because scikit-learn's dot-product shortcut loses the digits of large values.
    # Medians, so that one wild value cannot set the centre or the size.
    centre = np.median(training[:: max(len(training) // 200, 1)], axis=0)
    radii = np.linalg.norm(training - centre, axis=1)
    size = float(np.median(radii[radii > 0])) if radii.any() else 1.0
    # A faint extra axis breaks ties by row order, so that rounding noise cannot pose as an effect of scaling.
    order = np.sqrt(1e-13 * np.arange(len(training)))
    # Averaging a 0/1 column for each class counts the votes as the classifier does, in half the time.
    answers = outcome if metric == "R²" else np.eye(int(outcome.max()) + 2)[outcome.astype(int)]
    distances, rows = _search(
        np.column_stack([(training - centre) / size, order]),
        np.column_stack([(testing - centre) / size, np.zeros(len(testing))]),
        min(k, len(training)),
    )
    votes = 1 / np.maximum(distances, 1e-100) if weights == "distance" else np.ones_like(distances)
    found: Floats = np.einsum("tk,tk...->t...", votes / votes.sum(axis=1, keepdims=True), answers[rows])
    return found if metric == "R²" else found.argmax(axis=1).astype(float)


def _search(training: Floats, testing: Floats, k: int) -> tuple[Floats, Positions]:
    """On a few columns, scikit-learn would spend longer checking its input than SciPy's tree does searching."""
    from scipy.spatial import KDTree

    training, testing = (np.clip(side, -_LARGEST, _LARGEST) for side in (training, testing))
    if training.shape[1] <= _MOST_TREE_COLUMNS:
        distances, rows = KDTree(training).query(testing, list(range(1, k + 1)))
    else:
        from sklearn.neighbors import NearestNeighbors

        distances, rows = NearestNeighbors(n_neighbors=k, algorithm="brute").fit(training).kneighbors(testing)
    return np.asarray(distances), np.asarray(rows)


def linear_model(training: Floats, outcome: Floats, testing: Floats, metric: Metric) -> Floats:
    """Ridge regression, on the classes where there are classes. It has an exact solution, so it always converges."""
    from sklearn.linear_model import Ridge, RidgeClassifier

    weights = "balanced" if metric == "balanced accuracy" else None
    model = Ridge(solver="svd") if metric == "R²" else RidgeClassifier(solver="svd", class_weight=weights)
    return np.asarray(model.fit(training, outcome).predict(testing))


PREDICTORS: dict[str, Predictor] = {"knn": nearest_neighbours, "linear": linear_model}
# Nearer neighbours count for more, so that the model can lean on a near-copy of a row as a forest or boosting would.
PREDICTORS_THAT_LEAN_ON_TWINS: dict[str, Predictor] = {
    **PREDICTORS,
    "knn": partial(nearest_neighbours, weights="distance"),
}
