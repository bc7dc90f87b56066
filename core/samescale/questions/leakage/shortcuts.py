"""Each shortcut as a paired experiment: the same test rows, scored honestly and with the shortcut taken."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Positions
from samescale.equation.held_out import HeldOut, Trial
from samescale.notes import InputError, quoted
from samescale.numerics.intervals import Difference
from samescale.numerics.predictors import PREDICTORS_THAT_LEAN_ON_TWINS
from samescale.preparing.columns import ColumnStore
from samescale.preparing.dataset import Dataset
from samescale.preparing.leaks.repeats import find_repeats
from samescale.preparing.models.design import build_design
from samescale.preparing.models.scoring import Scoring, make_scoring
from samescale.preparing.plan import Split
from samescale.preparing.rows.duplicates import row_keys
from samescale.preparing.rows.time_order import part_of_a_time
from samescale.questions.leakage.pipeline import FittedOn
from samescale.questions.leakage.scores import categories_to_code, default_keep, groups_in_use, repeating, score_leak
from samescale.reuse import Run
from samescale.scaling.treatment import Scaling

# A category with fewer levels than this is a description, such as a region, and not a set of customers.
FEWEST_GROUPS = 20
_TURNS = 4
_DUPLICATES = "\0duplicates"


@dataclass(frozen=True)
class AuditSetup:
    """`date` and `groups` name columns; without them the likeliest are used.

    With a `trial`, the model is that equation, and otherwise the one that `model` names.
    """

    scaling: Scaling
    model: str = "knn"
    noise: int = 0
    keep: int | None = None
    date: str | None = None
    groups: str | None = None
    trial: Trial | None = None


@dataclass(frozen=True, eq=False)
class TestedShortcut:
    difference: Difference
    scoring: Scoring
    columns: tuple[str, ...] = ()


Check = Callable[[Dataset, AuditSetup, Run], TestedShortcut]


def _not_applicable(because: str) -> InputError:
    return InputError.of("not-applicable", because)


def _steps(dataset: Dataset, setup: AuditSetup, run: Run, steps: FittedOn) -> TestedShortcut:
    result = run(score_leak, dataset, steps, setup.scaling, setup.model, setup.noise, run)
    return TestedShortcut(result.difference, result.scoring, result.coded)


def _scaler(rows: FittedOn) -> Check:
    def check(dataset: Dataset, setup: AuditSetup, run: Run) -> TestedShortcut:
        methods = [dataset.treatment(column, setup.scaling).method for column in dataset.features]
        if not any(method.changes_values and not method.row_wise for method in methods):
            raise _not_applicable("no feature has a scaler that is fitted")
        return _steps(dataset, setup, run, rows)

    return check


def _fill(dataset: Dataset, setup: AuditSetup, run: Run) -> TestedShortcut:
    if not any(column.summary.missing for column in dataset.features):
        raise _not_applicable("no feature has a gap to fill")
    return _steps(dataset, setup, run, FittedOn(fill="all"))


def _selection(dataset: Dataset, setup: AuditSetup, run: Run) -> TestedShortcut:
    keep = setup.keep or default_keep(dataset.width, setup.noise)
    if keep >= dataset.width + setup.noise:
        raise _not_applicable("there are too few features to select among")
    return _steps(dataset, setup, run, FittedOn(selection="all", keep=keep))


def _target_encoding(dataset: Dataset, setup: AuditSetup, run: Run) -> TestedShortcut:
    if not run(categories_to_code, dataset):
        raise _not_applicable("the table has no category to encode")
    return _steps(dataset, setup, run, FittedOn(coding="all"))


def _predictor(dataset: Dataset, setup: AuditSetup, scoring: Scoring) -> Callable[[Positions, Positions], Floats]:
    if trial := setup.trial:
        return lambda train, test: trial.trained(scoring.rows[train]).predict(scoring.rows[test])
    design = build_design(dataset, setup.scaling, "distance", scoring.rows)

    def predict(train: Positions, test: Positions) -> Floats:
        training, testing = design.prepared(train, test)
        return PREDICTORS_THAT_LEAN_ON_TWINS[setup.model](training, scoring.outcome[train], testing, scoring.metric)

    return predict


def _against_shuffling(dataset: Dataset, setup: AuditSetup, split: Split) -> TestedShortcut:
    """Score a careful split's test rows again as a shuffled split would meet them.

    A quarter of them at a time is predicted from rows drawn from all the rest, their own companions included.
    As many are drawn as the careful split trains on, or more data alone would pass for a leak.
    """
    scoring = setup.trial.scoring(dataset, split) if setup.trial else make_scoring(dataset, split=split)
    careful = _predictor(dataset, setup, scoring)
    draw = np.random.default_rng(scoring.seed)

    def shuffled(train: Positions, test: Positions) -> Floats:
        predictions = np.empty(len(test))
        for turn in np.array_split(draw.permutation(len(test)), min(_TURNS, len(test))):
            rest = np.setdiff1d(np.arange(len(scoring.rows)), test[turn])
            predictions[turn] = careful(draw.choice(rest, len(train), replace=False), test[turn])
        return predictions

    return TestedShortcut(
        scoring.compare(scoring.scores(careful), scoring.scores(shuffled)), scoring, (str(split.column),)
    )


def _duplicates(dataset: Dataset, setup: AuditSetup, run: Run) -> TestedShortcut:
    """The careful split keeps all the copies of a row on one side."""
    repeats = run(find_repeats, dataset)
    if not repeats.count:
        raise _not_applicable("no row in use repeats another")
    if not repeats.beyond_chance:
        raise _not_applicable("the columns have so few values that rows repeat by chance")
    keys = row_keys(dataset.frame, dataset.plan.roles)
    keyed = replace(dataset, store=ColumnStore(dataset.frame.assign(**{_DUPLICATES: keys})))
    return replace(
        _against_shuffling(keyed, setup, Split("group", _DUPLICATES, dataset.plan.split.test_share)), columns=()
    )


def likeliest_date(dataset: Dataset) -> str | None:
    split = dataset.plan.split
    return split.column if split.kind == "time" else next(iter(dataset.plan.columns_with("date")), None)


def likeliest_groups(dataset: Dataset) -> str | None:
    """The split's own column; or else an identifier that repeats, or a category with many levels."""
    if dataset.plan.split.kind == "group":
        return dataset.plan.split.column
    categories = [
        name
        for name, levels in repeating(dataset, "category").items()
        if levels >= FEWEST_GROUPS and not part_of_a_time(name)
    ]
    return next(iter([*repeating(dataset, "identifier"), *categories]), None)


def _time(dataset: Dataset, setup: AuditSetup, run: Run) -> TestedShortcut:
    if (date := setup.date or likeliest_date(dataset)) is None:
        raise _not_applicable("the table has no date")
    split = dataset.plan.split
    return _against_shuffling(
        dataset, setup, split if (split.kind, split.column) == ("time", date) else Split("time", date)
    )


def _group(dataset: Dataset, setup: AuditSetup, run: Run) -> TestedShortcut:
    if (groups := setup.groups or likeliest_groups(dataset)) is None:
        raise _not_applicable("no column is chosen to group the rows, as a store or customer number would")
    if pd.Index(groups_in_use(dataset, groups)).is_unique:
        raise _not_applicable(f"no value of {quoted(groups)} repeats")
    return _against_shuffling(dataset, setup, Split("group", groups, dataset.plan.split.test_share))


CHECKS: dict[str, Check] = {
    "scaler": _scaler(FittedOn(scaler="all")),
    "scaler-refit": _scaler(FittedOn(scaler="test")),
    "fill": _fill,
    "selection": _selection,
    "target-encoding": _target_encoding,
    "duplicates": _duplicates,
    "time": _time,
    "group": _group,
}


def _in_the_equation(leak: Literal["scaler", "scaler-refit", "selection"]) -> Check:
    """Its honest score is the one that the Coefficients page gives."""

    def check(dataset: Dataset, setup: AuditSetup, run: Run) -> TestedShortcut:
        if (trial := setup.trial) is None or not isinstance(honest := trial.held_out, HeldOut):
            raise _not_applicable("the equation has too few rows to hold any out")
        scoring, rows = honest.scoring, honest.scoring.rows
        if leak == "selection" and set(trial.chosen_by(rows[scoring.folds[0][0]])) | trial.barred >= set(trial.names):
            raise _not_applicable("the equation has room for every column")
        if leak == "scaler" and trial.is_free_of_scale:
            return TestedShortcut(scoring.compare(honest.scores, honest.scores), scoring)

        def leaky(train: Positions, test: Positions) -> Floats:
            both_sides = rows[np.concatenate([train, test])]
            chosen_on, scaled_on = (both_sides if leak == own else None for own in ("selection", "scaler"))
            trained = trial.trained(rows[train], chosen_on=chosen_on, scaled_on=scaled_on)
            return trained.predict(rows[test], own_ruler=leak == "scaler-refit")

        return TestedShortcut(scoring.compare(honest.scores, scoring.scores(leaky)), scoring)

    return check


# It fills no gap, and codes no category by the answers.
EQUATION_CHECKS: dict[str, Check] = {
    "scaler": _in_the_equation("scaler"),
    "scaler-refit": _in_the_equation("scaler-refit"),
    "selection": _in_the_equation("selection"),
    **{leak: CHECKS[leak] for leak in ("duplicates", "time", "group")},
}
