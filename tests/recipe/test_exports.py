import io
import re
import subprocess
import sys
import zipfile
from functools import partial
from xml.etree import ElementTree

import duckdb
import pandas as pd
import pytest
import sqlglot
from python_calamine import CalamineWorkbook

import samescale as ss
from samescale.recipe.exports import excel, python, sql
from samescale.recipe.exports.dialects import DIALECTS
from tests.assertions import numbers
from tests.recipe import scripts
from tests.recipe.cases import NUMBERS, assert_same, awkward_levels, batch, customers, recipes, wide_table
from tests.recipe.sheets import stored
from tests.recipe.step_cases import assert_agrees, orders, step_recipes

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
ALL, FORMULAS = dict(recipes(formulas_only=False)), dict(recipes(formulas_only=True))


@pytest.mark.parametrize("name", ALL)
def test_the_python_script_agrees(name):
    script = {"__name__": "exported"}
    exec(python.python_script(ALL[name].contents), script)
    assert_same(script["scaler"].transform(batch()), ALL[name], batch())


def test_the_python_script_runs_without_samescale(tmp_path):
    code = python.python_script(ALL["segments"].contents)
    imported = set(re.findall(r"^\s*(?:from|import) (\w+)", code, re.MULTILINE))
    assert imported - sys.stdlib_module_names == {"numpy", "pandas", "sklearn"}
    defined = re.findall(r"^(?:def |class )?(\w+)(?:\(| = )", code, re.MULTILINE)
    assert len(defined) == len(set(defined))
    (tmp_path / "scale.py").write_text(code)
    batch().to_csv(tmp_path / "in.csv", index=False)
    run = subprocess.run([sys.executable, "scale.py", "in.csv", "out.csv"], cwd=tmp_path, capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")
    assert_same(pd.read_csv(tmp_path / "out.csv"), ALL["segments"], batch())


@pytest.fixture
def run_script(tmp_path):
    return partial(scripts.run_script, folder=tmp_path)


def test_the_script_reads_levels_and_other_columns_as_text(run_script):
    recipe, new, expected = awkward_levels()
    found = run_script(recipe, new.assign(code="007", area="NA").to_csv(index=False).encode())
    assert found["Predicted y"].astype(float).tolist() == expected
    assert found.loc[1, ["kind", "code", "area"]].tolist() == ["WD ", "007", "NA"]


def test_the_script_keeps_a_column_named_like_one_that_it_adds(run_script):
    found = run_script(ALL["segments"], batch().assign(Segment="Retail").to_csv(index=False).encode())
    assert set(found["Segment"]) == {"Retail"}
    assert found["Segment (new)"].tolist() == ALL["segments"].apply(batch())["Segment"].fillna("").tolist()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"spend,member\n1,Maybe\n", "member.*Maybe"),
        (b"spend,member\n5 to 7,Yes\n", r"spend.*5 to 7"),
        (b"spend;member\n1;Yes\n", "spend"),
        (b"spend,member\n1,No\n2,Yes,3\n", "line 3"),
        (b"spend,member\n1,Yes,3\n", "line 2"),
        (b"spend,member\n1,S\x81\n", "not a CSV file"),
        (b"", "in.csv"),
    ],
)
def test_the_script_refuses_in_one_line(run_script, data, words, tmp_path):
    with pytest.raises(SystemExit, match=words) as refusal:
        run_script(ss.Recipe.fit(customers(1, 50), ["spend", "member"]), data)
    assert "\n" not in refusal.value.code
    assert not (tmp_path / "out.csv").exists()


def in_duckdb(recipe, frame, **options):
    with duckdb.connect() as database:
        database.register("my_table", frame)
        return database.sql(sql.sql_export(recipe.contents, **options).text).df()


def test_duckdb_matches_awkward_levels():
    recipe, new, expected = awkward_levels()
    assert in_duckdb(recipe, new)["Predicted y"].tolist() == expected


def test_sql_stops_at_an_unknown_flag_word():
    assert in_duckdb(ALL["standard"], batch().head(2).assign(member=[" yes", "No"]))["member"].tolist() == [1, 0]
    with pytest.raises(duckdb.Error, match=r"member.*Maybe"):
        in_duckdb(ALL["standard"], batch().head(2).assign(member=["Maybe", "No"]))


def test_sql_keeps_every_column_that_is_asked_for():
    found = in_duckdb(ALL["segments"], batch().assign(Segment="Retail"), keep=["orders", "Segment"])
    assert found["orders (original)"].tolist() == batch()["orders"].tolist()
    assert set(found["Segment"]) == {"Retail"}
    assert {"orders", "Segment (new)"} <= set(found)


@pytest.mark.parametrize("name", FORMULAS)
def test_duckdb_agrees(name):
    with duckdb.connect() as database:
        database.register('new "rows"', batch())
        found = database.sql(sql.sql_export(FORMULAS[name].contents, table='new "rows"').text).df()
    assert_same(found.sort_values("customer_id"), FORMULAS[name], batch())


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_dialect_is_one_statement_and_says_if_it_was_not_run(dialect):
    query = sql.sql_export(ALL["segments"].contents, dialect, "a.b; DROP TABLE c").text
    assert [statement.key for statement in sqlglot.parse(query, dialect)] == ["select"]
    assert ("has not been run" in query) == (dialect in ("bigquery", "snowflake"))


@pytest.mark.parametrize("export", [sql.sql_export, excel.workbook])
def test_a_method_that_cannot_be_expressed_is_refused_by_name(export):
    with pytest.raises(ss.InputError, match=r"quantile-normal.*spend"):
        export(ss.Recipe.fit(customers(1, 50), NUMBERS, {"spend": "quantile-normal"}).contents)


def test_the_workbook_keeps_text_as_text_and_lists_its_parameters():
    book = CalamineWorkbook.from_filelike(io.BytesIO(excel.workbook(ALL["segments"].contents, batch())))
    assert "=Rye" in [row[-1] for row in book.get_sheet_by_name("Data").to_python()]
    parameters = book.get_sheet_by_name("Parameters").to_python()
    assert ["orders", "centre", customers(1, 200)["orders"].min()] in parameters
    assert '=1+1 "x"' in [row[-1] for row in parameters]


@pytest.mark.parametrize("name", FORMULAS)
def test_the_workbook_stores_each_result(name):
    assert_same(stored(excel.workbook(FORMULAS[name].contents, batch())), FORMULAS[name], batch())


@pytest.mark.parametrize("name", ["rows", "groups"])
def test_the_workbook_stores_the_results_of_its_steps(name):
    recipe = step_recipes()[name]
    found = stored(excel.workbook(recipe.contents, orders(1)))
    assert_agrees(found.dropna(how="all", subset=recipe.parameters.index), recipe, orders(1))


def test_the_workbook_stores_awkward_levels_and_labels():
    recipe, new, expected = awkward_levels()
    assert stored(excel.workbook(recipe.contents, new))["Predicted y"].tolist() == expected
    labels = ["a\x01b", "<&>", "=1+1"]
    book = excel.workbook(ALL["standard"].contents, batch().head(3).assign(customer_id=labels))
    ElementTree.fromstring(zipfile.ZipFile(io.BytesIO(book)).read("xl/worksheets/sheet2.xml"))
    assert stored(book)["customer_id"].tolist()[1:] == labels[1:]


def test_a_blank_workbook_states_its_rows():
    book = CalamineWorkbook.from_filelike(
        io.BytesIO(excel.workbook(ss.Recipe.fit(customers(1, 9), ["spend"]).contents))
    )
    assert "500 rows" in str(book.get_sheet_by_name("Read me").to_python())


def test_a_workbook_that_is_too_large_names_its_own_limit():
    for recipe, rows, limit, other in (
        (ss.Recipe.fit(wide_table(), segments=2), None, 8_192, 100_000),
        (ALL["standard"], customers(1, 20_001), 100_000, 8_192),
    ):
        with pytest.raises(ss.InputError) as raised:
            excel.workbook(recipe.contents, rows)
        stated = numbers(str(raised.value))
        assert (raised.value.note.code, limit in stated, other in stated) == ("too-large", True, False)


def test_a_name_cannot_end_its_own_quotes_in_bigquery():
    query = sql.sql_export(ALL["standard"].contents, "bigquery", "a\\.b`c").text
    assert r"`a\\`" in query and r"`b\`c`" in query
