import io

import numpy as np
import pandas as pd
import pytest

from samescale.display.csv_file import csv_bytes
from samescale.display.numbers import amount, difference, number, per_round_amount, share


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (number(0.5), "0.5"),
        (number(999.6), "1,000"),
        (number(999_999.9), "1 million"),
        (number(-0.0001234), "−0.000123"),
        (number(1.9e27), "1.9 × 10²⁷"),
        (number(1.7e9 + 21, beside=20), "1,700,000,021"),
        (number(np.nan), "–"),
        (amount(-4.5, "$"), "−$4.50"),
        (amount(12.5, "%"), "12.5%"),
        (difference(10, "%"), "10 percentage points"),
        (share(0.9996), "over 99%"),
        (share(0.0004), "under 1%"),
        (per_round_amount(1.3e-11)[1], " per billion"),
        (per_round_amount(1e-4)[1], " per 1,000"),
    ],
)
def test_reads_as_people_write_it(found, expected):
    assert found == expected


def test_a_download_keeps_formulas_as_text_and_numbers_as_numbers():
    frame = pd.DataFrame(
        {"=a": ["=1+1", "@x", "-5", " -2+3", None], "n": [-1.5, 1 / 3, 2, 3, 4], "whole": [1, 2, 3, 4, None]}
    )
    read = pd.read_csv(io.BytesIO(csv_bytes(frame)), dtype=str, keep_default_na=False)
    assert read.to_dict("list") == {
        "'=a": ["'=1+1", "'@x", "-5", "' -2+3", ""],
        "n": ["-1.5", "0.3333333333333333", "2", "3", "4"],
        "whole": ["1", "2", "3", "4", ""],
    }
