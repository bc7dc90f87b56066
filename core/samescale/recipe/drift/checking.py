"""Is a batch still like the rows that the recipe was fitted on?

A fixed threshold cries wolf on a small batch, and a test alone does so on a large one. So an alarm takes a
difference that chance at these two sizes would rarely give, allowing for the number of columns, and that is also
large enough to matter.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.expression.evaluating import Evaluator
from samescale.notes import InputError, Note, counted, quoted
from samescale.recipe.applying import recorded_values, unseen_level_notes
from samescale.recipe.batch import BatchColumns
from samescale.recipe.drift.level_shares import STEADY, LevelChange, level_change, training_levels
from samescale.recipe.drift.notes import drift_note, level_note
from samescale.recipe.drift.raw_or_scaled import columns_in_other_state
from samescale.recipe.drift.reference import (
    at_the_cuts,
    distance,
    far_limits,
    range_limits,
    shaped_summary,
    without_commonest_value,
)
from samescale.recipe.drift.unit_conversions import Conversion, conversions, needs_two_scales
from samescale.recipe.parts import Contents, Reference, StoredColumn
from samescale.scaling.summary import Summary

FALSE_ALARMS = 0.04
# The smallest differences that matter: in the share of values below any point, outside the range, and missing.
SHIFT = 0.10
OUTSIDE = 0.02
GAPS = 0.05
# Where most rows have one value, those differences may be out of reach. So it also matters if the share of other
# values is multiplied or divided by RARE_RATIO, or if they shift by RARE_SHIFT among themselves.
RARE_RATIO = 2
RARE_SHIFT = 0.25
# The scaled mean matters once it moves this many SDs, or if the mean of positive values grows or falls by MEAN_RATIO.
MEAN_SHIFT = 0.25
MEAN_RATIO = 1.5
SMALL_BATCH = 30
# At this Kolmogorov-Smirnov distance a batch hardly overlaps the training rows.
_FAR_APART = 0.8
_BACK_IN_RANGE = 0.9
_TESTS_PER_COLUMN = 5
_TESTS_PER_CATEGORY = 2


@dataclass(frozen=True, eq=False)
class Drift:
    """`table` has a row for each column, in original units. Its "verdict" is one of "steady", "shifted",
    "out of range", "more gaps" and "units changed"; for the last, batch = "factor" × training + "offset".

    A category of the equation, or a column of groups, comes last. It is "steady", "shifted" or has "new levels".
    """

    table: pd.DataFrame
    drifted: bool
    rows: int
    notes: tuple[Note, ...]


@dataclass(frozen=True, eq=False)
class DriftCheck(Drift):
    """With a summary of each of the batch's columns."""

    batch: Mapping[str, Summary]
    already_scaled: bool
    levels: Mapping[str, LevelChange]


@dataclass(frozen=True)
class Tally:
    """How many of a batch's values there are, and how many are missing, `outside` the training range and `far` out."""

    count: int
    missing: int
    outside: int
    far: int
    farthest: float


def _tally(old: Reference, new: Summary, risk: float) -> Tally:
    outside, far = (
        new.values[(new.values < low) | (new.values > high)]
        for low, high in (range_limits(old), far_limits(old, new.count, risk))
    )
    farthest = far[np.abs(far - old.five_numbers[2]).argmax()] if far.size else math.nan
    return Tally(new.count, new.missing, outside.size, far.size, farthest)


def risk_for_each_test(contents: Contents) -> float:
    """The risk of a false alarm is shared among all the tests of all the columns (Bonferroni)."""
    return FALSE_ALARMS / (_TESTS_PER_COLUMN * len(contents.columns) + _TESTS_PER_CATEGORY * len(contents.categories))


def check_contents(
    contents: Contents,
    frame: pd.DataFrame,
    tallies: Mapping[str, Tally] | None = None,
    as_it_came: pd.DataFrame | None = None,
) -> DriftCheck:
    """If `frame` is only a sample of the batch, `tallies` are those of all its rows. It has been through the steps."""
    evaluate = Evaluator(BatchColumns(contents.used, frame))
    if frame.empty:
        raise InputError.of("no-rows", "The batch has no rows.", "Use a batch with at least one.")
    values = recorded_values(contents, evaluate)
    batch = {c.name: Summary(at_the_cuts(c.reference, values[c.name])) for c in contents.columns}
    risk = risk_for_each_test(contents)
    tallies = tallies or {c.name: _tally(c.reference, batch[c.name], risk) for c in contents.columns}
    unitless = contents.counted_by_steps
    rows = {}
    notes = []
    in_other_units = set()
    for column in contents.columns:
        name = column.name
        rows[name], conversion = _check_column(column, batch[name], tallies[name], risk, has_unit=name not in unitless)
        if rows[name]["verdict"] != "steady":
            notes.append(drift_note(name, rows[name], conversion))
        if conversion and conversion.suggested and not conversion.doubtful:
            in_other_units.add(name)
    # A winter in °C and a price for a litre are as small as z-scores.
    like_scaled = columns_in_other_state(contents, frame if as_it_came is None else as_it_came, "raw") if notes else []
    if scaled := not in_other_units.issuperset(like_scaled):
        remedy = "Use its original values, or convert it back first."
        notes = [Note("already-scaled", "The batch looks as if it is already scaled.", remedy, "warning")]
    levels = {}
    for name in (name for name in contents.categories if name not in rows):
        if (old := training_levels(contents, name)) is None:
            message = f"The levels of {quoted(name)} could not be checked, as this recipe has no counts of them."
            notes.append(Note("levels-not-checked", message, "Fit it again to check them.", column=name))
            continue
        change = levels[name] = level_change(old[0], evaluate.columns.words(name), risk, shares_known=old[1])
        rows[name] = {"verdict": change.verdict, "shift": abs(change.after - change.before), "far_outside": 0}
        notes += [] if change is STEADY else [level_note(name, change)]
    notes += unseen_level_notes(contents, evaluate)
    if len(frame) < SMALL_BATCH:
        message = f"With only {counted(len(frame), 'row')}, only a large change could be detected."
        notes.append(Note("small-batch", message))
    table = pd.DataFrame(list(rows.values()), index=pd.Index(rows, name="column"))
    drifted = bool((table["verdict"] != "steady").any())
    return DriftCheck(table, drifted, len(frame), tuple(notes), batch, scaled, levels)


def _check_column(
    column: StoredColumn, new: Summary, tally: Tally, risk: float, *, has_unit: bool
) -> tuple[dict[str, object], Conversion | None]:
    """The column's row of the table, and any change of unit that would explain its drift."""
    from scipy.stats import betabinom, fisher_exact

    old = column.reference
    gaps = tally.missing / (tally.count + tally.missing)
    old_gaps = old.missing / (old.count + old.missing)
    gappier = (
        gaps - old_gaps >= GAPS
        and fisher_exact(np.array([[tally.missing, tally.count], [old.missing, old.count]]), alternative="greater")[1]
        < risk
    )
    verdict = "more gaps" if gappier or not tally.count else "steady"
    shift = math.nan
    conversion = None
    if new.count:
        shift = distance(old, new)[0]
        # The batch shares one training range, so its count outside is beta-binomial and not binomial.
        chance = (
            betabinom.sf(tally.outside - 1, tally.count, 2, max(old.count - 1, 1))
            if tally.outside >= OUTSIDE * tally.count
            else 1
        )
        many = chance < risk
        if many or tally.far:
            verdict = "out of range"
        if _has_shifted(column, new, risk) or (verdict != "out of range" and _mean_has_moved(column, new, risk)):
            verdict = "shifted"
        if (many or verdict == "shifted") and has_unit and not column.levels:
            conversion = _explaining_conversion(column, new)
    likely = conversion if conversion and not conversion.doubtful else None
    return {
        "verdict": "units changed" if likely else verdict,
        "training_median": old.five_numbers[2],
        "batch_median": new.median,
        "shift": shift,
        "outside": tally.outside / tally.count if tally.count else math.nan,
        "outside_by_chance": 2 / (old.count + 1),
        "far_outside": tally.far,
        "farthest": tally.farthest,
        "training_missing": old_gaps,
        "batch_missing": gaps,
        "factor": likely.factor if likely else math.nan,
        "offset": likely.offset if likely else math.nan,
    }, conversion


def _has_shifted(column: StoredColumn, new: Summary, risk: float) -> bool:
    """A column that is mostly one value is also tested on its other values."""
    from scipy.stats import fisher_exact

    old = column.reference
    shift, chance = distance(old, new)
    if (others := without_commonest_value(old, new)) is None:
        return shift >= SHIFT and chance < risk
    counts = np.array([[others[0].count, old.count], [others[1].count, new.count]])
    fewer, more = sorted(counts[:, 0] / counts[:, 1])
    exact_chance = fisher_exact(np.array([[part, whole - part] for part, whole in counts]))[1]
    tests = [(more - fewer >= SHIFT or more >= RARE_RATIO * fewer, exact_chance)]
    if not column.levels and fewer:
        rare_shift, rare_chance = distance(*others)
        tests += [(shift >= SHIFT, chance), (rare_shift >= RARE_SHIFT, rare_chance)]
    return any(matters and chance < risk / len(tests) for matters, chance in tests)


def _mean_has_moved(column: StoredColumn, new: Summary, risk: float) -> bool:
    """A few rows can move the mean far and the quantiles little. The larger SD of the two allows for heavy tails."""
    from scipy.stats import t

    old = column.reference
    shaped = shaped_summary(new, column.ruler)
    if not old.moments or column.levels or min(shaped.count, old.count) < 2:
        return False
    mean, sd = old.moments
    moved = abs(shaped.mean - mean)
    lower, higher = sorted((mean, shaped.mean))
    grown = column.ruler.treatment.linear and old.five_numbers[0] >= 0 and higher >= MEAN_RATIO * lower
    if not sd or not (moved >= MEAN_SHIFT * sd or grown):
        return False
    error = max(sd, shaped.sd()) * math.sqrt(1 / old.count + 1 / shaped.count)
    return bool(2 * t.sf(moved / error, min(shaped.count, old.count) - 1) < risk)


def _explaining_conversion(column: StoredColumn, new: Summary) -> Conversion | None:
    """A usual conversion that, once undone, makes the batch look like the training rows again."""
    old = column.reference
    sample = new.ordered[:: max(new.count // 5_000, 1)]
    # Converted values are rounded, so they come back only near the training values that they tie with.
    slack = 0.02 * (old.five_numbers[3] - old.five_numbers[1])

    def misfit(factor: float, offset: float) -> tuple[float, float]:
        undone = Summary((sample - offset) / factor)
        others = without_commonest_value(old, undone)
        rare = [distance(*others, slack)] if others and others[0].count and others[1].count else []
        return max([distance(old, undone, slack), *rare])

    fits = {conversion: misfit(conversion.factor, conversion.offset) for conversion in conversions(column, new)}
    best = min(fits, key=lambda conversion: fits[conversion][0])
    if fits[best][1] <= 0.01 and (named := _despite_other_drift(old, sample, fits, misfit(1, 0)[0])):
        return named
    (left, chance) = fits[best]
    before = misfit(1, 0)[0]
    if left >= before / 2:
        return None
    if best.offset and not best.suggested:  # with no word of temperature, plain growth or a plain shift must fit worse
        was = old.five_numbers[2]
        growth = [misfit(new.median / was, 0)[0]] if was * new.median > 0 else []
        if chance <= 0.01 or 2 * left >= min([misfit(1, new.median - was)[0], *growth]):
            return None
    # Real change seldom lands on these, so a remainder too small to matter does not count against them.
    striking = best.distinctive or max(best.factor, 1 / best.factor) >= 100
    if chance > 0.01 or (striking and left < SHIFT):
        return best
    # The batch may have drifted as well, or lie far from the training rows for some other reason.
    return replace(best, doubtful=True) if striking and before > _FAR_APART else None


def _despite_other_drift(
    old: Reference, sample: Floats, fits: Mapping[Conversion, tuple[float, float]], before: float
) -> Conversion | None:
    """A conversion that the column's name suggests, and that brings a far-off batch back within the training range.

    One month of a year is unlike the whole in any unit, so it need not fit any better than that.
    """
    low, high = range_limits(old)

    def brings_back(conversion: Conversion) -> bool:
        undone = (sample - conversion.offset) / conversion.factor
        return bool(np.mean((undone >= low) & (undone <= high)) >= _BACK_IN_RANGE)

    suited = [own for own, (left, _) in fits.items() if own.suggested and left <= before - SHIFT and brings_back(own)]
    if before < _FAR_APART or not suited:
        return None
    best = min(suited, key=lambda conversion: fits[conversion][0])
    left_the_range = np.mean((sample < low) | (sample > high)) >= _BACK_IN_RANGE
    sure = needs_two_scales(best, old, Summary(sample)) if best.offset else left_the_range
    return replace(best, doubtful=best.doubtful or not sure, still_differs=True)
