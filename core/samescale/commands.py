"""What each command on a table or a recipe does. It gives the exit status."""

import csv
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from samescale.analyses.columns import ColumnStore
from samescale.analyses.profile import profile_table
from samescale.files import write_whole
from samescale.notes import InputError, Note, quoted
from samescale.present.downloads import csv_bytes
from samescale.reading.read import read_table
from samescale.recipe.applying import apply_contents
from samescale.recipe.batch_file import read_batch, read_scaled
from samescale.recipe.inverting import invert_contents
from samescale.recipe.recipe import Recipe

DRIFT = 1
_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|"}
_MARKS = {"point": ".", "comma": ","}
_EXPORTS = {"python": ("Python", ".py"), "sql": ("SQL", ".sql"), "excel": ("an Excel workbook", ".xlsx")}
# Other programs trust these endings to say what a file holds.
_SUFFIXES = {
    ".csv",
    ".tsv",
    ".json",
    ".py",
    ".sql",
    ".xlsx",
    ".xlsm",
    ".xlsb",
    ".xls",
    ".ods",
    ".parquet",
    ".gz",
    ".zip",
}


def _overrides(options: Namespace) -> dict[str, Any]:
    return {
        **{name: getattr(options, name) for name in ("sheet", "encoding", "header_row", "date_order")},
        "separator": _SEPARATORS.get(options.separator, options.separator),
        "decimal": _MARKS.get(options.decimal, options.decimal),
        "missing_values": options.missing,
    }


def _names(text: str | None, known: Iterable[object] = ()) -> list[str] | None:
    """A list such as a,b. A name that has a comma of its own goes in double quotes."""
    if text is None or text in known:
        return None if text is None else [text]
    return [name.strip() for name in next(csv.reader([text], skipinitialspace=True), []) if name.strip()]


def _require_output(options: Namespace, kind: str, suffix: str) -> None:
    output: Path | None = options.output
    for name in ("file", "recipe", "data", "settings"):
        given: Path | None = getattr(options, name, None)
        if output and given and output.exists() and given.exists() and output.samefile(given):
            raise InputError.of(
                "overwrites-input", f"{quoted(output)} is an input, so it is not overwritten.", "Choose another name."
            )
    if output and output.suffix.lower() in _SUFFIXES - {suffix}:
        message = f"This command writes {kind}, which the name {quoted(output)} does not suit."
        raise InputError.of("wrong-suffix", message, f"Use a name that ends in {suffix}.")


def _say(text: str) -> None:
    # A control character in a name could rewrite what the terminal shows.
    print("".join(c if c.isprintable() or c == "\n" else " " for c in text))


def _report(notes: Iterable[Note]) -> None:
    for note in dict.fromkeys(notes):
        print(f"{note.severity}: {''.join(c if c.isprintable() else ' ' for c in str(note))}", file=sys.stderr)


def profile(options: Namespace) -> int:
    from samescale.present.profile import profile_json, profile_text

    table = read_table(options.file, **_overrides(options))
    _say((profile_json if options.json else profile_text)(table, profile_table(ColumnStore(table.frame), table.roles)))
    return 0


def fit(options: Namespace) -> int:
    _require_output(options, "JSON", ".json")
    table = read_table(options.file, **_overrides(options))
    features = _names(options.features, table.frame.columns)
    recipe = Recipe.fit(table, features, options.scaler, segments=options.segments, target=options.target)
    recipe.save(options.output)
    _report([*table.notes, *recipe.notes])
    return 0


def apply(options: Namespace) -> int:
    _require_output(options, "CSV", ".csv")
    contents = Recipe.load(options.recipe)._contents
    file = (read_scaled if options.inverse else read_batch)(contents, options.file, **_overrides(options))
    frame = file.table.frame
    result = invert_contents(contents, frame) if options.inverse else apply_contents(contents, frame, mark=options.mark)
    write_whole(options.output, csv_bytes(file.output(result), marked=False))
    _report([*file.notes, *result.notes])
    return 0


def check(options: Namespace) -> int:
    from samescale.present.drift_report import drift_json, drift_text

    recipe = Recipe.load(options.recipe)
    file = read_batch(recipe._contents, options.file, **_overrides(options))
    result = recipe.check(file.table.frame)
    _say(drift_json(result) if options.json else drift_text(recipe._contents, result))
    _report(file.notes)
    return DRIFT if result.drifted else 0


def export(options: Namespace) -> int:
    from samescale.recipe.exports import excel, python, sql

    _require_output(options, *_EXPORTS[options.to])
    for option, target in (("keep", "sql"), ("data", "excel")):
        if getattr(options, option) is not None and options.to != target:
            raise InputError.of("bad-arguments", f"--{option} applies only with --to {target}.", "Leave it out.")
    recipe = Recipe.load(options.recipe)
    if options.to == "excel":
        if options.output is None:
            raise InputError.of("bad-arguments", "A workbook cannot be printed.", "Name a file with -o.")
        file = read_batch(recipe._contents, options.data) if options.data else None
        batch = file.with_written(recipe._contents.identifiers) if file else None
        write_whole(options.output, excel.workbook(recipe._contents, batch))
        _report(file.notes if file else ())
        return 0
    if options.to == "sql":
        code = sql.sql_query(recipe._contents, options.dialect, options.table, _names(options.keep))
    else:
        code = python.python_script(recipe._contents)
    if options.output:
        write_whole(options.output, code.encode())
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(code.encode())
    return 0


def report(options: Namespace) -> int:
    from samescale.briefing.contents import compose
    from samescale.briefing.formats import WRITERS
    from samescale.study.opening import open_study

    if (write := WRITERS.get(options.output.suffix.lower())) is None:
        message = f"{quoted(options.output.name)} does not name a format."
        raise InputError.of("bad-arguments", message, f"End it in {' or '.join(WRITERS)}.")
    _require_output(options, "a briefing", options.output.suffix.lower())
    study, notes = open_study(options.file, _overrides(options), options.settings, options.target)
    briefing = compose(study)
    write_whole(options.output, write(briefing))
    left_out = (Note("left-out", f"{title} is left out. {reason}") for title, reason in briefing.left_out.items())
    _report([*notes, *left_out])
    return 0
