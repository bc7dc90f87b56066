"""Steps as JSON, for links, settings, projects and recipes."""

import json
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any, TypeVar

from samescale.notes import require_choice
from samescale.preparing.steps.band import Band
from samescale.preparing.steps.calculate import Calculate
from samescale.preparing.steps.conditions import bad_step
from samescale.preparing.steps.keep import Keep
from samescale.preparing.steps.leave_out import LeaveOut, PageStep
from samescale.preparing.steps.roll_up import RollUp
from samescale.preparing.steps.running import Step
from samescale.preparing.steps.spread import Spread

T = TypeVar("T")

MOST_STEPS = 50
LEAVE_OUT = "leave out"
_KINDS: dict[str, type[Step]] = {
    "keep": Keep,
    "calculate": Calculate,
    "band": Band,
    "roll up": RollUp,
    "spread": Spread,
}
_PAGE_KINDS: dict[str, type[PageStep]] = {**_KINDS, LEAVE_OUT: LeaveOut}


def step_document(step: PageStep) -> dict[str, Any]:
    """Without the fields that are at their defaults, which keeps a link short."""
    kind = next(name for name, own in _PAGE_KINDS.items() if isinstance(step, own))
    given = {own.name: getattr(step, own.name) for own in fields(step) if getattr(step, own.name) != own.default}
    document: dict[str, Any] = json.loads(json.dumps({"kind": kind, **given}))
    return document


def step_from(document: Mapping[str, Any]) -> Step:
    """One that a recipe can hold."""
    return _made(document, _KINDS)


def page_step_from(document: Mapping[str, Any]) -> PageStep:
    return _made(document, _PAGE_KINDS)


def _made(document: Mapping[str, Any], kinds: Mapping[str, type[T]]) -> T:
    """A step checks its own fields."""
    require_choice(document.get("kind"), kinds, "kind of step")
    try:
        return kinds[document["kind"]](**{name: value for name, value in document.items() if name != "kind"})
    except TypeError as error:
        raise bad_step("A step has a field that its kind does not take, or lacks one.") from error


def with_column_renamed(step: PageStep, old: str, new: str) -> PageStep:
    """For a step that uses a column which an earlier step now calls something else."""

    def renamed(name: str) -> str:
        return new if name == old else name

    if isinstance(step, LeaveOut):
        return step
    if isinstance(step, Spread):
        return replace(step, key=list(map(renamed, step.keys)), names=renamed(step.names), values=renamed(step.values))
    if isinstance(step, Keep | Band):
        return replace(step, column=renamed(step.column))
    if isinstance(step, Calculate):
        return replace(step, columns=list(map(renamed, step.columns)))
    columns = {name: (renamed(source), summary) for name, (source, summary) in step.columns.items()}
    return RollUp(list(map(renamed, step.keys)), columns, step.order_by and renamed(step.order_by))
