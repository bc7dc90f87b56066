"""The dashboard, printing how long each run of a page takes. The upload's callback runs before the page."""

import sys
from collections.abc import Callable
from time import perf_counter

from streamlit.web import cli

from pages._ui import shell


def _timed(main: Callable[[], None] = shell.main) -> None:
    start = perf_counter()
    try:
        main()
    finally:
        print(f"run {perf_counter() - start}", flush=True)


if __name__ == "__main__":
    shell.main = _timed
    cli.main(["run", "dashboard.py", "--server.address", "127.0.0.1", "--server.port", sys.argv[-1]])
