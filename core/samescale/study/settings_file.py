"""Settings as a small file, to load beside the same table. Every later release must read each earlier version."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from samescale.files import read_document
from samescale.notes import InputError, Note
from samescale.study.settings import COLUMN_ROLES, FEATURES, TARGET
from samescale.study.source import Source
from samescale.study.study import Study
from samescale.study.validation import Declared, ignored_notes, to_hand_on, validate

VERSION = 2

_NUMBERS = {"type": "array", "items": {"type": "number"}}
_READING = {
    **{name: {"type": ["string", "null"]} for name in ("sheet", "encoding", "separator", "decimal", "date_order")},
    **{name: {"type": ["integer", "null"]} for name in ("header_row", "table", "last_row")},
    **{name: {"type": ["array", "null"], "items": {"type": "integer"}} for name in ("keep_rows", "drop_rows")},
    "missing_values": {"anyOf": [{"type": "null"}, _NUMBERS, {"type": "object", "additionalProperties": _NUMBERS}]},
}
READING_SCHEMA = {"type": "object", "properties": _READING, "additionalProperties": False}
_SCHEMA = {
    "properties": {
        "version": {"enum": [1, 2]},
        "fingerprint": {"type": "string"},
        "reading": READING_SCHEMA,
        "settings": {"type": "object"},
    },
    "required": ["version", "fingerprint", "reading", "settings"],
}


@dataclass(frozen=True)
class Saved:
    fingerprint: str
    reading: Mapping[str, Any]
    settings: Mapping[str, Any]
    version: int = VERSION

    def reading_for(self, data: bytes) -> dict[str, Any]:
        """Rows that were chosen by their lines mean nothing in another file."""
        same_file = hashlib.sha256(data).hexdigest() == self.fingerprint
        by_line = ("last_row", "keep_rows", "drop_rows")
        return {name: value for name, value in self.reading.items() if same_file or name not in by_line}

    def applied_to(self, source: Source, declared: Declared) -> tuple[dict[str, Any], list[Note]]:
        """Another file gets a warning, or a refusal if it lacks the features or the target."""
        stored = _with_codes_as_quantities(self.settings, source) if self.version == 1 else self.settings
        settings, ignored = validate(Study(source), stored, declared)
        if self.fingerprint == source.table.fingerprint:
            return settings, ignored_notes(ignored)
        if FEATURES.name in ignored or TARGET.name in ignored:
            message = "These settings name columns that the open table lacks or cannot use."
            raise InputError.of("other-table", message, "Open the table that they were saved with first.")
        message = "The open file is not the one that these settings were saved with, so the results may differ."
        return settings, [Note("other-file", message, severity="warning"), *ignored_notes(ignored)]


def _with_codes_as_quantities(settings: Mapping[str, Any], source: Source) -> Mapping[str, Any]:
    """In version 1, a store's number or a rank was a quantity unless the settings said otherwise."""
    described = source.description.get("roles", {})
    coded = {name: "quantity" for name in source.table.coded if name not in described}
    roles = settings.get(COLUMN_ROLES.name, {})
    return {**settings, COLUMN_ROLES.name: coded | roles} if coded and isinstance(roles, dict) else settings


def to_json(study: Study, declared: Declared) -> str:
    source = study.source
    document = {
        "format": "samescale-settings",
        "version": VERSION,
        "fingerprint": source.table.fingerprint,
        "reading": dict(source.upload.overrides) if source.upload else {},
        # In full, so that a later release's defaults cannot alter them.
        "settings": to_hand_on(study, declared, in_full=True),
    }
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def from_json(data: bytes) -> Saved:
    document = read_document(data, "settings", VERSION, _SCHEMA)
    return Saved(document["fingerprint"], document["reading"], document["settings"], document["version"])
