"""The choices that the library makes where a caller makes none. Scripts rely on them, so they do not change."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.notes import InputError, Note, quoted, require_choice
from samescale.preparing.columns import Column
from samescale.preparing.guesses.totals import MOST_COLUMNS_FOR_TOTALS, find_sums
from samescale.preparing.plan import FEATURE_ROLES, Missing, Plan, Split, require_columns
from samescale.reading.columns.roles import guess_role, require_role_fits
from samescale.reading.table import Role
from samescale.scaling.treatment import Scaling
from samescale.words import name_words

_NAMES_A_TARGET = {
    "target",
    "label",
    "outcome",
    "y",
    "class",
    "churn",
    "churned",
    "cancelled",
    "canceled",
    "survived",
    "attrition",
    "default",
    "defaulted",
    "fraud",
    "converted",
    "diagnosis",
}
_NAMES_A_TARGET_IF_LAST = {
    "price",
    "sales",
    "profit",
    "revenue",
    "quality",
    "count",
    "value",
    "cost",
    "charges",
    "salary",
    "rating",
    "species",
    "grade",
    "result",
    "demand",
}


def make_plan(
    frame: pd.DataFrame,
    *,
    features: Sequence[str] | None = None,
    target: str | None = None,
    roles: Mapping[str, Role] | None = None,
    missing: Missing = "fill",
    scaling: Scaling | None = None,
    split: Split | None = None,
    seed: int = 0,
    units: Mapping[str, str] | None = None,
    drop_duplicates: bool = False,
    for_equation: bool = False,
) -> Plan:
    """Check the choices against the table, and fill in those not made. See `default_features` for `for_equation`."""
    scaling = scaling or Scaling()
    split = split or Split()
    target = None if target is None else str(target)
    chosen = [features] if isinstance(features, str) else None if features is None else list(map(str, features))
    given = {str(name): role for name, role in (roles or {}).items()}
    require_columns(frame, [*(chosen or []), *given, target, split.column])
    require_choice(missing, ("fill", "drop", "keep"), "missing-value policy")
    scaling.require_columns(frame.columns)
    for name, role in given.items():
        require_role_fits(name, frame[name], role)
    all_roles = {name: given.get(name) or guess_role(name, frame[name]) for name in frame.columns}
    notes: tuple[Note, ...] = ()
    if chosen is None:
        chosen, notes = default_features(frame, all_roles, target, split.column, for_equation)
    if target in chosen:
        message = f"{quoted(target)} is the target, so it cannot also be a feature."
        raise InputError.of("target-as-feature", message, "Take it out of the features.", target)
    return Plan(
        all_roles,
        tuple(dict.fromkeys(chosen)),
        target,
        missing,
        scaling,
        split,
        seed,
        units or {},
        notes,
        drop_duplicates,
    )


def default_features(
    frame: pd.DataFrame, roles: Mapping[str, Role], target: str | None, split_by: str | None, for_equation: bool
) -> tuple[list[str], tuple[Note, ...]]:
    """The one rule, with a note for whatever it leaves out.

    The features are the quantities. A model of a table that has none takes the flags and categories.
    `for_equation`, as on the pages, also leaves out what would make a model's coefficients unreadable.
    """
    usable = [name for name, role in roles.items() if role in FEATURE_ROLES and name not in (target, split_by)]
    quantities = [name for name in usable if roles[name] == "quantity"]
    notes = _idle_column_notes(frame, roles)
    if not quantities:
        return usable if target or for_equation else [], notes
    if not for_equation:
        return quantities, notes
    quantities, sparse_notes = _without_sparse_columns(frame, quantities)
    quantities, total_notes = _without_parts_of_totals(frame, quantities)
    return quantities, (*notes, *sparse_notes, *total_notes)


def _without_sparse_columns(frame: pd.DataFrame, names: list[str]) -> tuple[list[str], list[Note]]:
    """A column that lacks most of its values would be mostly its median."""
    sparse = [name for name in names if 2 * np.count_nonzero(frame[name].isna()) > len(frame)]
    if len(sparse) in (0, len(names)):
        return names, []
    message = f"Left out of the default features for lacking most values: {quoted(*sparse)}."
    return [name for name in names if name not in sparse], [Note("mostly-missing", message, left_out=tuple(sparse))]


def _without_parts_of_totals(frame: pd.DataFrame, names: list[str]) -> tuple[list[str], list[Note]]:
    """No equation can tell a total's effect from those of all its parts."""
    if len(names) > MOST_COLUMNS_FOR_TOTALS:
        message = f"With over {MOST_COLUMNS_FOR_TOTALS} quantities, totals of other columns were not looked for."
        return names, [Note("totals-not-checked", message)]
    notes = []
    for total, parts in find_sums(frame[names]):
        names = [name for name in names if name not in parts]
        message = (
            f"{quoted(total)} is exactly the sum of {quoted(*parts)}, "
            "so the default features keep the total and leave out its parts."
        )
        notes.append(Note("total-kept", message, column=total, left_out=tuple(parts)))
    return names, notes


def _idle_column_notes(frame: pd.DataFrame, roles: Mapping[str, Role]) -> tuple[Note, ...]:
    idle = [name for name, role in roles.items() if role == "constant"]
    empty = [name for name in idle if frame[name].isna().all()]
    constant = [name for name in idle if name not in empty and frame[name].nunique() <= 1]
    groups = (
        ("empty-column", empty, "for having no values", "Fill in the values to use them."),
        (
            "constant-column",
            constant,
            "for having only one value",
            "Only what varies tells rows apart.",
        ),
    )
    return tuple(
        Note(
            code,
            f"Left out {reason}: {quoted(*names)}.",
            remedy,
            column=names[0] if len(names) == 1 else None,
        )
        for code, names, reason, remedy in groups
        if names
    )


def guess_target(roles: Mapping[str, Role]) -> str | None:
    """The column whose name says that it is the outcome, if there is one and it is not the only quantity."""
    usable = [name for name, role in roles.items() if role in FEATURE_ROLES]
    quantities = [name for name in usable if roles[name] == "quantity"]
    for name in reversed(usable):
        words = _NAMES_A_TARGET | (_NAMES_A_TARGET_IF_LAST if name == usable[-1] else set())
        others = len(usable) > 1 and quantities != [name]
        if others and words.intersection(name_words(name)[-1:]) and (name.lower() != "y" or name == usable[-1]):
            return name
    return None


def default_positive(target: Column) -> str:
    """A flag's 'yes', the rarer of two classes, or the commonest of many."""
    return target.levels[1 if len(target.levels) == 2 else 0]


def default_outcome(target: Column) -> Floats:
    """A quantity as it is. For classes, 1 for the default positive one and 0 for the rest."""
    if not target.levels:
        return target.values
    return np.asarray(target.values == target.levels.index(default_positive(target)), dtype=float)
