"""A recipe remembers where its table was, and how the table's blanks were read."""

from pathlib import Path

import samescale as ss
from samescale.cli import main
from samescale.recipe.batch_file import read_batch
from samescale.recipe.format import from_json
from tests.assertions import assert_recipe_kept_whole, codes

VERSION_2 = Path(__file__).with_name("version-2.json")
TRAINING = b"day,visits\n2025-01-01,4\n2025-01-02,9\n2025-01-03,2\n\nk,x,y\na,1,9\nb,2,8\nc,50,1\nd,3,4\ne,4,7\n"


def test_version_2_opens_whole():
    contents = from_json(VERSION_2.read_bytes())
    assert contents.file_rules.pointed == {"table": 2, "drop_rows": [9]}
    assert_recipe_kept_whole(VERSION_2)


def test_lines_count_only_in_the_training_file():
    recipe = ss.Recipe.load(VERSION_2)
    assert recipe.read(TRAINING).frame["x"].tolist() == [1, 2, 3, 4]
    later = read_batch(recipe.contents, TRAINING.replace(b"50", b"5"))
    assert later.table.frame["x"].tolist() == [1, 2, 5, 3, 4] and "lines-not-applied" in codes(later)
    assert recipe.read(b"k,x,y\nz,7,7\n").frame["x"].tolist() == [7]


def test_the_flags_reach_the_recipe(tmp_path):
    (tmp_path / "a.csv").write_bytes(TRAINING)
    flags = ["--table", "2", "--drop-rows", "7-8", "--last-row", "11", "--keep-rows", "10", "--features", "x"]
    assert main(["fit", str(tmp_path / "a.csv"), *flags, "-o", str(tmp_path / "r.json")]) == 0
    assert ss.Recipe.load(tmp_path / "r.json").parameters.loc["x", "centre"] == (50 + 3 + 4) / 3


def test_a_blank_is_zero_only_in_the_column_that_was_a_flag_of_ones():
    training = ss.read_table(b"k,member,items\na,1,4\nb,1,5\nc,,9\nd,1,6\n")
    recipe = ss.Recipe.fit(training, ["member", "items"], "none")
    batch = recipe.read(b"k,member,items\ne,,1\nf,,\n").frame
    assert batch["items"].isna().tolist() == [False, True]
    assert recipe.apply(batch)[["member", "items"]].fillna(-1).to_numpy().tolist() == [[0, 1], [0, -1]]
