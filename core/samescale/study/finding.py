"""What a question offers to a briefing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from samescale.display.brief import Brief
from samescale.display.section import Change
from samescale.study.study import Study


def has_target(study: Study) -> bool:
    return study.target() is not None


WHETHER_UNITS_MATTER: Mapping[Change, str] = {
    "yes": "Units change it",
    "barely": "Units barely matter",
    "no": "Units do not matter",
    "unclear": "Unclear",
}


@dataclass(frozen=True)
class Decision:
    """What makes a finding one of the checks behind the answer.

    Its evidence is on the page named `question`, once the settings in `opens_with` are set.
    A question that needs a target says `without_a_target` where there is none.
    """

    question: str
    label: str
    without_a_target: str = ""
    opens_with: Mapping[str, Any] = field(default_factory=dict)
    answers: Mapping[Change, str] = field(default_factory=lambda: WHETHER_UNITS_MATTER)


@dataclass(frozen=True)
class Finding:
    """It is worked out from the same view and section as its page. Links and files store its `name`.

    A job's deck has it only where it `applies`. One that is `personal` shows individual rows.
    `files` names those beside the table that it reads.
    """

    name: str
    title: str
    work_out: Callable[[Study], Brief]
    applies: Callable[[Study], bool] = lambda study: True
    personal: bool = False
    decision: Decision | None = None
    files: Callable[[Study], Sequence[str]] = lambda study: ()
