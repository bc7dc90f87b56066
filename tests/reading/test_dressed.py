"""Whatever a table is dressed in, it reads as the clean table or raises a doubt."""

import numpy as np
import pytest

import samescale as ss
from samescale.questions.data.doubts import doubts_in
from tests.reading.dressing import clean, dressed

SEEDS = range(120)


def outcome(seed):
    file = dressed(seed)
    table = ss.read_table(file.data)
    if doubts_in(table, list(table.frame), []):
        return "doubt"
    numbers = table.frame.select_dtypes("number").to_numpy()
    return "right" if numbers.shape == file.values.shape and np.allclose(numbers, file.values) else "wrong"


def test_a_dressed_table_is_the_clean_table_or_a_doubt():
    outcomes = {seed: outcome(seed) for seed in SEEDS}
    assert [(seed, dressed(seed).dress) for seed in SEEDS if outcomes[seed] == "wrong"] == []
    assert list(outcomes.values()).count("right") >= 0.9 * len(SEEDS)


@pytest.mark.parametrize("separator", [",", ";"])
def test_an_ordinary_table_is_left_whole_and_seldom_doubted(separator):
    doubted = 0
    for seed in range(60):
        frame = clean(seed)
        table = ss.read_table(frame.to_csv(index=False, sep=separator, decimal=".,"[separator == ";"]).encode())
        numbers = frame.select_dtypes("number")
        assert list(table.frame) == list(frame), seed
        np.testing.assert_allclose(table.frame[list(numbers)], numbers, err_msg=str(seed))
        doubted += bool(doubts_in(table, list(frame), []))
    assert doubted <= 3
