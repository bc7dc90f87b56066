"""What is not what it seems is acted on where the evidence settles it, and asked about where it does not."""

import gzip
import io
from datetime import timedelta

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

import samescale as ss
from samescale.questions.data.doubts import doubts_in
from tests.assertions import assert_states, codes, note, refusal
from tests.support import workbook

DRAW = np.random.default_rng(0)
LEVELS = DRAW.normal(50, 5, 40).round(1).tolist()


def column(values, name="x", **options):
    return ss.read_table(
        f"{name},n\n".encode() + "".join(f"{v},{j}\n" for j, v in enumerate(values)).encode(), **options
    )


def doubted(table, steps=(), ordered_by=None):
    return [doubt.note.code for doubt in doubts_in(table, list(table.frame), steps, ordered_by)]


def sheet(fill):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        fill(book.add_worksheet())
    return file.getvalue()


@pytest.mark.parametrize(
    ("values", "stand_ins"),
    [(LEVELS, [-999] * 2), (LEVELS, [-200] * 3), (LEVELS, [-998, -999] * 2), ([v - 52 for v in LEVELS], [-99.9] * 2)],
)
def test_a_code_that_stands_far_apart_is_a_gap_until_it_is_taken_back(values, stand_ins):
    table = column([*values, *stand_ins])
    np.testing.assert_allclose(table.frame["x"], [*values, *[np.nan] * len(stand_ins)])
    assert_states(note(table, "code-removed"), len(stand_ins))
    assert doubted(table) == [] and column([*values, *stand_ins], missing_values=[]).frame["x"].notna().all()


def test_a_real_value_that_looks_like_a_code_is_kept():
    balances = [*DRAW.normal(0, 800, 60).round().tolist(), -999, -200]
    assert column(balances).frame["x"].tolist() == balances


def test_a_label_outside_an_spss_scale_is_a_gap_and_a_duration_does_not_wrap(tmp_path):
    frame = pd.DataFrame({"q": [1.0, 2, 3, 4, 5, 9], "took": [90_000.0, 60, 60, 120, 600, 30]})
    labels = {"q": {1: "Bad", 5: "Good", 9: "Don't know"}}
    pyreadstat.write_sav(frame, tmp_path / "a", variable_value_labels=labels, variable_format={"took": "TIME8"})
    read = ss.read_table(tmp_path / "a").frame
    np.testing.assert_allclose(read["q"], [1, 2, 3, 4, 5, np.nan])
    assert read["took"][0] / read["took"][1] == pytest.approx(timedelta(hours=25) / timedelta(minutes=1))


@pytest.mark.parametrize("period", ["tm", "tq"])
def test_statas_months_and_quarters_are_dates(period):
    frame, file = pd.DataFrame({"when": pd.to_datetime(["2020-01-01", "2020-04-01"]), "x": [1.5, 2]}), io.BytesIO()
    frame.to_stata(file, write_index=False, convert_dates={"when": period})
    assert ss.read_table(file.getvalue()).frame["when"].tolist() == frame["when"].tolist()


def test_a_year_that_is_mostly_0_says_whether_it_ever_happened():
    table = column([0] * 30 + [1991, 2002, 1987, 2014], "yr_renovated")
    assert table.frame["yr_renovated"].tolist() == [0] * 30 + [1] * 4 and table.roles["yr_renovated"] == "flag"


def test_a_column_of_one_measured_value_gains_no_zeros():
    assert column(["1.0", "", "1.0", "", "", "1.0"]).frame["x"].isna().sum() == 3


def test_a_two_digit_year_is_not_put_decades_ahead():
    assert column(["25/03/55", "14/07/68", "30/01/04"], "Born").frame["Born"].dt.year.tolist() == [1955, 1968, 2004]


def test_dates_that_read_two_ways_are_asked_about_only_where_they_count():
    table = column(["01/02/2024", "03/04/2024", "11/06/2024", "05/09/2024"], "Day")
    assert doubted(table) == []
    assert doubted(table, ordered_by="Day") == doubted(table, [ss.Calculate("m", "month", "Day")]) == ["ambiguous-date"]


def test_pounds_do_not_read_two_ways():
    table = column(['"£532,107"', '"£98,250"', '"£410,000"'])
    assert table.frame["x"].tolist() == [532_107, 98_250, 410_000] and not codes(table) & {"ambiguous-number"}


def test_a_merged_amount_is_asked_about_before_it_is_summed():
    def fill(page):
        page.write_row(0, 0, ["Order", "Item", "Paid"])
        for row, cells in enumerate([["A", "x"], ["A", "y"], ["A", "z"], ["B", "x", 40]], 1):
            page.write_row(row, 0, cells)
        page.merge_range(1, 2, 3, 2, 855)

    total = [ss.RollUp("Order", {"Paid": ("Paid", "sum")})]
    assert doubted(ss.read_table(sheet(fill))) == [] and doubted(ss.read_table(sheet(fill)), total) == ["merged-cells"]
    once = ss.read_table(sheet(fill), merged="once")
    assert once.frame.groupby("Order")["Paid"].sum().tolist() == [855, 40] and doubted(once, total) == []


def test_error_cells_and_hidden_rows_are_counted_and_named():
    def fill(page):
        for row, cells in enumerate([["x", "y"], *([n + 0.5, n * n] for n in range(8))]):
            page.write_row(row, 0, cells)
        page.write_formula(2, 0, "=1/0", value="#DIV/0!")
        page.set_row(5, options={"hidden": True})

    table = ss.read_table(sheet(fill))
    assert (note(table, "error-cells").rows, note(table, "hidden-rows").rows) == ((3,), (6,))


def test_a_row_of_words_among_the_numbers_is_asked_about():
    rows = [f"{name},{j}.5,{j * j}" for j, name in enumerate("abcdefghijkl")]
    table = ss.read_table("\n".join(["k,x,y", *rows[:6], "Part two,Width,Depth", *rows[6:]]).encode())
    assert (doubted(table), note(table, "wordy-rows").rows) == (["wordy-rows"], (8,))


def test_rounded_totals_beside_a_rate_are_set_aside_at_every_depth():
    parts = [DRAW.uniform(5_000, 80_000, (7, 3)) for _ in range(4)]
    rows = [sum(own.sum(axis=0) for own in parts), *(row for own in parts for row in (own.sum(axis=0), *own))]
    frame = pd.DataFrame(np.round(rows, -2), columns=[*"abc"]).assign(price=DRAW.uniform(150, 300, 33).round())
    read = ss.read_table(frame.rename("Area {}".format).to_csv().encode()).frame
    np.testing.assert_array_equal(read[[*"abc"]], np.vstack(parts).round(-2))


def test_each_profit_in_an_account_is_a_total():
    sales, costs, overheads = (DRAW.uniform(low, 2 * low, (3, 4)).round(2) for low in (9_000, 2_000, 900))
    gross = sales.sum(axis=0) - costs.sum(axis=0)
    rows = [*sales, sales.sum(axis=0), *costs, costs.sum(axis=0), gross, *overheads, overheads.sum(axis=0)]
    frame = pd.DataFrame(np.round([*rows, gross - overheads.sum(axis=0)], 2), columns=[*"abcd"])
    read = ss.read_table(frame.rename("Line {}".format).to_csv().encode()).frame
    np.testing.assert_allclose(read[[*"abcd"]], [*sales, *costs, *overheads])


def test_a_sheet_whose_rows_are_the_measures_is_asked_about():
    stores = pd.DataFrame(DRAW.lognormal([3, 6, 10, 13], 0.3, (9, 4)).round(), [*"abcdefghi"], ["p", "q", "r", "s"])
    assert doubted(ss.read_table(stores.T.to_csv().encode()))[0] == "sideways"
    assert doubted(ss.read_table(stores.T.to_csv().encode(), turn=True)) == []


def test_western_text_is_shown_and_blocks_nothing():
    table = ss.read_table("Straße,Größe\nÄb,1.5\nCd,2.5\nEf,4\n".encode("cp1252"))
    assert_states(note(table, "western-encoding"), "Straße")
    assert doubted(table) == []


def test_several_lines_are_joined_as_the_header():
    data = b"Town,Births,Deaths\nname,per year,per month\nEly,1.5,2\nRye,3,4.5\nBath,7,6\n"
    frame = ss.read_table(data, header_row=1, header_lines=2).frame
    assert list(frame) == ["Town name", "Births per year", "Deaths per month"] and len(frame) == 3


def test_every_row_like_one_is_dropped():
    data = b"Town,x\nEly,1\nNorth (region),9\nRye,3\nSouth (Region),17\nRegional,5\n"
    assert ss.read_table(data, drop_like={"Town": "region"}).frame["Town"].tolist() == ["Ely", "Rye", "Regional"]


def test_blocks_are_stacked_with_their_titles():
    blocks = [
        [[year], ["Town", "x", "y"], ["Ely", j, 2.5], ["Rye", 7, j], ["Bath", 4, 11], []]
        for j, year in enumerate(["Spring", "Autumn"], 1)
    ]
    frame = ss.read_table(workbook(A=[*blocks[0], *blocks[1]]), stack=True).frame
    assert frame["Section"].tolist() == ["Spring"] * 3 + ["Autumn"] * 3 and frame["x"].tolist() == [1, 7, 4, 2, 7, 4]


def test_a_sheet_is_turned_on_its_side():
    frame = ss.read_table(b"Town,Ely,Rye,Bath\nPeople,20,4,94\nArea,59.5,4.2,29\n", turn=True).frame
    assert frame.to_dict("list") == {"Town": ["Ely", "Rye", "Bath"], "People": [20, 4, 94], "Area": [59.5, 4.2, 29]}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("ACCTNUM", DRAW.choice(np.arange(10_000_000, 99_999_999, 7_919), 200, replace=False)),
        ("SHIPZIP", DRAW.choice(DRAW.integers(10_000, 99_999, 30), 200)),
        ("Kennz.", np.arange(1_000, 3_000, 10)),
        ("Sija", DRAW.permutation(200) + 1),
    ],
)
def test_a_label_is_known_by_its_values(name, values):
    frame = pd.DataFrame({"x": DRAW.normal(size=200), name: values, "Pay": DRAW.lognormal(10, 0.4, 200).round()})
    roles = ss.read_table(frame.to_csv(index=False).encode()).roles
    assert roles[name] != "quantity" and roles["Pay"] == "quantity"


def test_a_very_wide_file_and_a_gzip_that_swells_are_refused(monkeypatch):
    assert refusal(ss.read_table, b",".join([b"1"] * 1_000_000) + b"\n") == "too-many-columns"
    monkeypatch.setenv("SAMESCALE_MAX_MB", "1")
    assert refusal(ss.read_table, gzip.compress(b"1,2\n" * 1_000_000)) == "too-large"


@pytest.mark.parametrize("seed", range(10))
def test_order_lines_that_add_up_by_their_prices_are_no_totals(seed):
    draw = np.random.default_rng(seed)
    product, count = draw.integers(0, 3, 200), draw.integers(1, 6, 200)
    prices = np.array([[24.99, 11.37], [149.95, 98.12], [75.49, 31.03]])[product] * count[:, None]
    frame = pd.DataFrame(prices.round(2), columns=["Revenue", "Cost"]).assign(Product=np.array([*"abc"])[product])
    table = ss.read_table(frame.to_csv(index=False).encode())
    assert len(table.frame) == 200 and doubted(table) == []


@pytest.mark.parametrize("values", [[199, 299, 499, 999] * 9, [*range(10, 150, 7), -100, -100], [*LEVELS, 99, 99]])
def test_a_price_or_a_refund_is_not_removed_as_a_code(values):
    assert column(values).frame["x"].tolist() == values


def test_rows_that_wait_for_their_date_are_data():
    days = ["Pending"] * 3 + [f"2024-01-{day:02}" for day in range(1, 25)]
    frame = pd.DataFrame({"Shipped": days, "Sales": LEVELS[:27], "Cost": LEVELS[-27:]})
    assert len(ss.read_table(frame.to_csv(index=False).encode()).frame) == 27


def test_capitals_that_are_the_point_keep_levels_apart():
    assert column(["AABB", "AaBb", "aabb"] * 9).frame["x"].nunique() == 3
    assert column(["North", "NORTH", "North", "South"] * 9).frame["x"].nunique() == 2
