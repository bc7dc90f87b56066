"""One column of a table as numbers, according to its role."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype, is_numeric_dtype, is_object_dtype, is_string_dtype

from samescale.arrays import Floats, Mask, Positions
from samescale.cached import cached_property
from samescale.notes import Note
from samescale.numerics.absorbing import Levels
from samescale.preparing import gaps
from samescale.preparing.rows.row_order import order_by_contents
from samescale.reading.columns.numbers import numbers_in, plain_numbers
from samescale.reading.columns.quantities import quantity_notes
from samescale.reading.columns.roles import guess_role
from samescale.reading.table import Role
from samescale.scaling.groups import Grouped
from samescale.scaling.summary import Summary
from samescale.words import FLAG_WORDS

MISSING_LEVEL = "(missing)"
OTHER_LEVEL = "(other)"
MOST_LEVELS = 30


@dataclass(frozen=True, eq=False)
class Column:
    """NaN is a missing value. A flag or category holds positions in `levels`.

    Once its gaps are filled, `unfilled` is the column as it was. It is `grouped` if it was scaled within groups.
    """

    name: str
    role: Role
    values: Floats
    levels: tuple[str, ...] = ()
    unfilled: "Column | None" = None
    grouped: Grouped | None = None

    @cached_property
    def summary(self) -> Summary:
        return Summary(self.values)

    @property
    def recorded(self) -> "Column":
        """With its gaps. Whatever is fitted to a column, or said of it, comes from this."""
        return self.unfilled or self

    def lacks(self, rows: int | Positions) -> Mask:
        return np.isnan(self.recorded.values[rows])

    @cached_property
    def filled(self) -> Self:
        return self.filled_with(self.fill_value) if self.summary.missing else self

    def filled_with(self, value: float) -> Self:
        return replace(self, values=gaps.fill_gaps(self.values, value), unfilled=self.recorded)

    def take(self, rows: Positions) -> Self:
        unfilled, grouped = self.unfilled and self.unfilled.take(rows), self.grouped and self.grouped.take(rows)
        return replace(self, values=self.values[rows], unfilled=unfilled, grouped=grouped)

    def by_level(self, weights: Floats | None = None) -> Levels:
        """Its rows grouped, for a flag or category without gaps."""
        return Levels(self.values.astype(np.intp), len(self.levels), weights)

    def refitted_on(self, rows: Positions) -> Self:
        """With its groups' parameters, if it has any, taken from these rows alone."""
        if self.grouped is None:
            return self
        values = self.grouped.fitted_on(rows)
        return replace(self, values=np.where(np.isnan(values), self.values, values))

    @property
    def fill_value(self) -> float:
        return gaps.fill_value(self.summary, levels=bool(self.levels))


class ColumnStore:
    """A frame's columns, each converted once, so that datasets with the same rows share them and their statistics."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self._made: dict[tuple[str, Role], Column] = {}
        self._shuffled: dict[int, Positions] = {}
        self.notes: dict[str, list[Note]] = {}  # on each column of text that was read as a quantity

    @cached_property
    def every_row(self) -> Positions:
        return np.arange(len(self.frame))

    def shuffled(self, seed: int) -> Positions:
        """Every row, in an order that is the same however the file was sorted. Only the latest seed's is kept."""
        if (rows := self._shuffled.get(seed)) is None:
            rows = np.random.default_rng(seed).permutation(self.sorted_rows)
            self._shuffled = {seed: rows}
        return rows

    @cached_property
    def sorted_rows(self) -> Positions:
        """By the table alone, so that no choice of the analyst's moves a row to the other side of a split."""
        return order_by_contents(self.frame, self._identifiers_last())

    def _identifiers_last(self) -> Iterator[str]:
        """A file that is sorted is often numbered afresh."""
        identifiers = []
        for name, values in self.frame.items():
            if guess_role(str(name), values) == "identifier":
                identifiers.append(str(name))
            else:
                yield str(name)
        yield from identifiers

    def get(self, name: str, role: Role) -> Column:
        if (name, role) not in self._made:
            values = self.frame[name]
            if role == "quantity" and not is_numeric_dtype(values):
                numbers = numbers_in(values)
                self.notes[name] = quantity_notes(name, values, numbers, ".")
                values = pd.Series(numbers.values)
            self._made[name, role] = as_column(name, values, role)
        return self._made[name, role]

    def gaps(self, name: str, role: Role) -> Mask:
        if role == "quantity" or is_float_dtype(self.frame[name]):
            return np.isnan(self.get(name, "quantity").values)
        return self.frame[name].isna().to_numpy()

    def only(self, keep: Mask, roles: Mapping[str, Role]) -> "ColumnStore":
        """Some of its rows and columns. A quantity keeps the numbers that the whole column gave."""
        rows = self.frame.loc[keep, list(roles)]
        for name in (name for name, role in roles.items() if role == "quantity"):
            rows[name] = self.get(name, "quantity").values[keep]
        return ColumnStore(rows)


def as_numbers(values: pd.Series) -> Floats:
    """Floats, with NaN for whatever is missing, infinite or not a number."""
    numbers = plain_numbers(values) if is_numeric_dtype(values) else numbers_in(values).values
    return numbers if values.dtype.kind in "iub" else finite_or_gap(numbers)


def finite_or_gap(numbers: Floats) -> Floats:
    infinite = np.isinf(numbers)
    return np.where(infinite, np.nan, numbers) if infinite.any() else numbers


def as_text(value: object) -> str:
    """A level or label as typed: the code 3 is '3', even after a gap has made its column float."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def as_column(name: str, values: pd.Series, role: Role) -> Column:
    """A flag counts its 'yes' as 1. A category's levels run from the most common to the rarest."""
    if role not in ("flag", "category"):
        return Column(name, "quantity", as_numbers(values))
    if is_float_dtype(values):
        values = values.where(np.isfinite(values.astype(float)))
    found, distinct = pd.factorize(values, sort=True)
    texts = [as_text(level) for level in distinct.tolist()]
    if role == "flag":
        spellings = {text.casefold(): text for text in reversed(texts)}
        words = next((pair for pair in FLAG_WORDS if set(spellings) <= set(pair)), None)
        levels = [spellings.get(word, word) for word in words] if words else [*texts, OTHER_LEVEL, OTHER_LEVEL][:2]
        codes = [words.index(text.casefold()) for text in texts] if words else list(range(len(texts)))
    else:
        order = np.argsort(-np.bincount(found[found >= 0], minlength=len(texts)), kind="stable")
        levels = [texts[j] for j in order.tolist()]
        codes = np.argsort(order).tolist()
    return Column(name, role, np.array([*codes, np.nan])[found], tuple(levels))


def group_codes(values: pd.Series) -> Positions:
    """A number for each group, however it is capitalised or spaced, and −1 for a gap."""
    codes, distinct = pd.factorize(values)
    if not (is_string_dtype(distinct) or is_object_dtype(distinct)):
        return codes
    spelt_alike = pd.factorize(np.array(["".join(str(own).split()).lower() for own in distinct.tolist()], object))[0]
    return np.asarray(np.append(spelt_alike, -1)[codes])


def with_tidy_levels(column: Column, *, pooled: bool = True) -> Column:
    """Pool a category's rarest levels, and let its gaps be a level, since text has no median."""
    values = column.values
    levels = column.levels
    if pooled and len(levels) > MOST_LEVELS:
        values = np.minimum(values, MOST_LEVELS - 1)
        levels = (*levels[: MOST_LEVELS - 1], OTHER_LEVEL)
    if np.isnan(values).any():
        values = np.nan_to_num(values, nan=len(levels))
        levels = (*levels, MISSING_LEVEL)
    return replace(column, values=values, levels=levels)


def spellings(levels: Iterable[str]) -> dict[str, str]:
    """The level that each word stands for. Programs differ in how they write 3 and true as text."""
    own = {level: level for level in levels if level not in (MISSING_LEVEL, OTHER_LEVEL)}
    others = {}
    for level in own:
        if level.lstrip("-").isdecimal():
            others[f"{level}.0"] = level
        if level.lower() in ("true", "false"):
            others |= dict.fromkeys((level.lower(), level.title(), level.upper()), level)
    return own | {word: level for word, level in others.items() if word not in own}
