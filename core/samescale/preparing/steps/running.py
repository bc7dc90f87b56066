"""Take steps in order, and name the one that a message is about."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Protocol

import pandas as pd

from samescale.notes import InputError, Note
from samescale.preparing.plan import require_columns, with_text_names
from samescale.preparing.steps.band import Band
from samescale.preparing.steps.calculate import Calculate
from samescale.preparing.steps.conditions import bad_step
from samescale.preparing.steps.keep import Keep
from samescale.preparing.steps.roll_up import RollUp
from samescale.preparing.steps.spread import Regrouping, Spread
from samescale.preparing.steps.within import FittedGroups, Within

Step = Keep | Calculate | Band | RollUp | Spread
AnyStep = Step | Within | FittedGroups


class Titled(Protocol):
    @property
    def title(self) -> str: ...


def prepare(frame: pd.DataFrame, steps: Sequence[Step]) -> pd.DataFrame:
    """A copy of the frame after each step in turn. Rows keep their index until a `RollUp` or a `Spread`.

    A divisor of zero gives a blank, and a `UserWarning`.
    """
    result, notes = run_steps(with_text_names(frame), checked_steps(steps))
    for note in notes:
        if note.severity == "warning":
            warnings.warn(str(note), UserWarning, stacklevel=2)
    return result


def checked_steps(steps: Sequence[Step]) -> tuple[Step, ...]:
    given = tuple(steps) if isinstance(steps, Iterable) else (steps,)
    for step in given:
        if not isinstance(step, Step):
            raise bad_step(f"A step is a Keep, Calculate, Band, RollUp or Spread, and not {type(step).__name__}.")
    return given


def run_steps(frame: pd.DataFrame, steps: Sequence[AnyStep], first: int = 1) -> tuple[pd.DataFrame, list[Note]]:
    """`first` is the number of the first."""
    notes = []
    for number, step in enumerate(steps, first):
        with naming(number, step):
            require_columns(frame, step.inputs)
            frame, own = step.run(frame)
        notes += [named(note, number, step) for note in own]
    return frame, notes


@contextmanager
def naming(number: int, step: Titled) -> Iterator[None]:
    """Put the step's name before any refusal."""
    try:
        yield
    except InputError as error:
        raise InputError(named(error.note, number, step)) from error


def named(note: Note, number: int, step: Titled) -> Note:
    return replace(note, message=heading(number, step) + note.message)


def heading(number: int, step: Titled) -> str:
    """What every message about the step starts with."""
    return f"Step {number}, {step.title}: "


def columns_needed(steps: Sequence[AnyStep], at_the_end: Iterable[str]) -> list[str]:
    """Those that a table must start with, for the steps to run and leave these."""
    needed = dict.fromkeys(at_the_end)
    for step in reversed(steps):
        passing = () if isinstance(step, Regrouping) else (name for name in needed if name not in step.outputs)
        needed = dict.fromkeys([*step.inputs, *passing])
    return list(needed)
