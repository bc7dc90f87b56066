"""Exact quantiles without holding a column in memory.

The sample brackets each one. The engine counts the values under each bracket's ends, and then sorts only those inside.
"""

import bisect
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import narwhals as nw
import numpy as np

from samescale.arrays import Floats
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.values import how_many, literal
from samescale.scaling.summary import ROUNDING_NOISE

# In standard errors of the sample's quantile. A bracket that misses costs further passes, and no accuracy.
_MARGIN = 4
# The engine holds these in memory, for all the columns together.
MOST_SORTED = 25_000_000
_MOST_NARROWINGS = 4


class Cut(NamedTuple):
    """A place on the number line: just under `value`, or just over it, allowing for rounding.

    An engine adds in any order, so a sum can differ in its last digits from one pass to the next.
    """

    value: float
    over: bool

    def is_above(self, x: nw.Expr) -> nw.Expr:
        slack = 2 * ROUNDING_NOISE * abs(self.value)
        return x <= literal(self.value + slack) if self.over else x < literal(self.value - slack)


def first_cuts(sample: Floats, shares: Iterable[float]) -> set[Cut]:
    """A value that many rows share gets a cut on each side, so that those rows need not be sorted."""
    ordered = np.sort(sample)
    cuts = set()
    for share in shares if len(ordered) else ():
        margin = _MARGIN * math.sqrt(share * (1 - share) / len(ordered))
        for end in np.clip([share - margin, share + margin], 0, 1):
            value = float(ordered[round(end * (len(ordered) - 1))])
            if np.count_nonzero(ordered == value) > max(margin * len(ordered), 1):
                cuts |= {Cut(value, False), Cut(value, True)}
            else:  # at an odd share of the way to its neighbour, where no value is likely to be
                neighbour = ordered[max(int(ordered.searchsorted(value)) - 1, 0)]
                cuts.add(Cut(float(value + (neighbour - value) / math.pi), False))
    return cuts


class Span(NamedTuple):
    """The values between two cuts: those from the `first` in order, counting from 0, to just before the `stop`."""

    low: Cut
    high: Cut
    first: int
    stop: int

    @property
    def size(self) -> int:
        """How many there are to sort."""
        return self.stop - self.first if self.low.value < self.high.value else 0

    def guess(self, share: float) -> float:
        """If they were evenly spread."""
        return self.low.value + (self.high.value - self.low.value) * min(max(share, 0), 1)

    def share_at(self, place: float) -> float:
        return (place - self.first) / max(self.stop - self.first - 1, 1)


@dataclass(eq=False)
class Search:
    """For the quantiles of `x` at these `shares`. `below` has how many of its values are under each cut."""

    x: nw.Expr
    shares: Sequence[float]
    below: dict[Cut, int] = field(default_factory=dict)

    def span_at(self, place: float) -> Span:
        cuts = sorted(self.below)
        high = bisect.bisect_right([self.below[cut] for cut in cuts], place)
        return Span(cuts[high - 1], cuts[high], self.below[cuts[high - 1]], self.below[cuts[high]])

    def places(self, share: float) -> list[float]:
        """Where the quantile is among the ordered values or, if a cut parts its two neighbours, where they are."""
        place = share * (max(self.below.values()) - 1)
        together = self.span_at(math.floor(place)) == self.span_at(math.ceil(place))
        return [place] if together else [math.floor(place), math.ceil(place)]

    def spans(self) -> dict[float, Span]:
        return {place: self.span_at(math.floor(place)) for share in self.shares for place in self.places(share)}


def find_quantiles(table: LazyTable, searches: Mapping[str, Search]) -> tuple[dict[str, dict[float, float]], bool]:
    """Each column's quantiles by their shares, and whether they are exact."""
    exact = table.engine.has_exact_quantiles(table.frame.to_native())
    each = MOST_SORTED // max(sum(len(search.shares) for search in searches.values()), 1)
    _narrow(table, list(searches.values()), each if exact else 1)
    spans = {(name, place): span for name, search in searches.items() for place, span in search.spans().items()}
    found = {(name, place): span.guess(span.share_at(place)) for (name, place), span in spans.items()}
    unsorted = {key: span for key, span in spans.items() if span.size}
    if exact:
        found |= table.aggregate(
            {(name, place): _sorted_for(searches[name].x, span, place) for (name, place), span in unsorted.items()}
        )
    quantiles: dict[str, dict[float, float]] = {name: {} for name in searches}
    for name, search in searches.items():
        for share in search.shares:
            places = search.places(share)
            low, high = found[name, places[0]], found[name, places[-1]]
            quantiles[name][share] = low + (high - low) * (share * (max(search.below.values()) - 1) % 1)
    return quantiles, exact or not unsorted


def _narrow(table: LazyTable, searches: Sequence[Search], most: int) -> None:
    """Cut up each span that has over `most` values, closely around where its quantile would be expected."""
    for _ in range(_MOST_NARROWINGS):
        counts: dict[tuple[Search, Cut], nw.Expr] = {}
        for search in searches:
            for place, span in search.spans().items():
                near = (span.share_at(place) + step for step in (-0.2, -0.02, 0.02, 0.2))
                cuts = [Cut(span.guess(share), False) for share in near] + [Cut(span.low.value, True)]
                new = (cut for cut in cuts if span.size > most and span.low < cut < span.high)
                counts |= {(search, cut): how_many(cut.is_above(search.x)) for cut in new}
        if not counts:
            return
        for (search, cut), count in table.aggregate(counts).items():
            search.below[cut] = int(count)


def _sorted_for(x: nw.Expr, span: Span, place: float) -> nw.Expr:
    # Under one cut and not the other. With "and", the processor would mispredict half the rows.
    inside = nw.when(span.low.is_above(x) != span.high.is_above(x)).then(x)
    return inside.quantile(span.share_at(place), "linear")
