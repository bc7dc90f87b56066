"""The `samescale` command. Heavy libraries are imported by the command that needs them."""

import argparse
import errno
import io
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

from samescale.cli.app import run_dashboard
from samescale.cli.arguments import build_parser
from samescale.notes import InputError

# Status 1 means drift, or periods that do not compare. Those from 128 up are the shell's, for SIGINT and SIGPIPE.
BAD_INPUT = 2
FAULT = 3
INTERRUPTED = 130
CLOSED_PIPE = 141
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_ON_LARGE_SOURCES = ("fit", "apply", "check")


def main(arguments: Sequence[str] | None = None) -> int:
    """Gives the exit status. Bad input is one line on standard error, and only a fault of ours has a traceback."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write to a file or a pipe in a code page that has no minus sign.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    try:
        with _tidying_up_on_sigterm():
            options = build_parser().parse_args(arguments or ["app"])
            status = _run(options)
            print(end="", flush=True)  # a pipe that is closed must show here, and not as Python exits
            return status
    except InputError as error:
        _complain(f"samescale: {' '.join(str(error).split())}")
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _discard_unwritten_output()
        return CLOSED_PIPE
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            _complain(f"samescale: The output cannot be written: {error.strerror}.")
            _discard_unwritten_output()
            return BAD_INPUT
        _complain(f"{traceback.format_exc()}samescale: The command failed, and has no result.")
        return FAULT


def _complain(text: str) -> None:
    if sys.stderr:  # if it is closed, print would write to standard output
        with suppress(OSError):
            print(text, file=sys.stderr)


def _discard_unwritten_output() -> None:
    """Python would try to write it again on exit, and change the status when that fails."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(nowhere, stream.fileno())


@contextmanager
def _tidying_up_on_sigterm() -> Iterator[None]:
    """By default the signal ends Python on the spot, so no `finally` stops a server or removes a draft."""
    if threading.current_thread() is not threading.main_thread():  # which alone may handle signals
        yield
        return
    previous = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _run(options: argparse.Namespace) -> int:
    if options.command == "app":
        return run_dashboard(options)
    if options.command not in _ON_LARGE_SOURCES or not isinstance(options.file, Path):
        return _command("commands", options)
    from samescale.reading.formats.large import TOO_LARGE, is_several, kind_of_file

    try:
        if not is_several(options.file):
            return _command("commands", options)
    except InputError as error:
        if error.note.code not in TOO_LARGE or not kind_of_file(options.file):
            raise
    return _command("large", options)


def _command(module: str, options: argparse.Namespace) -> int:
    return int(getattr(import_module(f"samescale.cli.{module}"), options.command)(options))
