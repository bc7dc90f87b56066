"""Recognise a source that an engine must read, as it is too large for memory or lies in several files."""

import glob
from itertools import takewhile
from pathlib import Path

from samescale.notes import InputError, quoted
from samescale.reading.formats.kinds import detect_format, detect_packing

TOO_LARGE = ("too-large", "too-many-cells")


def is_several(path: Path) -> bool:
    """Whether it is a folder or a pattern."""
    return path.is_dir() or (not path.exists() and glob.escape(str(path)) != str(path))


def root_of(path: Path) -> Path:
    """The folder itself, or the part of a pattern before any wildcard."""
    return path if path.is_dir() else Path(*takewhile(lambda part: glob.escape(part) == part, path.parts))


def kind_of_file(path: Path) -> str | None:
    """It is "parquet" or "text" for one that DuckDB can read in pieces."""
    if not path.is_file():
        return None
    try:
        with path.open("rb") as file:
            start = file.read(4_096)
        kind = None if start.startswith(b"PK") or detect_packing(start) else detect_format(start)
    except (InputError, OSError):
        return None
    return kind if kind in ("parquet", "text") else None


def files_in(path: Path) -> list[Path]:
    """Without those, such as _SUCCESS, that Spark and others leave beside the data."""
    if not is_several(path):
        return [path]
    found = path.rglob("*") if path.is_dir() else map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207
    root = root_of(path)
    listed = (file for file in found if file.is_file())
    files = sorted(file for file in listed if not any(part[0] in "_." for part in file.relative_to(root).parts))
    others = [file.name for file in files if kind_of_file(file) != "parquet"]
    if others or not files:
        message = f"{quoted(path)} has {f'files that are not Parquet: {quoted(*others)}' if others else 'no files'}."
        raise InputError.of("no-file", message, 'Name one file, or Parquet files alone, as in "sales/*.parquet".')
    return files
