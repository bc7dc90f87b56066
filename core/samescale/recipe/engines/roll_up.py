"""A roll-up in an engine."""

from dataclasses import replace

import narwhals as nw

from samescale.preparing.steps.calculate import require_free
from samescale.preparing.steps.roll_up import COUNTS, IN_ORDER, RollUp, takes_numbers
from samescale.recipe.engines import values
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.values import DATED, Field, Kind


def rolled_up(table: LazyTable, step: RollUp) -> LazyTable:
    require_free([*step.keys, *step.columns], ())
    table = table.with_columns({name: (_tidy(table, name), table[name].kind) for name in step.inputs})
    keys = [table[name].alias for name in step.keys]
    table = table.filter(nw.all_horizontal(*(~nw.col(key).is_null() for key in keys), ignore_nulls=True))
    sources = {}
    for name, (source, summary) in step.columns.items():
        table, formula, kind = _summed_up(table, step, table[source], summary)
        table, (alias,) = table.with_spare([formula])
        sources[name] = Field(name, alias, kind)
    results: dict[str, nw.Expr] = {}
    finished: dict[str, nw.Expr] = {}
    for name, field in sources.items():
        summary = step.columns[name][1]
        x = field.column
        if summary == "sum":  # which Narwhals makes 0 for no values
            results |= {field.alias: x.sum(), f"n{field.alias}": x.count()}
            finished[field.alias] = nw.when(nw.col(f"n{field.alias}") > 0).then(x)
        elif summary in COUNTS:
            results[field.alias] = x.count()
        elif summary == "median":
            results[field.alias] = x.quantile(0.5, "linear")
        else:
            results[field.alias] = getattr(x, "max" if summary in IN_ORDER else summary)()
            finished[field.alias] = x.cast(nw.Boolean) if field.kind == "boolean" else x
    frame = table.frame.group_by(keys).agg(**results)
    frame = (frame.with_columns(**finished) if finished else frame).sort(keys)
    return replace(table, frame=frame, fields={**{name: table[name] for name in step.keys}, **sources})


def _tidy(table: LazyTable, name: str) -> nw.Expr:
    """Null for blank text and for NaN."""
    if table[name].kind != "text":
        return values.plain(table[name])
    return nw.when(table.words(name) != "").then(table.words(name))


def _summed_up(table: LazyTable, step: RollUp, source: Field, summary: str) -> tuple[LazyTable, nw.Expr, Kind]:
    """The values to aggregate, and the kind of their summary."""
    x = source.column
    keys = [table[name].alias for name in step.keys]
    if summary == "distinct":  # the first of each value is counted, as Narwhals' own count fails in PostgreSQL
        same = list(dict.fromkeys([*keys, source.alias]))
        table, (place,) = table.with_spare([x.cum_count().over(same, order_by=source.alias)])
        x = nw.when(nw.col(place) == 1).then(x)
    if summary in COUNTS:
        return table, x, "whole"
    if takes_numbers(summary, dated=source.kind in DATED):
        return table, values.number(source, infinite=True), "float"
    if summary not in IN_ORDER:
        return table, x, source.kind
    order = table[step.order_for(table.engine.name, source.name, summary)].column
    last = summary == "last"
    # Gaps go to the far end, and ties go by the value itself.
    gaps = [~own.is_null() if last else own.is_null() for own in (x, order)]
    table, by = table.with_spare([*gaps, order, x.cast(nw.Int32) if source.kind == "boolean" else x])
    table, (place,) = table.with_spare([nw.col(by[0]).cum_count(reverse=last).over(keys, order_by=by)])
    return table, nw.when(nw.col(place) == 1).then(nw.col(by[-1])), source.kind
