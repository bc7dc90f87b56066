"""How well predictions match what happened."""

import warnings
from collections.abc import Sequence
from typing import Literal

import numpy as np

from samescale.arrays import Floats

MOST_CLASSES = 30


Metric = Literal["accuracy", "balanced accuracy", "R²", "AUC"]


def score(metric: Metric, actual: Sequence[Floats], predicted: Sequence[Floats], variance: float) -> Floats:
    """A score for each fold. R² is taken against the `variance` over all folds: one fold's is often near zero."""
    from sklearn import metrics

    folds = list(zip(actual, predicted, strict=True))
    if metric == "R²":
        return np.array([1 - np.mean((truth - answers) ** 2) / variance for truth, answers in folds])
    if metric == "AUC":
        return np.array([metrics.roc_auc_score(*fold) for fold in folds])
    # One call for all folds, with each fold's classes numbered apart, as a call costs more than a small fit.
    truth, answers = (
        np.concatenate([place * MOST_CLASSES + values.astype(int) for place, values in enumerate(side)])
        for side in (actual, predicted)
    )
    present, sizes = np.unique(truth, return_counts=True)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # tiny folds give it more classes than it finds plausible
        recalls = metrics.recall_score(truth, answers, labels=present, average=None)
    weights = sizes if metric == "accuracy" else np.ones(len(sizes))
    fold = present // MOST_CLASSES
    return np.asarray(np.bincount(fold, recalls * weights) / np.bincount(fold, weights))
