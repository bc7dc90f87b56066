"""The target and features that the pages and the briefing open on. The library's own are in `defaults`."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from samescale.notes import Note, quoted
from samescale.preparing.defaults import default_features
from samescale.preparing.likely_target import likely_target
from samescale.preparing.restating import Comparison, holding_total
from samescale.preparing.totals import MOST_COLUMNS_FOR_TOTALS
from samescale.reading.table import Role

LEAVES_OUT = ("restates-target", "restates-feature", "mostly-missing", "total-kept")


@dataclass(frozen=True)
class FirstChoices:
    """`notes` says why each of the quantities in `left_out` is no feature."""

    target: str | None
    features: tuple[str, ...]
    left_out: tuple[str, ...]
    notes: tuple[Note, ...]


def first_choices(frame: pd.DataFrame, roles: Mapping[str, Role], target: str | None = None) -> FirstChoices:
    """Without a `target`, the likeliest is taken. An empty name means that there is none."""
    target = likely_target(frame, roles) if target is None else target or None
    quantities = [name for name, role in roles.items() if role == "quantity" and name != target]
    kept, notes = _without_restatements(frame, quantities, target if target and roles[target] == "quantity" else None)
    remaining = {name: role for name, role in roles.items() if name in kept or name not in quantities}
    features, more = default_features(frame, remaining, target, None, for_equation=True)
    left_out = tuple(name for name in quantities if name not in features)
    return FirstChoices(target, tuple(features), left_out, (*notes, *more))


def _without_restatements(frame: pd.DataFrame, names: list[str], target: str | None) -> tuple[list[str], list[Note]]:
    """A step that would leave no feature is not taken."""
    if len(names) > MOST_COLUMNS_FOR_TOTALS:
        message = f"With over {MOST_COLUMNS_FOR_TOTALS} quantities, columns that restate others were not looked for."
        return names, [Note("restating-not-checked", message)]
    with np.errstate(all="ignore"):  # values too large to square match nothing, and are refused later
        comparison = Comparison(frame, [*names, target] if target else names)
        notes = []
        while target and (found := _restating(comparison, target, names)) and len(found[0]) < len(names):
            names = [name for name in names if name not in found[0]]
            notes.append(Note("restates-target", f"Left out {quoted(*found[0])}, {found[1]}."))
        copies = comparison.copies(names)
    for first in dict.fromkeys(copies.values()):
        own = [copy for copy in copies if copies[copy] == first]
        notes.append(
            Note("restates-feature", f"Left out {quoted(*own)}, for only restating {quoted(first)} on another scale.")
        )
    return [name for name in names if name not in copies], notes


def _restating(comparison: Comparison, target: str, names: list[str]) -> tuple[list[str], str] | None:
    """Some columns that give the target away, and how."""
    if versions := comparison.versions_of(target, names):
        return versions, f"for only restating {quoted(target)} on another scale"
    signs = comparison.sum_for(target, names)
    if total := holding_total(signs):
        return [total], f"a total that includes {quoted(target)}"
    if not signs:
        return None
    parts = [name for name in names if name in signs or comparison.sum_for(name, list(signs))]
    return parts, f"from which {quoted(target)} is calculated"
