"""Single columns that predict the target almost perfectly, and so may be another record of it."""

from dataclasses import replace

import numpy as np

from samescale.analyses.columns import as_column
from samescale.analyses.dataset import Dataset, prepare
from samescale.analyses.plan import FEATURE_ROLES
from samescale.analyses.scoring import make_trial
from samescale.notes import InputError
from samescale.scaling.summary import Floats, Positions

NEAR_PERFECT = 0.97
_MOST_ROWS = 2_000


def find_giveaways(dataset: Dataset) -> dict[str, float]:
    """Each such column's held-out score, by a tree or, for a quantity, by a line if that does better."""
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    # A tree could learn any column by heart from duplicates.
    dataset = prepare(dataset.store, replace(dataset.plan, drop_duplicates=True), for_model=True)
    classes = bool(dataset.require_target().levels)
    try:
        trial = make_trial(dataset, repeats=3, most_rows=_MOST_ROWS, metric="balanced accuracy" if classes else "R²")
    except InputError:  # too few different rows to tell
        return {}
    tree = (DecisionTreeClassifier if classes else DecisionTreeRegressor)(
        max_leaf_nodes=40, min_samples_leaf=3, random_state=0
    )
    rows, found = dataset.frame.iloc[dataset.positions[trial.rows]], {}
    for name in dataset.plan.columns_with(*FEATURE_ROLES):
        if name == dataset.plan.target:
            continue
        column = as_column(name, rows[name], dataset.plan.roles[name])
        if not column.summary.range > 0:
            continue
        # Ranks suit any size of value; the gaps share the last one, since a gap can give the target away too.
        ranks = np.unique(column.values, return_inverse=True)[1].reshape(-1, 1)
        line = (column.filled.values - column.summary.mean) / column.summary.range

        def by_tree(train: Positions, test: Positions, ranks: Positions = ranks) -> Floats:
            return np.asarray(tree.fit(ranks[train], trial.outcome[train]).predict(ranks[test]))

        def by_line(train: Positions, test: Positions, line: Floats = line) -> Floats:
            terms = np.column_stack([np.ones(len(line)), line])
            return np.asarray(terms[test] @ np.linalg.lstsq(terms[train], trial.outcome[train])[0])

        best = float(max(trial.scores(by_tree).mean(), 0 if classes else trial.scores(by_line).mean()))
        if best >= NEAR_PERFECT:
            found[name] = best
    return found
