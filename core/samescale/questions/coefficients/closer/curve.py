"""What an equation predicts along one column, beside what the rows have."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from samescale.arrays import Floats
from samescale.equation.fitted import FittedEquation
from samescale.numerics.absorbing import Levels
from samescale.questions.coefficients.ranking.evidence import Witness
from samescale.questions.coefficients.ranking.outcome import Level

_MOST_BINS = 20
_ROWS_IN_A_BIN = 8
_LINE_POINTS = 40
_MOST_AVERAGED = 10_000


@dataclass(frozen=True, eq=False)
class Curve:
    """`bins` has x, rows, actual and adjusted. `line` has x and fitted. A chance is a percentage.

    "adjusted" is the line plus the bin's mean error: its actual value, were its other columns those of all rows.
    """

    bins: pd.DataFrame
    line: pd.DataFrame


def along_a_quantity(result: FittedEquation, place: int) -> Curve:
    """Bins hold about equal numbers of rows."""
    values = result.recorded[place]
    count = int(np.clip(len(values) // _ROWS_IN_A_BIN, 3, _MOST_BINS))
    edges = np.unique(values[:: max(len(values) // _MOST_AVERAGED, 1)])
    if len(edges) > count:
        edges = np.unique(
            result.dataset.feature(result.terms[place].column).summary.quantiles(np.arange(1, count) / count)
        )
    bands = np.unique(np.searchsorted(edges, values), return_inverse=True)[1]
    levels = Levels(bands, int(bands.max()) + 1, result.dataset.row_weights)
    log = result.ruler.columns[place].treatment.log
    middles = log.invert(levels.means(result.columns[place].values)) if log else levels.means(values)
    across = np.linspace(middles[0], middles[-1], _LINE_POINTS)
    fitted = _averaged(result, [{place: value} for value in (*middles, *across)])
    bins = pd.DataFrame({"x": middles, "rows": np.bincount(bands)})
    bins["actual"] = _shown(result, levels.means(result.outcome.values))
    bins["adjusted"] = _shown(result, fitted[: len(bins)] + levels.means(result.residuals))
    return Curve(bins, pd.DataFrame({"x": across, "fitted": _shown(result, fitted[len(bins) :])}))


def by_level(source: Witness, target: Floats, weights: Floats | None) -> pd.DataFrame:
    """For each level, its rows and plain mean in the whole table, and the mean prediction were all rows at it."""
    result = source.result
    column = result.pooling.coded(source.column)
    places = result.places[column.name]
    at_the_reference = dict.fromkeys(places, 0.0)
    moves = {result.terms[places[0]].reference: at_the_reference}
    moves |= {result.terms[place].level: {**at_the_reference, place: 1.0} for place in places}
    members = [column.values == column.levels.index(str(level)) for level in moves]
    means = [np.average(target[rows], weights=None if weights is None else weights[rows]) for rows in members]
    return pd.DataFrame(
        {
            "name": list(moves),
            "rows": [int(rows.sum()) for rows in members],
            "actual": np.array(means) * (100 if result.classes else 1),
            "adjusted": _shown(result, _averaged(result, list(moves.values()))),
        }
    )


def _averaged(result: FittedEquation, moves: Sequence[Mapping[int, float]]) -> Floats:
    """The mean prediction, or chance, with some terms at each of these values in every row."""
    rows = slice(None, None, max(result.rows // _MOST_AVERAGED, 1)) if result.logit or result.derived else slice(None)
    weights = result.dataset.weights_of(rows)
    slopes = result.original.slopes
    means = []
    for moved in map(result.moved, moves):
        if not (result.logit or result.derived):
            shifts = (slopes[j] * (np.mean(values) - result.columns[j].mean) for j, values in moved.items())
            means.append(result.outcome.mean + sum(shifts))
            continue
        now = {j: np.broadcast_to(values, result.rows)[rows] for j, values in moved.items()}
        left = result.predicted[rows] + sum(slopes[j] * (now[j] - result.columns[j].values[rows]) for j in now)
        means.append(np.average(scipy.special.expit(left) if result.logit else left, weights=weights))
    return np.array(means)


def _shown(result: FittedEquation, means: Floats) -> Floats:
    return 100 * np.clip(means, 0, 1) if result.classes else Level(result).of(means)
