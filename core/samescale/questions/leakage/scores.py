"""Does fitting a step on the test rows flatter the score?"""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Positions
from samescale.notes import InputError, Note, require_choice
from samescale.numerics.intervals import Difference
from samescale.numerics.predictors import PREDICTORS
from samescale.preparing.columns import group_codes
from samescale.preparing.dataset import Dataset
from samescale.preparing.models.budgets import affordable_rows
from samescale.preparing.models.design import Design, build_design
from samescale.preparing.models.scoring import Scoring, make_scoring
from samescale.questions.leakage.pipeline import FittedOn, score_steps, with_noise
from samescale.reuse import Run, directly
from samescale.scaling.treatment import Scaling

MOST_NOISE = 10_000
_MOST_CODED = 5


@dataclass(frozen=True, eq=False)
class LeakScores:
    """Honest against leaky for one setting of the steps, split by split."""

    steps: FittedOn
    model: str
    columns: int
    noise: int
    honest: Floats
    leaky: Floats
    difference: Difference
    guess: float
    scoring: Scoring
    notes: tuple[Note, ...]
    coded: tuple[str, ...]


def default_keep(features: int, noise: int) -> int:
    return min(math.ceil((features + noise) / 2), 25)


def require_settings(model: str, noise: int, keep: int) -> None:
    require_choice(model, PREDICTORS, "model")
    if not 0 <= noise <= MOST_NOISE or keep < 1:
        message = f"{noise:,} noise columns and {keep:,} to keep were asked for."
        raise InputError.of("bad-selection", message, f"Add up to {MOST_NOISE:,}, and keep at least 1.")


def score_leak(
    dataset: Dataset, steps: FittedOn, scaling: Scaling, model: str = "knn", noise: int = 0, run: Run = directly
) -> LeakScores:
    """Score these steps and their honest counterparts on the same splits."""
    require_settings(model, noise, steps.keep)
    noise = 0 if steps.selection == "off" else noise
    scoring = run(make_scoring, dataset, most_rows=affordable_rows(dataset.width + noise))
    coded = run(categories_to_code, dataset) if steps.coding != "off" else []
    codes = run(_codes, dataset, scoring, coded) if coded else None
    design = run(_noisy_design, dataset, scoring, scaling, noise, coded)
    honest = run(score_steps, design, scoring, steps.honest, model, codes)
    leaky = honest if steps == steps.honest else run(score_steps, design, scoring, steps, model, codes)
    notes = (*dataset.notes, *design.notes, *scoring.notes, *_idle_step_notes(design, steps))
    difference = scoring.compare(honest, leaky)
    return LeakScores(
        steps, model, len(design.terms), noise, honest, leaky, difference, scoring.guess, scoring, notes, tuple(coded)
    )


def _noisy_design(dataset: Dataset, scoring: Scoring, scaling: Scaling, noise: int, coded: list[str]) -> Design:
    others = replace(dataset, features=tuple(column for column in dataset.features if column.name not in coded))
    return with_noise(build_design(others, scaling, "distance", scoring.rows), noise, scaling, scoring.seed)


def _idle_step_notes(design: Design, steps: FittedOn) -> list[Note]:
    notes = []
    if steps.fill == "all" and not np.isnan(design.matrix).any():
        notes.append(Note("nothing-to-fill", "No feature has a gap in these rows, so filling cannot leak."))
    if steps.selection == "all" and steps.keep >= len(design.terms):
        message = "Selection keeps every column, so it cannot leak."
        notes.append(Note("nothing-to-select", message, "Keep fewer, or add noise columns."))
    return notes


def groups_in_use(dataset: Dataset, name: str) -> Positions:
    """Of the rows that have one. Repeats that were dropped are not among them."""
    codes = group_codes(dataset.frame[name])[dataset.positions]
    return codes[codes >= 0]


def repeating(dataset: Dataset, *roles: str) -> dict[str, int]:
    """Columns of these roles in which values repeat, with their numbers of levels, most first."""
    names = [name for name in dataset.plan.columns_with(*roles) if name != dataset.plan.target]
    codes = {name: groups_in_use(dataset, name) for name in names}
    levels = {name: len(np.unique(codes[name])) for name in names}
    repeating = [name for name in names if 1 < levels[name] <= 0.9 * len(codes[name])]
    return {name: levels[name] for name in sorted(repeating, key=lambda name: -levels[name])}


def categories_to_code(dataset: Dataset) -> list[str]:
    return list(repeating(dataset, "category", "identifier"))[:_MOST_CODED]


def _codes(dataset: Dataset, scoring: Scoring, names: list[str]) -> Positions:
    return np.column_stack([pd.factorize(dataset.frame[name])[0] for name in names])[dataset.positions[scoring.rows]]
