"""The little that Narwhals leaves to each engine. None of them is imported here: a table brings its own."""

import string
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import narwhals as nw
from narwhals import dependencies

from samescale.notes import InputError
from samescale.recipe.levels import PADDING


@dataclass(frozen=True)
class Engine:
    """`select` gives a table's columns under new names, without reading a dot or a pattern into the old ones.

    `padding` is what text is trimmed of, or None where the engine takes no list. One query gives `most_results`.
    A time with a zone is shown in the `zone` of its column, or of the session, or has lost its clock time.
    """

    name: str
    owns: Callable[[Any], bool]
    select: Callable[[Any, Mapping[str, str]], Any]
    has_exact_quantiles: Callable[[Any], bool] = lambda table: True
    padding: str | None = string.whitespace + "".join(map(chr, PADDING))
    most_results: int = 100_000
    zone: Literal["column", "session", "lost"] = "lost"
    as_time: Callable[[nw.Expr], nw.Expr] = lambda text: text.cast(nw.Datetime)


def sql_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def sql_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _select_in_duckdb(table: Any, names: Mapping[str, str]) -> Any:
    return table.project(", ".join(f"{sql_name(old)} AS {sql_name(new)}" for old, new in names.items()))


def _select_in_polars(table: Any, names: Mapping[str, str]) -> Any:
    import polars

    places = {name: place for place, name in enumerate(table.collect_schema().names())}
    return table.select(polars.nth(places[old]).alias(new) for old, new in names.items())


def _time_in_polars(text: nw.Expr) -> nw.Expr:
    return text.str.to_datetime("%Y-%m-%dT%H:%M:%S%.f")


def _select_in_spark(table: Any, names: Mapping[str, str]) -> Any:
    places = {name: f"c{place}" for place, name in enumerate(table.columns)}
    return table.toDF(*places.values()).select(*(places[old] for old in names)).toDF(*names.values())


def _select_in_ibis(table: Any, names: Mapping[str, str]) -> Any:
    return table.select([table[old].name(new) for old, new in names.items()])


def _ibis_has_quantiles(table: Any) -> bool:
    from ibis.expr.operations import Quantile

    return bool(table.get_backend().has_operation(Quantile))


def _is_spark(table: Any) -> bool:
    return dependencies.is_pyspark_dataframe(table) or dependencies.is_pyspark_connect_dataframe(table)


_ENGINES = (
    Engine("DuckDB", dependencies.is_duckdb_relation, _select_in_duckdb),
    Engine("Polars", dependencies.is_polars_lazyframe, _select_in_polars, zone="column", as_time=_time_in_polars),
    Engine("Spark", _is_spark, _select_in_spark, zone="session"),
    # A select list in PostgreSQL holds 1,664 entries.
    Engine("Ibis", dependencies.is_ibis_table, _select_in_ibis, _ibis_has_quantiles, None, 1_600),
)


def engine_of(table: object) -> Engine:
    for engine in _ENGINES:
        if engine.owns(table):
            return engine
    message = (
        "Expected a pandas DataFrame, a DuckDB relation, a Polars LazyFrame, a Spark DataFrame or an Ibis table, "
        f"not {type(table).__name__}."
    )
    remedy = "Pass its .lazy()." if dependencies.is_polars_dataframe(table) else ""
    raise InputError.of("not-a-frame", message, remedy)
