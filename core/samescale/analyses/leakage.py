"""Does fitting a step on the test rows flatter the score?"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from samescale.analyses.dataset import Dataset, prepare
from samescale.analyses.design import Design, build_design
from samescale.analyses.leaky_steps import Steps, score_steps, with_noise
from samescale.analyses.plan import Missing, Split, SplitKind, make_plan, with_text_names
from samescale.analyses.predictors import PREDICTORS
from samescale.analyses.reuse import Run, directly
from samescale.analyses.scoring import Gap, Trial, affordable_rows, make_trial
from samescale.notes import InputError, Note, require_choice
from samescale.reading.roles import Role
from samescale.scaling.summary import Floats
from samescale.scaling.treatment import ScalerChoice, Scaling

MOST_NOISE = 10_000
VERDICTS = {
    "higher": "inflates the score",
    "lower": "lowers it",
    "none": "no detectable effect",
    "undecided": "too few folds for a verdict",
}


@dataclass(frozen=True, eq=False)
class Leakage:
    """`table` has a row for each leak. "gap" is leaky less honest; "low" and "high" are its 95% interval."""

    table: pd.DataFrame
    metric: str
    guess: float
    notes: tuple[Note, ...]


@dataclass(frozen=True, eq=False)
class LeakScores:
    """Honest against leaky for one setting of the steps, split by split."""

    steps: Steps
    model: str
    columns: int
    noise: int
    honest: Floats
    leaky: Floats
    gap: Gap
    guess: float
    trial: Trial
    notes: tuple[Note, ...]


def measure_leakage(
    frame: pd.DataFrame,
    target: str,
    features: Sequence[str] | None = None,
    leaks: Sequence[str] = ("scaler",),
    seed: int = 0,
    *,
    scaler: ScalerChoice = "standard",
    model: str = "knn",
    split: SplitKind = "random",
    split_by: str | None = None,
    test_share: float = 0.2,
    noise: int = 0,
    keep: int | None = None,
    roles: Mapping[str, Role] | None = None,
    missing: Missing = "fill",
) -> Leakage:
    """Score a model honestly and with each leak, on the same repeated splits.

    The leaks are "scaler", "scaler-refit", "fill" and "selection". Selection keeps the best `keep` of
    the features and `noise` added random columns.
    """
    frame = with_text_names(frame)
    require_choice(missing, ("fill", "drop"), "missing-value policy")
    plan = make_plan(
        frame,
        features=features,
        target=target,
        roles=roles,
        missing=missing,
        scaling=Scaling(scaler),
        split=Split(split, split_by, test_share),
        seed=seed,
    )
    dataset = prepare(frame, plan, for_model=True)
    keep = keep or default_keep(len(dataset.features), noise)
    known = {
        "scaler": Steps(scaler="all"),
        "scaler-refit": Steps(scaler="test"),
        "fill": Steps(fill="all"),
        "selection": Steps(selection="all", keep=keep),
    }
    results = {}
    for leak in [leaks] if isinstance(leaks, str) else leaks:
        require_choice(leak, known, "leak")
        results[leak] = score_leak(dataset, known[leak], plan.scaling, model, noise)
    if not results:
        raise InputError.of("no-leaks", "No leak is named.", "Name at least one.")
    rows = [
        (r.gap.first, r.gap.second, r.gap.size, r.gap.low, r.gap.high, VERDICTS[r.gap.verdict])
        for r in results.values()
    ]
    table = pd.DataFrame(
        rows,
        index=pd.Index(results, name="leak"),
        columns=["honest", "leaky", "gap", "low", "high", "verdict"],
    )
    first = next(iter(results.values()))
    return Leakage(
        table,
        first.trial.metric,
        first.guess,
        tuple(dict.fromkeys(n for r in results.values() for n in r.notes)),
    )


def default_keep(features: int, noise: int) -> int:
    return min(math.ceil((features + noise) / 2), 25)


def score_leak(
    dataset: Dataset, steps: Steps, scaling: Scaling, model: str = "knn", noise: int = 0, run: Run = directly
) -> LeakScores:
    require_choice(model, PREDICTORS, "model")
    if not 0 <= noise <= MOST_NOISE or steps.keep < 1:
        message = f"{noise:,} noise columns and {steps.keep:,} to keep were asked for."
        raise InputError.of("bad-selection", message, f"Add up to {MOST_NOISE:,}, and keep at least 1.")
    noise = 0 if steps.selection == "off" else noise
    trial = run(make_trial, dataset, most_rows=affordable_rows(len(dataset.features) + noise))
    design = run(_noisy_design, dataset, trial, scaling, noise)
    honest = run(score_steps, design, trial, steps.honest, model)
    leaky = honest if steps == steps.honest else run(score_steps, design, trial, steps, model)
    notes = (*dataset.notes, *design.notes, *trial.notes, *_idle_step_notes(design, steps))
    gap = trial.compare(honest, leaky)
    return LeakScores(steps, model, len(design.terms), noise, honest, leaky, gap, trial.guess, trial, notes)


def _noisy_design(dataset: Dataset, trial: Trial, scaling: Scaling, noise: int) -> Design:
    return with_noise(build_design(dataset, scaling, "distance", trial.rows), noise, scaling, trial.seed)


def _idle_step_notes(design: Design, steps: Steps) -> list[Note]:
    notes = []
    if steps.fill == "all" and not np.isnan(design.matrix).any():
        notes.append(Note("nothing-to-fill", "No feature has a gap in these rows, so filling cannot leak."))
    if steps.selection == "all" and steps.keep >= len(design.terms):
        message = "Selection keeps every column, so it cannot leak."
        notes.append(Note("nothing-to-select", message, "Keep fewer, or add noise columns."))
    return notes
