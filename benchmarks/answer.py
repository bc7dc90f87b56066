"""How long the answer and its deck take, once a table is read."""

from pathlib import Path
from time import perf_counter

from benchmarks import tables
from benchmarks.measure import header, judged, row
from samescale.briefing.answer import Checks
from samescale.briefing.contents import compose
from samescale.briefing.formats import WRITERS
from samescale.briefing.jobs import by_fit, job_card, quickest_first
from samescale.study.settings import TARGET
from samescale.study.source import Upload
from samescale.study.study import Study

ROWS = 10_000, 100_000, 1_000_000
# In seconds: the first job's card, all but the one that waits for Models, all, and then the deck.
DUE = 1, 3, 15, 10


def _opened(folder: Path, rows: int) -> Study:
    return Study(Upload("large.csv", tables.clean(folder, rows).read_bytes()).read(), TARGET.set_to(tables.TARGET))


def verdict_cards_and_deck(folder: Path) -> None:
    WRITERS[".pptx"](compose(_opened(folder, 300)))  # so that no import is timed
    header("Rows", "The first job", "All but Models", "All", "Then the deck")
    for rows in ROWS:
        study = _opened(folder, rows)
        start = perf_counter()
        checks, ready = Checks(study), []
        for job in quickest_first(by_fit(study)[0]):
            job_card(job, checks)
            ready.append(perf_counter() - start)
        WRITERS[".pptx"](compose(study))
        times = ready[0], ready[-2], ready[-1], perf_counter() - start - ready[-1]
        row(f"{rows:,}", *(judged(f"{own:.1f} s", own <= limit) for own, limit in zip(times, DUE, strict=True)))
