"""What a recipe gives away of the rows that it was fitted on."""

from collections.abc import Mapping

from samescale.display.brief import FEWEST_TO_SHOW
from samescale.notes import Note, counted, listed, quoted
from samescale.recipe.parts import Contents
from samescale.scaling.groups import FEWEST_IN_A_GROUP
from samescale.scaling.shape_steps import Ranks

_FEWEST_ROWS = 30


def disclosures(contents: Contents, smallest: Mapping[str, int], *, names_rows: bool) -> list[Note]:
    """`smallest` has the rows of the smallest of each kind of group that it stores figures for."""
    reasons = []
    if contents.origin.count < _FEWEST_ROWS:
        reasons.append(f"the quantiles of only {counted(contents.origin.count, 'row')} are those rows' own values")
    elif ranked := [own.name for own in contents.columns if isinstance(own.ruler.shape_step, Ranks)]:
        reasons.append(f"a quantile method stores the values of {quoted(*ranked)} nearly one by one")
    reasons += [
        f"a {group} has only {counted(rows, 'row')}" for group, rows in smallest.items() if rows < FEWEST_TO_SHOW
    ]
    if names_rows:
        reasons.append("a step names rows by their identifier")
    if reasons:
        message = f"This recipe gives away part of your rows: {listed(reasons)}."
        return [Note("holds-rows", message, "Share it and its exports only as you would the table.", "warning")]
    message = "It holds no rows, but each column's minimum, maximum and quantiles can be values from your table."
    if contents.steps:
        message += " Its steps name the values that they test."
    if contents.groups:
        message += f" It names each group, and stores nothing of one with under {FEWEST_IN_A_GROUP} rows."
    if contents.level_counts:
        message += f" It counts the rows of the commoner levels of {quoted(*contents.level_counts)}."
    return [Note("no-rows-held", message)]
