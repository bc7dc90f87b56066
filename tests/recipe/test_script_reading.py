"""The exported script reads a file as Samescale does, or says that it cannot."""

import gzip
import io
import json
import random
import sys
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import samescale as ss
from samescale.cli import main
from samescale.reading.columns.numbers import read_any_numbers
from samescale.recipe.exports import caveats, python
from samescale.recipe.exports.script.numbers import Written, read_numbers, shown_mark
from samescale.recipe.format import to_json
from samescale.recipe.recipe import contents_of
from tests.assertions import numbers
from tests.recipe.messy_cases import BEYOND_SQL, COLUMNS, IN_REPORT, REPORT, as_csv, assert_read, rows_of, unscaled
from tests.support import workbook

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
PLAIN = b"who,x,y\na,1.5,10\nb,2.5,30\nc,4,20\nd,8,70\n"
X = {"x": [1.5, 2.5, 4, 8]}


@pytest.fixture
def run(tmp_path, monkeypatch):
    def run(recipe, data):
        (tmp_path / "in.csv").write_bytes(data)
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["scale.py", "in.csv", "out.csv"])
        exec(python.python_script(contents_of(recipe)), {"__name__": "__main__"})
        return pd.read_csv("out.csv", dtype=str, keep_default_na=False)

    return run


def zipped(**files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(f"{name}.csv"), data)
    return file.getvalue()


def test_the_script_and_the_command_read_every_way_of_writing_a_number(run):
    columns = COLUMNS | BEYOND_SQL
    recipe = unscaled(data := as_csv(rows_of(columns)), columns)
    assert_read(run(recipe, data), columns)
    recipe.save("r.json")
    assert main(["apply", "r.json", "in.csv", "-o", "own.csv"]) == 0
    assert_read(pd.read_csv("own.csv"), columns)


def test_the_transformer_takes_the_file_as_pandas_reads_it():
    data = as_csv(rows_of(COLUMNS))
    script = {"__name__": "exported"}
    exec(python.python_script(contents_of(unscaled(data, COLUMNS))), script)
    frame = pd.read_csv(io.BytesIO(data)).set_axis([7] * 6)
    assert_read(script["scaler"].transform(frame), COLUMNS)
    mixed = frame.assign(comma=pd.Series([1.234, "1.234", "2,5", None, 7, "?"], [7] * 6, object))
    assert_read(script["scaler"].transform(mixed), {"comma": [1.234, 1234, 2.5, np.nan, 7, np.nan]})


def test_the_scripts_numbers_are_the_readers_on_random_columns():
    """The script carries its own copy of the rules, so this fails when only one of them changes."""
    draw = random.Random(0)
    before = ["", "", "$", "-", "(", "US$ ", "EUR ", "-£", "<", "'", "−", "+"]
    digits = [
        "1",
        "12.5",
        "1,5",
        "1,234",
        "1.234",
        "1,234.5",
        "1.234,5",
        "2 000",
        "1e3",
        ".5",
        "1,2,3",
        "1234",
        "-",
        "?",
    ]
    after = ["", "", "", ")", "%", " kg", "k", "M", " million", "m", " €", "*", "-", " DR", " ± 2", "K", " m²", "×10³"]
    after += [" a", " b"]
    for _ in range(150):
        choices = [draw.sample(part, size) for part, size in ((before, 2), (digits, 4), (after, 2))]
        cells = pd.Series(["".join(map(draw.choice, choices)) for _ in range(8)], dtype=str)
        usual = draw.choice(".,")
        expected = read_any_numbers(pa.array(cells), usual)
        found, _ = read_numbers(cells, Written(shown_mark(cells) or usual))
        np.testing.assert_array_equal(found, expected.values, err_msg=str(cells.tolist()))


@pytest.mark.parametrize("data", [REPORT, b"February\n" + REPORT, gzip.compress(REPORT, mtime=0), zipped(a=REPORT)])
def test_totals_and_notes_are_set_aside_in_this_file_and_the_next(run, data, capsys):
    found = run(unscaled(REPORT, IN_REPORT, "fill"), data)
    assert_read(found, IN_REPORT)
    assert found["Shop"].tolist() == ["Ash", "Birch", "Cedar", "Elm", "Total Foods"]
    assert numbers(capsys.readouterr().err) in ([6, 11, 13], [7, 12, 14])


def test_a_recipe_from_the_first_release_still_leaves_out_its_files_total(run):
    document = json.loads(to_json(contents_of(unscaled(REPORT, IN_REPORT, "fill"))))
    del document["reading"]["quirks"]
    assert_read(run(ss.Recipe.load(json.dumps(document | {"version": 1}).encode()), REPORT), IN_REPORT)


def test_only_a_file_with_quirks_needs_the_second_format():
    versions = [json.loads(to_json(contents_of(unscaled(data, ["x"]))))["version"] for data in (
        b'who,x\na,"$1,200"\nb,?\nc,($3)\nd,-\n',
        PLAIN + b"Total,16,130\n",
    )]  # fmt: skip
    assert versions == [1, 2]


@pytest.mark.parametrize(
    "data",
    [
        b"who,x,y\n,kg,m\na,1.5,10\nb,2.5,30\nwho,x,y\nc,4,20\nd,8,70\n",
        PLAIN + b",16,130\n",
        b"Monthly\n" + PLAIN + b"\nYearly\nyear,sum,mean\n2024,100,7\n2025,200,9\n",
        b"who;x;y,,\na;1,5;10,\nb;2,5;30,\nc;4;20,,\nd;8;70,,\n",
        b'who, x, y\n"a, A", "1.5", 10\nb, "2.5", 30\nc, 4, 20\nd, 8, 70\n',
        b'"who,x,y"\n"a,1.5,10"\n"b,2.5,30"\n"c,4,20"\n"d,8,70"\n',
        b'who,x,y\n"a \\"A\\", jr",1.5,10\nb,2.5,30\nc,4,20\nd,8,70\n',
        b"x,y\na,1.5,10\nb,2.5,30\nc,4,20\nd,8,70\n",
        b"who        x    y\nNew York   1.5  10\nb          2.5  30\nc          4    20\nd          8    70\n",
        b"# made today\n# by us\n" + PLAIN.replace(b"\n", b"\r"),
    ],
    ids=["units", "nameless total", "two tables", "padded", "spaces", "quoted", "escaped", "R", "lined up", "Mac"],
)
@pytest.mark.parametrize("ending", [b"", b"\n"], ids=["the same", "another"])
def test_other_layouts(run, data, ending):
    assert_read(run(unscaled(data, ["x", "y"]), data + ending), X)


def test_the_lines_that_the_user_dropped_count_only_in_the_training_file(run):
    recipe = ss.Recipe.fit(ss.read_table(PLAIN, drop_rows=[3]), ["x"], "none")
    assert_read(run(recipe, PLAIN), {"x": [1.5, 4, 8]})
    assert_read(run(recipe, PLAIN + b"\n"), X)


def test_the_next_file_may_order_and_spell_its_names_otherwise(run):
    recipe = unscaled(b"Unit price;n\n1,5;1.250\n2,5;2.500\n4;3.750\n", ["Unit price", "n"])
    assert_read(run(recipe, b"N;unit_price\n1.250;7\n"), {"n": [1250], "Unit price": [7]})
    assert_read(run(recipe, b"N;unit_price\n1.250;7.5\n"), {"n": [1.25], "Unit price": [7.5]})


def test_a_few_unreadable_cells_are_named_and_many_are_refused(run, capsys):
    recipe = unscaled(PLAIN, ["x"])
    assert_read(run(recipe, PLAIN + b"e,soon,1\n"), {"x": [*X["x"], np.nan]})
    assert "soon" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="soon"):
        run(recipe, PLAIN + b"e,soon,1\nf,later,2\n")


@pytest.mark.parametrize("days", [["31/01/69", "01/02/69", "?", "03/02/69"], ["19690131", "19690201", "", "19690203"]])
def test_steps_get_numbers_and_dates_as_we_read_them(run, days):
    data = as_csv([["date", "paid"], *zip(days, ["$1,200", "($4)", "$8", "?"], strict=True)])
    steps = [
        ss.Calculate("age", "days since", "date", day="1969-02-10"),
        ss.Calculate("half", "unit", "paid", factor=0.5),
    ]
    found = run(unscaled(data, ["age", "half"], steps=steps), data)
    assert_read(found, {"age": [10, 9, np.nan, 7], "half": [600, -2, 4, np.nan]})


@pytest.mark.parametrize(
    ("data", "name", "code"),
    [
        (workbook(Sheet=[["x"], [1.5], [2], [4]]), "x", "script-format"),
        (pd.DataFrame(X).to_parquet(), "x", "script-format"),
        (b'[{"x": 1.5}, {"x": 2}, {"x": 4}]', "x", "script-format"),
        (zipped(a=PLAIN, b=PLAIN), "x", "script-layout"),
        (b"who,x,,who,x,z\na,1,,e,5.5,1\nb,2,,f,6,7\nc,4,,g,9,3\n,,,h,2,2\n,,,i,3,8\n", "x", "script-layout"),
        (b",Spring,,Autumn,\nwho,x,y,x,y\na,1,2,3,4\nb,5,6,7,9\nc,2,9,4,1\n", "Autumn x", "script-layout"),
    ],
    ids=["workbook", "Parquet", "JSON", "zip", "side by side", "two rows of names"],
)
def test_what_the_script_cannot_read_is_said_beforehand_and_refused(run, data, name, code):
    recipe = unscaled(data, [name])
    (note,) = caveats.script_notes(contents_of(recipe))
    assert (note.code, note.severity) == (code, "warning")
    assert caveats.comment([note], "#") in python.python_script(contents_of(recipe))
    with pytest.raises(SystemExit):
        run(recipe, data)


def test_a_plain_file_gets_no_caveat():
    assert not caveats.script_notes(contents_of(unscaled(PLAIN, ["x"])))
