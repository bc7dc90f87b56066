"""The what-if about extreme values."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from samescale.display import charts, palette
from samescale.display.numbers import ABSENT, amount, capitalised, number, rounded, scaled_number, share
from samescale.display.section import Chart, Grid, Section, SideBySide, Text
from samescale.display.wording import brief_labels, conventions, parameters, rows_method, scaler_title
from samescale.notes import Note, counted
from samescale.preparing.dataset import Dataset
from samescale.questions.scalers.extremes import ChangedExtreme, ScalerFit, largest_possible_z
from samescale.scaling.summary import LANDMARKS, Summary

_USUAL_Z_LIMIT = 3
_IN_PLACE = 0.05


def what_if(dataset: Dataset, result: ChangedExtreme) -> Section:
    unit = dataset.unit(result.column)
    ddof = dataset.plan.scaling.ddof
    old, new = (amount(v, unit, beside=result.before.sd()) for v in (result.old_value, result.new_value))
    action = {
        "add": f"What if one more {dataset.one_noun} had {result.column} of {new}? That",
        "move": f"What if the most extreme {result.column} were {new}, and not {old}? That",
        "remove": f"What if we left out {counted(result.touched, 'extreme value')} of {result.column}? That",
    }[result.change]
    headline = _headline(action, result)
    panels = [_before_and_after(key, *pair) for key, pair in result.fits.items()]
    return Section(
        headline,
        [SideBySide(panels, per_row=3, name="exhibit"), Text(_sd_sentence(_as_scaled(result), unit, ddof), name="sd")],
        [_refits(result)],
        [*result.notes, *_hiding_notes(_as_scaled(result), ddof)],
        [
            "Each scaler is fitted twice, before and after the change. The charts show the untouched values only. "
            "Your table is not altered.",
            "A value is extreme when it lies more than 3 IQRs beyond the nearer quartile. " + conventions(ddof),
            *rows_method(dataset),
        ],
    )


def _headline(action: str, result: ChangedExtreme) -> str:
    """The scaler that it disturbs most, and the one that it disturbs least."""
    pairs = list(result.fits.values())
    labels = brief_labels([after.ruler.treatment for _, after in pairs])
    ratios = {
        label: after.width / before.width for label, (before, after) in zip(labels, pairs, strict=True) if before.width
    }
    by_change = sorted(ratios, key=lambda label: abs(math.log(ratios[label] or 1e-300)))
    if not by_change or abs(ratios[by_change[-1]] - 1) < _IN_PLACE:
        return f"{action} leaves all the others about where they were."
    least, most = by_change[0], by_change[-1]
    text = f"{action} gives the others {number(rounded(ratios[most], 2))} times the room on the {most} scale."
    if ratios[most] < 1:
        text = (
            f"{action} squeezes all the others into {share(round(ratios[most], 9))} of their room on the {most} scale."
        )
    if least == most:
        return text
    fate = "leaves them in place" if abs(ratios[least] - 1) < _IN_PLACE else "moves them least"
    return f"{text} {capitalised(least)} scaling {fate}."


def _refits(result: ChangedExtreme) -> Grid:
    """An added value has no place before the change, and one that is left out has none after it."""
    pairs = result.fits.values()
    columns = {
        "Scaler": [scaler_title(key, after.ruler) for key, (_, after) in result.fits.items()],
        "Before": [parameters(before.ruler) or ABSENT for before, _ in pairs],
        "After": [parameters(after.ruler) or ABSENT for _, after in pairs],
        "The others' width": [_width(before, after) for before, after in pairs],
    }
    if result.change != "add":
        columns["Extreme value before"] = [scaled_number(before.extreme) for before, _ in pairs]
    if result.change != "remove":
        columns["Extreme value after"] = [scaled_number(after.extreme) for _, after in pairs]
    rows = list(zip(*columns.values(), strict=True))
    return Grid("Each scaler, refitted", list(columns), rows, text_columns=3, name="refits")


def _width(before: ScalerFit, after: ScalerFit) -> str:
    if not before.width:
        return ABSENT
    ratio = after.width / before.width
    return share(round(ratio, 9)) if ratio < 1 else f"{number(100 * ratio)}%"


def _as_scaled(result: ChangedExtreme) -> ChangedExtreme:
    """The same what-if in the values that the scalers see."""
    if not result.log:
        return result
    old, new = result.log.apply(np.array([result.old_value, result.new_value]))
    before, after = (Summary(result.log.apply(side.values)) for side in (result.before, result.after))
    return replace(result, old_value=old, new_value=new, before=before, after=after)


def _sd_sentence(result: ChangedExtreme, unit: str, ddof: int) -> str:
    """An extreme value inflates the SD that its own z-score is measured in."""
    before, after = result.before, result.after
    first, second = (amount(side.sd(ddof), "" if result.log else unit) for side in (before, after))
    text = f"The SD{' of the logs' if result.log else ''} goes from {first} to {second}."
    if result.change == "remove":
        value = result.old_value
        without = after
        within = before
    else:
        value = result.new_value
        without = before
        within = after
    if result.change == "move" or within.sd(ddof) <= 1.1 * without.sd(ddof):
        return text
    apart, inside = (abs(value - side.mean) / side.sd(ddof) for side in (without, within))
    return (
        f"{text} The extreme value lies {number(apart)} SDs from the other values' mean, but by inflating "
        f"the SD it gets a z-score of only {number(inside)} in size."
    )


def _hiding_notes(result: ChangedExtreme, ddof: int) -> list[Note]:
    """A warning if the value is extreme by the quartiles but would pass the usual check of z-scores."""
    column, value = (result.before, result.old_value) if result.change == "remove" else (result.after, result.new_value)
    low, high = column.fences
    if low <= value <= high or math.isnan(value) or abs(value - column.mean) > _USUAL_Z_LIMIT * column.sd(ddof):
        return []
    message = f"This extreme value would pass a check for z-scores beyond {_USUAL_Z_LIMIT}."
    limit = largest_possible_z(column.count, ddof)
    if limit <= _USUAL_Z_LIMIT:
        message += f" Among {column.count} values, no z-score can exceed {number(limit)}."
    return [Note("outlier-hides", message, "Judge it by its robust value instead.", "warning", result.column)]


def _before_and_after(key: str, before: ScalerFit, after: ScalerFit) -> Chart:
    table = pd.DataFrame([before.rest, after.rest], columns=LANDMARKS)
    table["name"] = ["Before", "After"]
    table["colour"] = palette.hue(key)
    spans = [f"{scaled_number(side.rest[0])} to {scaled_number(side.rest[-1])}" for side in (before, after)]
    table["tip"] = [f"The other values run from {span}" for span in spans]
    title = scaler_title(key, after.ruler)
    description = f"{title}: the other values run from {spans[0]} before and from {spans[1]} after."
    return charts.boxes(title, table, "The other values, scaled", description, row=55)
