"""Every target gives the known right number, or stops and names the column. There is no third outcome."""

import io
import subprocess

import duckdb
import numpy as np
import pandas as pd
import pytest

from samescale.notes import InputError
from samescale.recipe.exports import excel
from tests.recipe.differential import months, targets
from tests.recipe.differential.cases import case
from tests.recipe.sheets import pasted, recalculated
from tests.servers import psql_session, spark_session

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SEEDS = range(18)
STOPS = (InputError, targets.Stopped, duckdb.Error, SystemExit, subprocess.CalledProcessError)
# The least share of the batches without a fault that each must scale, or stopping every time would pass.
# An engine takes no numbers from text, so it refuses most of these files.
ANSWERED = {
    targets.library: 1,
    targets.command: 1,
    targets.command_on_a_workbook: 0.1,
    targets.command_on_parquet: 1,
    targets.large_csv: 0.1,
    targets.large_parquet: 1,
    targets.duckdb_on_the_file: 0,
    targets.duckdb_on_types: 0.6,
    targets.polars_on_the_file: 0,
    targets.polars_on_types: 0.6,
    targets.sql_on_the_file: 0.2,
    targets.sql_on_text: 1,
    targets.sql_on_types: 0.5,
    targets.script: 1,
}


def assert_right(found, own):
    found = found.rename(columns=str.strip).replace("", np.nan).dropna(subset=own.key)
    found = found.astype({own.key: float if own.key == "Till" else str}).set_index(own.key).sort_index()
    assert found.index.tolist() == own.expected.index.tolist()
    # A 32-bit float has about seven digits, and the means of two tills can lie very close together.
    np.testing.assert_allclose(found[own.expected.columns].astype(float), own.expected, rtol=1e-3, atol=1e-4)


def assert_right_or_stopped(target, least, seeds=SEEDS, stops=STOPS):
    answered = []
    for seed in seeds:
        own = case(seed)
        try:
            assert_right(target(own), own)
        except NotImplementedError:
            continue
        except stops as error:
            said = f"{error} {getattr(error, 'stderr', '')}"
            named = any(name in said for name in own.recipe.contents.inputs)
            assert named or "which sheet" in said, f"seed {seed}: {said}"
            assert own.style.fault or least < 1, f"seed {seed}: {said}"
            answered += [] if own.style.fault else [False]
        except AssertionError as error:
            raise AssertionError(f"seed {seed}, {own.style}: {error}") from error
        else:
            answered.append(True)
    assert np.mean(answered) >= least


@pytest.mark.parametrize("target", ANSWERED)
def test_each_target(target, tmp_path):
    assert_right_or_stopped(lambda own: target(own, tmp_path), ANSWERED[target])


@pytest.mark.slow
@pytest.mark.parametrize("target", ANSWERED)
def test_each_target_on_more_tables(target, tmp_path):
    assert_right_or_stopped(lambda own: target(own, tmp_path), ANSWERED[target], range(100, 118))


@pytest.mark.engines
@pytest.mark.parametrize(("as_text", "least"), [(True, 1), (False, 0.5)])
def test_postgresql(as_text, least):
    kinds = {"Till": "numeric(9, 2)", "Paid": "boolean", "Day": "date", "Sent": "timestamp", "Level": "real"}
    kinds |= dict.fromkeys(["Amount", "Length", "Share", "Visits", "Boxed"], "numeric")

    def target(own):
        names, *rows = months.cells(own.rows, own.style)
        table = pd.DataFrame(rows, columns=names).rename(columns=str.strip) if as_text else targets.typed(own)
        columns = ", ".join(f'"{name}" {"text" if as_text else kinds.get(name, "text")}' for name in table)
        load = f"CREATE TEMP TABLE my_table ({columns}); COPY my_table FROM STDIN CSV HEADER;\n"
        query = targets.query(own, "postgres", '"my_table"')
        return pd.read_csv(io.StringIO(psql(f"{load}{table.to_csv(index=False)}\\.\n{query}")))

    with psql_session() as psql:
        assert_right_or_stopped(target, least)


@pytest.mark.engines
def test_spark(tmp_path):
    from pyspark.errors import PySparkException

    def loaded(own, infer):
        (tmp_path / "in.csv").write_bytes(own.csv)
        rows = spark.read.csv(str(tmp_path / "in.csv"), sep=own.style.separator, header=True, inferSchema=infer)
        return rows.toDF(*map(str.strip, rows.columns))

    def by_sql(own, infer):
        loaded(own, infer).createOrReplaceTempView("my_table")
        return spark.sql(targets.query(own, "spark")).toArrow().to_pandas()

    def by_the_library(own):
        targets.typed(own).to_parquet(tmp_path / "in.parquet")
        return own.recipe.apply(spark.read.parquet(str(tmp_path / "in.parquet"))).toArrow().to_pandas()

    with spark_session(tmp_path) as spark:
        stops = (*STOPS, PySparkException)
        assert_right_or_stopped(lambda own: by_sql(own, infer=False), 1, range(9), stops)
        assert_right_or_stopped(lambda own: by_sql(own, infer=True), 0.1, range(9), stops)
        assert_right_or_stopped(by_the_library, 0.5, range(9), stops)


@pytest.mark.engines
def test_the_workbook(tmp_path):
    """With the cells pasted as text. It stops by showing an error in the column's own cells."""
    cases = {str(seed): case(seed) for seed in SEEDS if not case(seed).recipe.contents.rolls_up}
    books = {
        name: pasted(excel.workbook(own.recipe.contents), months.cells(own.rows, own.style))
        for name, own in cases.items()
    }
    whole = []
    for name, found in recalculated(tmp_path, books, errors=True).items():
        own = cases[name]
        found = found.dropna(subset=own.key).set_index(own.key)[own.expected.columns]
        stopped = found == "#VALUE!"
        assert found.index.tolist() == own.expected.index.tolist()
        np.testing.assert_allclose(
            found.mask(stopped).astype(float), own.expected.mask(stopped), 1e-9, 1e-9, err_msg=name
        )
        whole.append(not stopped.any(axis=None))
    assert np.mean(whole) >= 0.3
