"""How long a ranking takes: from nothing, and after a change of weight."""

from dataclasses import replace
from pathlib import Path
from statistics import median
from timeit import timeit

from benchmarks import tables
from benchmarks.measure import header, judged, row
from samescale import rank_rows
from samescale.questions.rankings.settings import WEIGHTS
from samescale.questions.rankings.view import RankingsView
from samescale.study.source import Upload
from samescale.study.study import Study

ROUNDS = 5


def from_nothing_and_reweighted(folder: Path) -> None:
    header("Work", "Time", "Target")
    frame = tables.numbers(1_000_000)
    seconds = median(timeit(lambda: rank_rows(frame), number=1) for _ in range(ROUNDS))
    row(f"`rank_rows`, 1,000,000 rows, {rank_rows(frame).draws} draws", judged(f"{seconds:.2f} s", seconds <= 3), "3 s")
    study = Study(Upload("large.csv", tables.clean(folder, 100_000).read_bytes()).read())
    RankingsView(study).leaders()
    rounds = []
    for weight in range(2, 2 + ROUNDS):
        view = RankingsView(replace(study, settings=WEIGHTS.set_to({str(frame.columns[0]): float(weight)})))
        rounds.append((timeit(view.first_look, number=1), timeit(view.leaders, number=1)))
    ranks, ranges = map(median, zip(*rounds, strict=True))
    row("A change of weight, 100,000 rows: the ranks", judged(f"{ranks:.3f} s", ranks <= 0.3), "0.3 s")
    row("Then the ranges", f"{ranges:.2f} s", "")
