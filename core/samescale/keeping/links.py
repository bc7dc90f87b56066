"""A sample's settings as the query of a URL."""

import base64
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from samescale.briefing.outline import files_of_slides
from samescale.briefing.settings import SLIDES
from samescale.catalogue import SETTINGS
from samescale.files import strict_json
from samescale.keeping.earlier_formats import SETTINGS_VERSION, UNMARKED_LINK
from samescale.keeping.saved import Opened, Saved
from samescale.study.source import Source
from samescale.study.study import Study
from samescale.study.validation import declaration_of, to_hand_on

SAMPLE = "sample"
_FORMAT = "format"
_PACKED = "packed"
_LONGEST_READABLE = 1_500
# Servers commonly refuse a request line over 8 kB.
_LONGEST = 6_000
_MOST_UNPACKED = 2**20


@dataclass(frozen=True)
class Link:
    """One that is not `whole` lacks part of the work: a file of the analyst's own, or what would not fit."""

    query: dict[str, str]
    whole: bool = True


def link_to(study: Study, *, typed_numbers: bool) -> Link:
    """Empty for an upload. Without `typed_numbers` it leaves out the Calculator's, which may be an upload's."""
    if study.source.sample is None:
        return Link({}, whole=False)
    loaded = {name: guess.value for name, guess in study.snapshot.items() if guess.holds_in(study)}
    chosen = to_hand_on(study.choosing({**loaded, **study.settings}), SETTINGS)
    settings = chosen if typed_numbers else _without_typed_numbers(chosen)
    whole = not study.files and not files_of_slides(settings) and settings.get(SLIDES.name) == chosen.get(SLIDES.name)
    while len(urlencode(query := _query(settings))) > _LONGEST:
        longest = max(settings, key=lambda name: len(_written(settings[name])))
        settings = {name: value for name, value in settings.items() if name != longest}
        whole = False
    return Link({SAMPLE: study.source.sample, **query}, whole)


def _without_typed_numbers(settings: Mapping[str, Any]) -> dict[str, Any]:
    kept = {name: value for name, value in settings.items() if declaration_of(name, SETTINGS).about != "no table"}
    if SLIDES.name in kept:
        kept |= SLIDES.set_to([slide for slide in kept[SLIDES.name] if slide["finding"] != "calculator"])
    return kept


def _query(settings: Mapping[str, Any]) -> dict[str, str]:
    """Readable while that is short. Slides have much in common, so they pack well."""
    if not settings:
        return {}
    query = {name: _written(value) for name, value in settings.items()}
    if len(urlencode(query)) > _LONGEST_READABLE:
        query = {_PACKED: base64.urlsafe_b64encode(zlib.compress(_written(settings).encode(), 9)).decode()}
    return {**query, _FORMAT: str(SETTINGS_VERSION)}


def from_query(source: Source, query: Mapping[str, str]) -> Opened:
    """With the settings that hold for the sample, and a note on any others."""
    # Mail programs and Community Cloud add parameters of their own.
    ours = {name: _read(text) for name, text in query.items() if not name.startswith(("utm_", "embed", "fbclid"))}
    ours.pop(SAMPLE, None)
    version = SETTINGS_VERSION if ours.pop(_FORMAT, None) else UNMARKED_LINK
    if isinstance(unpacked := _unpacked(query.get(_PACKED, "")), dict):
        del ours[_PACKED]
        ours = unpacked | ours
    return Saved({}, ours, version=version).opened_on(Study(source))


def _unpacked(text: str) -> object:
    try:
        return strict_json(zlib.decompressobj().decompress(base64.urlsafe_b64decode(text), _MOST_UNPACKED))
    except (ValueError, zlib.error):
        return None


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
