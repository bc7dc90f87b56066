"""A batch against the rows that its recipe was fitted on."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.display import charts, palette
from samescale.display.numbers import (
    ABSENT,
    amount,
    capitalised,
    day,
    number,
    scaled_number,
    share_change,
    share_of_level,
    with_unit,
)
from samescale.display.section import Chart, Grid, Section, SideBySide, Text
from samescale.notes import Note, counted, listed
from samescale.preparing.plan import Split
from samescale.recipe.drift import checking as rules
from samescale.recipe.drift.checking import DriftCheck
from samescale.recipe.drift.level_shares import LEVEL_SHIFT, NEW_LEVELS, LevelChange
from samescale.recipe.drift.refit import RefittedBatch
from samescale.recipe.page.sections import fitted_on
from samescale.recipe.parts import Contents, StoredColumn
from samescale.scaling.summary import LANDMARKS

_MOST_CHARTS = 4
_METHOD = (
    "Each column is tested for a shift in its values (Kolmogorov-Smirnov, or Fisher's test for a flag or a category) "
    "or in its scaled mean (a t test), for values "
    "outside the training range (beta-binomial) or far outside it, and for more gaps. Together the tests are set "
    f"to raise a false alarm in at most {rules.FALSE_ALARMS:.0%} of batches drawn like the training rows.",
    f"A difference must also matter: {rules.SHIFT:.0%} of rows shifted, {rules.OUTSIDE:.0%} outside, one far "
    f"outside, or {rules.GAPS:.0%} more missing. Where most rows have one value, it is enough that the other "
    "values double or halve in number, or shift among themselves. By chance, a new value leaves the range of n "
    "others 2 times in n + 1, or less with ties.",
    f"A scaled mean must move {rules.MEAN_SHIFT:g} SDs or by half, a level's share {LEVEL_SHIFT:.0%} of rows, "
    f"and new levels must gain {NEW_LEVELS:.0%}.",
)


@dataclass(frozen=True)
class HeldOutRows:
    """A batch that is the table's own test rows. A recipe fitted on all the rows has `seen` them."""

    rows: pd.DataFrame
    split: Split
    seen: bool


def by_concern(contents: Contents, result: DriftCheck) -> list[StoredColumn]:
    """Those that have changed units first, and then those that have drifted, the largest shift leading."""
    table = result.table
    order = {"units changed": 0, "steady": 2}
    return sorted(
        contents.columns, key=lambda c: (order.get(table["verdict"][c.name], 1), -np.nan_to_num(table["shift"][c.name]))
    )


def _typical(column: StoredColumn, five_numbers: Sequence[float] | Floats) -> str:
    if column.levels:
        return ABSENT
    spread = column.reference.five_numbers[-1] - column.reference.five_numbers[0]
    return amount(five_numbers[2], column.unit, beside=spread)


def medians(column: StoredColumn, result: DriftCheck) -> tuple[str, str]:
    """In training and in the batch. For a flag, the share of ones."""
    old, new = column.reference, result.batch[column.name]
    if column.levels and new.count:
        before, after = share_change(_share_of_ones(column), new.mean)
        return share_of_level(before, column.levels[1]), share_of_level(after, column.levels[1])
    return _typical(column, old.five_numbers), _typical(column, new.five_numbers)


def _share_of_ones(column: StoredColumn) -> float:
    old = column.reference
    return 1 - old.up_to[0] / old.count if old.cuts[0] == 0 else 1.0


def _percent(value: float) -> str:
    return ABSENT if math.isnan(value) else f"{number(100 * value, 2)}%"


def drift_headline(contents: Contents, result: DriftCheck, called: str = "batch") -> str:
    named = [name for name, change in result.levels.items() if change.verdict == "new levels"]
    unseen = [str(note.column) for note in result.notes if note.code == "unseen-level" and note.column not in named]
    levels = f" The equation has not seen some levels of {listed(unseen, 4)}." if unseen else ""
    return _scaled_finding(contents, result, called) + levels


def _scaled_finding(contents: Contents, result: DriftCheck, called: str) -> str:
    columns = by_concern(contents, result)
    verdicts = result.table["verdict"]
    if not result.drifted:
        rows = f"{counted(result.rows, 'row')} {'shows' if result.rows == 1 else 'show'}"
        few = " With so few, only a large change would show." if result.rows < rules.SMALL_BATCH else ""
        return f"The {called}'s {rows} no detectable drift that matters, in any scaled column.{few}"
    if result.already_scaled:
        return "The batch looks as if it is already scaled, so it cannot be compared with the training rows."
    first = columns[0]
    moved = [name for name in (*(column.name for column in columns), *result.levels) if verdicts[name] != "steady"]
    converted = [name for name in moved if verdicts[name] == "units changed"]
    if len(converted) > 1:
        others = _drifted_too([name for name in moved if name not in converted])
        return f"{listed(converted, 4)} have likely changed units. Convert them first.{others}"
    if moved[0] in result.levels:
        return _level_finding(moved[0], result.levels[moved[0]]) + _drifted_too(moved[1:])
    (old, new) = medians(first, result)
    far = int(result.table["far_outside"][first.name])
    subject = f"the share that is {first.levels[1]}" if first.levels else "its median"
    if first.levels:
        old, new = share_change(_share_of_ones(first), result.batch[first.name].mean) if new != ABSENT else (old, new)
    by_median = old != new and (bool(first.levels) or result.table["shift"][first.name] >= rules.SHIFT)
    finding = {
        "more gaps": f"is missing in {_percent(result.table['batch_missing'][first.name])} of the batch",
        "out of range": f"has {counted(far, 'value')} far outside the training range"
        if far
        else f"leaves the training range in {_percent(result.table['outside'][first.name])} of the batch",
        "units changed": "has likely changed units" + (f": its median went from {old} to {new}" if old != new else ""),
        "shifted": f"has shifted: {subject} went from {old} to {new}"
        if by_median
        else "has changed its spread or shape",
    }[verdicts[first.name]]
    convert = " Convert it first." if verdicts[first.name] == "units changed" else ""
    return f"{first.name} {finding}.{convert}{_drifted_too(moved[1:])}"


def _drifted_too(names: Sequence[str]) -> str:
    return f" {listed(names, 4)} {'has' if len(names) == 1 else 'have'} drifted too." if names else ""


def _level_finding(name: str, change: LevelChange) -> str:
    before, after = share_change(change.before, change.after)
    if change.verdict == "shifted":
        return f"{name} has shifted: the share that is {change.levels[0]} went from {before} to {after}."
    return f"{name} has new or rare levels in {after} of the batch, such as {change.levels[0]}."


def _period(held_out: HeldOutRows) -> str:
    column = str(held_out.split.column)
    values = held_out.rows[column]
    ends = [day(end) if isinstance(end, pd.Timestamp) else f"{end:.12g}" for end in (values.min(), values.max())]
    return f"The batch has the latest rows by {column}: {' to '.join(dict.fromkeys(ends))}."


def _by_concern_once(notes: Sequence[Note], columns: list[StoredColumn]) -> list[Note]:
    """One note for all the columns that have shifted, as their remedy is the same."""
    places = {column.name: place for place, column in enumerate(columns)}
    ordered = sorted(notes, key=lambda note: places.get(note.column or "", len(places)))
    if len(shifted := [note for note in ordered if note.code == "shifted"]) < 2:
        return ordered
    merged = replace(shifted[0], message=f"{counted(len(shifted), 'column')} have shifted.", column=None)
    return [merged if note is shifted[0] else note for note in ordered if note not in shifted[1:]]


def drift(
    contents: Contents,
    result: DriftCheck,
    reading: Sequence[Note] = (),
    held_out: HeldOutRows | None = None,
    called: str = "batch",
) -> Section:
    """Rows that the recipe has seen are no check, so they get no verdict. `called` is the word for the batch."""
    if result.already_scaled:  # every verdict would be about the scaling
        remedy = next(note.remedy for note in result.notes if note.code == "already-scaled")
        return Section(drift_headline(contents, result), [Text(remedy, name="remedy")], caveats=reading)
    columns = by_concern(contents, result)
    unchecked = held_out is not None and held_out.seen and not result.drifted
    drawn = [column for column in columns if not column.levels and result.batch[column.name].count][:_MOST_CHARTS]
    panels = [_against_training(column, result, with_verdict=not unchecked) for column in drawn]
    legend = (
        "Each line runs from minimum to maximum; the box is the middle half. The recipe was "
        f"fitted on {fitted_on(contents)}."
    )
    if unchecked:
        headline = (
            "The test rows are among those that the recipe was fitted on, so they are no check for drift. "
            "Upload a new batch, or fit on the training rows."
        )
        return Section(headline, [SideBySide(panels, name="exhibit"), Text(legend, name="legend")])
    headline = drift_headline(contents, result, called)
    if held_out and held_out.split.kind == "time":
        legend += f" {_period(held_out)}"
        if result.drifted:
            legend += " A change of season counts as drift too."
    elif held_out and held_out.split.kind == "random" and not result.drifted:
        headline += " That is to be expected of random rows from the same table."
    # The headline of a steady batch has already said that it is small.
    further = [note for note in result.notes if result.drifted or note.code != "small-batch"]
    caveats = [*_by_concern_once(further, columns), *reading]
    return Section(
        headline,
        [SideBySide(panels, name="exhibit"), Text(legend, name="legend")],
        [_comparison(columns, result)],
        caveats,
        _METHOD,
    )


def _against_training(column: StoredColumn, result: DriftCheck, *, with_verdict: bool) -> Chart:
    title = f"{column.name}: {result.table['verdict'][column.name]}" if with_verdict else column.name
    lanes = {"Training": np.array(column.reference.five_numbers), "Batch": result.batch[column.name].five_numbers}
    return _boxes(title, lanes, [palette.RAW, palette.RAW], with_unit(column.name, column.unit))


def _comparison(columns: list[StoredColumn], result: DriftCheck) -> Grid:
    shares = {"outside": "Outside the range", "outside_by_chance": "Expected outside", "batch_missing": "Missing"}
    rows = []
    for column in columns:
        found = result.table.loc[column.name].to_dict()
        percentages = (_percent(found[key]) for key in shares)
        rows.append((column.name, capitalised(found["verdict"]), *medians(column, result), *percentages))
    rows += [(name, capitalised(own.verdict), *[ABSENT] * (2 + len(shares))) for name, own in result.levels.items()]
    header = ("Column", "Verdict", "Training median", "Batch median", *shares.values())
    return Grid("Training against batch, in original units", header, rows, 2, result.table.reset_index())


def _boxes(title: str, lanes: Mapping[str, Sequence[float] | Floats], colours: list[str], axis: str) -> Chart:
    rows = pd.DataFrame(list(map(list, lanes.values())), columns=LANDMARKS).assign(name=list(lanes), colour=colours)
    rows["tip"] = [
        f"{name}: median {number(five[2])}, from {number(five[0])} to {number(five[-1])}"
        for name, five in lanes.items()
    ]
    return charts.boxes(title, rows, axis, f"{title}. " + "; ".join(rows["tip"]), row=40)


def refit(column: StoredColumn, result: RefittedBatch) -> Section:
    """What scaling the batch by its own parameters would hide."""
    training, kept, refitted = (
        scaled_number(round(five[2], 2)) for five in (result.training, result.kept, result.refitted)
    )
    headline = f"Scaled by the recipe, the batch's median {column.name} is {kept}, against {training} in training. "
    hides = abs(result.refitted[2] - result.training[2]) < abs(result.kept[2] - result.training[2]) / 2
    headline += f"Refitting on the batch would put it at {refitted}" + (" and hide the change." if hides else ".")
    hue = palette.hue(column.ruler.treatment.name)
    lanes: dict[str, Sequence[float] | Floats] = {
        "Training": result.training,
        "Batch, by the recipe": result.kept,
        "Batch, refitted": result.refitted,
    }
    method = "The refitted scaling is drawn here only. It never enters the recipe or any download."
    return Section(headline, [_boxes("", lanes, [hue, hue, palette.LEAKY], f"{column.name}, scaled")], method=[method])
