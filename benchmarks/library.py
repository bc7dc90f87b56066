"""The library's calls against the usual way of doing the same."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn import preprocessing
from sklearn.neighbors import NearestNeighbors

from benchmarks import tables
from benchmarks.measure import header, judged, row, watching
from benchmarks.tables import TARGET
from samescale import compare_scalers, explain_coefficients, find_neighbours, read_table

SIZES = 100_000, 1_000_000
ROUNDS = 5
MOST_GROWTH = 12
_WITHOUT_AVX = {"NPY_DISABLE_CPU_FEATURES": "X86_V3"}
_SCALERS = {
    "minmax": preprocessing.MinMaxScaler,
    "standard": preprocessing.StandardScaler,
    "robust": preprocessing.RobustScaler,
    "maxabs": preprocessing.MaxAbsScaler,
}


def _usual_scalers(frame: pd.DataFrame) -> Any:
    medians = []
    for scaler in _SCALERS.values():
        scaled = pd.DataFrame(scaler().fit_transform(frame))
        medians.append(scaled.describe().loc["50%"])
        for _, values in scaled.items():
            np.histogram(values, 30)
    return np.array(medians).T.ravel()


def _our_scalers(frame: pd.DataFrame) -> Any:
    return compare_scalers(frame, methods=list(_SCALERS), ddof=0).table["median"]


def _usual_neighbours(frame: pd.DataFrame) -> Any:
    sides = frame.to_numpy(), preprocessing.StandardScaler().fit_transform(frame)
    return [NearestNeighbors(n_neighbors=6).fit(side).kneighbors(side[:1])[1][0, 1:] for side in sides]


def _our_neighbours(frame: pd.DataFrame) -> Any:
    found = find_neighbours(frame, row=0)
    return [found.raw.index, found.scaled.index]


def _usual_coefficients(frame: pd.DataFrame) -> Any:
    scaled = preprocessing.StandardScaler().fit_transform(frame.drop(columns=TARGET))
    fit = sm.OLS(frame[TARGET].to_numpy(), sm.add_constant(scaled)).fit()
    fit.conf_int()
    return fit.params[1:]


def _in_stores(folder: Path, rows: int) -> pd.DataFrame:
    return tables.numbers(rows).assign(store=np.random.default_rng(0).integers(0, 500, rows))


def _our_clustered(frame: pd.DataFrame) -> Any:
    table = explain_coefficients(frame, TARGET, cluster="store").table
    return table["high"] - table["low"]


def _usual_clustered(frame: pd.DataFrame) -> Any:
    model = sm.OLS(frame[TARGET].to_numpy(), sm.add_constant(frame.drop(columns=[TARGET, "store"]).to_numpy()))
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": frame["store"].to_numpy()}, use_t=True)
    return np.diff(fit.conf_int())[1:, 0]


def _in_many_shops(folder: Path, rows: int) -> pd.DataFrame:
    return tables.numbers(rows).assign(shop=np.random.default_rng(0).integers(0, rows // 20, rows))


def _our_absorbed(frame: pd.DataFrame) -> Any:
    features = [str(name) for name in frame if name != TARGET]
    return explain_coefficients(frame, TARGET, features, roles={"shop": "category"}).table["per_unit"][features[:-1]]


def _usual_absorbed(frame: pd.DataFrame) -> Any:
    within = frame.drop(columns="shop") - frame.groupby("shop").transform("mean")
    fit = sm.OLS(within[TARGET].to_numpy(), within.drop(columns=TARGET).to_numpy()).fit()
    fit.conf_int()
    return fit.params


@dataclass(frozen=True)
class Job:
    """Both sides must give the same numbers. Ours should be `speed` times as fast."""

    given: Callable[[Path, int], Any]
    ours: Callable[[Any], Any]
    baseline: Callable[[Any], Any]
    speed: float
    environment: Mapping[str, str] = field(default_factory=dict)


def _frame(folder: Path, rows: int) -> pd.DataFrame:
    return tables.numbers(rows)


JOBS = {
    "`read_table`, clean": Job(tables.clean, lambda path: read_table(path).frame, pd.read_csv, 1 / 1.5),
    "`read_table`, European": Job(
        tables.european,
        lambda path: read_table(path).frame,
        lambda path: pd.read_csv(path, sep=";", decimal=",", skiprows=1),
        0.5,
    ),
    "`compare_scalers`": Job(_frame, _our_scalers, _usual_scalers, 20),
    "`compare_scalers`, vectorised sort off": Job(_frame, _our_scalers, _usual_scalers, 8, _WITHOUT_AVX),
    "`find_neighbours`": Job(_frame, _our_neighbours, _usual_neighbours, 3),
    "`explain_coefficients`": Job(
        _frame, lambda frame: explain_coefficients(frame, TARGET, ddof=0).table["scaled"], _usual_coefficients, 3
    ),
    "`explain_coefficients`, clustered": Job(_in_stores, _our_clustered, _usual_clustered, 1),
    "`explain_coefficients`, a level for every 20 rows": Job(_in_many_shops, _our_absorbed, _usual_absorbed, 2),
}


def _measure(name: str, folder: Path, rows: int) -> tuple[float, float, float]:
    """Our median seconds, the baseline's, and the MB that ours adds at its peak."""
    job = JOBS[name]
    job.ours(job.given(folder, 1_000))
    given = job.given(folder, rows)
    with watching(os.getpid()) as memory:
        answer = job.ours(given)
    np.testing.assert_allclose(answer, job.baseline(given), rtol=1e-7, atol=1e-9)
    del answer
    times: list[list[float]] = [[], []]
    for _ in range(ROUNDS):
        for side, work in zip(times, (job.ours, job.baseline), strict=True):
            start = perf_counter()
            work(given)
            side.append(perf_counter() - start)
    return median(times[0]), median(times[1]), max(memory) - memory[0]


def against_baselines(folder: Path) -> None:
    header(
        "Work",
        "100,000 rows (baseline)",
        "1,000,000 rows (baseline)",
        "Speed",
        "Target",
        "Time grows",
        "Memory added",
        "Memory grows",
    )
    for rows in SIZES:
        tables.clean(folder, rows)
    for name, job in JOBS.items():
        # A process each, so that none finds memory that another has left free.
        with (
            patch.dict(os.environ, job.environment),
            ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
        ):
            small, large = (pool.submit(_measure, name, folder, rows).result() for rows in SIZES)
            speed = large[1] / large[0]
            time_growth = large[0] / small[0]
            memory_growth = large[2] / max(small[2], 1)
            row(
                name,
                *(f"{ours:.3f} s ({baseline:.3f})" for ours, baseline, _ in (small, large)),
                judged(f"{speed:.2f} ×", speed >= job.speed),
                f"{job.speed:.2g} ×",
                judged(f"{time_growth:.1f} ×", time_growth <= MOST_GROWTH),
                f"{large[2]:.0f} MB",
                judged(f"{memory_growth:.1f} ×", memory_growth <= MOST_GROWTH),
            )
