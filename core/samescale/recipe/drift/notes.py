"""What to say of a column that has drifted, and what to do about it."""

from collections.abc import Mapping
from typing import Any

from samescale.notes import Note, counted, quoted
from samescale.recipe.drift.level_shares import LevelChange
from samescale.recipe.drift.unit_conversions import Conversion

_RETRAIN = "retrain and validate again on recent rows. Do not just refit the scaler."


def drift_note(name: str, row: Mapping[str, Any], conversion: Conversion | None) -> Note:
    """`row` is the column's in `Drift.table`. A `conversion` is a change of unit that could explain it."""
    if conversion:
        return _units_note(name, conversion)
    if row["verdict"] == "shifted":
        return Note("shifted", f"{quoted(name)} has shifted.", _RETRAIN[0].upper() + _RETRAIN[1:], "warning", name)
    if row["verdict"] == "more gaps":
        message = f"{quoted(name)} is missing more often than in training."
        return Note("more-gaps", message, "Find out why before using the results.", "warning", name)
    finding = "leaves the training range more often than chance gives"
    if far := row["far_outside"]:
        finding = f"has {counted(far, 'value')} far outside the training range, reaching {row['farthest']:,.10g}"
    remedy = f"Check those rows for errors. If they are real, {_RETRAIN}"
    return Note("out-of-range", f"{quoted(name)} {finding}.", remedy, "warning", name)


def level_note(name: str, change: LevelChange) -> Note:
    moved = f"{change.before:.0%} of the rows in training, and {change.after:.0%} in the batch"
    if change.verdict == "shifted":
        message = f"In {quoted(name)}, {quoted(*change.levels)} had {moved}."
        return Note("level-shifted", message, _RETRAIN[0].upper() + _RETRAIN[1:], "warning", name)
    message = f"In {quoted(name)}, levels that were new or rare, such as {quoted(*change.levels[:3])}, had {moved}."
    return Note("new-levels", message, f"Check their spelling. If they are real, {_RETRAIN}", "warning", name)


def _units_note(name: str, conversion: Conversion) -> Note:
    units = f", as from {conversion.old_unit} to {conversion.new_unit}" if conversion.old_unit else ""
    if conversion.doubtful:
        message = f"{quoted(name)} has drifted, or has changed units{units}: {conversion.undoing} brings it closer."
        remedy = f"Check its unit, and convert first if that changed. If not, {_RETRAIN}"
        return Note("units-in-doubt", message, remedy, "warning", name)
    effect = "within the training range" if conversion.still_differs else "in line"
    message = f"{quoted(name)} has likely changed units{units}: {conversion.undoing} brings it back {effect}."
    then = "check again, as it differs in other ways too" if conversion.still_differs else "keep the recipe"
    remedy = f"Convert first, and {then}. If the units did not change, {_RETRAIN}"
    return Note("units-changed", message, remedy, "warning", name)
