"""Which settings still apply when another table is opened."""

from collections.abc import Mapping
from typing import Any

from samescale.scaling.treatment import PER_COLUMN
from samescale.study.source import Source

# These make sense for any table. The rest are forgotten when the columns change.
_PORTABLE = {"missing", "ddof", "range.low", "range.high", "scaler", "seed", "test_share", "neighbours.k"}
_PORTABLE |= {"scalers.methods", "leakage.model", "presenter"}
# These point at rows or values, which a corrected file may no longer have.
_ROW_BOUND = ("neighbours.row", "neighbours.typed", "segments.typed", "whatif.value")


def carried_settings(settings: Mapping[str, Any], old: Source, new: Source) -> dict[str, Any]:
    if old.table.roles == new.table.roles and old.sample is new.sample is None:
        return {name: value for name, value in settings.items() if not name.startswith(_ROW_BOUND)}
    carried = {name: value for name, value in settings.items() if name in _PORTABLE or name.startswith("calculator.")}
    # The choices per column have gone with the columns, and would now be standard under another name.
    if carried.get("scaler") == PER_COLUMN:
        del carried["scaler"]
    if methods := [method for method in carried.pop("scalers.methods", ()) if method != PER_COLUMN]:
        carried["scalers.methods"] = methods
    return carried
