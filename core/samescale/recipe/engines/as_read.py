"""Take a large file's columns as our reader takes a small one's, judging by the sample."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from samescale.notes import Note, quoted
from samescale.preparing.columns import as_numbers
from samescale.reading.columns.frame import is_ticked, ticked_note
from samescale.reading.columns.numbers import plain_numbers
from samescale.reading.columns.parsing import Parsed
from samescale.reading.columns.roles import names_identifier
from samescale.reading.columns.stand_ins import StandIns
from samescale.reading.table import ColumnRule
from samescale.recipe.engines.inputs import without_numbers
from samescale.recipe.engines.sampling import Sampled, from_the_sample
from samescale.recipe.engines.values import NUMERIC, literal, number
from samescale.recipe.parts import Contents

_GLANCE = 1_000


def as_read(sample: Sampled) -> tuple[Sampled, dict[str, ColumnRule], list[Note]]:
    """Without codes for a gap, and with 0 in the gaps of a column of 1 or nothing. Also the rules that say so."""
    table = sample.table
    numeric = [name for name in sample.rows.columns if table[name].kind in NUMERIC]
    stand_ins = StandIns(
        {name: Parsed(as_numbers(sample.rows[name]), ColumnRule("number")) for name in numeric}, None, {}
    )
    columns = {name: stand_ins.removed_from(name) for name in numeric}
    ticked = [name for name, column in columns.items() if is_ticked(column.values)]
    remarks = [*(note for column in columns.values() for note in column.notes), *stand_ins.notes()]
    notes = [*map(ticked_note, ticked), *(remarks if sample.whole else map(from_the_sample, remarks))]
    texts = (name for name in sample.rows.columns if table[name].kind == "text" and not names_identifier(name))
    if worded := [name for name in texts if _is_mostly_numbers(sample.rows[name])]:
        message = f"These hold numbers as text, in one file or more, and so cannot be scaled: {quoted(*worded)}."
        notes.append(Note("left-as-text", message, "Store them as numbers in every file.", "warning"))
    table = table.with_columns({name: (number(table[name]).fill_null(literal(0)), "float") for name in ticked})
    rows = sample.rows.fillna(dict.fromkeys(ticked, 0))
    for name in (name for name in numeric if stand_ins.codes[name]):
        rows[name] = columns[name].values
    rules = {name: replace(column.rule, blank_is_zero=name in ticked) for name, column in columns.items()}
    return replace(sample, table=without_numbers(table, stand_ins.codes), rows=rows), rules, notes


def _is_mostly_numbers(texts: pd.Series) -> bool:
    """A leading zero marks a code."""
    texts = texts.dropna().iloc[:_GLANCE]
    return np.isfinite(plain_numbers(texts)).sum() > len(texts) / 2 and not texts.str.match(r"0\d").any()


def with_rules_as_read(contents: Contents, rules: Mapping[str, ColumnRule]) -> Contents:
    inputs = dict(contents.inputs)
    for name in inputs.keys() & rules.keys():
        own = rules[name]
        inputs[name] = replace(inputs[name], blank_is_zero=own.blank_is_zero, missing_values=own.missing_values)
    return replace(contents, inputs=inputs)
