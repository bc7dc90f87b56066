"""What an export cannot do as Samescale does. The page, the command and the export itself all say the same."""

import textwrap
from collections.abc import Iterable

from samescale.notes import Note, counted, listed, quoted
from samescale.reading.formats.dialect import ALIGNED
from samescale.recipe.parts import Contents

BEYOND_FORMULAS = {
    "durations": ("lengths of time", " of seconds"),
    "typeset": ("written-out powers of ten or full-width digits", ""),
}
# The forms of number that the script reads, beyond signs, brackets, marks and a unit.
_SCRIPT_READS = (
    "zero dashes",
    "gap dashes",
    "thousands",
    "percent signs",
    "fractions",
    "zoned",
    "any case",
    "never as 0",
)
_USE_APPLY = "Use samescale apply, save the table by itself as plain CSV, or pass a DataFrame to the script's scaler."


def script_notes(contents: Contents) -> list[Note]:
    """Why the script would stop on a file like the training file."""
    rules = contents.file_rules
    if rules.separator is None:
        message = "The script reads only CSV files, and this recipe was fitted on another kind of table."
        return [Note("script-format", message, _USE_APPLY, "warning")]
    notes = []
    if rules.separator == ALIGNED:
        message = "The training file is lined up by spaces. The script stops at an empty cell, or one with a space."
        notes.append(Note("script-layout", message, _USE_APPLY, "warning"))
    if rules.data_lines or rules.reshaping:
        message = "The training file has more than names and data. The script stops at a total, a note or a heading."
        notes.append(Note("script-rows", message, _USE_APPLY, "warning"))
    unusual = (name for name, rule in contents.inputs.items() if rule.among_words or set(rule.forms) - {*_SCRIPT_READS})
    if names := list(map(quoted, unusual)):
        message = f"The script stops at a cell that is more than a number and its unit, as in {listed(names, 20)}."
        notes.append(Note("script-numbers", message, _USE_APPLY, "warning"))
    return notes


def workbook_notes(contents: Contents) -> list[Note]:
    """A spreadsheet reads what is pasted by its own rules, before any formula sees it."""
    numbers = [name for name, rule in contents.inputs.items() if rule.gives == "number"]
    notes = [*numeric_notes(contents, "workbook"), *row_notes(contents, "workbook", "Paste")]
    if commas := [name for name in numbers if contents.decimal_of(name) == ","]:
        message = f"The training file has decimal commas in {quoted(*commas)}."
        remedy = "Before pasting, check that your spreadsheet takes 1.250 for 1250 and 2,5 for a number."
        notes.append(Note("decimal-comma", message, remedy))
    if dated := [name for name, rule in contents.inputs.items() if rule.date_order]:
        message = f"A spreadsheet can swap the day and month of {quoted(*dated)} as they are pasted."
        notes.append(Note("date-order", message, "Check one such as 3 February, or paste dates as 2025-02-03."))
    return notes


def numeric_notes(contents: Contents, export: str) -> list[Note]:
    """They name every column that only Samescale can read."""
    notes = []
    for form, (what, unit) in BEYOND_FORMULAS.items():
        if names := [quoted(name) for name, rule in contents.inputs.items() if form in rule.forms]:
            message = f"The {export} cannot read the {what} in {listed(names, len(names))}."
            notes.append(Note("must-be-numeric", message, f"They must be plain numbers{unit} first.", "warning"))
    return notes


def row_notes(contents: Contents, export: str, verb: str) -> list[Note]:
    """For an export that takes every row that it is given. `verb` is how they get there."""
    rules = contents.file_rules
    if not rules.data_lines:
        return []
    first, last = rules.data_lines
    among = f", less {counted(len(rules.set_aside), 'line')} among them" if rules.set_aside else ""
    remedy = f"{verb} only the names and the data: in the training file, lines {first} to {last}{among}."
    return [Note("rows-not-set-aside", f"The {export} scales every row, even a total or a note.", remedy, "warning")]


def comment(notes: Iterable[Note], mark: str) -> str:
    """A line break in a column's name would end the comment, so nothing unprintable is kept."""
    texts = ("".join(char if char.isprintable() else " " for char in str(note)) for note in notes)
    return "".join(f"{mark} {line}\n" for text in texts for line in textwrap.wrap(text, 116))
