"""What an equation predicts along one column, beside what the rows have."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.numerics.sandwich import residuals_of
from samescale.preparing.dataset import Dataset
from samescale.preparing.sampling import random_rows
from samescale.questions.coefficients.analysis import FittedEquation
from samescale.questions.coefficients.outcome import Level

_MOST_BINS = 20
_ROWS_IN_A_BIN = 8
_LINE_POINTS = 40
_MOST_AVERAGED = 5_000


@dataclass(frozen=True, eq=False)
class Curve:
    """`bins` has x, rows, actual and adjusted. `line` has x and fitted. A chance is a percentage.

    "adjusted" is the line plus the bin's mean error: its actual value, were its other columns those of all rows.
    """

    bins: pd.DataFrame
    line: pd.DataFrame


def along_a_quantity(dataset: Dataset, result: FittedEquation, place: int) -> Curve:
    """Bins hold about equal numbers of rows. A row that lacks the column has no place along it."""
    values = dataset.feature(result.terms[place].column).recorded.values
    known = ~np.isnan(values)
    count = int(np.clip(known.sum() // _ROWS_IN_A_BIN, 3, _MOST_BINS))
    _, bands, sizes = np.unique(values[known], return_inverse=True, return_counts=True)
    if len(sizes) > count:
        middle_ranks = np.cumsum(sizes) - (sizes - 1) / 2
        bands = np.ceil(middle_ranks * count / len(bands)).astype(int)[bands]
    rows = pd.DataFrame(
        {
            "x": values,
            "shaped": result.columns[place].values,
            "actual": result.outcome.values,
            "error": residuals_of(result.original, result.columns, result.outcome.values, result.classes),
        }
    )[known]
    groups = rows.groupby(bands)
    bins = groups.mean().assign(rows=groups.size())
    ruler = result.ruler.columns[place]
    if log := ruler.treatment.log:
        bins["x"] = log.invert(bins["shaped"].to_numpy())
    across = np.linspace(bins["x"].min(), bins["x"].max(), _LINE_POINTS)
    parts = result.original.slopes[place] * np.concatenate([bins["shaped"], ruler.reshape(across)])
    fitted = _averaged(dataset, result, [place], parts)
    bins["adjusted"] = _shown(dataset, result, fitted[: len(bins)] + bins["error"].to_numpy())
    bins["actual"] = _shown(dataset, result, bins["actual"].to_numpy())
    line = pd.DataFrame({"x": across, "fitted": _shown(dataset, result, fitted[len(bins) :])})
    return Curve(bins[["x", "rows", "actual", "adjusted"]], line)


def by_level(dataset: Dataset, result: FittedEquation, name: str) -> pd.DataFrame:
    """For each level of a flag or category, its rows, its actual mean, and the mean prediction were all rows at it."""
    column = result.pooling.apply(dataset.filled).feature(name)
    own = {term.level: place for place, term in enumerate(result.terms) if term.column == name}
    codes = [code for code, level in enumerate(column.levels) if not code or level in own]
    parts = np.array([result.original.slopes[own[column.levels[code]]] if code else 0.0 for code in codes])
    members = [column.values == code for code in codes]
    return pd.DataFrame(
        {
            "name": [column.levels[code] for code in codes],
            "rows": [int(rows.sum()) for rows in members],
            "actual": _shown(dataset, result, np.array([result.outcome.values[rows].mean() for rows in members])),
            "adjusted": _shown(dataset, result, _averaged(dataset, result, list(own.values()), parts)),
        }
    )


def _averaged(dataset: Dataset, result: FittedEquation, places: list[int], parts: Floats) -> Floats:
    """The mean prediction with each of the `parts` standing for these terms' own, as a chance for classes."""
    fit = result.original
    others = [place for place in range(len(result.terms)) if place not in places]
    if not result.classes:
        return parts + fit.intercept + sum(fit.slopes[place] * result.columns[place].mean for place in others)
    rows = random_rows(dataset, _MOST_AVERAGED * 2)
    rest = sum((fit.slopes[place] * result.columns[place].values[rows] for place in others), np.zeros(len(rows)))
    return np.array([Level(dataset, result).of(fit.intercept + rest + part).mean() / 100 for part in parts])


def _shown(dataset: Dataset, result: FittedEquation, means: Floats) -> Floats:
    return 100 * np.clip(means, 0, 1) if result.classes else Level(dataset, result).of(means)
