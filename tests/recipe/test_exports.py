import io
import re
import subprocess
import sys

import duckdb
import pandas as pd
import pytest
import sqlglot
from python_calamine import CalamineWorkbook

import samescale as ss
from samescale.recipe.exports import excel, python, sql
from tests.recipe.cases import NUMBERS, assert_same, batch, customers, recipes

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
ALL, FORMULAS = dict(recipes(formulas_only=False)), dict(recipes(formulas_only=True))


@pytest.mark.parametrize("name", ALL)
def test_the_python_script_agrees(name):
    script = {"__name__": "exported"}
    exec(python.python_script(ALL[name]._contents), script)
    assert_same(script["scaler"].transform(batch()), ALL[name], batch())


def test_the_python_script_runs_without_samescale(tmp_path):
    code = python.python_script(ALL["segments"]._contents)
    assert set(re.findall(r"^(?:from|import) (\w+)", code, re.MULTILINE)) == {"sys", "numpy", "pandas", "sklearn"}
    (tmp_path / "scale.py").write_text(code)
    batch().to_csv(tmp_path / "in.csv", index=False)
    run = subprocess.run([sys.executable, "scale.py", "in.csv", "out.csv"], cwd=tmp_path, capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")
    assert_same(pd.read_csv(tmp_path / "out.csv"), ALL["segments"], batch())


@pytest.mark.parametrize("name", FORMULAS)
def test_duckdb_agrees(name):
    with duckdb.connect() as database:
        database.register('new "rows"', batch())
        found = database.sql(sql.sql_query(FORMULAS[name]._contents, table='new "rows"')).df()
    assert_same(found.sort_values("customer_id"), FORMULAS[name], batch())


@pytest.mark.parametrize("dialect", sql.DIALECTS)
def test_each_dialect_is_one_statement_and_says_if_it_was_not_run(dialect):
    query = sql.sql_query(ALL["segments"]._contents, dialect, "a.b; DROP TABLE c")
    assert [statement.key for statement in sqlglot.parse(query, dialect)] == ["select"]
    assert ("has not been run" in query) == (dialect in ("bigquery", "snowflake"))


@pytest.mark.parametrize("export", [sql.sql_query, excel.workbook])
def test_a_method_that_cannot_be_expressed_is_refused_by_name(export):
    with pytest.raises(ss.InputError, match=r"quantile-normal.*spend"):
        export(ss.Recipe.fit(customers(1, 50), NUMBERS, {"spend": "quantile-normal"})._contents)


def test_the_workbook_keeps_text_as_text_and_lists_its_parameters():
    book = CalamineWorkbook.from_filelike(io.BytesIO(excel.workbook(ALL["segments"]._contents, batch())))
    assert "=Rye" in [row[-1] for row in book.get_sheet_by_name("Data").to_python()]
    parameters = book.get_sheet_by_name("Parameters").to_python()
    assert ["orders", "centre", customers(1, 200)["orders"].min()] in parameters
    assert '=1+1 "x"' in [row[-1] for row in parameters]
