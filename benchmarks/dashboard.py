"""The dashboard on a real server, used in Chromium on the same machine."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from subprocess import DEVNULL
from time import perf_counter
from typing import Any

import psutil
from playwright.sync_api import expect, sync_playwright

from benchmarks import tables
from benchmarks.measure import header, judged, resident, row, watching
from pages._ui.menu import PAGES
from tests.browser.visitor import Visitor, launch_chromium, running_server

FIRST_VIEW = 3.0
CHANGE = 0.3
COLD_START = 4.0
MOST_SENT = 1.0
# Rows, and the most MB that the server should take with them.
UPLOADS = {100_000: 690, 286_000: 690, 1_000_000: 1_500}


@contextmanager
def _browser() -> Iterator[Any]:
    with sync_playwright() as playwright:
        yield launch_chromium(playwright) or sys.exit("This part needs chromium on PATH.")


@dataclass(frozen=True)
class Server:
    address: str
    pid: int
    log: Path

    def run_times(self) -> list[float]:
        return [float(line[4:]) for line in self.log.read_text().splitlines() if line.startswith("run ")]


@contextmanager
def _server(folder: Path) -> Iterator[Server]:
    command = (sys.executable, "-m", "benchmarks.timed_server")
    with (folder / "server.log").open("w") as log, running_server(command=command, log=log) as address:
        (process,) = (child for child in psutil.Process().children() if command[-1] in child.cmdline())
        yield Server(address, process.pid, folder / "server.log")


def _cost(server: Server, visitor: Any, action: Callable[[], object]) -> tuple[float, float]:
    """Seconds of server time, and MB sent to the browser."""
    runs = len(server.run_times())
    sent = visitor.received
    action()
    deadline = perf_counter() + 60
    while len(server.run_times()) == runs:
        if perf_counter() > deadline:
            raise TimeoutError(f"The page did not run again after {action}.")
        visitor.settle()
    visitor.settle()
    return sum(server.run_times()[runs:]), (visitor.received - sent) / 1e6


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


def _tour(folder: Path, path: Path) -> tuple[dict[str, tuple[float, float]], float]:
    """The cost of each step, and the server's peak memory."""
    with _server(folder) as server, _browser() as browser, watching(server.pid) as memory:
        visitor = Visitor(browser, f"{server.address}/data")
        cost = partial(_cost, server, visitor)
        costs = {"First view: Data": cost(partial(_upload, visitor, path))}
        for entry in (entry for name, entry in PAGES.items() if name != "data"):
            costs[f"First view: {entry.title}"] = cost(partial(visitor.open, entry))
        costs["Return: the slowest page"] = max(cost(partial(visitor.open, entry)) for entry in PAGES.values())
        visitor.open(PAGES["scalers"])

        def change(step: str, action: Callable[[Any], object], *choices: object) -> None:
            times, sizes = zip(*(cost(partial(action, choice)) for choice in choices), strict=True)
            costs[f"Change: {step}"] = median(times), max(sizes)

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


def _print_tours(folder: Path, files: dict[str, tuple[Path, float]]) -> None:
    tours = [_tour(folder, path) for path, _ in files.values()]
    header("Server time", *(f"{name} ({path.stat().st_size / 1e6:.0f} MB)" for name, (path, _) in files.items()))
    for step in tours[0][0]:
        limit = {"First view": FIRST_VIEW, "Button": float("inf")}.get(step.partition(":")[0], CHANGE)
        row(step, *(judged(f"{costs[step][0]:.2f} s", costs[step][0] <= limit) for costs, _ in tours))
    sent = [max(size for _, size in costs.values()) for costs, _ in tours]
    row("Most sent for a page", *(judged(f"{size:.2f} MB", size <= MOST_SENT) for size in sent))
    peaks = zip(tours, files.values(), strict=True)
    row("Peak memory", *(judged(f"{peak:.0f} MB", peak <= limit) for (_, peak), (_, limit) in peaks))


def large_uploads(folder: Path) -> None:
    _print_tours(folder, {f"{rows:,} rows": (tables.clean(folder, rows), most) for rows, most in UPLOADS.items()})


def odd_shapes(folder: Path) -> None:
    wide = tables.clean(folder, 5_000, 1_000)
    labelled = tables.labelled(folder, 200_000, 50_000)
    _print_tours(folder, {"5,000 × 1,000": (wide, 690), "200,000 rows, 50,000 labels": (labelled, 690)})


def _cold_start(browser: Any) -> float:
    page = browser.new_page()
    start = perf_counter()
    with running_server(log=DEVNULL) as address:
        page.goto(address)
        page.wait_for_function("document.querySelector('[data-testid=stVegaLiteChart] .role-mark > path')", polling=20)
        taken = perf_counter() - start
    page.close()
    return taken


def _visit_everything(address: str, sample: str) -> int:
    with _browser() as browser:
        visitor = Visitor(browser, f"{address}/?sample={sample}")
        for entry in PAGES.values():
            visitor.open(entry)  # it fails on any error
        return len(PAGES)


def server_life(folder: Path) -> None:
    header("Measure", "Result")
    with _browser() as browser:
        start = median(_cold_start(browser) for _ in range(3))
        row("Cold start to the first chart", judged(f"{start:.1f} s", start <= COLD_START))
        with _server(folder) as server:
            visitor = Visitor(browser, server.address)
            after = []
            for seed in range(10):
                _upload(visitor, tables.clean(folder, 286_000, seed=seed))
                for name in ("scalers", "neighbours", "data"):
                    visitor.open(PAGES[name])
                after.append(resident(server.pid))
        row("MB after each of ten 40 MB uploads", ", ".join(f"{size:.0f}" for size in after))
    with _server(folder) as server, watching(server.pid) as memory, ThreadPoolExecutor(5) as pool:
        views = sum(
            pool.map(partial(_visit_everything, server.address), ("penguins", "shop", "hotel", "wine", "diabetes"))
        )
        errors = server.log.read_text().count("Traceback")
    row("Five visitors at once", judged(f"{views} page views, {errors} errors, peak {max(memory):.0f} MB", not errors))
