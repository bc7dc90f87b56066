"""A finding, ready to draw. Every string in it is plain text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import altair as alt
import pandas as pd

from samescale.notes import Note


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Formula:
    title: str
    text: str


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    meaning: str = ""


@dataclass(frozen=True)
class Figures:
    items: Sequence[Figure]


@dataclass(frozen=True, eq=False)
class Grid:
    """A table of worded cells. The first `text_columns` read from the left; `data` has full precision."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    data: pd.DataFrame | None = None


@dataclass(frozen=True, eq=False)
class Chart:
    """`table` holds what is drawn. A click on a mark sets the Vega parameter named `picks`, if there is one."""

    title: str
    chart: alt.TopLevelMixin
    table: pd.DataFrame
    alt: str
    fixed_width: bool = False
    picks: str | None = None

    @cached_property
    def spec(self) -> dict[str, Any]:
        # Validation takes longer than the analysis, so the tests do it instead.
        spec = self.chart.to_dict(validate=False)
        spec.get("config", {}).pop("view", None)
        return spec


@dataclass(frozen=True)
class SideBySide:
    blocks: Sequence[Chart | Grid | Formula]
    per_row: int = 2


Block = Text | Formula | Figures | Grid | Chart | SideBySide


@dataclass(frozen=True)
class Section:
    """`lead` shows the headline and stands beside the controls; `details` follow at full width."""

    headline: str
    lead: Sequence[Block]
    details: Sequence[Block] = ()
    caveats: Sequence[Note] = ()
    method: Sequence[str] = ()
