"""Read a column of text as numbers because the user says that it is a quantity, however many words it has."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from samescale.notes import Note, counted, quoted, shortened
from samescale.reading.cells import texts_of
from samescale.reading.columns.numbers import Numbers, read_any_numbers
from samescale.reading.columns.parsing import for_column
from samescale.reading.table import ColumnRule, Decimal, Table
from samescale.reading.typed import as_typed


def with_quantities(
    table: Table, names: Sequence[str], decimal: Decimal | Mapping[str, Decimal] | None = None
) -> Table:
    """The table with those of these columns that are text turned into numbers, and a note on what was lost.

    Their rule keeps the kind "text", which tells a recipe to expect words among the numbers.
    """
    texts = [name for name in names if table.reading.columns[name].kind == "text"]
    if not texts:
        return table
    frame = table.frame.copy(deep=False)
    rules = dict(table.reading.columns)
    notes = [note for note in table.notes if note.column not in texts]
    for name in texts:
        assumed: Decimal = for_column(decimal, name) or table.reading.decimal
        numbers = read_any_numbers(texts_of(frame[name]), assumed)
        notes += quantity_notes(name, frame[name], numbers, assumed)
        frame[name] = np.where(np.isinf(numbers.values), np.nan, numbers.values)
        rules[name] = ColumnRule("text", numbers.decimal or assumed, unit=numbers.unit, forms=numbers.forms)
    units = {name: rules[name].unit for name in texts if rules[name].unit}
    reading = replace(table.reading, columns=rules)
    return replace(table, frame=frame, units={**table.units, **units}, notes=tuple(notes), reading=reading)


def quantity_notes(name: str, cells: pd.Series, numbers: Numbers, assumed: Decimal) -> list[Note]:
    notes = []
    if numbers.unreadable.size:
        example = shortened(str(cells.iloc[numbers.unreadable[0]]), 30)
        message = (
            f"As a quantity, {quoted(name)} has {counted(len(numbers.unreadable), 'cell')} that could not be read as "
            f"a number like the rest, such as {quoted(example)}, treated as missing."
        )
        notes.append(Note("unreadable-cells", message, severity="warning", column=name))
    if numbers.example:
        value = read_any_numbers(pa.array([numbers.example]), assumed).values[0]
        message = f"In {quoted(name)}, {quoted(numbers.example)} was read as {as_typed(value)}."
        notes.append(Note("ambiguous-number", message, "If that is wrong, choose the decimal mark.", column=name))
    return notes
