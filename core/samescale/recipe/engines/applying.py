"""Apply a recipe in an engine. The result is a query, which has not been run."""

from collections.abc import Iterable, Mapping

import narwhals as nw

from samescale.notes import Note
from samescale.preparing.marks import BETWEEN, FILLED, as_marked
from samescale.recipe.applying import OUTSIDE, SEGMENT, added_headings, filled_note, outside_note, undefined_note
from samescale.recipe.engines.inputs import recorded_columns, require_known_words
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.steps import replay
from samescale.recipe.engines.values import Kind, beyond, how_many, literal
from samescale.recipe.engines.writer import EngineWriter
from samescale.recipe.exports.column_formulas import as_recorded
from samescale.recipe.exports.formulas import require_expressible, write_outputs
from samescale.recipe.parts import Contents, StoredColumn


def apply_at_source(contents: Contents, table: LazyTable, *, mark: bool = False) -> tuple[LazyTable, list[Note]]:
    require_expressible(contents, table.engine.name)
    table, headings, notes = replay(contents, table)
    out = EngineWriter(table)
    formulas = write_outputs(contents, out)
    scaled: dict[str, tuple[nw.Expr, Kind]] = {
        column.name: (out.expression(formulas.pop(column.name)), "float") for column in contents.columns
    }
    added: dict[str, tuple[nw.Expr, Kind]] = {}
    for heading, formula in zip(added_headings(contents), formulas.values(), strict=True):
        added[heading] = out.expression(formula), "text" if heading == SEGMENT else "float"
    if mark:
        recorded = {column.name: out.expression(as_recorded(column, out)) for column in contents.columns}
        added[OUTSIDE] = _marks({c.name: _is_outside(c, recorded[c.name]) for c in contents.columns}), "text"
        if gaps := {c.name: recorded[c.name].is_null() for c in contents.columns if c.fill is not None}:
            added[FILLED] = _marks(gaps), "text"
    table = out.table()
    require_known_words(contents.columns, table, out.unknown_words)
    table = table.with_columns(scaled).renamed(headings)
    return table.with_columns({_free(heading, table.fields): own for heading, own in added.items()}), notes


def _free(heading: str, taken: Iterable[str]) -> str:
    """Whatever its case, which most engines ignore."""
    folded = {name.casefold() for name in taken}
    while heading.casefold() in folded:
        heading = f"{heading} (new)"
    return heading


def _is_outside(column: StoredColumn, x: nw.Expr) -> nw.Expr:
    low, *_, high = column.reference.five_numbers
    return beyond(x, low, high)


def _marks(applies: Mapping[str, nw.Expr]) -> nw.Expr:
    parts = (
        nw.when(own).then(nw.lit(BETWEEN + as_marked(name))).otherwise(nw.lit("")) for name, own in applies.items()
    )
    return nw.concat_str(*parts).str.slice(len(BETWEEN))


def count_changes(contents: Contents, table: LazyTable) -> list[Note]:
    """What applying the recipe fills, leaves blank or finds outside the training range. It takes a pass."""
    table, columns = recorded_columns(contents.columns, replay(contents, table)[0])
    outside = nw.any_horizontal(*(_is_outside(c, columns[c.name]) for c in contents.columns), ignore_nulls=True)
    asked: dict[object, nw.Expr] = {"outside": how_many(outside)}
    for column in contents.columns:
        x = columns[column.name]
        asked[column.name, "gaps"] = how_many(x.is_null())
        asked[column.name, "undefined"] = how_many(x <= literal(column.ruler.treatment.floor))
    found = {key: int(count) for key, count in table.aggregate(asked).items()}
    notes = []
    for column in contents.columns:
        if (gaps := found[column.name, "gaps"]) and column.fill is not None:
            notes.append(filled_note(column, gaps))
        if undefined := found[column.name, "undefined"]:
            notes.append(undefined_note(column, undefined))
    return [*notes, outside_note(found["outside"])] if found["outside"] else notes
