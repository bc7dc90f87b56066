"""A recipe's columns in an engine, and the refusal of values that it cannot take."""

import math
from collections.abc import Callable, Mapping, Sequence

import narwhals as nw

from samescale.notes import InputError, quoted
from samescale.reading.columns.missing import infinite_note
from samescale.recipe.batch import bad_values
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.values import NUMERIC, how_many, literal, number
from samescale.recipe.engines.writer import EngineWriter
from samescale.recipe.exports.column_formulas import as_recorded
from samescale.recipe.parts import Contents, StoredColumn


def recorded_columns(columns: Sequence[StoredColumn], table: LazyTable) -> tuple[LazyTable, dict[str, nw.Expr]]:
    """Each as a number, with its gaps."""
    out = EngineWriter(table)
    formulas = {column.name: out.keep("recorded", column.name, as_recorded(column, out)) for column in columns}
    table = out.table()
    require_known_words(columns, table, out.unknown_words)
    return table, {name: out.expression(formula) for name, formula in formulas.items()}


def without_numbers(table: LazyTable, codes: Mapping[str, Sequence[float]]) -> LazyTable:
    """With a gap for each of a column's `codes`, which mean missing."""
    columns = {}
    for field in (table[name] for name, own in codes.items() if own and table[name].kind in NUMERIC):
        real = nw.all_horizontal(*(field.column != literal(code) for code in codes[field.name]), ignore_nulls=True)
        columns[field.name] = nw.when(real).then(field.column), field.kind
    return table.with_columns(columns)


def require_finite(contents: Contents, table: LazyTable) -> None:
    """For a batch that must be read whole."""
    fields = [table[heading] for heading in table.headings_of(list(contents.input_rules)).values()]
    infinite = {
        own.name: number(own, infinite=True).abs() == literal(math.inf) for own in fields if own.kind == "float"
    }

    def refusal(name: str, count: int) -> InputError:
        return InputError.of("not-read-whole", infinite_note(name, count).message, "Correct it, or leave out --strict.")

    require_none(table, infinite, refusal)


def require_known_words(columns: Sequence[StoredColumn], table: LazyTable, unknown: Mapping[str, nw.Expr]) -> None:
    """It takes a pass, but a word that is neither of a flag's would otherwise pass for a gap."""
    levels = {column.name: column.levels for column in columns}

    def refusal(name: str, count: int) -> InputError:
        example = table.collected(table.frame.select(word=unknown[name]).drop_nulls().head(1))["word"][0]
        return bad_values(name, count, f"{quoted(levels[name][0])} or {quoted(levels[name][1])}", example)

    require_none(table, {name: ~text.is_null() for name, text in unknown.items()}, refusal)


def require_none(table: LazyTable, faults: Mapping[str, nw.Expr], refusal: Callable[[str, int], InputError]) -> None:
    """`faults` has a test of each column's rows."""
    for name, count in table.aggregate({name: how_many(fault) for name, fault in faults.items()}).items():
        if count:
            raise refusal(name, int(count))
