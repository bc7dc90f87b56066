"""What a command's flags and settings file ask for."""

import csv
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from samescale.cli.streams import read_input
from samescale.notes import InputError, Note
from samescale.reading.formats.dialect import SEPARATOR_NAMES
from samescale.reading.table import Table
from samescale.study.source import Upload

_PASSED_ON = ("sheet", "encoding", "table", "header_row", "last_row", "keep_rows", "drop_rows", "date_order")
_SEPARATORS = {name: mark for mark, name in SEPARATOR_NAMES.items()}
_MARKS = {"point": ".", "comma": ","}


def overrides(options: Namespace) -> dict[str, Any]:
    """The keywords of `read_table`."""
    return {
        **{name: getattr(options, name) for name in _PASSED_ON},
        "separator": _SEPARATORS.get(options.separator, options.separator),
        "decimal": _MARKS.get(options.decimal, options.decimal),
        "missing_values": options.missing,
    }


def names_in(text: str | None, known: Iterable[object] = ()) -> list[str] | None:
    """A list such as a,b. A name that has a comma of its own goes in double quotes."""
    if text is None:
        return None
    if text in known:
        return [text]
    return [name.strip() for name in next(csv.reader([text], skipinitialspace=True), []) if name.strip()]


def chosen_by_flags(options: Namespace, columns: Iterable[object]) -> dict[str, Any]:
    """Fields of a `Request`."""
    given = {name: getattr(options, name) for name in ("scaler", "within", "segments", "target")}
    given["features"] = names_in(options.features, columns)
    return {name: value for name, value in given.items() if value is not None}


def chosen_in_settings(options: Namespace, file: Upload) -> tuple[Table, dict[str, Any], list[Note]]:
    """The table as the settings read it, and the fields of a `Request` that they give."""
    from samescale.keeping.opening import open_study
    from samescale.questions.scalers.settings import LOG_FIRST
    from samescale.study.settings import DDOF, DROP_DUPLICATES, GAP_POLICY, SEED

    path = options.file if isinstance(options.file, Path) else None
    study, notes = open_study(file, path, read_input(options, "settings"), None)
    if faults := study.shaped().faults:
        raise InputError.of(faults[0].code, faults[0].message, "Change the step in the dashboard, and save again.")
    if options.within and study.within():
        raise InputError.of("bad-arguments", "The settings already scale within groups.", "Leave out --within.")
    table = study.table_as_read()
    choices = {
        "features": [name for name in study.plan().features if name != options.target],
        "scaler": study.scaling(study.scaler(), study[LOG_FIRST]).scaler,
        "roles": {**study.shaped_by([]).roles, **study.roles()},
        "steps": study.shaped().steps,
        "with_rows_left_out": study.steps(),
        "within": study.within(),
        "ddof": study[DDOF],
        "feature_range": study.plan().scaling.feature_range,
        "missing": study[GAP_POLICY],
        "drop_duplicates": study[DROP_DUPLICATES],
        "seed": study[SEED],
    }
    return replace(table, units=study.shaped_by([]).units), choices, [n for n in notes if n.code != "no-target"]
