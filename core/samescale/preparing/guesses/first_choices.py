"""The target and features that the pages and the briefing open on. The library's own are in `defaults`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samescale.notes import Note, quoted
from samescale.preparing.defaults import default_features
from samescale.preparing.guesses.likely_target import likely_target
from samescale.preparing.guesses.restating import Comparison
from samescale.preparing.guesses.totals import MOST_COLUMNS_FOR_TOTALS
from samescale.preparing.steps.shaped import Shaped
from samescale.preparing.steps.within import Within
from samescale.reading.table import Role
from samescale.words import names_a_period

LEAVES_OUT = ("restates-target", "restates-feature", "mostly-missing", "total-kept")


@dataclass(frozen=True)
class FirstChoices:
    """`notes` says why each of the quantities in `left_out` is no feature."""

    target: str | None
    features: tuple[str, ...]
    left_out: tuple[str, ...]
    notes: tuple[Note, ...]

    def notes_for(self, features: Collection[str]) -> tuple[Note, ...]:
        """Without those on columns that have been put back."""
        return tuple(note for note in self.notes if not any(name in features for name in note.left_out))


def first_choices(
    frame: pd.DataFrame, roles: Mapping[str, Role], target: str | None = None, shaped: Shaped | None = None
) -> FirstChoices:
    """Without a `target`, the likeliest is taken. An empty name means that there is none."""
    target = likely_target(frame, roles) if target is None else target or None
    if shaped and shaped.within:
        return _within_groups(frame, roles, target, shaped, shaped.within)
    quantities = [name for name, role in roles.items() if role == "quantity" and name != target]
    barred, notes = _barred_by_steps(shaped, target, quantities) if shaped else (set(), [])
    measured = target if target and roles[target] == "quantity" else None
    kept, restating = _without_restatements(
        frame, [name for name in quantities if name not in barred], measured, shaped
    )
    notes += restating
    remaining = {name: role for name, role in roles.items() if name in kept or name not in {*quantities, *barred}}
    features, more = default_features(frame, remaining, target, None, for_equation=True)
    left_out = tuple(name for name in quantities if name not in features)
    return FirstChoices(target, tuple(features), left_out, (*notes, *more))


def _within_groups(
    frame: pd.DataFrame, roles: Mapping[str, Role], target: str | None, shaped: Shaped, within: Within
) -> FirstChoices:
    """The same choices as without groups, but with each scaled column in its source's place."""
    ungrouped = {name: role for name, role in roles.items() if name not in within.columns or name == target}
    earlier = replace(shaped, outcomes=shaped.outcomes[:-1])
    first = first_choices(frame, ungrouped, target or "", earlier)
    barred = {target, *shaped.made_from_column(target)}
    scaled = {source: name for name, (source,) in within.outputs.items() if name not in barred}
    features = dict.fromkeys([*(scaled.get(name, name) for name in first.features), *scaled.values()])
    return replace(first, features=tuple(features))


def _barred_by_steps(shaped: Shaped, target: str | None, quantities: list[str]) -> tuple[set[str], list[Note]]:
    """What the steps show to be made from the target, to go into it, or to have a better form."""
    made = shaped.made_from_column(target)
    parts = [name for name in quantities if name in shaped.made_from.get(target or "", ())]
    replaced = [name for name in quantities if name in shaped.replaced and name not in (*made, *parts)]
    reasons = (
        ("restates-target", made, f"for being calculated from {quoted(target)}"),
        ("restates-target", parts, f"from which {quoted(target)} is calculated"),
        ("restates-feature", replaced, "for which a step has made another form"),
    )
    notes = [_left_out(code, names, reason) for code, names, reason in reasons if names]
    return {*made, *parts, *replaced}, notes


def _left_out(code: str, names: Sequence[str], reason: str) -> Note:
    return Note(code, f"Left out {quoted(*names)}, {reason}.", left_out=tuple(names))


def _without_restatements(
    frame: pd.DataFrame, names: list[str], target: str | None, shaped: Shaped | None
) -> tuple[list[str], list[Note]]:
    """A step that would leave no feature is not taken."""
    if len(names) > MOST_COLUMNS_FOR_TOTALS:
        message = f"With over {MOST_COLUMNS_FOR_TOTALS} quantities, columns that restate others were not looked for."
        return names, [Note("restating-not-checked", message)]
    if sum(map(names_a_period, names)) > 2:  # one year does not restate the last, however little changed
        kept, notes = _without_restatements(frame, [name for name in names if not names_a_period(name)], target, shaped)
        return [name for name in names if name in kept or names_a_period(name)], notes
    if not names:
        return names, []
    with np.errstate(all="ignore"):  # values too large to square match nothing, and are refused later
        comparison = Comparison(frame, [*names, target] if target else names, shaped.converted if shaped else None)
        notes = []
        while target and (found := comparison.giving_away(target, names)) and len(found[0]) < len(names):
            names = [name for name in names if name not in found[0]]
            notes.append(_left_out("restates-target", *found))
        copies = comparison.copies(names)
    for first in dict.fromkeys(copies.values()):
        own = [copy for copy in copies if copies[copy] == first]
        notes.append(_left_out("restates-feature", own, f"for only restating {quoted(first)} on another scale"))
    return [name for name in names if name not in copies], notes
