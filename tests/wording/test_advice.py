import numpy as np
import pandas as pd
import pytest

from samescale.preparing.fits.advice import advise_all
from samescale.questions.scalers import advice_section
from tests.support import dataset

DOUBLING = 2.0 ** np.arange(12)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (
            [6, 7, 7, 8, 8, 9, 10, 11, 42],
            "Robust: 1 extreme value would squeeze the other 89% into 14% of the min-max range",
        ),
        (DOUBLING, f"Log, then standard: skew {pd.Series(DOUBLING).skew():.1f} falls to 0"),
        (DOUBLING - 1, f"Log that allows zeros: skew {pd.Series(DOUBLING).skew():.1f} falls to 0.2"),
        ([1, 2, 3, 3, 4, 5], "Min-max: bounded 1 to 5 in this table"),
        ([0, 1, 1], "Leave: a 0/1 flag"),
        ([5, 5, 5], "Leave: the same in every row"),
        ([0] * 7 + [900, 25_000], "Standard. Not robust: the IQR is 0"),
        (
            [1e3, 1e9, 1e27],
            "Log, then standard: spans 24 orders of magnitude, so a linear scaler loses the small values",
        ),
        ([20, 22, 24, 25, 26, 28, 30], "Standard: no long tail (skew 0)"),
    ],
)
def test_the_advice_gives_its_measured_reason(values, expected):
    assert advice_section.reason(advise_all(dataset(pd.DataFrame({"x": values}), features=["x"]))["x"]) == expected


def test_eighty_columns_fit_one_sentence_with_the_special_ones_first():
    frame = pd.DataFrame({f"c{n}": np.arange(12.0) + 20 for n in range(79)}).assign(spend=DOUBLING)
    section = advice_section.section(advise_all(dataset(frame)))
    assert section.headline == "Of the 80 columns, the advice is standard for 79 and log then standard for 1."
    assert section["exhibit"].rows[0][0] == "spend"
