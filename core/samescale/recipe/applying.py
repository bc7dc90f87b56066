"""Apply a recipe to a batch. Nothing here fits anything."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Mask
from samescale.expression.evaluating import Evaluator
from samescale.notes import Note, counted, new_heading, quoted
from samescale.preparing.columns import MISSING_LEVEL
from samescale.recipe.batch import BatchColumns
from samescale.recipe.formulas import OUTSIDE, SCORE, Formulas, formulas_of, level_effect
from samescale.recipe.parts import Contents

Gaps = Literal["fill", "keep"]


@dataclass(frozen=True, eq=False)
class Applied:
    """`changed` has the places of the scaled and added columns. The masks have a column for each scaled one.

    `filled` marks the cells of `frame` that stand for a gap.
    """

    frame: pd.DataFrame
    changed: list[int]
    outside: Mask
    filled: Mask
    notes: tuple[Note, ...]

    @property
    def results(self) -> pd.DataFrame:
        return self.frame.iloc[:, self.changed]


def apply_contents(contents: Contents, frame: pd.DataFrame, *, mark: bool = False, gaps: Gaps = "fill") -> Applied:
    """`mark` adds columns that name each row's values outside the training range, and those that were filled.

    With `gaps="keep"`, a stored fill value serves only for a segment or a prediction: the scaled cell stays blank.
    """
    formulas = formulas_of(contents)
    columns = BatchColumns(contents.needed, frame)
    evaluate = Evaluator(columns)
    scaled = {name: evaluate(formula) for name, formula in formulas.scaled.items()}
    evaluate.require_no_faults()
    added = {heading: evaluate(formula) for heading, formula in formulas.added.items()}
    outside, filled, undefined = (
        {name: evaluate(test) for name, test in tests.items()}
        for tests in (formulas.outside, formulas.filled, formulas.undefined)
    )
    if gaps == "keep":
        scaled |= {name: np.where(rows, np.nan, scaled[name]) for name, rows in filled.items()}
        filled = filled if contents.segments or contents.equation else {}
    filled = {name: rows for name, rows in filled.items() if rows.any()}
    notes = change_notes(contents, _counts(filled), _counts(undefined), gaps)
    notes += _score_notes(contents, evaluate, formulas, added) + unseen_level_notes(contents, evaluate)
    if mark:
        added |= {heading: evaluate(own) for heading, own in formulas.marks.items() if heading == OUTSIDE or filled}
    beyond = np.array(list(outside.values())).T
    notes += outside_notes(int(beyond.any(axis=1).sum()))

    changed = [columns.places[name] for name in scaled]
    result = with_columns(frame, dict(zip(changed, scaled.values(), strict=True)), added)
    shown_filled = np.zeros_like(beyond)
    for place, name in enumerate(scaled):
        shown_filled[:, place] = filled.get(name, False) & (gaps == "fill")
    return Applied(result, [*changed, *range(frame.shape[1], result.shape[1])], beyond, shown_filled, tuple(notes))


def with_columns(frame: pd.DataFrame, replaced: Mapping[int, Any], added: Mapping[str, Any]) -> pd.DataFrame:
    """A copy with new values at some places, and further columns. In one go, as pandas is slow at one column each."""
    headings = frame.columns
    for heading in added:
        headings = headings.append(pd.Index([new_heading(heading, headings)]))
    width = frame.shape[1]
    new = {**replaced, **dict(enumerate(added.values(), width))}
    others = [place for place in range(width) if place not in replaced]
    owned = {place: values if values.flags.writeable else values.copy() for place, values in new.items()}
    result = pd.concat([frame.iloc[:, others], pd.DataFrame(owned, frame.index, copy=False)], axis="columns")
    return result.iloc[:, np.argsort([*others, *new])].set_axis(headings.rename(frame.columns.name), axis="columns")


def recorded_values(contents: Contents, evaluate: Evaluator) -> dict[str, Floats]:
    """Each scaled column as numbers, with its gaps."""
    values = {name: evaluate(formula) for name, formula in formulas_of(contents).recorded.items()}
    evaluate.require_no_faults()
    return values


def _counts(rows: Mapping[str, Mask]) -> dict[str, int]:
    return {name: int(np.count_nonzero(own)) for name, own in rows.items()}


def change_notes(
    contents: Contents, filled: Mapping[str, int], undefined: Mapping[str, int], gaps: Gaps = "fill"
) -> list[Note]:
    """From how many of each column's values were filled, and how many its scaler cannot take."""
    notes = []
    where = " for the segment or prediction only" if gaps == "keep" else ""
    for column in contents.columns:
        name = quoted(column.name)
        if count := filled.get(column.name):
            message = f"{counted(count, 'gap')} in {name} filled with the stored {column.fill:,.6g}{where}."
            notes.append(Note("filled", message))
        if count := undefined.get(column.name):
            message = f"{name} has {counted(count, 'value')} that {quoted(column.ruler.treatment.label)} cannot take."
            notes.append(Note("outside-domain", message, "They are left blank.", "warning", column.name))
    return notes


def outside_notes(rows: int) -> list[Note]:
    message = f"{counted(rows, 'row')} with a value outside the training range: not clipped."
    return [Note("outside-range", message)] if rows else []


def _score_notes(contents: Contents, evaluate: Evaluator, formulas: Formulas, added: Mapping[str, Any]) -> list[Note]:
    if not contents.scorecard:
        return []
    blank = np.isnan(added[SCORE])
    lacking = np.isnan([evaluate(formulas.recorded[own.name]) for own in contents.scorecard.criteria]).any(axis=0)
    notes = []
    if count := int(blank.sum()):
        message = f"No score for {counted(count, 'row')} with too many gaps, or a value that a log cannot take."
        notes.append(Note("not-ranked", message, severity="warning"))
    if count := int((lacking & ~blank).sum()):
        notes.append(Note("filled", f"In the score of {counted(count, 'row')}, the stored median stands in for a gap."))
    return notes


def unseen_level_notes(contents: Contents, evaluate: Evaluator) -> list[Note]:
    notes = []
    for name, effects in contents.equation.categories.items() if contents.equation else ():
        if unseen := evaluate.columns.words(name).names_at(np.isnan(evaluate(level_effect(name, effects)))):
            levels = quoted(*(word or MISSING_LEVEL for word in unseen))
            message = f"{quoted(name)} has levels that the equation has not seen: {levels}."
            notes.append(Note("unseen-level", message, "Those rows get no prediction.", "warning", name))
    return notes
