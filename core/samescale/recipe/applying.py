"""Apply a recipe to a batch. Nothing here fits anything."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
import scipy

from samescale.arrays import Floats, Mask
from samescale.notes import Note, counted, new_heading, quoted
from samescale.numerics.clustering import Centres
from samescale.preparing.gaps import fill_gaps
from samescale.preparing.marks import FILLED, marks
from samescale.recipe.batch import match_columns, original_values
from samescale.recipe.levels import level_effects
from samescale.recipe.parts import Contents, Equation, StoredColumn
from samescale.scaling.scorecard import Scorecard

SEGMENT = "Segment"
SCORE = "Score"
OUTSIDE = "Outside training range"
Gaps = Literal["fill", "keep"]
_UNLINK = {"identity": np.asarray, "log": np.exp, "log1p": np.expm1, "logit": lambda odds: scipy.special.expit(odds)}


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
    places = match_columns(contents.needed, frame)
    notes = []
    recorded = {}
    filled = {}
    outside = np.zeros((len(frame), len(contents.columns)), dtype=bool)
    fillable = np.zeros_like(outside)
    fills_are_used = gaps != "keep" or bool(contents.segments or contents.equation)
    for j, column in enumerate(contents.columns):
        values = recorded[column.name] = original_values(column, frame.iloc[:, places[column.name]])
        ends = column.reference.five_numbers
        outside[:, j] = (values < ends[0]) | (values > ends[-1])
        if column.fill is not None and fills_are_used and (count := int(np.isnan(values).sum())):
            fillable[:, j] = np.isnan(values)
            values = fill_gaps(values, column.fill)
            notes.append(filled_note(column, count, gaps))
        if undefined := int(column.ruler.undefined(values).sum()):
            notes.append(undefined_note(column, undefined))
        filled[column.name] = values
    matrix = np.empty(outside.shape, order="F")
    for place, column in enumerate(contents.columns):
        matrix[:, place] = np.where(column.ruler.undefined(filled[column.name]), np.nan, filled[column.name])
    added: dict[str, Any] = {}
    if contents.segments:
        labels = np.full(len(frame), -1)
        complete = ~np.isnan(matrix).any(axis=1)
        if complete.any():
            labels[complete] = Centres(contents.ruler, np.array(contents.segments.centres)).assign(matrix[complete].T)
        added[SEGMENT] = np.array([*contents.segments.names, None], dtype=object)[labels]
    if contents.scorecard:
        added[SCORE], doubts = _scores(contents.scorecard, recorded)
        notes += doubts
    if contents.equation:
        added[contents.equation.heading], unseen = _predictions(contents.equation, filled, frame, places)
        notes += unseen
    if mark:
        added[OUTSIDE] = marks([column.name for column in contents.columns], outside)
    if mark and fillable.any():
        added[FILLED] = marks([column.name for column in contents.columns], fillable)
    if gaps == "keep":
        matrix[fillable] = np.nan
        fillable = np.zeros_like(fillable)
    if beyond := int(outside.any(axis=1).sum()):
        notes.append(outside_note(beyond))
    result = frame.copy(deep=False)
    changed = [places[column.name] for column in contents.columns]
    for place, column, shaped in zip(changed, contents.columns, contents.ruler.reshape(list(matrix.T)), strict=True):
        result.isetitem(place, column.ruler.place(shaped))
    for heading, column_values in added.items():
        heading = new_heading(heading, result.columns)
        result = pd.concat([result, pd.Series(column_values, result.index, name=heading)], axis="columns")
    return Applied(result, [*changed, *range(frame.shape[1], result.shape[1])], outside, fillable, tuple(notes))


def added_headings(contents: Contents) -> list[str]:
    """Of the columns that a recipe works out, in their order."""
    equation = [contents.equation.heading] if contents.equation else []
    return [*([SEGMENT] if contents.segments else []), *([SCORE] if contents.scorecard else []), *equation]


def filled_note(column: StoredColumn, count: int, gaps: Gaps = "fill") -> Note:
    where = " for the segment or prediction only" if gaps == "keep" else ""
    message = f"{counted(count, 'gap')} in {quoted(column.name)} filled with the stored {column.fill:,.6g}{where}."
    return Note("filled", message)


def undefined_note(column: StoredColumn, count: int) -> Note:
    message = (
        f"{quoted(column.name)} has {counted(count, 'value')} that {quoted(column.ruler.treatment.label)} cannot take."
    )
    return Note("outside-domain", message, "They are left blank.", "warning", column.name)


def outside_note(rows: int) -> Note:
    return Note("outside-range", f"{counted(rows, 'row')} with a value outside the training range: not clipped.")


def _scores(card: Scorecard, recorded: dict[str, Floats]) -> tuple[Floats, list[Note]]:
    columns = [recorded[criterion.name] for criterion in card.criteria]
    scores = card.apply(columns)
    notes = []
    if blank := int(np.isnan(scores).sum()):
        message = f"No score for {counted(blank, 'row')} with too many gaps, or a value that a log cannot take."
        notes.append(Note("not-ranked", message, severity="warning"))
    if filled := int((np.isnan(columns).any(axis=0) & ~np.isnan(scores)).sum()):
        notes.append(
            Note("filled", f"In the score of {counted(filled, 'row')}, the stored median stands in for a gap.")
        )
    return scores, notes


def _predictions(
    equation: Equation, filled: dict[str, Floats], frame: pd.DataFrame, places: dict[str, int]
) -> tuple[Floats, list[Note]]:
    """In the target's units, or as a chance. A row with a level that was never seen gets none."""
    total = np.full(len(frame), equation.intercept)
    notes: list[Note] = []
    for ruler, slope in equation.slopes:
        values = filled[ruler.column]
        total += slope * ruler.reshape(np.where(ruler.undefined(values), np.nan, values))
    for name, effects in equation.categories.items():
        amounts, unseen = level_effects(name, effects, frame.iloc[:, places[name]])
        total = total + amounts
        notes = notes + unseen
    with np.errstate(over="ignore"):
        return np.asarray(_UNLINK[equation.link](total)), notes  # type: ignore[operator]
