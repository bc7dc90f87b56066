"""The exported script reads a plain file as Samescale does, and refuses any other by its line."""

import io
from functools import partial

import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.cli import main
from samescale.recipe.exports import caveats, python
from tests.recipe.cases import customers
from tests.recipe.messy_cases import BEYOND_SQL, COLUMNS, IN_REPORT, REPORT, as_csv, assert_read, rows_of, unscaled
from tests.recipe.scripts import run_script
from tests.support import workbook

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
PLAIN = b"who,x,y\na,1.5,10\nb,2.5,30\nc,4,20\nd,8,70\n"
X = {"x": [1.5, 2.5, 4, 8]}
ANNOTATED = ["sizes", "remarks", "ledger", *BEYOND_SQL]
WITH_UNITS = {name: column for name, column in COLUMNS.items() if name not in ANNOTATED}


@pytest.fixture
def run(tmp_path):
    return partial(run_script, folder=tmp_path)


def test_a_script_for_a_few_columns_is_short():
    recipe = ss.Recipe.fit(customers(1, 200), ["spend", "orders", "member"], {"spend": "log+robust"})
    assert len(python.python_script(recipe.contents).splitlines()) < 150


def test_the_command_reads_every_way_of_writing_a_number(tmp_path):
    columns = COLUMNS | BEYOND_SQL
    (tmp_path / "in.csv").write_bytes(data := as_csv(rows_of(columns)))
    unscaled(data, columns).save(tmp_path / "r.json")
    output = ["--no-strict", "-o", str(tmp_path / "o.csv")]  # an infinite value is lost
    assert main(["apply", *(str(tmp_path / name) for name in ("r.json", "in.csv")), *output]) == 0
    assert_read(pd.read_csv(tmp_path / "o.csv"), columns)


def test_the_script_reads_marks_signs_and_units(run):
    recipe = unscaled(data := as_csv(rows_of(WITH_UNITS)), WITH_UNITS)
    assert_read(run(recipe, data), WITH_UNITS)
    assert not caveats.script_notes(recipe.contents)


@pytest.mark.parametrize("name", ANNOTATED)
def test_any_other_way_of_writing_a_number_is_named_beforehand_and_refused(run, name):
    recipe = unscaled(data := as_csv(rows_of({name: (COLUMNS | BEYOND_SQL)[name]})), [name])
    (note,) = caveats.script_notes(recipe.contents)
    assert name in note.message and caveats.comment([note], "#") in python.python_script(recipe.contents)
    with pytest.raises(SystemExit, match=rf"line [23], '{name}'.*samescale apply"):
        run(recipe, data)


def test_the_transformer_takes_the_file_as_pandas_reads_it():
    data = as_csv(rows_of(WITH_UNITS))
    script = {"__name__": "exported"}
    exec(python.python_script(unscaled(data, WITH_UNITS).contents), script)
    frame = pd.read_csv(io.BytesIO(data)).set_axis([7] * 6)
    assert_read(script["scaler"].transform(frame), WITH_UNITS)
    mixed = frame.assign(comma=pd.Series([1.234, "1.234", "2,5", None, 7, "?"], [7] * 6, object))
    assert_read(script["scaler"].transform(mixed), {"comma": [1.234, 1234, 2.5, np.nan, 7, np.nan]})


@pytest.mark.parametrize(
    "data",
    [
        b"# made today\n# by us\n" + PLAIN.replace(b"\n", b"\r\n"),
        b"Report\n\nwho;x;y\na;1,5;10\n\nb;2,5;30\nc;4;20\nd;8;70\n;;\n",
        b"who  x    y\na    1.5  10\nb    2.5  30\nc    4    20\nd    8    70\n",
        PLAIN.decode().replace(",", "\t").encode("utf-16"),
        PLAIN.decode().replace("who", "Größe").encode("cp1252"),
        PLAIN.decode().encode("utf-8-sig"),
    ],
    ids=["comments", "semicolons", "lined up", "tabs", "Windows", "marked"],
)
def test_a_file_like_the_training_file_is_read(run, data):
    assert_read(run(unscaled(data, ["x", "y"]), data), X)


def test_a_file_without_a_header_is_read(run):
    data = PLAIN.partition(b"\n")[2]
    assert_read(run(unscaled(data, ["Column 2", "Column 3"]), data), {"Column 2": X["x"]})


@pytest.mark.parametrize(
    ("data", "line"),
    [
        (PLAIN + b"Total,17,131\n", 6),
        (PLAIN + b",16,130\n", 6),
        (PLAIN + b"\nSource: the ledger\n", 7),
        (PLAIN + b"Source: the ledger,,\n", 6),
        (PLAIN + b"e,1,2,3\n", 6),
        (PLAIN.replace(b"y\n", b"y\n,kg,m\n"), 2),
        (PLAIN.replace(b"a,", b'"a\nb",') + b"e,soon,1\n", 7),
        (PLAIN + b'e,"1,5",1\n', 6),
        (PLAIN + b"e,2500 mm,1\n", 6),
        (b"February\n" + PLAIN, 2),
        (PLAIN.replace(b",", b";"), 1),
        (b"who,x,x,y\na,1,2,3\n", 1),
    ],
)
def test_anything_else_is_refused_by_its_line(run, data, line, tmp_path):
    with pytest.raises(SystemExit, match=rf"line {line}\b.*samescale apply"):
        run(unscaled(PLAIN, ["x", "y"]), data)
    assert not (tmp_path / "out.csv").exists()


def test_the_next_file_may_order_and_spell_its_names_otherwise(run):
    recipe = unscaled(b"Unit price;n\n1,5;1.250\n2,5;2.500\n4;3.750\n", ["Unit price", "n"])
    assert_read(run(recipe, b"N;unit_price\n1.250;7\n"), {"n": [1250], "Unit price": [7]})
    with pytest.raises(SystemExit, match=r"7\.5"):
        run(recipe, b"N;unit_price\n1.250;7.5\n")


@pytest.mark.parametrize(
    "days",
    [
        ["31/01/69", "01/02/69", "?", "03/02/69"],
        ["19690131", "19690201", "", "19690203"],
        ["31 Jan 1969", "1 Feb 1969", "", "1969-02-03 23:30"],
    ],
)
def test_steps_get_numbers_and_dates_as_we_read_them(run, days):
    data = as_csv([["date", "paid"], *zip(days, ["$1,200", "($4)", "$8", "?"], strict=True)])
    steps = [
        ss.Calculate("age", "days since", "date", day="1969-02-10"),
        ss.Calculate("half", "unit", "paid", factor=0.5),
    ]
    recipe = unscaled(data, ["age", "half"], steps=steps)
    assert_read(run(recipe, data), {"age": [10, 9, np.nan, 7], "half": [600, -2, 4, np.nan]})
    with pytest.raises(SystemExit, match="line 2, 'date'"):
        run(recipe, b"date,paid\n14/25/1969,1\n")


@pytest.mark.parametrize(
    ("data", "name", "code"),
    [
        (workbook(Sheet=[["x"], [1.5], [2], [4]]), "x", "script-format"),
        (pd.DataFrame(X).to_parquet(), "x", "script-format"),
        (b'[{"x": 1.5}, {"x": 2}, {"x": 4}]', "x", "script-format"),
        (REPORT, next(iter(IN_REPORT)), "script-rows"),
        (b"who,x,,who,x,z\na,1,,e,5.5,1\nb,2,,f,6,7\nc,4,,g,9,3\n,,,h,2,2\n,,,i,3,8\n", "x", "script-rows"),
        (b",Spring,,Autumn,\nwho,x,y,x,y\na,1,2,3,4\nb,5,6,7,9\nc,2,9,4,1\n", "Autumn x", "script-rows"),
    ],
    ids=["workbook", "Parquet", "JSON", "totals", "side by side", "two rows of names"],
)
def test_what_the_script_cannot_read_is_said_beforehand_and_refused(run, data, name, code):
    recipe = unscaled(data, [name])
    assert [(note.code, note.severity) for note in caveats.script_notes(recipe.contents)] == [(code, "warning")]
    with pytest.raises(SystemExit, match="samescale apply"):
        run(recipe, data)
