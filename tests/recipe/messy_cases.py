"""Columns as people write them, each with the numbers that they mean."""

import csv
import io
from math import nan

import numpy as np

import samescale as ss
from samescale.recipe.format import to_json

COLUMNS = {
    "dollars": (["$1,200.50", "($300)", " $-   ", "-$7", "$ 12,000", "-"], [1200.5, -300, 0, -7, 12000, 0]),
    "thousands": (["1,200", "12,345,678", "1,23,456", "7", "1 500", "2'500"], [1200, 12345678, 123456, 7, 1500, 2500]),
    "comma": (["1.234,5", "2,25", "1.250", "−3,5", ",5", "1\xa0000"], [1234.5, 2.25, 1250, -3.5, 0.5, 1000]),
    "euros": (["1.200,00 €", "3,5 €", "-4 €", "", "12 €", "1.000 €"], [1200, 3.5, -4, nan, 12, 1000]),
    "percent": (["12%", "7.5 %", "-2%", "n/a", "0", "+30%"], [12, 7.5, -2, nan, 0, 30]),
    "kilos": (["3.5 kg", "4kg", "?", "2.25 kg", "6", "1e2 kg"], [3.5, 4, nan, 2.25, 6, 100]),
    "ages": (["1 year", "3 years", "12 years", "", "2 years", "5 years"], [1, 3, 12, nan, 2, 5]),
    "gaps": (["1.5", "?", " ", "#DIV/0!", "-", "4"], [1.5, nan, nan, nan, nan, 4]),
    "not numbers": (["NaN", "2.5", "inf", "3", "7", "-inf"], [nan, 2.5, nan, 3, 7, nan]),
    "brackets": (["(5)", "-", "12", "(1,000.5)", "3", "8"], [-5, 0, 12, -1000.5, 3, 8]),
    "cost ($)": (["5.5", "-", "12", "7", "3", "8"], [5.5, nan, 12, 7, 3, 8]),
    "sizes": (["$1.1k", "$2M", "($3 million)", "$4", "$1.5bn", "$7K"], [1100, 2e6, -3e6, 4, 1.5e9, 7000]),
    "metres": (["5 m", "7.5 m", "12 m", "3 m", "9 m", "1 m"], [5, 7.5, 12, 3, 9, 1]),
    "remarks": (["<0.05", "1.5*", "2 ± 0.3", "4 a", "5.5", "6 b"], [0.05, 1.5, 2, 4, 5.5, 6]),
    "ledger": (["12.50 CR", "3 DR", "4-", "1,000.5", "2", "9"], [12.5, -3, -4, 1000.5, 2, 9]),
}
BEYOND_SQL = {
    "wait": (["1:30", "0:45", "1:02:03", "", "10:00", "2:05"], [90, 45, 3723, nan, 600, 125]),
    "hours worked": (["1:30", "0:45", "8:00", "7:15", "?", "2:05"], [5400, 2700, 28800, 26100, nan, 7500]),
    "spelt": (["1h 30m", "45s", "2d 1h", "5m 3s", "1h", "2m"], [5400, 45, 176400, 303, 3600, 120]),
    "powers": (["1.5×10-8", "2 x 10^3", "7×10⁻²", "4", "5.5", "\uff16"], [1.5e-8, 2000, 0.07, 4, 5.5, 6]),
}
NAMES = ["ash", "birch", "cedar", "elm", "fir", "larch"]
REPORT = b"""Sales report

Shop,Revenue,Margin,Member,Visits
Ash,"$1,200.50",12%,Yes,10
Birch,($300),7.5%,No,?
Subtotal,$900.50,,,10

Cedar,$-,-2%,NA,14
Elm,"$12,000",n/a,Yes,9
Total Foods,$80,30%,Yes,21
Total,"$12,980.50",,,54

Source: the ledger
"""
# With each gap filled by the median.
IN_REPORT = {
    "Revenue": [1200.5, -300, 0, 12000, 80],
    "Margin": [12, 7.5, -2, 9.75, 30],
    "Member": [1, 0, 1, 1, 1],
    "Visits": [10, 12, 14, 9, 21],
}


def rows_of(columns):
    return [["name", *columns], *map(list, zip(NAMES, *(texts for texts, _ in columns.values()), strict=True))]


def as_csv(rows):
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue().encode()


def unscaled(data, names, missing="keep", **options):
    """A recipe that only reads these columns, after it has been saved and opened."""
    roles = {name: "quantity" for name in names if name != "Member"}
    recipe = ss.Recipe.fit(ss.read_table(data), list(names), "none", roles=roles, missing=missing, **options)
    return ss.Recipe.load(to_json(recipe.contents).encode())


def assert_read(found, columns):
    for name, expected in columns.items():
        values = expected[1] if isinstance(expected, tuple) else expected
        np.testing.assert_allclose(found[name].replace("", nan).astype(float), values, rtol=1e-12, err_msg=name)
