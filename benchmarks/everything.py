"""Every public function and command, on an export of identifiers, money, dates, categories and gaps."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from timeit import timeit

import samescale as ss
from benchmarks import tables
from benchmarks.measure import header, row
from samescale.preparing.steps.running import Step

SIZES = 2_000, 200_000
ROUNDS = 3
_FEATURES = ["Cost", "Discount", "Weight", "Units"]
_TARGET = "Amount"


def functions(path: Path) -> dict[str, Callable[[], object]]:
    frame = ss.read_table(path).frame
    recipe, scaler = ss.Recipe.fit(frame, _FEATURES), ss.Scaler().fit(frame[_FEATURES])
    scaled = recipe.apply(frame)
    steps: list[Step] = [
        ss.Keep("Units", ">", 1),
        ss.RollUp("Customer", {"Spend": (_TARGET, "sum"), "Cost": ("Cost", "mean")}),
    ]
    return {
        "read_table": partial(ss.read_table, path),
        "prepare": partial(ss.prepare, frame, steps),
        "compare_scalers": partial(ss.compare_scalers, frame),
        "find_neighbours": partial(ss.find_neighbours, frame, row=0),
        "compare_with_peers": partial(ss.compare_with_peers, frame, _TARGET, _FEATURES),
        "measure_leakage": partial(ss.measure_leakage, frame, _TARGET),
        "explain_coefficients": partial(ss.explain_coefficients, frame, _TARGET),
        "compare_models": partial(ss.compare_models, frame, _TARGET),
        "find_segments": partial(ss.find_segments, frame),
        "rank_rows": partial(ss.rank_rows, frame),
        "Scaler.fit": partial(scaler.fit, frame[_FEATURES]),
        "Recipe.fit": partial(ss.Recipe.fit, frame),
        "Recipe.apply": partial(recipe.apply, frame),
        "Recipe.invert": partial(recipe.invert, scaled),
        "Recipe.check": partial(recipe.check, frame),
    }


def commands(path: Path) -> dict[str, Callable[[], object]]:
    """Each as a process of its own, with its imports."""
    recipe, scaled, deck = (path.with_name(name) for name in ("recipe.json", "scaled.csv", "deck.pptx"))
    lines = [
        ("profile", path),
        ("answer", path),
        ("report", path, "-o", deck),
        ("fit", path, "--features", ",".join(_FEATURES), "--segments", 4, "-o", recipe),
        ("apply", recipe, path, "-o", scaled),
        ("check", recipe, path),
        ("compare", recipe, path, path, "--key", "Order id"),
        ("export", recipe, "--to", "sql"),
    ]
    run = partial(subprocess.run, capture_output=True, check=True)
    return {
        f"samescale {line[0]}": partial(run, [sys.executable, "-m", "samescale", *map(str, line)]) for line in lines
    }


def on_an_export(folder: Path) -> None:
    header("Work", *(f"{rows:,} rows" for rows in SIZES))
    times: dict[str, list[float]] = {}
    for rows in SIZES:
        path = tables.exported(folder, rows)
        for name, work in (functions(path) | commands(path)).items():
            times.setdefault(name, []).append(sorted(timeit(work, number=1) for _ in range(ROUNDS))[ROUNDS // 2])
    for name, own in times.items():
        row(f"`{name}`", *(f"{seconds:.2g} s" for seconds in own))
