"""How long the answer and its deck take, once a table is read."""

from pathlib import Path
from time import perf_counter

from benchmarks import tables
from benchmarks.measure import header, judged, row
from samescale.briefing.answer import Card, answer_for, cards
from samescale.briefing.contents import compose
from samescale.briefing.formats import WRITERS
from samescale.study.settings import TARGET
from samescale.study.source import Upload
from samescale.study.study import Study

# By rows, the seconds within which the verdict is due.
VERDICT = {10_000: 3, 100_000: 6, 1_000_000: 6}
ALL_CARDS = 15
DECK = 10


def _opened(folder: Path, rows: int) -> Study:
    return Study(Upload("large.csv", tables.clean(folder, rows).read_bytes()).read(), TARGET.set_to(tables.TARGET))


def verdict_cards_and_deck(folder: Path) -> None:
    WRITERS[".pptx"](compose(_opened(folder, 300)))  # so that no import is timed
    header("Rows", "The verdict", "All cards", "Then the deck")
    for rows, due in VERDICT.items():
        study = _opened(folder, rows)
        start = perf_counter()
        found: list[Card] = []
        final = []
        for card in cards(study):
            found.append(card)
            if answer_for(found, study).change == "yes":
                final.append(perf_counter() - start)
        every = perf_counter() - start
        WRITERS[".pptx"](compose(study))
        times = min(final, default=every), every, perf_counter() - start - every
        limits = due, ALL_CARDS, DECK
        row(f"{rows:,}", *(judged(f"{own:.1f} s", own <= limit) for own, limit in zip(times, limits, strict=True)))
