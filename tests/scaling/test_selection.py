"""A long column's quartiles and histogram are exact without a sort."""

import numpy as np
import pytest

from samescale.scaling.summary import Summary

DRAW = np.random.default_rng(0)
ROWS = 70_002
COLUMNS = {
    "normal": DRAW.normal(1e9, 1, ROWS),
    "long tail": DRAW.lognormal(0, 6, ROWS),
    "few values": DRAW.poisson(3, ROWS) * 1.0,
    "on the edges": np.resize(np.linspace(-0.3, 0.3, 31), ROWS),
    "one stray": np.r_[DRAW.random(ROWS - 1), -1e90],
    "tiny": DRAW.normal(size=ROWS) * 1e-305,
}


@pytest.mark.parametrize("name", COLUMNS)
def test_it_agrees_with_numpy(name):
    values = COLUMNS[name]
    summary = Summary(values)
    edges, counts = summary.histogram
    np.testing.assert_allclose(summary.five_numbers, np.quantile(values, [0, 0.25, 0.5, 0.75, 1]), rtol=1e-15)
    assert counts.tolist() == np.histogram(values, edges)[0].tolist()
