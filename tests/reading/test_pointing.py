"""Files with several tables, and the user's say in where a table is."""

import csv

import pandas as pd
import pytest

import samescale as ss
from samescale.reading.original import Original
from tests.assertions import codes, note, refusal
from tests.support import workbook

FIRST = "Staff\nname,height,mass\nAnn,1.5,60\nBo,1.75,82\nCy,1.6,71\nDi,1.9,95\nTotal,6.75,308\n"
SECOND = "Visits\nday,visits\n2025-01-01,4\n2025-01-02,9\n2025-01-03,2\n"
BOTH = f"{FIRST}\n{SECOND}"


@pytest.fixture(params=["text", "xlsx"])
def read(request):
    def as_file(text):
        return text.encode() if request.param == "text" else workbook(S=list(csv.reader(text.splitlines())))

    return lambda text, **pointing: ss.read_table(as_file(text), **pointing)


def names(table):
    return table.frame["name"].tolist()


def test_the_main_table_is_read_and_the_other_offered(read):
    table = read(BOTH)
    assert (names(table), note(table, "other-tables").severity) == (["Ann", "Bo", "Cy", "Di"], "warning")
    assert [(found.title, found.first_line) for found in table.reading.tables] == [("Staff", 1), ("Visits", 9)]
    for pointing in ({"table": 2}, {"header_row": 10}):
        other = read(BOTH, **pointing)
        assert (other.frame["visits"].tolist(), note(other, "other-tables").severity) == ([4, 9, 2], "info")


def test_a_summary_above_the_table_is_passed_over(read):
    table = read(SECOND + "\nname,height,mass\n" + "".join(f"p{n},1.{n},6{n % 7}\n" for n in range(20)))
    assert (len(table.frame), table.reading.table) == (20, 2)


@pytest.mark.parametrize("cell", ["x", '"two\n\nlines"'])
def test_a_second_table_far_down_is_found(cell):
    rows = "".join(f"{cell},{n}.5,{n % 9}\n" for n in range(3_000))
    table = ss.read_table(f"name,height,mass\n{rows}\n{SECOND}".encode())
    assert (len(table.frame), len(table.reading.tables)) == (3_000, 2)


def test_the_same_header_under_a_new_title_is_stacked_with_its_title(read):
    again = FIRST.replace("Staff", "Last year").replace("60", "58")
    stacked = read(f"{FIRST}\n{again}").frame
    assert stacked["Section"].tolist() == ["Staff"] * 4 + ["Last year"] * 4 and stacked["mass"][4] == 58
    for apart in ({"stack": False}, {"table": 1}):
        assert read(f"{FIRST}\n{again}", **apart).frame["mass"].tolist() == [60, 82, 71, 95]


def test_tables_side_by_side(read):
    right = ["day,visits", "2025-01-01,4", "2025-01-02,9", "2025-01-03,2", ",", ","]
    text = "\n".join(f"{one},,{other}" for one, other in zip(FIRST.splitlines()[1:], right, strict=True))
    assert list(read(text).frame) == ["name", "height", "mass"] and len(read(text).frame) == 4
    assert read(text, table=2).frame["visits"].tolist() == [4, 9, 2]


def test_the_last_row(read):
    assert names(read(BOTH, last_row=4)) == ["Ann", "Bo"]
    assert names(read(FIRST, last_row=7))[-1] == "Total"


def test_keeping_and_dropping_rows(read):
    assert names(read(FIRST, keep_rows=[7]))[-1] == "Total"
    table = read(FIRST, drop_rows=[3, 5])
    assert (names(table), note(table, "rows-dropped").rows) == (["Bo", "Di"], (3, 5))


@pytest.mark.parametrize(("pointing", "rows"), [({"keep_rows": [7]}, 5), ({"drop_rows": [7]}, 4)])
def test_a_doubt_is_settled_either_way(read, pointing, rows):
    text = FIRST.replace("Total,6.75,308", "World,1.7,80")
    assert note(read(text), "doubtful-total").rows == (7,)
    table = read(text, **pointing)
    assert len(table.frame) == rows and "doubtful-total" not in codes(table)


def test_a_row_taken_for_units_or_a_misfit_can_be_put_back():
    text = FIRST.replace("Ann", ",m,kg\nAnn").replace("82", "82,7").encode()
    assert ss.read_table(text, keep_rows=[3, 5]).frame["mass"].fillna(0).tolist() == [0, 60, 82, 71, 95]


def test_the_header_may_be_far_down():
    text = "".join(f"{n},{n}\n" for n in range(2_000)) + FIRST
    assert names(ss.read_table(text.encode(), header_row=2_002)) == ["Ann", "Bo", "Cy", "Di"]


def test_rows_of_a_file_with_named_columns_count_from_one():
    data = pd.DataFrame({"x": [5, 6, 7, 8]}).to_parquet()
    assert ss.read_table(data, drop_rows=[1], last_row=3).frame["x"].tolist() == [6, 7]


def test_a_download_has_the_same_rows():
    overrides = {"table": 1, "drop_rows": [4], "keep_rows": [7]}
    cells = Original(ss.read_table(BOTH.encode(), **overrides), BOTH.encode(), overrides).cells()
    assert cells["mass"].tolist() == ["60", "71", "95", "308"]


@pytest.mark.parametrize(
    ("pointing", "code"),
    [
        ({"table": 3}, "unknown-table"),
        ({"table": 0}, "unknown-table"),
        ({"header_row": 8}, "bad-header-row"),
        ({"header_row": 99}, "bad-header-row"),
        ({"last_row": 2}, "bad-row"),
        ({"last_row": 99}, "bad-row"),
        ({"keep_rows": [1]}, "bad-row"),
        ({"drop_rows": ["x"]}, "bad-row"),
        ({"keep_rows": [3], "drop_rows": [3]}, "bad-row"),
        ({"drop_rows": [3, 4, 5, 6]}, "no-rows"),
    ],
)
def test_pointing_at_nothing_is_refused(read, pointing, code):
    assert refusal(read, BOTH, **pointing) == code
