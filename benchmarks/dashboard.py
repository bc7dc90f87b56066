"""The dashboard on a real server, used in Chromium on the same machine."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median_low
from time import perf_counter
from typing import Any, NamedTuple

import psutil
from playwright.sync_api import expect, sync_playwright

from benchmarks import tables
from benchmarks.measure import header, judged, row, watching
from pages._ui.menu import PAGES
from tests.browser.visitor import Visitor, launch_chromium, running_server

MOST_SENT = 1.0
_GATHERING = ("answer", "briefing")
# These fill in as they go, so they are judged by their first result.
_BY_FIRST_RESULT = ("First view: Answer", "First view: Models", "First view: Rankings")


@dataclass(frozen=True)
class Targets:
    """In seconds, and the server's peak in MB."""

    memory: float
    first_view: float = 3.0
    change: float = 0.3
    briefing: float = 10.0

    def for_step(self, step: str) -> float:
        return {"First view": self.first_view, "Button": self.briefing}.get(step.partition(":")[0], self.change)


class Cost(NamedTuple):
    """Seconds of server time in all and to the first result, and MB sent to the browser."""

    total: float
    first: float
    sent: float


UPLOADS = {10_000: Targets(550, change=0.15), 286_000: Targets(550), 1_000_000: Targets(900)}


@contextmanager
def chromium() -> Iterator[Any]:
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
def timed_server(folder: Path, **environment: str) -> Iterator[Server]:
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


def upload(visitor: Any, path: Path) -> None:
    visitor.page.locator(".st-key-upload input[type=file]").set_input_files(path)
    expect(visitor.page.get_by_text(f"{path.name}: ")).to_be_visible()
    visitor.settle()


def _pick_row(visitor: Any, label: str, number: int) -> None:
    if (box := visitor.page.get_by_role("textbox", name="Row", exact=True)).count():
        box.fill(str(number))
        box.press("Enter")
    else:
        visitor.choose("Row", label.format(number))


def _add_scaler(visitor: Any, name: str) -> None:
    visitor.choose("Scalers", name)
    visitor.page.keyboard.press("Escape")


def build_briefing(visitor: Any) -> None:
    with visitor.page.expect_download(timeout=300_000):
        visitor.page.get_by_role("button", name="PowerPoint").click(timeout=300_000)


def _tour(folder: Path, path: Path) -> tuple[dict[str, Cost], float]:
    """The cost of each step, and the server's peak memory."""
    with timed_server(folder) as server, chromium() as browser, watching(server.pid) as memory:
        visitor = Visitor(browser, f"{server.address}/data", patience=120)
        cost = partial(_cost, server, visitor)
        costs = {"First view: Data": cost(partial(upload, visitor, path))}
        # The last two gather the others' results, which would make those look quicker than they are.
        for name in sorted((name for name in PAGES if name != "data"), key=_GATHERING.__contains__):
            entry = PAGES[name]
            costs[f"First view: {entry.title}"] = cost(partial(visitor.open, entry))
        costs["Return: the slowest page"] = max(cost(partial(visitor.open, entry)) for entry in PAGES.values())
        visitor.open(PAGES["scalers"])
        is_export = path.name.startswith("export")
        columns = ["Cost", "Discount", "Weight", "Units"] if is_export else ["x1", "x3", "x4", "x5"]
        label = "A{:07}" if is_export else "Row {}"

        def change(step: str, action: Callable[[Any], object], *choices: object) -> None:
            costs[f"Change: {step}"] = median_low(cost(partial(action, choice)) for choice in choices)

        choose = visitor.choose
        change("Scalers, column", partial(choose, "Drag the extreme value of"), *columns[1:])
        linear = (f"{name} · linear" for name in ("Max-abs", "Centring", "Mean normalisation"))
        change("Scalers, linear scaler", partial(_add_scaler, visitor), *linear)
        visitor.open(PAGES["neighbours"])
        change("Neighbours, row", partial(_pick_row, visitor, label), 2, 3, 4)
        change("Neighbours, scaler", partial(choose, "Scaler"), "Robust", "Min-max", "Max-abs")
        visitor.open(PAGES["coefficients"])
        change("Coefficients, column", partial(choose, "Ask about"), *columns[1:])
        change("A tab that was seen", visitor.tab, "Equation", "Effects", "Equation", "Effects", "Equation")
        visitor.open(PAGES["briefing"])
        costs["Button: Briefing"] = cost(partial(build_briefing, visitor))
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


def exports(folder: Path) -> None:
    sizes = {10_000: Targets(550, change=0.15), 400_000: Targets(550)}
    _print_tours(folder, {f"{rows:,} orders": (tables.exported(folder, rows), most) for rows, most in sizes.items()})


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
