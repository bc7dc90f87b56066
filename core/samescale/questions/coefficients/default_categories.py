"""The flags and categories that the page's equation holds constant until the analyst chooses otherwise."""

from dataclasses import replace

import numpy as np

from samescale.arrays import Floats
from samescale.notes import InputError
from samescale.preparing.columns import Column, with_tidy_levels
from samescale.preparing.dataset import Dataset
from samescale.preparing.defaults import default_outcome
from samescale.preparing.sampling import random_rows
from samescale.questions.coefficients.analysis import explain
from samescale.questions.coefficients.model import Model
from samescale.scaling.treatment import Scaling

MOST_LEVELS_BY_DEFAULT = 12
_MOST_TERMS = 40
_ROWS_PER_TERM = 10
_MOST_ROWS = 5_000
_MOST_CANDIDATES = 60
_MOST_FEATURES = 200
_GIVES_AWAY = 0.95


def default_categories(dataset: Dataset, key: str | None) -> list[str]:
    """Each has a few levels, repeats no earlier column, and does not give the target away.

    If the rows cannot carry them all, those most related to the target come first. `key` is what rows cluster by.
    """
    if dataset.width > _MOST_FEATURES:
        return []
    rows = random_rows(dataset, _MOST_ROWS)
    sample = dataset.filled.take(rows)
    target = sample.require_target()
    outcome = default_outcome(target)
    evidence = len(rows)
    if target.levels:
        evidence = int(min(outcome.sum(), len(rows) - outcome.sum()))
    columns = [column for column in few_levelled(sample) if column.name not in (key, *dataset.plan.features)]
    strength = {column.name: share_explained(column, outcome) for column in columns}
    columns = [column for column in columns if not _gives_away(column, outcome, strength[column.name], target)]
    columns = _not_repeating(sample, columns[:_MOST_CANDIDATES])
    room = min(_MOST_TERMS, evidence // _ROWS_PER_TERM - dataset.width)
    chosen = []
    for column in sorted(columns, key=lambda column: -strength[column.name]):
        if len(column.levels) - 1 <= room:
            chosen.append(column)
            room -= len(column.levels) - 1
    if target.levels and chosen and not _has_a_finite_fit(replace(sample, features=(*sample.features, *chosen))):
        return []
    return [column.name for column in columns if column in chosen]


def few_levelled(dataset: Dataset) -> list[Column]:
    """The table's flags and categories that have a sensible number of levels, and a value in most rows."""
    plan = dataset.plan
    names = [
        name for name in plan.columns_with("flag", "category") if name not in (plan.target, *plan.made_from_target)
    ]
    columns = (dataset.category(name) for name in names)
    return [
        with_tidy_levels(column)
        for column in columns
        if 2 <= len(column.levels) <= MOST_LEVELS_BY_DEFAULT and column.summary.count >= len(dataset) / 2
    ]


def share_explained(column: Column, outcome: Floats) -> float:
    """Of the outcome's variance, by the levels' means, less what chance gives."""
    codes = column.values.astype(int)
    centred = outcome - outcome.mean()
    between = (np.bincount(codes, centred) ** 2 / np.maximum(np.bincount(codes), 1)).sum()
    return float(between / (centred @ centred or 1) - (len(column.levels) - 1) / len(outcome))


def _gives_away(column: Column, outcome: Floats, strength: float, target: Column) -> bool:
    """A band of a quantity, such as pass or fail for a mark, has levels that do not overlap."""
    if strength > _GIVES_AWAY:
        return True
    if target.levels:
        return False
    parts = (outcome[column.values == code] for code in range(len(column.levels)))
    ranges = np.array(sorted((part.min(), part.max()) for part in parts if len(part)))
    return bool((ranges[1:, 0] > ranges[:-1, 1]).all())


def _not_repeating(sample: Dataset, columns: list[Column]) -> list[Column]:
    """Without any that has a level which the columns before it determine."""

    def matrix(column: Column) -> Floats:
        if column.role != "category":
            return (column.values[:, None] - column.summary.mean) / (column.summary.sd() or 1)
        return np.asarray(column.values[:, None] == np.arange(1, len(column.levels)), dtype=float)

    basis = np.linalg.qr(np.hstack([np.ones((len(sample), 1)), *map(matrix, sample.features)]))[0]
    kept = []
    for column in columns:
        own = matrix(column)
        added, triangle = np.linalg.qr(own - basis @ (basis.T @ own))
        if np.abs(np.diag(triangle)).min() > 1e-6:
            basis = np.hstack([basis, added])
            kept.append(column)
    return kept


def _has_a_finite_fit(sample: Dataset) -> bool:
    try:
        return not explain(sample, Model("logistic", pools_small_levels=True), Scaling()).form.penalised
    except InputError:
        return False
