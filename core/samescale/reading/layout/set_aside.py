"""Why a row is not in the table, and the notes that say so."""

import re
from collections.abc import Collection, Mapping, Sequence

from samescale.notes import Note, counted
from samescale.reading.cells import Cells, on_lines
from samescale.reading.table import SetAside

RAGGED = "wrong number of fields"
DROPPED = "dropped by you"
ABOVE = "above the table"
BELOW = "below the table"
HEADING_REASONS = (ABOVE, "group names", "part of the header", "column descriptions", "units", "years", "series facts")
_REASONS = {
    ABOVE: ("title-lines", "above the table"),
    "group names": ("group-names", "of group names"),
    "part of the header": ("joined-header", "joined to the header"),
    "column descriptions": ("column-descriptions", "describing the columns"),
    "units": ("units-row", "of units"),
    "years": ("years-row", "of years under the names"),
    "series facts": ("series-facts", "of facts about the series"),
    "blank": ("blank-rows", "with no values"),
    "repeated header": ("repeated-header", "repeating the header"),
    "section heading": ("section-headings", "with only a section's heading"),
    "comment": ("comment-lines", "of comment"),
    BELOW: ("footer", "below the table"),
    "total": ("totals-row", "of totals"),
    "aggregate": ("aggregate-rows", "for groups of the other rows"),
    RAGGED: ("ragged-rows", "with the wrong number of fields"),
    DROPPED: ("rows-dropped", "that you dropped"),
}


class Sieve:
    """Takes rows out of `cells` and records why, sparing the lines that the user has put back."""

    def __init__(self, cells: Cells, spared: Collection[int]) -> None:
        self.cells = cells
        self.spared = spared
        self.set_aside: list[SetAside] = []

    def remove(self, reasons: Mapping[int, str]) -> None:
        """By place among the rows that are left."""
        places = [place for place in reasons if int(self.cells.lines[place]) not in self.spared]
        self.set_aside += [row.set_aside(reasons[j]) for j, row in zip(places, self.cells.rows(places), strict=True)]
        self.cells = self.cells.without(places)


def set_aside_notes(entries: Sequence[SetAside]) -> list[Note]:
    notes = []
    for reason, (code, phrase) in _REASONS.items():
        if found := [entry for entry in entries if entry.reason == reason]:
            lines = [entry.line for entry in found]
            message = f"Set aside {counted(len(lines), 'row')} {phrase}: {on_lines(lines)}."
            remedy = _doubt(reason, found)
            notes.append(Note(code, message, remedy, "warning" if remedy else "info", rows=tuple(lines)))
    return notes


def _doubt(reason: str, entries: list[SetAside]) -> str:
    if reason == RAGGED:
        return "Their values could be in the wrong columns. Put them back if they are not."
    if reason in (ABOVE, BELOW) and sum(len(re.findall(r"\| \W?\d", entry.text)) > 1 for entry in entries) >= 3:
        end = "header" if reason == ABOVE else "last"
        return f"They may be another table, or part of this one. If so, choose its {end} row."
    return ""
