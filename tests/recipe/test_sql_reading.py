"""The query reads a table that still has the file's text, under the names that each database gives it."""

import json
import re

import duckdb
import numpy as np
import pandas as pd
import pytest
import sqlglot

import samescale as ss
from samescale.cli import main
from samescale.preparing.marks import FILLED
from samescale.recipe.exports import sql
from samescale.recipe.exports.dialects import DIALECTS
from samescale.recipe.format import to_json
from tests.assertions import assert_states, codes, messages, note, refusal
from tests.recipe.cases import customers
from tests.recipe.messy_cases import BEYOND_SQL, COLUMNS, IN_REPORT, REPORT, as_csv, assert_read, rows_of, unscaled
from tests.recipe.step_cases import by_duckdb

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
MESSY = as_csv(rows_of(COLUMNS))
RECIPE = unscaled(MESSY, COLUMNS)


def on_file(recipe, data, folder, options="", **keywords):
    (folder / "in.csv").write_bytes(data)
    with duckdb.connect() as database:
        database.execute(f"CREATE TABLE my_table AS FROM read_csv(?{options})", [str(folder / "in.csv")])
        return database.sql(sql.sql_export(recipe.contents, **keywords).text).df()


def names_in(recipe, dialect, table="my_table", **keywords):
    """The table's name, the columns that are read from it, and those that are given."""
    query = sqlglot.parse_one(sql.sql_export(recipe.contents, dialect, table, **keywords).text, dialect)
    first = query.ctes[0].this
    read = {column.name for column in first.find_all(sqlglot.exp.Column)}
    return [part.name for part in first.find(sqlglot.exp.Table).parts], read, query.named_selects


@pytest.mark.parametrize("options", ["", ", all_varchar = true"])
def test_text_is_cleaned(tmp_path, options):
    assert_read(on_file(RECIPE, MESSY, tmp_path, options), COLUMNS)
    assert not sql.sql_export(RECIPE.contents).notes


def test_a_column_that_is_already_numeric_is_left_alone():
    numeric = {name: [1.234, -5, np.nan, 1e21, 1e-7, 0] for name in COLUMNS}
    assert_read(by_duckdb(RECIPE, pd.DataFrame({"name": "a", **numeric})), numeric)


@pytest.mark.parametrize("text", ["1,5", "0,125", "12 lb", "1.2.3", "5 to 7"])
def test_a_number_that_cannot_be_read_stops_the_query_and_is_not_filled(text):
    recipe = unscaled(MESSY, ["kilos"], "fill")
    with pytest.raises(duckdb.Error, match=f"kilos.*{text}"):
        by_duckdb(recipe, pd.DataFrame({"name": "a", "kilos": [text]}))


def test_what_sql_cannot_clean_is_named_in_a_note_a_comment_and_by_the_command(tmp_path, capsys):
    columns = BEYOND_SQL | {"kilos": COLUMNS["kilos"]}
    recipe = unscaled(as_csv(rows_of(columns)), columns)
    query = sql.sql_export(recipe.contents)
    recipe.save(tmp_path / "r.json")
    assert main(["export", str(tmp_path / "r.json"), "--to", "sql"]) == 0
    for said in (messages(query), query.text.partition("WITH")[0], capsys.readouterr().err):
        assert re.findall("“(.*?)”", said) == list(BEYOND_SQL)
    assert_read(by_duckdb(recipe, pd.DataFrame({"name": "a"} | {n: own[1] for n, own in columns.items()})), columns)


def test_gap_words_in_a_flag_are_filled_and_the_lines_to_load_are_given(tmp_path):
    recipe = unscaled(REPORT, IN_REPORT, "fill")
    lines = REPORT.splitlines()
    assert_read(on_file(recipe, b"\n".join([*lines[2:5], *lines[7:10]]), tmp_path), IN_REPORT)
    assert_states(note(sql.sql_export(recipe.contents), "rows-not-set-aside"), 4, 10, 1)


def test_steps_work_on_the_cleaned_numbers_and_keep_a_key_whole(tmp_path):
    data = b'id,paid,at\n1001,"$1,200",9\n1001,?,11\n1001,$3,10\n1002,($4),2\n1002,$6,1\n?,$50,3\n'
    columns = {"sum": ("paid", "sum"), "n": ("paid", "count"), "last": ("paid", "last")}
    recipe = unscaled(data, columns, steps=[ss.RollUp("id", columns, "at")])
    found = on_file(recipe, data, tmp_path, ", all_varchar = true", keep=["id"]).sort_values("id")
    assert found["id"].tolist() == ["1001", "1002"]
    assert_read(found, {"sum": [1203, 2], "n": [2, 2], "last": [3, -4]})


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_name_stays_text_in_comments_and_messages(dialect):
    name = "wait\n; SELECT 1 --\r*/ ' \\"
    recipe = unscaled(as_csv(rows_of(COLUMNS | BEYOND_SQL)), ["wait"])
    renamed = to_json(recipe.contents).replace('"wait"', json.dumps(name))
    query = sql.sql_export(ss.Recipe.load(renamed.encode()).contents, dialect)
    assert "must-be-numeric" in codes(query)
    assert [statement.key for statement in sqlglot.parse(query.text, dialect)] == ["select"]
    assert all(line.startswith("-- ") for line in query.text.partition("WITH step")[0].splitlines())


def test_names_are_folded_as_the_database_would_unless_the_table_is_quoted():
    frame = pd.DataFrame({"Spend": [1.0, 5, 9], "Unit price": [2.0, 9, 4], "order": [3.0, 1, 7.5]})
    recipe = ss.Recipe.fit(frame, list(frame), segments=2)
    for dialect, table, parts, names in (
        ("postgres", "Sales.Orders", ["sales", "orders"], ["spend", "Unit price", "order", "Segment"]),
        ("snowflake", "sales.my_table", ["SALES", "MY_TABLE"], ["SPEND", "Unit price", "ORDER", "Segment"]),
        ("snowflake", 'sales."my.""t"""', ["SALES", 'my."t"'], [*frame, "Segment"]),
        ("duckdb", "Sales.Orders", ["Sales", "Orders"], [*frame, "Segment"]),
    ):
        assert names_in(recipe, dialect, table) == (parts, set(names[:3]), [*names, FILLED])
    assert codes(sql.sql_export(recipe.contents, "postgres")) == {"names-folded"}
    for table in ("", "a..b", "a.", ".a", "a.b.c.d"):
        assert refusal(sql.sql_export, recipe.contents, table=table) == "bad-table"


def test_bigquery_gets_only_names_that_it_allows():
    frame = pd.DataFrame({"Income (k$)": [1.0, 5, 9], "a.b": [2.0, 9, 4], "a/b": [1.5, 2, 0], "Größe %": [3.0, 1, 8]})
    recipe = ss.Recipe.fit(frame, [*frame, "x[0]"], steps=[ss.Calculate("x[0]", "sum", ["a.b", "a/b"])])
    _, read, given = names_in(recipe, "bigquery", keep=["a.b"])
    assert read == {"Income _k__", "a_b", "a_b_1", "Größe %"}
    assert given == ["a_b_original", "Income _k__", "a_b", "a_b_1", "Größe %", "x_0_"]
    assert_states(note(sql.sql_export(recipe.contents, "bigquery"), "names-changed"), "“Income _k__”")


def test_postgresql_names_stay_apart_within_63_bytes():
    name = "é" * 40
    recipe = ss.Recipe.fit(pd.DataFrame({name: [1.0, 5, 9]}))
    assert names_in(recipe, "postgres", keep=[name])[2] == ["é" * 26 + " (original)", "é" * 31]


def test_duckdb_tells_segment_from_segment():
    frame = customers(1, 40).assign(segment="Retail")
    recipe = ss.Recipe.fit(frame, ["spend", "orders"], segments=2)
    with duckdb.connect() as database:
        database.register("my_table", frame)
        found = database.sql(sql.sql_export(recipe.contents, keep=["segment"]).text).df()
    expected = recipe.apply(frame)
    assert list(found) == ["segment", "spend", "orders", "Segment (new)", FILLED]
    assert set(found["segment"]) == {"Retail"}
    assert found["Segment (new)"].tolist() == expected["Segment"].tolist()


def test_duckdb_does_not_take_a_columns_twin_for_it(tmp_path):
    data = b"t,T\n1,20.5\n2,25\n4,22\n"
    assert on_file(unscaled(data, ["T"]), data, tmp_path)["T_1"].tolist() == [20.5, 25, 22]
