"""The sample is fair whatever the values are like."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp

from samescale.recipe.engines import sampling
from samescale.recipe.engines.lazy_table import LazyTable

DRAW = np.random.default_rng(0)
ROWS = 40_000
COLUMNS = {
    "counting": np.arange(ROWS),
    "sorted": np.sort(DRAW.normal(size=ROWS)),
    "nanoseconds": 1.7e18 + np.arange(ROWS) * 1e9,
    "few values": DRAW.poisson(3, ROWS),
    "mostly gaps": np.where(DRAW.random(ROWS) < 0.9, np.nan, DRAW.random(ROWS)),
    **{f"times 1e{power}": DRAW.lognormal(size=ROWS) * 10.0**power for power in (-19, -14, -12, -9, 9, 13)},
}


@pytest.mark.parametrize("name", COLUMNS)
def test_the_sample_is_like_the_whole(duck, monkeypatch, name):
    monkeypatch.setattr(sampling, "MOST_ROWS", 2_000)
    whole = pd.DataFrame({"x": COLUMNS[name]})
    drawn = sampling.sampled(LazyTable.of(duck(whole))).rows
    assert 1_900 <= len(drawn) <= 2_000
    assert ks_2samp(drawn["x"].fillna(-1), whole["x"].fillna(-1)).pvalue > 0.001
