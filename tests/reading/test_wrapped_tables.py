"""Wrap random tables in random mixes of what exports put around them. Each comes back, or its doubt is named."""

import csv
import gzip
import io
import os
import random

import pandas as pd
import pytest

import samescale as ss
from tests.assertions import codes
from tests.support import workbook

WORDS = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Holly", "Larch", "Maple", "Oak", "Pine", "Rowan", "Yew"]
HEADINGS = ["sales", "cost", "mass", "score", "depth", "staff"]
DOUBTS = {"doubtful-total", "hidden-subtotals", "no-header", "ragged-rows"}


def random_table(dice):
    rows = dice.choice([6, 9, 15, 40, 140])
    table = {"name": [f"{dice.choice(WORDS)} {dice.choice(WORDS)}{'' if rows < 10 else row}" for row in range(rows)]}
    for heading in dice.sample(HEADINGS, dice.randint(2, 5)):
        size, places = 10 ** dice.randint(2, 5), dice.choice([None, 1, 2])
        table[heading] = [round(dice.uniform(size / 20, size), places) for _ in range(rows)]
    return pd.DataFrame(table)


def sum_of(rows, label):
    return [label, *(round(sum(column), 2) for column in list(zip(*rows, strict=True))[1:])]


def with_strays(dice, header, rows):
    half = len(rows) // 2
    first, second = rows[:half], rows[half:]
    total = sum_of(rows, dice.choice(["Total", "Yhteensä", "Укупно", "כולל", "World"]))
    bodies = [
        rows,
        [["Northern"], *first, ["Southern"], *second],
        [*first, [], *second],
        [*first, header, *second],
        [*first, [], ["Stock: page 2"], header, *second],
        [*first, sum_of(first, "Nord"), *second, sum_of(second, "Sud")],
    ]
    body = dice.choice(bodies)
    return dice.choice([body, body, [*body, total], [*body, [], total], [total, *rows]])


def wrapped(dice, table):
    header, rows = list(table), table.astype(object).to_numpy().tolist()
    measures = len(header) - 1
    above = [
        [],
        [["Stock report"], []],
        [["Exported:", "2025-01-31"], ["By:", "accounts"], ["Rows:", len(rows)], []],
        [[f"# step {line}", " see the manual"] for line in range(dice.choice([2, 200]))],
    ]
    under = [[], [], [["", *dice.choices(["kg", "$", "(m)", "%"], k=measures)]], [["", *[2024] * measures]]]
    below = [
        [],
        [[], ["Source: our own records"]],
        [["* provisional"], ["Note: figures are rounded"]],
        [[], ["By day"], ["day", "visits"], ["2025-01-01", 4], ["2025-01-02", 9]],
    ]
    return [*dice.choice(above), header, *dice.choice(under), *with_strays(dice, header, rows), *dice.choice(below)]


def as_delimited(dice, lines):
    width = max(map(len, lines)) if dice.random() < 0.5 else 0
    file = io.StringIO()
    writer = csv.writer(file, delimiter=dice.choice(",;\t"), quoting=dice.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    writer.writerows([*line, *[""] * (width - len(line))] for line in lines)
    return dice.choice([bytes, gzip.compress])(file.getvalue().encode(dice.choice(["utf-8", "utf-16"])))


def as_aligned(dice, lines):
    def lined_up(line):
        return f"{line[0]:<18}" + "".join(f"{cell:>13}" for cell in line[1:])

    return "\n".join(lined_up(line) if len(line) > 2 else " ".join(map(str, line)) for line in lines).encode()


def as_workbook(dice, lines):
    margin = [None] * dice.randint(0, 1)
    return workbook(Sheet=[[*margin, *line] for line in lines])


@pytest.mark.parametrize("seed", range(int(os.environ.get("SAMESCALE_TABLES", "60"))))
def test_a_wrapped_table_comes_back(seed):
    dice = random.Random(seed)
    expected = random_table(dice)
    lines = wrapped(dice, expected)
    table = ss.read_table(dice.choice([as_delimited, as_delimited, as_aligned, as_workbook])(dice, lines))
    if not DOUBTS & codes(table):
        pd.testing.assert_frame_equal(table.frame, expected, check_dtype=False, check_exact=True)
