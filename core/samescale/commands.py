"""What each command on a table or a recipe does. It gives the exit status."""

import csv
import io
import shutil
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from samescale.display.csv_file import csv_bytes, guard_notes
from samescale.files import STANDARD_STREAM, write_whole
from samescale.notes import InputError, Note, quoted
from samescale.preparing.columns import ColumnStore
from samescale.questions.data.profile import profile_table
from samescale.reading.limits import read_within_limit
from samescale.reading.read import file_bytes, read_table
from samescale.recipe.applying import apply_contents
from samescale.recipe.batch_file import read_batch, read_scaled, require_read_whole
from samescale.recipe.drift import check_contents
from samescale.recipe.format import from_json, to_json
from samescale.recipe.inverting import invert_contents
from samescale.recipe.recipe import Recipe, contents_of

DRIFT = 1
_INPUTS = ("file", "recipe", "data", "settings")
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


def _read(options: Namespace, name: str) -> bytes:
    given: Path | str = getattr(options, name)
    if isinstance(given, Path):
        return file_bytes(given)
    if [getattr(options, other, None) for other in _INPUTS].count(STANDARD_STREAM) > 1:
        raise InputError.of("bad-arguments", "Only one file can come from standard input.", "Name the other.")
    if not sys.stdin:
        raise InputError.of("no-file", "Standard input is closed.", "Name a file.")
    return read_within_limit(sys.stdin.buffer)


def _write(options: Namespace, data: bytes) -> None:
    if isinstance(options.output, Path):
        write_whole(options.output, data)
    else:
        sys.stdout.flush()
        # In pieces, as one long write to a pipe that closes can stop short without an error.
        shutil.copyfileobj(io.BytesIO(data), sys.stdout.buffer, io.DEFAULT_BUFFER_SIZE)


def _require_output(options: Namespace, kind: str, suffix: str) -> None:
    if not isinstance(output := options.output, Path):
        return
    for name in _INPUTS:
        given = getattr(options, name, None)
        given = Path("/dev/stdin") if given == STANDARD_STREAM else given
        if given and output.is_file() and given.exists() and output.samefile(given):
            raise InputError.of(
                "overwrites-input", f"{quoted(output)} is an input, so it is not overwritten.", "Choose another name."
            )
    if output.suffix.lower() in _SUFFIXES - {suffix}:
        message = f"This command writes {kind}, which the name {quoted(output)} does not suit."
        raise InputError.of("wrong-suffix", message, f"Use a name that ends in {suffix}.")


def _print(text: str) -> None:
    # A control character in a name could rewrite what the terminal shows.
    print("".join(c if c.isprintable() or c == "\n" else " " for c in text))


def _report(notes: Iterable[Note]) -> None:
    if not sys.stderr:  # if it is closed, print would write to standard output
        return
    for note in dict.fromkeys(notes):
        print(f"{note.severity}: {''.join(c if c.isprintable() else ' ' for c in str(note))}", file=sys.stderr)


def profile(options: Namespace) -> int:
    from samescale.present.profile import profile_json, profile_text

    table = read_table(_read(options, "file"), **_overrides(options))
    _print(
        (profile_json if options.json else profile_text)(table, profile_table(ColumnStore(table.frame), table.roles))
    )
    return 0


def fit(options: Namespace) -> int:
    _require_output(options, "JSON", ".json")
    table = read_table(_read(options, "file"), **_overrides(options))
    features = _names(options.features, table.frame.columns)
    recipe = Recipe.fit(table, features, options.scaler, segments=options.segments, target=options.target)
    _write(options, to_json(contents_of(recipe)).encode())
    _report([*table.notes, *recipe.notes])
    return 0


def apply(options: Namespace) -> int:
    _require_output(options, "CSV", ".csv")
    contents = from_json(_read(options, "recipe"))
    file = (read_scaled if options.inverse else read_batch)(contents, _read(options, "file"), **_overrides(options))
    if options.strict:
        require_read_whole(contents, file)
    frame = file.table.frame
    result = invert_contents(contents, frame) if options.inverse else apply_contents(contents, frame, mark=options.mark)
    output = file.output(result)
    _write(options, csv_bytes(output, marked=False))
    _report([*file.notes, *result.notes, *guard_notes(output)])
    return 0


def check(options: Namespace) -> int:
    from samescale.present.drift_report import drift_json, drift_text

    contents = from_json(_read(options, "recipe"))
    file = read_batch(contents, _read(options, "file"), **_overrides(options))
    if options.strict:
        require_read_whole(contents, file)
    result = check_contents(contents, file.table.frame)
    _print(drift_json(result) if options.json else drift_text(contents, result))
    _report(file.notes)
    return DRIFT if result.drifted else 0


def export(options: Namespace) -> int:
    from samescale.recipe.exports import excel, python, sql

    _require_output(options, *_EXPORTS[options.to])
    for option, target in (("keep", "sql"), ("data", "excel")):
        if getattr(options, option) is not None and options.to != target:
            raise InputError.of("bad-arguments", f"--{option} applies only with --to {target}.", "Leave it out.")
    contents = from_json(_read(options, "recipe"))
    if options.to == "excel":
        if options.output is None:
            raise InputError.of("bad-arguments", "A workbook cannot be printed.", "Name a file with -o.")
        file = read_batch(contents, _read(options, "data")) if options.data else None
        batch = file.with_written(contents.identifiers) if file else None
        _write(options, excel.workbook(contents, batch))
        _report(file.notes if file else ())
        return 0
    if options.to == "sql":
        code = sql.sql_query(contents, options.dialect, options.table, _names(options.keep))
    else:
        code = python.python_script(contents)
    _write(options, code.encode())
    return 0


def report(options: Namespace) -> int:
    from samescale.briefing.contents import compose
    from samescale.briefing.formats import WRITERS
    from samescale.study.opening import open_study
    from samescale.study.source import Upload

    suffix = options.output.suffix.lower() if isinstance(options.output, Path) else ".html"
    if (write := WRITERS.get(suffix)) is None:
        message = f"{quoted(options.output.name)} does not name a format."
        raise InputError.of("bad-arguments", message, f"End it in {' or '.join(WRITERS)}.")
    _require_output(options, "a briefing", suffix)
    path = options.file if isinstance(options.file, Path) else None
    file = Upload(path.name if path else "Standard input", _read(options, "file"), _overrides(options))
    settings = _read(options, "settings") if options.settings else None
    study, notes = open_study(file, path, settings, options.target)
    briefing = compose(study)
    _write(options, write(briefing))
    left_out = (Note("left-out", f"{title} is left out. {reason}") for title, reason in briefing.left_out.items())
    _report([*notes, *left_out])
    return 0
