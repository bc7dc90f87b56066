"""Scale columns within groups. It is fitted, so it comes after every other step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from samescale.notes import InputError, Note, counted, listed, quoted
from samescale.preparing.columns import as_numbers, spellings
from samescale.preparing.steps.calculate import require_free
from samescale.preparing.steps.values import groups_of, numbers_of
from samescale.scaling.groups import FEWEST_IN_A_GROUP, Grouped, GroupRuler, Groups, share_between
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

    def grouped(self, frame: pd.DataFrame, name: str) -> Grouped:
        source, treatment = self.columns[name]
        return Grouped(as_numbers(frame[source]), groups_of(frame, self.group), treatment)

    def fit(self, frame: pd.DataFrame) -> "FittedGroups":
        require_free([name for name, (source, _) in self.columns.items() if name != source], frame.columns)
        groups = groups_of(frame, self.group)
        require_few_groups(self.group, len(groups.names))
        rulers = {}
        for name, (source, treatment) in self.columns.items():
            values = numbers_of(frame, source)
            if not treatment.method.linear or source == self.group or not np.isfinite(values).any():
                message = f"{quoted(source)} cannot be scaled within {quoted(self.group)} by {treatment.label}."
                raise InputError.of(
                    "wrong-scaler", message, "That takes a linear scaler, and another column of numbers."
                )
            rulers[name] = GroupRuler.fit(source, np.where(np.isinf(values), np.nan, values), groups, treatment)
        return FittedGroups(self.group, rulers)

    def run(self, frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Note]]:
        fitted = self.fit(frame)
        result, notes = fitted.run(frame)
        groups = groups_of(frame, self.group)
        for ruler in fitted.rulers.values():
            source = ruler.pooled.column
            share = share_between(ruler.pooled.reshape(as_numbers(frame[source])), groups)
            part = "under 1%" if share < 0.005 else "over 99%" if share >= 0.995 else f"{share:.0%}"
            of = f"the log of {quoted(source)}" if ruler.pooled.treatment.log else quoted(source)
            message = f"Differences between the groups were {part} of the variance of {of}."
            notes += [Note("between-groups", message, column=source), *ruler.pooled.notes]
        return result, notes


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

    def groups_in(self, frame: pd.DataFrame) -> Groups:
        """With each under the name that it was fitted by, however a program has since written 3 or true."""
        groups = groups_of(frame, self.group)
        known = spellings(self.names)
        return replace(groups, names=[known.get(name, name) for name in groups.names])

    def run(self, frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Note]]:
        groups = self.groups_in(frame)
        result = frame.copy(deep=False)
        pooled = np.zeros(len(frame), dtype=bool)
        affected = []
        notes = []
        for name, ruler in self.rulers.items():
            values = numbers_of(frame, ruler.pooled.column)
            result[name] = ruler.apply(np.where(np.isinf(values), np.nan, values), groups)
            pooled |= (own := ruler.takes_pooled(groups) & np.isfinite(values))
            affected += [ruler.pooled.column] if own.any() else []
            if undefined := int(ruler.pooled.undefined(values).sum()):
                message = f"{quoted(ruler.pooled.column)} has {counted(undefined, 'value')} that a log cannot take."
                notes.append(Note("outside-domain", message, "They are left blank.", "warning", name))
        if pooled.any():
            names = sorted(groups.names[code] if code >= 0 else "(blank)" for code in np.unique(groups.codes[pooled]))
            notes.append(pooled_note(int(pooled.sum()), affected, names))
        return result, notes
