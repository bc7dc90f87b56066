"""Convert a scaled table back to original units, in an engine."""

import narwhals as nw

from samescale.preparing.marks import BETWEEN, FILLED, as_marked
from samescale.recipe.engines.inputs import require_none
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.values import Kind, literal
from samescale.recipe.engines.writer import EngineWriter
from samescale.recipe.exports.formulas import require_expressible
from samescale.recipe.exports.step_formulas import group_parameters
from samescale.recipe.parts import Contents, StoredColumn
from samescale.scaling.ruler import ColumnRuler


def invert_at_source(contents: Contents, table: LazyTable) -> LazyTable:
    """Gaps that were marked as filled come back as gaps."""
    require_expressible(contents, table.engine.name)
    groups = contents.groups
    grouped = [c.name for c in contents.columns if groups and groups.outputs.get(c.name) == (c.name,)]
    headings = table.headings_of([*(c.name for c in contents.columns), *([groups.group] if groups and grouped else [])])
    table = table.renamed({heading: name for name, heading in headings.items()})
    out = EngineWriter(table)
    group = out.words(groups.group, lower=False) if groups and grouped else ""
    originals = {}
    without_original = {}
    for column in contents.columns:
        ruler = column.ruler
        ruler.require_invertible()
        scaled = f"{out.hold(_unmarked(table, column.name, out))} / {ruler.treatment.weight!r}"
        x = _unplaced(ruler, scaled, repr(ruler.centre), repr(ruler.spread))
        if ruler.shape_step:
            low, high = map(literal, ruler.invertible_range)
            without_original[column.name] = (out.expression(x) <= low) | (out.expression(x) >= high)
            x = ruler.shape_step.inverse_expression(out, x, column.name)
        x = _unlogged(ruler, x, out)
        if groups and column.name in grouped:
            own = groups.rulers[column.name]
            x = _unlogged(own.pooled, _unplaced(own.pooled, x, *group_parameters(column.name, own, group, out)), out)
        originals[column.name] = _with_levels(column, out.expression(x))
    table = out.table()
    rulers = {column.name: column.ruler for column in contents.columns}
    require_none(table, without_original, lambda name, count: rulers[name].no_originals(count))
    return table.with_columns(originals).renamed(headings)


def _unmarked(table: LazyTable, name: str, out: EngineWriter) -> nw.Expr:
    x = out.expression(out.measure(name))
    for marks in (own for own in table.fields if own.startswith(FILLED)):
        padded = nw.concat_str(nw.lit(BETWEEN), table.words(marks), nw.lit(BETWEEN))
        guarded = (
            padded.str.contains(f"{BETWEEN}{start}{as_marked(name)}{BETWEEN}", literal=True) for start in ("", "'")
        )
        x = nw.when(~nw.any_horizontal(*guarded, ignore_nulls=True)).then(x)
    return x


def _unplaced(ruler: ColumnRuler, scaled: str, centre: str, spread: str) -> str:
    low, high = ruler.treatment.ends
    return f"(({scaled} - {low!r}) / {high - low!r} * {spread} + {centre})"


def _unlogged(ruler: ColumnRuler, x: str, out: EngineWriter) -> str:
    log = ruler.treatment.log
    return f"({out.call('EXP', x)} + {log.floor!r})" if log else x


def _with_levels(column: StoredColumn, x: nw.Expr) -> tuple[nw.Expr, Kind]:
    if column.levels in ((), ("0", "1")):
        return x, "float"
    off, on = map(nw.lit, column.levels)
    return nw.when(x > 0.5).then(on).otherwise(nw.when(x <= 0.5).then(off)), "text"
