"""What a recipe holds."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from samescale.preparing.steps.calculate import Calculate
from samescale.preparing.steps.roll_up import COUNTS, RollUp
from samescale.preparing.steps.running import Step
from samescale.preparing.steps.spread import Regrouping
from samescale.preparing.steps.within import FittedGroups
from samescale.reading.table import ColumnRule, DateOrder, Decimal, usual_decimal
from samescale.scaling.ruler import ColumnRuler, Ruler
from samescale.scaling.scorecard import Scorecard


@dataclass(frozen=True)
class Reference:
    """The training values in brief. `below[i]` of them lie under `cuts[i]`, and `up_to[i]` at or under it.

    `moments` are the mean and SD of the values after any log or change of shape, if they are known.
    """

    count: int
    missing: int
    five_numbers: tuple[float, ...]
    cuts: tuple[float, ...]
    below: tuple[int, ...]
    up_to: tuple[int, ...]
    moments: tuple[float, ...] = ()

    @property
    def ends(self) -> tuple[float, float]:
        """The training range, widened to take in a 32-bit copy of either end where that is only rounding."""
        low, high = self.five_numbers[0], self.five_numbers[-1]
        slack = min(max(abs(low), abs(high)) * 2**-23, (high - low) * 1e-4 or math.inf)
        return low - slack, high + slack


@dataclass(frozen=True)
class LevelCounts:
    """How many training rows had each of a category's commoner levels, and how many had any `other`."""

    common: Mapping[str, int]
    other: int


@dataclass(frozen=True)
class StoredColumn:
    """One scaled column. A flag has `levels`: its words for 0 and 1. `fill` stands in where a value is needed."""

    ruler: ColumnRuler
    unit: str
    fill: float | None
    levels: tuple[str, ...]
    reference: Reference

    @property
    def name(self) -> str:
        return self.ruler.column


@dataclass(frozen=True)
class Sample:
    """The `parts` of a recipe that were fitted on a sample of this many `rows`. All else was fitted on every row."""

    rows: int
    seed: int
    parts: tuple[str, ...]


@dataclass(frozen=True)
class Origin:
    """Which rows were fitted on: `count` of the file's `of`."""

    fingerprint: str
    rows: Literal["all", "training"]
    count: int
    of: int
    split: Mapping[str, str | float | int | None] | None
    sample: Sample | None = None


@dataclass(frozen=True)
class FileRules:
    """What settles a batch that is too small to settle itself, and what the exports must know of the training file."""

    encoding: str | None = None
    decimal: Decimal | None = None
    date_order: DateOrder | None = None
    separator: str | None = None
    header_row: int | None = None
    pointed: Mapping[str, Any] = field(default_factory=dict)  # as `Reading.pointed`
    data_lines: tuple[int, ...] = ()  # the first and the last, if the training file had more than names and data
    set_aside: tuple[int, ...] = ()  # the lines between those that were not data
    twins: Mapping[str, int] = field(default_factory=dict)  # how many earlier columns have a name but for capitals
    headings: Mapping[str, str] = field(default_factory=dict)  # as `Reading.headings`
    sheet: str | None = None  # if the workbook had several
    also_had: tuple[str, ...] = ()  # what the training file had besides its table, by the reasons and notes' codes
    total_labels: tuple[str, ...] = ()  # what its rows of totals started with

    @property
    def reshaping(self) -> list[str]:
        """The corrections that only Samescale's own reader can make."""
        return [name for name in ("drop_like", "stack", "turn") if self.pointed.get(name)]

    @property
    def stated_encoding(self) -> str | None:
        """None for one that a file shows by itself, so that a batch may be saved in another."""
        return None if self.encoding in ("utf_8", "utf_16", "cp1252") else self.encoding


@dataclass(frozen=True)
class StoredSegments:
    names: tuple[str, ...]
    centres: tuple[tuple[float, ...], ...]  # scaled, in the order of the columns; any after those are only ranked


@dataclass(frozen=True)
class Equation:
    """link(prediction) = intercept + sum(slope * steps(x)) + each category's effect for its level."""

    target: str
    link: Literal["identity", "log", "log1p", "logit"]
    positive: str | None
    intercept: float
    slopes: tuple[tuple[ColumnRuler, float], ...]
    categories: Mapping[str, Mapping[str, float]]

    @property
    def heading(self) -> str:
        return f"Predicted {self.target}" if self.positive is None else f"Chance that {self.target} is {self.positive}"


@dataclass(frozen=True)
class Contents:
    """The `columns` are those that the `steps`, and then any scaling within `groups`, leave.

    `inputs` has the rule of each column that a raw batch must have. A roll-up's sums and counts are for as many
    `days_covered` as its date column spanned. Unless it `fills_gaps`, a column's fill serves only a segment or a
    prediction. `level_counts` describes the equation's categories and the groups.
    """

    columns: tuple[StoredColumn, ...]
    origin: Origin
    file_rules: FileRules
    identifiers: tuple[str, ...]
    segments: StoredSegments | None = None
    equation: Equation | None = None
    steps: tuple[Step, ...] = ()
    groups: FittedGroups | None = None
    inputs: Mapping[str, ColumnRule] = field(default_factory=dict)
    days_covered: Mapping[str, int] = field(default_factory=dict)
    scorecard: Scorecard | None = None
    fills_gaps: bool = False
    level_counts: Mapping[str, LevelCounts] = field(default_factory=dict)

    @property
    def levels(self) -> dict[str, tuple[str, ...]]:
        """Of each flag, and each of the equation's categories."""
        flags = {column.name: column.levels for column in self.columns if column.levels}
        categories = self.equation.categories if self.equation else {}
        return flags | {name: tuple(effects) for name, effects in categories.items()}

    def decimal_of(self, name: str) -> Decimal:
        """The mark that an input's numbers are expected to have."""
        return self.inputs[name].decimal or self.file_rules.decimal or usual_decimal(self.file_rules.separator)

    @property
    def counted_by_steps(self) -> set[str]:
        """Totals, counts and numbers of days. They move with the period, and not with any unit."""
        names = set()
        for step in self.steps:
            if isinstance(step, RollUp):
                names |= {name for name, (_, summary) in step.columns.items() if summary in ("sum", *COUNTS)}
            elif isinstance(step, Calculate) and step.reads_dates:
                names |= set(step.outputs)
        return names

    @property
    def made_by_steps(self) -> set[str]:
        """Not counting those that are scaled within groups."""
        return {name for step in self.steps for name in step.outputs}

    @property
    def scaled_inputs(self) -> set[str]:
        """The scaled columns that no step makes."""
        return {column.name for column in self.columns} - self.made_by_steps

    @property
    def scaled_in_place(self) -> list[str]:
        """The columns whose scaling within groups took their place, and so is undone when they are converted back."""
        made = self.groups.outputs if self.groups else {}
        return [column.name for column in self.columns if made.get(column.name) == (column.name,)]

    @property
    def rolls_up(self) -> bool:
        return any(isinstance(step, Regrouping) for step in self.steps)

    @property
    def all_steps(self) -> tuple[Step | FittedGroups, ...]:
        return (*self.steps, self.groups) if self.groups else self.steps

    @property
    def categories(self) -> list[str]:
        """The columns whose levels choose a parameter."""
        names = [*(self.equation.categories if self.equation else ()), *([self.groups.group] if self.groups else ())]
        return list(dict.fromkeys(names))

    @property
    def used(self) -> list[str]:
        """All that the formulas read once the steps are taken."""
        return list(dict.fromkeys([*self.needed, *self.categories]))

    @property
    def ruler(self) -> Ruler:
        return Ruler(tuple(column.ruler for column in self.columns))

    @property
    def needed(self) -> list[str]:
        """The columns that a batch must have once its steps are taken."""
        return [*(column.name for column in self.columns), *(self.equation.categories if self.equation else ())]
