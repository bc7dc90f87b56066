"""What a question offers to a briefing."""

from collections.abc import Callable
from dataclasses import dataclass

from samescale.display.brief import Brief
from samescale.study.study import Study


def always(study: Study) -> bool:
    return True


def has_target(study: Study) -> bool:
    return study.target() is not None


@dataclass(frozen=True)
class Finding:
    """It is worked out from the same view and section as its page. Links and files store its `name`.

    `place` orders the findings of all the questions. One that is `usual` for a table is in its briefing until it is
    taken out. One that is `personal` shows individual rows.
    """

    name: str
    title: str
    work_out: Callable[[Study], Brief]
    place: int
    usual: Callable[[Study], bool] = lambda study: False
    personal: bool = False
