"""Compare two periods' segments, against applying the recipe to both."""

import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from statistics import median
from timeit import timeit

import samescale as ss
from benchmarks import tables
from benchmarks.measure import header, judged, row
from samescale.cli import main
from samescale.recipe.periods.moves import Period, compare_periods

ROWS = 1_000_000
COLUMNS = 10


def against_applying_twice(folder: Path) -> None:
    header("Work", "Compared", "Applied twice", "Ratio")
    numbers = tables.numbers(ROWS).iloc[:, :COLUMNS]
    recipe = ss.Recipe.fit(numbers, segments=4)
    for kind, keys in (("Numbers", numbers.index * 7), ("Text", "C" + numbers.index.astype(str))):
        before = numbers.assign(Key=keys)
        after = (numbers * 1.001).assign(Key=keys).sample(frac=0.98, random_state=0, ignore_index=True)
        periods = Period(before, before), Period(after, after)
        compare = partial(compare_periods, recipe.contents, *periods, ["Key"])
        _report(
            f"{kind} as keys, in memory",
            lambda own=compare: own().moved,
            *(partial(recipe.apply, own.rows) for own in periods),
        )
    stored, first, second, output = (str(folder / name) for name in ("recipe.json", "1.csv", "2.csv", "out.csv"))
    recipe.save(stored)
    before.round(3).to_csv(first, index=False)
    after.round(3).to_csv(second, index=False)
    applying = (partial(main, ["apply", stored, file, "-o", output]) for file in (first, second))
    _report(
        "Text as keys, the command",
        partial(main, ["compare", stored, first, second, "--key", "Key", "-o", output]),
        *applying,
    )


def _report(work: str, compare: Callable[..., object], *applying: Callable[..., object]) -> None:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        own, *others = (median(timeit(job, number=1) for _ in range(3)) for job in (compare, *applying))
    row(work, f"{own:.2f} s", f"{sum(others):.2f} s", judged(f"{own / sum(others):.2f}", own <= 1.5 * sum(others)))
