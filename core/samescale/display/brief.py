"""A section as a manager gets it: one finding, one exhibit, and what it gives to the summary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from samescale.display.section import Chart, Figure, Formula, Grid, Section, SideBySide, Text
from samescale.display.wording import shortened
from samescale.notes import Note

Exhibit = Chart | Grid | Formula
# From the strongest to the weakest.
Change = Literal["yes", "unclear", "barely", "no"]

_MOST_ROWS = 12
_MOST_CAUTIONS = 2
_LONGEST_HEADING = 36


@dataclass(frozen=True)
class Verdict:
    """Whether scaling changes `topic`, such as "the regression". `label` heads the `evidence` in a list.

    `exception` qualifies a "barely". If it is `weighted`, the analyst's weights share in the change.
    """

    label: str
    topic: str
    change: Change
    evidence: str
    exception: str = ""
    weighted: bool = False


@dataclass(frozen=True)
class Brief:
    """`exhibits` are the panels of one picture. `support` helps to read it.

    `advice` is keyed by a code, so that the summary gives the same advice from two findings once.
    """

    headline: str
    exhibits: Sequence[Exhibit]
    support: Sequence[str] = ()
    caveats: Sequence[Note] = ()
    method: Sequence[str] = ()
    verdict: Verdict | None = None
    figures: Sequence[Figure] = ()
    advice: Mapping[str, str] = field(default_factory=dict)

    @property
    def warnings(self) -> list[Note]:
        return [note for note in dict.fromkeys(self.caveats) if note.severity != "info"]

    @property
    def cautions(self) -> list[str]:
        """The first warning of each kind, for under the exhibit. The rest are among the `workings`."""
        first = {note.code: note.message for note in reversed(self.warnings)}
        messages = [note.message for note in self.warnings if note.message == first[note.code]]
        return [message for message in messages if message != self.headline][:_MOST_CAUTIONS]

    @property
    def workings(self) -> list[str]:
        lines = dict.fromkeys([*self.method, *(note.message for note in self.caveats)])
        return [line for line in lines if line not in (self.headline, *self.cautions)]


def brief(section: Section, **changes: Any) -> Brief:
    """The section's headline, exhibit and legend, but for the `changes`."""
    exhibits = []
    if "exhibit" in section:
        main = section["exhibit"]
        exhibits = list(main.blocks) if isinstance(main, SideBySide) else [main]
    support = [block.text for block in section.lead if isinstance(block, Text)]
    whole = replace(Brief(section.headline, exhibits, support, section.caveats, section.method), **changes)
    return replace(whole, exhibits=[_shortened(exhibit) for exhibit in whole.exhibits[:4]])


def _shortened(exhibit: Exhibit) -> Exhibit:
    if isinstance(exhibit, Grid):
        exhibit = replace(exhibit, header=[shortened(name, _LONGEST_HEADING) for name in exhibit.header])
    if isinstance(exhibit, Grid) and len(exhibit.rows) > _MOST_ROWS:
        title = f"{exhibit.title}: the first {_MOST_ROWS} of {len(exhibit.rows):,}"
        return replace(exhibit, title=title, rows=exhibit.rows[:_MOST_ROWS])
    return exhibit
