"""A table's body as columns of text, before any cell is interpreted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samescale.arrays import Mask, Positions
from samescale.notes import listed
from samescale.reading.table import Decimal, SetAside

# An Arrow array of strings, in which null is an empty cell. Arrow has no type stubs.
Texts = Any

_LONGEST_QUOTE = 120


@dataclass(frozen=True)
class Row:
    line: int
    cells: Sequence[str]

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    def set_aside(self, reason: str) -> SetAside:
        return SetAside(self.line, reason, shortened(" | ".join(self.filled)))


@dataclass(frozen=True, eq=False)
class Cells:
    """`lines` says where in the file each row starts. `ragged` rows did not fit the columns.

    A column may already be floats. If they were parsed from text, `decimal` is the mark that it had.
    """

    columns: Sequence[Texts]
    lines: Positions
    ragged: Sequence[Row] = ()
    decimal: Decimal | None = None

    def __len__(self) -> int:
        return len(self.lines)

    def rows(self, positions: Sequence[int] | Positions) -> list[Row]:
        """As text, with "" for an empty cell."""
        if not len(wanted := np.asarray(positions, dtype=np.intp)):
            return []
        # Arrow joins all of a column's chunks before it takes from them.
        start, stop = wanted.min(), wanted.max() + 1
        columns = [c[start:stop].take(wanted - start).cast(pa.string()).fill_null("").to_pylist() for c in self.columns]
        return [Row(int(self.lines[j]), cells) for j, *cells in zip(wanted, *columns, strict=True)]

    def without(self, positions: Sequence[int] | Positions) -> Self:
        if not len(positions):
            return self
        keep = np.ones(len(self), dtype=bool)
        keep[positions] = False
        kept = int(keep.sum())
        # Cutting off the end, the usual repair, needs no copy.
        columns = [c.slice(0, kept) if keep[:kept].all() else c.filter(keep) for c in self.columns]
        return replace(self, columns=columns, lines=self.lines[keep])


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


def shortened(text: str, most: int = _LONGEST_QUOTE) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def on_lines(lines: Sequence[int]) -> str:
    return f"{'line' if len(lines) == 1 else 'lines'} {listed(map(str, lines))}"
