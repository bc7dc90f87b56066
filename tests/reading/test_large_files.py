"""Past 1 MB, columns of plain decimals are parsed directly. Whatever comes late in the file must still be seen."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.reading.layout.body import read_body
from samescale.reading.read import written_cells
from tests.assertions import codes, refused

ROWS = 60_000
DRAW = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {"weight": DRAW.lognormal(3, 1, ROWS).round(2), "visits": DRAW.poisson(40, ROWS), "rate": DRAW.random(ROWS)}
)


@cache
def table_text(**dialect):
    return FRAME.to_csv(index=False, **dialect)


def large_file(*last_lines, **dialect):
    return (table_text(**dialect) + "".join(f"{line}\n" for line in last_lines)).encode()


@pytest.mark.parametrize("dialect", [{}, {"sep": ";", "decimal": ","}, {"decimal": ","}, {"lineterminator": "\r\n"}])
@pytest.mark.parametrize("start", ["", "\ufeff", "Ventes détaillées\n"])
def test_every_value_is_read_exactly(dialect, start):
    table = ss.read_table(start.encode() + large_file(**dialect))
    pd.testing.assert_frame_equal(table.frame, FRAME, check_exact=True)
    assert table.reading.columns["weight"].decimal == dialect.get("decimal", ".")


@pytest.mark.parametrize(
    ("line", "weight", "code"),
    [
        (",7,0.5", np.nan, None),
        ("N/A,7,0.5", np.nan, None),
        ('"1,234.5",7,0.5', 1234.5, None),
        ("heavy,7,0.5", np.nan, "unreadable-cells"),
        ("inf,7,0.5", np.nan, "infinite"),
    ],
)
def test_an_odd_cell_on_the_last_line_is_read_as_anywhere_else(line, weight, code):
    table = ss.read_table(large_file(line))
    np.testing.assert_array_equal(table.frame["weight"], [*FRAME["weight"], weight])
    assert codes(table) == {code} - {None}


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        ([",".join(map(str, FRAME.sum()))], "totals-row"),
        (["", "Source: the scales"], "footer"),
        (["1.5,2"], "ragged-rows"),
        (["weight,visits,rate"], "repeated-header"),
    ],
)
def test_what_follows_the_table_is_set_aside(lines, code):
    table = ss.read_table(large_file(*lines))
    assert len(table.frame) == ROWS and code in codes(table)


def test_a_late_leading_zero_keeps_a_column_of_codes_as_text():
    assert ss.read_table(large_file("1.5,007,0.5")).frame["visits"].iloc[-1] == "007"


def test_the_cells_as_written_are_still_text():
    data = large_file("1.50,7,0.5")
    assert dict(written_cells(read_body(data, {}, typed=False), ss.read_table(data)))["weight"][-1].as_py() == "1.50"


@pytest.mark.parametrize("quote", ["", '"'])
def test_rows_that_turn_uneven_far_down(quote):
    head, *lines = table_text().splitlines()
    lines[500:] = [f"{line},{quote}{quote}" for line in lines[500:]]
    lines[55_000] += "7"
    table = ss.read_table("\n".join([head, *lines]).encode())
    pd.testing.assert_frame_equal(table.frame, FRAME.drop(55_000).reset_index(drop=True), check_exact=True)
    assert [entry.line for entry in table.reading.set_aside] == [55_002]


def test_a_quote_left_open_far_down_is_named():
    lines = table_text().splitlines()
    lines[3_000] = f'"{lines[3_000]}'
    with refused("unclosed-quote", 3_001):
        ss.read_table("\n".join(lines).encode())
