"""The analyst's shared choices, and the one place where their defaults are decided."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

import pandas as pd

from samescale.notes import InputError, Note, quoted, require_choice
from samescale.reading.table import Role
from samescale.scaling.treatment import HALF_OF_A_PAIR, Scaling

if TYPE_CHECKING:
    from samescale.preparing.steps.within import Within

Missing = Literal["fill", "drop", "keep"]
SplitKind = Literal["random", "time", "group"]

FEATURE_ROLES = ("quantity", "flag", "category")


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
    within: "Within | None" = None
    paired: tuple[str, ...] = ()  # sines and cosines, of which each pair stands for one column
    made_from_target: tuple[str, ...] = ()
    noun: str = "rows"  # what the rows are, in the plural

    def with_pairs_halved(self, weights: Mapping[str, float]) -> dict[str, float]:
        halved = {name: weights.get(name, 1.0) * HALF_OF_A_PAIR for name in self.paired if name in self.features}
        return {**weights, **halved}

    def with_categories(self, names: Sequence[str]) -> "Plan":
        """With these among the features. A flag too counts as a category, so that no scaler or fill applies to it."""
        roles: dict[str, Role] = {**self.roles, **dict.fromkeys(names, "category")}
        return replace(self, features=(*self.features, *names), roles=roles)

    def columns_with(self, *roles: str) -> list[str]:
        return [name for name, role in self.roles.items() if role in roles]


def with_text_names(frame: pd.DataFrame) -> pd.DataFrame:
    """A DataFrame's columns can be named by numbers or tuples, but plans and recipes name them by text."""
    if not isinstance(frame, pd.DataFrame):
        message = f"Expected a pandas DataFrame, not {type(frame).__name__}."
        raise InputError.of("not-a-frame", message, "For a table from read_table, pass its .frame.")
    if frame.columns.dtype == "str" and frame.columns.is_unique and not frame.columns.hasnans:
        return frame.copy(deep=False)
    named = frame.set_axis([str(name) for name in frame.columns], axis="columns")
    if repeated := list(named.columns[named.columns.duplicated()].unique()):
        raise InputError.of("repeated-name", f"More than one column is called {quoted(*repeated)}.", "Rename one.")
    return named


def require_columns(frame: pd.DataFrame, names: Sequence[str | None]) -> None:
    if unknown := [name for name in dict.fromkeys(names) if name is not None and name not in frame.columns]:
        message = f"The table has no column called {quoted(*unknown)}."
        raise InputError.of("unknown-column", message, f"Its columns are {quoted(*frame.columns)}.")
