"""Each column's weight beside what it really counts for."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.display import charts, palette
from samescale.display.numbers import as_recorded, share
from samescale.display.section import Chart, Section, SideBySide
from samescale.notes import Note, quoted
from samescale.questions.rankings.analysis import Standings
from samescale.questions.rankings.influence import Flattened

_MOST_BARS = 14
# A column's two shares count as alike within this.
_IN_LINE = 0.05


def influence(standings: Standings, shares: Floats, flat: Sequence[Flattened]) -> Section:
    weights = standings.card.shares
    caveats = flattened_notes(standings, flat)
    method = [
        "A column's influence is the covariance of its part of the score with the whole score, as a share of the "
        "score's variance. The shares add up to 100%, and one that pulls against the others can be negative."
    ]
    if standings.card.geometric:
        method.append("For this, the geometric mean is taken as linear about the average row.")
    if np.isnan(shares).any():
        return Section("Every row has the same score, so no column tells them apart.", [], (), caveats, method)
    most, least = int((shares - weights).argmax()), int((shares - weights).argmin())
    headline = "Each column accounts for about as much of the differences in score as its weight."
    if np.abs(shares - weights).max() >= _IN_LINE:
        against = shares[least].round(2) < 0  # as its bar is labelled
        effect = "pulls against the others" if against else f"accounts for {_part(shares[least])}"
        headline = (
            f"{standings.names[most]} has {share(weights[most])} of the weight, but accounts for "
            f"{_part(shares[most])} of the differences in score. {standings.names[least]} has "
            f"{share(weights[least])}, and {effect}."
        )
    order = np.argsort(-np.maximum(np.abs(shares), weights), kind="stable")
    shown = order[np.isin(order, list(dict.fromkeys([most, least, *order]))[:_MOST_BARS])]
    domain = (min(shares.min(), 0), 1.3 * max(shares.max(), weights.max()))
    hue = palette.hue(standings.setup.scaling.scaler)
    sides = (("Weight", weights, palette.RAW), ("Share of the differences in score", shares, hue))
    panels = [
        _bars(title, [standings.names[j] for j in shown], own[shown], colour, domain) for title, own, colour in sides
    ]
    return Section(headline, [SideBySide(panels, name="exhibit")], (), caveats, method)


def _part(value: float) -> str:
    return "none" if value <= 0 else "all" if value >= 1 else share(value)


def _bars(title: str, names: list[str], values: Floats, colour: str, domain: tuple[float, float]) -> Chart:
    rows = pd.DataFrame({"name": names, "value": values, "colour": colour})
    rows["text"] = [f"{value:.0%}".replace("-", "−") for value in values.round(2) + 0]
    rows["tip"] = rows["name"] + ": " + rows["text"]
    return charts.bars(title, rows, "Share", f"{title}. " + "; ".join(rows["tip"]), domain, percent=True).named(
        title.lower()
    )


def flattened_notes(standings: Standings, flat: Sequence[Flattened]) -> list[Note]:
    dataset = standings.dataset
    notes = []
    for own in flat:
        column = dataset.feature(own.column)
        value = as_recorded(column.values[own.row], dataset.unit(own.column), column.summary.sd())
        message = (
            f"{dataset.label(own.row)}, at {value}, has flattened {quoted(own.column)}: the differences among all "
            f"the others count for {share(own.share)} of what they would without it."
        )
        mends = [text for text, mend in (("a log", own.log), ("goalposts", own.goalposts)) if mend]
        remedy = f"Mend that with {' or '.join(mends) or 'robust scaling'}."
        notes.append(Note("flattened", message, remedy, "warning", own.column))
    return notes


def against_notes(standings: Standings, names: Sequence[str]) -> list[Note]:
    if not names:
        return []
    message = f"Rows that do well in the other columns tend to do badly in {quoted(*names)}."
    if len(standings.names) == 2:
        message = f"{quoted(*standings.names)} pull in opposite directions."
    return [Note("runs-against", message, "Check which way is better.", "warning", names[0])]
