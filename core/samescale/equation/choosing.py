"""Which of the columns on offer the equation takes, and why it leaves out the others."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from samescale.arrays import Floats
from samescale.equation.levels import ROWS_PER_TERM, code_levels, most_levels, room_for_terms
from samescale.equation.model import Model, outcome_of
from samescale.equation.rows import is_whole, whole_rows
from samescale.notes import Note
from samescale.numerics.absorbing import Levels
from samescale.preparing.columns import Column
from samescale.preparing.dataset import Dataset
from samescale.preparing.leaks.giveaways import Giveaways
from samescale.preparing.plan import Split
from samescale.preparing.rows.sampling import stratified_rows
from samescale.scaling.summary import Summary

Reason = Literal["giveaway", "gaps", "one-sided", "room", "overlap", "between", "levels"]

_LEAST_WHOLE = 2 / 3
_FEWEST_TERMS = 3
# More would slow every fit, and the list could not show them.
_MOST_LEVEL_TERMS = 60
_ROWS_FOR_OVERLAP = 5_000


@dataclass(frozen=True, eq=False)
class Selection:
    """`offered` has all the rows and columns, with their gaps. `dataset` has those that the equation is fitted to.

    The `competing` columns are those that might have been taken, had the target been otherwise. Those that the analyst
    `kept` are taken whatever happens.
    """

    offered: Dataset
    dataset: Dataset
    competing: tuple[str, ...]
    kept: frozenset[str]
    left_out: Mapping[str, Reason]
    giveaway_notes: tuple[Note, ...]

    @property
    def used(self) -> list[str]:
        return [column.name for column in self.dataset.features]

    def because(self, *reasons: Reason) -> list[str]:
        return [name for name, reason in self.left_out.items() if reason in reasons]


def choose_columns(offered: Dataset, model: Model, kept: Collection[str], giveaways: Giveaways) -> Selection:
    """No rule leaves out the last column."""
    columns = [column for column in offered.features if column.summary.count]
    left_out: dict[str, Reason] = {}

    def leave_out(names: Collection[str], reason: Reason) -> None:
        rest = [column for column in columns if column.name in kept or column.name not in names]
        if any(column.name != model.key and not column.summary.constant for column in rest):
            left_out.update({column.name: reason for column in columns if column not in rest})
            columns[:] = rest

    leave_out(giveaways.scores, "giveaway")
    leave_out(_gappiest(columns, kept), "gaps")
    competing = tuple(column.name for column in columns)
    rows = whole_rows(offered, columns)
    target, _ = outcome_of(rows, model)
    pooled = code_levels(rows, model, target).apply(rows).features
    if target.levels and not model.form.penalised:
        leave_out([own.name for own in pooled if own.name != model.key and _is_one_sided(own, target)], "one-sided")
    pooled = tuple(column for column in pooled if column.name not in left_out)
    key = next((column for column in pooled if column.name == model.key), None)
    if key and not _can_be_held(rows.feature(key.name), pooled, target, model):
        leave_out([key.name], "levels")
        pooled = tuple(column for column in pooled if column.name not in left_out)
    taken = by_association(pooled, target, model, kept)
    leave_out([column.name for column in pooled if column.name not in taken], "room")
    remaining = replace(rows, features=tuple(column for column in pooled if column.name not in left_out))
    for reason, names in repeating_others(remaining, model.key).items():
        leave_out(names, reason)
    notes = tuple(note for note in giveaways.notes if note.column in [own.name for own in offered.features])
    return Selection(offered, whole_rows(offered, columns), competing, frozenset(kept), left_out, notes)


def _gappiest(columns: Sequence[Column], kept: Collection[str]) -> list[str]:
    """As few as leave most rows whole."""
    gappy = sorted((own for own in columns if own.summary.missing), key=lambda own: own.summary.missing)
    fixed = [column for column in gappy if column.name in kept]
    optional = [column for column in gappy if column.name not in kept]
    whole = is_whole(fixed) if fixed else np.ones(len(columns[0].values), dtype=bool)
    least = _LEAST_WHOLE * whole.sum()
    for place, column in enumerate(optional):
        whole &= ~np.isnan(column.values)
        if whole.sum() < least and (place or len(optional) < len(columns)):
            return [own.name for own in optional[place:]]
    return []


def _is_one_sided(column: Column, target: Column) -> bool:
    """Whether some of its rows are all of one class while the rest are mixed, which no finite log-odds describe."""
    if column.levels:
        levels = column.by_level()
        rates = levels.means(target.values)[levels.sizes > 0]
        return bool(np.isin(rates, (0, 1)).any() and not np.isin(rates, (0, 1)).all())
    ones, zeros = column.values[target.values == 1], column.values[target.values == 0]
    return not column.summary.constant and (ones.min() == zeros.max() or ones.max() == zeros.min())


def _can_be_held(key: Column, columns: Sequence[Column], target: Column, model: Model) -> bool:
    """Least squares absorbs any number of levels. Other models need a term for each."""
    others = sum(terms_of(column) for column in columns if column.name != key.name)
    if not (target.levels or model.form.penalised):
        levels = key.by_level()
        return not levels.within(target.summary).constant and len(key.values) - len(key.levels) >= 2 * ROWS_PER_TERM
    room = min(most_levels(target), room_for_terms(target) - min(others, _MOST_LEVEL_TERMS))
    if len(key.levels) > room:
        return False
    rates = key.by_level().means(target.values)
    return not target.levels or not np.isin(rates, (0, 1)).any()


def terms_of(column: Column) -> int:
    return len(column.levels) - 1 if column.role == "category" else 1


def association(column: Column, outcome: Floats) -> float:
    """How far beyond chance it goes with the outcome, in standard errors, whatever its number of levels."""
    centred = (outcome - outcome.mean()) / (np.ptp(outcome) or 1)
    if column.levels:
        levels = column.by_level()
        explained, terms = levels.sizes @ levels.means(centred) ** 2, max(levels.count - 1, 1)
    else:
        values = (column.values - column.values.mean()) / (np.ptp(column.values) or 1)
        explained, terms = (values @ centred) ** 2 / (values @ values or 1), 1
    chi_square = len(outcome) * explained / (centred @ centred or 1)
    return float(np.sqrt(2 * chi_square) - np.sqrt(2 * terms - 1))  # Fisher's normal approximation


def by_association(columns: Sequence[Column], target: Column, model: Model, kept: Collection[str]) -> set[str]:
    """All of them if the rows have room, and otherwise those that go with the target most."""
    room = max(room_for_terms(target), min(_FEWEST_TERMS, len(target.values) - 2), 1)
    key = next((column for column in columns if column.name == model.key), None)
    if key:
        room -= terms_of(key) if target.levels else terms_of(key) // ROWS_PER_TERM
    others = [column for column in columns if column is not key]
    if model.form.penalised:
        room = sum(map(terms_of, others))
    for_levels = _MOST_LEVEL_TERMS
    if sum(map(terms_of, others)) <= room and sum(terms_of(own) for own in others if own.levels) <= for_levels:
        return {column.name for column in columns}
    taken = {key.name} if key else set()
    for column in sorted(others, key=lambda own: (own.name not in kept, -association(own, target.values))):
        cost = terms_of(column)
        if column.name in kept or cost <= (min(room, for_levels) if column.levels else room):
            taken.add(column.name)
            room -= cost
            for_levels -= cost if column.levels else 0
    return taken


def repeating_others(dataset: Dataset, key: str | None) -> dict[Reason, list[str]]:
    """Those with a term that the key and earlier columns determine. Two such quantities are left to be refused."""
    held = next((column for column in dataset.features if column.name == key), None)
    if not any(column.role == "category" for column in dataset.features):
        return {}
    rows = np.arange(len(dataset))
    if len(rows) > _ROWS_FOR_OVERLAP:
        rows = stratified_rows(dataset, Split("group", key) if held else Split(), dataset.shuffled, _ROWS_FOR_OVERLAP)
    codes = held.values[rows].astype(np.intp) if held else np.zeros(len(rows), dtype=np.intp)
    levels = Levels(codes, int(codes.max()) + 1)
    basis = np.empty((len(rows), 0))
    found: dict[Reason, list[str]] = {"between": [], "overlap": []}
    # Finer categories first: a city holds its region constant, and a region does not hold its cities.
    for column in sorted(dataset.features, key=lambda own: (own.role == "category", -len(own.levels))):
        values = column.values[rows]
        terms = [values == code for code in np.unique(values)[1:]] if column.role == "category" else [values]
        if column is held or not np.ptp(values):
            continue
        within = [levels.within(Summary(term * 1.0)) for term in terms]
        own = np.column_stack([(term.values - term.mean) / (term.sd() or 1) for term in within])
        added, triangle = np.linalg.qr(own - basis @ (basis.T @ own))
        if len(triangle) == len(terms) and np.abs(np.diag(triangle)).min() > 1e-6:
            basis = np.hstack([basis, added])
        elif held and (column.role != "category" or any(term.constant for term in within)):
            found["between"].append(column.name)
        elif column.role == "category":
            found["overlap"].append(column.name)
    return found if basis.shape[1] or not held else {"levels": [held.name]}
