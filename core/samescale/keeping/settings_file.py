"""Settings as a small file, to load beside the same table."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from samescale.files import read_document
from samescale.keeping.earlier_formats import SETTINGS_VERSION
from samescale.keeping.found_table import read_as_found
from samescale.keeping.saved import FIELDS, Opened, Saved
from samescale.notes import Note
from samescale.study.source import Source, Upload
from samescale.study.study import Study

_SCHEMA = {
    "properties": {
        "version": {"type": "integer", "minimum": 1},
        "fingerprint": {"type": "string"},
        **FIELDS,
    },
    "required": ["version", "fingerprint", "reading", "settings"],
}


@dataclass(frozen=True)
class SettingsFile:
    fingerprint: str
    saved: Saved

    def saved_for(self, fingerprint: str) -> Saved:
        return self.saved if fingerprint == self.fingerprint else self.saved.for_another_file()

    def read(self, upload: Upload) -> Source:
        """In the saved way, but for any overrides that the upload has of its own."""
        saved = self.saved_for(upload.fingerprint)
        return read_as_found(
            replace(upload, overrides={**saved.reading, **upload.overrides}), {} if upload.overrides else saved.found
        )

    def opened_on(self, plain: Study) -> Opened:
        """Another file gets a warning, or a refusal if it lacks the features or the target."""
        fingerprint = plain.source.table.fingerprint
        return self.saved_for(fingerprint).opened_on(plain, same_file=fingerprint == self.fingerprint)


def to_json(study: Study) -> str:
    document = {
        "format": "samescale-settings",
        "version": SETTINGS_VERSION,
        "fingerprint": study.source.table.fingerprint,
        **Saved.of(study).fields(),
    }
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def from_json(data: bytes) -> SettingsFile:
    document = read_document(data, "settings", SETTINGS_VERSION, _SCHEMA)
    return SettingsFile(document["fingerprint"], Saved.from_fields(document, document["version"]))


def disclosures(study: Study) -> list[Note]:
    """For beside the download, where the file is not free of rows after all."""
    identifiers = [name for name, role in {**study.source.table.roles, **study.roles()}.items() if role == "identifier"]
    if not any(name in identifiers for name in _tested_columns(study.settings)):
        return []
    return [Note("holds-rows", "A step names rows by their identifier, and so does this file.", severity="warning")]


def _tested_columns(node: object) -> Iterator[object]:
    """By any step, wherever it is kept: with the pages, a slide, or the names of segments. None need be valid."""
    if isinstance(node, Mapping):
        if "kind" in node and node.get("value") is not None:
            columns = node.get("columns")
            yield from (node.get("column"), *(columns if isinstance(columns, list) else ()))
        node = list(node.values())
    if isinstance(node, list):
        for inner in node:
            yield from _tested_columns(inner)
