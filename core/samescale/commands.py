"""What each command on a table or a recipe does. It gives the exit status."""

import csv
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from samescale.analyses.profile import profile_table
from samescale.files import write_whole
from samescale.notes import InputError, Note, quoted
from samescale.present.downloads import csv_bytes
from samescale.reading.read import read_table
from samescale.recipe.applying import apply_contents, invert_contents
from samescale.recipe.batch import unit_notes
from samescale.recipe.recipe import Recipe

DRIFT = 1
_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|"}
_MARKS = {"point": ".", "comma": ","}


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


def _require_new_file(options: Namespace) -> None:
    output: Path | None = options.output
    for name in ("file", "recipe", "data", "settings"):
        given: Path | None = getattr(options, name, None)
        if output and given and output.exists() and given.exists() and output.samefile(given):
            raise InputError.of(
                "overwrites-input", f"{quoted(output)} is an input, so it is not overwritten.", "Choose another name."
            )


def _say(text: str) -> None:
    # A control character in a name could rewrite what the terminal shows.
    print("".join(c if c.isprintable() or c == "\n" else " " for c in text))


def _report(notes: Iterable[Note]) -> None:
    for note in dict.fromkeys(notes):
        print(f"{note.severity}: {''.join(c if c.isprintable() else ' ' for c in str(note))}", file=sys.stderr)


def profile(options: Namespace) -> int:
    from samescale.present.profile import profile_json, profile_text

    table = read_table(options.file, **_overrides(options))
    _say((profile_json if options.json else profile_text)(table, profile_table(table.frame, table.roles)))
    return 0


def fit(options: Namespace) -> int:
    _require_new_file(options)
    table = read_table(options.file, **_overrides(options))
    features = _names(options.features, table.frame.columns)
    recipe = Recipe.fit(table, features, options.scaler, segments=options.segments, target=options.target)
    recipe.save(options.output)
    _report([*table.notes, *recipe.notes])
    return 0


def apply(options: Namespace) -> int:
    _require_new_file(options)
    recipe = Recipe.load(options.recipe)
    # The recipe's reading rules describe original values, not scaled ones.
    table = (read_table if options.inverse else recipe.read)(options.file, **_overrides(options))
    if options.inverse:
        result, notes = invert_contents(recipe._contents, table.frame), []
    else:
        result, notes = (
            apply_contents(recipe._contents, table.frame, mark=options.mark),
            unit_notes(recipe._contents, table),
        )
    write_whole(options.output, csv_bytes(result.frame, marked=False))
    _report([*table.notes, *notes, *result.notes])
    return 0


def check(options: Namespace) -> int:
    from samescale.present.recipe import drift_json, drift_text

    recipe = Recipe.load(options.recipe)
    table = recipe.read(options.file, **_overrides(options))
    result = recipe.check(table.frame)
    _say(drift_json(result) if options.json else drift_text(recipe._contents, result))
    _report([*table.notes, *unit_notes(recipe._contents, table)])
    return DRIFT if result.drifted else 0


def export(options: Namespace) -> int:
    from samescale.recipe.exports import excel, python, sql

    _require_new_file(options)
    recipe = Recipe.load(options.recipe)
    if options.to == "excel":
        if options.output is None:
            raise InputError.of("bad-arguments", "A workbook cannot be printed.", "Name a file with -o.")
        write_whole(
            options.output, excel.workbook(recipe._contents, recipe.read(options.data).frame if options.data else None)
        )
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

    _require_new_file(options)
    if (write := WRITERS.get(options.output.suffix.lower())) is None:
        message = f"{quoted(options.output.name)} does not name a format."
        raise InputError.of("bad-arguments", message, f"End it in {' or '.join(WRITERS)}.")
    study, notes = open_study(options.file, _overrides(options), options.settings, options.target)
    briefing = compose(study)
    write_whole(options.output, write(briefing))
    left_out = (Note("left-out", f"{title} is left out. {reason}") for title, reason in briefing.left_out.items())
    _report([*notes, *left_out])
    return 0
