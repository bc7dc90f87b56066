"""Each way to apply a recipe to next month's rows. A target gives a table, or raises with what it said."""

import contextlib
import io

import duckdb
import pandas as pd
import polars

from samescale.cli import large, main
from samescale.cli.arguments import build_parser
from samescale.recipe.exports.sql import sql_export
from tests.recipe.differential import months
from tests.recipe.scripts import run_script


class Stopped(Exception):
    pass


def _saved(case, folder, name, data):
    case.recipe.save(folder / "recipe.json")
    (folder / name).write_bytes(data)
    return ["apply", str(folder / "recipe.json"), str(folder / name), "-o", str(folder / "out.csv")]


def _command(case, folder, name, data):
    with contextlib.redirect_stderr(io.StringIO()) as said:
        status = main(_saved(case, folder, name, data))
    assert status in (0, 2), said.getvalue()
    if status:
        raise Stopped(said.getvalue())
    return _output(case, folder, as_the_file=name.endswith(".csv"))


def _output(case, folder, as_the_file):
    marks = {"sep": case.style.separator, "decimal": case.style.decimal} if as_the_file else {}
    return pd.read_csv(folder / "out.csv", **marks)


def _file(case, folder):
    (folder / "in.csv").write_bytes(case.csv)
    return str(folder / "in.csv")


def typed(case):
    return months.as_typed(case.rows, case.style)


def query(case, dialect, table="my_table"):
    return sql_export(case.recipe.contents, dialect, table, [case.key]).text


def library(case, folder):
    return case.recipe.apply(case.recipe.read(case.csv).frame)


def command(case, folder):
    return _command(case, folder, "in.csv", case.csv)


def command_on_a_workbook(case, folder):
    return _command(case, folder, "in.xlsx", months.as_workbook(case.rows, case.style))


def command_on_parquet(case, folder):
    return _command(case, folder, "in.parquet", typed(case).to_parquet())


def large_csv(case, folder):
    large.apply(build_parser().parse_args(_saved(case, folder, "in.csv", case.csv)))
    return _output(case, folder, as_the_file=True)


def large_parquet(case, folder):
    large.apply(build_parser().parse_args(_saved(case, folder, "in.parquet", typed(case).to_parquet())))
    return _output(case, folder, as_the_file=False)


def duckdb_on_the_file(case, folder):
    with duckdb.connect() as database:
        return case.recipe.apply(database.read_csv(_file(case, folder), na_values=["", case.style.gap])).df()


def duckdb_on_types(case, folder):
    with duckdb.connect() as database:
        return case.recipe.apply(database.from_df(typed(case))).df()


def polars_on_the_file(case, folder):
    style = case.style
    rows = polars.scan_csv(_file(case, folder), separator=style.separator, null_values=style.gap)
    return case.recipe.apply(rows).collect().to_pandas()


def polars_on_types(case, folder):
    return case.recipe.apply(polars.from_pandas(typed(case)).lazy()).collect().to_pandas()


def _in_duckdb(case, load):
    with duckdb.connect() as database:
        load(database).create("my_table")
        return database.sql(query(case, "duckdb")).df()


def sql_on_the_file(case, folder):
    return _in_duckdb(case, lambda database: database.read_csv(_file(case, folder)))


def sql_on_text(case, folder):
    return _in_duckdb(case, lambda database: database.read_csv(_file(case, folder), all_varchar=True))


def sql_on_types(case, folder):
    decimals = '* REPLACE ("Till"::DECIMAL(9, 2) AS "Till", "Boxed"::BOOLEAN AS "Boxed")'
    return _in_duckdb(case, lambda database: database.from_df(typed(case)).project(decimals))


def script(case, folder):
    """A script reads only what the training file was."""
    if case.recipe.contents.file_rules.separator is None:
        raise NotImplementedError
    return run_script(case.recipe, case.csv, folder)
