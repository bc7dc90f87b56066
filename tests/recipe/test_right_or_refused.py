"""A batch that differs from the training table gives the right number, or is refused by name."""

import datetime as dt
import decimal
import io
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import xlsxwriter

import samescale as ss
from samescale.cli import main
from samescale.preparing.marks import FILLED
from samescale.recipe.exports.sql import sql_export
from samescale.recipe.formulas import OUTSIDE, POOLED
from tests.assertions import refused
from tests.recipe.scripts import run_script
from tests.support import workbook

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
VALUES = [20, 22, 24, 25, 26, 28, 30]
HOUR = {"steps": [ss.Calculate("h", "hour", ["at"])], "roles": {"h": "quantity"}}
SD = np.std(VALUES, ddof=1)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def column(name, cells):
    return f"id,{name}\n{''.join(f'r{row},{cell}' + chr(10) for row, cell in enumerate(cells))}".encode()


def fitted(data, *arguments, **options):
    return ss.Recipe.fit(ss.read_table(data), *arguments, **options)


def scaled(recipe, data):
    return recipe.apply(recipe.read(data).frame)


def run(command):
    return main(command.split())


def formatted(values, form):
    """A workbook with these in cells of one number format."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["n", "x"])
        sheet.write_column(1, 0, [1.5 * place**2 for place in range(len(values))])
        sheet.write_column(1, 1, values, book.add_format({"num_format": form}))
    return file.getvalue()


def test_another_unit_is_refused():
    recipe = fitted(column("x", [f"{value} kg" for value in VALUES]))
    for cells in (["154 lb", "160 lb"], ["25 kg", "154 lb", "26 kg"]):
        with pytest.raises(ss.InputError, match="“x”"):
            recipe.read(column("x", cells))
    assert scaled(recipe, column("x", ["25 KG", "30"]))["x"].tolist() == pytest.approx([0, 5 / SD])


def test_a_percentage_is_the_same_in_a_workbook_and_in_text():
    sheet, text = formatted([value / 100 for value in VALUES], "0.0%"), column("x", [f"{value}%" for value in VALUES])
    for old, new in ((sheet, text), (text, sheet)):
        assert scaled(fitted(old, ["x"]), new)["x"].tolist() == pytest.approx((np.array(VALUES) - 25) / SD)


def test_unlike_units_are_not_added():
    with refused("unlike-units", "kg", "g"):
        fitted(b"a,b\n5 kg,300 g\n6 kg,200 g\n8 kg,250 g\n", ["c"], steps=[ss.Calculate("c", "sum", ["a", "b"])])


def test_a_gap_stays_a_gap_unless_a_fill_is_asked_for_and_a_fill_is_marked():
    old, new = pd.DataFrame({"x": VALUES}), pd.DataFrame({"x": [np.nan, 30]})
    kept, filled = (ss.Recipe.fit(old, ["x"], missing=missing) for missing in ("keep", "fill"))
    assert kept == ss.Recipe.fit(old, ["x"])
    assert kept.apply(new).fillna(-9).to_dict("list") == {"x": [-9, pytest.approx(5 / SD)]}
    assert filled.apply(new).to_dict("list") == {"x": [0, pytest.approx(5 / SD)], FILLED: ["x", ""]}
    for recipe in (kept, filled):
        assert recipe.invert(recipe.apply(new, mark=True)).equals(new)


def test_a_segment_or_a_prediction_that_needed_a_fill_is_marked():
    old = pd.DataFrame({"x": [1.0, 2, 3, 11, 12, 13, np.nan], "y": [2.0, 4, 6, 22, 24, 26, 14]})
    found = ss.Recipe.fit(old, ["x"], segments=2, target="y").apply(pd.DataFrame({"x": [np.nan, 2]}))
    assert found["x"].isna().tolist() == [True, False] and found[FILLED].tolist() == ["x", ""]
    assert found["Segment"].notna().all() and found["Predicted y"].tolist() == pytest.approx([14, 4])


@pytest.mark.parametrize("last", ["r9,1,2,3", "r9,175,17.5"])
def test_a_row_is_never_lost_without_a_word(last):
    rows = "id,x,y\n" + "".join(f"r{row},{value},{value / 10}\n" for row, value in enumerate(VALUES))
    Path("old.csv").write_text(rows)
    Path("new.csv").write_text(f"{rows}{last}\n")
    assert run("fit old.csv -o r.json") == 0
    status = run("apply r.json new.csv -o out.csv")
    assert status == 2 or len(pd.read_csv("out.csv")) == len(VALUES) + 1
    assert run("apply r.json new.csv --no-strict -o out.csv") == 0


def test_a_title_and_a_total_that_the_training_file_had_are_no_reason_to_refuse():
    def report(month, values):
        rows = "".join(f"r{row},{value}\n" for row, value in enumerate(values))
        return f"Sales for {month}\n\nid,x\n{rows}Total,{sum(values)}\n".encode()

    assert scaled(fitted(report("May", VALUES)), report("June", [25, 30, 20]))["x"].tolist() == pytest.approx(
        [0, 5 / SD, -5 / SD]
    )


def test_the_hour_is_the_one_that_is_written():
    times = ["2025-01-01T07:00+01:00", "2025-07-01T09:00+02:00", "2025-12-01T20:00+01:00"]
    recipe = fitted(column("at", times), ["h"], "none", **HOUR)
    assert scaled(recipe, column("at", times))["h"].tolist() == [7, 9, 20]
    assert scaled(recipe, column("at", times[1:2]))["h"].tolist() == [9]


def test_a_download_of_a_decimal_comma_file_reads_back():
    Path("in.csv").write_text("id;x;cost;count\na;1,5;2.419,02;2.267\nb;2,5;13,50;1.004\nc;7;1.000,00;999\n")
    assert run("fit in.csv --features x -o r.json") == run("apply r.json in.csv -o out.csv") == 0
    back = ss.read_table("out.csv").frame
    assert back[["cost", "count"]].to_dict("list") == {"cost": [2419.02, 13.5, 1000], "count": [2267, 1004, 999]}
    assert back["x"].std() == pytest.approx(1)


def passing_through(rows):
    moments = pd.date_range("2025-03-29", periods=rows, freq="h", tz="Europe/Paris", unit="us")
    return pa.table(
        {
            "x": np.resize(np.array(VALUES, dtype=float), rows),
            "at": moments,
            "price": pa.array([decimal.Decimal("1.10")] * rows, pa.decimal128(9, 2)),
            "tags": pa.array([[1, 2], None] * (rows // 2), pa.list_(pa.field("element", pa.int64()))),
            "key": pa.array([2**63 - 1 - row if row else None for row in range(rows)]),
        }
    )


@pytest.mark.parametrize("source", ["in/0.parquet", "in"])
def test_other_columns_of_a_parquet_file_keep_their_types_and_values(source):
    Path("in").mkdir()
    pq.write_table(table := passing_through(70), "in/0.parquet")
    assert run(f"fit {source} --features x -o r.json") == run(f"apply r.json {source} -o out.parquet") == 0
    assert pq.read_table("out.parquet").drop_columns("x").equals(table.drop_columns("x"))


def test_a_large_parquet_source_is_read_in_its_own_zone():
    Path("in").mkdir()
    pq.write_table(table := passing_through(70), "in/0.parquet")
    recipe = ss.Recipe.fit(ss.read_table("in/0.parquet"), ["h"], "none", **HOUR)
    recipe.save("r.json")
    assert run("apply r.json in -o out.parquet") == 0
    assert pd.read_parquet("out.parquet")["h"].tolist() == [moment.hour for moment in table["at"].to_pylist()]


def test_a_negative_duration_passes_through():
    Path("in.xlsx").write_bytes(formatted([-0.5 / 24, 1 / 24, 2 / 24], "[h]:mm"))
    assert run("fit in.xlsx --features n -o r.json") == run("apply r.json in.xlsx -o out.csv") == 0
    assert ss.read_table("out.csv").frame["x"].tolist() == [-1_800, 3_600, 7_200]


def test_the_sheet_is_found_by_its_name():
    def book(**sheets):
        return workbook(**{name: [["id", "x"], *zip("abcdefg", own, strict=False)] for name, own in sheets.items()})

    recipe = ss.Recipe.fit(ss.read_table(book(Budget=[1, 2, 4], Actual=VALUES), sheet="Actual"), ["x"])
    assert scaled(recipe, book(Notes=[1, 9], Budget=[1, 2], Actual=[25, 30]))["x"].tolist() == pytest.approx(
        [0, 5 / SD]
    )
    with refused("which-sheet", "Budget", "Final"):
        recipe.read(book(Budget=[1, 2], Final=[25, 30]))


def test_a_new_value_of_a_constant_column_is_refused():
    recipe = ss.Recipe.fit(pd.DataFrame({"x": VALUES, "fee": 5.5}), ["x", "fee"])
    with refused("was-constant", "fee"):
        recipe.apply(pd.DataFrame({"x": [25], "fee": [120.25]}))


@pytest.mark.parametrize("method", ["quantile-uniform", "quantile-normal"])
def test_a_quantile_scale_goes_on_beyond_its_ends(method):
    recipe, new = ss.Recipe.fit(pd.DataFrame({"x": np.linspace(1, 15, 50)}), ["x"], method), [-7.5, 15, 30.5, 400.5]
    found = recipe.apply(pd.DataFrame({"x": new}), strict=False)
    assert (found["x"].diff()[1:] > 0).all()
    assert recipe.invert(found, strict=False)["x"].tolist() == pytest.approx(new)


def test_a_scaled_file_is_not_scaled_again_nor_a_raw_one_converted_back():
    Path("in.csv").write_bytes(column("x", VALUES))
    assert run("fit in.csv -o r.json") == run("apply r.json in.csv --mark -o out.csv") == 0
    assert run("apply r.json out.csv -o twice.csv") == run("apply r.json in.csv --inverse -o back.csv") == 2
    assert run("apply r.json out.csv --inverse -o back.csv") == 0
    assert OUTSIDE in pd.read_csv("out.csv") and pd.read_csv("back.csv").equals(pd.read_csv("in.csv"))


def test_a_group_is_found_in_any_case_and_a_new_one_is_marked():
    old = pd.DataFrame({"area": ["North"] * 7 + ["South"] * 7, "x": [*VALUES, *(10 * value for value in VALUES)]})
    found = ss.Recipe.fit(old, ["x"], within="area").apply(pd.DataFrame({"area": ["NORTH", "West"], "x": [30, 30]}))
    assert found["x"].tolist() == pytest.approx([5 / SD, (30 - old["x"].mean()) / old["x"].std()])
    assert found[POOLED].tolist() == ["", "x"]


def test_an_spss_scale_of_which_a_batch_has_only_the_labelled_ends():
    for name, answers in (("old.sav", [1, 2, 3, 4, 5]), ("new.sav", [1, 5, 5])):
        pyreadstat.write_sav(pd.DataFrame({"q": answers}), name, variable_value_labels={"q": {1: "Bad", 5: "Good"}})
    recipe = ss.Recipe.fit(ss.read_table("old.sav"), ["q"], "minmax", roles={"q": "quantity"})
    assert scaled(recipe, "new.sav")["q"].tolist() == [0, 1, 1]


def test_a_long_column_of_amounts_is_read_as_a_short_one_is():
    amounts = np.random.default_rng(0).normal(0, 3_000, 30_000).round(2)
    cells = [f'"${value:,.2f}"' if value >= 0 else f'"(${-value:,.2f})"' for value in amounts]
    assert ss.read_table(column("x", cells)).frame["x"].tolist() == amounts.tolist()


def test_a_workbooks_text_follows_the_decimal_mark_of_its_other_columns():
    rows = [["cost", "visits"], ["1.200,50", "16.708"], ["3,25", "2.001"], ["7,00", "9.950"]]
    assert ss.read_table(workbook(Sheet=rows)).frame["visits"].tolist() == [16_708, 2_001, 9_950]


def test_a_scaler_takes_durations_and_pandas_gaps():
    waits = pd.DataFrame({"wait": [dt.timedelta(minutes=10), dt.timedelta(minutes=20), None, dt.timedelta(minutes=30)]})
    for table in (waits, waits.to_numpy(), pd.DataFrame({"x": [10, 20, pd.NA, 30]})):
        np.testing.assert_allclose(ss.Scaler().fit_transform(table).ravel(), [-1, 0, np.nan, 1])


@pytest.mark.parametrize("names", [[2023, 2024], ["a", "b"]])
def test_a_scaler_refuses_its_columns_in_another_order(names):
    table = pd.DataFrame([[1, 100], [2, 300], [4, 200]], columns=names)
    scaler = ss.Scaler().fit(table)
    for convert in (scaler.transform, scaler.inverse_transform):
        with refused("bad-input"):
            convert(table[names[::-1]])


def in_every_text_target(recipe, data, name):
    """The column from the library, the script and the query, or None from one that stops and names it."""

    def by_sql():
        Path("batch.csv").write_bytes(data)
        with duckdb.connect() as database:
            database.read_csv("batch.csv", all_varchar=True).create("my_table")
            return database.sql(sql_export(recipe.contents).text).df()

    results = []
    for target in (lambda: scaled(recipe, data), lambda: run_script(recipe, data, Path()), by_sql):
        try:
            results.append(target()[name].astype(float).round(9).tolist())
        except (ss.InputError, SystemExit, duckdb.Error) as error:
            assert any(own in str(error) for own in recipe.contents.inputs)
            results.append(None)
    return results


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["2.572", "3.1", "4.2"], ['"3,157"', '"3,261"']),
        (["39.8%", "55.2%", "20.1%"], ["0.5515", "0.25"]),
    ],
)
def test_numbers_that_may_be_written_in_another_way_are_refused(old, new):
    assert in_every_text_target(fitted(column("x", old)), column("x", new), "x") == [None] * 3


def test_small_percentages_under_a_heading_are_taken_as_they_were():
    recipe = fitted(column("Inflation (%)", [0.4, 2.5, 3.5, 6.25, 9]))
    assert all(in_every_text_target(recipe, column("Inflation (%)", [0.9, 0.5]), "Inflation (%)"))


def test_a_group_is_found_with_zeros_before_its_number():
    old = "shop,x\n" + "".join(f"{shop},{shop * value}\n" for shop in (1, 2) for value in VALUES)
    recipe = fitted(old.encode(), ["x"], within="shop")
    assert in_every_text_target(recipe, b"shop,x\n001,30\n002,50\n", "x") == [[round(5 / SD, 9), 0]] * 3


def test_dates_that_gain_points_are_not_read_month_first():
    old = column("day", ["1/5/2019", "1/25/2019", "1/9/2019"])
    recipe = fitted(old, ["age"], steps=[ss.Calculate("age", "days since", "day", day="2019-12-31")])
    assert in_every_text_target(recipe, column("day", ["08.02.2019", "09.02.2019"]), "age")[:2] == [None] * 2


@pytest.mark.parametrize("batch", [column("x", [25, -999, 26, -999, 22]), b"x,id,x\n1,a,25\n2,b,26\n"])
def test_a_new_code_or_a_second_column_of_the_name_is_refused(batch):
    with refused("not-read-whole", "“x”"):
        fitted(column("x", VALUES)).read(batch)


def test_a_scaled_batch_is_known_though_its_month_differed():
    draw = np.random.default_rng(0)
    old, new = (pd.DataFrame(draw.normal(mean, 200, (30, 2)).round(), columns=["a", "b"]) for mean in (1_200, 1_800))
    recipe = ss.Recipe.fit(old, ["a", "b"])
    with refused("already-scaled"):
        recipe.apply(recipe.apply(new))
