"""The dashboard on a real server, used in Chromium on the same machine."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median, median_low
from subprocess import DEVNULL
from time import perf_counter
from typing import Any, NamedTuple

import psutil
from playwright.sync_api import expect, sync_playwright

from benchmarks import tables
from benchmarks.measure import header, judged, resident, row, watching
from pages._ui.menu import PAGES
from samescale.keeping.budget import SETTING
from tests.browser.visitor import Visitor, launch_chromium, running_server

COLD_START = 4.0
MOST_SENT = 1.0
VISITORS = 10
_GATHERING = ("answer", "briefing")
# These fill in as they go, so they are judged by their first result.
_BY_FIRST_RESULT = ("First view: Answer", "First view: Models", "First view: Rankings", "Change: Scalers, Box-Cox")


@dataclass(frozen=True)
class Targets:
    """In seconds, and the server's peak in MB."""

    memory: float
    first_view: float = 3.0
    change: float = 0.3
    briefing: float = 10.0

    def for_step(self, step: str) -> float:
        usual = {"First view": self.first_view, "Button": self.briefing}.get(step.partition(":")[0], self.change)
        return 1.0 if step.endswith("Box-Cox") else usual


class Cost(NamedTuple):
    """Seconds of server time in all and to the first result, and MB sent to the browser."""

    total: float
    first: float
    sent: float


UPLOADS = {10_000: Targets(550, change=0.15), 286_000: Targets(550), 1_000_000: Targets(900)}


@contextmanager
def _browser() -> Iterator[Any]:
    with sync_playwright() as playwright:
        yield launch_chromium(playwright) or sys.exit("This part needs chromium on PATH.")


@dataclass(frozen=True)
class Server:
    address: str
    pid: int
    log: Path

    def run_times(self) -> list[list[float]]:
        lines = self.log.read_text().splitlines()
        return [list(map(float, line.split()[1:])) for line in lines if line.startswith("run ")]


@contextmanager
def _server(folder: Path, **environment: str) -> Iterator[Server]:
    command = (sys.executable, "-m", "benchmarks.timed_server")
    with (folder / "server.log").open("w") as log, running_server(command=command, log=log, **environment) as address:
        (process,) = (child for child in psutil.Process().children() if command[-1] in child.cmdline())
        yield Server(address, process.pid, folder / "server.log")


def _cost(server: Server, visitor: Any, action: Callable[[], object]) -> Cost:
    runs = len(server.run_times())
    sent = visitor.received
    action()
    deadline = perf_counter() + 60
    while len(server.run_times()) == runs:
        if perf_counter() > deadline:
            raise TimeoutError(f"The page did not run again after {action}.")
        visitor.settle()
    visitor.settle()
    firsts, totals = zip(*server.run_times()[runs:], strict=True)
    longest = totals.index(max(totals))
    return Cost(sum(totals), sum(totals[:longest]) + firsts[longest], (visitor.received - sent) / 1e6)


def _upload(visitor: Any, path: Path) -> None:
    visitor.page.locator(".st-key-upload input[type=file]").set_input_files(path)
    expect(visitor.page.get_by_text(f"{path.name}: ")).to_be_visible()
    visitor.settle()


def _pick_row(visitor: Any, number: int) -> None:
    if (box := visitor.page.get_by_role("textbox", name="Row", exact=True)).count():
        box.fill(str(number))
        box.press("Enter")
    else:
        visitor.choose("Row", f"Row {number}")


def _add_scaler(visitor: Any, name: str) -> None:
    visitor.choose("Scalers", name)
    visitor.page.keyboard.press("Escape")


def _build_briefing(visitor: Any) -> None:
    with visitor.page.expect_download(timeout=300_000):
        visitor.page.get_by_role("button", name="PowerPoint").click(timeout=300_000)


def _tour(folder: Path, path: Path) -> tuple[dict[str, Cost], float]:
    """The cost of each step, and the server's peak memory."""
    with _server(folder) as server, _browser() as browser, watching(server.pid) as memory:
        visitor = Visitor(browser, server.address, patience=300)
        visitor.open(PAGES["data"])
        cost = partial(_cost, server, visitor)
        costs = {"First view: Data": cost(partial(_upload, visitor, path))}
        # The last two gather the others' results, which would make those look quicker than they are.
        for name in sorted((name for name in PAGES if name != "data"), key=_GATHERING.__contains__):
            entry = PAGES[name]
            costs[f"First view: {entry.title}"] = cost(partial(visitor.open, entry))
        costs["Return: the slowest page"] = max(cost(partial(visitor.open, entry)) for entry in PAGES.values())
        visitor.open(PAGES["scalers"])

        def change(step: str, action: Callable[[Any], object], *choices: object) -> None:
            costs[f"Change: {step}"] = median_low(cost(partial(action, choice)) for choice in choices)

        change("Scalers, column", partial(visitor.choose, "Column"), "x3", "x4", "x5")
        linear = (f"{name} · linear" for name in ("Max-abs", "Centring", "Mean normalisation"))
        change("Scalers, linear scaler", partial(_add_scaler, visitor), *linear)
        change("Scalers, Box-Cox", partial(_add_scaler, visitor), "Box-Cox · shape-changing")
        visitor.open(PAGES["neighbours"])
        change("Neighbours, row", partial(_pick_row, visitor), 2, 3, 4)
        visitor.choose("By", "× 100")
        change("Neighbours, column in other units", partial(visitor.choose, "Change the units of"), "x2", "x4", "x6")
        visitor.choose("By", "As they are")
        change("Neighbours, linear scaler", partial(visitor.choose, "Scaler"), "Robust", "Min-max", "Max-abs")
        if (whole := visitor.page.get_by_text("Check the whole table too")).count():
            whole.click()
            visitor.page.locator("h1").scroll_into_view_if_needed()
            visitor.settle()
        change("Neighbours, scaler, whole table too", partial(visitor.choose, "Scaler"), "Mean normalisation")
        visitor.open(PAGES["briefing"])
        costs["Button: Briefing"] = cost(partial(_build_briefing, visitor))
    return costs, max(memory)


def _print_tours(folder: Path, files: dict[str, tuple[Path, Targets]]) -> None:
    tours = [_tour(folder, path) for path, _ in files.values()]
    header("Server time", *(f"{name} ({path.stat().st_size / 1e6:.0f} MB)" for name, (path, _) in files.items()))
    targets = [own for _, own in files.values()]
    for step in tours[0][0]:
        row(step, *(_judged(step, costs[step], own) for (costs, _), own in zip(tours, targets, strict=True)))
    sent = [max(cost.sent for cost in costs.values()) for costs, _ in tours]
    row("Most sent for a page", *(judged(f"{size:.2f} MB", size <= MOST_SENT) for size in sent))
    peaks = zip(tours, targets, strict=True)
    row("Peak memory", *(judged(f"{peak:.0f} MB", peak <= own.memory) for (_, peak), own in peaks))


def _judged(step: str, cost: Cost, targets: Targets) -> str:
    taken = cost.first if step in _BY_FIRST_RESULT else cost.total
    return judged(f"{cost.first:.2f} / {cost.total:.2f} s", taken <= targets.for_step(step))


def large_uploads(folder: Path) -> None:
    _print_tours(folder, {f"{rows:,} rows": (tables.clean(folder, rows), most) for rows, most in UPLOADS.items()})


def odd_shapes(folder: Path) -> None:
    wide = tables.clean(folder, 5_000, 1_000)
    labelled = tables.labelled(folder, 200_000, 50_000)
    _print_tours(
        folder,
        {
            "5,000 × 1,000": (wide, Targets(690, first_view=4, briefing=20)),
            "200,000 rows, 50,000 labels": (labelled, Targets(550)),
        },
    )


def _cold_start(browser: Any) -> float:
    page = browser.new_page()
    start = perf_counter()
    with running_server(log=DEVNULL) as address:
        page.goto(address)
        page.wait_for_selector(".st-key-card-neighbours")
        taken = perf_counter() - start
    page.close()
    return taken


def _let_in(browser: Any, address: str, files: list[Path]) -> int:
    """All upload before any is waited for, and all then ask for the same pages together."""
    visitors = [Visitor(browser, f"{address}/data", patience=120) for _ in files]
    for visitor, path in zip(visitors, files, strict=True):
        visitor.page.locator(".st-key-upload input[type=file]").set_input_files(path)
    inside = []
    for visitor, path in zip(visitors, files, strict=True):
        opened, refused = (visitor.page.get_by_text(text) for text in (f"{path.name}: ", "has no room"))
        expect(opened.or_(refused)).to_be_visible()
        visitor.settle()  # it fails on any error
        if not refused.count():
            inside.append(visitor)
    for entry in (PAGES["scalers"], PAGES["coefficients"]):
        for visitor in inside:
            visitor.start_opening(entry)
        for visitor in inside:
            expect(visitor.page.locator("h1")).to_contain_text(entry.question)
            visitor.settle()
    return len(inside)


def many_visitors(folder: Path) -> None:
    header(f"{VISITORS} visitors with 20 MB each", "Let in", "Refused", "Errors", "Peak memory")
    files = [tables.clean(folder, 150_000, seed=seed) for seed in range(VISITORS)]
    for name, budget in {"The machine's memory": {}, "A budget of 900 MB": {SETTING: "900"}}.items():
        with _server(folder, **budget) as server, watching(server.pid) as memory, _browser() as browser:
            let_in = _let_in(browser, server.address, files)
            errors = server.log.read_text().count("Traceback")
        row(name, let_in, VISITORS - let_in, judged(str(errors), not errors), f"{max(memory):,.0f} MB")


def server_life(folder: Path) -> None:
    header("Measure", "Result")
    with _browser() as browser:
        start = median(_cold_start(browser) for _ in range(3))
        row("Cold start to the first card", judged(f"{start:.1f} s", start <= COLD_START))
        with _server(folder) as server:
            visitor = Visitor(browser, f"{server.address}/data")
            after = []
            for seed in range(10):
                _upload(visitor, tables.clean(folder, 286_000, seed=seed))
                for name in ("scalers", "neighbours", "data"):
                    visitor.open(PAGES[name])
                after.append(resident(server.pid))
        row("MB after each of ten 40 MB uploads", ", ".join(f"{size:.0f}" for size in after))
