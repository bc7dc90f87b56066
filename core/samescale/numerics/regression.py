"""Fit one linear equation to a matrix, with its uncertainty where that is valid."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import scipy

from samescale.arrays import BLOCK, Floats, Mask, Positions
from samescale.numerics.absorbing import Levels
from samescale.numerics.equations import Fit, Uncertainty, restate, restate_outcome
from samescale.numerics.qr import Factored, UnitColumns
from samescale.parallel import sums_of
from samescale.scaling.summary import Summary

_INNER_FOLDS = 3
_MOST_ITERATIONS = 2_000
_NEARLY_FREE = 1e4


def least_squares(factored: Factored, absorbed: Levels | None = None) -> Fit:
    """The last column on the others, by QR. Intervals are HC3, which allows uneven scatter.

    The columns have had the means of any `absorbed` levels taken out, which uses up rows as terms would.
    """
    rows, roots = factored.rows, factored.roots
    terms = len(factored.columns) - 1
    inverse = np.linalg.inv(factored.triangle[:terms, :terms])
    slopes = np.asarray(np.linalg.solve(factored.triangle[:terms, :terms], factored.triangle[:terms, terms]), float)

    def scatter(stretch: slice) -> tuple[float, Floats, Mask]:
        """These rows' squared error, their part of the robust covariance, and the slopes that rest on one alone."""
        columns = factored.matrix(stretch).T
        residuals = columns[terms] - slopes @ columns[:terms]
        # Each row's pull on the mean and on each orthogonal column. Only their sums are turned back into slopes.
        pulls = np.empty_like(columns)
        orthogonal = np.matmul(inverse.T, columns[:terms], out=pulls[1:])
        in_its_mean = roots[stretch] ** 2 / (absorbed.sizes[absorbed.codes[stretch]] if absorbed else rows)
        unexplained = 1 - in_its_mean - np.einsum("ij,ij->j", orthogonal, orthogonal)
        pinned = unexplained < 1e-10
        # A row that the fit must pass through shows no scatter, so a slope that rests on it gets no interval.
        resting = (np.abs(inverse @ orthogonal[:, pinned]) > 1e-8).any(axis=1)
        pulls[0] = roots[stretch] / rows
        pulls *= np.where(pinned, 0, residuals / np.where(pinned, 1, unexplained))
        return float(residuals @ residuals), pulls @ pulls.T, resting

    error, robust, rests_on_pinned = sums_of(factored.for_each_stretch(scatter))
    to_slopes = np.eye(terms + 1)
    to_slopes[1:, 1:] = inverse
    freedom = rows - terms - (absorbed.count if absorbed else 1)
    sensitivity = np.diag(np.full(terms + 1, 1 / rows))
    sensitivity[1:, 1:] = inverse @ inverse.T
    classical, robust = error / freedom * sensitivity, to_slopes @ robust @ to_slopes.T
    uncertainty = Uncertainty(classical, robust, sensitivity, np.ones(terms + 1), freedom, rests_on_pinned > 0)
    fit = restate_outcome(Fit(0.0, slopes, uncertainty), 0.0, factored.lengths[-1], factored.means[-1])
    lengths = factored.lengths[:terms]
    return restate(fit, 1 / lengths, -factored.means[:terms] / lengths)


def logistic(columns: Sequence[Summary], outcome: Floats) -> Fit:
    """Maximum likelihood, with Wald intervals; or with sandwich ones where the rows have weights."""
    unit = UnitColumns(columns)
    weights = columns[0].weights
    standard = _standardised(unit)
    fit = logistic_slopes(standard, outcome, weights, np.inf)
    chance = scipy.special.expit(fit.predict(standard.T))
    standard /= np.sqrt(unit.rows)
    information = _products(standard, unit.roots**2 * chance * (1 - chance))
    sensitivity = np.asarray(np.linalg.pinv(information, hermitian=True), float)
    robust = sensitivity
    terms = len(columns)
    if weights is not None:
        scatter = _products(standard, (weights * (outcome - chance)) ** 2)
        robust = sensitivity @ scatter @ sensitivity * unit.rows / (unit.rows - terms - 1)
    uncertainty = Uncertainty(sensitivity, robust, sensitivity, np.ones(terms + 1), np.inf, np.zeros(terms, dtype=bool))
    fit = replace(fit, slopes=fit.slopes * np.sqrt(unit.rows), uncertainty=uncertainty)
    return restate(fit, 1 / unit.lengths, -unit.means / unit.lengths)


def logistic_slopes(standard: Floats, outcome: Floats, weights: Floats | None, laxity: float = _NEARLY_FREE) -> Fit:
    """Without intervals. The usual `laxity` holds back only a slope that would have no end."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=laxity, solver="newton-cholesky", tol=1e-10 if np.isinf(laxity) else 1e-6)
    _quietly(model, standard, outcome, weights)
    return Fit(float(model.intercept_[0]), model.coef_[0], converged=bool(model.n_iter_[0] < model.max_iter))


def _products(matrix: Floats, weights: Floats) -> Floats:
    """X'WX, where X is a column of ones and then the matrix."""
    mixed = weights @ matrix
    inner = sum(
        (matrix[start : start + BLOCK].T * weights[start : start + BLOCK]) @ matrix[start : start + BLOCK]
        for start in range(0, len(matrix), BLOCK)
    )
    return np.block([[weights.sum(), mixed], [mixed[:, None], inner]])


def separated(columns: Sequence[Summary], outcome: Floats, fit: Fit) -> bool:
    """Whether some flat boundary has no row on its wrong side, so that the best slopes are infinite."""
    from scipy.optimize import linprog

    log_odds = fit.predict(column.values for column in columns)
    if np.abs(log_odds).max() < 10:  # a fit chasing infinity has gone much further by the time it stops
        return False
    signed = np.column_stack([np.ones(len(outcome)), _standardised(UnitColumns(columns))])
    signed *= (2 * outcome - 1)[:, None]
    margins = log_odds * (2 * outcome - 1)
    # The worst-fitted rows usually rule out a boundary by themselves; more are added only if they object.
    used = np.zeros(len(signed), dtype=bool)
    used[np.argsort(margins)[:500]] = True
    while True:
        best = linprog(-signed.sum(axis=0), A_ub=-signed[used], b_ub=np.zeros(used.sum()), bounds=(-1, 1))
        if best.x is None or best.fun is None or -best.fun < 1e-4:
            return False
        slack = np.where(used, 0, signed @ best.x)
        if slack.min() > -1e-7:
            return True
        used[np.argsort(slack)[:500]] = True


def penalised(
    matrix: Floats,
    outcome: Floats,
    tuning: Positions,
    *,
    lasso: bool,
    classes: bool,
    penalty: float | None,
    seed: int,
    weights: Floats | None = None,
) -> Fit:
    """The penalty acts on the columns as given, which is why the scaler matters.

    None has it cross-validated on the `tuning` rows. To save a copy, the matrix is overwritten.
    """
    from sklearn import linear_model

    means = matrix.mean(axis=0)
    centred = np.subtract(matrix, means, out=matrix)
    if penalty is None:
        penalty = _tuned_penalty(
            centred[tuning], outcome[tuning], None if weights is None else weights[tuning], lasso, classes, seed
        )
    if classes:
        model = _penalised_logistic(lasso, seed).set_params(C=1 / penalty)
    elif lasso:
        model = linear_model.Lasso(penalty, max_iter=_MOST_ITERATIONS, tol=1e-6, precompute=True, copy_X=False)
    else:
        model = linear_model.Ridge(penalty, solver="svd", copy_X=False)
    _quietly(model, centred, outcome, weights)
    converged = model.n_iter_ is None or np.max(model.n_iter_) < model.max_iter
    fit = Fit(
        float(np.ravel(model.intercept_)[0]),
        np.ravel(model.coef_),
        penalty=penalty,
        converged=bool(converged),
    )
    return restate(fit, np.ones(len(means)), -means)


def _penalised_logistic(lasso: bool, seed: int) -> Any:
    from sklearn.linear_model import LogisticRegression

    if lasso:  # liblinear penalises the intercept too; a large scaling makes that negligible
        return LogisticRegression(l1_ratio=1, solver="liblinear", intercept_scaling=30, random_state=seed)
    return LogisticRegression(solver="newton-cholesky")


def _tuned_penalty(
    centred: Floats, outcome: Floats, weights: Floats | None, lasso: bool, classes: bool, seed: int
) -> float:
    """Search from a penalty that silences the widest column to one that spares the narrowest."""
    from sklearn import linear_model, model_selection

    rows = len(outcome)
    sds = centred.std(axis=0)
    sds = sds[sds > 0] if sds.any() else np.ones(1)
    if lasso:
        pull = outcome.std() * (rows if classes else 1)
        candidates = np.geomspace(pull * sds.max(), pull * sds.min() / 2_000, 8 if classes else 40)
    else:
        candidates = np.geomspace(10 * rows * sds.max() ** 2, rows * sds.min() ** 2 / 1e5, 8 if classes else 40)
    if not classes and not lasso:
        return float(_quietly(linear_model.RidgeCV(candidates), centred, outcome, weights).alpha_)
    if not classes:
        folds = model_selection.KFold(min(5, rows), shuffle=True, random_state=seed)
        return float(_quietly(linear_model.LassoCV(alphas=candidates, cv=folds), centred, outcome, weights).alpha_)
    count = min(_INNER_FOLDS, int(outcome.sum()), int(rows - outcome.sum()))
    if count < 2:
        return float(np.median(candidates))
    shared = _penalised_logistic(lasso, seed)
    search = linear_model.LogisticRegressionCV(
        Cs=1 / candidates,
        l1_ratios=[shared.l1_ratio],
        cv=model_selection.StratifiedKFold(count, shuffle=True, random_state=seed),
        scoring=log_likelihood,
        solver=shared.solver,
        intercept_scaling=shared.intercept_scaling,
        random_state=seed,
        use_legacy_attributes=False,
    )
    return float(1 / _quietly(search, centred, outcome, weights).C_)


def log_likelihood(model: Any, matrix: Floats, outcome: Floats, sample_weight: Floats | None = None) -> float:
    """scikit-learn's own scorer spends longer checking its input than the fit takes."""
    log_odds = matrix @ np.atleast_2d(model.coef_).T + model.intercept_
    log_odds = np.hstack([np.zeros_like(log_odds), log_odds]) if log_odds.shape[1] == 1 else log_odds
    actual = np.searchsorted(model.classes_, outcome)
    likelihoods = scipy.special.log_softmax(log_odds, axis=1)[np.arange(len(outcome)), actual]
    return float(np.average(likelihoods, weights=sample_weight))


def _standardised(unit: UnitColumns) -> Floats:
    """With an SD of 1, and no row multiplied by its weight."""
    standard = unit.matrix()
    standard *= (np.sqrt(unit.rows) / unit.roots)[:, None]
    return standard


def _quietly(model: Any, matrix: Floats, outcome: Floats, weights: Floats | None = None) -> Any:
    """Callers report a failure to converge from the iteration count, as a note and not a warning."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        return model.fit(matrix, outcome, sample_weight=weights)
