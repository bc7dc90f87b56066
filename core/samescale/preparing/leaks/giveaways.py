"""The columns that are another record of the target. These rules count every row, and fit no model."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import scipy

from samescale.arrays import Floats, Mask
from samescale.notes import Note, level_name, quoted
from samescale.preparing.columns import Column
from samescale.preparing.dataset import Dataset
from samescale.preparing.leaks.blanks import is_filled
from samescale.preparing.plan import FEATURE_ROLES

NEAR_PERFECT = 0.97
# Among all that are tried, luck must be this unlikely to have put all of some rows in one class.
_LEAST_CHANCE = 1e-4
# In a class of nearly all the rows, any column is nearly pure. So it must also be this many times as common there.
_TIMES_AS_OFTEN = 30
_MOST_OF_THE_ROWS = 0.6
_KEEP_OUT = "If it is known only after the outcome, keep it out of the model."


@dataclass(frozen=True, eq=False)
class Giveaways:
    """Each column's score by itself, and a note for each. A further note says if a search could not be made."""

    scores: Mapping[str, float] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()

    @classmethod
    def of(cls, name: str, score: float, finding: str) -> "Giveaways":
        return cls({name: score}, (Note("giveaway", f"{quoted(name)} {finding}.", _KEEP_OUT, "warning", name),))

    def __add__(self, later: "Giveaways") -> "Giveaways":
        """A column keeps the first reason that was found."""
        notes = (note for note in later.notes if note.column not in self.scores)
        return Giveaways({**self.scores, **later.scores}, (*self.notes, *notes))


def plain_giveaways(dataset: Dataset) -> Giveaways:
    """Among all the columns, features or not: by how they were made, where their gaps are, and their values."""
    plan, target = dataset.plan, dataset.require_target()
    found = [
        Giveaways.of(name, math.nan, f"is calculated from {quoted(target.name)}") for name in plan.made_from_target
    ]
    others = [name for name in plan.roles if name != target.name]
    if target.levels:
        found += [_filled_for_one_class(dataset, name, _LEAST_CHANCE / len(others)) for name in others]
    for name in (name for name in others if plan.roles[name] in FEATURE_ROLES):
        if target.levels:
            column = dataset.column(name, "quantity" if plan.roles[name] == "quantity" else "category")
            found.append(_found_in_one_class(column, target, _LEAST_CHANCE / len(others), 0.5))
        elif plan.roles[name] != "quantity":
            found.append(_band_of(dataset.category(name), target))
    return sum(found, Giveaways())


def values_of_one_class(dataset: Dataset) -> Giveaways:
    """The same for values that cover too little of their class to be called a giveaway."""
    plan, target = dataset.plan, dataset.require_target()
    names = [name for name in plan.columns_with(*FEATURE_ROLES) if name != target.name and target.levels]
    columns = (dataset.column(name, "quantity" if plan.roles[name] == "quantity" else "category") for name in names)
    return sum((_found_in_one_class(own, target, _LEAST_CHANCE / len(names), 1e-9) for own in columns), Giveaways())


def _filled_for_one_class(dataset: Dataset, name: str, least_chance: float) -> Giveaways:
    """Of any role, such as a date of cancellation."""
    filled = is_filled(dataset, name)
    # With three classes, a date of leaving is filled for two of them and blank for only one.
    for state, rows in (("filled", filled), ("blank", ~filled)) if filled.any() and not filled.all() else ():
        if found := _in_one_class(dataset.require_target(), rows, least_chance):
            return Giveaways.of(name, found[0], f"is {state} {found[1]}")
    return Giveaways()


def _found_in_one_class(column: Column, target: Column, least_chance: float, least_covered: float) -> Giveaways:
    """A level, or any value but the usual one, that is all but confined to one class and covers enough of it."""
    known = ~np.isnan(column.values)
    if not known.any():
        return Giveaways()
    usual = _usual_value(column.values[known])
    parts = {}
    if column.levels:
        smallest = np.bincount(target.values.astype(int)).min()
        common = np.flatnonzero(np.bincount(column.values[known].astype(int)) >= least_covered * smallest)
        parts = {f"is {level_name(column.levels[code])}": column.values == code for code in common[:30]}
    unusual = known & (column.values != usual)
    parts[f"is other than {level_name(column.levels[int(usual)]) if column.levels else f'{usual:,g}'}"] = unusual
    for state, rows in parts.items():
        if rows.any() and (found := _in_one_class(target, rows, least_chance / len(parts), least_covered)):
            return Giveaways.of(column.name, found[0], f"{state} {found[1]}")
    return Giveaways()


def _usual_value(values: Floats) -> float:
    distinct, counts = np.unique(values[:: max(len(values) // 2_000, 1)], return_counts=True)
    return float(distinct[counts.argmax()])


def _in_one_class(
    target: Column, rows: Mask, least_chance: float, least_covered: float = 0
) -> tuple[float, str] | None:
    """If these rows are all but confined to one class, the balanced accuracy of that rule and its wording."""
    counts = np.bincount(target.values[rows].astype(int))
    code = int(counts.argmax())
    inside = int(counts[code])
    outside = int(counts.sum()) - inside
    members = int(np.count_nonzero(target.values == code))
    others = len(rows) - members
    pure = inside >= NEAR_PERFECT * (inside + outside) and inside / members >= _TIMES_AS_OFTEN * outside / others
    telling = not least_covered or (inside >= least_covered * members and members <= _MOST_OF_THE_ROWS * len(rows))
    if not (pure and telling):
        return None
    if scipy.stats.hypergeom.sf(inside - 1, len(rows), members, inside + outside) >= least_chance:
        return None
    where = f"{'almost ' if outside else ''}only where {quoted(target.name)} is {level_name(target.levels[code])}"
    counted_rows = f"{inside:,} of those {members:,} rows, and {outside:,} of the other {others:,}"
    return (inside / members + 1 - outside / others) / 2, f"{where} ({counted_rows})"


def _band_of(column: Column, target: Column) -> Giveaways:
    """Such as pass or fail for a mark: its levels do not overlap in the target, and yet they touch."""
    if not 2 <= len(column.levels) <= min(column.summary.count / 10, 30):
        return Giveaways()
    levels = pd.Series((target.values - target.summary.minimum) / target.summary.range).groupby(column.values)
    ends = levels.agg(["min", "max", "size"]).sort_values("min")
    lowest, highest, sizes = ends.to_numpy().T
    if sizes.sum() - sizes.max() < 10 or (lowest[1:] <= highest[:-1]).any():
        return Giveaways()
    # A strong effect leaves clear water between its levels, or pins one of them, as a shop that is shut sells nothing.
    near_ends = levels.quantile(np.array([0.05, 0.95])).unstack().loc[ends.index].to_numpy()
    spacing = np.diff(np.unique(target.values)).min() / target.summary.range
    within = math.sqrt(np.average(levels.var(ddof=0)[ends.index], weights=sizes))
    touch = (near_ends[1:, 0] - near_ends[:-1, 1] - spacing <= within / 2).all() and (lowest < highest).all()
    if not (touch or (lowest == highest).all()):
        return Giveaways()
    return Giveaways.of(column.name, math.nan, f"only sorts {quoted(target.name)} into bands")
