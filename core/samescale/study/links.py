"""A sample's settings as the query of a URL."""

import json
from collections.abc import Mapping
from typing import Any

from samescale.files import strict_json
from samescale.notes import Note
from samescale.study.source import Source
from samescale.study.study import Study
from samescale.study.validation import Declared, declaration_of, ignored_notes, to_hand_on, validate

SAMPLE = "sample"
# Servers commonly refuse a request line over 8 kB, and escaping can treble the length.
_LONGEST_VALUE = 1_200


def to_query(study: Study, declared: Declared, *, typed_numbers: bool) -> dict[str, str]:
    """Empty for an upload. Without `typed_numbers` it leaves out the calculator, which may hold an upload's."""
    if study.source.sample is None:
        return {}
    query = {SAMPLE: study.source.sample}
    for name, value in to_hand_on(study, declared).items():
        private = not typed_numbers and declaration_of(name, declared).about == "no table"
        if not private and len(text := _written(value)) <= _LONGEST_VALUE:
            query[name] = text
    return query


def from_query(source: Source, query: Mapping[str, str], declared: Declared) -> tuple[dict[str, Any], list[Note]]:
    """The settings that hold for the sample, and a note on any others."""
    # Mail programs and Community Cloud add parameters of their own.
    ours = {name: _read(text) for name, text in query.items() if not name.startswith(("utm_", "embed", "fbclid"))}
    settings, ignored = validate(Study(source), ours, declared)
    return settings, ignored_notes(ignored)


def _written(value: object) -> str:
    """Text goes as it is, unless it would be read back as something else."""
    if isinstance(value, str) and _read(value) == value:
        return value
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _read(text: str) -> object:
    try:
        return strict_json(text)
    except ValueError:
        return text
