"""The `samescale` command. Heavy libraries are imported by the command that needs them."""

import argparse
import io
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from samescale.notes import InputError
from samescale.reading.limits import most_megabytes

if TYPE_CHECKING:
    from samescale.reading.table import Table

OPENING_FILE = "SAMESCALE_FILE"
BAD_INPUT = 2
_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|"}
_MARKS = {"point": ".", "comma": ","}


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

    def command(
        name: str, run: Callable[[argparse.Namespace], int], purpose: str, example: str
    ) -> argparse.ArgumentParser:
        added = commands.add_parser(
            name, help=purpose, description=purpose, epilog=f"Example: samescale {name} {example}"
        )
        added.set_defaults(run=run)
        return added

    app = command("app", _app, "Open the dashboard.", "customers.csv")
    app.add_argument("file", nargs="?", type=Path, help="a table to open on, instead of a sample")
    app.add_argument("--port", type=int, help="default: 8501, or the next free one")

    profile = command(
        "profile", _profile, "Show how a file is read, and summarise its columns.", "sales.xlsx --sheet 2025"
    )
    _add_table(profile)
    profile.add_argument("--json", action="store_true", help="print JSON, in full precision")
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


def _table(options: argparse.Namespace) -> "Table":
    from samescale.reading.read import read_table

    return read_table(
        options.file,
        sheet=options.sheet,
        encoding=options.encoding,
        separator=_SEPARATORS.get(options.separator, options.separator),
        header_row=options.header_row,
        decimal=_MARKS.get(options.decimal, options.decimal),  # type: ignore[arg-type]
        date_order=options.date_order,
        missing_values=options.missing,
    )


def _profile(options: argparse.Namespace) -> int:
    from samescale.analyses.profile import profile_table
    from samescale.present.profile import profile_json, profile_text

    table = _table(options)
    print((profile_json if options.json else profile_text)(table, profile_table(table.frame, table.roles)))
    return 0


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
