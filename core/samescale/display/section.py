"""A finding, ready to draw. Every string in it is plain text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import pandas as pd

from samescale.notes import Note

# From the strongest to the weakest.
Change = Literal["yes", "unclear", "barely", "no"]


@dataclass(frozen=True, eq=False)
class Named:
    """A block is found by its name, and never by its position. A section's main one is called "exhibit"."""

    name: str = field(default="", kw_only=True)

    def named(self, name: str) -> Self:
        return replace(self, name=name)


@dataclass(frozen=True)
class Text(Named):
    text: str


@dataclass(frozen=True)
class Formula(Named):
    title: str
    text: str


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    meaning: str = ""


@dataclass(frozen=True)
class Figures(Named):
    """Their labels are drawn as Markdown, so a column's name can stand only in the `title`."""

    items: Sequence[Figure]
    title: str = ""


@dataclass(frozen=True, eq=False)
class Grid(Named):
    """A table of worded cells. The first `text_columns` read from the left; `data` has full precision."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    data: pd.DataFrame | Callable[[], pd.DataFrame] | None = None
    caption: str = ""


@dataclass(frozen=True)
class OfficeChart:
    """A chart that office programs have too, with the titles of its axes. They draw it from the chart's table."""

    kind: Literal["bars", "columns", "histogram", "points"]
    across: str
    up: str = ""
    percent: bool = False


@dataclass(frozen=True, eq=False)
class Chart(Named):
    """A Vega-Lite spec and the frames that it names. A click on a mark sets the parameter `picks`, if any."""

    title: str
    spec: Mapping[str, Any]
    frames: Mapping[str, pd.DataFrame]
    alt: str
    fixed_width: bool = False
    picks: str | None = None
    office_chart: OfficeChart | None = None

    @property
    def table(self) -> pd.DataFrame:
        return self.frames["rows"]


@dataclass(frozen=True)
class SideBySide(Named):
    blocks: Sequence[Chart | Grid | Formula]
    per_row: int = 2


Block = Text | Formula | Figures | Grid | Chart | SideBySide


@dataclass(frozen=True)
class Verdict:
    """Whether scaling changes `topic`, such as "the regression". The `evidence` is a sentence that its page shows.

    The `stake` is what scaling does, in the table's own terms: "puts 212 of 480 houses in another segment".
    One that is not about scaling, or rests on an assumption, does not `count` towards the answer for the table.
    If it is `weighted`, the analyst's weights are part of the change.
    """

    topic: str
    change: Change
    evidence: str
    stake: str = ""
    counts: bool = True
    weighted: bool = False


@dataclass(frozen=True)
class Section:
    """`lead` shows the headline and stands beside the controls; `details` follow at full width."""

    headline: str
    lead: Sequence[Block]
    details: Sequence[Block] = ()
    caveats: Sequence[Note] = ()
    method: Sequence[str] = ()
    verdict: Verdict | None = None

    def __getitem__(self, name: str) -> Any:
        """The block of this name, also if it is one of several side by side."""
        return self._by_name()[name]

    def __contains__(self, name: str) -> bool:
        return name in self._by_name()

    def _by_name(self) -> dict[str, Block]:
        blocks = [*self.lead, *self.details]
        blocks += [inner for block in blocks if isinstance(block, SideBySide) for inner in block.blocks]
        return {block.name: block for block in blocks if block.name}
