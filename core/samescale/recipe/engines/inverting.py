"""Convert a scaled table back to original units, in an engine."""

import narwhals as nw

from samescale.expression.tree import BETWEEN, Given
from samescale.preparing.marks import FILLED, as_marked
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.translating import Translator
from samescale.recipe.engines.values import Kind, number
from samescale.recipe.formulas import require_expressible, restored_formulas
from samescale.recipe.inverting import as_scaled, stale_marks
from samescale.recipe.parts import Contents, StoredColumn


def invert_at_source(contents: Contents, table: LazyTable) -> LazyTable:
    """Gaps that were marked as filled come back as gaps."""
    require_expressible(contents, table.engine.name)
    headings = table.headings_of(as_scaled(contents).inputs)
    table = table.renamed({heading: name for name, heading in headings.items()})
    translate = Translator(table)
    formulas = restored_formulas(contents, {c.name: Given(_unmarked(table, c.name)) for c in contents.columns})
    originals = {c.name: _with_levels(c, translate(formulas[c.name])) for c in contents.columns}
    translate.require_no_faults()
    stale = stale_marks(contents, table.fields)
    kept = [name for name in table.fields if name not in stale]
    return translate.table().with_columns(originals).only(kept).renamed(headings)


def _unmarked(table: LazyTable, name: str) -> nw.Expr:
    x = number(table[name])
    for marks in (own for own in table.fields if own.startswith(FILLED)):
        padded = nw.concat_str(nw.lit(BETWEEN), table.words(marks), nw.lit(BETWEEN))
        guarded = (
            padded.str.contains(f"{BETWEEN}{start}{as_marked(name)}{BETWEEN}", literal=True) for start in ("", "'")
        )
        x = nw.when(~nw.any_horizontal(*guarded, ignore_nulls=True)).then(x)
    return x


def _with_levels(column: StoredColumn, x: nw.Expr) -> tuple[nw.Expr, Kind]:
    if column.levels in ((), ("0", "1")):
        return x, "float"
    off, on = map(nw.lit, column.levels)
    return nw.when(x > 0.5).then(on).otherwise(nw.when(x <= 0.5).then(off)), "text"
