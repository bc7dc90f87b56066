"""What an export cannot do as Samescale does. The page, the command and the export itself all say the same."""

import textwrap
from collections.abc import Iterable

from samescale.notes import Note, counted, listed, quoted
from samescale.reading.formats.dialect import ALIGNED
from samescale.recipe.exports.inputs import inputs_of
from samescale.recipe.parts import Contents

# Layouts on which the script could take the wrong column, and so does not try.
OBSTACLES = {
    "side by side": "it has tables side by side",
    "several files": "it is a zip of several files",
}
BEYOND_FORMULAS = {
    "durations": ("lengths of time", " of seconds"),
    "typeset": ("written-out powers of ten or full-width digits", ""),
}
_SAVE_AS_CSV = "Save the table by itself as CSV, with one row of names, or pass a DataFrame to the script's scaler."


def script_notes(contents: Contents) -> list[Note]:
    rules = contents.file_rules
    layout = rules.quirks.get("layout")
    if rules.separator is None:
        message = "The script reads only CSV files, and this recipe was fitted on another kind of table."
        return [Note("script-format", message, _SAVE_AS_CSV, "warning")]
    if layout in OBSTACLES:
        message = f"The script cannot read the training file, because {OBSTACLES[layout]}."
        return [Note("script-layout", message, _SAVE_AS_CSV, "warning")]
    if layout:
        message = "The training file's names span several rows. The script reads one, and stops if it lacks a name."
        return [Note("script-layout", message, _SAVE_AS_CSV, "warning")]
    if rules.separator == ALIGNED:
        message = "The training file is lined up by spaces. The script stops at a row that has an empty cell."
        return [Note("script-layout", message, _SAVE_AS_CSV, "warning")]
    if "lines" in rules.quirks:
        message = (
            "The script leaves out the same lines of the training file as we did. In another file it looks for totals, "
            "headings and footers by simpler rules, and lists what it leaves out."
        )
        return [Note("script-rows", message)]
    return []


def workbook_notes(contents: Contents) -> list[Note]:
    """A spreadsheet reads what is pasted by its own rules, before any formula sees it."""
    numbers = inputs_of(contents).numbers
    notes = [*numeric_notes(contents, "workbook"), *row_notes(contents, "workbook", "Paste")]
    if commas := [name for name, own in numbers.items() if own.mark == ","]:
        message = f"The training file has decimal commas in {quoted(*commas)}."
        remedy = "Before pasting, check that your spreadsheet takes 1.250 for 1250 and 2,5 for a number."
        notes.append(Note("decimal-comma", message, remedy))
    return notes


def numeric_notes(contents: Contents, export: str) -> list[Note]:
    """They name every column that only the script can read."""
    numbers = inputs_of(contents).numbers
    notes = []
    for form, (what, unit) in BEYOND_FORMULAS.items():
        if names := [quoted(name) for name, own in numbers.items() if form in own.forms]:
            message = f"The {export} cannot read the {what} in {listed(names, len(names))}."
            notes.append(Note("must-be-numeric", message, f"They must be plain numbers{unit} first.", "warning"))
    return notes


def row_notes(contents: Contents, export: str, verb: str) -> list[Note]:
    """For an export that takes every row that it is given. `verb` is how they get there."""
    quirks = contents.file_rules.quirks
    if "lines" not in quirks:
        return []
    first, last = quirks["lines"]
    among = f", less {counted(len(quirks['set_aside']), 'line')} among them" if "set_aside" in quirks else ""
    remedy = f"{verb} only the names and the data: in the training file, lines {first} to {last}{among}."
    return [Note("rows-not-set-aside", f"The {export} scales every row, even a total or a note.", remedy, "warning")]


def comment(notes: Iterable[Note], mark: str) -> str:
    """A line break in a column's name would end the comment, so nothing unprintable is kept."""
    texts = ("".join(char if char.isprintable() else " " for char in str(note)) for note in notes)
    return "".join(f"{mark} {line}\n" for text in texts for line in textwrap.wrap(text, 116))
