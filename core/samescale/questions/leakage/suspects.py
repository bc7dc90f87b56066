"""Columns that predict the target too well: one alone, or a few together."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from samescale.arrays import Floats, Positions
from samescale.display.numbers import share
from samescale.notes import InputError, Note, level_name, quoted
from samescale.numerics.regression import logistic_slopes
from samescale.numerics.scores import Metric
from samescale.preparing.columns import as_column
from samescale.preparing.dataset import Dataset
from samescale.preparing.defaults import default_outcome, default_positive
from samescale.preparing.guesses.restating import Comparison
from samescale.preparing.guesses.totals import MOST_COLUMNS_FOR_TOTALS
from samescale.preparing.leaks.blanks import compare_blanks
from samescale.preparing.leaks.giveaways import NEAR_PERFECT, Giveaways, plain_giveaways, values_of_one_class
from samescale.preparing.leaks.repeats import find_repeats
from samescale.preparing.models.scoring import make_scoring
from samescale.preparing.plan import FEATURE_ROLES, Split
from samescale.preparing.prepare import prepare
from samescale.reuse import Run, directly

_MOST_ROWS = 2_000
# A tree is near perfect only on runs of like answers, which give about 0.5 or more. Below this, none is grown.
_LEAST_SMOOTH = 0.15
_MOST_TOGETHER = 3
_TOGETHER = {"R²": 0.99, "AUC": 0.995}
# A gap is asked about where a class is this many times as common beside it, and this much more so.
_TIMES_WHERE_BLANK, _MORE_WHERE_BLANK = 3, 0.2
_KNOWN_BEFORE = "If not, keep that out of the model."


def find_giveaways(dataset: Dataset, run: Run = directly) -> Giveaways:
    """Among all the columns, features or not."""
    # Dropping rows with gaps would hide a telling gap, and a tree could learn any column by heart from duplicates.
    plan = replace(dataset.plan, missing="fill", split=Split())
    all_rows = prepare(dataset.store, plan, for_model=True)
    found = plain_giveaways(all_rows)
    try:
        if run(find_repeats, dataset).beyond_chance:
            all_rows = prepare(dataset.store, replace(plan, drop_duplicates=True), for_model=True)
        found += _predicting_alone(all_rows)
    except InputError as error:
        message = f"No column could be tried as a giveaway. {error.note.message}"
        found += Giveaways({}, (Note("giveaways-not-checked", message, severity="warning"),))
    return found + _in_an_identity(all_rows, found)


def _predicting_alone(dataset: Dataset) -> Giveaways:
    """Find the columns that predict the target alone, by the held-out score of a tree or a line."""
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    classes = bool(dataset.require_target().levels)
    scoring = make_scoring(dataset, repeats=3, most_rows=_MOST_ROWS, metric="balanced accuracy" if classes else "R²")
    tree = (DecisionTreeClassifier if classes else DecisionTreeRegressor)(
        max_leaf_nodes=40, min_samples_leaf=3, random_state=0
    )
    rows = dataset.frame.iloc[dataset.positions[scoring.rows]]
    answers = np.equal.outer(np.unique(scoring.outcome), scoring.outcome) * 1.0 if classes else scoring.outcome[None]
    found = Giveaways()
    for name, role in dataset.plan.roles.items():
        # A key that repeats with its class is a matter for the split by group.
        orders_the_rows = role == "date" or (role == "identifier" and rows[name].nunique() > 0.9 * len(rows))
        if name == dataset.plan.target or not (role in FEATURE_ROLES or (classes and orders_the_rows)):
            continue
        column = as_column(name, rows[name] if role in FEATURE_ROLES else _in_order(rows[name]), role)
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
            score = f"held-out {scoring.metric} {math.floor(best * 1000 + 1e-6) / 1000:g}"
            found += Giveaways.of(
                name, best, f"alone predicts {quoted(dataset.plan.target)} almost perfectly ({score})"
            )
    return found


def _in_order(values: pd.Series) -> pd.Series:
    """Dates, numbers or codes as their ranks. Shorter codes come first, so that C9 is before C10."""
    if is_numeric_dtype(values) or values.dtype.kind == "M":
        return values.rank()
    codes = values.astype("str")
    return codes.str.zfill(int(codes.str.len().max())).rank() if codes.count() else values.rank()


def _smoothness(answers: Floats, ranks: Positions) -> float:
    """How alike the answers of rows that are next in rank are: 0 by chance, and 1 at most. Each class has a line."""
    answers = answers / np.ptp(answers)
    steps = np.diff(answers[:, np.argsort(ranks, kind="stable")])
    return float(1 - np.mean((steps**2).mean(axis=1) / (2 * answers.var(axis=1))))


def _in_an_identity(dataset: Dataset, found: Giveaways) -> Giveaways:
    """The columns that add up or multiply to the target, or that it goes into."""
    target = dataset.require_target()
    names = [name for name in dataset.plan.columns_with("quantity") if name not in (target.name, *found.scores)]
    if target.levels or not 2 <= len(names) <= MOST_COLUMNS_FOR_TOTALS:
        return Giveaways()
    with np.errstate(all="ignore"):
        parts, how = Comparison(dataset.frame, [*names, target.name]).giving_away(target.name, names) or ([], "")
    message = f"Arithmetic gives the target away: {quoted(*parts)}, {how}."
    notes = (Note("giveaway", message, "No honest model can use that.", "warning", parts[0]),) if parts else ()
    return Giveaways(dict.fromkeys(parts, math.nan), notes)


def questions_to_ask(dataset: Dataset, giveaways: Giveaways) -> list[Note]:
    """What may be a leak and may be a finding. Only the analyst knows when each value was recorded."""
    target = dataset.require_target()
    questions = []
    if together := _few_that_predict(dataset, giveaways):
        told = (
            f"tell where {quoted(target.name)} is {level_name(default_positive(target))}"
            if target.levels
            else f"predict {quoted(target.name)}"
        )
        message = f"{quoted(*together)} together {told} almost perfectly. Are they known beforehand?"
        questions.append(Note("known-beforehand", message, _KNOWN_BEFORE, "warning"))
    for note in (own for own in values_of_one_class(dataset).notes if own.column not in giveaways.scores):
        questions.append(replace(note, code="known-beforehand", message=f"{note.message} Is that known beforehand?"))
    for blanks in compare_blanks(dataset, default_outcome(target)) if target.levels else ():
        low, high = sorted((blanks.where_blank, blanks.where_filled))
        telling = (
            high - low >= _MORE_WHERE_BLANK
            and max(high / (low or 1e-9), (1 - low) / (1 - high or 1e-9)) >= _TIMES_WHERE_BLANK
        )
        if telling and abs(blanks.z) > 4 and blanks.column not in giveaways.scores:
            message = (
                f"Where {quoted(blanks.column)} is blank, {quoted(target.name)} is "
                f"{level_name(default_positive(target))} for "
                f"{share(blanks.where_blank)}, against {share(blanks.where_filled)}. Was it already blank "
                "before the outcome?"
            )
            questions.append(Note("blank-beforehand", message, _KNOWN_BEFORE, "warning", blanks.column))
    return questions


def _few_that_predict(dataset: Dataset, giveaways: Giveaways) -> list[str]:
    """The two or three quantities with the largest slopes, if they alone are almost perfect on held-out rows."""
    target = dataset.require_target()
    columns = [own for own in dataset.quantities if own.name not in giveaways.scores and own.summary.range]
    if len(columns) < 2:
        return []
    as_one_class = replace(target, values=default_outcome(target), levels=target.levels[:2])
    try:
        metric: Metric = "AUC" if target.levels else "R²"
        scoring = make_scoring(
            replace(dataset, target=as_one_class), repeats=5, most_rows=_MOST_ROWS, split=Split(), metric=metric
        )
    except InputError:
        return []
    if 5 * len(columns) > len(scoring.rows):
        return []
    matrix = np.column_stack(
        [(own.filled.values[scoring.rows] - own.summary.mean) / own.summary.sd() for own in columns]
    )

    def slopes(rows: Positions, places: list[int]) -> Floats:
        own, outcome = matrix[rows][:, places], scoring.outcome[rows]
        if target.levels:
            return np.append(0, logistic_slopes(own, outcome, None, laxity=100).slopes)
        return np.asarray(np.linalg.lstsq(np.column_stack([np.ones(len(own)), own]), outcome)[0])

    def is_near_perfect(places: list[int]) -> bool:
        def predict(train: Positions, test: Positions) -> Floats:
            found = slopes(train, places)
            return np.asarray(found[0] + matrix[test][:, places] @ found[1:])

        return bool(scoring.scores(predict).mean() >= _TOGETHER[metric])

    everything = list(range(len(columns)))
    largest = np.argsort(-np.abs(slopes(np.arange(len(matrix)), everything)[1:])).tolist()
    if not is_near_perfect(largest[:_MOST_TOGETHER]):
        return []
    few = largest[:2] if is_near_perfect(largest[:2]) else largest[:_MOST_TOGETHER]
    return [columns[place].name for place in sorted(few)]
