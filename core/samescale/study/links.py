"""A sample's settings as the query of a URL."""

import json
from collections.abc import Mapping
from typing import Any

from samescale.files import strict_json
from samescale.notes import Note
from samescale.study.sifting import left_out, sift, to_hand_on
from samescale.study.source import Source
from samescale.study.study import Study

SAMPLE = "sample"
# Servers commonly refuse a request line over 8 kB, and escaping can treble the length.
_LONGEST_VALUE = 1_200


def to_query(study: Study, *, typed_numbers: bool) -> dict[str, str]:
    """Empty for an upload. Without `typed_numbers` it leaves out the calculator, which may hold an upload's."""
    if study.source.sample is None:
        return {}
    settings = to_hand_on(study)
    written = {name: _written(value) for name, value in settings.items() if typed_numbers or "calculator." not in name}
    return {SAMPLE: study.source.sample} | {name: text for name, text in written.items() if len(text) <= _LONGEST_VALUE}


def from_query(source: Source, query: Mapping[str, str]) -> tuple[dict[str, Any], list[Note]]:
    # Mail programs and Community Cloud add parameters of their own.
    ours = {name: _read(text) for name, text in query.items() if not name.startswith(("utm_", "embed", "fbclid"))}
    settings, ignored = sift(Study(source), ours)
    return settings, left_out(ignored)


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
