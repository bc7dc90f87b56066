"""A bounded, seeded sample that is the same in every engine, however the rows are stored or ordered.

The engines' own samplers differ, so each row draws a number from its values by arithmetic that they all round alike.
"""

import math
import operator
from dataclasses import dataclass, replace

import narwhals as nw
import numpy as np
import pandas as pd

from samescale.expression.tree import by_halves
from samescale.notes import Note
from samescale.preparing.rows.row_order import order_by_contents
from samescale.recipe.engines import values
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.values import DATED, NUMERIC, literal

MOST_ROWS = 100_000
_MOST_CELLS = 5_000_000
_MOST_MIXED = 8
_BUCKETS = 256
_BUCKET_OFFSET = 7_919  # a prime, so that the buckets start their counts at different rows
_LEAST_DISTINCT = 0.9
# Together these bring forward nearly all of a float's 52 bits.
_SHIFTS = (2.0**24, 2.0**20)
_MOST_RARE_ROWS = 100
_MOST_SEARCHES = 3
# Names for work in progress, with a character that no heading has.
_KEY, _DRAW = "\0key", "\0draw"


@dataclass(frozen=True, eq=False)
class Sampled:
    """`rows` are drawn from the `count` that `table` has."""

    table: LazyTable
    count: int
    rows: pd.DataFrame
    whole: bool = False


def sampled(table: LazyTable, seed: int = 0) -> Sampled:
    """A table that is small enough comes back whole."""
    count = table.count()
    most = min(MOST_ROWS, _MOST_CELLS // len(table.fields))
    if count <= most:
        return Sampled(table, count, _in_order(table.rows(most)), whole=True)
    keyed = table.with_columns({_KEY: (_key(table, seed), "float")})
    keyed = keyed.with_columns({_DRAW: (_scrambled(keyed[_KEY].column), "float")})
    # A few more than are needed, so that chance seldom leaves too few.
    expected = most + 5 * math.sqrt(most)
    drawn = keyed.filter(keyed[_DRAW].column < literal(expected / count))
    # Sorted, as DuckDB finds the first rows of an unsorted table on one core.
    rows = replace(drawn, frame=drawn.frame.sort(keyed[_DRAW].alias)).rows(2 * most)
    # Rows with the same key come all or none, so where many are alike they are counted off instead.
    if not most <= len(rows) < 2 * most or rows[_KEY].nunique() < _LEAST_DISTINCT * len(rows):
        rows = _counted_off(keyed, math.ceil(count / most), seed).rows(2 * most)
    rows = _in_order(rows).sort_values(_DRAW, kind="stable").head(most).drop(columns=[_KEY, _DRAW])
    return Sampled(table, count, _in_order(rows))


def from_the_sample(note: Note) -> Note:
    """So that its counts are not taken for the whole table's."""
    return replace(note, message=f"In the sample: {note.message}")


def _fraction(x: nw.Expr) -> nw.Expr:
    return x - x.floor()


def _key(table: LazyTable, seed: int) -> nw.Expr:
    """The same for rows that agree in their first numbers and dates, and otherwise seldom."""
    fields = table.fields.values()
    numbers = [own.column.cast(nw.Float64) for own in fields if own.kind in NUMERIC]
    numbers += [values.day(own) for own in fields if own.kind in DATED]
    start, *factors = np.random.default_rng(seed).uniform(0.5, 1.5, _MOST_MIXED + 1)
    # The limit keeps a floor within the integers that some engines give it as, and also catches gaps and NaN.
    bounded = (nw.when(x.abs() < literal(1e15)).then(x).otherwise(literal(0)) for x in numbers)
    parts = [_fraction(x * literal(factor)) for x, factor in zip(bounded, factors, strict=False)]
    return by_halves(operator.add, [literal(start), *parts])


def _scrambled(key: nw.Expr) -> nw.Expr:
    """Even between 0 and 1. Each squaring moves the late digits up to the front."""
    for size in _SHIFTS:
        key = _fraction(key * key * literal(size) + key * literal(size))
    return key


def _counted_off(keyed: LazyTable, step: int, seed: int) -> LazyTable:
    """Every `step`th row in the order of their values. That is a sort, which buckets let an engine share out."""
    order = [keyed[_DRAW].alias]
    order += [own.alias for name, own in keyed.fields.items() if own.kind != "other" and name != _DRAW]
    keyed, (bucket,) = keyed.with_spare([(keyed[_DRAW].column * _BUCKETS).floor().cast(nw.Int64)])
    keyed, (place,) = keyed.with_spare([keyed[_DRAW].column.cum_count().over(bucket, order_by=order)])
    return keyed.filter((nw.col(place).cast(nw.Int64) + nw.col(bucket) * _BUCKET_OFFSET + seed % step) % step == 0)


def _in_order(rows: pd.DataFrame) -> pd.DataFrame:
    """By their contents, as engines give rows in any order."""
    return rows.iloc[order_by_contents(rows, rows.columns)].reset_index(drop=True)


def with_rare_values(sample: Sampled) -> Sampled:
    """A column that seems empty, constant or a flag may not be, so a few rows that show otherwise are added."""
    table = sample.table
    rows = sample.rows
    for _ in range(0 if sample.whole else _MOST_SEARCHES):
        seen = {name: rows[name].dropna().unique() for name in rows.columns if table[name].kind not in DATED}
        others = [
            _is_other_than(values.plain(table[name]), own.tolist()) for name, own in seen.items() if len(own) <= 2
        ]
        rare = table.filter(nw.any_horizontal(*others, ignore_nulls=True)) if others else None
        if rare is None or not rare.count():  # a count reads only those columns
            break
        found = rare.rows(_MOST_RARE_ROWS)
        rows = _in_order(pd.concat([rows, found])).infer_objects()
        if len(found) < _MOST_RARE_ROWS:
            break
    return replace(sample, rows=rows)


def _is_other_than(x: nw.Expr, known: list[object]) -> nw.Expr:
    return nw.all_horizontal(~x.is_null(), *(x != value for value in known), ignore_nulls=True)
