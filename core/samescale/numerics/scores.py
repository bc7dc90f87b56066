"""How well predictions match what happened."""

import warnings
from collections.abc import Sequence
from typing import Literal

import numpy as np

from samescale.arrays import Floats

MOST_CLASSES = 30


Metric = Literal["accuracy", "balanced accuracy", "R²", "AUC"]


def score(
    metric: Metric,
    actual: Sequence[Floats],
    predicted: Sequence[Floats],
    spread: float,
    weights: Sequence[Floats] | None = None,
) -> Floats:
    """A score for each fold. R² is taken against the `spread` over all folds: one fold's is often near zero.

    The rows' `weights` count towards R² and AUC, which are the equation's metrics.
    """
    each: Sequence[Floats | None] = weights or [None for _ in actual]
    folds = list(zip(actual, predicted, each, strict=True))
    if metric == "R²":
        return np.array([1 - np.average(((truth - own) / spread) ** 2, weights=w) for truth, own, w in folds])
    from sklearn import metrics

    if metric == "AUC":
        return np.array([metrics.roc_auc_score(truth, own, sample_weight=w) for truth, own, w in folds])
    # One call for all folds, with each fold's classes numbered apart, as a call costs more than a small fit.
    truth, answers = (
        np.concatenate([place * MOST_CLASSES + values.astype(int) for place, values in enumerate(side)])
        for side in (actual, predicted)
    )
    present, sizes = np.unique(truth, return_counts=True)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # tiny folds give it more classes than it finds plausible
        recalls = metrics.recall_score(truth, answers, labels=present, average=None)
    counted = sizes if metric == "accuracy" else np.ones(len(sizes))
    fold = present // MOST_CLASSES
    return np.asarray(np.bincount(fold, recalls * counted) / np.bincount(fold, counted))
