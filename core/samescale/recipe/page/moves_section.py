"""What changed between two periods: who changed segment, and who rose or fell."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.arrays import Positions
from samescale.cached import cached_property
from samescale.display import charts, palette
from samescale.display.numbers import amount, as_recorded, ordinal, rounded, share
from samescale.display.section import Block, Chart, Grid, Section, Text
from samescale.display.template import on, slot, template
from samescale.notes import Note, counted, listed, quoted
from samescale.preparing.guesses.row_noun import singular
from samescale.recipe.periods.keys import ABSENT
from samescale.recipe.periods.moves import HAIR, Moves

_PICK = "picked"
_MOST_LISTED = 100
_MOST_MOVERS = 5
_ONE_RULER = "Both periods are placed with the recipe's own ruler, so a move is the row's and not the ruler's."


@dataclass(frozen=True, eq=False)
class Changes:
    """Moves, with the words for them. `unit` is the worth's, which is not given for under `fewest_shown` rows."""

    moves: Moves
    noun: str
    unit: str
    fewest_shown: int = 0

    def count(self, rows: int) -> str:
        return counted(rows, singular(self.noun), self.noun)

    def money(self, value: float) -> str:
        return amount(rounded(value), self.unit)

    @cached_property
    def sides(self) -> tuple[list[str], list[str]]:
        assert self.moves.contents.segments
        names = self.moves.contents.segments.names
        return [*names, "Not placed", "Not there before"], [*names, "Not placed", "Gone"]

    @cached_property
    def cell_of_each(self) -> Positions:
        """Each key's place in the grid of where it was by where it is."""
        size, moves = len(self.sides[0]), self.moves
        was, now = (np.where(own == ABSENT, size - 2, own) for own in moves.segments)
        return np.asarray((was + moves.new) * size + now + moves.gone)

    @cached_property
    def cells(self) -> pd.DataFrame:
        """Those that have rows. The moves come first, the largest leading. Newcomers are worth what they are now."""
        size = len(self.sides[0])
        cells = pd.DataFrame({"rows": np.bincount(self.cell_of_each, minlength=size**2)})
        was, now = np.divmod(np.arange(size**2), size)
        cells["was"], cells["now"] = np.array(self.sides[0])[was], np.array(self.sides[1])[now]
        cells["is_move"] = (was != now) & (np.maximum(was, now) < size - 2)
        cells["stayed"] = was == now
        labels = "From " + cells["was"] + " to " + cells["now"]
        labels = labels.mask(was == now, "Still " + cells["now"]).mask(was == size - 1, "New in " + cells["now"])
        cells["label"] = labels.mask(now == size - 1, "Gone from " + cells["was"])
        if self.moves.worth:
            worth = np.nan_to_num(np.where(self.moves.new, *self.moves.amounts[::-1]))
            cells["worth"] = np.bincount(self.cell_of_each, worth, minlength=size**2)
        return cells[cells["rows"] > 0].sort_values(["is_move", "rows"], ascending=False, kind="stable")

    def arrivals(self) -> str:
        counts = {"new": int(self.moves.new.sum()), "gone": int(self.moves.gone.sum())}
        parts = [f"{self.count(rows)} {'is' if rows == 1 else 'are'} {state}" for state, rows in counts.items() if rows]
        return f" Since then, {listed(parts)}." if parts else ""


def _section(changes: Changes, headline: str, section: Section) -> Section:
    """If the periods may not compare, that is the headline."""
    moves = changes.moves
    caveats = list(moves.doubts)
    if moves.doubts:
        sure = any(note.code != "units-in-doubt" for note in moves.doubts)
        first = next(note for note in moves.doubts if (note.code != "units-in-doubt") == sure)
        headline = f"These moves {'are not' if sure else 'may not be'} real. {first.message}"
    placed = np.minimum(*moves.segments) != ABSENT if moves.contents.segments else ~np.isnan(moves.gained)
    if filled := int((moves.filled & placed).sum()):
        message = f"For {changes.count(filled)}, a median stands in for a gap in one period or both."
        caveats.append(Note("filled", message, "The download marks them."))
    return replace(section, headline=headline, caveats=caveats, method=[_ONE_RULER, *section.method])


def _none_in_both(changes: Changes) -> str:
    return f"No {quoted(*changes.moves.keys)} is placed in both periods, so none can have moved.{changes.arrivals()}"


def segment_headline(changes: Changes) -> str:
    moves = changes.moves
    both, moved = int((np.minimum(*moves.segments) != ABSENT).sum()), int(moves.moved.sum())
    if not both:
        return _none_in_both(changes)
    if not moved:
        return f"None of the {changes.count(both)} in both periods changed segment.{changes.arrivals()}"
    headline = f"{moved:,} of the {changes.count(both)} in both periods changed segment"
    if moves.worth and moved >= changes.fewest_shown and (whole := np.nansum(moves.amounts[0])) > 0:
        worth = float(np.nansum(moves.amounts[0][moves.moved]))
        if 0 <= worth <= whole:
            headline += f", with {share(worth / whole)} of the earlier {moves.worth} ({changes.money(worth)})"
    flows = changes.cells[changes.cells["is_move"]]
    first = flows.iloc[0]
    if (flows["rows"] == first["rows"]).sum() == 1:
        headline += f". The largest move is {first['rows']:,} from {quoted(first['was'])} to {quoted(first['now'])}"
    if unsure := int((moves.moved & moves.filled).sum()):
        headline += f". Of the moves, {unsure:,} may come only from a gap that was filled"
    return f"{headline}.{changes.arrivals()}"


def segment_moves(changes: Changes, cell: int | None) -> Section:
    """With the rows of one `cell` of the grid."""
    moves, headline = changes.moves, segment_headline(changes)
    hairs = int(moves.by_a_hair.sum())
    legend = [Text(f"Of the moves, {hairs:,} only just crossed a boundary.", name="hairs")] if hairs else []
    method = [
        f"A move is by a hair if it ends within {HAIR:.0%} of the way between the two centres from their boundary."
    ]
    if moves.worth:
        method.append(f"Amounts are the earlier period's {moves.worth}, but the later one's for those that are new.")
    lead: list[Block] = [_grid_chart(changes, cell, headline), *legend]
    return _section(
        changes, headline, Section("", lead, [] if cell is None else [_rows_of(changes, cell)], method=method)
    )


def _rows_of(changes: Changes, cell: int) -> Grid:
    moves = changes.moves
    places = np.flatnonzero(changes.cell_of_each == cell)
    if moves.worth:
        places = places[np.argsort(-np.fmax(*moves.amounts)[places], kind="stable")]
    shown = places[:_MOST_LISTED]
    columns = {moves.heading: moves.labels(shown)}
    marks = zip(moves.by_a_hair[shown], moves.filled[shown], strict=True)
    remarks = [", ".join(["By a hair"] * bool(hair) + ["A gap was filled"] * bool(gap)) for hair, gap in marks]
    if any(remarks):
        columns["Remark"] = remarks
    words = len(columns)
    for when, values in zip(("before", "after"), moves.amounts if moves.worth else (), strict=False):
        columns[f"{moves.worth} {when}"] = [amount(value, changes.unit) for value in values[shown]]
    title = f"{changes.cells['label'][cell]}: {changes.count(len(places))}"
    title += f", the first {len(shown)}" if len(shown) < len(places) else ""
    rows = list(zip(*columns.values(), strict=True))
    return Grid(title, list(columns), rows, words, partial(_table_of, moves, places), name="rows")


def _table_of(moves: Moves, places: Positions) -> pd.DataFrame:
    return moves.table().iloc[places]


def _grid_chart(changes: Changes, cell: int | None, description: str) -> Chart:
    cells = changes.cells
    rows = cells[["was", "now"]].assign(row=cells.index, text=[f"{count:,}" for count in cells["rows"]])
    rows["amount"] = (
        cells["worth"].map(changes.money).where(cells["rows"] >= changes.fewest_shown, "") if "worth" in cells else ""
    )
    rows["tip"] = cells["label"] + ": " + cells["rows"].map(changes.count)
    rows["colour"] = np.where(cells["is_move"], palette.EFFECT, palette.RAW)
    largest = cells["rows"][cells["is_move"]].max()
    rows["shade"] = np.where(cells["is_move"], 0.15 + 0.55 * cells["rows"] / largest, 0.12 + 0.12 * cells["stayed"])
    rows["edge"] = 2 * (rows["row"] == cell)
    order = np.sort(cells.index)
    was = list(dict.fromkeys(cells["was"][order]))
    now = list(dict.fromkeys(cells["now"][order[np.argsort(order % len(changes.sides[0]), kind="stable")]]))
    chart = _grid().fill("", description, rows.reset_index(drop=True), min(70 * len(was), 360) + 70, was=was, now=now)
    return replace(chart, picks=_PICK, name="exhibit")


@template
def _grid() -> Any:
    plain: dict[str, Any] = {"ticks": False, "domain": False, "labelLimit": 200, "labelOverlap": False}
    lines = "split(replace(datum.label, /, /g, ',|'), '|')"
    across = alt.Axis(title="Now", orient="bottom", labelAngle=0, labelExpr=lines, **plain)
    base = on().encode(
        x=alt.X("now:N", axis=across, scale=alt.Scale(domain=slot("now"), paddingInner=0.04)),
        y=alt.Y(
            "was:N", axis=alt.Axis(title="Before", **plain), scale=alt.Scale(domain=slot("was"), paddingInner=0.08)
        ),
        tooltip=charts.tip(),
    )
    cells = base.mark_rect(cursor="pointer", stroke=palette.INK).encode(
        color=charts.own_colour(),
        fillOpacity=alt.FillOpacity("shade:Q", scale=None),
        strokeWidth=alt.StrokeWidth("edge:Q", scale=None),
    )
    lift = alt.ExprRef("datum.amount ? -7 : 0")
    return alt.layer(
        cells.add_params(alt.selection_point(_PICK, fields=["row"], empty=False, toggle=False)),
        base.mark_text(color=palette.INK, fontSize=15, fontWeight=600, dy=lift).encode(text="text:N"),
        base.mark_text(color=palette.INK, fontSize=12, dy=10).encode(text="amount:N"),
    )


def _reason(moves: Moves, place: int) -> str:
    assert moves.contents.scorecard
    if (criterion := int(moves.explaining[place])) == ABSENT:
        return "others' changes"
    name = moves.contents.scorecard.criteria[criterion].name
    column = next(own for own in moves.contents.columns if own.name == name)
    values = (
        moves.before.criteria[criterion][moves.pairs.before[place]],
        moves.after.criteria[criterion][moves.pairs.after[place]],
    )

    def worded(value: float) -> str:
        if np.isnan(value):
            return "blank"
        return column.levels[int(value)] if column.levels else as_recorded(value, column.unit, abs(value))

    return f"{name}, from {worded(values[0])} to {worded(values[1])}"


def rank_moves(changes: Changes) -> Section:
    moves = changes.moves
    # A value that was lost or found is no rise or fall.
    gained = np.where(moves.gaps_changed, 0, np.nan_to_num(moves.gained))
    risers, fallers = (
        np.argsort(-own, kind="stable")[: min(_MOST_MOVERS, (own > 0).sum())] for own in (gained, -gained)
    )
    both = int((~np.isnan(moves.gained)).sum())
    sentences = []
    sides = [(risers, "rose"), (fallers, "fell")]
    for places, verb in sides if gained.max() >= -gained.min() else sides[::-1]:
        for place in places[:1]:
            alone = (gained == gained[place]).sum() == 1
            how_far = f"{verb} {'most, by' if alone else 'by'} {counted(abs(int(gained[place])), 'place')}"
            sentences.append(f"{moves.labels(places[:1])[0]} {how_far}, mainly on {_reason(moves, place)}.")
    still = f"None of the {changes.count(both)} in both periods changed place."
    if passed_over := int((moves.gaps_changed & (np.nan_to_num(moves.gained) != 0)).sum()):
        sentences.append(f"Not counted: {changes.count(passed_over)} with a value that only one period has.")
    headline = (" ".join(sentences) or still) + changes.arrivals() if both else _none_in_both(changes)
    places = np.concatenate([risers, fallers[::-1]])
    ranks = [map(ordinal, own[places]) for own in moves.ranks_among_both]
    steps = [f"{'Up' if own > 0 else 'Down'} {abs(int(own)):,}" for own in gained[places]]
    rows = list(zip(moves.labels(places), steps, (_reason(moves, own) for own in places), *ranks, strict=True))
    header = (moves.heading, "Places", "Mainly on", "Before", "Now")
    title = f"The biggest risers and fallers, among the {changes.count(both)} ranked in both periods"
    lead = [Grid(title, header, rows, 3, name="exhibit")] if rows else []
    details = [_arrivals(changes, state, side) for side, state in enumerate(("Gone", "New"))]
    method = ["A move is put down to the column whose own change did most for it, beyond the median row's change."]
    return _section(changes, headline, Section("", lead, [grid for grid in details if grid.rows], method=method))


def _arrivals(changes: Changes, state: str, side: int) -> Grid:
    """Those that only the period on this `side` has, the best first."""
    moves = changes.moves
    places = np.flatnonzero((moves.gone, moves.new)[side])
    places = places[np.argsort(moves.ranks[side][places], kind="stable")]
    ranks = ["Not ranked" if np.isnan(rank) else ordinal(rank) for rank in moves.ranks[side][places[:_MOST_LISTED]]]
    rows = list(zip(moves.labels(places[:_MOST_LISTED]), ranks, strict=True))
    header = (moves.heading, ("Rank before", "Rank now")[side])
    title = f"{state}: {changes.count(len(places))}"
    return Grid(title, header, rows, data=partial(_table_of, moves, places), name=state.lower())
