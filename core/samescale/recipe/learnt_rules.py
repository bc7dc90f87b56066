"""What a recipe learns of how its training table was read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype

from samescale.preparing.steps.band import Band
from samescale.preparing.steps.calculate import Calculate
from samescale.preparing.steps.keep import Keep
from samescale.preparing.steps.roll_up import ENDS, RollUp
from samescale.preparing.steps.running import Step, columns_needed
from samescale.preparing.steps.spread import Spread
from samescale.preparing.steps.values import days_spanned, groups_of
from samescale.reading.columns.dates import dates_in
from samescale.reading.columns.missing import IN_TEXT
from samescale.reading.columns.numbers import numbers_in, plain_numbers
from samescale.reading.layout.set_aside import ABOVE
from samescale.reading.table import ColumnRule, Reading, Table
from samescale.recipe.formulas import step_inputs
from samescale.recipe.levels import rule_for_levels
from samescale.recipe.losses import HABITS, label_of
from samescale.recipe.parts import Contents, FileRules


def with_rules(contents: Contents, raw: pd.DataFrame, table: Table | None) -> Contents:
    """`raw` is the table before any steps. If it did not come from a file, its values show its rules."""
    inputs = {}
    for name in columns_needed(contents.all_steps, contents.needed):
        rule = table.reading.columns[name] if table else _rule_of(raw, name, contents)
        is_level = name in contents.levels and name not in contents.made_by_steps
        inputs[name] = rule_for_levels(rule, contents.levels[name]) if is_level else rule
    contents = replace(contents, inputs=inputs, steps=tuple(_in_any_case(step, raw) for step in contents.steps))
    step_inputs(contents)  # which refuses now what it would refuse for every batch
    days = {name: days_spanned(raw, name) for name in _dates_rolled_up(contents)[:1]}
    return replace(contents, days_covered=days, file_rules=file_rules(table, [*inputs, *contents.identifiers]))


def _in_any_case(step: Step, raw: pd.DataFrame) -> Step:
    """NORTH next month is North, unless the training rows had both and the step told them apart."""
    if not (isinstance(step, Keep) or (isinstance(step, Calculate) and step.operation == "flag")):
        return step
    condition = step.condition
    if condition.kind != "text" or not condition.values or condition.column not in raw:
        return step
    tested = {word.lower() for word in condition.words}
    others = set(groups_of(raw, condition.column).names).difference(condition.words)
    return step if any(word.lower() in tested for word in others) else replace(step, any_case=True)


def _dates_rolled_up(contents: Contents) -> list[str]:
    step = next((step for step in contents.steps if isinstance(step, RollUp)), None)
    names = [name for name in step.inputs if name not in step.keys] if step else []
    return [name for name in names if name in contents.inputs and contents.inputs[name].kind == "date"]


def _rule_of(frame: pd.DataFrame, name: str, contents: Contents) -> ColumnRule:
    """Text such as 2025-01 stays text unless a step takes it as a date, or it would no longer match as a word."""
    values = frame[name]
    if is_numeric_dtype(values) and not is_bool_dtype(values):
        return ColumnRule("number")
    if is_datetime64_any_dtype(values):
        return ColumnRule("date", forms=("zoned",) if values.dt.tz else ())
    if name in contents.scaled_inputs and name not in contents.levels:
        if np.count_nonzero(~np.isnan(plain_numbers(values))) == values.count():
            return ColumnRule("number")
        numbers = numbers_in(values)
        return ColumnRule("text", numbers.decimal or ".", unit=numbers.unit, forms=numbers.forms)
    found = dates_in(values) if any(takes_as_date(step, name) for step in contents.steps) else None
    if found and not found.unreadable.size and not found.example:
        return ColumnRule("date", date_order=found.order, forms=("zoned",) if found.zoned else ())
    return ColumnRule("text", kept_words=tuple(sorted(IN_TEXT.intersection(groups_of(frame, name).names))))


def takes_as_date(step: Step, name: str) -> bool:
    if isinstance(step, RollUp):
        return name == step.order_by or any((name, end) in step.columns.values() for end in ENDS)
    if isinstance(step, Band | Spread):
        return False
    return name in step.inputs and (step.condition.kind == "date" if isinstance(step, Keep) else step.reads_dates)


def file_rules(table: Table | None, used: Sequence[str] = ()) -> FileRules:
    """How the file was laid out. A mark or a date order counts only if all its columns agree."""
    if table is None:
        return FileRules()
    reading = table.reading
    marks = {rule.decimal for rule in reading.columns.values()} - {None}
    orders = {rule.date_order for rule in reading.columns.values()} - {None}
    return FileRules(
        reading.encoding,
        marks.pop() if len(marks) == 1 else None,
        orders.pop() if len(orders) == 1 else None,
        reading.separator,
        reading.header_row if reading.separator else None,
        {**reading.pointed, **({"stack": True} if reading.stacked else {})},
        *_lines_of_data(reading),
        _twins(list(reading.columns), used),
        {name: written for name, written in reading.headings.items() if name in used},
        reading.sheet if len(reading.sheets) > 1 else None,
        tuple(sorted({*(row.reason for row in reading.set_aside), *(n.code for n in table.notes if n.code in HABITS)})),
        tuple(sorted({label_of(row) for row in reading.set_aside if row.reason == "total"})),
    )


def _lines_of_data(reading: Reading) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The first and the last, and those between that are not data. Nothing for a text file that is one plain table."""
    harmless = ("blank", ABOVE) if reading.header_row else ("blank",)
    aside = [entry.line for entry in reading.set_aside if entry.reason not in harmless]
    if not reading.separator or not (aside or len(reading.tables) > 1 or "last_row" in reading.pointed):
        return (), ()
    first, last = reading.first_row, reading.last_row
    return (first, last), tuple(line for line in aside if first < line < last)


def _twins(names: list[str], used: Sequence[str]) -> dict[str, int]:
    seen: Counter[str] = Counter()
    twins = {}
    for name in names:
        if seen[name.lower()] and name in used:
            twins[name] = seen[name.lower()]
        seen[name.lower()] += 1
    return twins
