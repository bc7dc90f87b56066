"""The `samescale` command."""

import argparse
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from samescale.notes import InputError

OPENING_FILE = "SAMESCALE_FILE"
BAD_INPUT = 2


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    options = _parser().parse_args(arguments or ["app"])
    try:
        return int(options.run(options))
    except InputError as error:
        print(f"samescale: {' '.join(str(error).split())}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="samescale",
        description="Do the units of my columns change my answer? With no command, opens the dashboard.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    app = commands.add_parser("app", help="open the dashboard", epilog="Example: samescale app customers.csv")
    app.add_argument("file", nargs="?", type=Path, help="a table to open on, instead of a sample")
    app.add_argument("--port", type=int, help="default: 8501, or the next free one")
    app.set_defaults(run=_app)
    return parser


def _app(options: argparse.Namespace) -> int:
    environment = dict(os.environ)
    if options.file:
        from samescale.reading.read import read_table

        read_table(options.file)  # a bad file is better refused here than in a browser
        environment[OPENING_FILE] = str(options.file.resolve())
    package = Path(__file__).resolve().parent
    checkout = package.parents[1]
    home = checkout if (checkout / "dashboard.py").exists() and package.parent.name == "core" else package / "_app"
    # Streamlit would otherwise listen on every interface. It finds the theme in its working folder.
    command = [sys.executable, "-m", "streamlit", "run", "dashboard.py", "--server.address", "127.0.0.1"]
    if options.port:
        command += ["--server.port", str(options.port)]
    return subprocess.call(command, cwd=home, env=environment)
