"""Read an export, and apply and fit a recipe, against the same by hand in pandas and scikit-learn."""

import io
from collections.abc import Callable
from contextlib import redirect_stderr
from functools import partial
from pathlib import Path
from statistics import median
from timeit import timeit

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

import samescale as ss
from benchmarks import tables
from benchmarks.measure import header, judged, row
from samescale.cli import main

APPLIED_ROWS = 200_000
FITTED_ROWS = 1_000_000
GROUPS = 300
_FEATURES = ["Amount", "Cost", "Weight"]
_READERS: dict[str, Callable[[Path], pd.DataFrame]] = {
    "csv": pd.read_csv,
    "parquet": pd.read_parquet,
    "xlsx": lambda path: pd.read_excel(path, engine="calamine"),
}


def _cleaned_by_hand(source: Path) -> pd.DataFrame:
    frame = _READERS[source.suffix[1:]](source)
    for name in ("Amount", "Cost"):
        frame[name] = frame[name].str.replace("[$,]", "", regex=True).astype(float)
    return frame


def _read_by_hand(source: Path) -> pd.DataFrame:
    frame = _cleaned_by_hand(source)
    return frame.assign(Day=pd.to_datetime(frame["Day"]), Discount=frame["Discount"].str.rstrip("%").astype(float))


def _applied_by_hand(source: Path, output: Path, parameters: pd.DataFrame) -> None:
    frame = _cleaned_by_hand(source)
    frame[_FEATURES] = (frame[_FEATURES] - parameters["centre"]) / parameters["spread"]
    (frame.to_parquet if output.suffix == ".parquet" else frame.to_csv)(output, index=False)


def _command(*arguments: object) -> None:
    with redirect_stderr(io.StringIO()) as said:
        if main(list(map(str, arguments))):
            raise RuntimeError(said.getvalue())


def _compare(work: str, ours: Callable[[], object], theirs: Callable[[], object], most: float, rounds: int = 5) -> None:
    times = [(timeit(ours, number=1), timeit(theirs, number=1)) for _ in range(rounds)]
    own, by_hand = map(median, zip(*times, strict=True))
    against = judged(f"{own / by_hand:.2f} ×", own <= most * by_hand)
    row(work, f"{own:.2f} s", f"{by_hand:.2f} s", against, f"{most} ×")


def _apply(folder: Path) -> None:
    orders, recipe = tables.export(APPLIED_ROWS), folder / "recipe.json"
    for kind, writer in {"csv": "to_csv", "parquet": "to_parquet", "xlsx": "to_excel"}.items():
        getattr(orders, writer)(source := folder / f"orders.{kind}", index=False)
        pd.testing.assert_frame_equal(ss.read_table(source).frame, _read_by_hand(source), check_dtype=False)
        most = {"csv": 1, "parquet": 3, "xlsx": 1.3}[kind]
        _compare(f"`read_table`, {kind}", partial(ss.read_table, source), partial(_read_by_hand, source), most, 3)
        _command("fit", source, "--features", ",".join(_FEATURES), "-o", recipe)
        written = "parquet" if kind == "parquet" else "csv"
        own, by_hand = folder / f"own.{written}", folder / f"by-hand.{written}"
        ours = partial(_command, "apply", recipe, source, "-o", own)
        theirs = partial(_applied_by_hand, source, by_hand, ss.Recipe.load(recipe).parameters)
        _compare(f"`apply`, {kind}", ours, theirs, 0.5 if kind == "csv" else 1, 3 if kind == "xlsx" else 5)
        pd.testing.assert_frame_equal(_READERS[written](own), _READERS[written](by_hand))


def _fit() -> None:
    frame = tables.numbers(FITTED_ROWS)
    names = list(frame.columns)
    frame["Shop"] = np.random.default_rng(0).choice([f"Shop {number}" for number in range(GROUPS)], FITTED_ROWS)
    plain = partial(ss.Recipe.fit, frame, names, ddof=0)
    np.testing.assert_allclose(plain().parameters["spread"], StandardScaler().fit(frame[names]).scale_)
    _compare("`Recipe.fit`, named features", plain, lambda: StandardScaler().fit(frame[names]), 2)
    grouped = partial(ss.Recipe.fit, frame, names, within="Shop")
    _compare(f"The same, within {GROUPS} groups", grouped, lambda: frame.groupby("Shop")[names].agg(["mean", "std"]), 2)


def against_pandas(folder: Path) -> None:
    header("Work", "Ours", "By hand", "Against it", "Target")
    _apply(folder)
    _fit()
