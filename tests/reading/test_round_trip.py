"""Write random tables in random dialects, and read them back."""

import csv
import io
import os
import random

import numpy as np
import pandas as pd
import pytest

import samescale as ss

WORDS = ["north", "Café", "a, b", "x;y", 'say "hi"', "None", "two\nlines", "p|q", "plain"]
DATE_FORMATS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]


def number_column(dice, rows, decimal):
    thousands = dice.choice(["", " ", "'", "," if decimal == "." else "."])
    pattern = dice.choice(["{}", "{}", "${}", "{} €", "{}%", "{} kg"])
    brackets, size = dice.random() < 0.3, 10 ** dice.randint(1, 7)
    values = [round(dice.uniform(-size / 4, size), 2) for _ in range(rows)]

    def write(value):
        text = pattern.format(f"{abs(value):,.2f}".translate({44: thousands, 46: decimal}))
        return text if value >= 0 else f"({text})" if brackets else f"-{text}"

    return values, write


def date_column(dice, rows, decimal):
    spelling = dice.choice(DATE_FORMATS)
    days = [pd.Timestamp("2024-01-25") + pd.Timedelta(days=dice.randint(0, 900) * bool(row)) for row in range(rows)]
    return days, lambda day: day.strftime(spelling)


def text_column(dice, rows, decimal):
    return ["north", *(dice.choice(WORDS) for _ in range(rows - 1))], str


@pytest.mark.parametrize("seed", range(int(os.environ.get("SAMESCALE_TABLES", "60"))))
def test_a_random_table_reads_back(seed):
    dice = random.Random(seed)
    rows, decimal, gap = dice.randint(6, 40), dice.choice(".,"), dice.choice(["", "NA", "#N/A"])
    makers = [number_column, *dice.choices([number_column, date_column, text_column], k=dice.randint(1, 5))]
    dice.shuffle(makers)
    expected, written, totals = {}, [], []
    for place, make in enumerate(makers):
        values, write = make(dice, rows, decimal)
        gaps = [
            make is number_column and row > 0 and place != makers.index(make) and dice.random() < 0.1
            for row in range(rows)
        ]
        expected[f"größe {place}"] = [np.nan if absent else value for value, absent in zip(values, gaps, strict=True)]
        written.append([gap if absent else write(value) for value, absent in zip(values, gaps, strict=True)])
        totals.append(write(np.nansum(expected[f"größe {place}"])) if make is number_column else "")
    lines = [list(expected), *map(list, zip(*written, strict=True))]
    padding = [""] * (len(makers) - 1) * dice.randint(0, 1)
    if dice.random() < 0.3:
        lines.insert(dice.randint(2, rows), dice.choice([lines[0], [], [""] * len(makers)]))
    if dice.random() < 0.3 and not totals[0]:
        lines.append(["Total", *totals[1:]])
    if dice.random() < 0.4:
        lines[:0] = [["Quarterly report", *padding], ["Exported: 2025-01-31", *padding], []][: dice.randint(1, 3)]
    if dice.random() < 0.4:
        lines += [[], ["Source: our own records", *padding]][dice.randint(0, 1) :]
    file = io.StringIO()
    quoting, ending = dice.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), dice.choice(["\n", "\r\n"])
    csv.writer(file, delimiter=dice.choice(",;\t|"), quoting=quoting, lineterminator=ending).writerows(lines)
    table = ss.read_table(file.getvalue().encode(dice.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    pd.testing.assert_frame_equal(
        table.frame, pd.DataFrame(expected), check_dtype=False, check_exact=True, obj=file.getvalue().replace("{", "")
    )
