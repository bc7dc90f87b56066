"""The server as a whole: its start, its memory on a sample, and five visitors under the smallest machine's budget."""

from pathlib import Path
from statistics import median
from subprocess import DEVNULL
from time import perf_counter
from typing import Any

from playwright.sync_api import expect

from benchmarks import tables
from benchmarks.dashboard import build_briefing, chromium, timed_server
from benchmarks.measure import header, judged, resident, row, watching
from pages._ui.menu import PAGES
from samescale.keeping.budget import SETTING
from tests.browser.visitor import Visitor, running_server

COLD_START = 3.0
ON_A_SAMPLE = 350
BUDGET = 690
VISITORS = 5


def _cold_start(browser: Any) -> float:
    page = browser.new_page()
    start = perf_counter()
    with running_server(log=DEVNULL) as address:
        page.goto(address)
        page.wait_for_selector(".st-key-card-effects")
        taken = perf_counter() - start
    page.close()
    return taken


def _tour(visitors: list[Visitor]) -> None:
    """All ask for each page together, and at last for their deck."""
    for entry in sorted(PAGES.values(), key=lambda entry: entry.title == "Briefing"):
        for visitor in visitors:
            visitor.start_opening(entry)
        for visitor in visitors:
            visitor.arrive(entry)
    for visitor in visitors:
        build_briefing(visitor)


def on_a_sample(folder: Path) -> None:
    header("Measure", "Result")
    with chromium() as browser:
        start = median(_cold_start(browser) for _ in range(3))
        row("Cold start to the first card", judged(f"{start:.1f} s", start <= COLD_START))
        with timed_server(folder) as server, watching(server.pid) as memory:
            _tour([visitor := Visitor(browser, server.address)])
            visitor.page.wait_for_timeout(20_000)  # for the process that draws pictures to end
            after = resident(server.pid)
    row("Every page visited", judged(f"{after:.0f} MB", after <= ON_A_SAMPLE))
    row("Its peak, while pictures are drawn", f"{max(memory):.0f} MB")


def _let_in(visitors: list[Visitor], files: list[Path]) -> int:
    """All upload before any is waited for."""
    for visitor, path in zip(visitors, files, strict=True):
        visitor.open(PAGES["data"])
        visitor.page.locator(".st-key-upload input[type=file]").set_input_files(path)
    inside = 0
    for visitor, path in zip(visitors, files, strict=True):
        page = visitor.page
        opened = page.get_by_text(f"In use: {path.name}")
        expect(
            opened.or_(page.get_by_text("was not opened")).or_(page.get_by_text("could not be used"))
        ).to_be_visible()
        visitor.settle()  # it fails on any error
        inside += opened.count()
    return inside


def _packed(folder: Path, seed: int) -> Path:
    (tables.numbers(370_000, seed=seed).rank(pct=True) * 7).astype(int).to_parquet(path := folder / f"{seed}.parquet")
    return path


def within_the_budget(folder: Path) -> None:
    header(f"{VISITORS} visitors, under {BUDGET} MB", "Let in", "Peak memory")
    cases = {
        "Each with 5 MB of CSV": [tables.clean(folder, 37_000, seed=seed) for seed in range(VISITORS)],
        "Each with 24 MB of CSV": [tables.clean(folder, 180_000, seed=seed) for seed in range(VISITORS)],
        "Each with 16 MB of an export": [tables.exported(folder, 250_000 + seed) for seed in range(VISITORS)],
        "Each with 5,000 × 650 of CSV": [tables.clean(folder, 5_000, 650, seed) for seed in range(VISITORS)],
        "Each with 3 MB of Parquet, 370,000 × 20": [_packed(folder, seed) for seed in range(VISITORS)],
    }
    for name, files in cases.items():
        with timed_server(folder, **{SETTING: str(BUDGET)}) as server, chromium() as browser:
            with watching(server.pid) as memory:
                visitors = [Visitor(browser, f"{server.address}/data", patience=300) for _ in files]
                _tour(visitors[:1])  # so that every library is loaded
                let_in = _let_in(visitors, files)
                _tour(visitors)
                _tour(visitors)  # now while pictures are being drawn
            peak = max(memory) * 1e6 / 2**20
            row(name, let_in, judged(f"{peak:.0f} MB", peak <= BUDGET))
    _after_a_tab_is_closed(folder, cases["Each with 24 MB of CSV"])


def _after_a_tab_is_closed(folder: Path, files: list[Path]) -> None:
    with timed_server(folder, **{SETTING: str(BUDGET)}) as server, chromium() as browser:
        first, second = (Visitor(browser, f"{server.address}/data") for _ in range(2))
        _let_in([first], files[:1])
        first.open(PAGES["coefficients"])
        first.page.context.close()
        second.page.wait_for_timeout(2_000)
        let_in = _let_in([second], files[1:2])
        row("The next, 2 s after one with 24 MB closes its tab", judged(str(let_in), let_in == 1), "")
