"""Does scaling change how well a model predicts?"""

import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.notes import Note, require_choice
from samescale.numerics.intervals import Difference
from samescale.parallel import in_parallel
from samescale.preparing.dataset import Dataset
from samescale.preparing.models.budgets import grid_size
from samescale.preparing.models.design import build_design
from samescale.preparing.models.neighbour_scores import USUAL_K, neighbour_scores
from samescale.preparing.models.scoring import FEWEST_FOR_THREADS, Scoring, make_scoring
from samescale.preparing.rows.sampling import random_columns
from samescale.questions.models.kinds import KINDS, FittedKind, ModelKind, Task
from samescale.reuse import Run, directly
from samescale.scaling.treatment import RAW, ScalerChoice, choice_name

UNSCALED = "none"
# A change this small, even if detectable, is no reason to do anything.
NEGLIGIBLE = 0.002


@dataclass(frozen=True, eq=False)
class ModelRow:
    """One model under each scaler. A scaler has `scores` only if every split's fit converged."""

    kind: ModelKind
    scoring: Scoring
    scores: Mapping[str, Floats]
    failures: Mapping[str, int]
    changes: Mapping[str, Difference]
    beats: frozenset[tuple[str, str]]  # (better, worse) among the scalers

    @property
    def helped_by(self) -> list[str]:
        """The scalers with a detectable gain that is not negligible; or all that converge, if unscaled does not."""
        if UNSCALED in self.failures:
            return list(self.scores)
        return [
            name
            for name, difference in self.changes.items()
            if difference.verdict == "higher" and difference.size > NEGLIGIBLE
        ]

    @property
    def hurt_by(self) -> list[str]:
        """The scalers with a detectable loss that is not negligible, or that fail where unscaled converges."""
        lower = [
            name
            for name, difference in self.changes.items()
            if difference.verdict == "lower" and difference.size < -NEGLIGIBLE
        ]
        return lower + (list(self.failures) if UNSCALED in self.scores else [])

    def beats_guessing(self, scaler: str) -> bool:
        """Unscaled, or under this scaler."""
        best = max((self.scores[name].mean() for name in (UNSCALED, scaler) if name in self.scores), default=-math.inf)
        return bool(best > max(self.scoring.guess, 0) + NEGLIGIBLE)

    def detectably_beats_guessing(self) -> bool:
        return any(self.scoring.compare(self.scoring.guesses, own).verdict == "higher" for own in self.scores.values())

    @property
    def winner(self) -> str | None:
        """The scaler that detectably beats each of the others."""
        scalers = [name for name in self.scores if name != UNSCALED]
        best = (name for name in scalers if all((name, other) in self.beats for other in scalers if other != name))
        return next(best, None) if len(scalers) > 1 else None


@dataclass(frozen=True, eq=False)
class ModelComparison:
    """`table` has a row for each model and scaler.

    "low" and "high" bound the 95% interval of "score"; "change" is from unscaled, with "change_low" and
    "change_high". Where "converged" is false, they are NaN.
    """

    table: pd.DataFrame
    metric: str
    guess: float
    notes: tuple[Note, ...]


@dataclass(frozen=True, eq=False)
class ModelGrid(ModelComparison):
    """A row for each model scored so far. `scalers` starts with the unscaled side."""

    rows: tuple[ModelRow, ...]
    scalers: tuple[str, ...]
    scoring: Scoring


def grid_scoring(dataset: Dataset, run: Run = directly) -> Scoring:
    """For all the models but k-NN, which is quick enough for the rows and splits that the other pages use."""
    size = grid_size(dataset)
    metric = run(make_scoring, dataset).metric
    return make_scoring(dataset, repeats=5 if size.heavy else 10, most_rows=size.rows, metric=metric)


def fill_grid(
    dataset: Dataset, scalers: Sequence[ScalerChoice], models: Sequence[str] = tuple(KINDS), run: Run = directly
) -> Iterator[ModelGrid]:
    """The grid so far, after each model."""
    for name in models or [""]:
        require_choice(name, KINDS, "model")
    weighted = replace(dataset.plan.scaling, weights=dataset.plan.with_pairs_halved({}))
    scalings = {UNSCALED: RAW} | {choice_name(own): weighted.using(own) for own in scalers if own != UNSCALED}
    size = grid_size(dataset)
    kept = random_columns(dataset, size.kept)
    notes = list(dataset.notes)
    if size.kept < size.columns:
        sample = f"{size.kept:,} of the {size.columns:,} columns"
        message = f"To finish within a minute, the models other than k-NN use a seeded sample of {sample}."
        notes.append(Note("columns-sampled", message, "Choose fewer features to decide which.", "warning"))
    scoring = run(grid_scoring, dataset, run)
    prepared = {}
    notes = [*notes, *scoring.notes]
    for name, scaling in scalings.items():
        scaling.require_columns(dataset.frame.columns)
        design = build_design(dataset, scaling, "distance", scoring.rows).only(kept)
        prepared[name] = [design.prepared(train, test) for train, test in scoring.folds]  # shared by every model
        notes += design.notes
    rows: list[ModelRow] = []
    for name in models:
        if isinstance(kind := KINDS[name], FittedKind):
            rows.append(_score_model(kind, prepared, scoring, size.heavy))
        else:
            shared = run(make_scoring, dataset)
            scores = {key: run(neighbour_scores, dataset, shared, USUAL_K, own) for key, own in scalings.items()}
            rows.append(_compared(kind, shared, scores, {}))
        yield ModelGrid(
            _table(rows, list(scalings)),
            scoring.metric,
            scoring.guess,
            tuple(dict.fromkeys(notes)),
            tuple(rows),
            tuple(scalings),
            scoring,
        )


def _score_model(
    kind: FittedKind, prepared: Mapping[str, list[tuple[Floats, Floats]]], scoring: Scoring, heavy: bool
) -> ModelRow:
    scores = {}
    failures = {}
    outcomes = [scoring.outcome[train] for train, _ in scoring.folds]

    def predict(sides: tuple[Floats, Floats], outcome: Floats) -> Floats | None:
        return _predict(kind, *sides, outcome, scoring, heavy)

    threaded = kind.in_threads and len(scoring.rows) >= FEWEST_FOR_THREADS
    for scaler, sides in prepared.items():
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # convergence is checked, and reported in the result
            found = in_parallel(predict, sides, outcomes) if threaded else list(map(predict, sides, outcomes))
        if failed := sum(predictions is None for predictions in found):
            failures[scaler] = failed
        else:
            scores[scaler] = scoring.score_all([predictions for predictions in found if predictions is not None])
    return _compared(kind, scoring, scores, failures)


def _compared(kind: ModelKind, scoring: Scoring, scores: Mapping[str, Floats], failures: Mapping[str, int]) -> ModelRow:
    """Each scaler against unscaled, and against one another."""
    scaled = [name for name in scores if name != UNSCALED]
    changes = {name: scoring.compare(scores[UNSCALED], scores[name]) for name in scaled if UNSCALED in scores}
    differences = {
        (better, worse): scoring.compare(scores[worse], scores[better]) for better, worse in permutations(scaled, 2)
    }
    beats = frozenset(
        pair
        for pair, difference in differences.items()
        if difference.verdict == "higher" and difference.size > NEGLIGIBLE
    )
    return ModelRow(kind, scoring, scores, failures, changes, beats)


def _predict(
    kind: FittedKind, training: Floats, testing: Floats, outcome: Floats, scoring: Scoring, heavy: bool
) -> Floats | None:
    """None if the fit fails. A quantity is standardised for every model, so that only the features' scale varies."""
    from sklearn import config_context

    classes = len(np.unique(outcome)) if scoring.classes else 0
    task = Task(classes, scoring.metric == "balanced accuracy", len(training), training.shape[1], heavy, scoring.seed)
    centre, spread = (0.0, 1.0) if classes else (outcome.mean(), outcome.std())
    if kind.group == "penalty":
        # The intercept is free, so centring changes no answer; but far from 0 the solvers crawl.
        middle = training.mean(axis=0)
        training, testing = training - middle, testing - middle
    answers = outcome.astype(int) if classes else (outcome - centre) / spread
    with np.errstate(all="ignore"), config_context(skip_parameter_validation=True):
        try:
            model = kind.make(task).fit(training, answers)
            predictions = np.asarray(model.predict(testing) * spread + centre)
        except (ValueError, np.linalg.LinAlgError):  # an overflow, or a class too rare to tune on
            return None
        return predictions if np.isfinite(predictions).all() and kind.converged(model, training, answers) else None


def _table(rows: Sequence[ModelRow], scalers: Sequence[str]) -> pd.DataFrame:
    cells = []
    for row in rows:
        for scaler in scalers:
            level = row.scoring.level(row.scores[scaler]) if scaler in row.scores else None
            change = row.changes.get(scaler, Difference(0, 0, 0, 0) if level and scaler == UNSCALED else None)
            figures = [
                (difference.size, difference.low, difference.high) if difference else (math.nan,) * 3
                for difference in (level, change)
            ]
            cells.append((row.kind.name, scaler, *figures[0], *figures[1], scaler in row.scores, row.kind.group))
    columns = ["model", "scaler", "score", "low", "high", "change", "change_low", "change_high", "converged", "group"]
    return pd.DataFrame(cells, columns=columns)
