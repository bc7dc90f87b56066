"""The dashboard, printing when each run of a page shows its first result, and when it ends.

The upload's callback runs before the page, so neither includes reading.
"""

import sys
from collections.abc import Callable
from contextvars import ContextVar
from time import perf_counter
from typing import Any

from streamlit.web import cli

from pages._ui import draw, shell
from samescale.briefing import jobs

_results = ContextVar[list[float]]("results")


def _timed(main: Callable[[], None] = shell.main) -> None:
    start = perf_counter()
    shown: list[float] = []
    _results.set(shown)
    try:
        main()
    finally:
        end = perf_counter()
        print(f"run {min(shown, default=end) - start} {end - start}", flush=True)


def _noted(show: Callable[..., Any]) -> Callable[..., Any]:
    def noting(*arguments: Any, **keywords: Any) -> Any:
        result = show(*arguments, **keywords)
        _results.get([]).append(perf_counter())
        return result

    return noting


if __name__ == "__main__":
    shell.main = _timed
    draw.Pen.blocks = _noted(draw.Pen.blocks)  # type: ignore[method-assign]
    jobs.job_card = _noted(jobs.job_card)  # after each card
    cli.main(["run", "dashboard.py", "--server.address", "127.0.0.1", "--server.port", sys.argv[-1]])
