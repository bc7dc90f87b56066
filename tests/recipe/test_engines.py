"""The exports in the programs that they are for. `make test-engines` runs these."""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from samescale.questions.rankings.view import RankingsView
from samescale.questions.rankings.workbook import workbook
from samescale.recipe.exports import excel, sql
from samescale.recipe.recipe import contents_of
from samescale.recipe.view import RecipeView
from tests.questions.rankings.cases import rankings, suppliers
from tests.recipe.cases import assert_same, awkward_levels, batch, recipes
from tests.recipe.step_cases import assert_agrees, orders, step_recipes
from tests.support import with_settings

pytestmark = [pytest.mark.engines, pytest.mark.filterwarnings("ignore::UserWarning")]


@pytest.fixture(scope="module")
def cases():
    return dict(recipes(formulas_only=True))


@pytest.fixture
def psql():
    tools = Path(max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None) or shutil.which("initdb")).parent
    owner = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
        probe.close()
        if owner:
            shutil.chown(folder, owner)

        def tool(name, *arguments):
            subprocess.run([tools / name, "-D", "data", *arguments], cwd=folder, user=owner, check=True)

        def run(script):
            command = [tools / "psql", "-Xq", "--csv", "-h", "127.0.0.1", "-p", port, "-U", "postgres"]
            return subprocess.check_output([*command, "-v", "ON_ERROR_STOP=1"], input=script, text=True)

        tool("initdb", "-A", "trust", "-U", "postgres", "-E", "UTF8")
        tool("pg_ctl", "start", "-w", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}")
        yield run
        tool("pg_ctl", "stop", "-m", "immediate")


def test_postgresql_agrees(psql, cases):
    kinds = {"i": "integer", "f": "numeric"}
    names = [name.replace('"', '""') for name in batch().columns]
    columns = ", ".join(f'"{n}" {kinds.get(t.kind, "text")}' for n, t in zip(names, batch().dtypes, strict=True))
    rows = batch().to_csv(index=False, header=False)
    psql(f"CREATE TABLE my_table ({columns}); COPY my_table FROM STDIN CSV;\n{rows}\\.\n")
    for recipe in cases.values():
        found = pd.read_csv(io.StringIO(psql(sql.sql_query(contents_of(recipe), "postgres", "public.my_table"))))
        assert_same(found, recipe, batch())


def test_postgresql_takes_the_steps(psql):
    columns = '"Customer id" text, "Region" text, "Day" timestamp, "Sent" date, "Paid" numeric, "Items" numeric'
    rows = orders(1).to_csv(index=False, header=False)
    psql(f"CREATE TABLE my_table ({columns}); COPY my_table FROM STDIN CSV;\n{rows}\\.\n")
    for recipe in step_recipes().values():
        found = pd.read_csv(io.StringIO(psql(sql.sql_query(contents_of(recipe), "postgres"))))
        assert_agrees(found, recipe, orders(1))


def test_postgresql_matches_awkward_levels(psql):
    recipe, new, expected = awkward_levels()
    rows = new.to_csv(index=False, header=False)
    psql(f"CREATE TABLE my_table (x integer, kind text, paid boolean); COPY my_table FROM STDIN CSV;\n{rows}\\.\n")
    found = pd.read_csv(io.StringIO(psql(sql.sql_query(contents_of(recipe), "postgres"))))
    assert found["Predicted y"].tolist() == expected


def test_spark_agrees(cases, tmp_path, monkeypatch):
    from pyspark.sql import SparkSession

    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    with builder.config("spark.sql.warehouse.dir", str(tmp_path)).getOrCreate() as spark:
        batch().to_parquet(tmp_path / "batch.parquet")
        spark.read.parquet(str(tmp_path / "batch.parquet")).createTempView("my_table")
        for recipe in cases.values():
            found = spark.sql(sql.sql_query(contents_of(recipe), "spark"))
            assert_same(pd.DataFrame(map(tuple, found.collect()), columns=found.columns), recipe, batch())
        orders(1).to_parquet(tmp_path / "orders.parquet", coerce_timestamps="us")
        spark.read.parquet(str(tmp_path / "orders.parquet")).createTempView("orders")
        for recipe in step_recipes().values():
            found = spark.sql(sql.sql_query(contents_of(recipe), "spark", "orders"))
            assert_agrees(pd.DataFrame(map(tuple, found.collect()), columns=found.columns), recipe, orders(1))
        recipe, new, expected = awkward_levels()
        new.to_parquet(tmp_path / "levels.parquet")
        spark.read.parquet(str(tmp_path / "levels.parquet")).createTempView("levels")
        found = spark.sql(sql.sql_query(contents_of(recipe), "spark", "levels"))
        assert [row["Predicted y"] for row in found.collect()] == expected


def recalculated(folder, books, sheet="Scaled"):
    for name, data in books.items():
        (folder / f"{name}.xlsx").write_bytes(data)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out"]
    subprocess.run([*command, *(f"{name}.xlsx" for name in books)], cwd=folder, check=True)
    return {name: pd.read_excel(folder / "out" / f"{name}.xlsx", sheet, engine="calamine") for name in books}


def test_libreoffice_agrees(cases, tmp_path):
    books = {name: excel.workbook(contents_of(recipe), batch()) for name, recipe in cases.items()}
    for name, found in recalculated(tmp_path, books).items():
        assert_same(found, cases[name], batch())


def test_libreoffice_takes_the_steps_that_work_a_row_at_a_time(tmp_path):
    fitted = {name: recipe for name, recipe in step_recipes().items() if name != "roll-up"}
    books = {name: excel.workbook(contents_of(recipe), orders(1)) for name, recipe in fitted.items()}
    for name, found in recalculated(tmp_path, books).items():
        assert_agrees(found.dropna(how="all", subset=fitted[name].parameters.index), fitted[name], orders(1))


def test_the_formulas_follow_the_parameter_sheet(cases, tmp_path):
    recipe, edited = cases["minmax"], io.BytesIO()
    centre, spread = recipe.parameters.loc["spend", ["centre", "spread"]]
    with zipfile.ZipFile(io.BytesIO(excel.workbook(contents_of(recipe), batch()))) as old:  # noqa: SIM117
        with zipfile.ZipFile(edited, "w") as new:
            for part in old.namelist():
                change = (f"<v>{spread:.16G}</v>".encode(), b"<v>10</v>") if "sheet3" in part else (b"", b"")
                new.writestr(part, old.read(part).replace(*change))
    found = recalculated(tmp_path, {"edited": edited.getvalue(), "blank": excel.workbook(contents_of(recipe))})
    assert found["edited"]["spend"][3] == pytest.approx((90_000 - centre) / 10)
    assert found["blank"].isna().all(axis=None)


def test_a_blank_workbook_says_when_rows_are_pasted_past_its_formulas(cases, tmp_path):
    edited, row = io.BytesIO(), b'<row r="502"><c r="B502"><v>1</v></c></row></sheetData>'
    with zipfile.ZipFile(io.BytesIO(excel.workbook(contents_of(cases["minmax"])))) as old:  # noqa: SIM117
        with zipfile.ZipFile(edited, "w") as new:
            for part in old.namelist():
                change = (b"</sheetData>", row) if "sheet1" in part else (b"", b"")
                new.writestr(part, old.read(part).replace(*change))
    assert "not scaled" in recalculated(tmp_path, {"long": edited.getvalue()})["long"].iloc[500, 0]


def test_libreoffice_matches_awkward_levels_and_invents_no_values(cases, tmp_path):
    recipe, new, expected = awkward_levels()
    odd = batch().head(2).assign(customer_id=[None, "C1"], member=["Yes", "Maybe"])
    books = {
        "levels": excel.workbook(contents_of(recipe), new),
        "odd": excel.workbook(contents_of(cases["standard"]), odd),
    }
    found = recalculated(tmp_path, books)
    assert found["levels"]["Predicted y"].tolist() == expected
    assert found["odd"][["customer_id", "member"]].isna().to_numpy().tolist() == [[True, False], [False, True]]


def reweighted(book):
    """With 4 for the first column's weight, and no stored result for a formula."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(file, "w") as new:
        for part in old.namelist():
            text = re.sub(rb"</f><v>[^<]*</v>", b"</f>", old.read(part))
            new.writestr(part, re.sub(rb'(<c r="B2"[^>]*><v>)1<', rb"\g<1>4<", text) if "sheet2" in part else text)
    return file.getvalue()


def test_a_rankings_workbook_follows_a_change_of_weight(tmp_path):
    studies = rankings(suppliers())
    books = {name: reweighted(workbook(RankingsView(own).standings())) for name, own in studies.items()}
    for name, sheet in recalculated(tmp_path, books, "Ranking").items():
        expected = RankingsView(
            with_settings(studies[name], rankings__weights={"Savings": 4.0, "On time": 1.5})
        ).standings()
        sheet = sheet.set_index("Supplier").loc[suppliers()["Supplier"]]
        np.testing.assert_allclose(sheet[["Score", "Rank"]].T, [expected.scores, expected.ranks])


def test_libreoffice_scores_by_a_recipe(tmp_path):
    studies = rankings(suppliers())
    books = {name: excel.workbook(RecipeView(own).fitted()[0], suppliers()) for name, own in studies.items()}
    for name, sheet in recalculated(tmp_path, books).items():
        np.testing.assert_allclose(sheet["Score"], RankingsView(studies[name]).standings().scores)
