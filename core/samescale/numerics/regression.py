"""Fit one linear equation to a matrix, with its uncertainty where that is valid."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import scipy

from samescale.arrays import Floats, Mask, Positions
from samescale.numerics.equations import Fit, critical_value, restate
from samescale.numerics.qr import Factored, UnitColumns
from samescale.parallel import sums_of
from samescale.scaling.summary import Summary

_INNER_FOLDS = 3
_MOST_ITERATIONS = 2_000


def least_squares(factored: Factored) -> Fit:
    """The last column on the others, by QR. Intervals are HC3, which allows uneven scatter."""
    rows = factored.rows
    terms = len(factored.columns) - 1
    outcome = factored.columns[-1]
    inverse = np.linalg.inv(factored.triangle[:terms, :terms])
    slopes = np.linalg.solve(factored.triangle[:terms, :terms], factored.triangle[:terms, terms])

    def scatter(block: Floats) -> tuple[float, Floats, Mask]:
        """These rows' squared error, their part of the robust covariance, and the slopes that rest on one alone."""
        columns = block.T
        residuals = columns[terms] - slopes @ columns[:terms]
        # Each row's pull on the mean and on each orthogonal column. Only their sums are turned back into slopes.
        pulls = np.empty_like(columns)
        orthogonal = np.matmul(inverse.T, columns[:terms], out=pulls[1:])
        unexplained = 1 - 1 / rows - np.einsum("ij,ij->j", orthogonal, orthogonal)
        pinned = unexplained < 1e-10
        # A row that the fit must pass through shows no scatter, so a slope that rests on it gets no interval.
        resting = (np.abs(inverse @ orthogonal[:, pinned]) > 1e-8).any(axis=1)
        pulls[0] = 1 / rows
        pulls *= np.where(pinned, 0, residuals / np.where(pinned, 1, unexplained))
        return float(residuals @ residuals), pulls @ pulls.T, resting

    error, robust, rests_on_pinned = sums_of(factored.for_each_block(scatter))
    to_slopes = np.eye(terms + 1)
    to_slopes[1:, 1:] = inverse
    robust = to_slopes @ robust @ to_slopes.T
    freedom = rows - terms - 1
    (*lengths, size) = factored.lengths
    means = factored.means[:terms]
    sensitivity = np.diag(np.full(terms + 1, 1 / rows))
    sensitivity[1:, 1:] = inverse @ inverse.T
    margins = np.where(rests_on_pinned, np.nan, critical_value(freedom) * np.sqrt(np.abs(np.diag(robust)[1:])))
    fit = Fit(
        outcome.mean,
        size * slopes,
        size**2 * error / freedom * sensitivity,
        size * margins,
        freedom=freedom,
        interval_covariance=size**2 * robust,
        sensitivity=sensitivity,
    )
    return restate(fit, 1 / np.array(lengths), -means / lengths)


def logistic(columns: Sequence[Summary], outcome: Floats) -> Fit:
    """Maximum likelihood, with Wald intervals."""
    from sklearn.linear_model import LogisticRegression

    standard, multiples, shifts = _standardised(columns)
    model = _quietly(LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10), standard, outcome)
    fit = Fit(float(model.intercept_[0]), model.coef_[0], converged=bool(model.n_iter_[0] < model.max_iter))
    chance = scipy.special.expit(fit.predict(standard.T))
    roots = np.sqrt(chance * (1 - chance))
    standard *= roots[:, None]
    mixed = roots @ standard
    information = np.block([[roots @ roots, mixed], [mixed[:, None], standard.T @ standard]])
    covariance = np.linalg.pinv(information, hermitian=True)
    margins = fit.errors_in_margin * np.sqrt(np.abs(np.diag(covariance)[1:]))
    fit = replace(fit, covariance=covariance, margins=margins, interval_covariance=covariance, sensitivity=covariance)
    return restate(fit, multiples, shifts)


def separated(columns: Sequence[Summary], outcome: Floats, fit: Fit) -> bool:
    """Whether some flat boundary has no row on its wrong side, so that the best slopes are infinite."""
    from scipy.optimize import linprog

    log_odds = fit.predict(column.values for column in columns)
    if np.abs(log_odds).max() < 10:  # a fit chasing infinity has gone much further by the time it stops
        return False
    signed = np.column_stack([np.ones(len(outcome)), _standardised(columns)[0]])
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
    matrix: Floats, outcome: Floats, tuning: Positions, *, lasso: bool, classes: bool, penalty: float | None, seed: int
) -> Fit:
    """The penalty acts on the columns as given, which is why the scaler matters.

    None has it cross-validated on the `tuning` rows. To save a copy, the matrix is overwritten.
    """
    from sklearn import linear_model

    means = matrix.mean(axis=0)
    centred = np.subtract(matrix, means, out=matrix)
    if penalty is None:
        penalty = _tuned_penalty(centred[tuning], outcome[tuning], lasso, classes, seed)
    if classes:
        model = _penalised_logistic(lasso, seed).set_params(C=1 / penalty)
    elif lasso:
        model = linear_model.Lasso(penalty, max_iter=_MOST_ITERATIONS, tol=1e-6, precompute=True, copy_X=False)
    else:
        model = linear_model.Ridge(penalty, solver="svd", copy_X=False)
    _quietly(model, centred, outcome)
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


def _tuned_penalty(centred: Floats, outcome: Floats, lasso: bool, classes: bool, seed: int) -> float:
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
        return float(_quietly(linear_model.RidgeCV(candidates), centred, outcome).alpha_)
    if not classes:
        folds = model_selection.KFold(min(5, rows), shuffle=True, random_state=seed)
        return float(_quietly(linear_model.LassoCV(alphas=candidates, cv=folds), centred, outcome).alpha_)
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
    return float(1 / _quietly(search, centred, outcome).C_)


def log_likelihood(model: Any, matrix: Floats, outcome: Floats, sample_weight: Floats | None = None) -> float:
    """scikit-learn's own scorer spends longer checking its input than the fit takes."""
    log_odds = matrix @ np.atleast_2d(model.coef_).T + model.intercept_
    log_odds = np.hstack([np.zeros_like(log_odds), log_odds]) if log_odds.shape[1] == 1 else log_odds
    actual = np.searchsorted(model.classes_, outcome)
    return float(scipy.special.log_softmax(log_odds, axis=1)[np.arange(len(outcome)), actual].mean())


def _standardised(columns: Sequence[Summary]) -> tuple[Floats, Floats, Floats]:
    unit = UnitColumns(columns)
    standard = unit.matrix()
    sds = unit.lengths / np.sqrt(unit.rows)
    standard *= np.sqrt(unit.rows)
    return standard, 1 / sds, -unit.means / sds


def _quietly(model: Any, matrix: Floats, outcome: Floats) -> Any:
    """Callers report a failure to converge from the iteration count, as a note and not a warning."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        return model.fit(matrix, outcome)
