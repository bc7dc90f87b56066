"""The exports in the programs that they are for. `make test-engines` runs these."""

import io
import re
import subprocess

import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.questions.rankings.view import RankingsView
from samescale.questions.rankings.workbook import workbook
from samescale.recipe.exports import excel, sql
from samescale.recipe.page.view import RecipeView
from tests.assertions import refused
from tests.questions.rankings.cases import rankings, suppliers
from tests.recipe.cases import assert_same, awkward_levels, batch, recipes
from tests.recipe.messy_cases import BEYOND_SQL, COLUMNS, IN_REPORT, REPORT, as_csv, assert_read, rows_of, unscaled
from tests.recipe.sheets import Percent, edited, pasted, recalculated, stored
from tests.recipe.step_cases import assert_agrees, orders, step_recipes
from tests.servers import psql_session, spark_session
from tests.support import with_settings

pytestmark = [pytest.mark.engines, pytest.mark.filterwarnings("ignore::UserWarning")]


@pytest.fixture(scope="module")
def cases():
    return dict(recipes(formulas_only=True))


@pytest.fixture
def psql():
    with psql_session() as run:
        yield run


def test_postgresql_agrees(psql, cases):
    kinds = {"i": "integer", "f": "numeric"}
    names = [name.replace('"', '""') for name in batch().columns]
    columns = ", ".join(f'"{n}" {kinds.get(t.kind, "text")}' for n, t in zip(names, batch().dtypes, strict=True))
    rows = batch().to_csv(index=False, header=False)
    psql(f"CREATE TABLE my_table ({columns}); COPY my_table FROM STDIN CSV;\n{rows}\\.\n")
    for recipe in cases.values():
        found = pd.read_csv(io.StringIO(psql(sql.sql_export(recipe.contents, "postgres", 'public."my_table"').text)))
        assert_same(found, recipe, batch())


def test_postgresql_takes_the_steps(psql):
    columns = '"Customer id" text, "Region" text, "Day" timestamp, "Sent" date, "Paid" numeric, "Items" numeric'
    rows = orders(1).to_csv(index=False, header=False)
    psql(f"CREATE TABLE my_table ({columns}); COPY my_table FROM STDIN CSV;\n{rows}\\.\n")
    for recipe in step_recipes().values():
        found = pd.read_csv(io.StringIO(psql(sql.sql_export(recipe.contents, "postgres", '"my_table"').text)))
        assert_agrees(found, recipe, orders(1))


def test_postgresql_matches_awkward_levels(psql):
    recipe, new, expected = awkward_levels()
    rows = new.to_csv(index=False, header=False)
    psql(f"CREATE TABLE my_table (x integer, kind text, paid boolean); COPY my_table FROM STDIN CSV;\n{rows}\\.\n")
    found = pd.read_csv(io.StringIO(psql(sql.sql_export(recipe.contents, "postgres").text)))
    assert found["Predicted y"].tolist() == expected


def test_postgresql_cleans_text_and_leaves_numbers_alone(psql):
    data = as_csv(rows_of(COLUMNS))
    query = sql.sql_export(unscaled(data, COLUMNS).contents, "postgres").text
    numeric = {name: [1.234, -5, np.nan, 1e21, 1e-7, 0] for name in COLUMNS}
    plain = pd.DataFrame({"name": "a", **numeric}).to_csv(index=False, na_rep="NaN")
    for kind, rows, expected in (
        ("text", data.decode().replace("\r", ""), COLUMNS),
        ("varchar(20)", data.decode().replace("\r", ""), COLUMNS),
        ("numeric", plain, numeric),
        ("float8", plain, numeric),
    ):
        columns = ", ".join(f'"{name}" {kind}' for name in COLUMNS)
        table = f"CREATE TEMP TABLE my_table (name text, {columns}); COPY my_table FROM STDIN CSV HEADER;\n{rows}\\.\n"
        assert_read(pd.read_csv(io.StringIO(psql(table + query))), expected)
    strict = sql.sql_export(unscaled(data, ["kilos"], "fill").contents, "postgres").text
    with pytest.raises(subprocess.CalledProcessError):
        psql(f"CREATE TABLE my_table AS SELECT 'a' AS name, text '1,5' AS kilos; {strict}")


def test_postgresql_finds_names_that_were_made_without_quotes(psql):
    recipe = unscaled(REPORT, IN_REPORT, "fill")
    rows = b"\n".join([*REPORT.splitlines()[3:5], *REPORT.splitlines()[7:10]]).decode()
    columns = ", ".join(f"{name} text" for name in ["Shop", *IN_REPORT])
    psql(f"CREATE TABLE Sales ({columns}); COPY Sales FROM STDIN CSV;\n{rows}\n\\.\n")
    found = pd.read_csv(io.StringIO(psql(sql.sql_export(recipe.contents, "postgres", "Public.Sales").text)))
    assert_read(found.rename(columns=str.title), IN_REPORT)


def test_postgresql_takes_a_wide_table_or_is_refused_by_its_limit(psql):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(4, 1_665)).round(2)).add_prefix("x")
    with refused("too-large", 1_664):
        sql.sql_export(ss.Recipe.fit(frame, list(frame)).contents, "postgres")
    frame = frame.iloc[:, :900]
    recipe = ss.Recipe.fit(frame, list(frame), segments=2, missing="fill")
    rows = frame.to_csv(index=False, header=False)
    psql(f"CREATE TABLE my_table ({' numeric, '.join(frame)} numeric); COPY my_table FROM STDIN CSV;\n{rows}\\.\n")
    found = pd.read_csv(io.StringIO(psql(sql.sql_export(recipe.contents, "postgres", '"my_table"').text)))
    assert_same(found, recipe, frame)


def test_spark_agrees(cases, tmp_path):
    with spark_session(tmp_path) as spark:
        batch().to_parquet(tmp_path / "batch.parquet")
        spark.read.parquet(str(tmp_path / "batch.parquet")).createTempView("my_table")
        for recipe in cases.values():
            found = spark.sql(sql.sql_export(recipe.contents, "spark").text)
            assert_same(pd.DataFrame(map(tuple, found.collect()), columns=found.columns), recipe, batch())
        orders(1).to_parquet(tmp_path / "orders.parquet", coerce_timestamps="us")
        spark.read.parquet(str(tmp_path / "orders.parquet")).createTempView("orders")
        for recipe in step_recipes().values():
            found = spark.sql(sql.sql_export(recipe.contents, "spark", "orders").text)
            assert_agrees(pd.DataFrame(map(tuple, found.collect()), columns=found.columns), recipe, orders(1))
        recipe, new, expected = awkward_levels()
        new.to_parquet(tmp_path / "levels.parquet")
        spark.read.parquet(str(tmp_path / "levels.parquet")).createTempView("levels")
        found = spark.sql(sql.sql_export(recipe.contents, "spark", "levels").text)
        assert [row["Predicted y"] for row in found.collect()] == expected
        header, *rows = rows_of(COLUMNS)
        query = sql.sql_export(unscaled(as_csv([header, *rows]), COLUMNS).contents, "spark", "messy").text
        numeric = {name: [1.234, -5, np.nan, 1e21, 1e-7, 0] for name in COLUMNS}
        texts = pd.DataFrame(rows, columns=header)
        for place, (frame, expected) in enumerate([(texts, COLUMNS), (texts.assign(**numeric), numeric)]):
            frame.to_parquet(tmp_path / f"{place}.parquet")
            spark.read.parquet(str(tmp_path / f"{place}.parquet")).createOrReplaceTempView("messy")
            found = spark.sql(query)
            assert_read(pd.DataFrame(map(tuple, found.collect()), columns=found.columns), expected)


def test_libreoffice_agrees(cases, tmp_path):
    books = {name: excel.workbook(recipe.contents, batch()) for name, recipe in cases.items()}
    for name, found in recalculated(tmp_path, books).items():
        assert_same(found, cases[name], batch())


def test_libreoffice_takes_the_steps_that_work_a_row_at_a_time(tmp_path):
    fitted = {name: recipe for name, recipe in step_recipes().items() if name not in ("roll-up", "spread")}
    books = {name: excel.workbook(recipe.contents, orders(1)) for name, recipe in fitted.items()}
    for name, found in recalculated(tmp_path, books).items():
        assert_agrees(found.dropna(how="all", subset=fitted[name].parameters.index), fitted[name], orders(1))


def test_the_formulas_follow_the_parameter_sheet(cases, tmp_path):
    recipe = cases["minmax"]
    centre, spread = recipe.parameters.loc["spend", ["centre", "spread"]]
    book = edited(
        excel.workbook(recipe.contents, batch()),
        lambda part, text: text.replace(f"<v>{spread:.16G}</v>", "<v>10</v>") if "sheet3" in part else text,
    )
    found = recalculated(tmp_path, {"edited": book, "blank": excel.workbook(recipe.contents)})
    assert found["edited"]["spend"][3] == pytest.approx((90_000 - centre) / 10)
    assert found["blank"].isna().all(axis=None)


def test_a_workbook_says_when_rows_are_pasted_past_its_formulas(cases, tmp_path):
    book = pasted(excel.workbook(cases["minmax"].contents), [[None, 1]], first_line=600)
    short = pasted(excel.workbook(cases["minmax"].contents, batch().head(11)), [batch(), *batch().to_numpy()])
    found = recalculated(tmp_path, {"long": book, "short": short})
    assert "not scaled" in found["long"].iloc[500, 0]
    assert "not scaled" in found["short"].iloc[0, 0]


def test_pasted_columns_are_found_by_their_headings(cases, tmp_path):
    recipe = cases["segments"]
    blank = excel.workbook(recipe.contents)
    other = batch().assign(note="x", Spend=-1).iloc[:, ::-1].rename(columns={"orders": " ORDERS_"})
    tables = {
        "other": other,
        "no-label": other.drop(columns="customer_id"),
        "missing": batch().drop(columns="orders"),
        "repeated": pd.concat([batch(), batch()["orders"]], axis=1),
        "left-over": batch().assign(orders=None),
    }
    books = {name: pasted(blank, [list(rows), *rows.to_numpy().tolist()]) for name, rows in tables.items()}
    found = recalculated(tmp_path, books)
    assert_same(found.pop("other").head(12), recipe, batch())
    assert_same(found.pop("no-label").head(12).drop(columns="customer_id"), recipe, batch())
    for sheet in found.values():
        (shown,) = set(sheet.head(12).to_numpy().ravel())
        assert shown.endswith(": orders")


def test_one_heading_does_not_stand_for_two_names(tmp_path):
    recipe = unscaled(b"t,T\n1,20.5\n2,25\n4,22\n", ["t", "T"])
    book = pasted(excel.workbook(recipe.contents), [["t"], [3]])
    assert recalculated(tmp_path, {"twins": book})["twins"].iloc[0, 0].endswith(": T")


def test_pasted_text_and_percentages_are_read_as_the_file_was(tmp_path):
    rows = [
        ["Visits", "Member", "Margin", "Revenue"],
        [10, "Yes", Percent(0.12), 1200.5],
        ["?", "No", "7.5%", "$-300"],
        [14, "NA", -2, " $-  "],
        [9, "Yes", "n/a", 12000],
        ["21", "Yes", Percent(0.3), "$80"],
    ]
    book = pasted(excel.workbook(unscaled(REPORT, IN_REPORT, "fill").contents), rows)
    assert_read(recalculated(tmp_path, {"text": book})["text"].head(5), IN_REPORT)


def test_a_pasted_time_is_not_taken_for_seconds(tmp_path):
    recipe = unscaled(as_csv(rows_of(COLUMNS | BEYOND_SQL)), ["wait"], "fill")
    rows = [["wait"], [0.0625], ["1:30"], [90], ["?"]]
    book = pasted(excel.workbook(recipe.contents), rows)
    assert_read(recalculated(tmp_path, {"times": book})["times"].head(4), {"wait": [np.nan, np.nan, 90, 125]})


def test_every_stored_value_is_what_libreoffice_calculates(cases, tmp_path):
    books = {name: excel.workbook(cases[name].contents, batch()) for name in ("segments", "logistic", "yeo-johnson")}
    steps = step_recipes()
    books |= {name: excel.workbook(steps[name].contents, orders(1, 60)) for name in ("rows", "groups")}
    for name, study in rankings(suppliers()).items():
        books[f"ranking-{name}"] = workbook(RankingsView(study).standings())
        books[f"score-{name}"] = excel.workbook(RecipeView(study).fitted()[0], suppliers())
    for name, sheets in recalculated(tmp_path, books, None).items():
        for title, sheet in sheets.items():
            own = stored(books[name], title).dropna(how="all")
            pd.testing.assert_frame_equal(
                own, sheet.dropna(how="all"), check_dtype=False, rtol=1e-9, obj=f"{name} {title}"
            )


def test_libreoffice_matches_awkward_levels_and_invents_no_values(cases, tmp_path):
    recipe, new, expected = awkward_levels()
    odd = batch().head(2).assign(customer_id=[None, "C1"], member=["Yes", "Maybe"])
    books = {
        "levels": excel.workbook(recipe.contents, new),
        "odd": excel.workbook(cases["standard"].contents, odd),
    }
    found = recalculated(tmp_path, books)
    assert found["levels"]["Predicted y"].tolist() == expected
    assert found["odd"][["customer_id", "member"]].isna().to_numpy().tolist() == [[True, False], [False, True]]


def reweighted(book):
    """With 4 for the first column's weight."""
    return edited(
        book, lambda part, text: re.sub(r'(<c r="B2"[^>]*><v>)1<', r"\g<1>4<", text) if "sheet2" in part else text
    )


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
