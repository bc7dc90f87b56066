"""Have a target other than pandas take a recipe's steps."""

from collections.abc import Mapping
from typing import Protocol

from samescale.expression.tree import (
    Test,
    Value,
)
from samescale.preparing.steps.keep import Keep
from samescale.preparing.steps.roll_up import RollUp
from samescale.preparing.steps.running import Step, naming
from samescale.preparing.steps.within import FittedGroups
from samescale.recipe.formulas import step_inputs
from samescale.recipe.parts import Contents


class StepTaker(Protocol):
    """A target that can shape a table."""

    def define(self, formulas: Mapping[str, Value]) -> None:
        """Add these columns, or put them in place of those of the same name."""

    def keep(self, test: Test) -> None: ...

    def roll_up(self, step: RollUp) -> None: ...


def take_steps(contents: Contents, target: StepTaker) -> None:
    target.define(step_inputs(contents))
    for number, step in enumerate(contents.all_steps, 1):
        take_step(step, number, target)


def take_step(step: Step | FittedGroups, number: int, target: StepTaker) -> None:
    """A step that the target cannot hold is refused by name."""
    with naming(number, step):
        if isinstance(step, Keep):
            target.keep(step.formula)
        elif isinstance(step, RollUp):
            target.roll_up(step)
        else:
            target.define(step.formulas)
