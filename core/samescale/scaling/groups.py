"""A linear scaler fitted for each group of rows, with the pooled parameters for groups that cannot have their own."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from samescale.arrays import Floats, Mask, Positions
from samescale.expression.evaluating import Evaluator, Groups
from samescale.expression.tree import Given, Value
from samescale.scaling.fitting import fit_column
from samescale.scaling.ruler import ColumnRuler
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import Treatment

FEWEST_IN_A_GROUP = 5


@dataclass(frozen=True)
class GroupRuler:
    """`own` has the centre and spread of each group that has its own."""

    pooled: ColumnRuler
    own: Mapping[str, tuple[float, float]]

    @classmethod
    def fit(cls, column: str, values: Floats, groups: Groups, treatment: Treatment) -> Self:
        pooled = fit_column(column, Summary(values), treatment)
        own = {}
        for name, rows in groups.members:
            if len(rows) >= FEWEST_IN_A_GROUP and has_own_parameters(summary := Summary(values.take(rows))):
                ruler = fit_column(column, summary, pooled.treatment)
                own[name] = ruler.centre, ruler.spread
        return cls(pooled, own)

    def takes_pooled(self, groups: Groups) -> Mask:
        return np.array([*(name not in self.own for name in groups.names), True])[groups.codes]

    def parameters(self, groups: Groups) -> tuple[Floats, Floats]:
        """Each row's centre and spread."""
        pooled = self.pooled.centre, self.pooled.spread
        table = np.array([*(self.own.get(name, pooled) for name in groups.names), pooled])
        return table[groups.codes, 0], table[groups.codes, 1]

    def scaled(self, x: Value, line: tuple[Value, Value]) -> Value:
        """By each row's centre and spread. A value that a log cannot take gives a gap."""
        return self.pooled.placed(self.pooled.within_reach(self.pooled.reshaped(self.pooled.defined(x))), line)

    def apply(self, values: Floats, groups: Groups) -> Floats:
        """For a model's held-out rows, in which a column that was constant counts for nothing."""
        centres, spreads = self.parameters(groups)
        return Evaluator()(self.scaled(Given(values), (Given(centres), Given(spreads))))


@dataclass(frozen=True, eq=False)
class Grouped:
    """What a column that is scaled within groups came from, so that it can be fitted again on fewer rows."""

    values: Floats
    groups: Groups
    treatment: Treatment

    def take(self, rows: Positions) -> Self:
        return replace(self, values=self.values[rows], groups=self.groups.take(rows))

    def fitted_on(self, rows: Positions) -> Floats:
        """Every row, scaled by what these give."""
        ruler = GroupRuler.fit("", self.values[rows], self.groups.take(rows), self.treatment)
        return ruler.apply(self.values, self.groups)


def has_own_parameters(group: Summary) -> bool:
    return group.count >= FEWEST_IN_A_GROUP and not group.constant


def share_between(values: Floats, groups: Groups) -> float:
    """Of the variance of the rows that have a value and a group, the part that lies between the groups' means."""
    used = np.isfinite(values) & (groups.codes >= 0)
    values, codes = (values, groups.codes) if used.all() else (values[used], groups.codes[used])
    if len(values) < 2 or not np.ptp(values):
        return 0.0
    centred = values - values.mean()
    sums, sizes = np.bincount(codes, centred), np.bincount(codes)
    return float((sums[sizes > 0] ** 2 / sizes[sizes > 0]).sum() / (centred @ centred))
