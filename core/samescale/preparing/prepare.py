"""Apply a plan to a table: which rows and features are used, and why any are not."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype, is_numeric_dtype

from samescale.arrays import Mask
from samescale.notes import InputError, Note, counted, quoted
from samescale.numerics.scores import MOST_CLASSES
from samescale.parallel import parallel_if_long
from samescale.preparing.columns import MOST_LEVELS, Column, ColumnStore, with_tidy_levels
from samescale.preparing.dataset import LARGEST, Dataset, require_numbers
from samescale.preparing.plan import FEATURE_ROLES, Plan
from samescale.preparing.rows.duplicates import row_keys
from samescale.reading.columns.missing import infinite_note
from samescale.scaling.summary import Summary


def prepare(table: pd.DataFrame | ColumnStore, plan: Plan, *, for_model: bool = False) -> Dataset:
    """Apply the plan. Only for a model are rows that lack the target left out."""
    store = table if isinstance(table, ColumnStore) else ColumnStore(table)
    require_rows(len(frame := store.frame))
    usable, notes = _usable_features(store, plan)
    keep = np.ones(len(frame), dtype=bool)
    if plan.drop_duplicates:
        keep = ~pd.Series(row_keys(frame, plan.roles)).duplicated().to_numpy()
        message = f"{counted(int((~keep).sum()), 'duplicate row')} dropped, keeping the first of each."
        notes += (Note("duplicates-dropped", message),)
    if for_model and plan.target is not None:
        present = ~store.gaps(plan.target, plan.roles[plan.target])
        notes += _target_gap_notes(plan.target, present[keep])
        keep &= present
    if plan.missing == "drop":
        before = int(keep.sum())
        gappy = [name for name in usable if store.get(name, plan.roles[name]).summary.missing]
        if gappy and for_model and plan.target is not None:
            _require_classes_to_remain(store, keep, plan, gappy, plan.target)
        for name in gappy:
            keep &= ~store.gaps(name, plan.roles[name])
        if dropped := before - int(keep.sum()):
            if keep.sum() < 2:
                message = f"Dropping rows that lack a feature leaves {counted(int(keep.sum()), 'row')}."
                raise InputError.of("too-few-rows", message, "Fill the gaps instead, or choose fewer features.")
            notes += (dropped_note(dropped, before),)
    needed = [*usable, *([plan.target] if for_model and plan.target is not None else [])]
    rows = store if keep.all() else store.only(keep, {name: plan.roles[name] for name in needed})
    features = [rows.get(name, plan.roles[name]) for name in usable]
    features = _with_their_groups(features, frame, plan, keep)
    for column in features:
        require_squarable(column.name, column.summary)
    notes += _feature_notes(features, plan)
    features = [with_tidy_levels(c) if c.role == "category" else c for c in features if c.summary.count]
    if not features:
        raise InputError.of("no-features", "No feature has a value in the rows in use.", "Choose other features.")
    target = _target(rows, plan, plan.target) if for_model and plan.target is not None else None
    positions = store.every_row if rows is store else np.flatnonzero(keep)
    return Dataset(store, plan, positions, tuple(features), target, plan.notes + notes)


def _with_their_groups(features: list[Column], frame: pd.DataFrame, plan: Plan, keep: Mask) -> list[Column]:
    grouped = plan.within.grouped(frame) if plan.within else {}
    if not keep.all():
        grouped = {name: own.take(np.flatnonzero(keep)) for name, own in grouped.items()}
    return [replace(c, grouped=grouped[c.name]) if c.name in grouped and c.role == "quantity" else c for c in features]


def require_rows(count: int) -> None:
    if count < 2:
        message = f"The table has {'only one row' if count else 'no rows'}, so no column has a spread."
        raise InputError.of("too-few-rows", message, "Use a table with at least two rows.")


def require_squarable(name: str, summary: Summary) -> None:
    if summary.magnitude > LARGEST:
        message = f"{quoted(name)} has a value beyond 10¹⁰⁰ in size, which is too large to work with."
        remedy = "If it stands for a gap, blank it in the file. If not, use a larger unit or leave the column out."
        raise InputError.of("too-large-value", message, remedy, name)


def filled_note(gaps: Mapping[str, int]) -> Note:
    total = counted(sum(gaps.values()), "missing value")
    return Note("filled", f"{total} in {quoted(*gaps)}: where a distance or a model needs one, the median stands in.")


def dropped_note(dropped: int, before: int) -> Note:
    return Note("rows-dropped", f"{counted(dropped, 'row')} of {before:,} left out for lacking a feature.")


def _require_classes_to_remain(store: ColumnStore, keep: Mask, plan: Plan, features: list[str], target: str) -> None:
    """Dropping rows with gaps would leave one class, and the target would get the blame."""
    classes = store.frame[target][keep]
    for name in features:
        gaps = store.gaps(name, plan.roles[name])[keep]
        if gaps.any() and classes[~gaps].nunique() == 1 < classes.nunique():
            message = f"{quoted(name)} is filled for only one value of {quoted(target)}, so it gives the target away."
            raise InputError.of("not-a-feature", message, "Leave it out of the features.", name)


def _usable_features(store: ColumnStore, plan: Plan) -> tuple[list[str], tuple[Note, ...]]:
    """Those with values, and notes on the others. An identifier or a date is refused."""
    frame = store.frame
    if not plan.features:
        require_numbers(frame, plan)
        raise InputError.of("no-features", "No features are chosen.", "Choose at least one numeric column.")
    # The store keeps them. Text is the slowest, so it starts first.
    convertible = sorted(
        (name for name in plan.features if plan.roles[name] in FEATURE_ROLES), key=plan.roles.__getitem__
    )
    parallel_if_long(len(frame), lambda name: store.get(name, plan.roles[name]).summary, convertible)
    usable = []
    notes: list[Note] = []
    for name in plan.features:
        values = frame[name]
        role = plan.roles[name]
        if role not in (*FEATURE_ROLES, "constant"):
            message = f"{quoted(name)} is {'a date' if role == 'date' else 'an identifier'}, not a feature."
            raise InputError.of("not-a-feature", message, "Leave it out, or give it another role.", name)
        if role == "quantity":
            notes += store.notes.get(name, [])
        if role in FEATURE_ROLES and not store.get(name, role).summary.missing:
            usable.append(name)
            continue
        if is_float_dtype(values) and (infinite := int(np.isinf(values).sum())):
            notes.append(infinite_note(name, infinite))
        if store.gaps(name, plan.roles[name]).all():
            message = f"{quoted(name)} has no values, so it is left out."
            notes.append(Note("empty-column", message, "Fill it in to use it.", "warning", name))
        elif role == "constant" and not is_numeric_dtype(values):
            message = f"{quoted(name)} is the same in every row, so it is left out."
            notes.append(Note("constant-column", message, column=name))
        else:
            usable.append(name)
    return usable, tuple(notes)


def _feature_notes(features: list[Column], plan: Plan) -> tuple[Note, ...]:
    """What happens to each feature's gaps and rare levels."""
    notes = []
    gappy = [c for c in features if c.summary.missing and c.summary.count and c.role != "category"]
    if gappy and plan.missing == "fill":
        notes.append(filled_note({column.name: column.summary.missing for column in gappy}))
    if grouped := [column.name for column in features if column.grouped]:
        message = (
            f"Already scaled within groups, and so the same whether a result is raw or scaled: {quoted(*grouped)}."
        )
        notes.append(Note("scaled-within", message))
    if made := [column.name for column in features if column.name in plan.made_from_target]:
        message = f"Calculated from the target, {quoted(plan.target)}, and so a giveaway: {quoted(*made)}."
        notes.append(Note("made-from-target", message, "Leave it out of any model of the target.", "warning"))
    for column in features:
        name = quoted(column.name)
        if not column.summary.count:
            message = f"{name} has no values in the rows in use, so it is left out."
            notes.append(Note("empty-column", message, severity="warning", column=column.name))
        elif column.role == "category" and column.summary.missing:
            message = f"{counted(column.summary.missing, 'gap')} in {name} counted as a level of its own."
            notes.append(Note("missing-level", message, column=column.name))
        if len(column.levels) > MOST_LEVELS:
            message = f"{name} has {len(column.levels):,} levels; all but the {MOST_LEVELS - 1} commonest are pooled."
            notes.append(Note("levels-pooled", message, column=column.name))
    return tuple(notes)


def _target_gap_notes(name: str, present: Mask) -> tuple[Note, ...]:
    """A target is never filled. It is refused if fewer than three rows have it."""
    have = int(present.sum())
    lack = int((~present).sum())
    remedy = "Choose another target, or fill it in at the source."
    if have < 3:
        message = f"The target {quoted(name)} is missing in {lack:,} of {len(present):,} rows, leaving {have}."
        if not lack:
            message = f"The table has only {have} rows."
            remedy = "A model needs more."
        raise InputError.of("target-missing", message, remedy, name)
    if lack > have:
        message = (
            f"The target {quoted(name)} is mostly missing: {lack:,} of {len(present):,} rows lack it and are "
            f"left out. The other {have:,} may not be typical."
        )
        return (Note("target-mostly-missing", message, remedy, "warning", name),)
    message = f"{counted(lack, 'row')} left out of models for lacking the target, {quoted(name)}."
    return (Note("target-gaps", message, column=name),) if lack else ()


def _target(rows: ColumnStore, plan: Plan, name: str) -> Column:
    """Refused if it is an identifier or a date, has one value, or has too many classes."""
    role = plan.roles[name]
    remedy = "Choose another target."
    if role in ("identifier", "date"):
        message = f"{quoted(name)} is {'a date' if role == 'date' else 'an identifier'}, so it cannot be the target."
        raise InputError.of("bad-target", message, "Choose another target, or give it another role.", name)
    target = rows.get(name, "category" if role == "constant" else role)
    require_squarable(name, target.summary)
    if target.summary.constant:
        message = f"The target {quoted(name)} has only one value in the rows in use, so there is nothing to predict."
        raise InputError.of("one-class", message, remedy, name)
    if len(target.levels) > MOST_CLASSES:
        message = f"The target {quoted(name)} has {len(target.levels):,} classes; the limit is {MOST_CLASSES}."
        raise InputError.of("too-many-classes", message, "Choose another target, or merge its classes.", name)
    return target
