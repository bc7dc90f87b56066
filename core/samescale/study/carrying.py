"""Which settings still apply when another table is opened."""

from collections.abc import Mapping
from typing import Any

from samescale.study.source import Source
from samescale.study.study import Study
from samescale.study.validation import Declared, declaration_of, validate


def carried_settings(settings: Mapping[str, Any], old: Source, new: Source, declared: Declared) -> dict[str, Any]:
    """A corrected copy of the same file keeps all but what points at a row. Any other keeps what suits any table."""
    read_again = old.table.fingerprint == new.table.fingerprint and list(old.table.roles) == list(new.table.roles)
    corrected = (read_again or old.table.roles == new.table.roles) and old.sample is None and new.sample is None
    carried = {}
    for name, value in settings.items():
        setting = declaration_of(name, declared)
        if corrected and setting.about != "rows":
            carried[name] = value
        elif (left := setting.for_another_table(value)) is not None:
            carried[name] = left
    return validate(Study(new), carried, declared)[0] if corrected and old.table.roles != new.table.roles else carried
