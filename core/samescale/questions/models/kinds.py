"""The models in the grid, grouped by why the scale of a column matters to them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from samescale.arrays import Floats
from samescale.numerics.regression import log_likelihood
from samescale.preparing.models.budgets import MANY_CLASSES

Group = Literal["distance", "penalty", "gradient", "not at all"]
_MOST_SVM_STEPS = 100_000


@dataclass(frozen=True)
class Task:
    """`classes` is 0 for a quantity. A `heavy` task tunes its penalty on one split instead of three."""

    classes: int
    balanced: bool
    rows: int
    columns: int
    heavy: bool
    seed: int

    @property
    def weights(self) -> str | None:
        return "balanced" if self.balanced else None

    @property
    def tuning(self) -> Any:
        """The splits on which a penalty is tuned, within the training rows."""
        from sklearn import model_selection as ms

        if self.heavy or self.classes > 2:
            return (ms.StratifiedShuffleSplit if self.classes else ms.ShuffleSplit)(
                1, test_size=0.34, random_state=self.seed
            )
        return (ms.StratifiedKFold if self.classes else ms.KFold)(3, shuffle=True, random_state=self.seed)


def _within_its_steps(model: Any, training: Floats, outcome: Floats) -> bool:
    return bool(np.max(model.n_iter_) < model.max_iter)


@dataclass(frozen=True)
class ModelKind:
    name: str
    label: str
    label_for_classes: str
    group: Group


@dataclass(frozen=True)
class FittedKind(ModelKind):
    """The splits of one that runs `in_threads` are fitted side by side. The lasso's solver has one random state."""

    make: Callable[[Task], Any]
    converged: Callable[[Any, Floats, Floats], bool] = lambda model, training, outcome: True
    in_threads: bool = True


def _svm(task: Task) -> Any:
    from sklearn.svm import SVC, SVR

    return SVC(class_weight=task.weights, max_iter=_MOST_SVM_STEPS) if task.classes else SVR(max_iter=_MOST_SVM_STEPS)


def _logistic(task: Task, **settings: Any) -> Any:
    from sklearn.linear_model import LogisticRegressionCV

    shared = {"cv": task.tuning, "scoring": log_likelihood, "class_weight": task.weights, "random_state": task.seed}
    strengths = np.logspace(-2, 2, 5) if task.classes <= MANY_CLASSES else np.logspace(-1, 1, 3)
    return LogisticRegressionCV(Cs=strengths, use_legacy_attributes=False, **shared, **settings)


def _ridge(task: Task) -> Any:
    from sklearn.linear_model import RidgeCV

    if task.classes:
        small = task.columns * (task.classes if task.classes > 2 else 1) <= 150
        return _logistic(task, l1_ratios=[0], solver="newton-cholesky" if small else "lbfgs")
    return RidgeCV(np.logspace(-4, 6, 21))


def _lasso(task: Task) -> Any:
    from sklearn.linear_model import LassoCV
    from sklearn.multiclass import OneVsRestClassifier

    if task.classes:
        tolerance = 1e-3 if task.classes <= MANY_CLASSES else 1e-2
        one = _logistic(task, l1_ratios=[1], solver="liblinear", intercept_scaling=10, tol=tolerance)
        return one if task.classes == 2 else OneVsRestClassifier(one)
    # The default range of penalties stops short of what a narrow raw column needs, which would flatter scaling.
    weakest = 1e-7 if task.rows > 2 * task.columns else 1e-3
    return LassoCV(alphas=25, eps=weakest, cv=task.tuning, tol=1e-3)


def _tuned_within_its_steps(model: Any, training: Floats, outcome: Floats) -> bool:
    """Only the chosen penalty's fit counts, not those of the penalties that were tried and rejected."""
    if hasattr(model, "estimators_"):
        return all(
            _tuned_within_its_steps(each, training, outcome) for each in model.estimators_ if hasattr(each, "C_")
        )
    if hasattr(model, "C_"):
        return bool(np.max(model.n_iter_[..., np.argmin(np.abs(model.Cs_ - model.C_))]) < model.max_iter)
    return not hasattr(model, "n_iter_") or _within_its_steps(model, training, outcome)


def _gradient_descent(task: Task) -> Any:
    """With a step that suits standardised columns, as a user's defaults would."""
    from sklearn.linear_model import SGDClassifier, SGDRegressor

    settings = {
        "learning_rate": "invscaling",
        "eta0": min(0.05, 0.5 / task.columns),
        "power_t": 0.25,
        "random_state": task.seed,
    }
    if task.classes:
        return SGDClassifier("log_loss", class_weight=task.weights, max_iter=300, **settings)
    return SGDRegressor(max_iter=300, tol=1e-4, **settings)


def _descended(model: Any, training: Floats, outcome: Floats) -> bool:
    """It also stops when the loss has blown up and ceased to improve, which scikit-learn does not report."""
    if hasattr(model, "classes_"):
        loss = -log_likelihood(model, training, outcome)
        guessing = np.log(len(model.classes_))
    else:
        loss = np.mean((model.predict(training) - outcome) ** 2)
        guessing = outcome.var()
    return _within_its_steps(model, training, outcome) and bool(loss < 1.5 * guessing)


def _least_squares(task: Task) -> Any:
    from sklearn.linear_model import Ridge, RidgeClassifier
    from sklearn.pipeline import make_pipeline

    from samescale.scaling.scaler import Scaler

    # Solved on standardised columns whatever it is given, or rounding would drop the small ones.
    # The penalty only settles exactly dependent columns.
    solver = (
        RidgeClassifier(1e-9, solver="svd", class_weight=task.weights) if task.classes else Ridge(1e-9, solver="svd")
    )
    return make_pipeline(Scaler("standard"), solver)


def _tree(task: Task) -> Any:
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    settings = {"max_depth": 8, "min_samples_leaf": 3, "random_state": task.seed}
    return (
        DecisionTreeClassifier(class_weight=task.weights, **settings)
        if task.classes
        else DecisionTreeRegressor(**settings)
    )


def _forest(task: Task) -> Any:
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    settings = {"n_estimators": 15, "min_samples_leaf": 3, "random_state": task.seed}
    if task.classes:
        return RandomForestClassifier(class_weight=task.weights, **settings)
    return RandomForestRegressor(max_features=0.5 if task.columns <= 40 else "sqrt", **settings)


# Its scores are those of the Neighbours page.
NEIGHBOURS = ModelKind("knn", "k-NN", "k-NN", "distance")
KINDS = {
    kind.name: kind
    for kind in (
        NEIGHBOURS,
        FittedKind("svm", "SVM", "SVM", "distance", _svm, _within_its_steps),
        FittedKind("ridge", "ridge", "ridge logistic", "penalty", _ridge, _tuned_within_its_steps),
        FittedKind("lasso", "lasso", "lasso logistic", "penalty", _lasso, _tuned_within_its_steps, in_threads=False),
        FittedKind("sgd", "gradient descent", "gradient descent", "gradient", _gradient_descent, _descended),
        FittedKind("ols", "least squares", "least squares", "not at all", _least_squares),
        FittedKind("tree", "decision tree", "decision tree", "not at all", _tree),
        FittedKind("forest", "random forest", "random forest", "not at all", _forest),
    )
}
