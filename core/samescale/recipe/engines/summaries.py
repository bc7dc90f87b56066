"""The statistics of whole columns, in a number of passes that does not depend on how many there are."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import narwhals as nw
import numpy as np

from samescale.arrays import Floats
from samescale.cached import cached_property
from samescale.notes import InputError, quoted
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.quantiles import Cut, Search, find_quantiles, first_cuts
from samescale.recipe.engines.values import how_many, literal
from samescale.scaling.summary import Summary

QUARTILES = (0.25, 0.5, 0.75)
_FEWEST_IN_A_SUM = 10
_ROUNDED_TOTAL = 1e-5


@dataclass(frozen=True)
class Totals:
    """Sums of (x − `origin`) / `unit` and of its square. An origin among the values keeps the squares' digits."""

    count: int
    missing: int
    minimum: float
    maximum: float
    origin: float
    unit: float
    deviations: float
    squares: float
    quantiles: Mapping[float, float] = field(default_factory=dict)
    at_most: Mapping[float, int] = field(default_factory=dict)
    exact: bool = True


class WholeSummary(Summary):
    """The count, ends, mean, SD and any given quantiles of a whole column. All else comes from a sample of it."""

    def __init__(self, sample: Floats, totals: Totals) -> None:
        present = np.sort(sample[~np.isnan(sample)])
        # With the true ends in place of its own, the sample has the column's range.
        ends = np.r_[totals.minimum, present[1:-1], totals.maximum] if totals.count else present[:0]
        super().__init__(ends)
        self.sample = Summary(ends)
        self.totals = totals
        self.count = totals.count
        self.missing = totals.missing

    @property
    def mean(self) -> float:
        totals = self.totals
        return self.minimum if self.constant else totals.origin + totals.unit * totals.deviations / self.count

    def sd(self, ddof: int = 1) -> float:
        totals = self.totals
        squares = 0 if self.constant else max(totals.squares - totals.deviations**2 / self.count, 0)
        return totals.unit * math.sqrt(squares / max(self.count - ddof, 1))

    def quantiles(self, shares: Floats) -> Floats:
        estimates = zip(shares.tolist(), self.sample.quantiles(shares).tolist(), strict=True)
        return np.array([self.totals.quantiles.get(share, estimate) for share, estimate in estimates])

    @cached_property
    def five_numbers(self) -> Floats:
        return self.quantiles(np.array([0, *QUARTILES, 1]))

    @property
    def ordered(self) -> Floats:
        return self.sample.ordered

    def count_at_most(self, limit: float) -> int:
        return self.totals.at_most[limit]


@dataclass(frozen=True, eq=False)
class Wanted:
    """A column `x` with its values in the sample, the `shares` to find quantiles at, and `limits` to count up to."""

    x: nw.Expr
    sample: Floats
    shares: Sequence[float] = ()
    limits: Sequence[float] = ()


def summarise(table: LazyTable, wanted: Mapping[str, Wanted]) -> dict[str, WholeSummary]:
    """One pass, and one more if any quantile is wanted."""
    if not wanted:
        return {}
    table, aliases = table.with_spare([own.x for own in wanted.values()])
    columns = dict(zip(wanted, map(nw.col, aliases), strict=True))
    origins = {name: _origin_and_unit(own.sample) for name, own in wanted.items()}
    cuts = {name: first_cuts(own.sample[~np.isnan(own.sample)], own.shares) for name, own in wanted.items()}
    asked: dict[object, nw.Expr] = {"rows": nw.len()}
    for name, x in columns.items():
        asked |= {(name, statistic): formula for statistic, formula in moments(x, *origins[name]).items()}
        asked |= {(name, cut): how_many(cut.is_above(x)) for cut in sorted(cuts[name])}
        asked |= {(name, limit): how_many(x <= literal(limit)) for limit in wanted[name].limits}
    found = table.aggregate(asked)
    searches = {}
    for name, x in columns.items():
        if count := int(found[name, "count"]):
            ends = {Cut(found[name, "minimum"], False): 0, Cut(found[name, "maximum"], True): count}
            below = {cut: int(found[name, cut]) for cut in cuts[name] if min(ends) < cut < max(ends)}
            searches[name] = Search(x, wanted[name].shares, ends | below)
    quantiles, exact = find_quantiles(table, searches)
    summaries = {}
    for name, own in wanted.items():
        count = int(found[name, "count"])
        totals = Totals(
            count,
            int(found["rows"]) - count,
            found[name, "minimum"],
            found[name, "maximum"],
            *origins[name],
            found[name, "deviations"],
            found[name, "squares"],
            quantiles.get(name, {}),
            {limit: int(found[name, limit]) for limit in own.limits},
            exact,
        )
        summaries[name] = WholeSummary(own.sample, totals)
    return summaries


def require_no_total(name: str, whole: WholeSummary) -> None:
    """Refuse a column with one value that stands far out, and is the sum of all the others."""
    sizes = np.sort(np.abs(whole.values[whole.values != 0]))
    if len(sizes) < _FEWEST_IN_A_SUM or sizes[-1] < 3 * sizes[-2]:
        return
    end = max(whole.minimum, whole.maximum, key=abs)
    if math.isclose(whole.mean * whole.count, 2 * end, rel_tol=_ROUNDED_TOTAL):
        message = f"One row seems to be a total: its {end:,.10g} in {quoted(name)} is the sum of all the others."
        raise InputError.of("not-clean", message, "Export the table without it.", name)


def moments(x: nw.Expr, origin: float | nw.Expr, unit: float) -> dict[str, nw.Expr]:
    deviation = x - (origin if isinstance(origin, nw.Expr) else literal(origin))
    deviation = deviation if unit == 1 else deviation / literal(unit)
    return {
        "count": x.count(),
        "minimum": x.min(),
        "maximum": x.max(),
        "deviations": deviation.sum(),
        "squares": (deviation * deviation).sum(),
    }


def unit_for(summary: Summary) -> float:
    """1, unless the values are so small that their squares would vanish."""
    return summary.range if 0 < summary.range < 1e-50 else 1.0


def _origin_and_unit(sample: Floats) -> tuple[float, float]:
    summary = Summary(sample)
    return (summary.median if summary.count else 0.0), unit_for(summary)
