"""The tables in a folder, with what its samples.toml says of them."""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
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
    entry, table = descriptions(path.parent).get(path.stem, {}), source.table
    roles = {name: entry.get("roles", {}).get(name, role) for name, role in table.roles.items()}
    later = entry.get("next_batch")
    return replace(
        source,
        title=entry.get("title", source.title),
        table=replace(table, roles=roles, units={**table.units, **entry.get("units", {})}),
        credit=entry.get("credit", ""),
        features=tuple(entry["features"]) if "features" in entry else None,
        target=entry.get("target"),
        next_batch=Upload(later, file_bytes(path.parent / later)) if later else None,
    )
