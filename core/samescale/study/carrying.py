"""Which settings still apply when another table is opened."""

from collections.abc import Mapping
from typing import Any

from samescale.study.source import Source
from samescale.study.study import Study
from samescale.study.validation import Declared, declaration_of, validate


def carried_settings(settings: Mapping[str, Any], old: Source, new: Source, declared: Declared) -> dict[str, Any]:
    """The same file, or a corrected copy, keeps all but what points at a row. Any other keeps what suits any table."""
    same_roles = old.table.roles == new.table.roles
    same_file = old.table.fingerprint == new.table.fingerprint
    corrected = (same_roles or same_file) and old.sample is None and new.sample is None
    carried = {}
    for name, value in settings.items():
        setting = declaration_of(name, declared)
        if corrected and setting.about != "rows":
            carried[name] = value
        elif (left := setting.for_another_table(value)) is not None:
            carried[name] = left
    return validate(Study(new), carried, declared)[0] if corrected and not same_roles else carried
