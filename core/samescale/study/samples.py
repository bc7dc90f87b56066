"""The tables in a folder, with what its samples.toml says of them."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from samescale.notes import InputError
from samescale.reading.read import file_bytes
from samescale.study.source import Source, Upload

DESCRIPTIONS = "samples.toml"


def descriptions(folder: Path) -> Mapping[str, Mapping[str, Any]]:
    try:
        return (
            tomllib.loads(file_bytes(folder / DESCRIPTIONS).decode("utf-8-sig"))
            if (folder / DESCRIPTIONS).exists()
            else {}
        )
    except ValueError as error:
        raise InputError.of("bad-samples", f"{DESCRIPTIONS} cannot be read: {error}") from error


def described(source: Source, path: Path) -> Source:
    """With the title, credit, roles, units and choices that stand beside the file, if any do."""
    entry = descriptions(path.parent).get(path.stem, {})
    later = entry.get("next_batch")
    return source.described(entry, Upload(later, file_bytes(path.parent / later)) if later else None)
