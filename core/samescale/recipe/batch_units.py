"""Hold a batch's columns to the units that they were fitted in."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from samescale.notes import InputError, Note, quoted
from samescale.reading.table import YEAR, ColumnRule, Table
from samescale.recipe.batch import require_same_unit
from samescale.recipe.parts import Contents, Reference
from samescale.units import is_currency

Percentages = Literal["points", "fractions"]


def in_training_units(contents: Contents, table: Table, names: Mapping[str, str]) -> Table:
    """With percentages as the training file had them. Any other change of unit is refused.

    `names` has what the table calls each input.
    """
    references = _references(contents)
    frame = table.frame.copy(deep=False)
    notes = []
    for name, heading in names.items():
        fitted, found = contents.inputs[name], table.reading.columns[heading]
        if fitted.gives != "number" or found.kind != "number":
            continue
        require_same_unit(name, fitted.unit, found.unit)
        reference = references.get(name)
        then, now = _as_fitted(fitted, reference), _as_written(found)
        if then and now and then != now:
            values = frame[heading].to_numpy(dtype=float)
            frame[heading] = (values * 100).round(12) if then == "points" else (values / 100).round(15)
            message = f"In {quoted(name)}, 12.5% was taken as {12.5 if then == 'points' else 0.125}, as in training."
            notes.append(Note("percentages", message, column=heading))
        elif now == "points" and not then:
            message = f"{quoted(name)} has percent signs, which it did not have in training."
            raise InputError.of("other-unit", message, "Write it as the training file did.", name)
        elif (
            then == "points" and not now and reference and _may_be_fractions(frame[heading].to_numpy(float), reference)
        ):
            message = f"{quoted(name)} was fitted on percentages such as 12.5, but has only numbers such as 0.125."
            notes.append(Note("new-unit", message, "If they are fractions, multiply them by 100.", "warning", heading))
        elif found.unit not in ("", YEAR, "%") and not fitted.unit and not is_currency(found.unit):
            message = f"{quoted(name)} is in {quoted(found.unit)} in the batch, but had no unit in training."
            notes.append(Note("new-unit", message, "Check that it is the same.", "warning", heading))
    return replace(table, frame=frame, notes=(*table.notes, *notes))


def rules_for_exports(contents: Contents) -> dict[str, ColumnRule]:
    """A percent sign is a unit to take off only where 12.5% was fitted as 12.5, and not as 0.125."""
    references = _references(contents)
    rules = dict(contents.inputs)
    for name, rule in contents.inputs.items():
        if rule.unit == "%" and _as_fitted(rule, references.get(name)) == "fractions":
            rules[name] = replace(rule, unit="")
    return rules


def _references(contents: Contents) -> dict[str, Reference]:
    """Of the columns that describe a batch's own numbers."""
    as_read = contents.scaled_inputs.difference(contents.scaled_in_place)
    return {
        column.name: column.reference for column in contents.columns if column.name in as_read and not column.levels
    }


def _as_written(rule: ColumnRule) -> Percentages | None:
    if "fractions" in rule.forms:
        return "fractions"
    return "points" if "percent signs" in rule.forms else None


def _as_fitted(rule: ColumnRule, reference: Reference | None) -> Percentages | None:
    """Where the training cells did not show it, their size or their heading may."""
    if written := _as_written(rule):
        return written
    if reference and max(map(abs, reference.five_numbers)) <= 1:
        return "fractions"
    return "points" if rule.unit == "%" else None


def _may_be_fractions(values: np.ndarray, reference: Reference) -> bool:
    return bool(0 < np.fmax.reduce(np.abs(values)) <= 1 < reference.five_numbers[1] and np.nansum(values % 1))
