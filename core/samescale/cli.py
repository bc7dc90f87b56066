"""The `samescale` command. Heavy libraries are imported by the command that needs them."""

import argparse
import io
import os
import subprocess
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from samescale.notes import InputError
from samescale.reading.limits import most_megabytes

OPENING_FILE = "SAMESCALE_FILE"
BAD_INPUT = 2


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError.of("bad-arguments", f"{message}.", f"See {self.prog} --help.")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows console lacks some of our characters
    try:
        options = _parser().parse_args(arguments or ["app"])
        return int(options.run(options))
    except InputError as error:
        print(f"samescale: {' '.join(str(error).split())}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    description = "Do the units of my columns change my answer? With no command, opens the dashboard."
    parser = _Parser(prog="samescale", description=description)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, purpose: str, example: str, *, recipe: bool = False) -> argparse.ArgumentParser:
        added = commands.add_parser(
            name, help=purpose, description=purpose, epilog=f"Example: samescale {name} {example}"
        )
        added.set_defaults(run=_app if name == "app" else _command, command=name)
        if recipe:
            added.add_argument("recipe", type=Path, help="a file from samescale fit, or from the Recipe page")
        return added

    app = command("app", "Open the dashboard.", "customers.csv")
    app.add_argument("file", nargs="?", type=Path, help="a table to open on, instead of a sample")
    app.add_argument("--port", type=int, help="default: 8501, or the next free one")

    profile = command("profile", "Show how a file is read, and summarise its columns.", "sales.xlsx --sheet 2025")
    _add_table(profile)
    profile.add_argument("--json", action="store_true", help="print JSON, in full precision")

    fit = command(
        "fit", "Fit a recipe on a table.", "customers.csv --features spend,orders --scaler auto -o recipe.json"
    )
    _add_table(fit)
    fit.add_argument("--features", metavar="A,B", help="default: as on the Data page")
    fit.add_argument(
        "--scaler", default="standard", metavar="NAME|auto", help="default: standard; auto takes the advice"
    )
    fit.add_argument("--segments", type=int, metavar="K", help="include this many segments")
    fit.add_argument("--target", help="include the equation for this column")
    fit.add_argument("-o", "--output", type=Path, required=True)

    apply = command("apply", "Scale a batch with a recipe.", "recipe.json june.csv -o scaled.csv", recipe=True)
    _add_table(apply)
    apply.add_argument("--inverse", action="store_true", help="convert scaled values back")
    apply.add_argument("--mark", action="store_true", help="add a column that names values outside the training range")
    apply.add_argument("-o", "--output", type=Path, required=True)

    check = command(
        "check",
        "Check a batch for drift. Exits 0 for none, 1 for drift, 2 for bad input.",
        "recipe.json june.csv",
        recipe=True,
    )
    _add_table(check)
    check.add_argument("--json", action="store_true", help="print JSON, in full precision")

    export = command(
        "export",
        "Write a recipe as code or a workbook.",
        "recipe.json --to sql --dialect postgres --table sales",
        recipe=True,
    )
    export.add_argument("--to", choices=["python", "sql", "excel"], required=True)
    export.add_argument(
        "--dialect", default="duckdb", help="duckdb (default), postgres or spark; bigquery and snowflake are not run"
    )
    export.add_argument("--table", default="my_table", help="the table that the SQL reads")
    export.add_argument("--keep", metavar="A,B", help="columns that the SQL passes through; default: the identifiers")
    export.add_argument("--data", type=Path, help="a batch to put in the workbook")
    export.add_argument("-o", "--output", type=Path, help="default: print it")

    report = command("report", "Write a briefing for a manager.", "customers.csv --target churn -o briefing.pptx")
    _add_table(report)
    report.add_argument("--target", help="the column to predict or explain; default: as on the Data page")
    report.add_argument("--settings", type=Path, help="a file from the dashboard's Share menu")
    report.add_argument("-o", "--output", type=Path, required=True, help="ending in .html or .pptx")
    return parser


def _add_table(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="CSV, TSV, text, Excel or Parquet")
    group = parser.add_argument_group("reading", "Each is worked out from the file unless given.")
    group.add_argument("--sheet")
    group.add_argument("--encoding", help="such as cp1251")
    group.add_argument("--separator", help="comma, semicolon, tab, pipe, or the character")
    group.add_argument("--header-row", type=int, metavar="LINE", help="0 for none")
    group.add_argument("--decimal", help="point or comma, for columns that read two ways")
    group.add_argument("--date-order", choices=["day-first", "month-first"])
    group.add_argument("--missing", type=float, action="append", metavar="NUMBER", help="a number that means missing")


def _command(options: argparse.Namespace) -> int:
    return int(getattr(import_module("samescale.commands"), options.command)(options))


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
    command += ["--server.maxUploadSize", str(most_megabytes())]
    if options.port:
        command += ["--server.port", str(options.port)]
    return subprocess.call(command, cwd=home, env=environment)
