"""What gives the answer away by itself: a column that is another record of the target, or rows that repeat."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from pandas.api.types import is_object_dtype, is_string_dtype

from samescale.arrays import Floats, Mask, Positions
from samescale.notes import InputError, Note, level_name, quoted
from samescale.preparing.columns import Column, as_column
from samescale.preparing.dataset import Dataset
from samescale.preparing.duplicates import count_duplicates
from samescale.preparing.plan import FEATURE_ROLES, Split
from samescale.preparing.prepare import prepare
from samescale.preparing.scoring import make_scoring
from samescale.reuse import Run, directly

NEAR_PERFECT = 0.97
_MOST_ROWS = 2_000
# A tree is near perfect only on runs of like answers, which give about 0.5 or more. Below this, none is grown.
_LEAST_SMOOTH = 0.15
# Among all the columns with gaps, luck must be this unlikely to have put all of one's values in one class.
_LEAST_CHANCE = 1e-4
# In a class of nearly all the rows, any column is nearly pure. So it must also be filled this many times as often.
_TIMES_AS_OFTEN = 30
_KEEP_OUT = "If it is known only after the outcome, keep it out of the model."


@dataclass(frozen=True)
class Repeats:
    """`count` rows repeat an earlier one. It is chance if shuffling each column gives over a third as many."""

    count: int
    beyond_chance: bool


@dataclass(frozen=True, eq=False)
class Giveaways:
    """Each column's score by itself, and a note for each. A further note says if the search could not be made."""

    scores: Mapping[str, float]
    notes: tuple[Note, ...]


def find_repeats(dataset: Dataset) -> Repeats:
    rows = dataset.frame.iloc[dataset.positions]
    roles = dataset.plan.roles
    count = count_duplicates(rows, roles)
    return Repeats(count, count > 0 and count >= 3 * count_duplicates(rows, roles, shuffled=True))


def find_giveaways(dataset: Dataset, run: Run = directly) -> Giveaways:
    """Among all the columns, features or not: by how they were made, where their gaps are, and their values."""
    found = _by_their_values(dataset, run)
    made = [name for name in dataset.plan.made_from_target if name not in found.scores]
    notes = (_note(dataset, name, f"is calculated from {quoted(dataset.plan.target)}") for name in made)
    return Giveaways({**dict.fromkeys(made, math.nan), **found.scores}, (*notes, *found.notes))


def _by_their_values(dataset: Dataset, run: Run) -> Giveaways:
    # Dropping rows with gaps would hide a telling gap, and a tree could learn any column by heart from duplicates.
    plan = replace(dataset.plan, missing="fill", split=Split())
    everyone = prepare(dataset.store, plan, for_model=True)
    by_gaps = _filled_for_one_class(everyone)
    try:
        if run(find_repeats, dataset).beyond_chance:
            everyone = prepare(dataset.store, replace(plan, drop_duplicates=True), for_model=True)
        by_values = _predicting_alone(everyone)
    except InputError as error:
        message = f"No column could be tried as a giveaway. {error.note.message}"
        return Giveaways(by_gaps.scores, (*by_gaps.notes, Note("giveaways-not-checked", message, severity="warning")))
    unsaid = [note for note in by_values.notes if note.column not in by_gaps.scores]
    return Giveaways({**by_gaps.scores, **by_values.scores}, (*by_gaps.notes, *unsaid))


def _note(dataset: Dataset, name: str, finding: str) -> Note:
    ending = "." if name in dataset.plan.features else ", though it is not now a feature."
    return Note("giveaway", f"{quoted(name)} {finding}{ending}", _KEEP_OUT, "warning", name)


def _predicting_alone(dataset: Dataset) -> Giveaways:
    """By the held-out score of a tree or, for a quantity, of a line if that does better."""
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    classes = bool(dataset.require_target().levels)
    scoring = make_scoring(dataset, repeats=3, most_rows=_MOST_ROWS, metric="balanced accuracy" if classes else "R²")
    tree = (DecisionTreeClassifier if classes else DecisionTreeRegressor)(
        max_leaf_nodes=40, min_samples_leaf=3, random_state=0
    )
    rows = dataset.frame.iloc[dataset.positions[scoring.rows]]
    answers = np.equal.outer(np.unique(scoring.outcome), scoring.outcome) * 1.0 if classes else scoring.outcome[None]
    scores = {}
    notes = []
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
            return np.asarray(tree.fit(ranks[train], scoring.outcome[train]).predict(ranks[test]))

        def by_line(train: Positions, test: Positions, line: Floats = line) -> Floats:
            terms = np.column_stack([np.ones(len(line)), line])
            return np.asarray(terms[test] @ np.linalg.lstsq(terms[train], scoring.outcome[train])[0])

        of_tree = scoring.scores(by_tree).mean() if _smoothness(answers, ranks.ravel()) >= _LEAST_SMOOTH else 0
        best = float(max(of_tree, 0 if classes else scoring.scores(by_line).mean()))
        if best >= NEAR_PERFECT:
            scores[name] = best
            score = f"held-out {scoring.metric} {math.floor(best * 1000 + 1e-6) / 1000:g}"
            notes.append(
                _note(dataset, name, f"alone predicts {quoted(dataset.plan.target)} almost perfectly ({score})")
            )
    return Giveaways(scores, tuple(notes))


def _smoothness(answers: Floats, ranks: Positions) -> float:
    """How alike the answers of rows that are next in rank are: 0 by chance, and 1 at most. Each class has a line."""
    steps = np.diff(answers[:, np.argsort(ranks, kind="stable")])
    return float(1 - np.mean((steps**2).mean(axis=1) / (2 * answers.var(axis=1))))


def _filled_for_one_class(dataset: Dataset) -> Giveaways:
    """Of any role, such as a date of cancellation. The score is the balanced accuracy of its being filled."""
    target = dataset.require_target()
    if not target.levels:
        return Giveaways({}, ())
    filled_rows = {name: _is_filled(dataset.frame[name])[dataset.positions] for name in dataset.plan.roles}
    gappy = {name: filled for name, filled in filled_rows.items() if filled.any() and not filled.all()}
    scores = {}
    notes = []
    for name, filled in gappy.items():
        # With three classes, a date of leaving is filled for two of them and blank for only one.
        for state, rows in (("filled", filled), ("blank", ~filled)):
            if found := _in_one_class(target, rows, _LEAST_CHANCE / len(gappy)):
                scores[name], where = found
                notes.append(_note(dataset, name, f"is {state} {where}"))
                break
    return Giveaways(scores, tuple(notes))


def _in_one_class(target: Column, rows: Mask, least_chance: float) -> tuple[float, str] | None:
    """If these rows are all but confined to one class, the balanced accuracy of that rule and its wording."""
    from scipy.stats import hypergeom

    counts = np.bincount(target.values[rows].astype(int))
    code = int(counts.argmax())
    inside = int(counts[code])
    outside = int(counts.sum()) - inside
    members = int(np.count_nonzero(target.values == code))
    others = len(rows) - members
    pure = inside >= NEAR_PERFECT * (inside + outside) and inside / members >= _TIMES_AS_OFTEN * outside / others
    if not pure or hypergeom.sf(inside - 1, len(rows), members, inside + outside) >= least_chance:
        return None
    where = f"{'almost ' if outside else ''}only where {quoted(target.name)} is {level_name(target.levels[code])}"
    counted_rows = f"{inside:,} of those {members:,} rows, and {outside:,} of the other {others:,}"
    return (inside / members + 1 - outside / others) / 2, f"{where} ({counted_rows})"


def _is_filled(values: pd.Series) -> Mask:
    filled = values.notna()
    if is_string_dtype(values) or is_object_dtype(values):
        filled &= values.astype("str").str.strip() != ""
    return filled.to_numpy(dtype=bool)
