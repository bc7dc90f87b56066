"""The rows and columns that a plan selects, ready for any analysis."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from samescale.arrays import Floats, Mask, Positions
from samescale.cached import cached_property
from samescale.notes import InputError, Note, quoted
from samescale.parallel import parallel_if_long
from samescale.preparing.columns import Column, ColumnStore, as_column, as_text
from samescale.preparing.guesses.row_noun import singular
from samescale.preparing.plan import Plan
from samescale.reading.columns.numbers import plain_numbers
from samescale.reading.table import Role
from samescale.scaling.fitting import fit_column
from samescale.scaling.methods import log_for
from samescale.scaling.ruler import ColumnRuler, Ruler
from samescale.scaling.treatment import Scaling, Treatment, after_log

# Distances and fits add up squares, which must not overflow.
LARGEST = 1e100


@dataclass(frozen=True, eq=False)
class Dataset:
    """`positions` says which rows of `frame` are in use. Gaps stay NaN until `filled` is asked for."""

    store: ColumnStore
    plan: Plan
    positions: Positions
    features: tuple[Column, ...]
    target: Column | None
    notes: tuple[Note, ...]
    row_weights: Floats | None = None  # only an equation has them

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def frame(self) -> pd.DataFrame:
        return self.store.frame

    @property
    def noun(self) -> str:
        return self.plan.noun

    @property
    def one_noun(self) -> str:
        return singular(self.plan.noun)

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
        if self.positions is self.store.every_row:
            return self.store.shuffled(self.plan.seed)
        row_at = np.full(len(self.frame), -1)
        row_at[self.positions] = np.arange(len(self))
        rows = row_at[self.store.sorted_rows]
        return np.random.default_rng(self.plan.seed).permutation(rows[rows >= 0])

    def feature(self, name: str) -> Column:
        if name not in self._by_name:
            raise InputError.of("unknown-column", f"{quoted(name)} is not among the features.", "Choose one that is.")
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.features}

    def weights_of(self, rows: Positions | Mask | slice) -> Floats | None:
        return None if self.row_weights is None else self.row_weights[rows]

    def take(self, rows: Positions) -> Self:
        features = tuple(column.take(rows) for column in self.features)
        target = self.target and self.target.take(rows)
        weights = self.weights_of(rows)
        return replace(self, positions=self.positions[rows], features=features, target=target, row_weights=weights)

    def with_more_features(self, names: Collection[str]) -> Self:
        """For work that predicts nothing, where any quantity or flag may count, the target too."""
        added = (self.column(name, self.plan.roles[name]) for name in names if name not in self.plan.features)
        usable = tuple(column for column in added if column.summary.count and column.summary.magnitude <= LARGEST)
        plan = replace(self.plan, features=(*self.plan.features, *(column.name for column in usable)))
        return replace(self, plan=plan, features=(*self.features, *usable)) if usable else self

    def column(self, name: str, role: Role) -> Column:
        """Any of the table's columns, a feature or not, in the rows in use."""
        if self.positions is self.store.every_row:
            return self.store.get(name, role)
        return as_column(name, self.frame[name].iloc[self.positions], role)

    def category(self, name: str) -> Column:
        return self.column(name, "category")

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
        """Flags stay as they are unless named: standardised, one flip of a rare flag is worth several SDs.

        So does a column that is already scaled within groups.
        """
        treatment = scaling.treatment(column.name, scale=column.role == "quantity" and not column.grouped)
        return replace(treatment, name="none") if column.role == "category" else treatment

    def with_logs(self, scaling: Scaling, names: Collection[str]) -> Scaling:
        """Log these quantities before their method: log(1 + x) where the smallest value is 0."""
        chosen = dict(scaling.per_column)
        for column in (column for column in self.quantities if not column.grouped):
            treatment = scaling.treatment(column.name)
            log = log_for(column.summary) or "log"
            chosen[column.name] = after_log(log, treatment.method.name) if column.name in names else treatment.name
        return scaling.using(chosen)

    def ruler(self, scaling: Scaling) -> Ruler:
        """Fitted on the values that are there, never on filled ones."""

        def fit(column: Column) -> ColumnRuler:
            return fit_column(column.name, column.recorded.summary, self.treatment(column, scaling))

        return Ruler(tuple(parallel_if_long(len(self), fit, self.features)))

    @cached_property
    def label_column(self) -> str | None:
        """The column that best names rows: words before codes before numbers, and never one that mostly repeats."""
        naming = [name for name in self.plan.columns_with("identifier") if self._share_distinct(name) > 0.7]
        # A filter can leave one row for each level of a category.
        naming += [name for name in self.plan.columns_with("category") if self._share_distinct(name) > 0.95]
        if not naming:  # a year can name its row
            years = [name for name in self.plan.columns_with("date") if is_numeric_dtype(self.frame[name])]
            naming = [name for name in years if self.frame[name].is_unique]
        return min(naming, key=self._unlike_a_name, default=None)

    def _share_distinct(self, name: str) -> float:
        return self.frame[name].nunique() / len(self.frame)

    def _unlike_a_name(self, name: str) -> tuple[bool, bool]:
        first = self.frame[name].iloc[:50].dropna().astype(str)
        return is_numeric_dtype(self.frame[name]), bool(first.str.fullmatch(r"\S*\d\S*").mean() > 0.5)

    def labels(self, rows: Positions) -> list[str]:
        """A row without a name is known by its number in the table, counting from 1."""
        positions = self.positions[rows]
        names = self.frame[self.label_column].iloc[positions].tolist() if self.label_column else [None] * len(rows)
        pairs = zip(positions, names, strict=True)
        return [f"Row {position + 1:,}" if pd.isna(name) else as_text(name) for position, name in pairs]

    def label(self, row: int) -> str:
        return self.labels(np.array([row]))[0]

    def as_a_name(self, label: str) -> str:
        """For a sentence, in which a bare number would read as an amount."""
        return f"{self.one_noun} {label}" if label.isdecimal() and self.noun != "years" else label

    def unique_labels(self, rows: Positions | None = None) -> list[str]:
        """A label that rows share is followed by the row's number."""
        rows = np.arange(len(self)) if rows is None else rows
        named = zip(self.labels(rows), self.positions[rows], strict=True)
        return [f"{label} (row {place + 1:,})" if label in self._shared_labels else label for label, place in named]

    @cached_property
    def _shared_labels(self) -> set[str]:
        names = self.frame[self.label_column].iloc[self.positions] if self.label_column else pd.Series()
        return set(map(as_text, names[names.duplicated()].dropna()))

    def find(self, label: str) -> int | None:
        """The first row with this label, or else with this number."""
        label = label.strip()
        matches = np.zeros(len(self), dtype=bool)
        if self.label_column:
            names = self.frame[self.label_column].iloc[self.positions]
            wanted = plain_numbers(pd.Series([label]))[0] if is_numeric_dtype(names) else label
            matches = (names == wanted).to_numpy()
        number = label.casefold().removeprefix("row").replace(",", "").strip()
        if not matches.any() and number.isdecimal():
            matches = self.positions == int(number) - 1
        return int(matches.argmax()) if matches.any() else None


def require_numbers(frame: pd.DataFrame, plan: Plan) -> None:
    """Refuse a table without a quantity, naming any numeric columns that have another role."""
    if not plan.columns_with("quantity"):
        numeric = [name for name in frame.columns if is_numeric_dtype(frame[name])]
        message = (
            f"The table has no numeric column that measures something: {quoted(*numeric)} "
            "can only be read as constant, a flag, a code or an identifier."
            if numeric
            else "The table has no numeric column, so there is nothing to scale."
        )
        raise InputError.of("no-numbers", message, "Use a table with at least one column of numbers that vary.")
