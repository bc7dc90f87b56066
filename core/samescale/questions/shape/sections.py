"""The Shape page's findings."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.display import charts, palette
from samescale.display.numbers import as_recorded, scaled_number, share
from samescale.display.section import Grid, Section, SideBySide, Text
from samescale.display.wording import conventions, parameters
from samescale.expression.evaluating import Groups
from samescale.notes import Note, counted, listed, quoted
from samescale.preparing.steps.shaped import Shaped
from samescale.preparing.steps.spread import Regrouping
from samescale.preparing.steps.within import Within
from samescale.scaling.groups import FEWEST_IN_A_GROUP, GroupRuler, share_between
from samescale.scaling.summary import LANDMARKS, Summary

_MOST_GROUPS_DRAWN = 12
_MOST_GROUPS_LISTED = 200


def prepared_table(shaped: Shaped, rows: pd.DataFrame, in_use: str, target: str | None) -> Section:
    if not shaped.taken and len(rows) == len(shaped.frame):
        headline = f"Every page uses all {in_use}, as the file has them."
    else:
        made = [name for name in shaped.roles if name in shaped.made_from]
        headline = f"Every page uses {in_use}."
        if made:
            brief = len(listed(made)) < 60
            headline += f" The steps make {listed(made) if brief else counted(len(made), 'column')}."
    method = [
        "The steps are taken in order, before any split, filling or scaling. Your file is not altered.",
        "A test drops blanks unless you keep them. A calculation from a blank, or a division by 0, gives a blank.",
        "A roll-up passes over blanks, and drops a row that has no key. Days are whole calendar days.",
    ]
    caveats = []
    if giveaways := shaped.made_from_column(target):
        message = f"Made from the target, and so no default feature or part of a recipe: {quoted(*giveaways)}."
        caveats.append(Note("made-from-target", message, "To use that, choose another target, or none.", "warning"))
    return Section(headline, [], caveats=caveats, method=method)


def preview(shaped: Shaped, rows: pd.DataFrame, most_rows: int, most_columns: int) -> pd.DataFrame:
    """A name for each row first, then what the steps made or used."""
    last = shaped.rolled_by[-1] if shaped.rolled_by else None
    names = [name for name, role in shaped.roles.items() if role == "identifier"][:1]
    names = list(last.keys) if isinstance(last, Regrouping) else names
    names += [name for name in shaped.roles if name in shaped.made_from]
    names += [name for step in shaped.taken for name in step.inputs if name in shaped.roles and not shaped.rolled_by]
    return rows.iloc[:most_rows][list(dict.fromkeys([*names, *shaped.roles]))[:most_columns]]


@dataclass(frozen=True, eq=False)
class Standing:
    """Every row of one column, scaled against all the rows and against its own group."""

    group: str
    values: Floats
    groups: Groups
    ruler: GroupRuler
    against_all: Floats
    against_group: Floats

    @classmethod
    def of(cls, frame: pd.DataFrame, within: Within, column: str) -> Self:
        own = within.grouped(frame)[next(name for name, sources in within.outputs.items() if column in sources)]
        ruler = GroupRuler.fit(column, own.values, own.groups, own.treatment)
        pooled = replace(ruler, own={}).apply(own.values, own.groups)
        return cls(within.group, own.values, own.groups, ruler, pooled, ruler.apply(own.values, own.groups))

    @property
    def most_changed(self) -> int:
        return int(np.nanargmax(np.abs(self.against_all - self.against_group)))

    def group_of(self, row: int) -> str:
        code = self.groups.codes[row]
        return self.groups.names[code] if code >= 0 else "no group"


def within_groups(standing: Standing, row: int, label: str, unit: str) -> Section:
    pooled = standing.ruler.pooled
    column = pooled.column
    between = share(share_between(pooled.reshape(standing.values), standing.groups))
    subject = f"the log of {column}" if pooled.treatment.log else column
    removed = f"Differences between the groups were {between} of the variance of {subject}."
    if not pooled.treatment.method.centre.name:
        removed += " This scaler has no centre, so it does not remove them all."
    return Section(
        _row_headline(standing, row, label, unit),
        [_group_boxes(standing, row), Text(removed, name="between")],
        [_parameters(standing)],
        method=[
            f"Each group has its own {pooled.treatment.label} parameters. One with under {FEWEST_IN_A_GROUP} values, "
            "or that does not vary, takes those of all the rows. Where rows are held out, all are fitted on the "
            "training rows alone.",
            conventions(pooled.treatment.ddof),
        ],
    )


def _row_headline(standing: Standing, row: int, label: str, unit: str) -> str:
    pooled = standing.ruler.pooled
    if np.isnan(standing.values[row]):
        return f"{label} has no {pooled.column}, so there is nothing to scale."
    value = as_recorded(standing.values[row], unit, float(np.nanstd(standing.values)))
    overall = scaled_number(standing.against_all[row])
    start = f"{label}, with {pooled.column} of {value}, scales to {overall} against all rows"
    if standing.ruler.takes_pooled(standing.groups)[row]:
        return f"{start}, and stays there: {standing.group_of(row)} has no parameters of its own."
    return f"{start} and {scaled_number(standing.against_group[row])} against its own group, {standing.group_of(row)}."


def _group_boxes(standing: Standing, row: int) -> SideBySide:
    """The largest groups and the row's own, from the lowest median to the highest."""
    members = {name: rows[np.isfinite(standing.values[rows])] for name, rows in standing.groups.members}
    ranked = sorted(members, key=lambda name: (name != standing.group_of(row), -len(members[name])))
    shown = [name for name in ranked if len(members[name]) >= FEWEST_IN_A_GROUP][:_MOST_GROUPS_DRAWN]
    if not shown:
        return SideBySide([], name="exhibit")
    shown.sort(key=lambda name: np.median(standing.values[members[name]]))
    hue = palette.hue(standing.ruler.pooled.treatment.method.name)
    some = f": {len(shown)} of {len(members):,} groups" if len(shown) < len(members) else ""
    panels = []
    for title, scaled in (("Against all rows", standing.against_all), ("Against its group", standing.against_group)):
        table = pd.DataFrame([Summary(scaled[members[name]]).five_numbers for name in shown], columns=LANDMARKS)
        table["name"] = shown
        table["colour"] = [hue if name == standing.group_of(row) else palette.RAW for name in shown]
        table["tip"] = [
            f"{name}: median {scaled_number(median)}" for name, median in zip(shown, table["median"], strict=True)
        ]
        lowest, highest = map(scaled_number, (table["median"].min(), table["median"].max()))
        description = f"{title}: the groups' medians run from {lowest} to {highest}."
        panels.append(charts.boxes(title + some, table, f"{standing.ruler.pooled.column}, scaled", description, row=22))
    return SideBySide(panels, name="exhibit")


def _parameters(standing: Standing) -> Grid:
    pooled = standing.ruler.pooled
    rows = [("All rows", f"{np.isfinite(standing.values).sum():,}", parameters(pooled))]
    for name, members in sorted(standing.groups.members, key=lambda pair: pair[0])[:_MOST_GROUPS_LISTED]:
        own = standing.ruler.own.get(name)
        text = parameters(replace(pooled, centre=own[0], spread=own[1])) if own else "those of all rows"
        rows.append((name, f"{np.isfinite(standing.values[members]).sum():,}", text))
    title = "Each group's parameters"
    if (count := len(standing.groups.names)) > _MOST_GROUPS_LISTED:
        title += f": the first {_MOST_GROUPS_LISTED} of {count:,}"
    return Grid(title, (standing.group, "Values", "Parameters"), rows, 3, name="parameters")
