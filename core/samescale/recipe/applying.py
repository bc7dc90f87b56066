"""Apply a recipe to a batch. Nothing here fits anything."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Mask
from samescale.expression.evaluating import Evaluator
from samescale.notes import Note, counted, new_heading, quoted
from samescale.preparing.columns import MISSING_LEVEL
from samescale.recipe.batch import BatchColumns
from samescale.recipe.formulas import OUTSIDE, SCORE, formulas_of, level_effect, recorded_formulas
from samescale.recipe.parts import Contents

_FEWEST_FAR = 10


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


def apply_contents(contents: Contents, frame: pd.DataFrame, *, mark: bool = False) -> Applied:
    """Further columns name any values that were filled or pooled and, with `mark`, those outside the training range."""
    formulas = formulas_of(contents)
    columns = BatchColumns(contents.used, frame)
    evaluate = Evaluator(columns)
    scaled = {name: evaluate(formula) for name, formula in formulas.scaled.items()}
    evaluate.require_no_faults()
    added = {heading: evaluate(formula) for heading, formula in formulas.added.items()}
    outside, filled, undefined = (
        {name: evaluate(test) for name, test in tests.items()}
        for tests in (formulas.outside, formulas.filled, formulas.undefined)
    )
    beyond = np.array(list(outside.values())).T
    notes = change_notes(contents, _counts(filled), _counts(undefined)) + _score_notes(added)
    notes += unseen_level_notes(contents, evaluate) + outside_notes(int(beyond.any(axis=1).sum()))
    notes += _far_notes(outside, len(frame))
    for heading, marks in formulas.marks(outside=mark).items():
        if heading == OUTSIDE or any(evaluate(test).any() for test in marks.tests):
            added[heading] = evaluate(marks)

    changed = [columns.places[name] for name in scaled]
    result = with_columns(frame, dict(zip(changed, scaled.values(), strict=True)), added)
    shown_filled = np.zeros_like(beyond)
    for place, column in enumerate(contents.columns):
        if contents.fills_gaps and column.fill is not None:
            shown_filled[:, place] = filled[column.name]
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
    values = {name: evaluate(formula) for name, formula in recorded_formulas(contents).items()}
    evaluate.require_no_faults()
    return values


def _counts(rows: Mapping[str, Mask]) -> dict[str, int]:
    return {name: int(np.count_nonzero(own)) for name, own in rows.items()}


def change_notes(contents: Contents, filled: Mapping[str, int], undefined: Mapping[str, int]) -> list[Note]:
    """From how many of each column's values were filled, and how many its scaler cannot take."""
    notes = []
    for column in contents.columns:
        name = quoted(column.name)
        if count := filled.get(column.name):
            fate = "left blank, but the median stands in for the added columns"
            if contents.fills_gaps and column.fill is not None:
                fate = f"filled with the stored {column.fill:,.6g}"
            message = f"{counted(count, 'gap')} in {name} {fate}."
            notes.append(Note("filled", message))
        if count := undefined.get(column.name):
            message = f"{name} has {counted(count, 'value')} that {quoted(column.ruler.treatment.label)} cannot take."
            notes.append(Note("outside-domain", message, "They are left blank.", "warning", column.name))
    return notes


def outside_notes(rows: int) -> list[Note]:
    message = f"{counted(rows, 'row')} with a value outside the training range: not clipped."
    return [Note("outside-range", message)] if rows else []


def _far_notes(outside: Mapping[str, Mask], rows: int) -> list[Note]:
    names = [name for name, count in _counts(outside).items() if count > max(rows / 2, _FEWEST_FAR)]
    message = f"Most values of {quoted(*names)} are outside the training range."
    return [Note("mostly-outside", message, "Check the batch for a change of units.", "warning")] if names else []


def _score_notes(added: Mapping[str, Any]) -> list[Note]:
    count = int(np.isnan(added[SCORE]).sum()) if SCORE in added else 0
    message = f"No score for {counted(count, 'row')} with too many gaps, or a value that a log cannot take."
    return [Note("not-ranked", message, severity="warning")] if count else []


def unseen_level_notes(contents: Contents, evaluate: Evaluator) -> list[Note]:
    notes = []
    for name, effects in contents.equation.categories.items() if contents.equation else ():
        if unseen := evaluate.columns.words(name).names_at(np.isnan(evaluate(level_effect(name, effects)))):
            levels = quoted(*(word or MISSING_LEVEL for word in unseen))
            message = f"{quoted(name)} has levels that the equation has not seen: {levels}."
            notes.append(Note("unseen-level", message, "Those rows get no prediction.", "warning", name))
    return notes
