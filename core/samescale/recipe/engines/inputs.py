"""A recipe's columns in an engine, and the refusal of values that it cannot take."""

import math
from collections.abc import Mapping, Sequence

import narwhals as nw

from samescale.notes import InputError
from samescale.reading.columns.missing import infinite_note
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.translating import Translator
from samescale.recipe.engines.values import NUMERIC, how_many, literal, number
from samescale.recipe.formulas import as_stored, formulas_of
from samescale.recipe.losses import NOT_WHOLE, REGARDLESS
from samescale.recipe.parts import Contents


def recorded_columns(contents: Contents, table: LazyTable) -> tuple[LazyTable, dict[str, nw.Expr]]:
    """Each scaled column as a number, with its gaps."""
    translate = Translator(table)
    columns = {name: translate(formula) for name, formula in formulas_of(contents).recorded.items()}
    translate.require_no_faults()
    return translate.table(), columns


def without_numbers(table: LazyTable, codes: Mapping[str, Sequence[float]]) -> LazyTable:
    """With a gap for each of a column's `codes`, which mean missing."""
    columns = {}
    for field in (table[name] for name, own in codes.items() if own and table[name].kind in NUMERIC):
        real = nw.all_horizontal(
            *(field.column != literal(code) for code in as_stored(codes[field.name])), ignore_nulls=True
        )
        columns[field.name] = nw.when(real).then(field.column), field.kind
    return table.with_columns(columns)


def require_finite(contents: Contents, table: LazyTable) -> None:
    """For a batch that must be read whole."""
    fields = [table[heading] for heading in table.headings_of(list(contents.inputs)).values()]
    infinite = {
        own.name: number(own, infinite=True).abs() == literal(math.inf) for own in fields if own.kind == "float"
    }
    for name, count in table.aggregate({name: how_many(rows) for name, rows in infinite.items()}).items():
        if count > 0:
            message = infinite_note(name, int(count)).message
            raise InputError.of(NOT_WHOLE, message, f"Correct the file, {REGARDLESS}")
