import datetime
import decimal
import gzip
import io
import json
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import xlsxwriter
import xlwt

import samescale as ss
from samescale.cli import main
from tests.assertions import codes, note, refused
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
        (b'{"a": 1}', "a JSON file"),
        (b'[{"a": 1', "damaged"),
        (b"\x1f\x8b\x08", "damaged"),
        (b"7z\xbc\xaf", "an archive"),
        (gzip.compress(gzip.compress(b"a\n1\n")), "an archive"),
        (b"$FL2@(#) SPSS" + bytes(40), "damaged"),
        (b"<stata_dta><header>", "damaged"),
        (zipped("word/document.xml"), "a Word document"),
        (zipped("a.png"), "a zip archive"),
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


def stata(frame, **options):
    file = io.BytesIO()
    frame.to_stata(file, write_index=False, **options)
    return file.getvalue()


@pytest.mark.parametrize("version", [114, 118])
def test_stata_with_its_labels(version):
    frame = pd.DataFrame({"sex": [1, 2, 2], "mood": [1, 3, 5], "pay": np.array([0.1, np.nan, 2.5], dtype="float32")})
    frame["hired"] = pd.to_datetime(["2020-01-31", "2021-02-01", "2022-03-04"])
    labels = {"sex": {1: "male", 2: "female"}, "mood": {1: "low", 5: "high"}}
    data = stata(frame, version=version, value_labels=labels, variable_labels={"pay": "Pay (k$)"})
    table = ss.read_table(data)
    assert table.frame.iloc[0].tolist() == ["male", 1, 0.1, pd.Timestamp("2020-01-31")]
    assert (table.frame["pay"].isna().sum(), table.units, table.reading.labels) == (
        1,
        {"pay": "k$"},
        {"pay": "Pay (k$)"},
    )


def test_spss_with_the_values_that_it_declares_missing(tmp_path):
    frame = pd.DataFrame({"age": [34.0, 99.0, 51.0], "vote": [1.0, 2.0, 9.0], "born": [datetime.date(1990, 5, 1)] * 3})
    labels = {"vote": {1: "for", 2: "against", 9: "refused"}, "age": {99: "not given"}}
    pyreadstat.write_sav(frame, tmp_path / "a", variable_value_labels=labels, missing_ranges={"age": [99], "vote": [9]})
    read = ss.read_table(tmp_path / "a").frame
    assert (read["age"].dropna().tolist(), read["vote"].dropna().tolist()) == ([34, 51], ["for", "against"])
    assert read["born"][0] == pd.Timestamp("1990-05-01")


RECORDS = FRAME.to_dict("records")


@pytest.mark.parametrize(
    "data",
    [
        json.dumps(RECORDS, indent=2).encode(),
        "\n".join(map(json.dumps, RECORDS)).encode(),
        json.dumps({"page": 1, "result": {"rows": RECORDS}}).encode(),
        json.dumps([{"page": 1}, RECORDS]).encode(),
        json.dumps(ROWS).encode(),
        gzip.compress(FRAME.to_csv(index=False).encode()),
        zipped("data/staff.csv", FRAME.to_csv(index=False)),
        zipped("staff.xlsx", workbook(S=ROWS)),
    ],
    ids=["records", "lines", "wrapped", "paged", "rows", "gzip", "zip", "zipped workbook"],
)
def test_json_and_archives(data):
    pd.testing.assert_frame_equal(ss.read_table(data).frame, FRAME)


def test_json_records_within_records_and_a_decimal_mark():
    records = [{"id": 2**60 + n, "size": {"kg": 1.234 + n}, "tags": [1], "ok": True} for n in range(2)]
    table = ss.read_table(json.dumps(records).encode(), decimal=",")
    assert table.frame.iloc[0].tolist() == [str(2**60), 1.234, "TRUE"] and "nested-columns" in codes(table)


def test_a_zip_of_tables_opens_on_the_largest_and_offers_the_rest():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("codes.csv", "k,n\na,1\n")
        archive.writestr("__MACOSX/._staff.csv", "x" * 999)
        archive.writestr("staff.csv", FRAME.to_csv(index=False))
    table = ss.read_table(file.getvalue())
    assert [found.title for found in table.reading.tables] == ["codes.csv", "staff.csv"]
    assert (len(table.frame), note(table, "other-tables").severity) == (3, "warning")
    assert list(ss.read_table(file.getvalue(), table=1).frame) == ["k", "n"]


def test_parquet_indexes_records_and_the_end_of_time():
    assert ss.read_table(FRAME.set_axis([70, 5, 31]).to_parquet()).roles["Column 1"] == "identifier"
    years = FRAME.set_axis(pd.RangeIndex(2001, 2007, 2, name="year")).to_parquet()
    assert ss.read_table(years).frame["year"].tolist() == [2001, 2003, 2005]
    until = [datetime.date(2025, 1, 1), datetime.date(9999, 12, 31)]
    zoned = pa.array([datetime.datetime(9999, 12, 31)] * 2, pa.timestamp("us", "Europe/Paris"))
    table = ss.read_table(parquet(pa.table({"a.x": [1, 2], "a": [{"x": 5}] * 2, "until": until, "zoned": zoned})))
    assert (table.frame["a.x"].tolist(), table.frame["until"][1].year) == ([1, 2], 9999)


def written_sheet(write):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for line, row in enumerate(ROWS):
            sheet.write_row(line, 0, row)
        write(book, sheet)
    return file.getvalue()


def test_a_far_cell_on_another_sheet_blocks_only_that_sheet():
    data = written_sheet(lambda book, _: book.add_worksheet("Far").write_column("XFD1048575", [1, 2]))
    table = ss.read_table(data)
    assert len(table.frame) == 3 and "sheet-too-large" in codes(table)
    with refused("too-many-columns"):
        ss.read_table(data, sheet="Far")


def test_a_merged_cell_holds_for_its_rows():
    def merge(_, sheet):
        sheet.merge_range("B2:B3", 60)

    table = ss.read_table(written_sheet(merge))
    assert (table.frame["mass"].tolist()[:2], note(table, "merged-cells").rows) == ([60, 60], (3,))


@pytest.mark.parametrize(("result", "expected"), [(0, [np.nan] * 3), (7, [7, 7, 7])])
def test_a_formula_with_no_result_is_a_gap_and_not_zero(result, expected):
    def formulas(_, sheet):
        sheet.write("D1", "twice")
        for line in (2, 3, 4):
            sheet.write_formula(f"D{line}", f"=B{line}*2", value=result)

    table = ss.read_table(written_sheet(formulas))
    np.testing.assert_array_equal(table.frame["twice"], expected)
    assert ("uncalculated-formulas" in codes(table)) == (not result)


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        ([1.234, "2,5", 3.125, "1.500"], {"decimal": ","}, [1.234, 2.5, 3.125, 1500]),
        ([1.234, "n/a", 3.125], {"decimal": ","}, [1.234, np.nan, 3.125]),
        ([0.2, "35%", 0.15], {}, [0.2, 0.35, 0.15]),
        ([20, "35%", 15], {}, [20, 35, 15]),
    ],
)
def test_stored_numbers_beside_typed_ones(cells, options, expected):
    data = workbook(S=[["k", "x"], *([f"r{line}", cell] for line, cell in enumerate(cells))])
    np.testing.assert_array_equal(ss.read_table(data, **options).frame["x"], expected)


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
        (lambda: gzip.compress(b"a" * 4_000_000), "too-large"),
        (lambda: zipped("a.csv", b"a" * 4_000_000), "too-large"),
        (lambda: json.dumps([{"a": 1}] * 30_000).encode(), "too-many-cells"),
        (lambda: stata(pd.DataFrame({"a": np.zeros(300_000, dtype="int8")})), "too-many-cells"),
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
