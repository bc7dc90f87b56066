"""Our own files: written whole or not at all, and checked when read."""

import json
import math
import os
import uuid
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from samescale.notes import InputError, quoted

_MOST_BYTES = 50 * 2**20


def write_whole(path: str | PathLike[str], data: bytes) -> None:
    target = Path(path).resolve()
    # Beside the target, because a rename is atomic only within one file system.
    draft = target.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        if target.exists() and not target.is_file() and not target.is_dir():
            target.write_bytes(data)  # a device or pipe must not be replaced
            return
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError.of("cannot-write", f"{quoted(path)} cannot be written: {error.strerror}.") from error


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


def read_document(data: bytes, kind: str, newest: int, schema: Mapping[str, Any]) -> dict[str, Any]:
    """A file in the format samescale-`kind`, or a refusal that says whether it is foreign, damaged or too new."""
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
    validator = jsonschema.Draft202012Validator(schema, format_checker=jsonschema.FormatChecker(["date"]))
    if fault := jsonschema.exceptions.best_match(validator.iter_errors(document)):
        raise damaged(kind, f"at {fault.json_path}, {fault.message[:120]}")
    return document


def damaged(kind: str, fault: str) -> InputError:
    message = f"The {kind} file is damaged: {fault}."
    return InputError.of(f"damaged-{kind}", message, "Use an unedited copy, or save it again.")
