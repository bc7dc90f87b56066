"""Who leads, and whether that holds under other rulers."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.arrays import Positions
from samescale.display import charts, palette, wording
from samescale.display.numbers import amount, capitalised, number, ordinal
from samescale.display.section import Block, Chart, Grid, Section, Text, Verdict
from samescale.display.template import on, slot, template
from samescale.notes import Note, counted, listed, quoted
from samescale.questions.rankings.analysis import OTHER_SCALERS, Ranges, Standings, standing_notes
from samescale.questions.rankings.units_effect import UnitsEffect
from samescale.scaling.scorecard import Criterion

_MOST_NAMED = 3


def names_of(standings: Standings, rows: Positions) -> list[str]:
    """Marked where the score rests on a filled value."""
    named = zip(standings.dataset.unique_labels(rows), standings.filled[rows], strict=True)
    return [label + (wording.FILLED_MARK if filled else "") for label, filled in named]


def _leaders(standings: Standings) -> Positions:
    return np.flatnonzero(standings.ranks == 1)


def leaders_named(standings: Standings) -> str:
    leaders = _leaders(standings)
    return f"{len(leaders):,} that tie" if len(leaders) > _MOST_NAMED else listed(names_of(standings, leaders))


def _leading(standings: Standings) -> str:
    leaders = _leaders(standings)
    if len(leaders) > _MOST_NAMED:
        return f"{len(leaders):,} {standings.dataset.noun} share first place"
    return f"{listed(names_of(standings, leaders))} {'share first place' if len(leaders) > 1 else 'leads'}"


def first_look(standings: Standings) -> Section:
    """For a large table, while the ranges are worked out."""
    rows = standings.top(standings.top_count)
    cells = [
        (name, f"{standings.ranks[row]:,.0f}", number(standings.scores[row], 4))
        for name, row in zip(names_of(standings, rows), rows, strict=True)
    ]
    return Section(f"{_leading(standings)}.", [Grid("The top rows", ("Name", "Rank", "Score"), cells)])


def leaders(
    standings: Standings, ranges: Ranges, effect: UnitsEffect, unasked: Sequence[str], doubts: Sequence[Note]
) -> Section:
    """`unasked` are the columns whose direction the analyst has not yet given."""
    raw = effect.raw
    headline = _holding(standings, ranges)
    if unasked:
        some = listed(unasked) if len(unasked) <= 2 else "the columns that you have not set"
        headline = (
            f"If higher is better in {'every column' if len(unasked) == len(standings.names) else some}, {headline}"
        )
    elsewhere = _leaders(raw)
    if standings.setup != raw.setup and len(elsewhere) == 1 and standings.ranks[elsewhere[0]] > 1:
        headline += f" Without scaling, {names_of(raw, elsewhere)[0]} would lead."
    verdict = units_verdict(effect, assumed=bool(unasked))
    lead: list[Block] = [
        rank_chart(standings, ranges, raw),
        Text(verdict.evidence, name="units"),
        Text(_steady(standings, ranges), name="steady"),
        Text(_moving(standings, ranges), name="movers"),
    ]
    caveats = [*doubts, *standing_notes(standings), *wording.own_notes(standings.dataset, standings.dataset.notes)]
    if unasked:
        which = quoted(*unasked) if len(unasked) <= 2 else f"{len(unasked):,} columns"
        message = f"For {which}, higher is assumed to be better: no direction has been given."
        caveats.insert(0, Note("direction-not-given", message, severity="warning"))
    return Section(headline, lead, (), caveats, _method(standings, ranges), verdict)


def top_replaced(effect: UnitsEffect) -> str:
    top = effect.scaled.top_count
    return f"replaces {wording.some_of(effect.replaced, top)} of the top {top} {effect.scaled.dataset.noun}"


def units_verdict(effect: UnitsEffect, *, assumed: bool) -> Verdict:
    """It names no row. Where a direction is `assumed`, it does not count."""
    dataset = effect.scaled.dataset
    places = counted(round(effect.move), "place") if effect.move >= 0.5 else "less than a place"
    evidence = (
        f"{top_replaced(effect)}, and moves the average {dataset.one_noun} by {places}, among {effect.raw.count:,}."
    )
    start = "Taking higher as better where no direction is given, scaling" if assumed else "Scaling"
    stake = f"moves the average {dataset.one_noun} {places} in a ranking of {effect.raw.count:,}"
    evidence = f"{start} {evidence}{effect.verdict.remark}"
    return Verdict("who ranks highest", effect.verdict.change, evidence, stake, counts=not assumed)


def short_headline(standings: Standings, ranges: Ranges) -> str:
    holds = ranges.worst[_leaders(standings)].max() == 1
    return _leading(standings) + (", whichever way we scale" if holds else ", but other fair choices can change that")


def _holding(standings: Standings, ranges: Ranges) -> str:
    leading = _leading(standings)
    first = _leaders(standings)
    if len(standings.names) == 1:
        return f"{leading}. With one column, no scaler can change the order."
    if (worst := ranges.worst[first].max()) == 1:
        return f"{leading}, and that holds under the other scalers and with nearby weights."
    for name, other in ranges.by_scaler.items():
        if not (other.ranks[first] == 1).any():
            instead = f"under {wording.scaler_label(name)} scaling, {_leading(other)}"
            return f"{leading}, but the ruler decides that: {instead}."
    who = "one of them" if len(first) > 1 else "it"
    return f"{leading} whichever the scaler, but nearby weights can put {who} as low as {ordinal(worst)}."


def _steady(standings: Standings, ranges: Ranges) -> str:
    top = standings.top_count
    steady = np.flatnonzero(ranges.worst <= top)
    steady = steady[np.argsort(standings.ranks[steady], kind="stable")]
    text = f"No row stays in the top {top} under every scaler and with nearby weights."
    if len(steady):
        names = names_of(standings, steady[:top]) + ([f"{len(steady) - top:,} more"] if len(steady) > top else [])
        text = f"In the top {top} under every scaler and with nearby weights: {listed(names, top + 1)}."
    return text


def _moving(standings: Standings, ranges: Ranges) -> str:
    moves = np.nan_to_num(ranges.worst - ranges.best)
    movers = np.argpartition(-moves, min(_MOST_NAMED, len(moves)) - 1)[:_MOST_NAMED]
    movers = np.array([row for row in movers[np.argsort(-moves[movers])] if moves[row]], dtype=np.intp)
    spans = [f"{name} ({span(ranges, row)})" for name, row in zip(names_of(standings, movers), movers, strict=True)]
    return f"Least sure, over other scalers and nearby weights: {listed(spans)}." if spans else "No rank moves."


def span(ranges: Ranges, row: int) -> str:
    return " to ".join(dict.fromkeys(ordinal(ends[row]) for ends in (ranges.best, ranges.worst)))


def rank_chart(standings: Standings, ranges: Ranges, raw: Standings) -> Chart:
    """The axis is logarithmic, so that one far rank does not hide the rest."""
    rows = standings.top(min(standings.count, max(standings.top_count, 10)))
    names = [f"{standings.ranks[row]:,.0f}. {name}" for row, name in zip(rows, names_of(standings, rows), strict=True)]
    sides: Mapping[str, Standings] = {"none": raw, **ranges.by_scaler}
    labels = {name: "Raw" if name == "none" else capitalised(wording.scaler_label(name)) for name in sides}
    hues = list(map(palette.hue, sides))
    if all(own.setup != standings.setup for own in sides.values()):
        sides, hues = {**sides, "own": standings}, [*hues, palette.INK]
        labels["own"] = "Your ruler"
    table = pd.DataFrame({"name": names, "low": ranges.best[rows], "high": ranges.worst[rows]})
    table["tip"] = [f"{name}: {span(ranges, row)}" for name, row in zip(names, rows, strict=True)]
    marks = pd.DataFrame(
        {
            "name": name,
            "value": own.ranks[row],
            "scaler": labels[key],
            "tip": f"{labels[key]}: {ordinal(own.ranks[row])}",
        }
        for key, own in sides.items()
        for name, row in zip(names, rows, strict=True)
    )
    furthest = max(marks["value"].max(), table["high"].max(), 3)
    ticks = [tick for power in range(8) for first in (1, 2, 3, 5) if (tick := first * 10**power) <= furthest]
    title = "Each top row's rank under each scaler. The band is its range with nearby weights too"
    return (
        _ranks()
        .fill(
            title,
            f"{title}. " + "; ".join(table["tip"]),
            table,
            charts.rows_height(len(table), 27) + 25,
            marks=marks,
            scalers=list(labels.values()),
            hues=hues,
            domain=[0.9, float(furthest) * 1.1],
            ticks=ticks if len(ticks) < 14 else ticks[::4],
        )
        .named("exhibit")
    )


@template
def _ranks() -> Any:
    axis = alt.Axis(title="Rank", values=slot("ticks"), format=",d", labelOverlap="greedy")
    across = alt.X("low:Q", axis=axis, scale=alt.Scale(type="log", domain=slot("domain"), nice=False))
    band = on().mark_rule(strokeWidth=20, strokeCap="round", color=palette.GUESS, opacity=0.5)
    legend = alt.Legend(title=None, orient="top", columns=alt.ExprRef("windowSize()[0] <= 640 ? 2 : 5"))
    shapes = alt.Scale(domain=slot("scalers"), range=["cross", "circle", "diamond", "triangle-up", "square"])
    marks = on("marks").mark_point(filled=True, size=70, opacity=0.9)
    return alt.layer(
        band.encode(x=across, x2="high:Q", y=charts.name_axis(220), tooltip=charts.tip()),
        marks.encode(
            x="value:Q",
            y=charts.name_axis(220),
            color=alt.Color("scaler:N", scale=alt.Scale(domain=slot("scalers"), range=slot("hues")), legend=legend),
            shape=alt.Shape("scaler:N", scale=shapes, legend=legend),
            yOffset=alt.YOffset("scaler:N", scale=alt.Scale(domain=slot("scalers"), paddingOuter=1)),
            tooltip=charts.tip(),
        ),
    )


def described(standings: Standings, most: int) -> str:
    """The columns, with those that are treated alike named together."""
    alike: dict[str, list[str]] = {}
    for criterion in standings.card.criteria:
        alike.setdefault(_treatment(standings, criterion), []).append(criterion.name)
    parts = [f"{listed(names, most)}: {treatment}" for treatment, names in alike.items()]
    return "; ".join([*parts[:most], *([f"and {len(parts) - most} more"] if parts[most:] else [])]) + "."


def _treatment(standings: Standings, criterion: Criterion) -> str:
    """Such as 'log, goalposts $100 to $75,000, higher is better'."""
    treatment = criterion.ruler.treatment
    unit = standings.dataset.unit(criterion.name)
    parts = [treatment.label_in_a_list]
    if criterion.goalposts:
        ends = " to ".join(amount(end, unit, 6) for end in criterion.goalposts)
        parts = [*([treatment.log.label] if treatment.log else []), f"goalposts {ends}"]
    parts.append(f"{'lower' if criterion.lower_is_better else 'higher'} is better")
    parts += [f"weight {number(criterion.weight)}"] if criterion.weight != 1 else []
    parts += [f"pillar {criterion.pillar}"] if criterion.pillar else []
    return ", ".join(parts)


def _method(standings: Standings, ranges: Ranges) -> list[str]:
    card = standings.card
    pillars = " A pillar is the weighted mean of its columns, and weighs as much as they do on average."
    others = listed(map(wording.scaler_label, OTHER_SCALERS))
    return [
        f"The score is the weighted {'geometric ' if card.geometric else ''}mean of the scaled columns."
        f"{pillars if len(card.pillars) < len(card.criteria) else ''} Ties share the best rank.",
        described(standings, 40),
        f"A range covers this ruler and {others} scaling, with {ranges.draws:,} seeded draws that move each weight by "
        "up to a quarter. It shows how much the choices matter, and is no confidence interval. The other scalers keep "
        "any log, but take no goalposts and a plain mean. Raw also takes no log, and is not in the range.",
        wording.conventions(standings.setup.scaling.ddof),
    ]
