"""A table with all its settings, as one zip file."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from samescale.files import damaged, read_document
from samescale.keeping.earlier_formats import PROJECT_VERSION, SETTINGS_IN_A_PROJECT, rows_of_the_whole
from samescale.keeping.earlier_readings import opened_afresh
from samescale.keeping.found_table import read_as_found
from samescale.keeping.saved import FIELDS, Opened, Saved
from samescale.keeping.work import Work
from samescale.notes import InputError, Note
from samescale.reading import limits
from samescale.reading.columns.roles import ROLES
from samescale.reading.formats.kinds import PROJECT_MANIFEST
from samescale.study.source import Upload, WholeTable
from samescale.study.study import Study

SUFFIX = ".samescale"

_TABLE = "table"
_NEXT_BATCH = "next_batch"
_TEXT = {"type": "string"}
_SCHEMA = {
    "properties": {
        "version": {"enum": list(SETTINGS_IN_A_PROJECT)},
        "files": {
            "type": "object",
            "properties": dict.fromkeys((_TABLE, _NEXT_BATCH, "batch", "recipe"), _TEXT),
            "patternProperties": {"^[0-9a-f]{16}$": _TEXT},
            "required": [_TABLE],
            "additionalProperties": False,
        },
        "description": {
            "type": "object",
            "properties": {
                **dict.fromkeys(("title", "credit", "target"), _TEXT),
                "features": {"type": "array", "items": _TEXT},
                "lower_is_better": {"type": "array", "items": _TEXT},
                "roles": {"type": "object", "additionalProperties": {"enum": list(ROLES)}},
                "units": {"type": "object", "additionalProperties": _TEXT},
            },
            "additionalProperties": False,
        },
        "sample_of": {"type": ["integer", "null"], "minimum": 1},
        **FIELDS,
    },
    "required": ["version", "files", "reading", "description", "settings"],
}
# What zipfile raises for an archive that is cut short, encrypted or packed in a way that it does not know.
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, OSError, ValueError)


@dataclass(frozen=True, eq=False)
class Project:
    table: Upload
    description: Mapping[str, Any]
    next_batch: Upload | None
    files: Mapping[str, Upload]
    saved: Saved

    def open(self, overrides: Mapping[str, Any]) -> Opened:
        """Any `overrides` come before the saved ones, and the table is then found afresh."""
        saved = replace(self.saved, found={}, defaults={}) if overrides else self.saved

        def open_with(more: Mapping[str, Any]) -> Opened:
            source = read_as_found(replace(self.table, overrides={**saved.reading, **more, **overrides}), saved.found)
            return saved.opened_on(Study(source.described(self.description, self.next_batch), files=self.files))

        return open_with({}) if self.saved.found else opened_afresh(saved, open_with)


def _members(study: Study) -> dict[str, Upload]:
    work = Work.of(study).without_spare_files()
    return {_TABLE: work.table, **({_NEXT_BATCH: work.next_batch} if work.next_batch else {}), **work.files}


def to_bytes(study: Study) -> bytes:
    """The files as they were uploaded, after a manifest with the settings."""
    members = _members(study)
    manifest = {
        "format": "samescale-project",
        "version": PROJECT_VERSION,
        "files": {part: upload.name for part, upload in members.items()},
        "description": dict(study.source.description),
        "sample_of": study.source.drawn_from and study.source.drawn_from.rows,
        **Saved.of(study).fields(),
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(PROJECT_MANIFEST, json.dumps(manifest, indent=2, ensure_ascii=False, allow_nan=False))
        for part, upload in members.items():
            archive.writestr(part, upload.data)
    return file.getvalue()


def size_notes(study: Study) -> list[Note]:
    size = sum(len(upload.data) for upload in _members(study).values())
    most = limits.most_megabytes()
    message = f"Together your files are over {most:,} MB, so the project may be too large to open again."
    return [Note("large-project", message, "Remove the batch first.", "warning")] if size > most * 2**20 else []


def is_project(data: bytes) -> bool:
    """By the first member's name, so that one that was cut short is still known; else by the archive's list."""
    if not data.startswith(b"PK\x03\x04"):
        return False
    try:
        return (
            PROJECT_MANIFEST.encode() in data[:100] or PROJECT_MANIFEST in zipfile.ZipFile(io.BytesIO(data)).namelist()
        )
    except _UNREADABLE:
        return False


def from_bytes(data: bytes) -> Project:
    """Sizes are checked before anything is unpacked."""
    limits.require_size(len(data))
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        limits.require_size(sum(member.file_size for member in archive.infolist()), unpacked=True)
        manifest = read_document(_member(archive, PROJECT_MANIFEST), "project", PROJECT_VERSION, _SCHEMA)
        uploads = {part: Upload(name, _member(archive, part)) for part, name in manifest["files"].items()}
    except InputError:
        raise
    except _UNREADABLE as error:
        raise damaged("project", "it cannot be unpacked, and may have been cut short") from error
    table = uploads.pop(_TABLE)
    if rows := manifest.get("sample_of") or rows_of_the_whole(manifest["version"], table.name):
        table = replace(table, drawn_from=WholeTable(None, rows))
    next_batch = uploads.pop(_NEXT_BATCH, None)
    saved = Saved.from_fields(manifest, SETTINGS_IN_A_PROJECT[manifest["version"]])
    return Project(table, manifest["description"], next_batch, uploads, saved)


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more is unpacked than the size that the archive states, which is checked first."""
    size = archive.getinfo(name).file_size
    limits.require_size(size)
    with archive.open(name) as member:
        return member.read(size + 1)
