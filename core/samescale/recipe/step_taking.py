"""Have a target other than pandas take a recipe's steps."""

from collections.abc import Mapping
from typing import Protocol

from samescale.expression.tree import (
    Formula,
    Test,
)
from samescale.notes import InputError, quoted
from samescale.preparing.steps.calculate import Calculate
from samescale.preparing.steps.keep import Keep
from samescale.preparing.steps.roll_up import RollUp
from samescale.preparing.steps.running import Step, naming
from samescale.preparing.steps.spread import Regrouping, Spread
from samescale.preparing.steps.within import FittedGroups
from samescale.reading.table import ColumnRule
from samescale.recipe.formulas import step_inputs
from samescale.recipe.parts import Contents


class StepTaker(Protocol):
    """A target that can shape a table."""

    def define(self, formulas: Mapping[str, Formula]) -> None:
        """Add these columns, or put them in place of those of the same name."""

    def keep(self, test: Test) -> None: ...

    def roll_up(self, step: RollUp) -> None: ...


def take_steps(contents: Contents, target: StepTaker) -> None:
    target.define(step_inputs(contents))
    for number, step in enumerate(contents.all_steps, 1):
        with naming(number, step):
            _require_read_alike(step, contents.inputs)
        take_step(step, number, target)


def _require_read_alike(step: Step | FittedGroups, rules: Mapping[str, ColumnRule]) -> None:
    """Refuse a step that needs what only our own reader does to text."""
    texts = {name: rules[name] for name in step.inputs if name in rules and rules[name].gives == "text"}
    if isinstance(step, Calculate) and step.operation == "hour" and texts:
        reason = f"{quoted(*texts)} holds times of day as text"
    elif isinstance(step, Regrouping) and (
        keys := [key for key in step.keys if key in texts and "any case" in texts[key].forms]
    ):
        reason = f"{quoted(*keys)} had one key in several spellings"
    else:
        return
    message = f"{reason}, which only Samescale's own reader takes."
    raise InputError.of("not-expressible", message, "Use samescale apply, or correct the file and fit again.")


def take_step(step: Step | FittedGroups, number: int, target: StepTaker) -> None:
    """A step that the target cannot hold is refused by name."""
    with naming(number, step):
        if isinstance(step, Keep):
            target.keep(step.formula)
        elif isinstance(step, RollUp):
            target.roll_up(step)
        elif isinstance(step, Spread):
            target.define(step.parted)
            target.roll_up(step.gathered)
            target.define(step.checked)
            target.roll_up(RollUp(step.keys, {level: (level, "max") for level in step.levels}))  # without the counts
        else:
            target.define(step.formulas)
