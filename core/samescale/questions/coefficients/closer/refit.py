"""Fit an equation again, without a penalty, to some of its rows or with a column in another form."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from samescale.arrays import Floats, Positions
from samescale.equation.fitted import FittedEquation
from samescale.numerics import regression
from samescale.numerics.absorbing import Levels
from samescale.numerics.collinearity import dependencies
from samescale.numerics.equations import Fit
from samescale.numerics.qr import Factored
from samescale.numerics.sandwich import Blocks, with_blocks
from samescale.scaling.summary import Summary
from samescale.scaling.weighted import summary_of

_SPARE_ROWS = 3
FEWEST_OF_A_CLASS = 5


class CannotFit(Exception):
    """It carries the reason, worded to follow "as"."""


@dataclass(frozen=True, eq=False)
class Refit:
    """`kept` has the places of the columns that were used. Those that were wanted come last."""

    fit: Fit
    columns: list[Summary]
    kept: list[int]


@dataclass(frozen=True, eq=False)
class RowsToFit:
    """Some of an equation's rows, with all that a further fit to them must allow for."""

    rows: Positions
    outcome: Floats
    logit: bool
    weights: Floats | None
    blocks: Blocks | None
    absorbed: Levels | None

    @classmethod
    def of(cls, result: FittedEquation, rows: Positions) -> Self:
        weights = result.dataset.weights_of(rows)
        whole = result.absorbed.levels if result.absorbed else None
        levels = whole and Levels(whole.codes[rows], whole.width, weights)
        blocks = result.blocks and result.blocks.take(rows)
        return cls(rows, result.outcome.values[rows], result.logit, weights, blocks, levels)


def refit(values: Sequence[Floats], wanted: int, sample: RowsToFit) -> Refit:
    """The last `wanted` columns must each get a slope. Any other is left out if it cannot have one."""
    outcome, logit, blocks, levels = sample.outcome, sample.logit, sample.blocks, sample.absorbed
    recorded = [summary_of(own, sample.weights) for own in (*values, outcome)]
    *columns, target = map(levels.within, recorded) if levels else recorded
    first_wanted = len(columns) - wanted
    kept = [j for j, own in enumerate(columns) if not own.constant]
    absorbed = levels.count if levels else 1
    few_of_a_class = logit and min(outcome.sum(), len(outcome) - outcome.sum()) < FEWEST_OF_A_CLASS
    if few_of_a_class or len(outcome) < len(kept) + absorbed + _SPARE_ROWS:
        raise CannotFit("there are too few rows" + (" of one class" if few_of_a_class else ""))
    if blocks and blocks.freedom < 1:
        raise CannotFit(f"there are too few {'periods' if blocks.in_time_order else 'clusters'} for an interval")
    if target.constant:
        raise CannotFit("the target does not vary")
    factored = Factored.of([*(columns[j] for j in kept), target])
    repeating = {dependency.column for dependency in dependencies(factored.only(range(len(kept))))}
    places = [place for place in range(len(kept)) if place not in repeating]
    factored = factored.only([*places, len(kept)])
    kept = [kept[place] for place in places]
    if sum(j >= first_wanted for j in kept) < wanted:
        raise CannotFit("the column does not vary enough by itself")
    used = [columns[j] for j in kept]
    fit = regression.logistic(used, outcome) if logit else regression.least_squares(factored, levels)
    if logit and _separated(used, wanted, outcome, fit):
        raise CannotFit("the columns tell the classes apart completely")
    if blocks:
        predicted = fit.predict(column.values for column in used)
        residuals = target.values - (scipy.special.expit(predicted) if logit else predicted)
        fit = with_blocks(fit, used, residuals, blocks, absorbed)
    return Refit(fit, [recorded[j] for j in kept], kept)


def _separated(columns: list[Summary], wanted: int, outcome: Floats, fit: Fit) -> bool:
    """Another column's level whose rows are all of one class does no harm: they just drop out of the fit."""
    decided = np.zeros(len(outcome), dtype=bool)
    for column in columns[:-wanted]:
        inside = column.values == column.maximum
        if (inside | (column.values == column.minimum)).all():
            if np.ptp(outcome[inside]) == 0:
                decided |= inside
            elif np.ptp(outcome[~inside]) == 0:
                decided |= ~inside
    if not decided.any():
        return not fit.converged or regression.separated(columns, outcome, fit)
    rest = [Summary(column.values[~decided]) for column in columns]
    if decided.all() or np.ptp(outcome[~decided]) == 0 or any(own.constant for own in rest[-wanted:]):
        return True
    rest = [own for own in rest if not own.constant]
    return regression.separated(rest, outcome[~decided], regression.logistic(rest, outcome[~decided]))
