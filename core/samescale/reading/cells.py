"""A table's body as columns of text, before any cell is interpreted."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from samescale.arrays import Floats, Mask, Positions
from samescale.cached import cached_property
from samescale.notes import listed, shortened
from samescale.reading.table import Decimal, SetAside

# An Arrow array of strings, in which null is an empty cell. Arrow has no type stubs.
Texts = Any


@dataclass(frozen=True)
class Row:
    line: int
    cells: Sequence[str]

    @cached_property
    def filled(self) -> list[str]:
        return list(filter(None, map(str.strip, self.cells)))

    @property
    def reach(self) -> int:
        """The number of columns up to its last filled cell."""
        return next((place for place in range(len(self.cells), 0, -1) if self.cells[place - 1].strip()), 0)

    def cell(self, place: int) -> str:
        return self.cells[place].strip() if place < len(self.cells) else ""

    def set_aside(self, reason: str) -> SetAside:
        return SetAside(self.line, reason, shortened(" | ".join(self.filled)))


@dataclass(frozen=True, eq=False)
class Cells:
    """`lines` says where in the file each row starts.

    A column may already be floats. If they were parsed from text, `decimal` is the mark that it had.
    `stored` has, by column, the cells that the file holds as numbers, and NaN for the rest.
    Where the rows differ in length, `fields` counts each one's, and `overflow` has by line those past the last column.
    """

    columns: Sequence[Texts]
    lines: Positions
    decimal: Decimal | None = None
    stored: Mapping[int, Floats] = field(default_factory=dict)
    fields: Positions | None = None
    overflow: Mapping[int, Sequence[str]] = field(default_factory=dict)
    codes: Mapping[int, Floats] = field(default_factory=dict)  # by column, the numbers behind a file's labels
    fractions: Collection[int] = ()  # the columns that a workbook shows as percentages

    def __len__(self) -> int:
        return len(self.lines)

    def rows(self, positions: Sequence[int] | Positions) -> list[Row]:
        """As text, with "" for an empty cell."""
        if not len(wanted := np.asarray(positions, dtype=np.intp)):
            return []
        # Arrow joins all of a column's chunks before it takes from them.
        start, stop = wanted.min(), wanted.max() + 1
        columns = [c[start:stop].take(wanted - start).cast(pa.string()).fill_null("").to_pylist() for c in self.columns]
        lines = self.lines[wanted].tolist()
        return [Row(line, [*cells, *self.overflow.get(line, ())]) for line, *cells in zip(lines, *columns, strict=True)]

    def on(self, lines: Collection[int]) -> Positions:
        """The places of the rows that start on these lines."""
        return np.flatnonzero(np.isin(self.lines, list(lines))) if lines else np.array([], dtype=np.intp)

    def between(self, left: int, right: int | None) -> Self:
        """Only these columns, for a table that stands beside another."""
        columns = self.columns[left:right]
        stored = {j - left: values for j, values in self.stored.items() if 0 <= j - left < len(columns)}
        fractions = [place - left for place in self.fractions]
        return replace(self, columns=columns, stored=stored, fields=None, overflow={}, fractions=fractions)

    def without(self, positions: Sequence[int] | Positions) -> Self:
        if not len(positions):
            return self
        keep = np.ones(len(self), dtype=bool)
        keep[np.asarray(positions)] = False
        kept = int(keep.sum())
        # Cutting off the end, the usual repair, needs no copy.
        columns = [c.slice(0, kept) if keep[:kept].all() else c.filter(keep) for c in self.columns]
        stored = {place: values[keep] for place, values in self.stored.items()}
        codes = {place: values[keep] for place, values in self.codes.items()}
        fields = None if self.fields is None else self.fields[keep]
        return replace(self, columns=columns, lines=self.lines[keep], stored=stored, fields=fields, codes=codes)


def texts_of(cells: pd.Series) -> Texts:
    return pa.array(cells.astype("str")).cast(pa.string())


def flags(condition: Any) -> Mask:
    """An Arrow condition as a NumPy mask, with null as false."""
    return np.asarray(condition.fill_null(False))


def matching(texts: Texts, pattern: str) -> Mask:
    return flags(pc.match_substring_regex(texts, pattern))


def may_contain(texts: Texts, mark: str) -> bool:
    """From one look at the bytes of all the cells together. A slice answers for the column that it was cut from."""
    stores = (chunk.buffers()[2] for chunk in getattr(texts, "chunks", [texts]))
    return any(store is not None and mark.encode() in store.to_pybytes() for store in stores)


def trimmed(texts: Texts) -> Texts:
    return pc.utf8_trim_whitespace(texts)


def blanked(texts: Texts, mask: Mask) -> Texts:
    return pc.if_else(mask, None, texts) if mask.any() else texts


def distinct(texts: Texts) -> tuple[Texts, Positions, Positions]:
    """The different values, how often each occurs, and each cell's place among them (-1 if empty)."""
    encoded = pc.dictionary_encode(texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts)
    places = np.asarray(encoded.indices.fill_null(-1)).astype(np.intp)
    return encoded.dictionary, np.bincount(places[places >= 0], minlength=len(encoded.dictionary)), places


def glance(texts: Texts, count: int = 200) -> Texts:
    """Some values from all over a column."""
    present = texts.drop_null() if texts.null_count else texts
    return present.take(np.arange(0, len(present), max(len(present) // count, 1)))


def on_lines(lines: Sequence[int] | Positions) -> str:
    shown = [str(line) for line in lines[:6]]
    return f"{'line' if len(lines) == 1 else 'lines'} {listed(shown + [''] * (len(lines) - len(shown)))}"
