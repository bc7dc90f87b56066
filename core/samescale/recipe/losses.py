"""Refuse a batch that lost a row or a value as it was read."""

import re
from collections.abc import Iterable

from samescale.notes import InputError, Note
from samescale.reading.layout.set_aside import ABOVE, DROPPED, HEADING_REASONS, RAGGED, set_aside_notes
from samescale.reading.layout.totals import is_labelled_as_a_total
from samescale.reading.table import SetAside, Table
from samescale.recipe.parts import Contents

NOT_WHOLE = "not-read-whole"
# The refusals that the user can overrule, and how.
STRICT_REFUSALS = (NOT_WHOLE, "already-scaled", "not-scaled")
REGARDLESS = "or go on regardless with --no-strict (in Python, strict=False)."
DOUBTED_ROWS = ("doubtful-total", "hidden-subtotals", "hidden-groups", "wordy-rows")
# Notes of what may be lost, but is only how a file is written if the training file had it too.
HABITS = ("short-rows", "other-tables", "at-limit", "columns-renamed", *DOUBTED_ROWS)
# Notes of what the reader did to a value, or could not tell.
_LOSSES = {"unreadable-cells", "infinite", "uncalculated-formulas", "error-cells", "other-sheet", "repeated-heading"}
_LOSSES |= {"new-unit", "new-mark", "new-code", "new-date-form"}


def label_of(row: SetAside) -> str:
    """Its first cell, unless that has no letters."""
    first = row.text.partition(" | ")[0]
    return first if re.search(r"[^\W\d_]", first) else ""


def lost_rows(contents: Contents, table: Table, *, header_stated: bool) -> list[SetAside]:
    """Those that were set aside, other than titles, totals and notes of a kind that the training file had too."""
    file = contents.file_rules
    expected = {"blank", DROPPED, *file.also_had, *(HEADING_REASONS if header_stated else ())} - {RAGGED}
    if not header_stated and any(note.code == "title-lines" and note.severity == "warning" for note in table.notes):
        expected.discard(ABOVE)  # they look like rows of data

    # An earlier release may have kept rows of the same file that are now set aside.
    as_fitted = table.fingerprint == contents.origin.fingerprint and (
        bool(contents.steps) or len(table.frame) >= contents.origin.of
    )

    def is_expected(row: SetAside) -> bool:
        if as_fitted:
            return row.reason != RAGGED
        if row.reason == "total" and label_of(row) not in file.total_labels:
            return row.reason in expected and is_labelled_as_a_total(label_of(row))
        return row.reason in expected

    return [row for row in table.reading.set_aside if not is_expected(row)]


def require_nothing_lost(contents: Contents, rows: list[SetAside], notes: Iterable[Note]) -> None:
    refused = {*_LOSSES, *HABITS}.difference(contents.file_rules.also_had)
    lost = [note for note in notes if note.code in refused and (note.severity != "info" or note.code == "short-rows")]
    if losses := [*set_aside_notes(rows), *lost]:
        raise InputError.of(NOT_WHOLE, " ".join(note.message for note in losses), f"Correct the file, {REGARDLESS}")
