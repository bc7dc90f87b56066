"""Hold a batch's columns to the units that they were fitted in."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from samescale.notes import InputError, Note, quoted
from samescale.reading.table import YEAR, ColumnRule, Form, Table
from samescale.recipe.batch import require_same_unit
from samescale.recipe.parts import Contents, Reference
from samescale.units import is_currency

_SMALL = 300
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
        if reference and is_small(fitted, reference):
            doubts = (note for note in table.notes if note.code == "ambiguous-number" and note.column == heading)
            notes += [
                replace(note, code="new-mark", severity="warning")
                for note in doubts
                if found.decimal and "thousands" in found.forms
            ]
        if reference and (codes := _new_codes(table, heading, reference)):
            message = f"{quoted(name)} has {codes[0]:g}, which looks like a code for a gap, and was not in training."
            notes.append(Note("new-code", message, "If it is one, name it with --missing.", "warning", heading))
        then, now = _as_fitted(fitted, reference), _as_written(found)
        if now and reference and fitted.unit == "%" and not _as_written(fitted) and then == "fractions":
            then = _by_size(frame[heading].to_numpy(dtype=float), now, reference)
        if then and now and then != now:
            values = frame[heading].to_numpy(dtype=float)
            frame[heading] = (values * 100).round(12) if then == "points" else (values / 100).round(15)
            message = f"In {quoted(name)}, 12.5% was taken as {12.5 if then == 'points' else 0.125}, as in training."
            notes.append(Note("percentages", message, column=heading))
        elif not then and (now == "points" or (now and fitted.unit == "%")):
            message = f"{quoted(name)} has percent signs, which it did not have in training."
            raise InputError.of("other-unit", message, "Write it as the training file did.", name)
        elif not now and reference and _may_be_fractions(frame[heading].to_numpy(float), fitted, reference):
            message = f"{quoted(name)} was fitted on percentages such as 12.5, but has only numbers such as 0.125."
            notes.append(Note("new-unit", message, "If they are fractions, multiply them by 100.", "warning", heading))
        elif found.unit not in ("", YEAR, "%") and not fitted.unit and not is_currency(found.unit):
            message = f"{quoted(name)} is in {quoted(found.unit)} in the batch, but had no unit in training."
            notes.append(Note("new-unit", message, "Check that it is the same.", "warning", heading))
    return replace(table, frame=frame, notes=(*table.notes, *notes))


def rules_for_exports(contents: Contents) -> dict[str, ColumnRule]:
    """A percent sign is a unit to take off only where 12.5% was fitted as 12.5, and not as 0.125.

    Their forms also say what the training values rule out.
    """
    references = _references(contents)
    rules = dict(contents.inputs)
    for name, rule in contents.inputs.items():
        if rule.unit == "%" and _as_fitted(rule, references.get(name)) == "fractions":
            rules[name] = replace(rule, unit="")
        if reference := references.get(name):
            found: dict[Form, bool] = {
                "small": is_small(rule, reference),
                "above 1": is_never_a_fraction(rule, reference),
            }
            rules[name] = replace(rules[name], forms=(*rule.forms, *(form for form in found if found[form])))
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


def _by_size(values: np.ndarray, now: Percentages, reference: Reference) -> Percentages | None:
    """For training numbers under 1 below a heading with %, which may be either. None if the batch does not tell."""
    size, usual = np.fmax.reduce(np.abs(values)), max(map(abs, reference.five_numbers))
    if not size > 0 or 0.1 < size / usual < 10:
        return now
    other: Percentages = "fractions" if now == "points" else "points"
    return other if 0.1 < size / usual * (0.01 if now == "points" else 100) < 10 else None


def _may_be_fractions(values: np.ndarray, rule: ColumnRule, reference: Reference) -> bool:
    return is_never_a_fraction(rule, reference) and bool(
        0 < np.fmax.reduce(np.abs(values)) <= 1 and np.nansum(values % 1)
    )


def is_never_a_fraction(rule: ColumnRule, reference: Reference) -> bool:
    """Whether it is a percentage of which a batch of bare numbers, none above 1, would be in doubt."""
    lowest, quartile, *_ = reference.five_numbers
    return quartile > 1 if "percent signs" in rule.forms else rule.unit == "%" and lowest > 1


def is_small(rule: ColumnRule, reference: Reference) -> bool:
    """Whether 3,157 in a batch would more likely be three than three thousand."""
    return "thousands" not in rule.forms and max(map(abs, reference.five_numbers)) < _SMALL


def _new_codes(table: Table, heading: str, reference: Reference) -> list[float]:
    low, high = reference.ends
    suspects = (code for code, names in table.reading.stand_ins.items() if heading in names)
    return [code for code in suspects if code < min(low, -1) or code > high + (high - low)]
