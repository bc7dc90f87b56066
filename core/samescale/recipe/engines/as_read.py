"""Take a large file's columns as our reader takes a small one's, judging by the sample."""

from dataclasses import replace

import numpy as np
import pandas as pd

from samescale.notes import Note, quoted
from samescale.preparing.columns import as_numbers
from samescale.reading.columns.frame import find_stand_ins, is_ticked, ticked_note
from samescale.reading.columns.numbers import plain_numbers
from samescale.reading.columns.parsing import Parsed
from samescale.reading.columns.roles import names_identifier
from samescale.reading.table import ColumnRule
from samescale.recipe.engines.sampling import Sampled, from_the_sample
from samescale.recipe.engines.values import NUMERIC, literal, number
from samescale.recipe.parts import Contents

_GLANCE = 1_000


def as_read(sample: Sampled) -> tuple[Sampled, list[str], list[Note]]:
    """With 0 in the gaps of each column that has only 1 or nothing. Also those columns' names, and any doubts."""
    table = sample.table
    numbers = {name: as_numbers(sample.rows[name]) for name in sample.rows.columns if table[name].kind in NUMERIC}
    ticked = [name for name, values in numbers.items() if is_ticked(values)]
    doubts = find_stand_ins({name: Parsed(values, ColumnRule("number")) for name, values in numbers.items()})[1]
    notes = [*map(ticked_note, ticked), *(doubts if sample.whole else map(from_the_sample, doubts))]
    texts = (name for name in sample.rows.columns if table[name].kind == "text" and not names_identifier(name))
    if worded := [name for name in texts if _is_mostly_numbers(sample.rows[name])]:
        message = f"These hold numbers as text, in one file or more, and so cannot be scaled: {quoted(*worded)}."
        notes.append(Note("left-as-text", message, "Store them as numbers in every file.", "warning"))
    table = table.with_columns({name: (number(table[name]).fill_null(literal(0)), "float") for name in ticked})
    return replace(sample, table=table, rows=sample.rows.fillna(dict.fromkeys(ticked, 0))), ticked, notes


def _is_mostly_numbers(texts: pd.Series) -> bool:
    """A leading zero marks a code."""
    texts = texts.dropna().iloc[:_GLANCE]
    return np.isfinite(plain_numbers(texts)).sum() > len(texts) / 2 and not texts.str.match(r"0\d").any()


def with_blanks_as_zero(contents: Contents, ticked: list[str]) -> Contents:
    inputs = {name: replace(rule, blank_is_zero=name in ticked) for name, rule in contents.inputs.items()}
    return replace(contents, inputs=inputs)
