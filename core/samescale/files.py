"""Our own files: written whole or not at all, and checked when read."""

import errno
import io
import json
import math
import os
import shutil
import stat
import tempfile
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

from samescale.notes import InputError, quoted

# A command's name for standard input or output.
STANDARD_STREAM = "-"

_MOST_BYTES = 50 * 2**20
_MOST_LINKS = 40  # as many as Linux follows
_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def write_whole(path: str | PathLike[str], data: bytes) -> None:
    """A file is replaced in one step and keeps its permissions. A device, pipe or open stream is written to."""
    with _refusing_if_unwritable(path):
        if stream := _stream_named_by(Path(path)):
            with stream:
                stream.write(data)
        else:
            with _replacing(Path(path).resolve()) as draft:
                draft.write_bytes(data)


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """As `write_whole`, for another program to write to: it is given a draft, which counts only if all goes well."""
    with _refusing_if_unwritable(path):
        if stream := _stream_named_by(path):
            with stream, drafting_for(stream) as draft:
                yield draft
        else:
            with _replacing(path.resolve()) as draft:
                yield draft


@contextmanager
def drafting_for(stream: BinaryIO) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield (draft := Path(folder) / "draft")
        with draft.open("rb") as file:
            shutil.copyfileobj(file, stream, io.DEFAULT_BUFFER_SIZE)


@contextmanager
def _refusing_if_unwritable(path: str | PathLike[str]) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError.of("cannot-write", f"{quoted(path)} cannot be written: {error.strerror}.") from error


def _stream_named_by(target: Path) -> BinaryIO | None:
    if (descriptor := _descriptor_named_by(target)) is not None:
        return os.fdopen(descriptor, "wb", closefd=False)
    return target.open("wb") if target.exists() and not target.is_file() else None


def _descriptor_named_by(path: Path) -> int | None:
    """Such as 1 for /dev/stdout. Opening that afresh would erase a file that the shell is appending to."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


@contextmanager
def _replacing(target: Path) -> Iterator[Path]:
    """Give a draft and then rename it, so that a reader never meets half a file."""
    old = target.stat() if target.exists() else None
    # A rename needs no leave to write to the file itself, so that is asked for here.
    if old and not (old.st_mode & _WRITABLE and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only")
    # Beside the target, because a rename is atomic only within one file system.
    draft = target.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        draft.touch(0o600 if old else 0o666, exist_ok=False)
        yield draft
        with draft.open("ab") as file:
            os.fsync(file.fileno())
        if old:
            if hasattr(os, "chown"):
                with suppress(PermissionError):  # only root may give a file away
                    os.chown(draft, old.st_uid, old.st_gid)
            draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def strict_json(text: str | bytes) -> Any:
    """Raises ValueError for anything but JSON with finite numbers and whole characters."""
    try:
        value = json.loads(text, parse_constant=_finite, parse_float=_finite, parse_int=_whole)
        json.dumps(value, ensure_ascii=False).encode()  # an escape can spell half of a character
        return value
    except RecursionError as error:
        raise ValueError("nested too deeply") from error


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _whole(text: str) -> int:
    _finite(text)
    return int(text)


def read_document(
    data: bytes,
    kind: str,
    newest: int,
    schema: Mapping[str, Any],
    upgraded: Callable[[dict[str, Any]], dict[str, Any]] = dict,
) -> dict[str, Any]:
    """A file in the format samescale-`kind`, or a refusal that says whether it is foreign, damaged or too new.

    An earlier version is `upgraded` before it is checked.
    """
    import jsonschema

    message = f"This is not a Samescale {kind} file."
    foreign = InputError.of(f"not-a-{kind}", message, "Use the JSON file that Samescale saved.")
    if len(data) > _MOST_BYTES or not data.decode("utf-8", "ignore").lstrip("\ufeff\0 \t\r\n").startswith("{"):
        raise foreign
    try:
        document: dict[str, Any] = strict_json(data)
    except ValueError as error:
        raise damaged(kind, "it is not valid JSON, and may have been cut short") from error
    if document.get("format") != f"samescale-{kind}":
        raise foreign
    if type(version := document.get("version")) is int and version > newest:
        message = f"This {kind} file is in format version {version}; this Samescale reads up to version {newest}."
        raise InputError.of(f"newer-{kind}", message, "Upgrade Samescale.")
    try:
        document = upgraded(document)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise damaged(kind, "a part of it is missing or wrong") from error
    validator = jsonschema.Draft202012Validator(schema, format_checker=jsonschema.FormatChecker(["date"]))
    if fault := jsonschema.exceptions.best_match(validator.iter_errors(document)):
        raise damaged(kind, f"at {fault.json_path}, {fault.message[:120]}")
    return document


def damaged(kind: str, fault: str) -> InputError:
    message = f"The {kind} file is damaged: {fault}."
    return InputError.of(f"damaged-{kind}", message, "Use an unedited copy, or save it again.")
