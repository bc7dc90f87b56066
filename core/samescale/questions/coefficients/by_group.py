"""One effect in each group, from a separate equation for each."""

import math
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from samescale.arrays import Floats, Positions
from samescale.notes import InputError, quoted
from samescale.numerics.chance_changes import chance_changes, linear_changes
from samescale.numerics.equations import critical_value
from samescale.numerics.sandwich import Blocks, influences
from samescale.preparing.dataset import Dataset
from samescale.preparing.defaults import default_outcome
from samescale.preparing.dependence import Dependence, blocks_of
from samescale.preparing.sampling import random_rows
from samescale.questions.coefficients.default_categories import few_levelled, share_explained
from samescale.questions.coefficients.effects import Effect, Effects
from samescale.questions.coefficients.refit import CannotFit, refit
from samescale.questions.coefficients.result_table import levels_of_one_column

MOST_GROUPS = 50
_ROWS_TO_RANK_ON = 5_000


@dataclass(frozen=True, eq=False)
class GroupEffect:
    """`slope` is per unit of the term, and in log-odds for classes. `pulls` is each block's part in `size`."""

    name: str
    rows: int
    slope: float = math.nan
    size: float = math.nan
    margin: float = math.nan
    freedom: float = math.inf
    pulls: Floats | None = None
    unfitted_because: str = ""

    @property
    def error(self) -> float:
        return self.margin / critical_value(self.freedom)

    @property
    def detectable(self) -> bool:
        return abs(self.size) > self.margin


@dataclass(frozen=True, eq=False)
class GroupDifference:
    """`margin` is half the interval of the difference, and allows for the number of pairs that were compared."""

    low: GroupEffect
    high: GroupEffect
    margin: float

    @property
    def size(self) -> float:
        return self.high.size - self.low.size

    @property
    def clear(self) -> bool:
        return self.size > self.margin


@dataclass(frozen=True, eq=False)
class ByGroup:
    """`pooled` is from all the groups' rows together, with the group not held constant. `gap` is the clearest."""

    column: str
    groups: list[GroupEffect]
    pooled: GroupEffect
    gap: GroupDifference | None
    dependence: Dependence
    rows_without_a_group: int
    groups_left_out: int

    @property
    def fitted(self) -> list[GroupEffect]:
        return [group for group in self.groups if not group.unfitted_because]

    @property
    def reverses(self) -> bool:
        """Whether the pooled effect is clear, and runs against most groups and every one that is clear itself."""
        against = [group for group in self.fitted if group.size * self.pooled.size < 0]
        clear = [group for group in self.fitted if group.detectable]
        most = 2 * len(against) > len(self.fitted)
        return self.pooled.detectable and most and bool(clear) and all(group in against for group in clear)


def grouping_columns(dataset: Dataset) -> list[str]:
    """Those with a few levels come first, the most related to the target leading."""
    sample = dataset.take(random_rows(dataset, _ROWS_TO_RANK_ON))
    target = sample.require_target()
    outcome = default_outcome(target)
    few = sorted(few_levelled(sample), key=lambda column: -share_explained(column, outcome))
    others = [name for name in dataset.plan.columns_with("category", "identifier") if name != target.name]
    repeating = [name for name in others if 2 <= dataset.frame[name].nunique() <= len(dataset.frame) / 5]
    return list(dict.fromkeys([*(column.name for column in few), *repeating]))


def effect_by_group(effects: Effects, effect: Effect, name: str) -> ByGroup:
    dataset, result = effects.dataset, effects.result
    if effect.no_effect_because:
        raise InputError.of("no-single-effect", effect.no_effect_because, "Ask about another column.")
    column = dataset.category(name)
    if len(column.levels) < 2:
        message = f"{quoted(name)} has fewer than two groups in the rows in use."
        raise InputError.of("one-group", message, "Choose another column.", name)
    # Within one store, all that is left of a panel is the order of its weeks.
    dependence = replace(result.dependence, cluster=None) if result.dependence.cluster == name else result.dependence
    blocks = blocks_of(dataset, dependence) if dependence else None
    levels = column.levels[:MOST_GROUPS]
    groups = [
        _in_rows(effects, effect, name, level, np.flatnonzero(column.values == code), blocks)
        for code, level in enumerate(levels)
    ]
    pooled = _in_rows(effects, effect, name, "", np.flatnonzero(column.values < len(levels)), result.blocks)
    compared = [group for group in groups if not math.isnan(group.margin)]
    pairs = list(combinations(sorted(compared, key=lambda group: group.size), 2))
    gaps = [_gap(low, high, blocks, len(pairs)) for low, high in pairs]
    clearest = max(gaps, key=lambda gap: gap.size / (gap.margin or 1e-300), default=None)
    return ByGroup(name, groups, pooled, clearest, dependence, column.summary.missing, len(column.levels) - len(levels))


def _in_rows(
    effects: Effects, effect: Effect, group: str, name: str, rows: Positions, blocks: Blocks | None
) -> GroupEffect:
    result = effects.result
    places = [j for j, term in enumerate(result.terms) if term.column != group and j != effect.place] + [effect.place]
    values = [result.columns[place].values[rows] for place in places]
    own_blocks = blocks and blocks.take(rows)
    try:
        own = refit(values, 1, result.outcome.values[rows], result.classes, own_blocks)
    except CannotFit as reason:
        return GroupEffect(name, len(rows), unfitted_because=str(reason))
    steps = np.zeros(len(own.kept))
    steps[-1] = effect.step
    if effects.outcome.chance:
        cleared = levels_of_one_column([result.terms[places[kept]] for kept in own.kept])
        changes = chance_changes(own.fit, own.columns, steps, cleared)
    else:
        changes = linear_changes(own.fit, steps)
    margin = float(changes.margins(own.fit)[-1])
    pulls = None
    if blocks and own_blocks:
        shared = replace(blocks, numbers=blocks.numbers[rows])
        pulls = (influences(own.fit, own.columns, own.residuals, shared) @ changes.gradients[:, -1])[: blocks.count]
        if effect.term.level is not None and any(own_blocks.hold_in_one(values[-1] == side) for side in (0, 1)):
            margin = math.nan
    slope, size = float(own.fit.slopes[-1]), float(changes.sizes[-1])
    return GroupEffect(name, len(rows), slope, size, margin, own.fit.freedom, pulls)


def _gap(low: GroupEffect, high: GroupEffect, blocks: Blocks | None, pairs: int) -> GroupDifference:
    """Groups that share clusters or periods err together, which the interval of their difference must allow for."""
    correlation = 0.0
    if blocks and low.pulls is not None and high.pulls is not None:
        shared = blocks.covariance(np.column_stack([low.pulls, high.pulls]))
        correlation = shared[0, 1] / (math.sqrt(shared[0, 0] * shared[1, 1]) or 1)
    variance = low.error**2 + high.error**2 - 2 * correlation * low.error * high.error
    margin = critical_value(min(low.freedom, high.freedom), pairs) * math.sqrt(abs(variance))
    # Exact fits have no scatter, and then differ only by rounding.
    return GroupDifference(low, high, max(margin, 1e-9 * abs(high.size)))
