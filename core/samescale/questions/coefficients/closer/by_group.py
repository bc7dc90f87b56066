"""One effect in each group, from one equation in which the groups share the other terms."""

import math
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from samescale.arrays import Floats, Mask, Positions
from samescale.equation.choosing import association
from samescale.equation.levels import ROWS_PER_TERM
from samescale.notes import InputError, quoted
from samescale.numerics.absorbing import Levels
from samescale.numerics.changes import Moved, Predictions
from samescale.numerics.equations import Fit, critical_value
from samescale.preparing.columns import with_tidy_levels
from samescale.preparing.dataset import Dataset
from samescale.preparing.defaults import default_outcome
from samescale.preparing.rows.dependence import ENOUGH_CLUSTERS, Dependence, blocks_of
from samescale.preparing.rows.sampling import random_rows
from samescale.questions.coefficients.closer.refit import FEWEST_OF_A_CLASS, CannotFit, Refit, RowsToFit, refit
from samescale.questions.coefficients.ranking.effects import Effect

MOST_GROUPS = 50
MOST_ROWS_FOR_GROUPS = 50_000
_FEW_LEVELS = 12
_FEWEST_ROWS = 10
_PLENTY_PER_TERM = 20
_MOST_TERMS_APART = 30
_ROWS_TO_RANK_ON = 5_000


@dataclass(frozen=True, eq=False)
class GroupEffect:
    """`slope` is per unit of the term, and in log-odds for classes. `gradient` is that of `size`."""

    name: str
    rows: int
    slope: float = math.nan
    size: float = math.nan
    margin: float = math.nan
    gradient: Floats = field(default_factory=lambda: np.empty(0))
    clusters: int = ENOUGH_CLUSTERS
    unfitted_because: str = ""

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
    """`pooled` is the list's own figure, and `gap` the clearest between two groups."""

    column: str
    groups: list[GroupEffect]
    pooled: GroupEffect
    gap: GroupDifference | None
    rows_without_a_group: int
    groups_left_out: int
    shares_the_rest: bool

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
    plan = dataset.plan
    sample = dataset.take(random_rows(dataset, _ROWS_TO_RANK_ON))
    outcome = default_outcome(sample.require_target())
    names = [
        name for name in plan.columns_with("flag", "category") if name not in (plan.target, *plan.made_from_target)
    ]
    columns = (own for own in map(sample.category, names) if 2 * own.summary.count >= len(sample))
    few = [with_tidy_levels(column) for column in columns if 2 <= len(column.levels) <= _FEW_LEVELS]
    few.sort(key=lambda column: -association(column, outcome))
    others = [name for name in plan.columns_with("category", "identifier") if name != plan.target]
    repeating = [name for name in others if 2 <= dataset.frame[name].nunique() <= len(dataset.frame) / ROWS_PER_TERM]
    return list(dict.fromkeys([*(column.name for column in few), *repeating]))


def effect_by_group(effect: Effect, name: str) -> ByGroup:
    result = effect.result
    if effect.no_effect_because:
        raise InputError.of("no-single-effect", effect.no_effect_because, "Ask about another column.")
    column = result.dataset.category(name)
    if len(column.levels) < 2:
        message = f"{quoted(name)} has fewer than two groups in the rows in use."
        raise InputError.of("one-group", message, "Choose another column.", name)
    rows = np.sort(random_rows(result.dataset, MOST_ROWS_FOR_GROUPS))
    members = {level: rows[column.values[rows] == code] for code, level in enumerate(column.levels[:MOST_GROUPS])}
    reasons = {level: _why_not(effect, own) for level, own in members.items()}
    usable = {level: own for level, own in members.items() if not reasons[level]}
    fitted: dict[str, GroupEffect] = {}
    gap = None
    shares = not _each_can_stand_alone(effect, name, list(usable.values()))
    try:
        fitted, gap = _in_one_equation(effect, name, usable, shares=shares) if usable else ({}, None)
    except CannotFit as reason:
        reasons |= dict.fromkeys(usable, str(reason))
    groups = [
        fitted.get(level) or GroupEffect(level, len(own), unfitted_because=reasons[level] or "it repeats other columns")
        for level, own in members.items()
    ]
    pooled = GroupEffect("", result.rows, result.original.slopes[effect.place], effect.size, effect.margin)
    return ByGroup(name, groups, pooled, gap, column.summary.missing, len(column.levels) - len(members), shares)


def _why_not(effect: Effect, rows: Positions) -> str:
    result = effect.result
    if len(rows) < _FEWEST_ROWS:
        return "there are too few rows"
    values, outcome = result.recorded[effect.place][rows], result.outcome.values[rows]
    if effect.term.level is not None:
        at_the_reference = ~np.any([result.recorded[j][rows] for j in result.places[effect.column]], axis=0)
        if min(values.sum(), at_the_reference.sum()) < ROWS_PER_TERM:
            return "there are too few rows to compare"
        values, outcome = (own[at_the_reference | (values > 0)] for own in (values, outcome))
    if not np.ptp(values):
        return "the column does not vary there"
    if result.logit and min(outcome.sum(), len(outcome) - outcome.sum()) < FEWEST_OF_A_CLASS:
        return "there are too few rows of one class"
    ones, zeros = values[outcome == 1], values[outcome == 0]
    if result.logit and (ones.min() >= zeros.max() or ones.max() <= zeros.min()):
        return "the column tells the classes apart there"
    return ""


def _each_can_stand_alone(effect: Effect, group: str, members: list[Positions]) -> bool:
    """Sharing the other terms is a small assumption, but one that a few large groups can do without."""
    result = effect.result
    terms = sum(term.column != group for term in result.terms)
    counts = ((len(rows), result.outcome.values[rows].sum()) for rows in members)
    fewest = min((min(ones, rows - ones) if result.classes else rows for rows, ones in counts), default=0)
    return fewest >= _PLENTY_PER_TERM * terms and terms * len(members) <= _MOST_TERMS_APART


def _in_one_equation(
    effect: Effect, group: str, members: dict[str, Positions], *, shares: bool
) -> tuple[dict[str, GroupEffect], GroupDifference | None]:
    """Each group has a level of its own, and a slope of its own for each of the column's terms."""
    result = effect.result
    rows = np.concatenate(list(members.values()))
    codes = np.repeat(np.arange(len(members)), [len(own) for own in members.values()])
    sample = _sample(effect, group, rows, codes)
    own_places = result.places[effect.column]
    shared = [j for j, term in enumerate(result.terms) if term.column not in (group, effect.column)]
    # Each column of the new equation is a term, or else 1, in one group's rows or in all.
    layout: list[tuple[int | None, int | None]] = [(None, code) for code in range(1, len(members))]
    layout += [(j, code) for j in shared for code in ([None] if shares else range(len(members)))]
    layout += [(j, code) for j in sorted(own_places, key=effect.place.__eq__) for code in range(len(members))]

    def values_of(term: int | None, code: int | None, moved: Moved) -> Floats:
        values = (
            1.0 if term is None else np.broadcast_to(moved.get(term, result.columns[term].values), result.rows)[rows]
        )
        return np.asarray(values if code is None else values * (codes == code))

    found = refit([values_of(*own, {}) for own in layout], 1, sample)
    layout = [layout[j] for j in found.kept]
    predictions = Predictions(found.fit, found.columns, result.logit and effect.outcome.chance)
    ends = result.ends_of_a_step(effect.place, effect.step)
    groups = {}
    for code, name in enumerate(members):
        if (effect.place, code) not in layout:
            continue
        place = layout.index((effect.place, code))
        moving = [place, *(j for j, (term, own) in enumerate(layout) if term in ends[1] and own in (None, code))]
        before, after = ({j: values_of(*layout[j], moved) for j in moving} for moved in ends)
        change = predictions.change(before, after, codes == code)
        clusters = _clusters(sample, found, place, codes == code, is_level=effect.term.level is not None)
        margin = change.error * critical_value(min(found.fit.freedom, clusters - 1)) if clusters > 1 else math.nan
        groups[name] = GroupEffect(
            name, len(members[name]), found.fit.slopes[place], change.size, margin, change.gradient, clusters
        )
    return groups, _clearest_gap(found.fit, list(groups.values()))


def _sample(effect: Effect, group: str, rows: Positions, codes: Positions) -> RowsToFit:
    """Within one store, all that is left of a panel is the order of its weeks."""
    result = effect.result
    sample = RowsToFit.of(result, rows)
    if result.absorbed and result.absorbed.column.name == group:
        sample = replace(sample, absorbed=Levels(codes, int(codes.max()) + 1, sample.weights))
    if result.dependence.cluster != group:
        return sample
    in_time = Dependence(time=result.dependence.time)
    return replace(sample, blocks=blocks_of(result.dataset, in_time).take(rows) if in_time else None)


def _clusters(sample: RowsToFit, found: Refit, place: int, own: Mask, *, is_level: bool) -> int:
    """How many independent pieces lie behind a group's slope: rows, or clusters. For a level, on its thinner side."""
    clustered = sample.blocks is not None and not sample.blocks.in_time_order
    pieces = sample.blocks.numbers if sample.blocks and clustered else np.arange(len(own))
    at_level = found.columns[place].values > 0
    sides = (own & at_level, own & ~at_level) if is_level else (own,)
    return min(len(np.unique(pieces[side])) for side in sides)


def _clearest_gap(fit: Fit, groups: list[GroupEffect]) -> GroupDifference | None:
    compared = sorted((group for group in groups if not math.isnan(group.margin)), key=lambda group: group.size)
    pairs = list(combinations(compared, 2))
    gaps = []
    for low, high in pairs:
        bar = critical_value(min(fit.freedom, low.clusters - 1, high.clusters - 1), len(pairs))
        # Exact fits have no scatter, and then differ only by rounding.
        gaps.append(
            GroupDifference(low, high, max(bar * fit.error(high.gradient - low.gradient), 1e-9 * abs(high.size)))
        )
    return max(gaps, key=lambda gap: gap.size / (gap.margin or 1e-300), default=None)
