"""Is a batch still like the rows that the recipe was fitted on?

A fixed threshold cries wolf on a small batch, and a test alone does so on a large one. So an alarm takes a
difference that chance at these two sizes would rarely give, allowing for the number of columns, and that is also
large enough to matter.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import kolmogorov

from samescale.notes import InputError, Note, counted, quoted
from samescale.reading.roles import name_words
from samescale.recipe.batch import match_columns, original_values
from samescale.recipe.fitting import counts_at
from samescale.recipe.parts import Contents, Ingredient, Reference
from samescale.scaling.fitting import fit_column
from samescale.scaling.summary import Floats, Summary

FALSE_ALARMS = 0.04
# The smallest differences that matter: in the share of values below any point, outside the range, and missing.
SHIFT, OUTSIDE, GAPS = 0.10, 0.02, 0.05
SMALL_BATCH = 30
_TESTS_PER_COLUMN = 3
_POWERS_OF_TEN = [10.0**power for power in (1, 2, 3, 4, 6, 9)]
# Pounds, inches, feet, square feet, ounces and pounds against metric; then weeks, months, days and hours.
_FACTORS = [*_POWERS_OF_TEN, 2.20462, 2.54, 3.28084, 10.7639, 28.3495, 453.592, 7, 12, 24, 60]
# Miles to kilometres is near enough to a real rise that the name must suggest it too.
_MILES, _NAMES_DISTANCE = 1.609344, {"mile", "miles", "mileage", "km", "distance", "speed", "mph"}
_NAMES_TEMPERATURE = {"temp", "temperature", "t", "c", "f"}
_RETRAIN = "Retrain and validate again on recent rows. Do not just refit the scaler."


@dataclass(frozen=True, eq=False)
class Drift:
    """`table` has a row for each column, in original units. Its "verdict" is one of "steady", "shifted",
    "out of range", "more gaps" and "units changed"; for the last, the batch is about "factor" times as large."""

    table: pd.DataFrame
    drifted: bool
    rows: int
    notes: tuple[Note, ...]
    _batch: Mapping[str, Summary]


def check_contents(contents: Contents, frame: pd.DataFrame) -> Drift:
    places = match_columns([column.name for column in contents.columns], frame)
    if frame.empty:
        raise InputError.of("no-rows", "The batch has no rows.", "Use a batch with at least one.")
    batch = {c.name: Summary(original_values(c, frame.iloc[:, places[c.name]])) for c in contents.columns}
    risk = FALSE_ALARMS / (_TESTS_PER_COLUMN * len(batch))
    rows = [_check_column(column, batch[column.name], risk) for column in contents.columns]
    table = pd.DataFrame(rows, index=pd.Index(batch, name="column"))
    notes = [_note(str(name), row) for name, row in table.iterrows() if row["verdict"] != "steady"]
    if len(frame) < SMALL_BATCH:
        notes.append(
            Note("small-batch", f"With only {counted(len(frame), 'row')}, only a large change could be detected.")
        )
    return Drift(table, bool((table["verdict"] != "steady").any()), len(frame), tuple(notes), batch)


def _check_column(column: Ingredient, new: Summary, risk: float) -> dict[str, object]:
    from scipy.stats import betabinom, fisher_exact

    old = column.reference
    gaps, old_gaps = new.missing / (new.count + new.missing), old.missing / (old.count + old.missing)
    gappier = (
        gaps - old_gaps >= GAPS
        and fisher_exact(np.array([[new.missing, new.count], [old.missing, old.count]]), alternative="greater")[1]
        < risk
    )
    verdict, factor, outside, shift = "more gaps" if gappier or not new.count else "steady", math.nan, 0, math.nan
    if new.count:
        below, up_to = counts_at(new, old.cuts)
        outside, (shift, chance) = below[0] + new.count - up_to[-1], _shift(old, new)
        if len(old.cuts) > 1 and column.levels:  # for two values the exact test has much more power
            chance = fisher_exact(
                np.array([[n, side.count - n] for n, side in ((up_to[0], new), (old.up_to[0], old))])
            )[1]
        # The batch shares one training range, so its count outside is beta-binomial and not binomial.
        if outside >= OUTSIDE * new.count and betabinom.sf(outside - 1, new.count, 2, max(old.count - 1, 1)) < risk:
            verdict = "out of range"
        if shift >= SHIFT and chance < risk:
            verdict = "shifted"
        if verdict in ("shifted", "out of range") and not column.levels and (found := _unit_factor(column, new, shift)):
            verdict, factor = "units changed", found
    return {
        "verdict": verdict,
        "training_median": old.five_numbers[2],
        "batch_median": new.median,
        "shift": shift,
        "outside": outside / new.count if new.count else math.nan,
        "outside_by_chance": 2 / (old.count + 1),
        "training_missing": old_gaps,
        "batch_missing": gaps,
        "factor": factor,
    }


def _shift(old: Reference, new: Summary) -> tuple[float, float]:
    """The Kolmogorov-Smirnov distance at the stored cuts, and its chance. Fewer cuts and ties only lessen it."""
    distance = float(
        np.abs(np.array(counts_at(new, old.cuts)) / new.count - np.array([old.below, old.up_to]) / old.count).max()
    )
    return distance, float(kolmogorov(distance * math.sqrt(old.count * new.count / (old.count + new.count))))


def _unit_factor(column: Ingredient, new: Summary, shift: float) -> float | None:
    """A usual conversion that, once undone, makes the batch look like the training rows again."""
    words = set(name_words(f"{column.name} {column.rule.unit}"))
    factors = [*_FACTORS, *[_MILES] * bool(words & _NAMES_DISTANCE)]
    conversions = [(factor, 0.0) for size in factors for factor in (size, 1 / size)]
    conversions += [(1.8, 32.0), (1 / 1.8, -32 / 1.8)] * bool(words & _NAMES_TEMPERATURE)
    sample = new.ordered[:: max(new.count // 5_000, 1)]
    fits = {factor: _shift(column.reference, Summary((sample - offset) / factor)) for factor, offset in conversions}
    factor = min(fits, key=lambda factor: fits[factor][0])
    distance, chance = fits[factor]
    return factor if distance < shift / 2 and (chance > 0.001 or distance < 2 * SHIFT) else None


def _note(name: str, row: pd.Series) -> Note:
    factor = row["factor"]
    finding, remedy = {
        "shifted": ("has shifted", _RETRAIN),
        "out of range": (
            "leaves the training range more often than chance gives",
            f"Check those rows for errors. If they are real: {_RETRAIN[0].lower()}{_RETRAIN[1:]}",
        ),
        "more gaps": (
            "is missing more often than in training",
            "Find out why, since every gap gets the same stored value.",
        ),
        "units changed": (
            f"has likely changed units: {'dividing' if factor > 1 else 'multiplying'} it by "
            f"{max(factor, 1 / factor):,.10g} "
            "brings it back in line"
            if not math.isclose(max(factor, 1 / factor), 1.8)
            else "has likely changed between Celsius and Fahrenheit",
            "Check the export, convert it, and keep the recipe.",
        ),
    }[row["verdict"]]
    return Note(row["verdict"].replace(" ", "-"), f"{quoted(name)} {finding}.", remedy, "warning", name)


@dataclass(frozen=True, eq=False)
class Refit:
    """Scaled five-number summaries: the training rows, then the batch on the stored ruler and on one of its own."""

    training: Floats
    kept: Floats
    refitted: Floats


def can_refit(column: Ingredient, result: Drift) -> bool:
    batch, treatment = result._batch[column.name], column.ruler.treatment
    fitted = treatment.method.changes_values and not treatment.method.row_wise
    return fitted and batch.count > 1 and batch.minimum > treatment.floor and bool(column.ruler.spread)


def refit_on_batch(column: Ingredient, result: Drift) -> Refit:
    """The mistake, made only to be shown."""
    batch, stored = result._batch[column.name], column.ruler
    own = fit_column(column.name, batch, stored.treatment)
    return Refit(
        stored.apply(np.array(column.reference.five_numbers)),
        stored.apply(batch.five_numbers),
        own.apply(batch.five_numbers),
    )
