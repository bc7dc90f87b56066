import numpy as np
import pandas as pd
import pytest

from samescale.numerics.identical_rows import same_value_keys


@pytest.mark.parametrize("seed", range(12))
def test_keys_are_those_of_grouping_by_every_column(seed):
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame(draw.integers(0, draw.integers(1, 9, 4), (60, 4))).mask(draw.random((60, 4)) < 0.1)
    frame.index = draw.permutation(60)
    expected = frame.groupby(list(frame), sort=False, dropna=False).ngroup()
    assert same_value_keys(values for _, values in frame.items()).tolist() == expected.tolist()
