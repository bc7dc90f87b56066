"""Print the figures of docs/performance.md."""

import os
import platform
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks import (
    answer,
    dashboard,
    everything,
    large,
    library,
    peers,
    periods,
    rankings,
    recipes,
    scaler,
    server,
    steps,
    uneven_rows,
)

PARTS = {
    "large": large.commands_against_sql,  # first, as a process starts with its parent's peak memory
    "library": library.against_baselines,
    "scaler": scaler.against_scikit_learn,
    "everything": everything.on_an_export,
    "uneven": uneven_rows.against_clean,
    "steps": steps.against_pandas,
    "recipes": recipes.against_pandas,
    "peers": peers.against_scikit_learn,
    "periods": periods.against_applying_twice,
    "rankings": rankings.from_nothing_and_reweighted,
    "answer": answer.verdict_cards_and_deck,
    "spark": large.against_spark_ml,
    "pages": dashboard.large_uploads,
    "exports": dashboard.exports,
    "shapes": dashboard.odd_shapes,
    "server": server.on_a_sample,
    "visitors": server.within_the_budget,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"No such part: {', '.join(unknown)}. The parts are {', '.join(PARTS)}.")
    memory = psutil.virtual_memory().total / 1e9
    print(f"{platform.platform()}, {os.cpu_count()} cores, {memory:.0f} GB, Python {platform.python_version()}")
    with TemporaryDirectory() as folder:
        for name in sys.argv[1:] or [name for name in PARTS if name != "spark"]:  # which needs pyspark and Java
            print(f"\n## {name}\n", flush=True)
            PARTS[name](Path(folder))
