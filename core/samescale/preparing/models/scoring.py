"""Score models on the same held-out rows, and say whether two scores differ."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from samescale.arrays import Floats, Positions
from samescale.cached import cached_property
from samescale.notes import InputError, Note, counted, quoted
from samescale.numerics.intervals import FEWEST_FOLDS, Difference, corrected_interval
from samescale.numerics.scores import Metric, score
from samescale.parallel import in_parallel
from samescale.preparing.dataset import Dataset
from samescale.preparing.models.budgets import affordable_rows
from samescale.preparing.plan import Split
from samescale.preparing.rows.sampling import overrepresented, stratified_rows
from samescale.preparing.rows.splits import Fold, repeated_splits, splittable_rows, strata

REPEATS = 20
FEWEST_ROWS = 20
FEWEST_IN_CLASS = 5
# With fewer rows, a fit spends its time in Python, where threads take turns.
FEWEST_FOR_THREADS = 800
# With more columns and cells than this, every split is slow, so there are as few as give a verdict.
_WIDE = 200
_MANY_CELLS = 500_000
# Past this ratio of the largest class to the smallest, plain accuracy rewards ignoring the small one.
MOST_IMBALANCE = 1.5


@dataclass(frozen=True, eq=False)
class Scoring:
    """The rows, splits and metric that every contender shares. Folds hold positions within `rows`."""

    rows: Positions
    available: int
    outcome: Floats
    folds: list[Fold]
    metric: Metric
    split: Split
    stratified: bool
    seed: int
    notes: tuple[Note, ...]
    wide: bool
    weights: Floats | None = None

    @property
    def classes(self) -> bool:
        return self.metric != "R²"

    def scores(self, predict: Callable[[Positions, Positions], Floats], *, in_threads: bool = False) -> Floats:
        """One for each fold. `predict` gets the places of its training rows and its test rows.

        It may run `in_threads` only if no fold changes what another sees, as drawing from one generator would.
        """
        from sklearn import config_context

        def unchecked(fold: Fold) -> Floats:
            # The inputs are already checked, and checking them again would take longer than fitting.
            with config_context(assume_finite=True, skip_parameter_validation=True):
                return predict(*fold)

        # Each thread would hold its own copies of a wide matrix.
        if in_threads and len(self.rows) >= FEWEST_FOR_THREADS and not self.wide:
            return self.score_all(in_parallel(unchecked, self.folds))
        return self.score_all(list(map(unchecked, self.folds)))

    def score_all(self, predictions: Sequence[Floats]) -> Floats:
        actual = [self.outcome[test] for _, test in self.folds]
        weights = None if self.weights is None else [self.weights[test] for _, test in self.folds]
        size = float(np.ptp(self.outcome)) or 1.0  # so that squares neither overflow nor vanish
        deviations = (np.concatenate(actual) - np.average(self.outcome, weights=self.weights)) / size
        variance = np.average(deviations**2, weights=np.concatenate(weights) if weights else None)
        return score(
            self.metric, actual, predictions, size * math.sqrt(variance or (self.outcome / size).var()), weights
        )

    @cached_property
    def guesses(self) -> Floats:
        """The scores of always answering the training rows' mean or commonest class."""
        if self.metric == "AUC":
            return np.full(len(self.folds), 0.5)

        def predict(train: Positions, test: Positions) -> Floats:
            seen = self.outcome[train]
            if self.classes:
                return np.full(len(test), np.bincount(seen.astype(int)).argmax())
            return np.full(len(test), np.average(seen, weights=None if self.weights is None else self.weights[train]))

        return self.scores(predict)

    @property
    def guess(self) -> float:
        return float(self.guesses.mean())

    def compare(self, first: Floats, second: Floats) -> Difference:
        """Two contenders' scores, paired by fold."""
        overlap = float(np.mean([len(test) for _, test in self.folds]) / np.mean([len(t) for t, _ in self.folds]))
        # Time folds test separate, successive rows that no earlier fold has seen, so they need no allowance.
        if self.split.kind == "time":
            overlap = 0.0
        # Rounding noise between two equal models is not evidence, however consistent.
        low, high = corrected_interval(np.round(second - first, 9), overlap)
        if self.classes:  # two shares cannot lie further apart than 1
            low, high = np.clip([low, high], -1, 1).tolist()
        return Difference(float(first.mean()), float(second.mean()), low, high)

    def level(self, scores: Floats) -> Difference:
        """The mean score as a difference from 0, with its interval kept to the scores that are possible."""
        difference = self.compare(0 * scores, scores)
        low, high = np.clip([difference.low, difference.high], 0 if self.classes else -np.inf, 1).tolist()
        return Difference(difference.first, difference.second, low, high)


def make_scoring(
    dataset: Dataset,
    *,
    repeats: int = REPEATS,
    most_rows: int | None = None,
    split: Split | None = None,
    metric: Metric | None = None,
) -> Scoring:
    """Choose the rows, folds and metric. A large table is sampled, and unbalanced classes get balanced accuracy."""
    target = dataset.require_target()
    split = split or dataset.plan.split
    seed = dataset.plan.seed
    rows, notes = splittable_rows(dataset, split)
    available = len(rows)
    most_rows = most_rows or affordable_rows(dataset.width)
    if available < FEWEST_ROWS:
        message = f"{counted(available, 'usable row')} are too few to score a model on held-out rows."
        raise InputError.of("too-few-rows", message, f"That takes at least {FEWEST_ROWS}.")
    if available > most_rows:
        all_rows = rows
        rows = stratified_rows(dataset, split, rows, most_rows)
        message = f"Scores use a seeded sample of {most_rows:,} of the {available:,} rows."
        if topped_up := overrepresented(target, all_rows, rows):
            message += f" It has more than their share of the rare {quoted(*topped_up)}, so that they can be scored."
        notes += (Note("sampled", message),)
    if target.levels:
        rows, rare = _without_rare_classes(dataset, rows)
        notes += rare
        sizes = np.unique(target.values[rows], return_counts=True)[1]
        metric = metric or ("accuracy" if sizes.max() <= MOST_IMBALANCE * sizes.min() else "balanced accuracy")
    outcome = target.values[rows]
    metric = metric or "R²"
    wide = dataset.width > _WIDE and len(rows) * dataset.width > _MANY_CELLS
    folds = repeated_splits(dataset, split, rows, FEWEST_FOLDS if wide else repeats, seed)
    if split.folds_after_cut and len(folds) < FEWEST_FOLDS:
        split = replace(split, folds_after_cut=False)
        folds = repeated_splits(dataset, split, rows, repeats, seed)
        message = "The test rows span too few periods for a verdict, so these scores roll through all the rows."
        notes += (Note("folds-before-cut", message, "To score only the test rows, start them earlier.", "warning"),)
    folds = [fold for fold in folds if _scorable(metric, *(outcome[side] for side in fold))]
    if not folds:
        message = f"No {split.kind} split leaves enough different values of {quoted(target.name)} on both sides."
        raise InputError.of("no-folds", message, "Split another way, or hold out more rows.", target.name)
    stratified = strata(dataset, split, rows) is not None
    weights = dataset.weights_of(rows)
    return Scoring(rows, available, outcome, folds, metric, split, stratified, seed, notes, wide, weights)


def _scorable(metric: Metric, training: Floats, testing: Floats) -> bool:
    return bool(np.ptp(training) > 0 and (np.ptp(testing) > 0 or metric != "AUC"))


def _without_rare_classes(dataset: Dataset, rows: Positions) -> tuple[Positions, tuple[Note, ...]]:
    """A class of a few rows cannot be on both sides of every split."""
    target = dataset.require_target()
    classes = target.values[rows].astype(int)
    sizes = np.bincount(classes)
    rare = [target.levels[code] for code in np.flatnonzero((sizes > 0) & (sizes < FEWEST_IN_CLASS))]
    if np.count_nonzero(sizes >= FEWEST_IN_CLASS) < 2:
        message = f"The target {quoted(target.name)} lacks two classes with {FEWEST_IN_CLASS} rows or more each."
        raise InputError.of("one-class", message, "Choose another target.", target.name)
    message = f"Left out of the scores for having under {FEWEST_IN_CLASS} rows: the class {quoted(*rare)}."
    notes = (Note("rare-classes", message, column=target.name),) if rare else ()
    return rows[sizes[classes] >= FEWEST_IN_CLASS], notes
