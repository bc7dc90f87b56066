"""The commands and their flags."""

import argparse
import re
from pathlib import Path
from typing import NoReturn

from samescale.files import STANDARD_STREAM
from samescale.notes import InputError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError.of("bad-arguments", f"{message}.", f"See {self.prog} --help.")


def _path_or_stream(text: str) -> Path | str:
    """Told apart as typed, since a Path would take ./- for - too."""
    return STANDARD_STREAM if text == STANDARD_STREAM else Path(text)


def build_parser() -> argparse.ArgumentParser:
    description = "Do the units of my columns change my answer? With no command, opens the dashboard."
    streams = "In every command but app, - for a file means standard input or output."
    parser = _Parser(prog="samescale", description=description, epilog=streams)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (purpose, example, add_arguments) in _COMMANDS.items():
        command = commands.add_parser(
            name, help=purpose, description=purpose, epilog=f"Example: samescale {name} {example}"
        )
        command.set_defaults(command=name)
        add_arguments(command)
    return parser


def _app(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, help=f"a table or a saved project; {_LARGE_KINDS}, by a sample")
    parser.add_argument("--port", type=int, help="default: 8501, or the next free one")


def _profile(parser: argparse.ArgumentParser) -> None:
    _add_table(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, in full precision")


def _fit(parser: argparse.ArgumentParser) -> None:
    _add_table(parser, f"{_TABLE_KINDS}; {_LARGE_KINDS}")
    parser.add_argument("--features", metavar="A,B", help="default: the quantities, or those of the settings")
    parser.add_argument(
        "--scaler", metavar="NAME|auto", help="default: standard, or that of the settings; auto takes the advice"
    )
    parser.add_argument("--settings", type=_path_or_stream, help="a settings or project file, for its recipe")
    parser.add_argument("--as-read", action="store_true", help="go on despite any doubt about how the file was read")
    parser.add_argument("--fill", action="store_true", help="fill gaps with the median, and mark them")
    parser.add_argument("--within", metavar="COLUMN", help="fit the scaler for each of this column's groups")
    parser.add_argument("--segments", type=int, metavar="K", help="include this many segments")
    parser.add_argument("--target", help="include the equation for this column")
    parser.add_argument("-o", "--output", type=_path_or_stream, required=True)


def _apply(parser: argparse.ArgumentParser) -> None:
    _add_recipe(parser)
    _add_table(parser, f"{_TABLE_KINDS}; {_LARGE_KINDS}")
    parser.add_argument("--inverse", action="store_true", help="convert scaled values back")
    parser.add_argument(
        "--mark", action="store_true", help="add a column that names the values outside the training range"
    )
    _add_strict(parser)
    parser.add_argument("-o", "--output", type=_path_or_stream, required=True, help="CSV, or ending in .parquet")


def _check(parser: argparse.ArgumentParser) -> None:
    _add_recipe(parser)
    _add_table(parser, f"{_TABLE_KINDS}; {_LARGE_KINDS}")
    _add_strict(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, in full precision")


def _compare(parser: argparse.ArgumentParser) -> None:
    _add_recipe(parser)
    parser.add_argument("before", type=_path_or_stream, help="the earlier period")
    parser.add_argument("after", type=_path_or_stream, help="the later period")
    parser.add_argument("--key", required=True, metavar="COLUMN", help="what names each row; A,B for several")
    parser.add_argument("--worth", metavar="COLUMN", help="an amount to add up; default: the likeliest")
    _add_strict(parser)
    parser.add_argument("-o", "--output", type=_path_or_stream, help="a CSV file, with a row for each key")


def _export(parser: argparse.ArgumentParser) -> None:
    _add_recipe(parser)
    parser.add_argument("--to", choices=["python", "sql", "excel"], required=True)
    parser.add_argument(
        "--dialect", default="duckdb", help="duckdb (default), postgres or spark; bigquery and snowflake are not run"
    )
    parser.add_argument(
        "--table",
        default="my_table",
        help="the table that the SQL reads; in double quotes if its columns keep their capitals",
    )
    parser.add_argument("--keep", metavar="A,B", help="columns that the SQL passes through; default: the identifiers")
    parser.add_argument("--data", type=_path_or_stream, help="a batch to put in the workbook")
    _add_strict(parser)
    parser.add_argument("-o", "--output", type=_path_or_stream, help="default: print it")


def _add_study(parser: argparse.ArgumentParser) -> None:
    _add_table(parser, "a table, or a project saved from the dashboard")
    parser.add_argument("--target", help="the column to predict or explain; default: as on the Data page")
    parser.add_argument("--settings", type=_path_or_stream, help="a file from the dashboard's Share menu")


def _answer(parser: argparse.ArgumentParser) -> None:
    _add_study(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")


def _report(parser: argparse.ArgumentParser) -> None:
    _add_study(parser)
    parser.add_argument(
        "-o", "--output", type=_path_or_stream, required=True, help="ending in .html or .pptx; - prints HTML"
    )
    jobs = ("scaling", "peers", "effects", "segments", "ranking")
    parser.add_argument("--job", choices=jobs, help="which deck; without it, the settings' own, or the scaling one")
    parser.add_argument("--no-method", action="store_true", help="leave out the method slide")


_TABLE_KINDS = "text, Excel, Parquet, JSON, Stata or SPSS, which may be in a zip or gzip file"
_LARGE_KINDS = "or, of any size, a clean CSV file, a Parquet file, or a folder or quoted pattern of Parquet files"
_LONGEST_SPAN = 100_000
# Each command's purpose, an example of its arguments, and the function that declares them.
_COMMANDS = {
    "app": ("Open the dashboard.", "customers.csv", _app),
    "answer": ("Say whether the units of a table's columns change its answer.", "customers.csv --json", _answer),
    "profile": ("Show how a file is read, and summarise its columns.", "sales.xlsx --sheet 2025", _profile),
    "fit": ("Fit a recipe on a table.", "customers.csv --features spend,orders --scaler auto -o recipe.json", _fit),
    "apply": ("Scale a batch with a recipe.", "recipe.json june.csv -o scaled.csv", _apply),
    "check": (
        "Check a batch for drift. Exits 0 for none, 1 for drift, 2 for bad input, 3 if it fails.",
        "recipe.json june.csv",
        _check,
    ),
    "compare": (
        "Say who changed segment or rank between two periods. Exits 1 if the periods do not compare.",
        "recipe.json may.csv june.csv --key Customer -o moves.csv",
        _compare,
    ),
    "export": (
        "Write a recipe as code or a workbook.",
        "recipe.json --to sql --dialect postgres --table sales",
        _export,
    ),
    "report": ("Write a briefing for a manager.", "customers.csv --target churn -o briefing.pptx", _report),
}


def _add_recipe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recipe", type=_path_or_stream, help="a file from samescale fit, or from the Recipe page")


def _add_strict(parser: argparse.ArgumentParser) -> None:
    hint = "exit 2 if a row or a value would be lost, or the batch is already scaled; on unless --no-strict is given"
    parser.add_argument("--strict", action=argparse.BooleanOptionalAction, default=True, help=hint)


def _lines(text: str) -> list[int]:
    """Such as 4,9,12-15."""
    spans = [re.fullmatch(r"\s*(\d{1,9})(?:-(\d{1,9}))?\s*", part) for part in text.split(",")]
    ends = [(int(span[1]), int(span[2] or span[1])) for span in spans if span]
    if len(ends) < len(spans) or not all(0 <= last - first <= _LONGEST_SPAN for first, last in ends):
        raise argparse.ArgumentTypeError(f"write lines as in 4,9,12-15, with up to {_LONGEST_SPAN:,} in a range")
    return [line for first, last in ends for line in range(first, last + 1)]


def _likeness(text: str) -> tuple[str, str]:
    if "=" not in text:
        raise argparse.ArgumentTypeError("write it as in Account=Total")
    column, _, word = text.rpartition("=")
    return column, word


def _add_table(parser: argparse.ArgumentParser, kinds: str = _TABLE_KINDS) -> None:
    parser.add_argument("file", type=_path_or_stream, help=kinds)
    group = parser.add_argument_group("reading", "Each is worked out from the file unless given.")
    group.add_argument("--sheet")
    group.add_argument("--encoding", help="such as cp1251")
    group.add_argument("--separator", help="comma, semicolon, tab, pipe, or the character")
    group.add_argument("--table", type=int, metavar="NUMBER", help="which of the file's tables, from 1")
    group.add_argument("--header-row", type=int, metavar="LINE", help="0 for none")
    group.add_argument("--header-lines", type=int, metavar="COUNT", help="join this many lines as the header")
    group.add_argument("--last-row", type=int, metavar="LINE")
    group.add_argument("--keep-rows", type=_lines, action="extend", metavar="LINES", help="to put back, as in 4,12-15")
    group.add_argument("--drop-rows", type=_lines, action="extend", metavar="LINES")
    hint = "drop every row that has the word in that column or, with no word, nothing"
    group.add_argument("--drop-like", type=_likeness, action="append", metavar="COLUMN=WORD", help=hint)
    hint = "read blocks that share a header as one table, with their titles as a column"
    group.add_argument("--stack", action=argparse.BooleanOptionalAction, help=hint)
    group.add_argument("--turn", action="store_true", default=None, help="turn the sheet on its side first")
    group.add_argument("--merged", choices=["once", "repeat"], help="how often an amount in a merged cell counts")
    group.add_argument("--decimal", help="point or comma, for columns that read two ways")
    group.add_argument("--date-order", choices=["day-first", "month-first"])
    group.add_argument("--missing", type=float, action="append", metavar="NUMBER", help="a number that means missing")
    hint = "keep a code such as -999 as a number"
    group.add_argument("--keep-codes", dest="missing", action="store_const", const=[], help=hint)
