"""One effect in each group, and whether the groups differ."""

import numpy as np
import pandas as pd

from samescale.display import charts, palette
from samescale.display.numbers import ABSENT, capitalised
from samescale.display.section import Block, Grid, Section
from samescale.notes import Note, counted, level_name, quoted
from samescale.preparing.rows.dependence import ENOUGH_CLUSTERS
from samescale.questions.coefficients.closer.by_group import MOST_GROUPS, MOST_ROWS_FOR_GROUPS, ByGroup, GroupEffect
from samescale.questions.coefficients.ranking.effects import Effect
from samescale.questions.coefficients.ranking.outcome import with_or_without
from samescale.questions.coefficients.ranking.tables import interval_kind, slope_text

_TOGETHER = "All together"


def by_group_section(effect: Effect, found: ByGroup) -> Section:
    outcome = effect.outcome
    shown = sorted(found.fitted, key=lambda group: -group.size)
    shown.append(found.pooled)
    names = [_TOGETHER if group is found.pooled else level_name(group.name) for group in shown]
    spans = [outcome.interval(group.size, group.margin) or ABSENT for group in shown]
    sizes, margins = (np.array([getattr(group, field) for group in shown]) for field in ("size", "margin"))
    rows = pd.DataFrame({"name": names, "value": outcome.drawn(sizes)})
    rows["low"], rows["high"] = outcome.drawn(sizes - margins), outcome.drawn(sizes + margins)
    rows["colour"] = [palette.RAW if group is found.pooled else palette.EFFECT for group in shown]
    rows["tip"] = [f"{n}: {outcome.change(g.size)} ({span})" for n, g, span in zip(names, shown, spans, strict=True)]
    title = f"{effect.label}, by {found.column}, with 95% intervals"
    lead: list[Block] = []
    details: list[Block] = []
    if found.fitted:
        lead.append(charts.intervals(title, rows, outcome.axis, f"{title}. " + "; ".join(rows["tip"])).named("exhibit"))
        logged = effect.term.level is None and effect.result.ruler.columns[effect.place].treatment.log
        slope = f"{'Log-odds' if effect.result.logit else 'Slope'} per {'unit of its log' if logged else 'unit'}"
        cells = [
            (name, f"{group.rows:,}", outcome.change(group.size), span, slope_text(group.slope))
            for name, group, span in zip(names, shown, spans, strict=True)
        ]
        header = (found.column, "Rows", capitalised(outcome.name), "95% interval", slope)
        kind = interval_kind(effect.result)
        data = pd.DataFrame({"group": names, "rows": [g.rows for g in shown], "slope": [g.slope for g in shown]})
        data = data.assign(effect=rows["value"], **{f"low_95_{kind}": rows["low"], f"high_95_{kind}": rows["high"]})
        details.append(Grid(f"Each group: {effect.label}", header, cells, data=data, name="groups"))
    method = [
        f"On up to {MOST_ROWS_FOR_GROUPS:,} rows, each group has its own slope for {effect.name}, with no penalty. "
        + (
            "They share the other terms."
            if found.shares_the_rest
            else "Each has rows enough for its own other terms too."
        ),
        "Two groups differ only if the interval of their difference leaves out 0, widened for the number of pairs "
        "compared (Bonferroni).",
        f"“{_TOGETHER}” is the figure in the list.",
    ]
    return Section(_headline(effect, found), lead, details, _notes(effect, found), method)


def _headline(effect: Effect, found: ByGroup) -> str:
    outcome = effect.outcome
    if found.gap is None:
        return f"Fewer than two groups of {found.column} get an interval, so none can be compared."
    if not found.gap.clear:
        return f"No two groups of {found.column} differ clearly in the figure for {effect.name}."

    def told(group: GroupEffect) -> str:
        size = f"about {outcome.change(group.size)}" if group.detectable else "not detectably different"
        if word := with_or_without(group.name, (own.name for own in found.groups)):
            return f"{size} {word} {found.column}"
        return f"{size} among {effect.result.dataset.noun} whose {found.column} is {level_name(group.name)}"

    first, second = sorted((found.gap.low, found.gap.high), key=lambda group: -abs(group.size))
    return (
        f"Yes, it differs by {found.column}. {capitalised(effect.clause)}, "
        f"{outcome.name} {outcome.verb} {told(first)}, but {told(second)}."
    )


def reversal_notes(effect: Effect, found: ByGroup) -> list[Note]:
    if not found.reverses:
        return []
    pooled, within = ("upwards", "downwards") if found.pooled.size > 0 else ("downwards", "upwards")
    message = (
        f"Taken all together, the relation with {quoted(effect.name)} runs {pooled}, but within groups of "
        f"{quoted(found.column)} it runs {within}. The pooled figure mostly compares one group with another."
    )
    held = found.column in effect.result.names
    remedy = "" if held else f"Add {quoted(found.column)} to the equation's columns."
    return [Note("pooled-reverses", message, remedy, "warning", found.column)]


def _notes(effect: Effect, found: ByGroup) -> list[Note]:
    notes = reversal_notes(effect, found)
    for reason in dict.fromkeys(group.unfitted_because for group in found.groups if group.unfitted_because):
        names = [level_name(group.name) for group in found.groups if group.unfitted_because == reason]
        message = f"No figure for {quoted(*names)}, as {reason}."
        notes.append(Note("group-not-fitted", message, severity="warning", column=found.column))
    if effect.result.dependence.cluster not in (None, found.column) and (
        few := [own.name for own in found.fitted if own.clusters < ENOUGH_CLUSTERS]
    ):
        message = f"With under {ENOUGH_CLUSTERS} clusters, the interval is rough for {quoted(*few)}."
        notes.append(Note("few-clusters", message, severity="warning"))
    if found.rows_without_a_group:
        message = f"{counted(found.rows_without_a_group, 'row')} left out for lacking {quoted(found.column)}."
        notes.append(Note("no-group", message, column=found.column))
    if found.groups_left_out:
        message = f"Only the {MOST_GROUPS} largest groups are fitted: {found.groups_left_out:,} more are left out."
        notes.append(Note("many-groups", message, severity="warning", column=found.column))
    return notes
