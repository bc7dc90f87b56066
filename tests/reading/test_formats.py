import datetime
import decimal
import io
import json
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
import xlwt

import samescale as ss
from samescale.cli import main
from tests.assertions import codes, refused
from tests.support import workbook

ROWS = [["name", "mass", "ratio"], ["Ann", 60, 1.234], ["Bo", 82, 2.345], ["Cy", 1.9e27, 3.456]]
FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0])


def parquet(table):
    file = io.BytesIO()
    pq.write_table(table, file)
    return file.getvalue()


def zipped(name, content=b""):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


def test_xlsx_starts_on_the_likeliest_sheet_and_finds_the_table_in_it():
    rows = [["Staff"], [], *([None, *row] for row in ROWS), [], ["Source: HR"]]
    data = workbook(Cover=[["Report"], ["Year", 2025]], Staff=rows, Other=[["a"], [1]])
    table = ss.read_table(data)
    pd.testing.assert_frame_equal(table.frame, FRAME)
    assert (table.reading.sheet, table.reading.header_row) == ("Staff", 3)
    assert "ambiguous-number" not in codes(table)
    assert ss.read_table(data, sheet="Other").frame.to_dict("list") == {"a": [1]}
    with refused("unknown-sheet", "“staf”"):
        ss.read_table(data, sheet="staf")


def test_xlsx_dates_flags_and_numbers_typed_as_text():
    day = datetime.date(2025, 3, 4)
    table = ss.read_table(
        workbook(S=[["day", "ok", "n"], [day, True, "1,250.5"], [day, False, 3], [None, True, "#N/A"]])
    )
    assert table.frame["day"].tolist() == [pd.Timestamp(day)] * 2 + [pd.NaT]
    assert (table.roles["ok"], table.frame["n"].dropna().tolist()) == ("flag", [1250.5, 3])


def test_xls(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Staff")
    for (row, place), value in np.ndenumerate(np.array(ROWS, dtype=object)):
        sheet.write(row, place, value)
    book.save(tmp_path / "staff.csv")
    pd.testing.assert_frame_equal(ss.read_table(tmp_path / "staff.csv").frame, FRAME)


def test_parquet():
    pd.testing.assert_frame_equal(ss.read_table(FRAME.set_axis([0, 1, 5]).to_parquet()).frame, FRAME)
    columns = {
        "small": pa.array([0.1, None], pa.float32()),
        "price": [decimal.Decimal("1.250"), decimal.Decimal("2.500")],
        "when": pa.array([0, 86_400], pa.timestamp("s", "Europe/Paris")),
        "kind": pa.array(["a", "b"]).dictionary_encode(),
        "id": [2**60 + 1, 2**60 + 2],
        "tags": [[1], [2]],
    }
    table = ss.read_table(parquet(pa.table(columns)))
    assert table.frame.iloc[0].tolist() == [0.1, 1.25, pd.Timestamp("1970-01-01 01:00"), "a", str(2**60 + 1)]
    assert codes(table) == {"nested-columns"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\n1,2\n", "a PDF"),
        (b"\x89PNG\r\n\x1a\n", "a PNG image"),
        (b"\xff\xd8\xff\xe0", "a JPEG image"),
        (b"<html><table>", "a web page"),
        (b'[{"a": 1}]', "a JSON file"),
        (b"\x1f\x8b\x08", "a compressed archive"),
        (zipped("word/document.xml"), "a Word document"),
        (zipped("a.csv"), "a zip archive"),
        (bytes(range(256)) * 4, "binary|not text"),
        (workbook(S=ROWS)[:900], "damaged"),
        (zipped("xl/workbook.xml", b"<"), "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (FRAME.to_parquet()[:-9], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_table_is_named(data, cause):
    with pytest.raises(ss.InputError, match=cause):
        ss.read_table(data)


def far_corner():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "x")
        sheet.write("ZZ1000000", 1)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: b"a\n" + b"1\n" * 600_000, "too-large"),
        (lambda: b"a," * 2001 + b"\n" + b"1," * 2001, "too-many-columns"),
        (lambda: b"a,b,c\n" + b"1,2,3\n" * 90_000, "too-many-cells"),
        (lambda: parquet(pa.table({"a": np.zeros(300_000)})), "too-many-cells"),
        (lambda: parquet(pa.table({"a": ["x" * 1000] * 4_000})), "too-large"),
        (lambda: zipped("xl/workbook.xml", b" " * 4_000_000), "too-large"),
        (far_corner, "too-many-cells"),
    ],
)
def test_input_past_a_limit_is_refused(monkeypatch, make, code):
    monkeypatch.setenv("SAMESCALE_MAX_MB", "1")
    with pytest.raises(ss.InputError) as refusal:
        ss.read_table(make())
    assert refusal.value.note.code == code


def test_profile_prints_the_reading(tmp_path, capsys):
    path = tmp_path / "sales.csv"
    path.write_text("Sales\nday;amount\n01/02/2025;1,5 €\n03/04/2025;2,5 €\n", encoding="utf-8")
    assert main(["profile", str(path)]) == 0
    assert "Separator: semicolon; Header: line 2" in capsys.readouterr().out
    assert main(["profile", str(path), "--json", "--date-order", "month-first"]) == 0
    printed = json.loads(capsys.readouterr().out)
    day, amount = printed["columns"]
    assert (day["first"][:10], amount["role"], amount["mean"], amount["unit"]) == ("2025-01-02", "quantity", 2, "€")
    assert printed["set_aside"] == [{"line": 1, "reason": "above the table", "text": "Sales"}]


@pytest.mark.parametrize("flags", [[], ["--header-row", "x"]])
def test_profile_refuses_bad_input_in_one_line(tmp_path, capsys, flags):
    (tmp_path / "a.csv").write_bytes(b"%PDF-1.4")
    assert main(["profile", str(tmp_path / "a.csv"), *flags]) == 2
    printed = capsys.readouterr()
    assert (printed.out, len(printed.err.splitlines())) == ("", 1)
