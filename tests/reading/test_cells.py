from math import nan

import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import samescale as ss
from tests.assertions import assert_states, codes, note


def column(*cells, name="x", separator="\t", **overrides):
    lines = [f"who{separator}{name}", *(f"p{number}{separator}{cell}" for number, cell in enumerate(cells))]
    return ss.read_table("\n".join(lines).encode(), **overrides)


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["1,5", "-2,25", "3"], [1.5, -2.25, 3], ""),
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6], ""),
        (["1.234,5", "1.000.000"], [1234.5, 1e6], ""),
        (["1 234,5", "1\u00a0000", "2\u202f000"], [1234.5, 1000, 2000], ""),
        (["1'234.5", "1’000"], [1234.5, 1000], ""),
        (["4,53,375.00", "1,00,000"], [453375, 1e5], ""),
        ([" $1,618.50 ", "-$3", "$-4", "$(5.00)", "($6)", " $-   ", "-"], [1618.5, -3, -4, -5, -6, 0, 0], "$"),
        (["12,50 €", "1.200,00 €"], [12.5, 1200], "€"),
        (["USD 5", "USD 7.5"], [5, 7.5], "USD"),
        (["12.5%", "3 %", "-1%"], [12.5, 3, -1], "%"),
        (["1 day", "12 days"], [1, 12], "days"),
        (["5 m", "7.5m"], [5, 7.5], "m"),
        (["300 K", "280 K"], [300, 280], "K"),
        (["2700K", "6500K"], [2700, 6500], "K"),
        (["100m", "400m", "5k"], [100, 400, 5000], "m"),
        (["12.50 DR", "500.00 CR"], [-12.5, 500], ""),
        (["6.1 p", "6.2", "6.3", "6.4"], [6.1, 6.2, 6.3, 6.4], ""),
        (["40 m²", "55 m²"], [40, 55], "m²"),
        (["1.1k", "2M", "3 bn", "40"], [1100, 2e6, 3e9, 40], ""),
        (["£5m", "£1.5m"], [5e6, 1.5e6], "£"),
        (["−1.5", "2-", "+3", ".5"], [-1.5, -2, 3, 0.5], ""),
        (["1e-15", "2.5E+27", "3 × 10^4"], [1e-15, 2.5e27, 3e4], ""),
        (["1.5×10-8", "2×10⁻³", "4 x 10^(2)", "3·10²"], [1.5e-8, 2e-3, 400, 300], ""),
        (["4.1 bp", "3.9 e", "5.2", ":"], [4.1, 3.9, 5.2, nan], ""),
        (["₹4 Lakh", "₹1.2 Crore", "₹2 Cr"], [4e5, 1.2e7, 2e7], "₹"),
        (["0.3*", "1.5#", "***", "2"], [0.3, 1.5, nan, 2], ""),
        (["0.31", "<0.05", "> 9.5"], [0.31, 0.05, 9.5], ""),
        (["26:00:30", "0:01:05.5"], [93_630, 65.5], "s"),
        (["1h 30m", "45m", "PT1M3S"], [5_400, 2_700, 63], "s"),
        (["1", "", "1", ""], [1, 0, 1, 0], ""),
        (["1,5E+03", "2"], [1500, 2], ""),
        (["1900000000000000000000000000", "1000"], [1.9e27, 1000], ""),
        (["4.5±0.1", "3"], [4.5, 3], ""),
        (["\uff11\uff12", "3"], [12, 3], ""),
        (["1", "", " ", "NA", "n/a", "?", "None", "-", "#DIV/0!", "NULL", "..", "2"], [1, *[nan] * 10, 2], ""),
        (["1.5", "inf", "-Infinity", "2"], [1.5, nan, nan, 2], ""),
    ],
)
def test_numbers(cells, values, unit):
    table = column(*cells)
    assert_array_equal(table.frame["x"], values)
    assert table.units.get("x", "") == unit
    assert "unreadable-cells" not in codes(table)


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "120", "999"],
        ["4111111111111111123", "4111111111111111124"],
        ["None", "Brick", "-"],
        ["NA", "EMEA", "APAC"],
        ["12A", "14C", "3D", "9F"],
        ["4G", "5G", "4G", "5G"],
        ["0", "1", "2"] * 8 + ["3+"] * 4,
        ["10.0.0.1", "10.0.0.2"],
        ["18.00.00", "19.00.00"],
        ["2010-11", "2011-12"],
        ["2017.1/4", "2017.2/4"],
        ["2017/4", "2018/1"],
        ["09:15:00", "18:30:00"],
        ["<18", "25", ">65"] * 4,
        ["Jan 15", "Feb 01"],
        ["1st", "2nd", *(f"{n}th" for n in range(4, 20))],
        [*(f"{n}.5N" for n in range(40, 52)), "33.9S"],
        ["0x1A", "0x2B"],
    ],
)
def test_text_stays_as_written(cells):
    assert column(*cells).frame["x"].tolist() == cells


def test_codes_with_leading_zeros_are_identifiers():
    assert column("01", "02", "01").roles["x"] == "identifier"


def test_mixed_units_are_never_added_together():
    table = column("5 kg", "300 g", "2 kg", "40 g")
    assert (table.roles["x"], codes(table)) == ("identifier", {"mixed-units"})


def test_a_few_unreadable_cells_are_listed_by_line():
    table = column(*range(1, 9), "ten", "1.2.3")
    assert_array_equal(table.frame["x"], [*range(1, 9), nan, nan])
    assert_states(note(table, "unreadable-cells"), "“ten”", 10, "“1.2.3”", 11)


@pytest.mark.parametrize(
    ("cell", "options", "value", "noted"),
    [
        ("1,234", {}, 1234, True),
        ("1,234", {"separator": ";"}, 1.234, True),
        ("1.234", {"separator": ";"}, 1234, True),
        ("1.234", {}, 1.234, True),
        ("1,234", {"decimal": ","}, 1.234, False),
        ("1.234", {"decimal": {"x": ","}}, 1234, False),
        ("0,234", {}, 0.234, False),
    ],
)
def test_a_number_that_reads_two_ways(cell, options, value, noted):
    table = column(cell, "5", **options)
    assert (table.frame["x"][0], "ambiguous-number" in codes(table)) == (value, noted)


def test_other_columns_settle_a_doubt_but_each_keeps_what_it_proves():
    assert ss.read_table(b"a;b\n1.5;1.234\n2.5;2.345\n").frame["b"].tolist() == [1.234, 2.345]
    assert ss.read_table(b"a;b\n1.5;1,5\n2.5;2,5\n").frame.to_numpy().tolist() == [[1.5, 1.5], [2.5, 2.5]]


def test_a_stand_in_is_a_gap_until_it_is_taken_back():
    cells = ["3.5", "-999", "4", "2.5", "-1.5"]
    assert column(*cells).frame["x"].min() == -1.5
    assert_states(note(column(*cells), "code-removed"), "“x”", -999)
    for back in ([], {"x": []}):
        assert column(*cells, missing_values=back).frame["x"].min() == -999
    assert column(*cells, missing_values=[-999]).frame["x"].min() == -1.5
    assert not column("-200", "-200", "-150", "40", "300").notes
    assert not column("1", "50", "99", "99", "70").notes


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *(
            (cell, "2025-03-14")
            for cell in ("2025-03-14", "2025/3/14", "14/03/2025", "3/14/25", "14.03.2025", "14-Mar-25")
        ),
        *((cell, "2025-03-14") for cell in ("March 14, 2025", "Friday, 14th March 2025", "14MAR2025")),
        *((cell, "2025-03-01") for cell in ("2025-03", "Mar 2025", "03/2025", "2025M03")),
        ("20250314T180500", "2025-03-14 18:05"),
        *((cell, "2025-03-14 18:05") for cell in ("2025-03-14T18:05:00Z", "3/14/2025 6:05 PM", "14.03.2025 18.05.00")),
    ],
)
def test_dates(cell, expected):
    table = column(cell, cell, "N/A")
    assert table.frame["x"].tolist() == [pd.Timestamp(expected)] * 2 + [pd.NaT]
    assert "ambiguous-date" not in codes(table)


@pytest.mark.parametrize("cell", ["20250314", "45730", "1741910400"])
def test_numbers_are_dates_only_under_a_dates_name(cell):
    assert column(cell, name="Order date").frame["Order date"][0] == pd.Timestamp("2025-03-14")
    assert column(cell).frame["x"][0] == int(cell)


def test_the_whole_column_settles_the_order():
    assert column(*["01/02/2025"] * 500, "01/13/2025").frame["x"][0] == pd.Timestamp("2025-01-02")


def test_an_order_that_cannot_be_settled_is_noted_and_can_be_switched():
    table = column("01/02/2025", "03/04/2025")
    assert table.frame["x"][0] == pd.Timestamp("2025-02-01")
    assert_states(note(table, "ambiguous-date"), "“01/02/2025”")
    assert table.reading.columns["x"].date_order == "day-first"
    assert column("01/02/2025", date_order="month-first").frame["x"][0] == pd.Timestamp("2025-01-02")


def test_an_impossible_date_is_reported_and_times_are_as_written():
    assert_states(note(column("28/02/2025", "30/02/2025", "14/03/2025"), "unreadable-cells"), "“30/02/2025”", 3)
    assert column("2025-03-14T12:00+01:00", "2025-03-14T13:00+02:00").frame["x"].dt.hour.tolist() == [12, 13]


@pytest.mark.parametrize("name", ["Sales to date", "Valued at"])
def test_money_is_not_taken_for_a_count_of_days(name):
    assert column("25000", "32000", name=name).frame[name].tolist() == [25000, 32000]


def test_a_year_that_may_come_first_is_pointed_out():
    assert "ambiguous-year" in codes(column("24-01-15", "24-01-16", "24-01-17"))


@pytest.mark.parametrize(("suffix", "kind"), [("square metres", "number"), ("rooms on the top floor", "text")])
def test_a_unit_is_short_and_a_phrase_is_not_one(suffix, kind):
    data = "size\n" + "".join(f"{n} {suffix}\n" for n in range(20, 50))
    assert ss.read_table(data.encode()).reading.columns["size"].kind == kind


@pytest.mark.parametrize(("cell", "expected"), [("202503", "2025-03-01"), ("2025031418", "2025-03-14 18:00")])
def test_a_dates_parts_run_together(cell, expected):
    assert column(cell, name="Period").frame["Period"][0] == pd.Timestamp(expected)
    assert column(cell, "202513", name="Period").frame["Period"][0] == int(cell)


def test_a_year_and_a_quarter_are_no_day():
    assert column("2017.2", "2017.3", name="Date").frame["Date"].tolist() == [2017.2, 2017.3]


def test_a_value_beyond_a_limit_is_not_shown_as_a_fact():
    found = note(column("0.31", "<0.05", "0.4"), "at-limit")
    assert (found.severity, found.rows) == ("warning", (3,))


@pytest.mark.parametrize(("name", "seconds"), [("Lap time", 95), ("Hours worked", 5_700)])
def test_a_duration_of_two_parts_follows_its_name(name, seconds):
    assert column("1:35", "2:00", name=name).frame[name][0] == seconds


@pytest.mark.parametrize("value", ["-9.99", "-0.99", "-7777"])
def test_other_stand_ins(value):
    assert column("0.5", value, "0.7", value, "1.1").frame["x"].isna().tolist() == [False, True, False, True, False]
    assert not column("0.5", "-0.99", "-0.7", "-0.99", "1.1").notes


@pytest.mark.parametrize(
    ("name", "unit"),
    [("Income (k$)", "k$"), ("Speed [km/h]", "km/h"), ("Rain(mm)", "mm"), ("Score (1-100)", None), ("CO(GT)", None)],
)
def test_units_in_headings(name, unit):
    assert column("2", "3", name=name).units.get(name) == unit
