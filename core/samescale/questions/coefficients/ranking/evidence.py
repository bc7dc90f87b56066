"""The equations behind the list: the shared one, and one more for each column that it cannot speak for."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from samescale.arrays import Floats
from samescale.equation.choosing import association
from samescale.equation.fitted import FittedEquation
from samescale.equation.levels import ROWS_PER_TERM
from samescale.equation.model import outcome_of
from samescale.equation.rows import is_whole
from samescale.equation.shared import SharedEquation
from samescale.notes import InputError
from samescale.numerics.equations import critical_value
from samescale.preparing.columns import Column
from samescale.preparing.leaks.blanks import compare_blanks
from samescale.preparing.rows.dependence import blocks_of
from samescale.preparing.rows.sampling import random_rows
from samescale.questions.coefficients.ranking.bands import MOST_ROWS_FOR_BANDS, Along, Bands, find_bands

BLANK = "blank"
# Each takes a fit of its own.
_MOST_OF_A_KIND = 12
_MOST_RECODED = 5
_STRETCHES_OF_TIME = 30

Coding = Literal["as it is", "bands", "blank"]


@dataclass(frozen=True, eq=False)
class Witness:
    """The equation that speaks for a column. `column` has all the rows, also those that the equation lacks."""

    result: FittedEquation
    column: Column
    coding: Coding = "as it is"


@dataclass(frozen=True, eq=False)
class Check:
    """On the rows that have a `column` that is left out, the equation `with_it` and `without_it`."""

    column: str
    with_it: FittedEquation
    without_it: FittedEquation


@dataclass(frozen=True, eq=False)
class Evidence:
    """`outcome` is the target in its own units, or 1 for the class, on all rows. `tried` counts the figures sought.

    Where rows repeat within a key, `within` and `across` are the two ways of comparing them.
    """

    shared: SharedEquation
    outcome: Floats
    sources: list[Witness]
    tried: int
    bands: Mapping[str, Bands]
    checks: list[Check]
    within: FittedEquation | None = None
    across: FittedEquation | None = None
    unpenalised: FittedEquation | None = None  # to say which of a penalised equation's effects are more than chance


def gather(shared: SharedEquation) -> Evidence:
    """A penalised equation has no intervals to judge anything further by."""
    selection, result = shared.selection, shared.result
    offered = selection.offered
    outcome = outcome_of(offered, shared.model)[0].values
    tried = sum(max(len(own.levels) - 1, 1) for own in offered.features if own.name != shared.model.key)
    if result.form.penalised:
        return Evidence(
            shared,
            outcome,
            _sources(shared, [result]),
            tried,
            {},
            [],
            unpenalised=_if_it_fits(shared.without_its_penalty),
        )
    within, across = _both_ways(shared)
    leads_within = shared.model.key in (*selection.used, *selection.because("levels"))
    sources = _sources(shared, [own for own in ((within, across) if leads_within else ()) if own] + [result])
    sparse = [name for note in offered.plan.notes if note.code == "mostly-missing" for name in note.left_out]
    gappy = [*map(offered.feature, selection.because("gaps")), *(offered.column(name, "quantity") for name in sparse)]
    added = _each_added(shared, gappy, outcome)
    added += _each_added(shared, list(map(offered.feature, selection.because("overlap", "one-sided"))), outcome)
    checks = [check for source in added if (check := _check(shared, source))]
    sources += added
    blanks, blanks_tried = _blanks(shared, outcome)
    bands = _bands(shared, outcome)
    claimed = [name for name in bands if bands[name].claim != "none"]
    banded = [bands[name].column(offered.feature(name), offered.unit(name)) for name in claimed]
    sources += [replace(own, coding="bands") for own in _each_added(shared, banded, outcome)[:_MOST_RECODED]]
    return Evidence(
        shared, outcome, sources + blanks, tried + len(sparse) + blanks_tried, bands, checks, within, across
    )


def _sources(shared: SharedEquation, results: list[FittedEquation]) -> list[Witness]:
    """For each column, the first of these equations that has it."""
    first = {name: result for result in reversed(results) for name in result.places if name != shared.model.key}
    return [Witness(first[own.name], own) for own in shared.selection.offered.features if own.name in first]


def _if_it_fits(fit: Callable[[], FittedEquation]) -> FittedEquation | None:
    with suppress(InputError):
        return fit()
    return None


def _both_ways(shared: SharedEquation) -> tuple[FittedEquation | None, FittedEquation | None]:
    if shared.model.key is None:
        return None, None
    if shared.model.key in shared.result.names:
        return shared.result, _if_it_fits(shared.across)
    key = shared.selection.offered.category(shared.model.key)
    within = _if_it_fits(lambda: shared.within(key)) if 2 * len(key.levels) <= len(key.values) else None
    return (within, shared.result) if within and within.absorbed else (None, None)


def _each_added(shared: SharedEquation, columns: list[Column], outcome: Floats) -> list[Witness]:
    """The most associated first. One that too few rows have gets no figure."""
    whole = is_whole(shared.columns)
    known = {column.name: np.flatnonzero(whole & ~np.isnan(column.values)) for column in columns}
    columns = [own for own in columns if len(known[own.name]) >= ROWS_PER_TERM * (len(shared.result.terms) + 1)]
    columns.sort(key=lambda own: -association(own.take(known[own.name]), outcome[known[own.name]]))
    fitted = ((_if_it_fits(partial(shared.with_column, own)), own) for own in columns[:_MOST_OF_A_KIND])
    sources = [Witness(result, column) for result, column in fitted if result and column.name in result.places]
    # One that had to take the place of others only repeats what they say.
    return [own for own in sources if own.result.terms[-1].column == own.column.name]


def _check(shared: SharedEquation, source: Witness) -> Check | None:
    with_it = source.result
    if with_it.rows == shared.result.rows and not with_it.model.straight_line:
        return Check(source.column.name, with_it, shared.result)
    *others, last = [own for own in shared.columns if own.name in with_it.names] or shared.columns
    on_its_rows = replace(last, values=np.where(np.isnan(source.column.values), np.nan, last.values))
    straight = source.result.model.straight_line
    without = _if_it_fits(lambda: shared.fitted_to([*others, on_its_rows], straight_line=straight))
    return Check(source.column.name, source.result, without) if without else None


def _blanks(shared: SharedEquation, outcome: Floats) -> tuple[list[Witness], int]:
    """Each as a flag, beside the columns that most of its blank rows have; and how many were tried."""
    giveaways = [note.column for note in shared.selection.giveaway_notes]
    found = [own for own in compare_blanks(shared.selection.offered, outcome) if own.column not in giveaways]
    clear = [own for own in found if abs(own.z) > critical_value(np.inf, len(found))][:_MOST_RECODED]
    sources = []
    for blanks in clear:
        flag = Column(blanks.column, "category", blanks.rows.astype(float), ("filled", BLANK))
        others = [column for column in shared.columns if np.isnan(column.values[blanks.rows]).mean() < 0.5]
        result = _if_it_fits(partial(shared.with_column, flag, others))
        sources += [Witness(result, flag, "blank")] if result and flag.name in result.places else []
    return sources, len(found)


def _bands(shared: SharedEquation, outcome: Floats) -> dict[str, Bands]:
    """For each quantity on offer. One that already has a curve in the equation is only described."""
    offered, result = shared.selection.offered, shared.result
    rows = random_rows(offered, MOST_ROWS_FOR_BANDS)
    units = np.arange(len(rows))
    if shared.dependence:
        blocks = blocks_of(offered, shared.dependence)
        units = (
            blocks.numbers[rows] * _STRETCHES_OF_TIME // blocks.count if blocks.in_time_order else blocks.numbers[rows]
        )
    shaped = result.target_ruler.reshape(outcome[rows])
    shaped = (shaped - shaped.min()) / (np.ptp(shaped) or 1)
    weights = np.ones(len(rows)) if offered.row_weights is None else offered.row_weights[rows]
    curved = {own.column for own in result.derived} | {own.sources[0] for own in result.derived if own.is_square}
    barred = (*shared.selection.because("giveaway"), *offered.plan.paired)
    quantities = [column for column in offered.quantities if column.name not in barred]
    found = {}
    for column in quantities:
        values = column.values[rows]
        order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
        along = Along(values, shaped, weights / weights.mean(), units, result.classes).only(order)
        own = find_bands(along, len(quantities)) if len(order) else Bands()
        found[column.name] = Bands(own.cuts) if column.name in curved else own
    return found
