"""Reading rows that differ in length, against the same numbers in a clean file."""

import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np

from benchmarks.measure import header, judged, row, watching
from samescale import read_table

ROWS = 1_500_000
EVEN_ROWS = 500
ROUNDS = 3
MOST_TIME = 3
MOST_MEMORY = 1.5
_ENDINGS = {
    "Clean": "{0},{1},{2}",
    "A trailing comma": "{0},{1},{2},",
    "Short rows": "{0},{1}",
    "A trailing comma, with quotes": '"{0}",{1},{2},',
}


def _write(path: Path, template: str) -> Path:
    numbers = np.random.default_rng(0).integers(0, 300, (ROWS, 3)).tolist()
    lines = [(template if place >= EVEN_ROWS else _ENDINGS["Clean"]).format(*own) for place, own in enumerate(numbers)]
    path.write_text("\n".join(["a,b,c", *lines]))
    return path


def _measure(path: Path) -> tuple[float, float]:
    """Median seconds, and the whole process's peak MB."""
    times = []
    with watching(os.getpid()) as memory:
        for _ in range(ROUNDS):
            start = perf_counter()
            assert len(read_table(path).frame) == ROWS
            times.append(perf_counter() - start)
    return median(times), max(memory)


def against_clean(folder: Path) -> None:
    header(f"{ROWS:,} rows of 3 numbers", "Time", "Against clean", "Peak memory", "Against clean")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        results = {
            name: pool.submit(_measure, _write(folder / "uneven.csv", template)).result()
            for name, template in _ENDINGS.items()
        }
    for name, (seconds, memory) in results.items():
        slower, larger = seconds / results["Clean"][0], memory / results["Clean"][1]
        time_ratio = judged(f"{slower:.1f} ×", slower <= MOST_TIME)
        row(name, f"{seconds:.2f} s", time_ratio, f"{memory:.0f} MB", judged(f"{larger:.1f} ×", larger <= MOST_MEMORY))
