"""A table after its steps, with the roles and units that follow from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from samescale.notes import InputError, Note
from samescale.preparing.plan import Plan, require_columns
from samescale.preparing.steps.calculate import Calculate
from samescale.preparing.steps.keep import Keep
from samescale.preparing.steps.leave_out import LeaveOut, PageStep, RowLines
from samescale.preparing.steps.roles_and_units import is_a_size, roles_after, unit_after
from samescale.preparing.steps.roll_up import COUNTS, RollUp
from samescale.preparing.steps.running import Step, heading, named, naming, run_steps
from samescale.preparing.steps.spread import Regrouping, Spread
from samescale.preparing.steps.within import FittedGroups, Within
from samescale.reading.table import Role


@dataclass(frozen=True, eq=False)
class StepOutcome:
    """What one step did. If it was skipped, its `fault` says why."""

    step: PageStep | Within
    rows_before: int
    rows_after: int
    notes: tuple[Note, ...] = ()
    fault: Note | None = None
    unit: str = ""  # of the column that it tests
    names_rows: bool = False  # by testing an identifier against some of its values


@dataclass(frozen=True, eq=False)
class Shaped:
    """`made_from` has, for each column that a step made, all those that went into it.

    `raw` is the table as it was read, and `ungrouped` as it was before any scaling within groups. `kin` has, for each
    column of a roll-up, the others that sum up the same source or something made from it. A table that is
    `sampled` has only some of its source's rows.
    """

    raw: pd.DataFrame
    frame: pd.DataFrame
    roles: Mapping[str, Role]
    units: Mapping[str, str]
    outcomes: tuple[StepOutcome, ...] = ()
    made_from: Mapping[str, frozenset[str]] = field(default_factory=dict)
    ungrouped: pd.DataFrame | None = None
    kin: Mapping[str, frozenset[str]] = field(default_factory=dict)
    sampled: bool = False
    lines: RowLines | None = None
    groups: FittedGroups | None = None  # as they were fitted on all of `ungrouped`

    @property
    def taken(self) -> list[PageStep | Within]:
        return [outcome.step for outcome in self.outcomes if not outcome.fault]

    @property
    def steps(self) -> tuple[Step, ...]:
        """Those that can be taken on another file."""
        return tuple(step for step in self.taken if isinstance(step, Step))

    @property
    def within(self) -> Within | None:
        return next((step for step in self.taken if isinstance(step, Within)), None)

    @property
    def rolled_by(self) -> tuple[PageStep | Within, ...]:
        """The steps up to the last roll-up. Tables that share these share their rows' index."""
        last = max((place for place, step in enumerate(self.taken) if isinstance(step, Regrouping)), default=-1)
        return tuple(self.taken[: last + 1])

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(note for outcome in self.outcomes for note in outcome.notes)

    @property
    def faults(self) -> tuple[Note, ...]:
        return tuple(outcome.fault for outcome in self.outcomes if outcome.fault)

    @property
    def paired(self) -> list[str]:
        """The sines and cosines."""
        cycles = (step for step in self._calculations if step.operation == "cycle")
        return [name for step in cycles for name in step.outputs]

    @property
    def replaced(self) -> set[str]:
        """The columns for which a step has made a better form."""
        names = {
            step.columns[0]
            for step in self._calculations
            if step.operation in ("cycle", "unit") or (step.operation == "ratio" and is_a_size(step.columns[1]))
        }
        return names | set(self.within.inputs[1:] if self.within else ())

    @property
    def converted(self) -> dict[str, str]:
        """Each column that is another in a new unit, with the one that it started as."""
        sources: dict[str, str] = {}
        for step in (step for step in self._calculations if step.operation == "unit"):
            sources |= dict.fromkeys(step.outputs, sources.get(step.columns[0], step.columns[0]))
        return sources

    @property
    def _calculations(self) -> list[Calculate]:
        return [step for step in self.taken[len(self.rolled_by) :] if isinstance(step, Calculate)]

    def made_from_column(self, name: str | None) -> list[str]:
        kin = self.kin.get(name or "", frozenset())
        sources = {name, *kin}
        return [
            made
            for made in self.roles
            if made != name and (made in kin or not sources.isdisjoint(self.made_from.get(made, ())))
        ]


def shape(
    frame: pd.DataFrame,
    roles: Mapping[str, Role],
    units: Mapping[str, str],
    steps: Sequence[PageStep | Within],
    *,
    skip_faults: bool = False,
    lines: RowLines | None = None,
) -> Shaped:
    return with_further_steps(Shaped(frame, frame, roles, units, lines=lines), steps, skip_faults=skip_faults)


def with_steps(plan: Plan, shaped: Shaped) -> Plan:
    """The plan, with what the analyses must know of the steps."""
    made = tuple(shaped.made_from_column(plan.target))
    return replace(plan, within=shaped.within, paired=tuple(shaped.paired), made_from_target=made)


def with_further_steps(shaped: Shaped, steps: Sequence[PageStep | Within], *, skip_faults: bool = True) -> Shaped:
    for number, step in enumerate(steps, len(shaped.outcomes) + 1):
        try:
            shaped = after_step(shaped, step, number)
        except InputError as error:
            if not skip_faults:
                raise
            fault = replace(error.note, remedy="It is skipped until you edit, move or remove it.", severity="warning")
            outcome = StepOutcome(step, len(shaped.frame), len(shaped.frame), fault=fault)
            shaped = replace(shaped, outcomes=(*shaped.outcomes, outcome))
    return shaped


def after_step(before: Shaped, step: PageStep | Within, number: int) -> Shaped:
    if before.sampled and isinstance(step, Regrouping):
        message = f"{heading(number, step)}The open rows are a sample, so their sums and counts would be too small."
        raise InputError.of("roll-up-of-a-sample", message, "Roll up at the source first.")
    if isinstance(step, LeaveOut):
        with naming(number, step):
            frame = step.taken_from(before.frame, before.lines)
    elif isinstance(step, Within):
        with naming(number, step):
            require_columns(before.frame, step.inputs)
            groups = step.fit(before.frame)
            frame, notes = groups.run_on_its_own_rows(before.frame)
        notes = [named(note, number, step) for note in notes]
        return replace(with_step_recorded(before, step, number, frame, notes), groups=groups)
    else:
        frame, notes = run_steps(before.frame, [step], number)
        step = step.with_levels(frame.columns[len(step.keys) :]) if isinstance(step, Spread) else step
    if len(frame) < 2:
        message = f"{heading(number, step)}It leaves one row, so no column has a spread."
        raise InputError.of("too-few-rows", message, "Change the step.")
    if isinstance(step, LeaveOut):
        return replace(
            before, frame=frame, outcomes=(*before.outcomes, StepOutcome(step, len(before.frame), len(frame)))
        )
    return with_step_recorded(before, step, number, frame, notes)


def with_step_recorded(
    before: Shaped, step: Step | Within, number: int, frame: pd.DataFrame, notes: Sequence[Note] = ()
) -> Shaped:
    """For a step that has been taken, and left `frame`."""
    if isinstance(step, Calculate):
        with naming(number, step):
            step.require_one_unit(before.units)
    rolled = isinstance(step, Regrouping)
    roles = roles_after(step, frame, before.roles)
    units = {name: unit for name, unit in before.units.items() if name in frame and name not in step.outputs}
    units |= {name: unit for name in step.outputs if (unit := unit_after(step, name, before.units))}
    made_from = {name: sources for name, sources in before.made_from.items() if not rolled}
    for name, sources in step.outputs.items():
        # After a roll-up its sources are gone, and a new column may well take one's name.
        sources = (*sources, step.group) if isinstance(step, Within) else sources
        earlier = (source for own in sources for source in (own, *before.made_from.get(own, ())))
        made_from[name] = frozenset(() if rolled else earlier)
    unit = before.units.get(step.inputs[0], "")
    outcome = StepOutcome(
        step, len(before.frame), len(frame), tuple(notes), unit=unit, names_rows=_names_rows(step, before)
    )
    ungrouped = before.frame if isinstance(step, Within) else None
    kin = _kin(step, before) if isinstance(step, RollUp) else before.kin
    kin = {} if isinstance(step, Spread) else kin
    lines = before.lines.after(step, before.frame) if before.lines and isinstance(step, Regrouping) else before.lines
    outcomes = (*before.outcomes, outcome)
    return Shaped(before.raw, frame, roles, units, outcomes, made_from, ungrouped, kin, before.sampled, lines)


def _names_rows(step: Step | Within, before: Shaped) -> bool:
    if not (isinstance(step, Keep) or (isinstance(step, Calculate) and step.operation == "flag")):
        return False
    return before.roles[step.condition.column] == "identifier" and bool(step.condition.values)


def _kin(step: RollUp, before: Shaped) -> dict[str, frozenset[str]]:
    """A count says nothing of the values that it counts."""
    sources = {name: source for name, (source, summary) in step.columns.items() if summary not in COUNTS}
    kin = {}
    for name, source in sources.items():
        related = {source, *before.made_from_column(source)}
        kin[name] = frozenset(other for other in sources if other != name and sources[other] in related)
    return kin
