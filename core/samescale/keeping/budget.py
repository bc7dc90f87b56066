"""The memory that all visitors share. A table is admitted before it is read, or else told what size would fit."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from threading import RLock
from weakref import WeakKeyDictionary, WeakSet

from samescale.display.numbers import rounded
from samescale.keeping.host import memory_of_the_host
from samescale.notes import InputError
from samescale.reading import limits
from samescale.study.source import Source, Upload

SETTING = "SAMESCALE_MEMORY_MB"
REFUSALS = ("server-full", "too-large-for-server")
_MEGABYTE = 2**20
# `make bench PARTS=visitors` holds these. The server has every library loaded, the samples' results, and the process
# that draws pictures. A table is at its peak over a tour of every page, and its file is counted apart.
_SERVER = 430 * _MEGABYTE
_BYTES_A_ROW = 640
_BYTES_A_CELL = 10
# While a workbook or JSON is read, each cell is a Python object.
_BYTES_AN_OBJECT = 130
# The work that is done on a sample of rows grows with a small table, and then no further.
_SAMPLED_BYTES_A_CELL = 60
_MOST_SAMPLED = 35 * _MEGABYTE
# In a wide table it takes more, as every column of this many rows is used.
_ROWS_SAMPLED = 4_000
# A file of plain numbers, with the rest of its table, takes about this many times its size.
_TIMES_FILE = 9
_LEAST_SHARE = 1e-4


def room() -> int:
    """For tables and their files, in bytes."""
    budget = limits.whole_number_setting(SETTING, memory_of_the_host() // _MEGABYTE, "megabytes")
    return budget * _MEGABYTE - _SERVER


def largest_file() -> int:
    """In megabytes: as the setting says, or else as much as there is room for."""
    fitting = max((room() - _MOST_SAMPLED) // _TIMES_FILE // _MEGABYTE, 1)
    return limits.whole_number_setting(limits.SIZE_SETTING, min(fitting, limits.most_megabytes()), "megabytes")


@dataclass(eq=False)
class _Claim:
    """It grows as reading finds out more. `text` is the bytes of the table, unpacked."""

    file: int
    text: int = 0
    rows: int = 0
    columns: int = 0
    as_objects: bool = False

    @property
    def size(self) -> int:
        cells = self.rows * self.columns
        each = _BYTES_AN_OBJECT if self.as_objects else _BYTES_A_CELL
        of_a_wide_table = min(self.rows, _ROWS_SAMPLED) * self.columns * _SAMPLED_BYTES_A_CELL
        sampled = max(min(cells * _SAMPLED_BYTES_A_CELL, _MOST_SAMPLED), of_a_wide_table)
        return self.file + self.text + self.rows * _BYTES_A_ROW + cells * each + sampled

    def share_that_fits(self, room: int) -> float:
        """Of its rows, to within a twentieth of that share."""
        share = 1.0
        while share > _LEAST_SHARE and self._part(share).size > room:
            share *= 0.95
        return share

    def _part(self, share: float) -> "_Claim":
        return replace(self, file=int(share * self.file), text=int(share * self.text), rows=int(share * self.rows))


class Ledger:
    """A table or a file counts for as long as anything holds it. `make_room` lets go of sessions that have ended."""

    def __init__(self, make_room: Callable[[], object] = lambda: None) -> None:
        self._make_room = make_room
        self._tables: WeakKeyDictionary[Source | Upload, int] = WeakKeyDictionary()
        self._files = WeakSet[Upload]()
        self._arriving: list[_Claim] = []
        self._lock = RLock()

    def count_table(self, source: Source, holder: Source | Upload) -> None:
        frame = source.table.frame
        words = int(frame.select_dtypes("str").memory_usage(deep=True).sum())
        with self._lock:
            self._tables[holder] = _Claim(0, max(len(source.original.data), words), *frame.shape).size

    def count_files(self, files: Iterable[Upload]) -> None:
        with self._lock:
            self._files.update(files)

    @contextmanager
    def admitting(self, file: Upload, replacing: Source | None = None) -> Iterator[None]:
        """While the file is read. Reading raises InputError as soon as it knows of a size that does not fit."""
        claim = _Claim(len(file.data))

        def grow(extent: limits.Extent) -> None:
            with self._lock:
                claim.text = max(claim.text, extent.size)
                if extent.rows * extent.columns > claim.rows * claim.columns:
                    claim.rows, claim.columns, claim.as_objects = extent.rows, extent.columns, extent.as_objects
                self._require_room(claim, file, replacing)

        with self._lock:
            self._arriving.append(claim)
        try:
            with limits.told_to(grow):
                yield
        finally:
            with self._lock:
                self._arriving.remove(claim)

    def free(self, *but_for: object) -> int:
        """In bytes, as if the given tables, claims and files' bytes were gone."""
        gone = set(map(id, but_for))
        with self._lock:
            sizes = {id(own.data): len(own.data) for own in self._files}
            sizes |= {id(holder): size for holder, size in self._tables.items()}
            sizes |= {id(claim): claim.size for claim in self._arriving}
        return room() - sum(size for key, size in sizes.items() if key not in gone)

    def _require_room(self, claim: _Claim, file: Upload, replacing: Source | None) -> None:
        free = partial(self.free, claim, file.data, replacing)
        if free() < claim.size <= room():
            self._make_room()
            gc.collect()
        if claim.size > (left := free()):
            refusal = _refusal(claim, left)
            claim.file = claim.text = claim.rows = 0  # so that those who arrived with it need not all be refused
            raise refusal


def _refusal(claim: _Claim, free: int) -> InputError:
    too_large = claim.size > room()
    share = 0.9 * claim.share_that_fits(room() if too_large else free)
    fitting = f"{rounded(share * claim.file / _MEGABYTE, 2):,g} MB"
    if claim.rows > 1:
        fitting = f"{int(rounded(share * claim.rows, 2)):,} of its {claim.rows:,} rows ({fitting})"
    if too_large:
        message = f"This table is too large for this server's memory. About {fitting} would fit."
        remedy = "Export fewer rows or columns, or run Samescale on a computer with more memory."
        return InputError.of("too-large-for-server", message, remedy)
    message = "The server is busy with other tables, and has no room for this one just now."
    smaller = f", or with about {fitting}" if share > 0.05 else ""
    return InputError.of("server-full", message, f"Try again in a few minutes{smaller}.")
