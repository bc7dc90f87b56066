"""Write a file so that it is either whole or untouched."""

import os
import uuid
from os import PathLike
from pathlib import Path

from samescale.notes import InputError, quoted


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
