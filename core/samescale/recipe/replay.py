"""Take a recipe's steps on a raw batch."""

from collections.abc import Mapping

import pandas as pd

from samescale.expression.evaluating import Evaluator
from samescale.notes import Note, counted, quoted
from samescale.preparing.plan import with_text_names
from samescale.preparing.steps.prepared_cells import PreparedCells
from samescale.preparing.steps.running import columns_needed, run_steps
from samescale.preparing.steps.values import FrameColumns, dates_of, days_spanned
from samescale.reading.original import Original
from samescale.recipe.batch import as_inputs
from samescale.recipe.formulas import step_inputs
from samescale.recipe.parts import Contents

# Periods count as the same length within this ratio.
_SAME_PERIOD = 1.3


def replay(contents: Contents, frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Note]]:
    """The batch, ready to be scaled or checked."""
    if not contents.all_steps and not any(rule.among_words for rule in contents.inputs.values()):
        return frame, []
    rows, headings = as_inputs(contents, frame)
    if not contents.all_steps:
        return rows.set_axis(frame.columns, axis="columns"), []
    rows = with_text_names(rows)
    for name in columns_needed(contents.all_steps, ()):
        if contents.inputs[name].kind == "date":
            rows[name] = dates_of(rows, name, contents.inputs[name].date_order)
    evaluate = Evaluator(FrameColumns(rows))
    for name, formula in step_inputs(contents).items():
        rows[name] = evaluate(formula)
    periods = period_notes(contents, {name: days_spanned(rows, name) for name in contents.days_covered if name in rows})
    rows, notes = run_steps(rows, contents.all_steps)
    return rows if contents.rolls_up else rows.rename(columns=headings), [*periods, *notes]


def period_notes(contents: Contents, spanned: Mapping[str, int]) -> list[Note]:
    """`spanned` has the days that the batch covers of each date column."""
    notes = []
    for name, days in spanned.items():
        fitted = contents.days_covered[name]
        if not 1 / _SAME_PERIOD < days / fitted < _SAME_PERIOD:
            message = (
                f"The batch covers {counted(days, 'day')} of {quoted(name)}, and the recipe was fitted on {fitted:,}. "
                "Its totals, counts and days since do not compare, so neither do its segments or predictions."
            )
            notes.append(Note("other-period", message, "Use a batch that covers as long.", "warning", name))
    return notes


def replay_file(contents: Contents, file: Original) -> tuple[pd.DataFrame, Original, list[Note]]:
    """Also gives the cells to write the results among."""
    rows, notes = replay(contents, file.table.frame)
    return rows, PreparedCells.after(file, rows, contents.steps, contents.groups) if contents.all_steps else file, notes
