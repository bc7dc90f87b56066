"""The rows and columns that a plan selects, ready for any analysis."""

import warnings
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype, is_numeric_dtype

from samescale.analyses.columns import (
    MOST_LEVELS,
    Column,
    ColumnStore,
    as_numbers,
    as_text,
    with_tidy_levels,
)
from samescale.analyses.duplicates import row_keys
from samescale.analyses.plan import FEATURE_ROLES, Plan
from samescale.notes import InputError, Note, counted, quoted
from samescale.parallel import in_parallel
from samescale.reading.missing import infinite_note
from samescale.reading.numbers import numbers_in
from samescale.reading.quantities import quantity_notes
from samescale.scaling.fitting import fit_column
from samescale.scaling.methods import log_for
from samescale.scaling.ruler import ColumnRuler, Ruler
from samescale.scaling.summary import BLOCK, Mask, Positions
from samescale.scaling.treatment import Scaling, Treatment, after_log

MOST_CLASSES = 30
# Distances and fits add up squares, which must not overflow.
_LARGEST = 1e100


@dataclass(frozen=True, eq=False)
class Dataset:
    """`positions` says which rows of `frame` are in use. Gaps stay NaN until `filled` is asked for."""

    store: ColumnStore
    plan: Plan
    positions: Positions
    features: tuple[Column, ...]
    target: Column | None
    notes: tuple[Note, ...]

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def frame(self) -> pd.DataFrame:
        return self.store.frame

    @property
    def quantities(self) -> tuple[Column, ...]:
        return tuple(column for column in self.features if column.role == "quantity")

    @property
    def width(self) -> int:
        """How many columns a model sees: a category has one for each level."""
        return sum(len(column.levels) if column.role == "category" else 1 for column in self.features)

    @cached_property
    def shuffled(self) -> Positions:
        """Every row, in a seeded order that is the same however the file was sorted. All draws start from it."""
        row_at = np.full(len(self.frame), -1)
        row_at[self.positions] = np.arange(len(self))
        rows = row_at[self.store.sorted_rows]
        return np.random.default_rng(self.plan.seed).permutation(rows[rows >= 0])

    def feature(self, name: str) -> Column:
        for column in self.features:
            if column.name == name:
                return column
        raise InputError.of("unknown-column", f"{quoted(name)} is not among the features.", "Choose one that is.")

    def unit(self, name: str) -> str:
        return self.plan.units.get(name, "")

    def require_target(self) -> Column:
        if self.target is None:
            raise InputError.of("no-target", "No target is chosen.", "Choose the column to predict or explain.")
        return self.target

    def require_quantities(self) -> tuple[Column, ...]:
        if not self.quantities:
            require_numbers(self.frame, self.plan)
            message = "None of the features is a quantity, so there is nothing to scale."
            raise InputError.of("no-features", message, "Add a numeric column to the features.")
        return self.quantities

    @cached_property
    def filled(self) -> Self:
        """With the medians of all these rows in the gaps: for work that holds no rows out."""
        if self.plan.missing != "fill":
            return self
        return replace(self, features=tuple(column.filled for column in self.features))

    @cached_property
    def with_gaps(self) -> Self:
        """For work that needs no value in a gap, so that none is filled."""
        if self.plan.missing != "fill":
            return self
        notes = tuple(note for note in self.notes if note.code != "filled")
        return replace(self, plan=replace(self.plan, missing="keep"), notes=notes)

    def treatment(self, column: Column, scaling: Scaling) -> Treatment:
        """Flags stay as they are unless named: standardised, one flip of a rare flag is worth several SDs."""
        treatment = scaling.treatment(column.name, scale=column.role == "quantity")
        return replace(treatment, name="none") if column.role == "category" else treatment

    def with_logs(self, scaling: Scaling, names: Collection[str]) -> Scaling:
        """Log these quantities before their method: log(1 + x) where the smallest value is 0."""
        chosen = dict(scaling.per_column)
        for column in self.quantities:
            treatment = scaling.treatment(column.name)
            log = log_for(column.summary) or "log"
            chosen[column.name] = after_log(log, treatment.method.name) if column.name in names else treatment.name
        return scaling.using(chosen)

    def ruler(self, scaling: Scaling) -> Ruler:
        def fit(column: Column) -> ColumnRuler:
            return fit_column(column.name, column.recorded.summary, self.treatment(column, scaling))

        if len(self) <= BLOCK:
            return Ruler(tuple(map(fit, self.features)))
        with warnings.catch_warnings():  # threads that each silence warnings would restore the filters out of order
            return Ruler(tuple(in_parallel(fit, self.features)))

    @cached_property
    def label_column(self) -> str | None:
        """The identifier that best names rows: text before numbers, and never one that mostly repeats."""
        names = self.plan.columns_with("identifier")
        naming = [name for name in names if self.frame[name].nunique() > 0.7 * len(self.frame)]
        return min(naming, key=lambda name: is_numeric_dtype(self.frame[name]), default=None)

    def labels(self, rows: Positions) -> list[str]:
        """A row without a name is known by its number in the table, counting from 1."""
        positions = self.positions[rows]
        names = self.frame[self.label_column].iloc[positions].tolist() if self.label_column else [None] * len(rows)
        pairs = zip(positions, names, strict=True)
        return [f"Row {position + 1:,}" if pd.isna(name) else as_text(name) for position, name in pairs]

    def label(self, row: int) -> str:
        return self.labels(np.array([row]))[0]

    def unique_labels(self) -> list[str]:
        labels = self.labels(np.arange(len(self)))
        uses = Counter(labels)
        pairs = zip(labels, self.positions, strict=True)
        return [label if uses[label] == 1 else f"{label} (row {position + 1:,})" for label, position in pairs]

    def find(self, label: str) -> int | None:
        """The first row with this label, or else with this number."""
        label, matches = label.strip(), np.zeros(len(self), dtype=bool)
        if self.label_column:
            names = self.frame[self.label_column].iloc[self.positions]
            wanted = pd.to_numeric(label, errors="coerce") if is_numeric_dtype(names) else label
            matches = (names == wanted).to_numpy()
        number = label.casefold().removeprefix("row").replace(",", "").strip()
        if not matches.any() and number.isdecimal():
            matches = self.positions == int(number) - 1
        return int(matches.argmax()) if matches.any() else None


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
        present = ~_gaps(frame, plan, plan.target)
        notes += _target_gap_notes(plan.target, present[keep])
        keep &= present
    if plan.missing == "drop":
        before = int(keep.sum())
        if for_model and plan.target is not None:
            _require_classes_to_remain(frame[keep], plan, usable, plan.target)
        for name in usable:
            keep &= ~_gaps(frame, plan, name)
        if dropped := before - int(keep.sum()):
            if keep.sum() < 2:
                message = f"Dropping rows that lack a feature leaves {counted(int(keep.sum()), 'row')}."
                raise InputError.of("too-few-rows", message, "Fill the gaps instead, or choose fewer features.")
            message = f"{counted(dropped, 'row')} of {before:,} left out for lacking a feature."
            notes += (Note("rows-dropped", message),)
    needed = [*usable, *([plan.target] if for_model and plan.target is not None else [])]
    rows = store if keep.all() else ColumnStore(frame.loc[keep, needed])
    features = [rows.get(name, plan.roles[name]) for name in usable]
    _require_squarable(features)
    notes += _feature_notes(features, plan)
    features = [with_tidy_levels(c) if c.role == "category" else c for c in features if c.summary.count]
    if not features:
        raise InputError.of("no-features", "No feature has a value in the rows in use.", "Choose other features.")
    target = _target(rows, plan, plan.target) if for_model and plan.target is not None else None
    return Dataset(store, plan, np.flatnonzero(keep), tuple(features), target, plan.notes + notes)


def require_rows(count: int) -> None:
    if count < 2:
        message = f"The table has {'only one row' if count else 'no rows'}, so no column has a spread."
        raise InputError.of("too-few-rows", message, "Use a table with at least two rows.")


def require_numbers(frame: pd.DataFrame, plan: Plan) -> None:
    if not plan.columns_with("quantity"):
        numeric = [name for name in frame.columns if is_numeric_dtype(frame[name])]
        message = (
            f"The table has no numeric column that measures something: {quoted(*numeric)} "
            "can only be read as constant, a flag, a code or an identifier."
            if numeric
            else "The table has no numeric column, so there is nothing to scale."
        )
        raise InputError.of("no-numbers", message, "Use a table with at least one column of numbers that vary.")


def _require_squarable(columns: list[Column]) -> None:
    for column in columns:
        if column.summary.magnitude > _LARGEST:
            message = f"{quoted(column.name)} has a value beyond 10¹⁰⁰ in size, which is too large to work with."
            remedy = "If it stands for a gap, blank it in the file. If not, use a larger unit or leave the column out."
            raise InputError.of("too-large-value", message, remedy, column.name)


def _gaps(frame: pd.DataFrame, plan: Plan, name: str) -> Mask:
    values = frame[name]
    if plan.roles[name] == "quantity" or is_float_dtype(values):
        return np.isnan(as_numbers(values))
    return values.isna().to_numpy()


def _require_classes_to_remain(rows: pd.DataFrame, plan: Plan, features: list[str], target: str) -> None:
    """Dropping rows with gaps would leave one class, and the target would get the blame."""
    for name in features:
        gaps = _gaps(rows, plan, name)
        if gaps.any() and rows[target][~gaps].nunique() == 1 < rows[target].nunique():
            message = f"{quoted(name)} is filled for only one value of {quoted(target)}, so it gives the target away."
            raise InputError.of("not-a-feature", message, "Leave it out of the features.", name)


def _usable_features(store: ColumnStore, plan: Plan) -> tuple[list[str], tuple[Note, ...]]:
    frame = store.frame
    if not plan.features:
        require_numbers(frame, plan)
        raise InputError.of("no-features", "No features are chosen.", "Choose at least one numeric column.")
    usable, notes = [], []
    for name in plan.features:
        values, role = frame[name], plan.roles[name]
        if role not in (*FEATURE_ROLES, "constant"):
            message = f"{quoted(name)} is {'a date' if role == 'date' else 'an identifier'}, not a feature."
            raise InputError.of("not-a-feature", message, "Leave it out, or give it another role.", name)
        if role == "quantity" and not is_numeric_dtype(values):
            notes += quantity_notes(name, values, numbers_in(values), ".")
        if role == "quantity" and not store.get(name, role).summary.missing:
            usable.append(name)
            continue
        if is_float_dtype(values) and (infinite := int(np.isinf(values).sum())):
            notes.append(infinite_note(name, infinite))
        if _gaps(frame, plan, name).all():
            message = f"{quoted(name)} has no values, so it is left out."
            notes.append(Note("empty-column", message, "Fill it in to use it.", "warning", name))
        elif role == "constant" and not is_numeric_dtype(values):
            message = f"{quoted(name)} is the same in every row, so it is left out."
            notes.append(Note("constant-column", message, column=name))
        else:
            usable.append(name)
    return usable, tuple(notes)


def _feature_notes(features: list[Column], plan: Plan) -> tuple[Note, ...]:
    notes = []
    gappy = [c for c in features if c.summary.missing and c.summary.count and c.role != "category"]
    if gappy and plan.missing == "fill":
        gaps = counted(sum(c.summary.missing for c in gappy), "missing value")
        names = quoted(*(column.name for column in gappy))
        notes.append(Note("filled", f"{gaps} in {names}: where a distance or a model needs one, the median stands in."))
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
    have, lack = int(present.sum()), int((~present).sum())
    remedy = "Choose another target, or fill it in at the source."
    if have < 3:
        message = f"The target {quoted(name)} is missing in {lack:,} of {len(present):,} rows, leaving {have}."
        if not lack:
            message, remedy = f"The table has only {have} rows.", "A model needs more."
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
    role, remedy = plan.roles[name], "Choose another target."
    if role in ("identifier", "date"):
        message = f"{quoted(name)} is {'a date' if role == 'date' else 'an identifier'}, so it cannot be the target."
        raise InputError.of("bad-target", message, "Choose another target, or give it another role.", name)
    target = rows.get(name, "category" if role == "constant" else role)
    _require_squarable([target])
    if target.summary.constant:
        message = f"The target {quoted(name)} has only one value in the rows in use, so there is nothing to predict."
        raise InputError.of("one-class", message, remedy, name)
    if len(target.levels) > MOST_CLASSES:
        message = f"The target {quoted(name)} has {len(target.levels):,} classes; the limit is {MOST_CLASSES}."
        raise InputError.of("too-many-classes", message, "Choose another target, or merge its classes.", name)
    return target
