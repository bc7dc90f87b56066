"""The two quick models that scores are compared with."""

from collections.abc import Callable

import numpy as np

from samescale.analyses.scoring import Metric
from samescale.scaling.summary import Floats

# (training rows, their outcomes, test rows, metric) -> predictions
Predictor = Callable[[Floats, Floats, Floats, Metric], Floats]


def nearest_neighbours(
    training: Floats, outcome: Floats, testing: Floats, metric: Metric, k: int = 5, weights: str = "uniform"
) -> Floats:
    from sklearn.neighbors import KNeighborsRegressor

    # Centred, because scikit-learn's dot-product shortcut loses the digits of large values.
    # Medians, so that one wild value cannot set the centre or the size.
    centre = np.median(training[:: max(len(training) // 200, 1)], axis=0)
    radii = np.linalg.norm(training - centre, axis=1)
    size = float(np.median(radii[radii > 0])) if radii.any() else 1.0
    # A faint extra axis breaks ties by row order, so that rounding noise cannot pose as an effect of scaling.
    order = np.sqrt(1e-13 * np.arange(len(training)))
    # Averaging a 0/1 column for each class counts the votes as the classifier does, in half the time.
    answers = outcome if metric == "R²" else np.eye(int(outcome.max()) + 2)[outcome.astype(int)]
    model = KNeighborsRegressor(min(k, len(training)), weights=weights).fit(
        np.column_stack([(training - centre) / size, order]), answers
    )
    found = np.asarray(model.predict(np.column_stack([(testing - centre) / size, np.zeros(len(testing))])))
    return found if metric == "R²" else found.argmax(axis=1).astype(float)


def linear_model(training: Floats, outcome: Floats, testing: Floats, metric: Metric) -> Floats:
    """Ridge regression, on the classes where there are classes. It has an exact solution, so it always converges."""
    from sklearn.linear_model import Ridge, RidgeClassifier

    weights = "balanced" if metric == "balanced accuracy" else None
    model = Ridge(solver="svd") if metric == "R²" else RidgeClassifier(solver="svd", class_weight=weights)
    return np.asarray(model.fit(training, outcome).predict(testing))


PREDICTORS: dict[str, Predictor] = {"knn": nearest_neighbours, "linear": linear_model}
