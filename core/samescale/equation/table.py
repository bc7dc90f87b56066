"""An equation's numbers as callers get them."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from samescale.equation.fitted import Absorbed, FittedEquation
from samescale.notes import Note
from samescale.numerics.scores import Metric
from samescale.parallel import parallel_if_long


@dataclass(frozen=True, eq=False)
class Coefficients:
    """`table` is indexed by term. `intercept` and the per-unit figures are in original units.

    "std_error" is classical. "low" and "high" bound the 95% interval of "per_unit": HC3 for least squares, Wald for
    logistic, and NaN for a penalised fit. A logged term has "per_doubling" and no "per_unit". For classes all are
    log-odds, and for a logged target they are changes in its log. For classes, "points" is the average change in
    chance, from 0 to 1, between "points_low" and "points_high": per unit, per doubling, or against the reference.
    Where a term is a square or a product of others, "points" has it worked out again. A quantity's table then has
    "average", "average_low" and "average_high" for the same. A level that was absorbed has a figure and no interval.
    `disagreement` is the largest difference between the two equations' predictions, as a share of their size.
    """

    table: pd.DataFrame
    intercept: float
    scaled_intercept: float
    model: str
    penalty: float | None
    metric: Metric
    fit_score: float
    disagreement: float
    rows: int
    notes: tuple[Note, ...]


def coefficients_of(result: FittedEquation) -> Coefficients:
    table = table_of(result)
    if result.absorbed:
        table = pd.concat([table, _levels(result, result.absorbed)])
    return Coefficients(
        table,
        result.original.intercept,
        result.scaled.intercept,
        result.model.name,
        result.scaled.penalty,
        result.metric,
        result.fit_score,
        result.disagreement,
        result.rows,
        result.notes,
    )


def table_of(result: FittedEquation) -> pd.DataFrame:
    """A logged term has no slope per unit: per doubling, it is slope × ln 2."""
    original, treatments = result.original, [column.treatment for column in result.ruler.columns]
    linear = np.array([own.linear for own in treatments])
    logged = np.array([own.method.linear and bool(own.log) for own in treatments])
    slopes = np.where(linear, original.slopes, np.nan)
    table = pd.DataFrame(
        {
            "scaled": result.scaled.slopes,
            "per_unit": slopes,
            "std_error": np.where(linear, original.classical_errors, np.nan),
            "low": slopes - original.margins,
            "high": slopes + original.margins,
            "per_doubling": np.where(logged, original.slopes * math.log(2), np.nan),
            "vif": result.factors,
        },
        index=pd.Index([term.name for term in result.terms], name="term"),
    )
    # Only quantities have units to be ranked across; a flag's step is always from no to yes.
    quantity = np.array([term.level is None for term in result.terms])
    for name in ("scaled", "per_unit"):
        table[f"{name}_rank"] = table[name].abs().where(quantity).rank(ascending=False, method="min")
    if result.logit:
        with np.errstate(over="ignore"):
            table["odds_ratio"] = np.exp(slopes)
    if result.logit or result.derived:
        name = "points" if result.logit else "average"
        moves = [j for j, term in enumerate(result.terms) if (linear | logged)[j] and not result.made_of(term.name)]
        sizes, margins = np.full((2, len(table)), np.nan)
        for place, change in zip(moves, parallel_if_long(result.rows, result.change, moves), strict=True):
            sizes[place], margins[place] = change.size, change.margin
        table[name], table[f"{name}_low"], table[f"{name}_high"] = sizes, sizes - margins, sizes + margins
    return table


def _levels(result: FittedEquation, absorbed: Absorbed) -> pd.DataFrame:
    names = pd.Index([f"{absorbed.column.name}: {level}" for level in absorbed.column.levels[1:]], name="term")
    effects = absorbed.effects[1:]
    return pd.DataFrame({"scaled": effects * result.target_ruler.slope, "per_unit": effects}, index=names)
