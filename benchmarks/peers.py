"""Compare every row with its peers, against scikit-learn's searches alone."""

import os
from pathlib import Path
from statistics import median
from timeit import timeit

import numpy as np
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

import samescale as ss
from benchmarks import tables
from benchmarks.measure import header, judged, row, watching
from samescale.questions.neighbours.peers.view import PeersView
from samescale.questions.neighbours.settings import ROW
from samescale.study.source import Upload
from samescale.study.study import Study

COLUMNS = 10


def against_scikit_learn(folder: Path) -> None:
    header("Work", "Ours", "Target")
    frame = tables.numbers(20_000)
    names = [str(name) for name in frame if name != tables.TARGET][:COLUMNS]
    scaled = StandardScaler().fit_transform(frame[names])
    weights = np.linalg.lstsq(scaled, frame[tables.TARGET])[0]

    def searches() -> None:
        for matrix in (frame[names].to_numpy(), scaled, scaled * weights):
            NearestNeighbors(n_neighbors=10).fit(matrix).kneighbors()

    def ours() -> None:
        ss.compare_with_peers(frame, tables.TARGET, names)

    own, theirs = (median(timeit(work, number=1) for _ in range(3)) for work in (ours, searches))
    row("20,000 rows, every ruler", judged(f"{own:.1f} s", own <= theirs), f"{theirs:.1f} s")

    study = Study(Upload("rows.csv", frame.to_csv(index=False).encode()).read())
    study = study.choosing({"target": tables.TARGET, "features": names})
    PeersView(study).one_row()
    views = (PeersView(study.choosing(ROW.set_to(place))) for place in range(5))
    change = median(timeit(view.one_row, number=1) for view in views)
    row("Another row's section", judged(f"{change:.2f} s", change <= 0.3), "0.3 s")

    frame = tables.numbers(100_000)
    with watching(os.getpid()) as readings:
        taken = timeit(ours, number=1)
    added = max(readings) - readings[0]
    row("100,000 rows", judged(f"{taken:.0f} s, {added:.0f} MB added", added < 500), "500 MB")
