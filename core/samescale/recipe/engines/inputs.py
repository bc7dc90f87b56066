"""A recipe's columns in an engine, and the refusal of values that it cannot take."""

from collections.abc import Callable, Mapping, Sequence

import narwhals as nw

from samescale.notes import InputError, quoted
from samescale.recipe.batch import bad_values
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.values import how_many
from samescale.recipe.engines.writer import EngineWriter
from samescale.recipe.exports.formulas import as_recorded
from samescale.recipe.parts import StoredColumn


def recorded_columns(columns: Sequence[StoredColumn], table: LazyTable) -> tuple[LazyTable, dict[str, nw.Expr]]:
    """Each as a number, with its gaps."""
    out = EngineWriter(table)
    formulas = {column.name: out.keep("recorded", column.name, as_recorded(column, out)) for column in columns}
    table = out.table()
    require_known_words(columns, table, out.unknown_words)
    return table, {name: out.expression(formula) for name, formula in formulas.items()}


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
