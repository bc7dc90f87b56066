"""A fitted way to turn a row's values into one score. It applies, and never refits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from samescale.arrays import BLOCK, Floats, Mask, Positions
from samescale.cached import cached_property
from samescale.expression.evaluating import evaluate
from samescale.expression.tree import GAP, Either, Given, IsGap, Number, Value, When, call, clipped, named, total
from samescale.parallel import parallel_if_long
from samescale.scaling.ruler import ColumnRuler

# A row that lacks more of the weight than this is not scored. The excess allows for rounding.
MOST_LACKING = 1 / 3 + 1e-9


@dataclass(frozen=True)
class Criterion:
    """One column. Goalposts are in original units and clip; the `ruler` then runs from one to the other.

    `fill` stands in for a gap. Criteria with the same `pillar` are averaged first; without one, each is its own.
    """

    ruler: ColumnRuler
    weight: float
    fill: float
    lower_is_better: bool = False
    goalposts: tuple[float, float] | None = None
    pillar: str = ""

    @property
    def name(self) -> str:
        return self.ruler.column

    @property
    def mirror(self) -> float:
        """Lower-is-better is this less the scaled value: 1 under min-max or goalposts, and otherwise 0."""
        treatment = self.ruler.treatment
        return sum(treatment.ends) if treatment.method.stretches else 0.0

    def points_for(self, x: Value) -> Value:
        """Scaled so that more is better. A value that a log cannot take gives a gap."""
        x = named("scored", self.name, Either(x, Number(self.fill, self.name, "median, for the score")))
        if self.goalposts:
            low, high = self.goalposts
            x = clipped(x, Number(low, self.name, "low goalpost"), Number(high, self.name, "high goalpost"))
        ruler = replace(self.ruler, column=f"{self.name} (score)")
        scaled = ruler.placed(ruler.reshaped(ruler.defined(x)))
        return Number(self.mirror) - scaled if self.lower_is_better else scaled

    def points(self, values: Floats) -> Floats:
        return evaluate(self.points_for(Given(values)))

    def value_for(self, points: float) -> float:
        """The reverse of `points`, before any clipping."""
        return float(self.ruler.invert(np.array([self.mirror - points if self.lower_is_better else points]))[0])


@dataclass(frozen=True)
class Scorecard:
    """A pillar is the weighted mean of its columns, and weighs as much as they do on average.

    The score is the weighted mean of the pillars, or their `geometric` mean.
    """

    criteria: tuple[Criterion, ...]
    geometric: bool = False

    @cached_property
    def pillars(self) -> list[Positions]:
        """The places of each one's criteria."""
        members: dict[str | int, list[int]] = {}
        for place, criterion in enumerate(self.criteria):
            members.setdefault(criterion.pillar or place, []).append(place)
        return list(map(np.array, members.values()))

    @cached_property
    def shares(self) -> Floats:
        """Each criterion's part of the whole weight."""
        shares = np.array([criterion.weight for criterion in self.criteria], dtype=float)
        for places in self.pillars:
            shares[places] /= len(places)
        return np.asarray(shares / shares.sum())

    def points(self, columns: Sequence[Floats]) -> Floats:
        """A line for each criterion."""
        points = np.empty((len(columns), len(columns[0])))
        for line, criterion, values in zip(points, self.criteria, columns, strict=True):
            line[:] = criterion.points(values)
        return points

    def combine(self, points: Floats, shares: Floats | None = None) -> Floats:
        """The scores under many weights at once: with several lines of `shares`, there is a line for each."""
        shares = self.shares if shares is None else shares
        if not self.geometric:
            return np.asarray(shares @ points)
        score = np.ones(())
        for places in self.pillars:
            weight = shares[..., places].sum(axis=-1, keepdims=True)
            score = score * np.maximum(shares[..., places] @ points[places] / weight, 0) ** weight
        return score

    def scores(self, columns: Sequence[Floats], shares: Floats | None = None) -> Floats:
        """Of every row, also one that lacks too much."""
        parts = parallel_if_long(len(columns[0]), lambda own: self.combine(self.points(own), shares), _blocks(columns))
        return np.concatenate(parts, axis=-1)

    def lacks_too_much(self, columns: Sequence[Floats]) -> Mask:
        return evaluate(self._lacking(list(map(Given, columns)))) > MOST_LACKING

    def score(self, recorded: Sequence[Value]) -> Value:
        """From the criteria's values with their gaps. A row that lacks too much gets none."""
        shares = self._shares
        parts = [
            named("points", own.name, own.points_for(x)) * share
            for own, x, share in zip(self.criteria, recorded, shares, strict=True)
        ]
        score = total(parts)
        if self.geometric:
            factors = []
            for places in self.pillars:
                weight = total([shares[place] for place in places])
                mean = named(
                    "pillar", self.criteria[places[0]].name, total([parts[place] for place in places]) / weight
                )
                factors.append(call("power", When(mean < 0, Number(0), mean), weight))
            score = call("*", *factors) if factors[1:] else factors[0]
        return When(self._lacking(recorded) > MOST_LACKING, GAP, score)

    @property
    def _shares(self) -> list[Value]:
        pairs = zip(self.criteria, self.shares.tolist(), strict=True)
        return [Number(share, own.name, "share of the score") for own, share in pairs]

    def _lacking(self, recorded: Sequence[Value]) -> Value:
        return total([When(IsGap(x), share, Number(0)) for x, share in zip(recorded, self._shares, strict=True)])


def _blocks(columns: Sequence[Floats]) -> Iterator[list[Floats]]:
    """So that no copy of the whole table is made."""
    for start in range(0, max(len(columns[0]), 1), BLOCK):
        yield [values[start : start + BLOCK] for values in columns]


def ranks_of(scores: Floats, noise: float) -> Floats:
    """1 for the highest. NaN stays NaN."""
    order = np.argsort(-scores)
    ordered = scores[order]
    places = np.arange(1.0, len(scores) + 1)
    places[1:][ordered[:-1] - ordered[1:] <= noise] = 0
    np.maximum.accumulate(places, out=places)
    places[np.isnan(ordered)] = np.nan
    ranks = ordered  # whose memory is no longer needed
    ranks[order] = places
    return ranks
