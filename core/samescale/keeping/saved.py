"""What settings files and projects both hold: the analyst's choices and, apart from them, a snapshot."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from samescale.catalogue import SETTINGS
from samescale.keeping import found_table
from samescale.keeping.carrying import COLUMNS_IN_USE, without_its_rows
from samescale.keeping.earlier_formats import SETTINGS_VERSION, OtherReading, brought_up_to_date
from samescale.notes import InputError, Note
from samescale.study.settings import FEATURES, TARGET
from samescale.study.study import Study
from samescale.study.validation import declaration_of, ignored_notes, to_hand_on, validate

_NUMBERS = {"type": "array", "items": {"type": "number"}}
_READING = {
    **{name: {"type": ["string", "null"]} for name in ("sheet", "encoding", "separator", "merged")},
    **{name: {"type": ["string", "object", "null"]} for name in ("decimal", "date_order")},
    **{name: {"type": ["boolean", "null"]} for name in ("stack", "turn")},
    "drop_like": {"type": ["object", "null"], "additionalProperties": {"type": "array", "items": {"type": "string"}}},
    **{name: {"type": ["integer", "null"]} for name in ("header_row", "table", "last_row", "header_lines")},
    **{name: {"type": ["array", "null"], "items": {"type": "integer"}} for name in ("keep_rows", "drop_rows")},
    "missing_values": {"anyOf": [{"type": "null"}, _NUMBERS, {"type": "object", "additionalProperties": _NUMBERS}]},
}
FIELDS = {
    "reading": {"type": "object", "properties": _READING, "additionalProperties": False},
    "settings": {"type": "object"},
    "snapshot": {
        "type": "object",
        "properties": {"table": found_table.SCHEMA, "defaults": {"type": "object"}},
        "required": ["table", "defaults"],
    },
}


@dataclass(frozen=True, eq=False)
class Opened:
    """`other_reading` is set where an earlier format leaves the analyst's meaning in doubt."""

    study: Study
    notes: list[Note] = field(default_factory=list)
    other_reading: OtherReading | None = None


@dataclass(frozen=True)
class Saved:
    """`reading` and `settings` were chosen. How the table was `found`, and the `defaults`, were worked out."""

    reading: Mapping[str, Any]
    settings: Mapping[str, Any]
    found: found_table.Found = field(default_factory=dict)
    defaults: Mapping[str, Any] = field(default_factory=dict)
    version: int = SETTINGS_VERSION

    @classmethod
    def of(cls, study: Study) -> Self:
        study.plan()  # so that the target and the features are among its guesses, whatever has been seen
        upload = study.source.upload
        defaults = {name: guess.value for name, guess in study.guesses().items() if name not in study.settings}
        chosen = to_hand_on(study, SETTINGS)
        defaults = {
            name: value for name, value in validate(study, defaults | chosen, SETTINGS)[0].items() if name in defaults
        }
        return cls(dict(upload.overrides) if upload else {}, chosen, found_table.found_in(study.source), defaults)

    @classmethod
    def from_fields(cls, document: Mapping[str, Any], version: int) -> Self:
        snapshot = document.get("snapshot", {"table": {}, "defaults": {}})
        return cls(document["reading"], document["settings"], snapshot["table"], snapshot["defaults"], version)

    def fields(self) -> dict[str, Any]:
        snapshot = {"table": self.found, "defaults": self.defaults}
        return {"reading": self.reading, "settings": self.settings, "snapshot": snapshot}

    def for_another_file(self) -> Self:
        """Nothing that goes by the first file's lines, and of its guesses only which columns to use."""
        reading = {
            name: value for name, value in self.reading.items() if name not in ("last_row", "keep_rows", "drop_rows")
        }
        defaults = {name: value for name, value in self.defaults.items() if name in COLUMNS_IN_USE}
        return replace(self, reading=reading, settings=without_its_rows(self.settings), found={}, defaults=defaults)

    def opened_on(self, plain: Study, *, same_file: bool = True) -> Opened:
        """A file can be edited, so all of it is checked against the table. Another file must have its columns."""
        notes = found_table.notes_on(plain.source, self.found)
        plain = replace(plain, source=found_table.with_roles_as_found(plain.source, self.found))
        chosen, other_reading = brought_up_to_date(plain, self.settings, self.version)
        valid, ignored = validate(plain, {**self.defaults, **chosen}, SETTINGS)
        if not same_file:
            if FEATURES.name in ignored or TARGET.name in ignored:
                message = "These settings name columns that the open table lacks or cannot use."
                raise InputError.of("other-table", message, "Open the table that they were saved with first.")
            message = "The open file is not the one that these settings were saved with, so the results may differ."
            notes.append(Note("other-file", message, severity="warning"))
        study = replace(plain, settings={name: valid[name] for name in chosen if name in valid})
        snapshot = {
            name: study.guess(declaration_of(name, SETTINGS), value)
            for name, value in valid.items()
            if name not in chosen
        }
        notes += [other_reading.note] if other_reading else []
        return Opened(replace(study, snapshot=snapshot), [*notes, *ignored_notes(ignored)], other_reading)
