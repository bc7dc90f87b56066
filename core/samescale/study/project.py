"""A table with all its settings, as one zip file. Every later release must read each earlier version."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from samescale.files import damaged, read_document
from samescale.notes import InputError, Note
from samescale.reading import limits
from samescale.reading.formats import PROJECT_MANIFEST
from samescale.reading.roles import ROLES
from samescale.study.settings_file import READING_SCHEMA
from samescale.study.source import Source, Upload
from samescale.study.study import Study
from samescale.study.validation import Declared, ignored_notes, to_hand_on, validate

VERSION = 1
SUFFIX = ".samescale"

_TABLE = "table"
_NEXT_BATCH = "next_batch"
_TEXT = {"type": "string"}
_SCHEMA = {
    "properties": {
        "version": {"enum": [1]},
        "files": {
            "type": "object",
            "properties": dict.fromkeys((_TABLE, _NEXT_BATCH, "batch", "recipe"), _TEXT),
            "required": [_TABLE],
            "additionalProperties": False,
        },
        "reading": READING_SCHEMA,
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
        "settings": {"type": "object"},
    },
    "required": ["version", "files", "reading", "description", "settings"],
}
# What zipfile raises for an archive that is cut short, encrypted or packed in a way that it does not know.
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, OSError, ValueError)


@dataclass(frozen=True, eq=False)
class Project:
    """All that a study is made from, as bytes and plain values. `files` are a saved "recipe" and a new "batch"."""

    table: Upload
    description: Mapping[str, Any]
    next_batch: Upload | None
    files: Mapping[str, Upload]
    settings: Mapping[str, Any]

    @classmethod
    def of(cls, study: Study) -> Self:
        source = study.source
        table = source.upload or Upload(source.title, source.original.data)
        return cls(table, source.description, source.next_batch, dict(study.files), dict(study.settings))

    @property
    def uploads(self) -> dict[str, Upload]:
        return {_TABLE: self.table, **({_NEXT_BATCH: self.next_batch} if self.next_batch else {}), **self.files}

    def source(self) -> Source:
        return self.table.read().described(self.description, self.next_batch)

    def open(self, declared: Declared) -> tuple[Study, list[Note]]:
        """A file can be edited, so its settings are checked against its table."""
        plain = Study(self.source(), files=self.files)
        settings, ignored = validate(plain, self.settings, declared)
        return replace(plain, settings=settings), ignored_notes(ignored)


def to_bytes(study: Study, declared: Declared) -> bytes:
    """The files as they were uploaded, after a manifest with the settings."""
    project = Project.of(study)
    manifest = {
        "format": "samescale-project",
        "version": VERSION,
        "files": {part: upload.name for part, upload in project.uploads.items()},
        "reading": dict(project.table.overrides),
        "description": dict(project.description),
        "settings": to_hand_on(study, declared, in_full=True),
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(PROJECT_MANIFEST, json.dumps(manifest, indent=2, ensure_ascii=False, allow_nan=False))
        for part, upload in project.uploads.items():
            archive.writestr(part, upload.data)
    return file.getvalue()


def size_notes(study: Study) -> list[Note]:
    size = sum(len(upload.data) for upload in Project.of(study).uploads.values())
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
        manifest = read_document(_member(archive, PROJECT_MANIFEST), "project", VERSION, _SCHEMA)
        uploads = {part: Upload(name, _member(archive, part)) for part, name in manifest["files"].items()}
    except InputError:
        raise
    except _UNREADABLE as error:
        raise damaged("project", "it cannot be unpacked, and may have been cut short") from error
    table = replace(uploads.pop(_TABLE), overrides=manifest["reading"])
    next_batch = uploads.pop(_NEXT_BATCH, None)
    return Project(table, manifest["description"], next_batch, uploads, manifest["settings"])


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more is unpacked than the size that the archive states, which is checked first."""
    size = archive.getinfo(name).file_size
    limits.require_size(size)
    with archive.open(name) as member:
        return member.read(size + 1)
