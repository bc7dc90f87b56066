"""The tables in the data folder."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from samescale.reading.read import file_bytes
from samescale.study.samples import described, descriptions
from samescale.study.source import Source, Upload

FOLDER = Path(__file__).resolve().parents[3] / "data"


def catalogue() -> Mapping[str, Mapping[str, Any]]:
    """By name; the dashboard opens on the first. A CSV that samples.toml does not mention goes before the rest."""
    entries = descriptions(FOLDER)
    batches = {entry.get("next_batch") for entry in entries.values()}
    files = {path.stem: path for path in sorted(FOLDER.iterdir()) if path.suffix.lower() == ".csv"}
    added = [name for name, path in files.items() if name not in entries and path.name not in batches]
    return {
        name: {"title": files[name].name, "path": files[name], **entries.get(name, {})}
        for name in [*added, *entries]
        if name in files
    }


def sample(name: str) -> Source:
    path = catalogue()[name]["path"]
    return _read(path, tuple(file.stat().st_mtime_ns for file in FOLDER.iterdir() if file.is_file()))


@lru_cache(maxsize=16)
def _read(path: Path, versions: tuple[int, ...]) -> Source:
    """Shared by all visitors. A redeploy can change the files under a running server, hence `versions`."""
    return replace(described(Upload(path.name, file_bytes(path)).read(), path), sample=path.stem, upload=None)
