"""Each kind of step against the plain pandas line that does the same."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from timeit import timeit

import numpy as np
import pandas as pd

from benchmarks import tables
from benchmarks.measure import header, judged, row
from samescale import Calculate, Keep, RollUp, prepare
from samescale.preparing.steps.running import Step

ROWS = 1_000_000
ROUNDS = 9
MOST_TIME = 1.5


def against_pandas(folder: Path) -> None:
    frame = tables.numbers(ROWS).assign(key=np.random.default_rng(0).integers(0, 50_000, ROWS))
    frame["name"] = "Shop " + frame["key"].astype(str)
    a, b = frame.columns[:2]
    middle = float(frame[a].median())
    jobs: dict[str, tuple[Step, Callable[[], pd.DataFrame]]] = {
        "Keep rows": (Keep(a, ">=", middle), lambda: frame[frame[a] >= middle]),
        "Ratio": (Calculate("ratio", "ratio", [b, a]), lambda: frame.assign(ratio=frame[b] / frame[a])),
        "Roll up": (
            RollUp("key", {"total": (a, "sum"), "usual": (b, "mean")}),
            lambda: frame.groupby("key", as_index=False).agg(total=(a, "sum"), usual=(b, "mean")),
        ),
        "Roll up, on a text key": (
            RollUp("name", {"total": (a, "sum"), "usual": (b, "mean")}),
            lambda: frame.groupby("name", as_index=False).agg(total=(a, "sum"), usual=(b, "mean")),
        ),
    }
    header(f"{ROWS:,} rows", "Ours", "pandas", "Against pandas")
    for name, (step, plain) in jobs.items():
        ours = partial(prepare, frame, [step])
        pd.testing.assert_frame_equal(ours(), plain(), check_dtype=False)
        rounds = [(timeit(ours, number=1), timeit(plain, number=1)) for _ in range(ROUNDS)]
        own, theirs = map(median, zip(*rounds, strict=True))
        row(
            name,
            f"{1000 * own:.1f} ms",
            f"{1000 * theirs:.1f} ms",
            judged(f"{own / theirs:.2f} ×", own <= MOST_TIME * theirs),
        )
