"""Every row against its peers."""

from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.arrays import Positions
from samescale.display import charts, palette
from samescale.display.numbers import capitalised, share, with_unit
from samescale.display.section import Block, Chart, Grid, Section, Text
from samescale.display.template import on, slot, template, text_slot
from samescale.notes import Note, listed, new_heading
from samescale.questions.neighbours.peers import wording
from samescale.questions.neighbours.peers.analysis import Judged, pairs_of, trial_notes

_PICK = "picked"
_MOST_DRAWN = 1_500
_MOST_NAMED = 8


def largest_first(judged: Judged) -> Positions:
    """Places among the subjects, by the gap as it is worded. Any without one come last."""
    sizes = np.abs(judged.gap)
    if judged.trial.pool.is_an_amount:
        sizes = sizes / np.where(judged.expected > 0, judged.expected, judged.actual)
    return np.argsort(-sizes, kind="stable")


def as_table(judged: Judged) -> pd.DataFrame:
    """The largest gaps first."""
    pool, order = judged.trial.pool, largest_first(judged)
    rows = judged.matches.subjects.rows[order]
    name = pool.measure.name if pool.yes is None else f"{pool.measure.name} is {pool.yes}"
    columns: dict[str, Any] = {pool.dataset.label_column or "Row": pool.dataset.unique_labels(rows)}
    if pool.within and pool.within not in (*columns, name):
        columns[pool.within] = pool.dataset.frame[pool.within].iloc[pool.dataset.positions[rows]].to_numpy()
    columns[name] = judged.actual[order]
    added: dict[str, Any] = {"Expected" if pool.yes is None else "Peers' rate": judged.expected, "Gap": judged.gap}
    if not np.isnan(judged.low).all():
        added |= {"Usual from": judged.low, "Usual to": judged.high}
    if judged.can_be_unusual:
        added["Unusual"] = np.where(judged.unusual, np.where(judged.gap > 0, "High", "Low"), "")
    return pd.DataFrame(columns | {new_heading(heading, columns): own[order] for heading, own in added.items()})


def as_pairs(judged: Judged) -> pd.DataFrame:
    """A line for each row and peer."""
    pool, pairs = judged.trial.pool, pairs_of(judged)
    labels = np.array(pool.dataset.unique_labels(), dtype=object)
    columns = {"Row": labels[pairs["row"]], "Peer": labels[pairs["peer"]], "Distance": pairs["distance"]}
    columns[f"Peer's {pool.measure.name}"] = pool.values[pairs["peer"]]
    return pd.DataFrame(columns | ({"Adjusted": pairs["value"]} if judged.way == "adjusted" else {}))


def every_row(judged: Judged, *, chosen: bool) -> Section:
    trial = judged.trial
    headline = _headline(judged)
    notes = trial_notes(trial, judged.way)
    if (count := len(judged.actual)) < len(trial.pool.values):
        message = f"The table is too large to compare every row here. These are a seeded sample of {count:,}."
        notes.append(Note("some-rows", message, "Keep fewer rows on Shape, or look up any one row.", "warning"))
    legend = f"Click a point to see its peers. {wording.ruler_in_use(trial, judged.way, chosen=chosen)}"
    lead: list[Block] = [_scatter(judged, headline).named("exhibit"), Text(legend, name="legend")]
    return Section(headline, lead, (), notes, wording.method(trial, judged.way))


def largest_gaps(judged: Judged, most: int = _MOST_NAMED // 2) -> Grid:
    """The `most` above their peers, and as many below. The side with the largest gap comes first."""
    pool, order = judged.trial.pool, largest_first(judged)
    above, below = (order[side * judged.gap[order] > 0] for side in (1, -1))
    sides = (above, below) if judged.gap[order[0]] > 0 else (below, above)
    places = np.concatenate([own[:most] for own in sides]) if any(map(len, sides)) else order[:1]
    names = map(pool.dataset.as_a_name, pool.dataset.unique_labels(judged.matches.subjects.rows[places]))
    rows = [
        (name, wording.recorded(pool, actual), wording.about(pool, expected), wording.gap(pool, actual, expected))
        for name, actual, expected in zip(names, judged.actual[places], judged.expected[places], strict=True)
    ]
    return Grid(
        "Furthest from their peers", (pool.dataset.label_column or "Row", pool.measure.name, "Peers", "Gap"), rows
    )


def _rates(judged: Judged) -> list[float]:
    """The peers' mean rate, for the rows that have the outcome and for those that do not."""
    sides = (~np.isnan(judged.gap) & (judged.actual == side) for side in (1, 0))
    return [float(judged.expected[rows].sum() / max(rows.sum(), 1)) for rows in sides]


def peer_rates(judged: Judged) -> Chart:
    pool = judged.trial.pool
    outcome = f"{pool.measure.name} is {pool.yes}"
    own, others = _rates(judged)
    rates = {f"Peers of those where {outcome}": (own, palette.EFFECT), "Peers of the rest": (others, palette.RAW)}
    return charts.compared_shares("", f"Share where {outcome}", rates)


def _headline(judged: Judged) -> str:
    pool = judged.trial.pool
    noun, compared = pool.dataset.noun, ~np.isnan(judged.gap)
    if pool.yes is not None:
        rates = (wording.about(pool, rate) for rate in _rates(judged))
        return (
            f"Where {pool.measure.name} is {pool.yes}, so it is for {next(rates)} of the peers, on average. "
            f"For the other {noun}, it is for {next(rates)}."
        )
    gaps = [f"{row[0]} ({row[3]})" for row in largest_gaps(judged, 1).rows if row[3]]
    furthest = (
        f"furthest from their peers in {pool.measure.name}: {listed(gaps)}."
        if gaps
        else "each is level with its peers."
    )
    if not judged.can_be_unusual:
        return capitalised(furthest)
    count = int(judged.unusual.sum())
    return (
        f"{capitalised(furthest)} In all, {count:,} of {int(compared.sum()):,} {noun} "
        f"{'is' if count == 1 else 'are'} outside the usual range, as about one in ten will be."
    )


def _scatter(judged: Judged, description: str) -> Chart:
    pool = judged.trial.pool
    order = largest_first(judged)
    order = order[~np.isnan(judged.gap[order])]
    others = order[_MOST_NAMED:]
    places = np.concatenate([others[:: len(others) // _MOST_DRAWN + 1][::-1], order[:_MOST_NAMED]])
    rows = pd.DataFrame(
        {"row": judged.matches.subjects.rows[places], "x": judged.expected[places], "y": judged.actual[places]}
    )
    named = zip(pool.dataset.labels(rows["row"].to_numpy()), rows["y"], rows["x"], strict=True)
    rows["tip"] = [f"{name}: {wording.recorded(pool, y)}; peers {wording.about(pool, x)}" for name, y, x in named]
    rows["kind"] = np.where(judged.unusual[places], "Outside the usual range", capitalised(pool.dataset.noun))
    kinds = [capitalised(pool.dataset.noun), *(["Outside the usual range"] if judged.can_be_unusual else [])]
    line = pd.DataFrame({"x": np.linspace(rows["x"].min(), rows["x"].max(), 40)})
    ranges = judged.trial.ranges(judged.way)
    line["low"], line["high"] = ranges.around(line["x"].to_numpy()) if ranges else (line["x"], line["x"])
    measure = with_unit(pool.measure.name, pool.unit) if pool.yes is None else f"{pool.measure.name} is {pool.yes}"
    title = (
        f"A sample of {share(len(places) / len(order))} of the rows, with the largest gaps"
        if len(places) < len(order)
        else ""
    )
    colour = wording.colour_of(judged.trial, judged.way)
    slots = {
        "across": f"Peers' {measure}",
        "up": measure,
        "colour": colour,
        "kinds": kinds,
        "hues": [palette.RAW, colour],
    }
    return replace(_points().fill(title, description, rows, 400, None, line=line, **slots), picks=_PICK)


@template
def _points() -> Any:
    scale = alt.Scale(zero=False, nice=False, padding=12)
    x = alt.X("x:Q", axis=charts.number_axis(text_slot("across")), scale=scale)
    y = alt.Y("y:Q", axis=charts.number_axis(text_slot("up")), scale=scale)
    hues = alt.Scale(domain=slot("kinds"), range=slot("hues"))
    kind = alt.Color("kind:N", scale=hues, legend=alt.Legend(title=None, orient="top-left"))
    pick = alt.selection_point(_PICK, fields=["row"], empty=False, toggle=False)
    return alt.layer(
        on("line").mark_area(color=slot("colour"), opacity=0.12).encode(x=x, y="low:Q", y2="high:Q"),
        on("line").mark_line(color=palette.INK, strokeWidth=1, opacity=0.5).encode(x=x, y="x:Q"),
        on()
        .mark_circle(size=55, opacity=0.7, cursor="pointer")
        .encode(x=x, y=y, color=kind, tooltip=charts.tip())
        .add_params(pick),
    )
