"""Plant each strong leak in synthetic data and find it; then check that clean data stays quiet."""

import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.preparing.leaks.repeats import Repeats, find_repeats
from tests.assertions import codes
from tests.support import dataset, leak_free_table

ROWS = 300


def planted(leak):
    draw, frame = np.random.default_rng(1), leak_free_table(1)
    if leak == "selection":
        frame = pd.DataFrame(draw.normal(size=(60, 500))).add_prefix("x").assign(y=draw.choice(["p", "q"], 60))
    elif leak == "target-encoding":
        frame = frame.assign(shop=[f"s{number // 3}" for number in range(ROWS)], y=draw.normal(size=ROWS))
    elif leak == "duplicates":
        frame = pd.concat([frame[:100]] * 3, ignore_index=True)
    elif leak == "time":
        trend = np.arange(ROWS) / 10
        frame = pd.DataFrame({"day": frame["day"], "a": trend, "y": np.sin(trend) + draw.normal(0, 0.1, ROWS)})
    elif leak == "group":
        people = frame[:50].assign(patient_id=range(50)).drop(columns=["shop", "day"])
        frame = pd.concat([people] * 6, ignore_index=True)
        frame[["a", "y"]] += draw.normal(0, 0.05, (ROWS, 2))
    return frame


@pytest.mark.parametrize("leak", ["selection", "target-encoding", "duplicates", "time", "group"])
def test_a_planted_leak_is_found(leak):
    row = ss.measure_leakage(planted(leak), target="y", leaks=[leak]).table.loc[leak]
    assert row["verdict"] == "inflates the score"
    assert 0 < row["low"] < row["gap"] < row["high"]


def test_a_refit_on_a_shifted_batch_lowers_the_score():
    frame = planted("time").assign(y=lambda table: table["a"])
    options = {"model": "linear", "split": "time", "split_by": "day"}
    assert ss.measure_leakage(frame, "y", leaks="scaler-refit", **options).table["verdict"].iloc[0] == "lowers it"


@pytest.mark.slow
def test_clean_data_rarely_raises_an_alarm():
    tables = [
        ss.measure_leakage(leak_free_table(seed, 160), target="y", leaks="all", seed=seed).table for seed in range(12)
    ]
    assert all(table["gap"].notna().sum() == 7 for table in tables)
    assert sum((table["verdict"] == "inflates the score").any() for table in tables) <= 1


def test_rows_that_repeat_by_chance_are_not_called_a_leak():
    frame = pd.DataFrame(np.random.default_rng(0).integers(1, 5, (ROWS, 3)), columns=["a", "b", "score"])
    assert find_repeats(dataset(frame, target="score")) == Repeats(frame.duplicated().sum(), beyond_chance=False)
    assert ss.measure_leakage(frame, "score", leaks="duplicates").table["gap"].isna().all()


def test_duplicates_survive_the_sampling_of_a_large_table():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(9_000, 8))).add_prefix("x")
    result = ss.measure_leakage(pd.concat([frame] * 2), "x0", leaks="duplicates")
    assert (result.table["verdict"].iloc[0], "sampled" in codes(result)) == ("inflates the score", True)


def test_a_column_that_gives_the_target_away_is_flagged():
    frame = leak_free_table(0).assign(left=lambda table: np.where(table["y"] > 1, "Yes", "No")).drop(columns="y")
    assert not ss.measure_leakage(frame, target="left").giveaways
    result = ss.measure_leakage(frame.assign(exit_fee=frame["d"].where(frame["left"] == "Yes")), target="left")
    assert list(result.giveaways) == ["exit_fee"] and "giveaway" in codes(result)
    assert list(
        ss.measure_leakage(leak_free_table(0).assign(tax=lambda table: table["y"] / 5), target="y").giveaways
    ) == ["tax"]
