"""A recipe's columns in an engine, and the refusal of values that it cannot take."""

import math
from collections.abc import Mapping, Sequence

import narwhals as nw

from samescale.notes import InputError, quoted
from samescale.reading.columns.missing import infinite_note
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.translating import Translator
from samescale.recipe.engines.values import NUMERIC, how_many, literal, no_clock_time, number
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


def require_safely_loaded(contents: Contents, table: LazyTable) -> None:
    """Refuse a column that the engine's own reader may have changed, had it loaded a file like the training file."""
    doubts: dict[tuple[str, str], nw.Expr] = {}
    for name, heading in table.headings_of(list(contents.inputs)).items():
        field, rule = table[heading], contents.inputs[name]
        if field.kind == "float" and rule.decimal == "," and "thousands" in rule.forms:
            doubts[heading, "a point that marks thousands for a decimal point"] = number(field).abs() < literal(1_000)
        if field.kind in ("day", "time") and rule.date_order:
            doubts[heading, "its days for months"] = field.column.dt.day() <= 12
        zone = getattr(table.frame.collect_schema()[field.alias], "time_zone", None) if "zoned" in rule.forms else None
        if zone and (table.engine.zone == "session" or (zone == "UTC" and contents.file_rules.separator)):
            raise no_clock_time(field)
    # One row that could not have been misread clears its column.
    in_every_row = table.aggregate({key: own.cast(nw.Int32).min() for key, own in doubts.items()})
    for (heading, mistake), in_doubt in in_every_row.items():
        if in_doubt == 1:
            message = f"If {quoted(heading)} was loaded from a text file, its loader may have taken {mistake}."
            remedy = "Read the file with Recipe.read, or pass strict=False if the values are right."
            raise InputError.of("loaded-in-doubt", message, remedy, heading)
