"""Fit again on every row all that a sample gave and that needs no search."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import narwhals as nw
import numpy as np

from samescale.expression.evaluating import Evaluator
from samescale.notes import Note, listed
from samescale.preparing.gaps import fill_value
from samescale.preparing.prepare import dropped_note, filled_note
from samescale.recipe.applying import recorded_values
from samescale.recipe.batch import BatchColumns
from samescale.recipe.drift.reference import describe
from samescale.recipe.engines.groups import refit_groups
from samescale.recipe.engines.inputs import recorded_columns
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.rulers import Measured, refitted
from samescale.recipe.engines.sampling import Sampled, from_the_sample
from samescale.recipe.engines.steps import after_step
from samescale.recipe.engines.summaries import WholeSummary
from samescale.recipe.parts import Contents, Sample, StoredColumn, StoredSegments
from samescale.recipe.request import Fitted
from samescale.scaling.ruler import ColumnRuler
from samescale.scaling.scorecard import Scorecard

# The notes that are worked out again here, and those that hold for any number of rows.
_REDONE_FOR_A_COLUMN = ("constant-column", "zero-spread", "small-values-lost")
_REDONE = ("filled", "rows-dropped", "pooled-groups", "duplicates-dropped")
# With few rows of each group, a sample overstates it.
_UNRELIABLE = ("between-groups",)
_OF_THE_COLUMNS = ("target-left-out", "filters-on-target", "categories-left-out", "made-from-target")
Refits = Mapping[str, tuple[ColumnRuler, WholeSummary]]


def on_all_rows(fitted: Fitted, sample: Sampled, ticked: Collection[str] = ()) -> Fitted:
    """`sample` is of the table after any steps. The `ticked` columns, of 1 or nothing, have nothing to fit."""
    contents = fitted.contents
    table, rows = sample.table, sample.rows
    notes: list[Note] = []
    if contents.groups:
        groups, notes = refit_groups(contents.groups, sample)
        contents = replace(contents, groups=groups)
        table, rows = after_step(table, groups, len(contents.steps) + 1), groups.run(rows)[0]
    stored = [column for column in contents.columns if column.name not in ticked]
    table, columns = recorded_columns(contents, table)
    drawn = recorded_values(contents, Evaluator(BatchColumns(list(columns), rows)))
    asked = {c.name: Measured(c.ruler, columns[c.name], drawn[c.name], fills=c.fill is not None) for c in stored}
    dropping = fitted.plan.missing == "drop"
    if dropping:
        categories = [name for name in fitted.plan.features if name not in columns]
        table, asked = _without_gaps(table, asked, categories)
    refits = refitted(table, asked)
    if contents.scorecard:
        scored = {c.name: replace(asked[c.name], ruler=c.ruler, fills=True) for c in contents.scorecard.criteria}
        contents = replace(contents, scorecard=_scorecard(contents.scorecard, refitted(table, scored)))
    new = tuple(_column(c, *refits[c.name], dropping) if c.name in refits else c for c in contents.columns)
    count = max(whole.count + whole.missing for _, whole in refits.values())
    record = Sample(contents.origin.count, fitted.plan.seed, _sampled_parts(replace(contents, columns=new)))
    contents = replace(
        contents,
        columns=new,
        segments=contents.segments and _moved(contents.segments, contents.columns, new),
        origin=replace(contents.origin, count=count, of=sample.count, sample=record),
    )
    notes += _counting_notes(contents, refits)
    return replace(fitted, contents=contents, notes=(_sample_note(record, count), *_kept_notes(fitted), *notes))


def _without_gaps(
    table: LazyTable, asked: Mapping[str, Measured], categories: list[str]
) -> tuple[LazyTable, dict[str, Measured]]:
    present = [*(~own.x.is_null() for own in asked.values()), *(table.words(name) != "" for name in categories)]
    complete = ~np.isnan([own.sample for own in asked.values()]).any(axis=0)
    drawn = {name: replace(own, sample=own.sample[complete]) for name, own in asked.items()}
    return table.filter(nw.all_horizontal(*present, ignore_nulls=True)), drawn


def _counting_notes(contents: Contents, refits: Refits) -> list[Note]:
    notes = [note for ruler, _ in refits.values() for note in ruler.notes]
    origin = contents.origin
    if origin.count < origin.of:
        notes.append(dropped_note(origin.of - origin.count, origin.of))
    filling = {column.name for column in contents.columns if column.fill is not None and contents.fills_gaps}
    if gaps := {name: whole.missing for name, (_, whole) in refits.items() if name in filling and whole.missing}:
        notes.append(filled_note(gaps))
    if not all(whole.totals.exact for _, whole in refits.values()):
        message = "This database has no exact quantiles, so medians and quartiles are close estimates, from counts."
        notes.append(Note("approximate-quantiles", message, severity="warning"))
    return notes


def _column(column: StoredColumn, ruler: ColumnRuler, whole: WholeSummary, dropping: bool) -> StoredColumn:
    """The reference for drift is the sample's, with the true ends and the true share of gaps."""
    missing = column.reference.missing if dropping else round(whole.sample.count * whole.missing / whole.count)
    reference = replace(
        describe(whole.sample, missing, ruler), five_numbers=tuple(np.sort(whole.five_numbers).tolist())
    )
    fill = None if column.fill is None else fill_value(whole, levels=bool(column.levels))
    return replace(column, ruler=replace(ruler, notes=()), fill=fill, reference=reference)


def _scorecard(card: Scorecard, refits: Refits) -> Scorecard:
    """Goalposts are the analyst's, and not fitted."""
    criteria = []
    for own in card.criteria:
        ruler, whole = refits[own.name]
        ruler = own.ruler if own.goalposts else replace(ruler, notes=(), sd_fallback=False)
        criteria.append(replace(own, ruler=ruler, fill=whole.median))
    return replace(card, criteria=tuple(criteria))


def _moved(segments: StoredSegments, old: tuple[StoredColumn, ...], new: tuple[StoredColumn, ...]) -> StoredSegments:
    """The same centres in original units, on the new rulers."""
    centres = np.array(segments.centres)
    for place, (before, after) in enumerate(zip(old[: centres.shape[1]], new, strict=False)):
        if before.ruler != after.ruler and before.ruler.treatment.weight:
            centres[:, place] = after.ruler.apply(before.ruler.invert(centres[:, place]))
    return replace(segments, centres=tuple(map(tuple, centres.tolist())))


def _sampled_parts(contents: Contents) -> tuple[str, ...]:
    found = {
        "shapes": any(column.ruler.shape_step for column in contents.columns),
        "segments": contents.segments,
        "equation": contents.equation,
        "reference": True,
    }
    return tuple(part for part, has in found.items() if has)


def _sample_note(sample: Sample, count: int) -> Note:
    called = {
        "shapes": "the powers or tables of quantiles",
        "segments": "the segments' centres",
        "equation": "the equation",
        "reference": "the reference for drift",
    }
    parts = listed(called[part] for part in sample.parts)
    return Note("fitted-on-sample", f"Fitted on {count:,} rows. A sample of {sample.rows:,} gave {parts}.")


def _kept_notes(fitted: Fitted) -> list[Note]:
    """Those of the fit to the sample that still stand, each saying what it counted."""
    scaled = {column.name for column in fitted.contents.columns} | set(
        fitted.contents.groups.inputs if fitted.contents.groups else ()
    )
    return [
        note if note.code in _OF_THE_COLUMNS else from_the_sample(note)
        for note in fitted.notes
        if note.code not in (*_REDONE, *_UNRELIABLE)
        and not (note.code in _REDONE_FOR_A_COLUMN and note.column in scaled)
    ]
