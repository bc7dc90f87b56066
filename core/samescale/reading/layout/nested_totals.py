"""Find the rows that sum the rows above or below them, at any depth, by their numbers alone.

The innermost totals are found first. Each then stands in for its members, and the search is repeated.
"""

import math
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from samescale.arrays import Floats, Mask, Positions
from samescale.reading.layout.sums import last_place

_MOST_COLUMNS = 8
_DEEPEST = 12
_MOST_REPEATS = 4
_BEYOND_LUCK = 50  # a smaller common factor comes often by chance
_MEMBERS_TRIED = 50
_ROWS_TRIED_FIRST = 3_000
_MOST_CANDIDATES = 20_000
_COLUMNS_THAT_COUNT = 3  # as further ones may be made from these
_ROUNDING = 1.5  # in the last place, how far a total may be from the sum of its rounded parts
# How seldom chance may give as many such rows: to set them aside, and to ask about them.
_SURE = 1e-4
_WORTH_ASKING = 2e-3
_LIKELIEST = 0.1  # of any one match, which only others beside it can then bear out


@dataclass
class NestedTotals:
    """By place. An `aggregate` is one of a few rows that add up to the same total as many others do."""

    totals: set[int] = field(default_factory=set)
    aggregates: set[int] = field(default_factory=set)
    doubtful: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class _Match:
    """`chance` is how many rows of such a table would agree as well with their neighbours by accident."""

    row: int
    members: tuple[int, ...]
    chance: float


class _Numbers:
    """The columns that could add up, without any that only repeats another in other units."""

    def __init__(self, measures: list[Floats], possible: Mask) -> None:
        columns: list[Floats] = []
        for values in (np.nan_to_num(own, posinf=0, neginf=0) for own in measures[: 3 * _MOST_COLUMNS]):
            if np.ptp(values) and not any(_in_proportion(values[:500], own[:500]) for own in columns):
                columns.append(values)
        self.values = np.column_stack(columns[:_MOST_COLUMNS]) if columns else np.empty((len(possible), 0))
        # A row whose numbers come again and again is an item on a price list.
        self.possible = possible & (_times_seen(self.values @ np.cos(np.arange(self.values.shape[1]))) <= _MOST_REPEATS)
        seen = [_times_seen(own) for own in self.values.T]
        self.commonness = np.maximum(np.transpose(seen) - 2, 0) / len(possible)
        filled = [own[own != 0] for own in self.values.T]
        self.steps = np.array([min(map(last_place, own[:: max(len(own) // 30, 1)])) for own in filled])
        # Round figures, such as thousands, agree more easily than their last digit suggests.
        self.grains = np.array([_grain(own[:200], step) for own, step in zip(filled, self.steps, strict=True)])
        self.sizes = np.array([np.median(np.abs(own)) for own in filled])

    def shared_grains(self, rows: Positions) -> Floats:
        """By column, the largest amount that these are all multiples of. Five mice cost what two and three do."""
        counts = np.rint(np.clip(self.values[rows] / self.steps, -(2**53), 2**53)).astype(np.int64)
        shared = np.gcd.reduce(counts) * self.steps
        return np.where(shared >= _BEYOND_LUCK * self.grains, shared, self.grains)

    def chance(self, rows: Positions, sums: Floats, counts: Positions | int, tries: int, grains: Floats) -> Floats:
        """Infinite for a row unless it is its sum in at least half of the columns in which it is no average either.

        `counts` are of the rows in each sum.
        """
        own = self.values[rows]
        counts = np.reshape(counts, (-1, 1))
        misses = np.abs(own - sums)
        exact = misses <= 1e-9 * np.abs(own)
        slack = self.grains * np.maximum(_ROUNDING, np.sqrt(counts))
        agrees = (own != 0) & (exact | (misses <= np.minimum(slack, 0.002 * np.abs(own))))
        windows = np.where(exact, grains, np.maximum(2 * slack, grains))
        each = np.clip(windows / np.clip(np.abs(own), windows, self.sizes), self.commonness[rows], 1)
        each = np.where(agrees, each, 1)
        is_a_rate = ~agrees & (np.abs(own * counts - sums) <= 0.6 * np.maximum(np.abs(sums), np.abs(own * counts)))
        against = (own != 0) & ~agrees & ~is_a_rate
        tries_of_columns = np.where(2 * agrees.sum(axis=1) < (own != 0).sum(axis=1), own.shape[1], 1)
        chances = tries * tries_of_columns * np.sort(each, axis=1)[:, :_COLUMNS_THAT_COUNT].prod(axis=1)
        most = agrees.any(axis=1) & (agrees.sum(axis=1) >= against.sum(axis=1))
        return np.where(most & self.possible[rows], chances, np.inf)


def _times_seen(values: Floats) -> Positions:
    _, places, times = np.unique(values, return_inverse=True, return_counts=True)
    return times[places]


def _in_proportion(first: Floats, second: Floats) -> bool:
    first, second = (own / max(np.abs(own).max(), 1e-300) for own in (first, second))
    return bool(abs(first @ second) > (1 - 1e-8) * math.sqrt((first @ first) * (second @ second)))


def _grain(values: Floats, step: float) -> float:
    if not np.abs(values).max() < step * 2**53:
        return float(np.abs(values).max()) * 1e-9
    if len(levels := np.unique(values)) >= 30 and step < 1e-8 * np.abs(values).max():
        return max(float(np.diff(levels).min()), step)  # counts that were converted or scaled keep their spacing
    return step * max(float(np.gcd.reduce(np.rint(values / step).astype(np.int64))), 1)


def find_nested_totals(measures: list[Floats], possible: Mask) -> NestedTotals:
    """Only the `possible` rows can be totals. A long table is searched only if its first rows have some."""
    if len(possible) > _ROWS_TRIED_FIRST:
        first = find_nested_totals([own[:_ROWS_TRIED_FIRST] for own in measures], possible[:_ROWS_TRIED_FIRST])
        if not first.totals:
            return first
    numbers = _Numbers(measures, possible)
    matches = _peeled(numbers) if numbers.values.size and possible.any() else []
    # Totals sum up a table. A few among many other rows may be bundles, such as a gift set.
    covered = len({row for match in matches for row in (match.row, *match.members)})
    if 2 * covered < numbers.values.any(axis=1).sum() or not _beyond_chance(matches, _SURE):
        asked = _beyond_chance(matches, _WORTH_ASKING)
        return NestedTotals(doubtful={match.row for match in matches if asked})
    found = NestedTotals({match.row for match in matches})
    members: dict[int, tuple[int, ...]] = {}
    for match in matches:
        if (earlier := members.setdefault(match.row, match.members)) != match.members:
            found.aggregates.update(earlier if len(earlier) < len(match.members) else match.members)
    return found


def _peeled(numbers: _Numbers) -> list[_Match]:
    """From the innermost totals outwards."""
    standing = np.flatnonzero(numbers.values.any(axis=1))
    found: list[_Match] = []
    direction = 1
    for _ in range(_DEEPEST):
        ways = {way: _sums_of_runs(numbers, standing[::way]) for way in (direction, -direction)}
        if not found:
            direction = min(ways, key=lambda way: sum(math.log(match.chance + 1e-300) for match in ways[way]))
        order = standing[::direction]
        # Read the other way, a profit and its costs add up to the total above them.
        totals = {match.row for match in found}
        if not (matches := ways[direction] or _differences(numbers, standing, totals) or ways[-direction]):
            break
        found += [*matches, *(() if found else _only_children(numbers, order, matches))]
        standing = np.setdiff1d(standing, [row for match in found for row in match.members])
    return found


def _sums_of_runs(numbers: _Numbers, order: Positions) -> list[_Match]:
    """The rows that are the sum of two or more just before them, in this order. No two share a member."""
    if len(order) < 3:
        return []
    values = numbers.values[order]
    before = np.vstack([np.zeros(values.shape[1]), np.cumsum(values, axis=0)[:-1]])
    ends = np.arange(len(order))
    pairs = []
    for running, own in zip(before.T, values.T, strict=True):
        ranked = np.argsort(running, kind="stable")
        middles = (running[ranked][1:] + running[ranked][:-1]) / 2
        starts = ranked[np.searchsorted(middles, running - own)]
        close = (np.abs(running - running[starts] - own) <= 0.002 * np.abs(own)) & (starts <= ends - 2) & (own != 0)
        pairs.append(starts[close] * len(order) + ends[close])
    starts, ends = np.divmod(np.unique(np.concatenate(pairs))[:_MOST_CANDIDATES], len(order))
    # A running total that wanders both ways passes each point many times.
    tries = round(len(order) ** (1.5 if (values < 0).mean() > 0.2 else 1))
    sums = before[ends] - before[starts]
    chances = numbers.chance(order[ends], sums, ends - starts, tries, numbers.grains)
    if len(likely := np.flatnonzero(chances < _LIKELIEST)):
        grains = np.array([numbers.shared_grains(order[starts[j] : ends[j]][:_MEMBERS_TRIED]) for j in likely])
        chances[likely] = numbers.chance(order[ends[likely]], sums[likely], (ends - starts)[likely], tries, grains)
    matches = []
    taken = np.zeros(len(order), dtype=bool)
    for place in np.lexsort((ends - starts, chances > _WORTH_ASKING)):
        start, end = starts[place], ends[place]
        if chances[place] < _LIKELIEST and not taken[start : end + 1].any():
            taken[start : end + 1] = True
            matches.append(_Match(int(order[end]), tuple(order[start:end].tolist()), float(chances[place])))
    return matches


def _beyond_chance(matches: list[_Match], risk: float) -> bool:
    """Whether chance would give as many that are as good under `risk` of the time, by Poisson's law."""
    chances = enumerate(sorted(match.chance + 1e-300 for match in matches), 1)
    return any(count * math.log(chance) - math.lgamma(count + 1) < math.log(risk) for count, chance in chances)


def _only_children(numbers: _Numbers, order: Positions, groups: list[_Match]) -> list[_Match]:
    """Beside other groups, a row that repeats the one before it is the total of a group of one."""
    grouped = np.isin(order, [row for match in groups for row in (match.row, *match.members)])
    values = numbers.values[order]
    repeats = np.flatnonzero((values[1:] == values[:-1]).all(axis=1) & ~grouped[1:] & ~grouped[:-1])
    repeats = repeats[np.diff(repeats, prepend=-2) > 1]
    return [_Match(int(order[j + 1]), (int(order[j]),), 1) for j in repeats if numbers.possible[order[j + 1]]]


def _differences(numbers: _Numbers, standing: Positions, totals: set[int]) -> list[_Match]:
    """A row such as a profit, which is one of the totals just above it less, or more, the rows between."""
    for end, count in product(range(2, len(standing) if totals else 0), (2, 3, 4)):
        row, parts = standing[end], standing[max(end - count, 0) : end]
        if row not in totals and parts[0] in totals:
            signs = np.array([(1, *own) for own in product((1, -1), repeat=len(parts) - 1)])
            sums = signs @ numbers.values[parts]
            chance = numbers.chance(np.full(len(signs), row), sums, 1, len(signs), numbers.grains).min()
            if chance < _WORTH_ASKING:
                return [_Match(int(row), tuple(parts.tolist()), float(chance))]
    return []
