"""The tables in the data folder."""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from samescale.reading.read import file_bytes
from samescale.study.source import Source, Upload

FOLDER = Path(__file__).resolve().parents[2] / "data"


def catalogue() -> Mapping[str, Mapping[str, Any]]:
    """By name; the dashboard opens on the first. A CSV that samples.toml does not mention goes before the rest."""
    described = tomllib.loads((FOLDER / "samples.toml").read_text(encoding="utf-8"))
    batches = {entry.get("next_batch") for entry in described.values()}
    files = {path.stem: path for path in sorted(FOLDER.iterdir()) if path.suffix.lower() == ".csv"}
    added = [name for name, path in files.items() if name not in described and path.name not in batches]
    return {
        name: {"title": files[name].name, "path": files[name], **described.get(name, {})}
        for name in [*added, *described]
        if name in files
    }


def sample(name: str) -> Source:
    path = catalogue()[name]["path"]
    return _read(path, path.stat().st_mtime_ns, (FOLDER / "samples.toml").stat().st_mtime_ns)


@lru_cache(maxsize=16)
def _read(path: Path, *versions: int) -> Source:
    """Shared by all visitors. A redeploy can change the files under a running server, hence `versions`."""
    entry, table = catalogue()[path.stem], Upload(path.name, file_bytes(path)).read().table
    roles = {name: entry.get("roles", {}).get(name, role) for name, role in table.roles.items()}
    table = replace(table, roles=roles, units={**table.units, **entry.get("units", {})})
    features = tuple(entry["features"]) if "features" in entry else None
    later = Upload(name, file_bytes(FOLDER / name)) if (name := entry.get("next_batch")) else None
    return Source(entry["title"], table, path.stem, entry.get("credit", ""), features, entry.get("target"), later)
