"""One row against its peers: the sentence, the picture and a valuer's table."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.display import charts, palette
from samescale.display.numbers import ABSENT, amount, capitalised, difference, rounded, with_unit
from samescale.display.section import Chart, Grid, Section, Text
from samescale.display.template import on, slot, template, text_slot
from samescale.display.wording import cell, first_those_changed
from samescale.notes import Note, counted
from samescale.preparing.models.space import known_values
from samescale.preparing.places import kilometres, places_among
from samescale.questions.neighbours.peers import wording
from samescale.questions.neighbours.peers.analysis import Judged, trial_notes
from samescale.questions.neighbours.peers.matching import NOBODY

_MOST_COLUMNS = 6


def one_against_its_peers(
    judged: Judged, point: Floats, pinned: Sequence[int], notes: Sequence[Note], *, chosen: bool
) -> Section:
    """`point` has the row's features. The ruler was `chosen` by the analyst, or else is the best."""
    trial = judged.trial
    headline = _headline(judged)
    legend = wording.ruler_in_use(trial, judged.way, chosen=chosen)
    if not math.isnan(judged.low[0]):
        legend = f"Across the table, nine {trial.pool.dataset.noun} in ten lie in their own shaded range. {legend}"
    return Section(
        headline,
        [_picture(judged, headline).named("exhibit"), Text(legend, name="legend")],
        [_valuation(judged, point, pinned).named("valuation")],
        [*notes, *trial_notes(trial, judged.way)],
        wording.method(trial, judged.way),
    )


def _subject(judged: Judged) -> str:
    dataset, row = judged.trial.pool.dataset, int(judged.matches.subjects.rows[0])
    return (
        dataset.as_a_name(dataset.label(row)) if row != NOBODY and dataset.label_column else f"this {dataset.one_noun}"
    )


def short_headline(judged: Judged) -> str:
    """Empty where there is no gap to state."""
    pool, actual, expected = judged.trial.pool, float(judged.actual[0]), float(judged.expected[0])
    if math.isnan(actual - expected):
        return ""
    row = int(judged.matches.subjects.rows[0])
    name = pool.dataset.as_a_name(pool.dataset.label(row)) if row != NOBODY else _subject(judged)
    if pool.yes is not None:
        return f"{pool.measure.name} is {pool.yes} for {wording.about(pool, expected)} of the peers of {name}"
    gap = wording.gap(pool, actual, expected) or "level with"
    usual = f", {'outside' if judged.unusual[0] else 'within'} the usual range" if judged.can_be_unusual else ""
    return f"{capitalised(name)} is {gap} its peers in {pool.measure.name}{usual}"


def _headline(judged: Judged) -> str:
    pool = judged.trial.pool
    actual, expected, low, high = (float(own[0]) for own in (judged.actual, judged.expected, judged.low, judged.high))
    count, name = judged.matches.peers.shape[1], pool.measure.name
    if math.isnan(expected):
        return f"Too little is known of {_subject(judged)} to compare it: it lacks over a third of the features."
    own = "" if math.isnan(actual) else f"{name} is {wording.recorded(pool, actual)} for {_subject(judged)}. "
    like = f"{count} like it{f' with the same {pool.within}' if pool.within else ''}"
    if pool.yes is not None:
        rates = f"{wording.about(pool, expected)}, against {wording.about(pool, float(np.nanmean(pool.values)))} of all"
        like = like if own else like.replace("like it", f"like {_subject(judged)}", 1)
        return f"{own}Of {like}, {name} is {pool.yes} for {rates} {pool.dataset.noun}."
    adjusted = ", adjusted for how they differ," if judged.way == "adjusted" else ""
    peers = f"The {like}{adjusted} average{'s' if count == 1 else ''} {wording.about(pool, expected)}"
    if math.isnan(actual):
        estimate = f"{wording.about(pool, expected)}, going by {counted(count, 'peer')}{adjusted.rstrip(',')}"
        span = f" Nine in ten fall between {wording.about(pool, low)} and {wording.about(pool, high)}."
        return f"For {_subject(judged)}, expect {name} of about {estimate}.{'' if math.isnan(low) else span}"
    gap = wording.gap(pool, actual, expected)
    standing = f", so it is {gap} them" if gap else ", the same"
    if not judged.can_be_unusual:
        return f"{own}{peers}{standing}."
    return f"{own}{peers}{standing}, which is {'outside' if judged.unusual[0] else 'within'} the usual range."


def _picture(judged: Judged, description: str) -> Chart:
    trial, pool = judged.trial, judged.trial.pool
    peers, values = judged.matches.peers[0], judged.matches.values[0]
    names = pool.dataset.unique_labels(peers)
    colour = wording.colour_of(trial, judged.way)
    if pool.yes is not None:
        overall = float(np.nanmean(pool.values))
        rates = {"Its peers": (float(values.mean()), colour), f"All {pool.dataset.noun}": (overall, palette.GUESS)}
        return charts.compared_shares("", f"Share where {pool.measure.name} is {pool.yes}", rates)
    rows = pd.DataFrame({"name": names, "value": values, "own": pool.values[peers]})
    rows["tip"] = [f"{name}: {wording.recorded(pool, own)}" for name, own in zip(names, rows["own"], strict=True)]
    if judged.way == "adjusted":
        rows["tip"] += [f", adjusted to {wording.about(pool, value)}" for value in values]
    actual, expected = float(judged.actual[0]), float(judged.expected[0])
    marks = [
        (actual, f"This {pool.dataset.one_noun}: {wording.recorded(pool, actual)}", -22, 3),
        (expected, f"Peers: {wording.about(pool, expected)}", -7, 1.5),
    ]
    lines = pd.DataFrame(marks, columns=["value", "text", "up", "width"]).dropna()
    lines["colour"] = np.where(lines["width"] == 3, palette.INK, colour)
    band = pd.DataFrame({"low": judged.low, "high": judged.high}).dropna()
    axis = with_unit(pool.measure.name, pool.unit)
    title = (
        "Each peer, adjusted (dot) from its own value (tick)"
        if judged.way == "adjusted"
        else "Each peer, nearest first"
    )
    height = charts.rows_height(max(len(rows), 6), 26) + 30
    return _strip().fill(title, description, rows, height, axis=axis, colour=colour, lines=lines, band=band)


@template
def _strip() -> Any:
    x = alt.X(
        "value:Q", axis=charts.number_axis(text_slot("axis")), scale=alt.Scale(zero=False, nice=False, padding=70)
    )
    peers = on().encode(y=charts.name_axis(), tooltip=charts.tip())
    lines = on("lines").encode(x=x, color=charts.own_colour())
    return alt.layer(
        on("band").mark_rect(color=slot("colour"), opacity=0.13).encode(x="low:Q", x2="high:Q"),
        peers.mark_rule(color=palette.RAW).encode(x="own:Q", x2="value:Q"),
        peers.mark_tick(color=palette.RAW, size=10, thickness=2).encode(x="own:Q"),
        lines.mark_rule().encode(strokeWidth=alt.StrokeWidth("width:Q", scale=None)),
        lines.mark_text(fontSize=13, fontWeight="bold", y=0, dy=alt.ExprRef("datum.up")).encode(text="text:N"),
        peers.mark_circle(color=slot("colour"), size=150, opacity=1).encode(x=x),
    )


def _valuation(judged: Judged, point: Floats, pinned: Sequence[int]) -> Grid:
    pool, matcher = judged.trial.pool, judged.trial.matcher
    dataset, peers = pool.dataset, judged.matches.peers[0]
    labels = [
        f"{name} (pinned)" if row in pinned else name
        for row, name in zip(peers, dataset.unique_labels(peers), strict=True)
    ]
    columns = {
        dataset.label_column or "Peer": [_subject(judged).replace("this ", "This ", 1), *labels, "Their average"]
    }
    columns |= {name: [*cells, ""] for name, cells in _differences(judged, point).items()}
    own = pool.values[peers]
    measured = [wording.recorded(pool, value) for value in (judged.actual[0], *own)]
    columns[pool.measure.name] = [*measured, wording.about(pool, own.mean())]
    data = pd.DataFrame({"Peer": labels, "Distance": judged.matches.distances[0]})
    data = pd.concat([data, dataset.frame.iloc[dataset.positions[peers]].reset_index(drop=True)], axis="columns")
    if pool.yes is None:
        adjusted = matcher.adjusted(replace(judged.matches, values=own[None])).values[0]
        columns["Adjusted for the differences"] = [
            ABSENT,
            *(wording.about(pool, value) for value in (*adjusted, adjusted.mean())),
        ]
        data.insert(len(data.columns), f"{pool.measure.name}, adjusted", adjusted, allow_duplicates=True)
    title = f"Its peers, and how each differs from {_subject(judged)}"
    return Grid(title, list(columns), list(zip(*columns.values(), strict=True)), data=data)


def _differences(judged: Judged, point: Floats) -> dict[str, list[str]]:
    """The row's own value and then each peer's difference, in the columns that count most in the match."""
    matcher = judged.trial.matcher
    dataset, peers = matcher.pool.dataset, judged.matches.peers[0]
    columns: dict[str, list[str]] = {}
    places = places_among(dataset.features)
    for place in places:
        away = kilometres(point[list(place)], np.array([dataset.features[number].values[peers] for number in place]))
        heading = " and ".join(dataset.features[number].name for number in place)
        columns[heading] = [
            "",
            *(ABSENT if math.isnan(far) else f"{amount(rounded(far, 2), 'km')} away" for far in away),
        ]
    shares = matcher.space_for("weighted", int(judged.matches.subjects.folds[0])).shares
    others = [n for n in np.argsort(-shares, kind="stable") if not any(n in place for place in places)]
    shown = first_those_changed(matcher.scaling.weights, [dataset.features[n].name for n in others], _MOST_COLUMNS)
    for column, value in ((dataset.features[n], point[n]) for n in others if dataset.features[n].name in shown):
        cells = [cell(dataset, column.name, value)]
        for theirs in known_values(column)[peers].tolist():
            if theirs == value:
                cells.append("same")
            elif column.levels or math.isnan(theirs - value):
                cells.append(cell(dataset, column.name, theirs))
            else:
                size = difference(float(f"{abs(theirs - value):.6g}"), dataset.unit(column.name))
                cells.append(f"{'+' if theirs > value else '−'}{size}")
        columns[column.name] = cells
    return columns
