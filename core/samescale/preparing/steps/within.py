"""Scale columns within groups. It is fitted, so it comes after every other step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from samescale.expression.evaluating import Evaluator
from samescale.expression.tree import IsGap, Measure, Number, Test, Value, look_up, says_in_any_case
from samescale.notes import InputError, Note, counted, listed, quoted
from samescale.parallel import parallel_if_long
from samescale.preparing.columns import as_numbers, finite_or_gap, spellings
from samescale.preparing.steps.calculate import require_free
from samescale.preparing.steps.values import FrameColumns, groups_of, numbers_of
from samescale.scaling.groups import FEWEST_IN_A_GROUP, Grouped, GroupRuler, share_between
from samescale.scaling.treatment import Treatment

MOST_GROUPS = 1_000


def require_few_groups(column: str, count: int) -> None:
    if count > MOST_GROUPS:
        message = f"{quoted(column)} has {count:,} groups; the limit is {MOST_GROUPS:,}."
        raise InputError.of("too-many-groups", message, "Choose a broader grouping.", column)


def pooled_note(rows: int, columns: Sequence[str], groups: Sequence[str]) -> Note:
    message = (
        f"{counted(rows, 'row')} took the parameters of all the rows for "
        f"{listed(map(quoted, columns), 3, 'or')}, being in a group that is new, "
        f"has under {FEWEST_IN_A_GROUP} values or does not vary: {quoted(*groups)}."
    )
    return Note("pooled-groups", message)


@dataclass(frozen=True)
class Within:
    """`columns` gives the source and the linear scaler of each column that it makes, which may replace its source."""

    group: str
    columns: Mapping[str, tuple[str, Treatment]]

    @classmethod
    def beside(cls, group: str, sources: Sequence[str], treatment: Treatment) -> Self:
        """As new columns, so that no page shows a scaled value under an original's name."""
        return cls(group, {f"{source} within {group}": (source, treatment) for source in sources})

    @property
    def title(self) -> str:
        return f"scale within {quoted(self.group)}"

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.group, *(source for source, _ in self.columns.values()))

    @property
    def outputs(self) -> Mapping[str, tuple[str, ...]]:
        return {name: (source,) for name, (source, _) in self.columns.items()}

    def grouped(self, frame: pd.DataFrame) -> dict[str, Grouped]:
        """What each column that it makes came from."""
        groups = groups_of(frame, self.group)
        return {name: Grouped(as_numbers(frame[source]), groups, own) for name, (source, own) in self.columns.items()}

    def fit(self, frame: pd.DataFrame) -> "FittedGroups":
        require_free([name for name, (source, _) in self.columns.items() if name != source], frame.columns)
        groups = groups_of(frame, self.group)
        require_few_groups(self.group, len(groups.names))

        def fit_one(source: str, treatment: Treatment) -> GroupRuler:
            values = finite_or_gap(numbers_of(frame, source))
            if not treatment.method.linear or source == self.group or np.isnan(values).all():
                message = f"{quoted(source)} cannot be scaled within {quoted(self.group)} by {treatment.label}."
                remedy = "That takes a linear scaler, and another column of numbers."
                raise InputError.of("wrong-scaler", message, remedy)
            return GroupRuler.fit(source, values, groups, treatment)

        rulers = parallel_if_long(len(frame), lambda pair: fit_one(*pair), self.columns.values())
        return FittedGroups(self.group, dict(zip(self.columns, rulers, strict=True)))

    def run(self, frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Note]]:
        return self.fit(frame).run_on_its_own_rows(frame)


@dataclass(frozen=True)
class FittedGroups:
    """A ruler for each column that it makes. The pooled ruler names the source."""

    group: str
    rulers: Mapping[str, GroupRuler]

    @property
    def title(self) -> str:
        return f"scale within {quoted(self.group)}"

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.group, *(ruler.pooled.column for ruler in self.rulers.values()))

    @property
    def outputs(self) -> Mapping[str, tuple[str, ...]]:
        return {name: (ruler.pooled.column,) for name, ruler in self.rulers.items()}

    @property
    def names(self) -> tuple[str, ...]:
        """Of the groups that have parameters of their own."""
        return tuple(sorted({name for ruler in self.rulers.values() for name in ruler.own}))

    def line(self, name: str) -> tuple[Value, Value]:
        """Each row's centre and spread for a column that it makes, however a program has since written 3 or true."""
        ruler = self.rulers[name]
        own = {word: ruler.own[group] for word, group in spellings(ruler.own).items()}

        def of_each_group(place: int, meaning: str, pooled: float) -> Value:
            numbers = {word: pair[place] for word, pair in own.items()}
            return look_up(self.group, numbers, Number(pooled, name, f"pooled {meaning}"), name, meaning)

        return of_each_group(0, "centre", ruler.pooled.centre), of_each_group(1, "spread", ruler.pooled.spread)

    @property
    def formulas(self) -> dict[str, Value]:
        """For each of the `outputs`."""
        return {name: own.scaled(Measure(own.pooled.column), self.line(name)) for name, own in self.rulers.items()}

    def takes_pooled(self, name: str) -> Test:
        """The rows of the result that have a value, in a group without parameters of its own."""
        return ~says_in_any_case(self.group, spellings(self.rulers[name].own)) & ~IsGap(Measure(name))

    def run_on_its_own_rows(self, frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Note]]:
        """With notes on the fit, and on how much the groups differed."""
        result, notes = self.run(frame)
        groups = groups_of(frame, self.group)
        rulers = [ruler.pooled for ruler in self.rulers.values()]
        shares = parallel_if_long(
            len(frame), lambda own: share_between(own.reshape(as_numbers(frame[own.column])), groups), rulers
        )
        for ruler, share in zip(rulers, shares, strict=True):
            part = "under 1%" if share < 0.005 else "over 99%" if share >= 0.995 else f"{share:.0%}"
            of = f"the log of {quoted(ruler.column)}" if ruler.treatment.log else quoted(ruler.column)
            message = f"Differences between the groups were {part} of the variance of {of}."
            notes += [Note("between-groups", message, column=ruler.column), *ruler.notes]
        return result, notes

    def run(self, frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Note]]:
        columns = FrameColumns(frame)
        evaluate = Evaluator(columns)
        result = frame.copy(deep=False)
        notes = []
        columns.words(self.group)  # once, before the threads each ask for it
        scaled = parallel_if_long(len(frame), lambda formula: finite_or_gap(evaluate(formula)), self.formulas.values())
        for (name, own), values in zip(self.rulers.items(), scaled, strict=True):
            ruler = own.pooled
            result[name] = pd.Series(values, frame.index, copy=not values.flags.owndata)
            if undefined := int(ruler.undefined(columns.numbers(ruler.column)).sum()):
                message = f"{quoted(ruler.column)} has {counted(undefined, 'value')} that a log cannot take."
                notes.append(Note("outside-domain", message, "They are left blank.", "warning", name))
        evaluate.require_no_faults()
        in_the_result = Evaluator(FrameColumns(result, words=columns.words))
        found = {own.pooled.column: in_the_result(self.takes_pooled(name)) for name, own in self.rulers.items()}
        if pooled := {source: rows for source, rows in found.items() if rows.any()}:
            rows = np.any(list(pooled.values()), axis=0)
            names = sorted(name or "(blank)" for name in columns.words(self.group).names_at(rows))
            notes.append(pooled_note(int(rows.sum()), list(pooled), names))
        return result, notes
