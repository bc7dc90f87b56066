"""Which settings still apply when another table is opened."""

from collections.abc import Mapping
from typing import Any

from samescale.study.source import Source
from samescale.study.validation import Declared, declaration_of


def carried_settings(settings: Mapping[str, Any], old: Source, new: Source, declared: Declared) -> dict[str, Any]:
    """A corrected copy of the same file keeps all but what points at a row. Any other keeps what suits any table."""
    corrected = old.table.roles == new.table.roles and old.sample is None and new.sample is None
    carried = {}
    for name, value in settings.items():
        setting = declaration_of(name, declared)
        if corrected and setting.about != "rows":
            carried[name] = value
        elif (left := setting.for_another_table(value)) is not None:
            carried[name] = left
    return carried
