"""Open what was saved without a snapshot of how its file was read, and lose nothing to a reader that has changed."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from samescale.keeping.saved import Opened, Saved
from samescale.notes import InputError, Note
from samescale.questions.data.doubts import as_numbers_again, doubt_key
from samescale.questions.data.settings import SETTLED_DOUBTS
from samescale.reading.columns.stand_ins import suspicion
from samescale.reading.table import Table

_DEEPEST_HEADER = 15
# What the reader may now do where the release that saved a project did not.
_NEWER_RULES = (
    "code-removed",
    "level-case",
    "totals-row",
    "aggregate-rows",
    "series-facts",
    "joined-header",
    "stacked",
)
_READ_AS_BEFORE = Note(
    "read-as-before",
    "Samescale would now read this file another way, which would lose some of your choices. It is read as it was.",
    "To take the new reading, choose “Undo all my corrections” on the Data page.",
    "warning",
)


def opened_afresh(saved: Saved, open_with: Callable[[Mapping[str, Any]], Opened]) -> Opened:
    """`open_with` takes further keywords of `read_table`."""
    fresh = open_with({})
    table = fresh.study.source.table
    kept = {}
    if saved.settings.get(SETTLED_DOUBTS.name) and any(note.code == "code-removed" for note in table.notes):
        kept = as_numbers_again(table, saved.reading)
        if _were_accepted(table, (with_codes := open_with(kept)).study.source.table, saved):
            fresh = replace(with_codes, notes=[*with_codes.notes, _READ_AS_BEFORE])
        else:
            kept = {}
    for earlier in _earlier_readings(table) if _stranded(fresh) else ():
        with suppress(InputError):
            if _stranded(other := open_with({**kept, **earlier})) < _stranded(fresh):
                return replace(other, notes=[*other.notes, _READ_AS_BEFORE])
    changed = [note.message for note in fresh.study.source.table.notes if note.code in _NEWER_RULES]
    message = f"This project's file was read afresh, so its figures may differ from those you saw. {' '.join(changed)}"
    afresh = Note("read-afresh", message, "The Data page can take any of that back.", "warning")
    return replace(fresh, notes=[*fresh.notes, afresh]) if changed else fresh


def _were_accepted(without: Table, with_codes: Table, saved: Saved) -> bool:
    """Whether the analyst was asked about one of these codes, and said that it is a number."""
    columns: dict[float, list[str]] = {}
    for name, rule in without.reading.columns.items():
        for code in rule.missing_values:
            columns.setdefault(code, []).append(name)
    counts = {code: int((with_codes.frame[names] == code).sum().sum()) for code, names in columns.items()}
    keys = [doubt_key(suspicion(code, counts[code], names)) for code, names in columns.items()]
    return any(key in str(saved.settings[SETTLED_DOUBTS.name]) for key in keys)


def _stranded(opened: Opened) -> int:
    """About how much of what was saved no longer applies."""
    ignored = sum(len(note.message) for note in opened.notes if note.code == "setting-ignored")
    return ignored + 100 * len(opened.study.shaped().faults)


def _earlier_readings(table: Table) -> Iterator[dict[str, Any]]:
    reading = table.reading
    if reading.stacked:
        yield {"stack": False}
    if (reading.separator or reading.sheet) and "header_row" not in reading.pointed:
        near = range(max(reading.first_row - _DEEPEST_HEADER, 0), reading.first_row)
        yield from ({"header_row": line} for line in reversed(near))
