"""`fit`, `apply` and `check` on a source that is not read into memory."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from samescale.cli.choices import chosen_by_flags, chosen_in_settings, overrides, study_with_settings
from samescale.cli.drift_report import report_drift
from samescale.cli.progress import progress_shown
from samescale.cli.streams import (
    PARQUET,
    is_parquet,
    read_input,
    report_notes,
    require_not_an_input,
    require_output,
    write_output,
)
from samescale.display.csv_file import PLAIN, Dialect
from samescale.files import drafting, drafting_for
from samescale.notes import Note
from samescale.reading.formats.large import files_in, require_outside
from samescale.recipe.drift.raw_or_scaled import ROWS_LOOKED_AT, require_state
from samescale.recipe.engines.applying import apply_at_source, count_changes
from samescale.recipe.engines.checking import check_at_source
from samescale.recipe.engines.fitting import fit_at_source
from samescale.recipe.engines.inputs import require_finite
from samescale.recipe.engines.inverting import invert_at_source
from samescale.recipe.engines.large_files import LargeFile, opened
from samescale.recipe.engines.large_output import write_csv, write_parquet
from samescale.recipe.format import from_json, to_json
from samescale.recipe.inverting import as_scaled, invert_notes
from samescale.recipe.page.sample_file import sample_of
from samescale.recipe.parts import Contents
from samescale.recipe.request import Request


@contextmanager
def _opened(options: Namespace, recipe: Contents | None = None) -> Iterator[LargeFile]:
    output = getattr(options, "output", None)
    if isinstance(output, Path):
        require_not_an_input(output, files_in(options.file))
        require_outside(output, options.file)
    with opened(options.file, overrides(options), recipe, strict=getattr(options, "strict", True)) as file:
        if recipe and options.strict:
            require_finite(recipe, file.table)
        yield file


def fit(options: Namespace) -> int:
    require_output(options, "JSON", ".json")
    with _opened(options) as file, progress_shown(file.database, "Fitting"):
        choices = chosen_by_flags(options, file.table.fields)
        notes: list[Note] = []
        if options.settings:
            # The settings' steps are only read off the sample, and a roll-up too is then taken on all the rows.
            study, notes = study_with_settings(options, replace(sample_of(file, options.file), drawn_from=None))
            choices = chosen_in_settings(study, choices)
            notes = [note for note in notes if note not in study.table_as_read().notes]
        fitted = fit_at_source(file.table, Request(**choices, from_a_file=True))
    write_output(options, to_json(file.with_its_rules(fitted.contents)).encode())
    report_notes([*file.notes, *notes, *fitted.notes])
    return 0


def apply(options: Namespace) -> int:
    require_output(options, "CSV or Parquet", ".csv", PARQUET)
    contents = from_json(read_input(options, "recipe"))
    with _opened(options, as_scaled(contents) if options.inverse else contents) as file:
        with progress_shown(file.database, "Reading"):
            if options.strict:
                require_state(contents, file.table.rows(ROWS_LOOKED_AT), "scaled" if options.inverse else "raw")
            if options.inverse:
                result, notes = invert_at_source(contents, file.table), invert_notes(contents)
            else:
                changes, unused = count_changes(contents, file.table)
                result, notes = apply_at_source(contents, file.table, mark=options.mark, unused_marks=unused)
                notes += changes
        output = drafting(options.output) if isinstance(options.output, Path) else drafting_for(sys.stdout.buffer)
        with output as draft, progress_shown(file.database, "Writing"):
            if is_parquet(options.output):
                write_parquet(result, draft, file.zones)
            else:
                notes += write_csv(result, draft, Dialect.of(file.glimpse.reading) if file.glimpse else PLAIN)
    report_notes([*file.notes, *notes])
    return 0


def check(options: Namespace) -> int:
    contents = from_json(read_input(options, "recipe"))
    with _opened(options, contents) as file, progress_shown(file.database, "Checking"):
        result = check_at_source(contents, file.table)
    return report_drift(options, contents, result, file.notes)
