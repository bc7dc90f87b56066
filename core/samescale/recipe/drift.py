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

from samescale.notes import InputError, Note, counted, quoted
from samescale.recipe.batch import match_columns, original_values
from samescale.recipe.conversions import conversions
from samescale.recipe.levels import level_effects
from samescale.recipe.parts import Contents, Ingredient
from samescale.recipe.reference import counts_at, distance, far_outside, without_usual_value
from samescale.scaling.fitting import fit_column
from samescale.scaling.summary import Floats, Summary

FALSE_ALARMS = 0.04
# The smallest differences that matter: in the share of values below any point, outside the range, and missing.
SHIFT, OUTSIDE, GAPS = 0.10, 0.02, 0.05
# Where most rows have one value, those differences may be out of reach. So it also matters if the share of other
# values is multiplied or divided by RARE_RATIO, or if they shift by RARE_SHIFT among themselves.
RARE_RATIO, RARE_SHIFT = 2, 0.25
SMALL_BATCH = 30
_TESTS_PER_COLUMN = 4
_RETRAIN = "Retrain and validate again on recent rows. Do not just refit the scaler."


@dataclass(frozen=True, eq=False)
class Drift:
    """`table` has a row for each column, in original units. Its "verdict" is one of "steady", "shifted",
    "out of range", "more gaps" and "units changed"; for the last, the batch is about "factor" times as large.

    Levels that the equation has not seen are in `notes`. A rare one comes by chance, so they are not `drifted`.
    """

    table: pd.DataFrame
    drifted: bool
    rows: int
    notes: tuple[Note, ...]
    _batch: Mapping[str, Summary]
    _already_scaled: bool


def check_contents(contents: Contents, frame: pd.DataFrame) -> Drift:
    places = match_columns(contents.needed, frame)
    if frame.empty:
        raise InputError.of("no-rows", "The batch has no rows.", "Use a batch with at least one.")
    batch = {c.name: Summary(original_values(c, frame.iloc[:, places[c.name]])) for c in contents.columns}
    risk = FALSE_ALARMS / (_TESTS_PER_COLUMN * len(batch))
    rows = [_check_column(column, batch[column.name], risk) for column in contents.columns]
    table = pd.DataFrame(rows, index=pd.Index(batch, name="column"))
    notes = [_note(str(name), row) for name, row in table.iterrows() if row["verdict"] != "steady"]
    if scaled := bool(notes) and _looks_scaled(contents, batch):
        remedy = "Use its original values, or convert it back first."
        notes = [Note("already-scaled", "The batch looks as if it is already scaled.", remedy, "warning")]
    for name, effects in contents.equation.categories.items() if contents.equation else ():
        notes += level_effects(name, effects, frame.iloc[:, places[name]])[1]
    if len(frame) < SMALL_BATCH:
        notes.append(
            Note("small-batch", f"With only {counted(len(frame), 'row')}, only a large change could be detected.")
        )
    return Drift(table, bool((table["verdict"] != "steady").any()), len(frame), tuple(notes), batch, scaled)


def _looks_scaled(contents: Contents, batch: Mapping[str, Summary]) -> bool:
    """Every column lies where its scaled values do, and two or more of them where its original ones do not."""
    telling = 0
    for column in contents.columns:
        treatment, new = column.ruler.treatment, batch[column.name]
        if not treatment.changes_values or treatment.method.row_wise:
            continue
        original = np.array(column.reference.five_numbers)
        bottom, lower, _, upper, top = column.ruler.apply(original)
        if not (bottom <= new.median <= top and new.range >= (upper - lower) / 2):
            return False
        telling += bottom > original[-1] or top < original[0]
    return telling > 1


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
    far = far_outside(old, new, risk)
    if new.count:
        below, up_to = counts_at(new, old.cuts)
        outside, shift = below[0] + new.count - up_to[-1], distance(old, new)[0]
        # The batch shares one training range, so its count outside is beta-binomial and not binomial.
        many = outside >= OUTSIDE * new.count and betabinom.sf(outside - 1, new.count, 2, max(old.count - 1, 1)) < risk
        if many or far.size:
            verdict = "out of range"
        if _has_shifted(column, new, risk):
            verdict = "shifted"
        if (many or verdict == "shifted") and not column.levels and (found := _unit_factor(column, new)):
            verdict, factor = "units changed", found
    return {
        "verdict": verdict,
        "training_median": old.five_numbers[2],
        "batch_median": new.median,
        "shift": shift,
        "outside": outside / new.count if new.count else math.nan,
        "outside_by_chance": 2 / (old.count + 1),
        "far_outside": far.size,
        "farthest": far[np.abs(far - old.five_numbers[2]).argmax()] if far.size else math.nan,
        "training_missing": old_gaps,
        "batch_missing": gaps,
        "factor": factor,
    }


def _has_shifted(column: Ingredient, new: Summary, risk: float) -> bool:
    from scipy.stats import fisher_exact

    old = column.reference
    shift, chance = distance(old, new)
    if (others := without_usual_value(old, new)) is None:
        return shift >= SHIFT and chance < risk
    counts = np.array([[others[0].count, old.count], [others[1].count, new.count]])
    fewer, more = sorted(counts[:, 0] / counts[:, 1])
    exact_chance = fisher_exact(np.array([[part, whole - part] for part, whole in counts]))[1]
    tests = [(more - fewer >= SHIFT or more >= RARE_RATIO * fewer, exact_chance)]
    if not column.levels and fewer:
        rare_shift, rare_chance = distance(*others)
        tests += [(shift >= SHIFT, chance), (rare_shift >= RARE_SHIFT, rare_chance)]
    return any(matters and chance < risk / len(tests) for matters, chance in tests)


def _unit_factor(column: Ingredient, new: Summary) -> float | None:
    """A usual conversion that, once undone, makes the batch look like the training rows again."""
    old, sample = column.reference, new.ordered[:: max(new.count // 5_000, 1)]
    # Converted values are rounded, so they come back only near the training values that they tie with.
    slack = 0.02 * (old.five_numbers[3] - old.five_numbers[1])

    def misfit(factor: float, offset: float) -> tuple[float, float]:
        undone = Summary((sample - offset) / factor)
        others = without_usual_value(old, undone)
        rare = [distance(*others, slack)] if others and others[0].count and others[1].count else []
        return max([distance(old, undone, slack), *rare])

    fits = {factor: misfit(factor, offset) for factor, offset in conversions(column, new.median)}
    factor = min(fits, key=lambda factor: fits[factor][0])
    left, chance = fits[factor]
    # Hundredfold growth is rare enough that a remainder too small to matter does not count against it.
    explained = chance > 0.01 or (max(factor, 1 / factor) >= 100 and left < SHIFT)
    return factor if explained and left < misfit(1, 0)[0] / 2 else None


def _note(name: str, row: pd.Series) -> Note:
    factor, retrain = row["factor"], f"{_RETRAIN[0].lower()}{_RETRAIN[1:]}"
    finding, remedy = {
        "shifted": ("has shifted", _RETRAIN),
        "out of range": (
            f"has {counted(row['far_outside'], 'value')} far outside the training range, reaching "
            f"{row['farthest']:,.10g}"
            if row["far_outside"]
            else "leaves the training range more often than chance gives",
            f"Check those rows for errors. If they are real, {retrain}",
        ),
        "more gaps": (
            "is missing more often than in training",
            "Find out why, since every gap gets the same stored value.",
        ),
        "units changed": (
            f"has likely changed units: {'dividing' if factor > 1 else 'multiplying'} it by "
            f"{round(max(factor, 1 / factor), 3):,.10g} brings it back in line"
            if not math.isclose(max(factor, 1 / factor), 1.8)
            else "has likely changed between Celsius and Fahrenheit",
            f"If so, convert it and keep the recipe. If the units did not change, {retrain}",
        ),
    }[row["verdict"]]
    return Note(row["verdict"].replace(" ", "-"), f"{quoted(name)} {finding}.", remedy, "warning", name)


@dataclass(frozen=True, eq=False)
class Refit:
    """Scaled five-number summaries: the training rows, then the batch as stored and as refitted."""

    training: Floats
    kept: Floats
    refitted: Floats


def can_refit(column: Ingredient, result: Drift) -> bool:
    """Whether there is drift for a refit to hide, and something fitted that could hide it."""
    moved = result.table["verdict"][column.name] in ("shifted", "units changed")
    if not moved or result._already_scaled:
        return False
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
