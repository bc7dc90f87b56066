"""One row against a rival, and what would gain it a place."""

import math

import numpy as np
import pandas as pd

from samescale.display import charts, palette, wording
from samescale.display.numbers import (
    amount,
    capitalised,
    difference,
    estimate,
    ordinal,
    share,
    share_of_level,
    signed,
)
from samescale.display.section import Grid, Section
from samescale.questions.rankings.analysis import Standings
from samescale.questions.rankings.reasons import Reasons

_MOST_BARS = 12


def reasons_section(standings: Standings, found: Reasons) -> Section:
    dataset = standings.dataset
    name = dataset.unique_labels(np.array([found.row]))[0]
    rival = f"a typical {dataset.one_noun}" if found.in_the_top else f"the top {standings.top_count}"
    rival = rival if found.rival is None else dataset.unique_labels(np.array([found.rival]))[0]
    order = np.argsort(-np.abs(found.parts), kind="stable")
    shown = sorted(order[:_MOST_BARS], key=lambda place: -found.parts[place])
    rows = pd.DataFrame({"name": [standings.names[place] for place in shown], "value": found.parts[shown]})
    rows["colour"] = np.where(rows["value"] >= 0, palette.EFFECT, palette.RAW)
    rows["text"] = [_both_values(standings, found, place) for place in shown]
    rows["tip"] = rows["name"] + ": " + rows["text"] + [f", worth {signed(round(part, 12))}" for part in rows["value"]]
    title = f"What each column adds to its score, against {rival}"
    room = charts.room_for_labels(rows.assign(low=0.0, high=0.0), 0.75)
    chart = charts.bars(title, rows, "Difference in score", f"{title}. " + "; ".join(rows["tip"]), room)
    header = ["Column", name, capitalised(rival) if found.rival is None else rival]
    cells = [[own, *_values(standings, found, place)] for place, own in enumerate(standings.names)]
    if found.above is not None:
        header.append(f"To draw level with {dataset.unique_labels(np.array([found.above]))[0]}")
        for place, line in enumerate(cells):
            line.append(_needed(standings, found, place) or "Not by itself")
    method = [
        "A typical row has the median of every column, and the top rows their mean. "
        "The parts add up to the difference between the two scores.",
        "The change that is needed is for one column alone, with every other row and the ruler as they are. It must "
        "stay within the column's goalposts, or else within the values that the table has.",
    ]
    grid = Grid("In real units", header, [cells[place] for place in order], name="values")
    return Section(_headline(standings, found, name, rival), [chart.named("exhibit")], [grid], method=method)


def _headline(standings: Standings, found: Reasons, name: str, rival: str) -> str:
    ahead = found.in_the_top if found.rival is None else standings.ranks[found.row] < standings.ranks[found.rival]
    main = int(found.parts.argmax() if ahead else found.parts.argmin())
    subject = capitalised(standings.dataset.as_a_name(name)) if name.isdecimal() else name
    text = f"{subject} is {ordinal(standings.ranks[found.row])}"
    if found.parts[main] * (1 if ahead else -1) > 1e-12:
        ours, theirs = _values(standings, found, main)
        text += (
            f", {'ahead' if ahead else 'behind'} mainly on {standings.names[main]}: {ours} against {theirs} for {rival}"
        )
    text += "."
    if found.above is None:
        return text
    summaries = [standings.dataset.feature(own).summary for own in standings.names]
    now = np.array([column[found.row] for column in standings.columns])
    efforts = np.abs(found.needed - now) / np.array([summary.sd() or math.inf for summary in summaries])
    if np.isnan(efforts).all():
        return f"{text} No recorded column alone would gain it a place."
    easiest = int(np.nanargmin(efforts))
    return f"{text} It would gain a place with {standings.names[easiest]} at {_needed(standings, found, easiest)}."


def _values(standings: Standings, found: Reasons, place: int) -> tuple[str, str]:
    """The row's and its rival's."""
    dataset, name = standings.dataset, standings.names[place]
    column, theirs = dataset.feature(name), float(found.theirs[place])
    ours = wording.row_cell(dataset, name, found.row)
    if found.rival is not None:
        return ours, wording.row_cell(dataset, name, found.rival)
    if found.in_the_top:
        return ours, wording.cell(dataset, name, theirs)
    if column.levels:
        return ours, share_of_level(share(theirs), column.levels[1])
    return ours, estimate(theirs, dataset.unit(name), column.summary.sd())


def _both_values(standings: Standings, found: Reasons, place: int) -> str:
    return " against ".join(_values(standings, found, place))


def _needed(standings: Standings, found: Reasons, place: int) -> str:
    """Rounded in the better direction, so that the value as it is printed is enough."""
    criterion = standings.card.criteria[place]
    column = standings.dataset.feature(criterion.name)
    needed, now = found.needed[place], column.filled.values[found.row]
    if math.isnan(needed):
        return ""
    if column.levels:
        return column.levels[int(needed)]
    step = 1.0 if column.summary.whole_numbers else 0.0
    step = max(step, 10.0 ** (math.floor(math.log10(abs(needed - now) or 1)) - 1))
    value = step * (math.floor if criterion.lower_is_better else math.ceil)(round(needed / step, 9))
    unit = standings.dataset.unit(criterion.name)
    change = f"{difference(abs(value - now), unit)} {'less' if criterion.lower_is_better else 'more'}"
    digits = min(max(math.floor(math.log10(abs(value) or 1) - math.log10(step)) + 1, 5), 15)
    return f"{amount(value, unit, digits)} ({change})"
