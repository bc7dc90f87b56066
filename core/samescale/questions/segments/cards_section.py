"""Who is in each segment and what it is worth, in original units."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.display import charts, palette
from samescale.display.numbers import ABSENT, amount, capitalised, rounded, share
from samescale.display.section import Chart, Grid, Section, SideBySide
from samescale.display.template import on, slot, template
from samescale.notes import Note, counted, listed, quoted
from samescale.preparing.dataset import Dataset
from samescale.preparing.fits.segments import Segmentation
from samescale.questions.segments import sections
from samescale.questions.segments.traits import APART, Trait, Worth, standing_out
from samescale.scaling.treatment import Scaling

_MOST_SHAPING = 3
_MOST_DESCRIBING = 2
_MOST_PANELS = 5
_CHART_WIDTH = 680


@dataclass(frozen=True, eq=False)
class Portrait:
    """All that is said of the segments. One with fewer rows than `fewest_shown` is given no figures of its own."""

    dataset: Dataset
    found: Segmentation
    names: Sequence[str]
    traits: Sequence[Trait]
    worths: Sequence[Worth]
    fewest_shown: int = 0

    @property
    def shares(self) -> Floats:
        return np.asarray(self.found.sizes / len(self.dataset))

    def shown(self, values: Floats) -> Floats:
        return np.where(self.found.sizes >= self.fewest_shown, values, np.nan)

    def value(self, trait: Trait, number: float) -> str:
        if trait.level is not None or math.isnan(number):
            return _part(number)
        sd = trait.column.summary.sd()
        return amount(round(number, 12) if sd > 1e-6 else number, self.dataset.unit(trait.name), beside=10 * sd)


def _part(value: float) -> str:
    """Where some rows are below 0, a share can be too, or be over the whole."""
    return ABSENT if math.isnan(value) else f"{value:.0%}".replace("-", "−") if not 0 <= value <= 1 else share(value)


def _heading(trait: Trait) -> str:
    if trait.level is not None:
        return f"{trait.name}: {trait.level}"
    return f"{trait.name}, on average" if trait.is_averaged else trait.name


def cards(portrait: Portrait, scaling: Scaling, also: str) -> Section:
    """Every card has the column `also`, and any that is weighted."""
    dataset = portrait.dataset
    grids = [_card(portrait, place, [also, *scaling.weights]) for place in range(len(portrait.names))]
    headline = _headline(portrait)
    explained = (
        "A typical value is the median of the members that have one. A column sets a segment apart when its members' "
        f"mean rank is at least {APART:g} SD from everyone's and, if it did not shape the segments, beyond chance."
    )
    return Section(
        headline,
        [_chart(portrait, headline).named("exhibit")],
        [SideBySide(grids, 2 if len(grids) in (2, 4) else 3, name="cards")],
        _caveats(portrait),
        [explained, *sections.method(dataset, scaling)],
    )


def leading_segment(portrait: Portrait) -> int:
    """The one whose share of the first amount most exceeds its share of rows, or else the largest."""
    excess = portrait.shown(portrait.worths[0].shares) - portrait.shares if portrait.worths else np.zeros(1)
    return int(np.nan_to_num(excess, nan=-1).argmax())


def shares_of(portrait: Portrait, place: int) -> str:
    """Such as '7% of customers, 26% of Sales and 37% of Profit'."""
    parts = {f"the {portrait.dataset.noun}": portrait.shares[place]}
    parts |= {worth.name: portrait.shown(worth.shares)[place] for worth in portrait.worths}
    return listed(f"{_part(part)} of {name}" for name, part in parts.items() if not math.isnan(part))


def _headline(portrait: Portrait) -> str:
    place = leading_segment(portrait)
    headline = f"{portrait.names[place]}: {shares_of(portrait, place)}."
    for trait in standing_out(portrait.traits, place)[:1]:
        if not math.isnan(own := portrait.shown(trait.typical)[place]):
            figures = f"{portrait.value(trait, own)}, against {portrait.value(trait, trait.overall)} overall"
            if trait.level is not None:
                return f"{headline} {trait.name} is {trait.level} for {figures}."
            return f"{headline} Their {'average' if trait.is_averaged else 'typical'} {trait.name} is {figures}."
    return headline


def _card(portrait: Portrait, place: int, wanted: Sequence[str]) -> Grid:
    apart = standing_out(portrait.traits, place)
    by_distance = sorted(portrait.traits, key=lambda trait: -abs(trait.distances[place]))
    shown = [trait for trait in by_distance if trait.shapes][:_MOST_SHAPING]
    shown += [trait for trait in apart if not trait.shapes][:_MOST_DESCRIBING]
    for name in wanted:
        if (own := [trait for trait in portrait.traits if trait.name == name]) and not set(own).intersection(shown):
            shown.append(max(own, key=lambda trait: np.nan_to_num(trait.typical[place])))
    rows = [
        (_heading(trait), portrait.value(trait, trait.typical[place]), portrait.value(trait, trait.overall))
        for trait in shown
    ]
    dataset = portrait.dataset
    members = counted(int(portrait.found.sizes.iloc[place]), dataset.one_noun, dataset.noun)
    return Grid(
        portrait.names[place], ("", "Typical", "Overall"), rows, caption=f"{members}: {shares_of(portrait, place)}."
    )


def most_telling(portrait: Portrait) -> list[Trait]:
    """Those that shape the segments most, and then a few that only describe them."""
    by_spread = sorted(portrait.traits, key=lambda trait: -portrait.shares @ np.nan_to_num(trait.distances) ** 2)
    apart = {trait for place in range(len(portrait.names)) for trait in standing_out(portrait.traits, place)}
    describing = {trait.name: trait for trait in reversed(by_spread) if not trait.shapes and trait in apart}
    chosen = [trait for trait in by_spread if trait.shapes][:_MOST_PANELS]
    return chosen + [trait for trait in by_spread if describing.get(trait.name) is trait][:_MOST_DESCRIBING]


def side_by_side(portrait: Portrait, traits: Sequence[Trait]) -> Grid:
    sizes = (
        capitalised(portrait.dataset.noun),
        *(f"{size:,}" for size in (*portrait.found.sizes, len(portrait.dataset))),
    )
    rows = [
        (_heading(trait), *(portrait.value(trait, own) for own in (*portrait.shown(trait.typical), trait.overall)))
        for trait in traits
    ]
    return Grid("", ("", *portrait.names, "All"), [sizes, *rows])


def _chart(portrait: Portrait, description: str) -> Chart:
    """A line for each segment: its share of rows and of each amount, and its typical values where they differ most."""
    dataset = portrait.dataset
    panels = {f"Share of {dataset.noun}": (100 * portrait.shares, list(map(_part, portrait.shares)))}
    for worth in portrait.worths:
        shares = portrait.shown(worth.shares)
        panels[f"Share of {worth.name}"] = 100 * shares, list(map(_part, shares))
    for trait in [trait for trait in most_telling(portrait) if trait.shapes][: _MOST_PANELS - len(panels)]:
        typical = portrait.shown(trait.typical)
        title = _heading(trait) if trait.is_averaged else f"Typical {trait.name}"
        texts = [portrait.value(trait, value if abs(value) < 1e4 else rounded(value)) for value in typical]
        panels[title] = typical, texts
    slots: dict[str, Any] = {}
    for place, (title, (values, texts)) in enumerate(panels.items()):
        rows = pd.DataFrame({"name": portrait.names, "value": np.nan_to_num(values), "text": texts})
        rows["colour"], rows["tip"] = palette.SEGMENTS[: len(rows)], rows["name"] + f". {title}: " + rows["text"]
        low, high = min(rows["value"].min(), 0), max(rows["value"].max(), 0)
        room = 1 + 0.13 * max(map(len, texts))
        slots |= {
            f"panel{place}": rows,
            f"title{place}": _on_two_lines(title, _CHART_WIDTH // len(panels) // 7),
            f"domain{place}": [low, low + room * (high - low or 1)],
        }
    size: dict[str, Any] = {"width": _CHART_WIDTH // len(panels) - 12, "tall": min(100 * len(portrait.names), 360)}
    return replace(_panels(len(panels)).fill("", description, slots["panel0"], **slots, **size), fixed_width=True)


def _on_two_lines(title: str, letters: int) -> list[str]:
    first, *rest = textwrap.wrap(title, letters)
    return [first, " ".join(rest)] if rest else ["", first]


@template
def _panels(count: int) -> Any:
    panels = []
    for place in range(count):
        names = charts.name_axis(235, named_beside=place > 0)
        base = on(f"panel{place}").encode(y=names, tooltip=charts.tip())
        x = alt.X("value:Q", axis=None, scale=alt.Scale(domain=slot(f"domain{place}"), nice=False))
        label = base.mark_text(color=palette.INK, align="left", dx=4, fontSize=13).transform_calculate(
            end="max(datum.value, 0)"
        )
        bars = base.mark_bar(height={"band": 0.6}).encode(x=x, color=charts.own_colour())
        title = alt.Title(slot(f"title{place}"), fontSize=12, anchor="start", frame="group", limit=slot("width"))
        labels = label.encode(x="end:Q", text="text:N")
        panels.append(alt.layer(bars, labels, title=title, width=slot("width"), height=slot("tall")))
    return alt.hconcat(*panels, spacing=12)


def _caveats(portrait: Portrait) -> list[Note]:
    caveats = []
    for worth in portrait.worths:
        name = quoted(worth.name)
        if np.isnan(worth.shares).all():
            caveats.append(
                Note("no-shares", f"{name} does not add up to more than 0, so it has no shares.", severity="warning")
            )
        elif worth.has_negatives:
            caveats.append(
                Note("negative-worth", f"Some values of {name} are below 0, so its shares are net of those.")
            )
        if worth.unknown:
            caveats.append(
                Note("worth-gaps", f"The shares of {name} leave out {counted(worth.unknown, 'row')} that lack it.")
            )
    if gappy := [column.name for column in portrait.dataset.features if column.recorded.summary.missing]:
        message = f"To place a row, a gap in {quoted(*gappy)} counts as the median. Typical values leave gaps out."
        caveats.append(Note("filled-centre", message))
    return caveats
