"""Where the user says that the table is."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from samescale.notes import InputError, counted, quoted, require_choice
from samescale.reading.cells import on_lines

# The corrections that do not go by a line's number, and so hold for next month's file too.
FOR_ANY_FILE = ("header_lines", "drop_like", "stack", "turn", "merged")
MOST_HEADER_LINES = 12


@dataclass(frozen=True)
class Pointing:
    """The keywords of `read_table` that find the table. None, or nothing, leaves it to the reader."""

    table: int | None = None
    header_row: int | None = None
    last_row: int | None = None
    keep_rows: frozenset[int] = frozenset()
    drop_rows: frozenset[int] = frozenset()
    header_lines: int | None = None
    drop_like: Mapping[str, Sequence[str]] = field(default_factory=dict)
    stack: bool | None = None
    turn: bool = False
    merged: str | None = None

    @classmethod
    def of(cls, overrides: Mapping[str, Any]) -> Self:
        """From the keywords of `read_table`."""
        table, header_row, last_row = map(overrides.get, ("table", "header_row", "last_row"))
        header_lines, stack, merged = map(overrides.get, ("header_lines", "stack", "merged"))
        kept, dropped = (_lines(overrides.get(name)) for name in ("keep_rows", "drop_rows"))
        if table is not None and not _counts_from_one(table):
            raise InputError.of("unknown-table", f"{quoted(table)} is not a table's number.", "Count from 1.")
        if header_lines is not None and not (_counts_from_one(header_lines) and header_lines <= MOST_HEADER_LINES):
            message = f"A header cannot have {quoted(header_lines)} lines."
            raise InputError.of("bad-header-row", message, f"Choose from 1 to {MOST_HEADER_LINES}.")
        if both := kept & dropped:
            raise InputError.of(
                "bad-row", f"You chose both to keep and to drop {on_lines(sorted(both))}.", "Choose one."
            )
        _lines(last_row)
        require_choice(merged or "once", ("once", "repeat"), "way to take merged amounts")
        like = {
            str(name): [str(words)] if np.isscalar(words) else list(map(str, words))
            for name, words in (overrides.get("drop_like") or {}).items()
        }
        turn = bool(overrides.get("turn"))
        return cls(table, header_row, last_row, kept, dropped, header_lines, like, stack, turn, merged)

    def keywords(self) -> dict[str, Any]:
        """Those that were given, as JSON can hold them."""
        numbers = {name: getattr(self, name) for name in ("table", "header_row", "last_row", "header_lines")}
        lines = {"keep_rows": self.keep_rows, "drop_rows": self.drop_rows}
        others = {"drop_like": self.drop_like or None, "stack": self.stack, "turn": self.turn or None}
        given: dict[str, Any] = {name: int(value) for name, value in numbers.items() if value is not None}
        given |= {name: value for name, value in {**others, "merged": self.merged}.items() if value is not None}
        return given | {name: sorted(value) for name, value in lines.items() if value}

    @property
    def spared(self) -> frozenset[int]:
        """The lines that no rule may set aside."""
        return self.keep_rows | {self.last_row} if self.last_row else self.keep_rows

    def chosen_among(self, count: int, likeliest: int) -> int:
        """A place among the file's tables, from 0."""
        if self.table is None:
            return likeliest
        if self.table > count:
            message = f"There is no table {self.table}: the file has {counted(count, 'table')}."
            raise InputError.of("unknown-table", message, "Choose another, or point at its header row.")
        return self.table - 1

    def require_within(self, first_line: int, last_line: int, lines_in_file: int) -> None:
        """The first and last lines are those that could hold the table's rows."""
        if beyond := sorted(line for line in self.spared | self.drop_rows if line > lines_in_file):
            message = f"The file ends on line {lines_in_file:,}, so it has no {on_lines(beyond)}."
            raise InputError.of("bad-row", message, "Choose a line that it has.")
        if self.last_row and self.last_row < first_line:
            message = f"Line {self.last_row} cannot be the last row: the data starts on line {first_line}."
            raise InputError.of("bad-row", message, "Choose a later line, or an earlier header row.")
        if outside := sorted(line for line in self.keep_rows if not first_line <= line <= last_line):
            message = (
                f"The table's rows are on lines {first_line} to {last_line}, so {on_lines(outside)} cannot be kept."
            )
            raise InputError.of("bad-row", message, "Move the header row or the last row instead.")


def _counts_from_one(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool) and bool(value >= 1)


def _lines(given: Any) -> frozenset[int]:
    if given is None:
        return frozenset()
    lines = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for line in lines:
        if not _counts_from_one(line):
            raise InputError.of("bad-row", f"{quoted(line)} is not a line number.", "Count the file's lines from 1.")
    return frozenset(map(int, lines))
