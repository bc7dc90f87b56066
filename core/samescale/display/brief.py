"""A section as a manager gets it: one finding, one exhibit, and what it gives to the summary."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from samescale.display.numbers import capitalised
from samescale.display.section import Chart, Figure, Grid, Section, SideBySide, Text, Verdict
from samescale.display.wording import shortened
from samescale.notes import Note

Exhibit = Chart | Grid
# The code of advice that says what still needs scaling when the answer is that nothing does.
EXCEPTION = "exception"

# A figure for fewer rows than this comes too close to showing them.
FEWEST_TO_SHOW = 5

_MOST_ROWS = 12
_MOST_CAUTIONS = 1
_LONGEST_HEADING = 48


@dataclass(frozen=True)
class Brief:
    """`exhibits` are the panels of one picture. `support` helps to read it.

    `title` is the headline in about twelve words, where that is longer, and `caption` is all of it that need
    stand under the exhibit. `advice` is keyed by a code, so that the
    summary gives the same advice from two findings once. One that `says_nothing` is in no deck unless it was added.
    It is not `pictured` on its card if the chart, cut down and without intervals, would seem to say something else.
    One that would all but show a row is `withheld` from every deck, for that reason.
    A deck that starts with it opens on its `finding`, or else its title, and its `figures`. What it `used` goes on the
    method slide, by label. `files` names any that it rests on beside the table, or in its stead.
    """

    headline: str
    exhibits: Sequence[Exhibit]
    support: Sequence[str] = ()
    caveats: Sequence[Note] = ()
    method: Sequence[str] = ()
    verdict: Verdict | None = None
    advice: Mapping[str, str] = field(default_factory=dict)
    title: str = ""
    caption: str = ""
    says_nothing: bool = False
    pictured: bool = True
    withheld: str = ""
    files: str = ""
    about_the_table: bool = True
    finding: str = ""
    figures: Sequence[Figure] = ()
    used: Mapping[str, str] = field(default_factory=dict)

    @property
    def short_title(self) -> str:
        return self.title or first_sentence(self.statement).removesuffix(".")

    @property
    def statement(self) -> str:
        """A page's headline may open with its answer to a question that no slide asks."""
        statement = re.sub(r"^(Yes|No|Not here|Not detectably)[:,] ", "", self.headline)
        return statement if statement == self.headline else capitalised(statement)

    @property
    def lines(self) -> list[str]:
        """What stands under the exhibit: anything in the headline that the title does not say, then the support."""
        rest = self.caption or self.statement.removeprefix(f"{self.short_title}.").strip()
        rest = "" if rest == self.short_title else rest
        return [line for line in (rest, *self.support) if line]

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
        whole = [self.statement] if self.caption else []
        return whole + [line for line in lines if line not in (self.headline, *self.cautions)]


def first_sentence(text: str) -> str:
    return re.split(r"(?<!\b[A-Z]\.)(?<=\.) (?=[A-Z])", text, maxsplit=1)[0]


def brief(section: Section, **changes: Any) -> Brief:
    """The section's headline, exhibit, legend and verdict, but for the `changes`."""
    exhibits = []
    if "exhibit" in section:
        main = section["exhibit"]
        panels = main.blocks if isinstance(main, SideBySide) else [main]
        exhibits = [panel for panel in panels if isinstance(panel, Exhibit)]
    support = [block.text for block in section.lead if isinstance(block, Text)]
    whole = replace(
        Brief(section.headline, exhibits, support, section.caveats, section.method, section.verdict), **changes
    )
    return replace(whole, exhibits=[_shortened(exhibit) for exhibit in whole.exhibits[:4]])


def _shortened(exhibit: Exhibit) -> Exhibit:
    if isinstance(exhibit, Grid):
        exhibit = replace(exhibit, header=[shortened(name, _LONGEST_HEADING) for name in exhibit.header])
    if isinstance(exhibit, Grid) and len(exhibit.rows) > _MOST_ROWS:
        title = f"{exhibit.title}: the first {_MOST_ROWS} of {len(exhibit.rows):,}"
        return replace(exhibit, title=title, rows=exhibit.rows[:_MOST_ROWS])
    return exhibit
