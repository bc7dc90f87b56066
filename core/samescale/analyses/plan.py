"""The analyst's shared choices, and the one place where their defaults are decided."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from samescale.analyses.collinearity import MOST_COLUMNS_FOR_TOTALS, find_sums
from samescale.notes import InputError, Note, quoted, require_choice
from samescale.reading.roles import guess_role, name_words, require_role_fits
from samescale.reading.table import Role
from samescale.scaling.treatment import Scaling

Missing = Literal["fill", "drop", "keep"]
SplitKind = Literal["random", "time", "group"]

FEATURE_ROLES = ("quantity", "flag", "category")
_NAMES_A_TARGET = {"target", "label", "outcome", "y", "class", "churn", "churned", "cancelled", "canceled"}
_NAMES_A_TARGET |= {"survived", "attrition", "default", "defaulted", "fraud", "converted", "diagnosis"}
_NAMES_A_TARGET_IF_LAST = {"price", "sales", "profit", "revenue", "quality", "count", "value"}
_NAMES_A_TARGET_IF_LAST |= {"cost", "charges", "salary", "rating", "species", "grade", "result", "demand"}


@dataclass(frozen=True)
class Split:
    """How rows are held out. `column` holds the dates or the groups.

    A single split by time tests the rows from the day `start` on, if one is given, instead of `test_share` of them.
    Folds by time roll through all the rows, unless `folds_after_cut` keeps them to those test rows.
    """

    kind: SplitKind = "random"
    column: str | None = None
    test_share: float = 0.2
    start: str | None = None  # such as 2025-01-31
    folds_after_cut: bool = False

    def __post_init__(self) -> None:
        require_choice(self.kind, ("random", "time", "group"), "split")
        if not 0 < self.test_share < 1:
            raise InputError.of("bad-share", f"The test share is {self.test_share}.", "Use a share such as 0.2.")
        if self.kind != "random" and self.column is None:
            raise InputError.of("no-split-column", f"A split by {self.kind} needs a column.", "Choose one.")


@dataclass(frozen=True)
class Plan:
    roles: Mapping[str, Role]
    features: tuple[str, ...]
    target: str | None = None
    missing: Missing = "fill"
    scaling: Scaling = field(default_factory=Scaling)
    split: Split = field(default_factory=Split)
    seed: int = 0
    units: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    drop_duplicates: bool = False

    def columns_with(self, *roles: str) -> list[str]:
        return [name for name, role in self.roles.items() if role in roles]


def with_text_names(frame: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        message = f"Expected a pandas DataFrame, not {type(frame).__name__}."
        raise InputError.of("not-a-frame", message, "For a table from read_table, pass its .frame.")
    named = frame.set_axis([str(name) for name in frame.columns], axis="columns")
    if repeated := list(named.columns[named.columns.duplicated()].unique()):
        raise InputError.of("repeated-name", f"More than one column is called {quoted(*repeated)}.", "Rename one.")
    return named


def require_columns(frame: pd.DataFrame, names: Sequence[str | None]) -> None:
    if unknown := [name for name in dict.fromkeys(names) if name is not None and name not in frame.columns]:
        message = f"The table has no column called {quoted(*unknown)}."
        raise InputError.of("unknown-column", message, f"Its columns are {quoted(*frame.columns)}.")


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
    """Check the choices against the table, and fill in those not made.

    Features default to the quantities, or for a model without any, to the flags and categories.
    `for_equation` narrows them so that a model can be read.
    """
    scaling, split = scaling or Scaling(), split or Split()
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
        chosen, notes = default_features(frame, all_roles, (target, split.column), for_equation)
        if not chosen and (target or for_equation):
            chosen = [name for name, role in all_roles.items() if role in FEATURE_ROLES]
            chosen = [name for name in chosen if name not in (target, split.column)]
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
    frame: pd.DataFrame, roles: Mapping[str, Role], reserved: Sequence[str | None], for_equation: bool = True
) -> tuple[list[str], tuple[Note, ...]]:
    names = [name for name, role in roles.items() if role == "quantity" and name not in reserved]
    notes = idle_column_notes(frame, roles)
    if not for_equation:
        return names, notes
    sparse = [name for name in names if 2 * np.count_nonzero(frame[name].isna()) > len(frame)]
    if 0 < len(sparse) < len(names):
        names = [name for name in names if name not in sparse]
        message = f"Left out of the default features for lacking most values: {quoted(*sparse)}."
        notes += (Note("mostly-missing", message),)
    if len(names) > MOST_COLUMNS_FOR_TOTALS:
        message = f"With over {MOST_COLUMNS_FOR_TOTALS} quantities, totals of other columns were not looked for."
        return names, (*notes, Note("totals-not-checked", message))
    for total, parts in find_sums(frame[names]):
        names = [name for name in names if name not in parts]
        message = (
            f"{quoted(total)} is exactly the sum of {quoted(*parts)}, "
            "so the default features keep the total and leave out its parts."
        )
        notes += (Note("total-kept", message, column=total),)
    return names, notes


def idle_column_notes(frame: pd.DataFrame, roles: Mapping[str, Role]) -> tuple[Note, ...]:
    idle = [name for name, role in roles.items() if role == "constant"]
    empty = [name for name in idle if frame[name].isna().all()]
    constant = [name for name in idle if name not in empty and frame[name].nunique() <= 1]
    groups = (
        ("empty-column", empty, "for having no values", "Fill in the values to use them."),
        (
            "constant-column",
            constant,
            "for being the same in every row",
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
