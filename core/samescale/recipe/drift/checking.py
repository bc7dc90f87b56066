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

from samescale.expression.evaluating import Evaluator
from samescale.notes import InputError, Note, counted
from samescale.recipe.applying import recorded_values, unseen_level_notes
from samescale.recipe.batch import BatchColumns
from samescale.recipe.drift.notes import drift_note
from samescale.recipe.drift.reference import distance, far_limits, range_limits, without_commonest_value
from samescale.recipe.drift.unit_conversions import Conversion, conversions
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
SMALL_BATCH = 30
# At this Kolmogorov-Smirnov distance a batch hardly overlaps the training rows.
_FAR_APART = 0.8
_TESTS_PER_COLUMN = 4


@dataclass(frozen=True, eq=False)
class Drift:
    """`table` has a row for each column, in original units. Its "verdict" is one of "steady", "shifted",
    "out of range", "more gaps" and "units changed"; for the last, batch = "factor" × training + "offset".

    Levels that the equation has not seen are in `notes`. A rare one comes by chance, so they are not `drifted`.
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
    return FALSE_ALARMS / (_TESTS_PER_COLUMN * len(contents.columns))


def check_contents(contents: Contents, frame: pd.DataFrame, tallies: Mapping[str, Tally] | None = None) -> DriftCheck:
    """If `frame` is only a sample of the batch, `tallies` are those of all its rows."""
    evaluate = Evaluator(BatchColumns(contents.needed, frame))
    if frame.empty:
        raise InputError.of("no-rows", "The batch has no rows.", "Use a batch with at least one.")
    batch = {name: Summary(values) for name, values in recorded_values(contents, evaluate).items()}
    risk = risk_for_each_test(contents)
    tallies = tallies or {c.name: _tally(c.reference, batch[c.name], risk) for c in contents.columns}
    unitless = contents.counted_by_steps
    rows = []
    notes = []
    for column in contents.columns:
        name = column.name
        row, conversion = _check_column(column, batch[name], tallies[name], risk, has_unit=name not in unitless)
        rows.append(row)
        if row["verdict"] != "steady":
            notes.append(drift_note(name, row, conversion))
    table = pd.DataFrame(rows, index=pd.Index(batch, name="column"))
    if scaled := bool(notes) and _looks_scaled(contents, batch):
        remedy = "Use its original values, or convert it back first."
        notes = [Note("already-scaled", "The batch looks as if it is already scaled.", remedy, "warning")]
    notes += unseen_level_notes(contents, evaluate)
    if len(frame) < SMALL_BATCH:
        notes.append(
            Note("small-batch", f"With only {counted(len(frame), 'row')}, only a large change could be detected.")
        )
    return DriftCheck(table, bool((table["verdict"] != "steady").any()), len(frame), tuple(notes), batch, scaled)


def _looks_scaled(contents: Contents, batch: Mapping[str, Summary]) -> bool:
    """Every column lies where its scaled values do, and two or more of them where its original ones do not."""
    telling = 0
    for column in contents.columns:
        treatment = column.ruler.treatment
        new = batch[column.name]
        if not treatment.changes_values or treatment.method.row_wise:
            continue
        original = np.array(column.reference.five_numbers)
        bottom, lower, _, upper, top = column.ruler.apply(original)
        if not (bottom <= new.median <= top and new.range >= (upper - lower) / 2):
            return False
        if bottom > original[-1] or top < original[0]:
            telling += 1
    return telling > 1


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
        if _has_shifted(column, new, risk):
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
