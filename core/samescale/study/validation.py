"""A link or a file can be stale or edited, so nothing from one reaches a page unless it passes here."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from samescale.notes import Note, quoted
from samescale.study.setting import Setting
from samescale.study.settings import RANGE_HIGH, RANGE_LOW
from samescale.study.study import Study

# Settings in the order in which they rest on one another. `samescale.catalogue.SETTINGS` has them all.
Declared = Sequence[Setting[Any]]


def validate(study: Study, stored: Mapping[str, Any], declared: Declared) -> tuple[dict[str, Any], list[str]]:
    """Those of the stored settings that hold for the study's table, and the names of the others."""
    if not stored:
        return {}, []
    from jsonschema import Draft202012Validator, FormatChecker

    kept: dict[str, Any] = {}
    for setting in declared:
        for name in filter(setting.covers, stored):
            so_far = replace(study, settings=dict(kept))
            schema = Draft202012Validator(setting.schema(so_far), format_checker=FormatChecker(["date"]))
            if schema.is_valid(stored[name]) and (setting.check is None or setting.check(so_far, stored[name])):
                kept[name] = setting.from_json(so_far, stored[name])
    if replace(study, settings=dict(kept)).feature_range() is None:  # neither end can be judged without the other
        kept.pop(RANGE_LOW.name, None)
        kept.pop(RANGE_HIGH.name, None)
    return {name: kept[name] for name in stored if name in kept}, [name for name in stored if name not in kept]


def to_hand_on(study: Study, declared: Declared) -> dict[str, Any]:
    """What the analyst chose, as far as it still applies."""
    chosen = {name: declaration_of(name, declared).to_json(study, value) for name, value in study.settings.items()}
    return validate(study, chosen, declared)[0]


def declaration_of(name: str, declared: Declared) -> Setting[Any]:
    return next(setting for setting in declared if setting.covers(name))


def ignored_notes(names: Iterable[str]) -> list[Note]:
    short = [name[:40] for name in names]
    message = f"Left at the default, as the value given does not suit this table: {quoted(*short)}."
    return [Note("setting-ignored", message, severity="warning")] if short else []
