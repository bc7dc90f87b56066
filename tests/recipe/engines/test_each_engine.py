"""What holds for one engine alone."""

import os
import re
import sqlite3
import subprocess
import sys
from functools import partial

import duckdb
import numpy as np
import pandas as pd
import polars
import pytest

import samescale as ss
from samescale.recipe.engines.adapters import engine_of
from samescale.recipe.engines.lazy_table import failures_explained
from tests.servers import postgresql, postgresql_tool
from tests.support import ROOT, sample


def test_no_optional_engine_is_imported():
    work = "import duckdb, samescale as ss; rows = duckdb.sql('FROM range(9)'); ss.Recipe.fit(rows).apply(rows).df()"
    blocked = "import sys; sys.modules.update(polars=None, pyspark=None, ibis=None)"
    assert subprocess.run([sys.executable, "-c", f"{blocked}; {work}"], check=False).returncode == 0


@pytest.mark.parametrize("table", [[1, 2], polars.DataFrame({"x": [1, 2]})])
def test_anything_else_is_refused(table):
    with pytest.raises(ss.InputError) as refusal:
        ss.Recipe.fit(table)
    assert refusal.value.note.code == "not-a-frame"


@pytest.mark.engines
@pytest.mark.parametrize("engine", ["pyspark", "ibis"])
def test_the_documented_example_runs(engine):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/large-data.md").read_text(), re.DOTALL)
    (example,) = (block for block in blocks if engine in block)
    with postgresql() as port:
        address = f"postgres://postgres@127.0.0.1:{port}/postgres"
        local = {"DATABASE_URL": address, "SPARK_LOCAL_IP": "127.0.0.1"}
        run = partial(subprocess.check_output, cwd=ROOT, env=os.environ | local, text=True)
        load = 'CREATE TABLE bookings ("Lead time" integer, "Nightly rate" numeric); COPY bookings FROM STDIN CSV;\n'
        rows = sample("hotel")[["Lead time", "Nightly rate"]].to_csv(index=False, header=False)
        run([postgresql_tool("psql"), "-Xq", address], input=load + rows)
        shown = run([sys.executable, "-c", example])
    days = sample("hotel")["Lead time"]
    assert str((days[0] - days.mean()) / days.std())[:6] in shown


@pytest.mark.engines
def test_a_database_without_quantiles_gives_estimates_and_says_so():
    import ibis

    frame = pd.DataFrame({"x": np.random.default_rng(1).normal(100, 10, 5_000)})
    frame.to_sql("readings", database := sqlite3.connect(":memory:"), index=False)
    recipe = ss.Recipe.fit(ibis.sqlite.from_connection(database).table("readings"), None, "robust")
    assert "approximate-quantiles" in {note.code for note in recipe.notes}
    assert recipe.parameters["centre"]["x"] == pytest.approx(frame["x"].median(), abs=0.05)


def test_duckdbs_own_types_are_keys_or_refused():
    columns = "md5((range % 200)::TEXT)::UUID AS key, range AS x, [range] AS list, range::TEXT AS text"
    table = duckdb.sql(f"SELECT {columns} FROM range(400)")
    recipe = ss.Recipe.fit(table, ["total"], steps=[ss.RollUp("key", {"total": ("x", "sum")})])
    assert recipe.parameters["centre"]["total"] == pytest.approx(sum(range(400)) / 200)
    for rows, name in ((table, "list"), (table.limit(9), "text")):
        with pytest.raises(ss.InputError) as refusal:
            ss.Recipe.fit(rows, [name], roles={"text": "quantity"})
        assert refusal.value.note.code == "wrong-type"
    assert ss.Recipe.fit(table.df(), ["x"]).parameters["centre"]["x"] == 199.5


def test_groups_by_a_time_with_a_zone_are_centred_in_pandas_and_polars():
    days = pd.date_range("2025-01-01", periods=3, tz="Europe/Paris").repeat(100)
    frame = pd.DataFrame({"day": days, "x": np.arange(300.0)})
    for rows in (frame, polars.from_pandas(frame).lazy()):
        scaled = ss.Recipe.fit(rows, ["x"], within="day").apply(frame)
        assert scaled.groupby("day")["x"].mean().tolist() == pytest.approx([0, 0, 0])


def test_an_interruption_is_no_fault_of_the_input():
    """DuckDB reports Ctrl+C so. It heeds a real one only between tasks, which a test cannot time."""
    with pytest.raises(KeyboardInterrupt), failures_explained(engine_of(duckdb.sql("SELECT 1"))):
        raise RuntimeError("Query interrupted")
