"""Recognise a source that an engine must read, as it is too large for memory or lies in several files."""

import glob
from itertools import takewhile
from pathlib import Path

from samescale.notes import InputError, quoted
from samescale.reading.formats.kinds import detect_format, detect_packing

TOO_LARGE = ("too-large", "too-many-cells")
_LOGS = {"a Delta": "_delta_log", "an Iceberg": "metadata/*.metadata.json", "a Hudi": ".hoodie"}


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
    _require_no_log(root)
    listed = (file for file in found if file.is_file())
    files = sorted(file for file in listed if not any(part[0] in "_." for part in file.relative_to(root).parts))
    others = [file.name for file in files if kind_of_file(file) != "parquet"]
    if others or not files:
        message = f"{quoted(path)} has {f'files that are not Parquet: {quoted(*others)}' if others else 'no files'}."
        raise InputError.of("no-file", message, 'Name one file, or Parquet files alone, as in "sales/*.parquet".')
    return files


def _require_no_log(root: Path) -> None:
    """Such a table keeps the files of its deleted rows, and only its log says which they are."""
    folder = root.resolve()
    partitions = takewhile(lambda own: "=" in own.name or own.name == "data", [folder, *folder.parents])
    tops = [folder, *(own.parent for own in partitions)]
    for kind, sign in _LOGS.items():
        if any(next(top.glob(sign), None) for top in tops) or next(folder.rglob(sign), None):
            message = f"{quoted(root)} holds {kind} table, whose files can include rows that were deleted."
            raise InputError.of("table-with-a-log", message, "Export it as Parquet, or open it in Spark or DuckDB.")


def require_outside(output: Path, source: Path) -> None:
    """Refuse an output that the next run would read as a part of its source."""
    if not is_several(source):
        return
    place, root = output.resolve(), root_of(source).resolve()
    pattern = root.joinpath(*source.parts[len(root_of(source).parts) :])
    inside = place.is_relative_to(root) and (source.is_dir() or _matches(place, pattern))
    if inside:
        message = f"{quoted(output)} is inside the source, {quoted(source)}, so it would be read as a part of it."
        raise InputError.of("overwrites-input", message, "Write it to another folder.")


def _matches(file: Path, pattern: Path) -> bool:
    """Before Python 3.13, a path does not take ** for any number of folders."""
    return file.match(pattern.name if "**" in pattern.parts else str(pattern))
