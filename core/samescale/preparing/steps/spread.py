"""Turn a long table of key, name and value into a wide one, with a column for each name."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import pandas as pd

from samescale.expression.evaluating import Evaluator
from samescale.expression.tree import GAP, ONE, Checked, Largest, Measure, Value, When, says_in_any_case
from samescale.notes import InputError, Note, counted, quoted
from samescale.preparing.columns import spellings
from samescale.preparing.steps.conditions import column_names
from samescale.preparing.steps.roll_up import RollUp
from samescale.preparing.steps.values import FrameColumns, groups_of

MOST_NAMES = 300


@dataclass(frozen=True)
class Spread:
    """One row for each value of the `key`, with a column of the `values` for each level of the column `names`.

    A recipe stores those `levels`, so that it always gets the same columns. Two values for one cell are refused.
    """

    key: str | Sequence[str]
    names: str
    values: str
    levels: Sequence[str] = ()

    def __post_init__(self) -> None:
        settle = partial(object.__setattr__, self)
        settle("key", column_names(self.key, "a column that names the new rows"))
        settle("names", column_names([self.names], "a column of names")[0])
        settle("values", column_names([self.values], "a column of values")[0])
        settle("levels", column_names(self.levels, "names for the new columns") if self.levels else ())

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(self.key)

    @property
    def title(self) -> str:
        return f"spread {quoted(self.values)} by {quoted(self.names)}"

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.keys, self.names, self.values]))

    @property
    def outputs(self) -> Mapping[str, tuple[str, ...]]:
        return dict.fromkeys(self.levels, (self.values,))

    def with_levels(self, found: Iterable[str]) -> Self:
        """Those that a table has, unless it has its own."""
        levels = self.levels or sorted(filter(None, found))
        if not 0 < len(levels) <= MOST_NAMES:
            message = f"{quoted(self.names)} has {counted(len(levels), 'name')}, and it takes from 1 to {MOST_NAMES}."
            raise InputError.of("too-many-groups", message, "Keep some of its rows first.", self.names)
        return replace(self, levels=levels)

    @property
    def parted(self) -> dict[str, Value]:
        """The first of three stages, which every target takes: a column for each level, blank in the other rows."""
        tests = {level: says_in_any_case(self.names, spellings([level])) for level in self.levels}
        twins = {level for level in self.levels if sum(own.lower() == level.lower() for own in self.levels) > 1}
        if twins:
            message = f"{quoted(self.names)} has names that differ only in their capitals: {quoted(*sorted(twins))}."
            raise InputError.of("name-taken", message, "Spell them alike in the file.", self.names)
        values = {f"{level} (value)": When(test, Measure(self.values), GAP) for level, test in tests.items()}
        return {**values, **{f"{level} (named)": When(test, ONE, GAP) for level, test in tests.items()}}

    @property
    def gathered(self) -> RollUp:
        values = {level: (f"{level} (value)", "max") for level in self.levels}
        return RollUp(self.keys, values | {f"{level} (rows)": (f"{level} (named)", "count") for level in self.levels})

    @property
    def checked(self) -> dict[str, Value]:
        repeated = f"beside another for the same {quoted(*self.keys)}"
        part_them = "Add the column that tells those rows apart to the key, or keep only some rows first."
        absent = f"left blank, since no row has that name in {quoted(self.names)}"
        formulas: dict[str, Value] = {}
        for level in self.levels:
            rows = Measure(f"{level} (rows)")
            once = Checked(Measure(level), rows > 1, level, "repeated-key", repeated, part_them)
            in_no_row = (rows < 1) & (Largest(rows) < 1)
            formulas[level] = Checked(once, in_no_row, level, "missing-columns", absent, "Spell it as before.")
        return formulas

    def run(self, frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Note]]:
        found = groups_of(frame, self.names).names
        step = self.with_levels(found)
        evaluate = Evaluator(FrameColumns(frame))
        parted = pd.DataFrame({name: evaluate(formula) for name, formula in step.parted.items()}, frame.index)
        wide, notes = step.gathered.run(pd.concat([frame[list(self.keys)], parted], axis="columns"))
        evaluate = Evaluator(FrameColumns(wide))
        for formula in step.checked.values():
            evaluate(formula)
        evaluate.require_no_faults()
        known = {word.lower() for word in spellings(step.levels)}
        if others := [name for name in found if name.lower() not in known]:
            notes.append(Note("names-left-out", f"It has no column for {quoted(*others)}, so their rows are unused."))
        return wide[[*self.keys, *step.levels]], notes


# The steps after which the rows are no longer the file's.
Regrouping = RollUp | Spread
