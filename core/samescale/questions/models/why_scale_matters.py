"""Three small views of why scale matters, each raw against scaled."""

import math
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.notes import InputError
from samescale.preparing.dataset import Dataset
from samescale.preparing.defaults import default_outcome, default_positive
from samescale.preparing.models.design import build_design
from samescale.preparing.plan import Split
from samescale.preparing.rows.sampling import stratified_rows
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import RAW, Scaling

STEPS = 200
# Gradient descent has arrived when it has made this share of the improvement that is possible.
ARRIVED = 0.99
_MOST_CELLS = 300_000
_MOST_COMPONENTS = 6


@dataclass(frozen=True, eq=False)
class RawAndScaled:
    """The same filled rows, raw and scaled, without the columns that do not vary. `sds` leave gaps out."""

    names: list[str]
    sds: dict[str, float]
    matrices: dict[str, Floats]
    outcome: Floats | None
    positive: str | None
    rows: int
    available: int


@dataclass(frozen=True, eq=False)
class Components:
    """Each frame has the columns "raw" and "scaled". `loadings` are those of the first component."""

    loadings: pd.DataFrame
    variance: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Descent:
    """`losses` is the squared error as a share of guessing's, by step. A side that never arrives has None."""

    losses: pd.DataFrame
    best: dict[str, float]
    arrival: dict[str, int | None]


def raw_and_scaled(dataset: Dataset, scaling: Scaling) -> RawAndScaled:
    """A large table is sampled. A target of classes becomes 1 for one class and 0 for the rest."""
    rows = dataset.shuffled
    most = max(_MOST_CELLS // dataset.width, 200)
    rows = stratified_rows(dataset, Split(), rows, most) if len(rows) > most else rows
    raw, scaled = (build_design(dataset.filled, side, "distance", rows) for side in (RAW, scaling))
    varying = [j for j, values in enumerate(raw.matrix.T) if not Summary(values).constant]
    if len(varying) < 2:
        raise InputError.of("no-features", "These views compare columns, so they take two that vary.", "Add a feature.")
    recorded = np.array([column.recorded.values for column in scaled.columns]).T
    matrices = {"raw": raw.matrix[:, varying], "scaled": scaled.fit_ruler(recorded).apply(scaled.matrix)[:, varying]}
    sds = {term.name: dataset.feature(term.column).summary.sd() for term in raw.terms if not term.of_category}
    target = dataset.target
    positive = default_positive(target) if target and target.levels else None
    outcome = None if target is None else default_outcome(target)[rows]
    names = [raw.terms[j].name for j in varying]
    sds = {raw.terms[j].name: raw.columns[j].summary.sd() for j in varying} | sds
    return RawAndScaled(names, sds, matrices, outcome, positive, len(rows), len(dataset))


def principal_components(sides: RawAndScaled) -> Components:
    """Each side is divided by its largest value first, which changes no loading and avoids overflow."""
    from sklearn.decomposition import PCA

    loadings = {}
    variance = {}
    for side, matrix in sides.matrices.items():
        centred = matrix - matrix.mean(axis=0)
        fit = PCA(min(_MOST_COMPONENTS, *matrix.shape), svd_solver="full").fit(centred / np.abs(centred).max())
        loadings[side] = fit.components_[0]
        variance[side] = fit.explained_variance_ratio_
    return Components(pd.DataFrame(loadings, index=sides.names), pd.DataFrame(variance))


def _standard_outcome(sides: RawAndScaled) -> Floats:
    if sides.outcome is None or not np.ptp(sides.outcome):
        raise InputError.of("no-target", "No target is chosen.", "Choose the column to predict or explain.")
    return np.asarray((sides.outcome - sides.outcome.mean()) / sides.outcome.std())


def lasso_choices(sides: RawAndScaled) -> pd.DataFrame:
    """Whether each column is kept, once the penalty is relaxed until half of them are, or five."""
    from sklearn.linear_model import lasso_path

    outcome = _standard_outcome(sides)
    wanted = min(math.ceil(len(sides.names) / 2), 5)
    kept = {}
    for side, matrix in sides.matrices.items():
        centred = matrix - matrix.mean(axis=0)
        pulls = np.sort(np.abs(centred.T @ outcome) / len(outcome))[::-1]
        if not pulls[0]:
            kept[side] = np.zeros(len(pulls), dtype=bool)
            continue
        lightest = max(pulls[min(wanted, len(pulls) - 1)], pulls[0] * 1e-30) / 100
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the lightest penalties, which are slow to converge, are rarely reached
            path = lasso_path(centred, outcome, alphas=np.geomspace(pulls[0], lightest, 150), max_iter=300)[1] != 0
        counts = path.sum(axis=0)
        kept[side] = path[:, np.argmax(counts >= min(wanted, counts.max()))]
    return pd.DataFrame(kept, index=sides.names)


def gradient_descent(sides: RawAndScaled) -> Descent:
    """Plain descent on squared error. Each side takes the step 1/L that suits it, L being its steepest curvature."""
    outcome = _standard_outcome(sides)
    losses = {}
    best = {}
    arrival: dict[str, int | None] = {}
    for side, matrix in sides.matrices.items():
        terms = np.column_stack([np.ones(len(matrix)), matrix])
        terms /= np.abs(terms).max()
        step = 1 / np.linalg.norm(terms, 2) ** 2
        residuals = outcome.copy()
        curve = []
        for _ in range(STEPS + 1):
            curve.append(float(np.mean(residuals**2)))
            residuals -= step * (terms @ (terms.T @ residuals))
        unit = (matrix - matrix.mean(axis=0)) / np.where(np.ptp(matrix, axis=0) > 0, np.ptp(matrix, axis=0), 1)
        best[side] = float(np.mean((outcome - unit @ np.linalg.lstsq(unit, outcome)[0]) ** 2))
        there = np.flatnonzero(1 - np.array(curve) >= ARRIVED * (1 - best[side]))
        losses[side] = curve
        arrival[side] = int(there[0]) if len(there) else None
    return Descent(pd.DataFrame(losses), best, arrival)
