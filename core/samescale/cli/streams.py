"""Where a command reads from and writes to: files, standard streams and the terminal."""

import io
import shutil
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from samescale.files import STANDARD_STREAM, write_whole
from samescale.notes import InputError, Note, quoted
from samescale.reading.limits import read_within_limit
from samescale.reading.read import file_bytes

PARQUET = ".parquet"
_INPUTS = ("file", "recipe", "data", "settings", "before", "after")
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


def read_input(options: Namespace, name: str) -> bytes:
    """The bytes of the file that the option `name` gives, or of standard input."""
    given: Path | str = getattr(options, name)
    if isinstance(given, Path):
        return file_bytes(given)
    if [getattr(options, other, None) for other in _INPUTS].count(STANDARD_STREAM) > 1:
        raise InputError.of("bad-arguments", "Only one file can come from standard input.", "Name the other.")
    if not sys.stdin:
        raise InputError.of("no-file", "Standard input is closed.", "Name a file.")
    return read_within_limit(sys.stdin.buffer)


def write_output(options: Namespace, data: bytes) -> None:
    if isinstance(options.output, Path):
        write_whole(options.output, data)
    else:
        sys.stdout.flush()
        # In pieces, as one long write to a pipe that closes can stop short without an error.
        shutil.copyfileobj(io.BytesIO(data), sys.stdout.buffer, io.DEFAULT_BUFFER_SIZE)


def require_output(options: Namespace, kind: str, *suffixes: str) -> None:
    """Refuse, before any work, an output that is one of the inputs or whose ending promises another format."""
    if not isinstance(output := options.output, Path):
        return
    for name in _INPUTS:
        given = getattr(options, name, None)
        given = Path("/dev/stdin") if given == STANDARD_STREAM else given
        require_not_an_input(output, [given] if given else [])
    if output.suffix.lower() in _SUFFIXES.difference(suffixes):
        message = f"This command writes {kind}, which the name {quoted(output)} does not suit."
        raise InputError.of("wrong-suffix", message, f"Use a name that ends in {' or '.join(suffixes)}.")


def require_not_an_input(output: Path, inputs: Iterable[Path]) -> None:
    if output.is_file() and any(given.exists() and output.samefile(given) for given in inputs):
        message = f"{quoted(output)} is an input, so it is not overwritten."
        raise InputError.of("overwrites-input", message, "Choose another name.")


def is_parquet(output: Path | str) -> bool:
    return isinstance(output, Path) and output.suffix.lower() == PARQUET


def print_text(text: str) -> None:
    print("\n".join(map(_printable, text.split("\n"))))


def report_notes(notes: Iterable[Note]) -> None:
    """To standard error, so that they stay out of a piped result."""
    if not sys.stderr:  # if it is closed, print would write to standard output
        return
    for note in dict.fromkeys(notes):
        print(f"{note.severity}: {_printable(str(note))}", file=sys.stderr)


def _printable(line: str) -> str:
    """A control character in a name could rewrite what the terminal shows."""
    return "".join(char if char.isprintable() else " " for char in line)
