"""The doubts about how a file was read that could change a result, and the choices that would settle each."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from samescale.notes import Note
from samescale.questions.data.settings import SETTLED_DOUBTS
from samescale.reading.columns.parsing import MARK_NAMES
from samescale.reading.table import Reading, Table
from samescale.study.study import Study


@dataclass(frozen=True)
class Remedy:
    """`label` is in our own words. `overrides` are keywords of `read_table`, laid over those in use."""

    label: str
    overrides: Mapping[str, Any]


def doubt_key(note: Note) -> str:
    """Short, free of the user's data, and different once the doubt itself changes."""
    return hashlib.sha256(f"{note.code} {note.column} {note.rows} {note.message}".encode()).hexdigest()[:12]


def open_doubts(study: Study) -> list[Note]:
    """Those about the whole table come first."""
    settled = study[SETTLED_DOUBTS]
    doubts = [note for note in study.table().notes if note.severity != "info" and doubt_key(note) not in settled]
    return sorted(doubts, key=lambda note: note.column is not None)


def remedy_for(note: Note, table: Table) -> Remedy | None:
    """Where one click can do it."""
    reading = table.reading
    rule = reading.columns.get(note.column or "")
    several = len(note.rows) > 1
    if note.code == "doubtful-total":
        dropped = [*reading.pointed.get("drop_rows", ()), *note.rows]
        return Remedy("Drop these rows" if several else "Drop this row", {"drop_rows": dropped})
    if note.code == "stand-in":
        suspicions = [other for other in table.notes if other.code == note.code]
        value = list(reading.stand_ins)[suspicions.index(note)]
        return Remedy(f"Treat {value:g} as missing", as_missing(reading, [value]))
    if note.code == "ambiguous-date" and rule:
        order = "month-first" if rule.date_order == "day-first" else "day-first"
        return Remedy(f"Read it {order.replace('-', ' ')}", {"date_order": order})
    if note.code == "ambiguous-number" and rule and rule.kind == "number":
        mark = "," if rule.decimal == "." else "."
        return Remedy(f"Use a decimal {MARK_NAMES[mark]}", {"decimal": mark})
    return None


def as_missing(reading: Reading, values: Iterable[float]) -> dict[str, Any]:
    """The override that adds these stand-ins, in every column where they are suspected."""
    chosen = {name: list(rule.missing_values) for name, rule in reading.columns.items()}
    for value in values:
        for name in reading.stand_ins[value]:
            chosen[name].append(value)
    return {"missing_values": {name: codes for name, codes in chosen.items() if codes}}
