"""The commands on Parquet against hand-written DuckDB SQL, and a recipe on Spark against Spark ML."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import duckdb

import samescale as ss
from benchmarks.measure import header, judged, row
from tests.servers import spark_session

SIZES = (12_500_000, 50_000_000)
ON_SPARK = 1_000_000
ROUNDS = 3
MOST_TIME = 1.5
MOST_MEMORY = 1_000
_NAMES = [f"x{number}" for number in range(10)]


def _written(folder: Path, rows: int, width: int = 10) -> Path:
    """Skewed columns of unlike sizes, to six digits, and the same each time."""
    path = folder / f"{rows}-{width}.parquet"
    columns = (
        f"round(-ln((hash(range, {j}) % 999983 + 1) / 999984), 5) * {10 ** (j % 5)} AS x{j}" for j in range(width)
    )
    duckdb.execute(f"COPY (SELECT {', '.join(columns)} FROM range({rows})) TO '{path}'")
    return path


def _process(*arguments: str) -> tuple[float, float]:
    """A whole Python process's seconds, and its peak memory in MB, which Linux puts no lower than this process's."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1e3


def _by_hand(path: Path, *functions: str) -> list[str]:
    query = f"SELECT {', '.join(f'{function}({name})' for name in _NAMES for function in functions)} FROM '{path}'"
    return ["-c", f"import duckdb; duckdb.sql({query!r}).fetchall()"]


def commands_against_sql(folder: Path) -> None:
    recipe, output = str(folder / "recipe.json"), str(folder / "scaled.parquet")
    header("Rows", "Work", "Time", "Peak memory", "Against SQL")
    for rows in SIZES:
        path = _written(folder, rows)
        fit = ["-m", "samescale", "fit", str(path), "-o", recipe]
        jobs = {
            "SQL: mean and SD": _by_hand(path, "avg", "stddev_samp"),
            "`fit --scaler robust`": [*fit, "--scaler", "robust"],
            "`fit`": fit,
            "`apply`, to Parquet": ["-m", "samescale", "apply", recipe, str(path), "-o", output],
            "`check`": ["-m", "samescale", "check", recipe, str(path)],
        }
        # Only what is compared is repeated.
        runs = {name: [_process(*arguments)] for name, arguments in jobs.items()}
        for name in [name for name in jobs if name == "`fit`" or name.startswith("SQL")] * (ROUNDS - 1):
            runs[name].append(_process(*jobs[name]))
        times = {name: median(seconds for seconds, _ in own) for name, own in runs.items()}
        by_hand = next(iter(times.values()))
        for name, taken in times.items():
            memory = max(megabytes for _, megabytes in runs[name])
            against = judged(f"{taken / by_hand:.2f} ×", taken <= MOST_TIME * by_hand)
            held = judged(f"{memory:,.0f} MB", name.startswith("SQL") or memory < MOST_MEMORY)
            row(f"{rows:,}", name, f"{taken:.1f} s", held, against if name == "`fit`" else "")
        path.unlink()


def against_spark_ml(folder: Path) -> None:
    """Spark ML's robust scaler is approximate."""
    from pyspark.ml.feature import RobustScaler, StandardScaler, VectorAssembler

    header("Columns", "Scaler", "Ours", "Our passes", "Spark ML")
    with spark_session(folder, "4g") as spark:
        for width in (5, 20):
            table = spark.read.parquet(str(_written(folder, ON_SPARK, width)))
            vectors = VectorAssembler(inputCols=table.columns, outputCol="x").transform(table)
            for name, theirs in (("standard", StandardScaler), ("robust", RobustScaler)):
                ours = partial(ss.Recipe.fit, table, None, name)
                passes = _passes(spark, ours)
                times = [_seconds(ours), _seconds(partial(theirs(inputCol="x", outputCol="z").fit, vectors))]
                row(width, name, f"{times[0]:.1f} s", passes, f"{times[1]:.1f} s")


def _passes(spark: Any, work: Callable[[], object]) -> int:
    """How many queries Spark itself records."""
    store = getattr(spark, "_jsparkSession").sharedState().statusStore()  # noqa: B009
    before = store.executionsCount()
    work()
    time.sleep(1)  # it records them in the background
    return int(store.executionsCount() - before)


def _seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)
