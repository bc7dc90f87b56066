"""What each command on a table or a recipe does. It gives the exit status."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from samescale.cli.choices import chosen_by_flags, chosen_in_settings, names_in, overrides, study_with_settings
from samescale.cli.streams import (
    PARQUET,
    is_parquet,
    print_text,
    read_input,
    report_notes,
    require_output,
    write_output,
)
from samescale.display.csv_file import Dialect, csv_with_notes
from samescale.notes import InputError, Note, quoted
from samescale.preparing.columns import ColumnStore
from samescale.preparing.guesses.first_choices import first_choices
from samescale.questions.data.profile import profile_table
from samescale.reading.formats.parquet import parquet_bytes
from samescale.reading.read import read_table
from samescale.reading.table import Table
from samescale.recipe.applying import apply_contents
from samescale.recipe.batch_file import read_batch, read_scaled
from samescale.recipe.drift.checking import check_contents
from samescale.recipe.drift.raw_or_scaled import require_state
from samescale.recipe.format import from_json, to_json
from samescale.recipe.inverting import invert_contents, stale_marks
from samescale.recipe.parts import Contents
from samescale.recipe.replay import replay, replay_file
from samescale.recipe.request import Request, fit_in_memory
from samescale.study.source import Upload

if TYPE_CHECKING:
    from samescale.study.study import Study

_EXPORTS = {"python": ("Python", ".py"), "sql": ("SQL", ".sql"), "excel": ("an Excel workbook", ".xlsx")}


def profile(options: Namespace) -> int:
    from samescale.cli.doubt_report import with_flags
    from samescale.cli.profile_report import profile_json, profile_text
    from samescale.questions.data.doubts import doubts_in

    table = read_table(read_input(options, "file"), **overrides(options))
    asked = {doubt.note: with_flags(doubt) for doubt in doubts_in(table, table.roles, ())}
    table = replace(table, notes=tuple(asked.get(note, note) for note in table.notes))
    summary = profile_table(ColumnStore(table.frame), table.roles)
    print_text(
        (profile_json if options.json else profile_text)(table, summary, first_choices(table.frame, table.roles))
    )
    return 0


def fit(options: Namespace) -> int:
    require_output(options, "JSON", ".json")
    data = read_input(options, "file")
    if options.settings:
        contents, notes = _fitted_by_settings(options, Upload(str(options.file), data, overrides(options)))
    else:
        table = read_table(data, **overrides(options))
        fitted = fit_in_memory(table, Request(**chosen_by_flags(options, table.frame.columns)))
        contents, notes = fitted.contents, [*table.notes, *fitted.notes]
        _require_settled(options, table, contents)
    write_output(options, to_json(contents).encode())
    report_notes(notes)
    return 0


def _require_settled(options: Namespace, table: Table, contents: Contents) -> None:
    if not options.as_read and any(note.severity != "info" for note in table.notes):  # or the imports are spared
        from samescale.cli.doubt_report import require_settled
        from samescale.questions.data.doubts import doubts_in

        require_settled(doubts_in(table, contents.inputs, ()))


def _fitted_by_settings(options: Namespace, file: Upload) -> tuple[Contents, list[Note]]:
    """The Recipe page's own recipe, unless a flag changes it."""
    from samescale.cli.doubt_report import require_settled
    from samescale.questions.data.doubts import open_doubts
    from samescale.recipe.page.view import RecipeView

    study, notes = study_with_settings(options, file)
    if not options.as_read:
        require_settled(open_doubts(study))
    table = study.table_as_read()
    if not (flags := chosen_by_flags(options, table.frame.columns)):
        contents, remarks = RecipeView(study).fitted()
        return contents, [*notes, *study.shaped().notes, *remarks]
    table = replace(table, units=study.shaped_by([]).units)
    fitted = fit_in_memory(table, Request(**chosen_in_settings(study, flags)))
    return fitted.contents, [*notes, *fitted.notes]


def apply(options: Namespace) -> int:
    """Columns that the recipe leaves alone are written as the file has them."""
    require_output(options, "CSV or Parquet", ".csv", PARQUET)
    contents = from_json(read_input(options, "recipe"))
    read = read_scaled if options.inverse else read_batch
    file = read(contents, read_input(options, "file"), strict=options.strict, **overrides(options))
    if options.strict:
        require_state(contents, file.table.frame, "scaled" if options.inverse else "raw")
    if options.inverse:
        result, notes = invert_contents(contents, file.table.frame), list[Note]()
        output = file.with_results(result.results)
        output = output.drop(columns=stale_marks(contents, output.columns))
    else:
        rows, cells, notes = replay_file(contents, file)
        result = apply_contents(contents, rows, mark=options.mark)
        output = cells.with_results(result.results)
    if is_parquet(options.output):
        write_output(options, parquet_bytes(output))
    else:
        text, guarded = csv_with_notes(output, Dialect.of(file.table.reading))
        write_output(options, text)
        notes += guarded
    report_notes([*file.notes, *notes, *result.notes])
    return 0


def check(options: Namespace) -> int:
    from samescale.cli.drift_report import report_drift

    contents = from_json(read_input(options, "recipe"))
    file = read_batch(contents, read_input(options, "file"), strict=options.strict, **overrides(options))
    rows, notes = replay(contents, file.table.frame)
    found = check_contents(contents, rows, as_it_came=file.table.frame)
    return report_drift(options, contents, found, [*file.notes, *notes])


def compare(options: Namespace) -> int:
    from samescale.cli.moves_report import report_moves

    require_output(options, "CSV", ".csv")
    contents = from_json(read_input(options, "recipe"))
    files = []
    for name in ("before", "after"):
        data = read_input(options, name)
        try:
            files.append(read_batch(contents, data, strict=options.strict, whole=True))
        except InputError as error:
            raise InputError(replace(error.note, message=f"{getattr(options, name)}: {error.note.message}")) from error
    return report_moves(options, contents, files)


def export(options: Namespace) -> int:
    from samescale.recipe.exports import caveats, excel, python, sql

    require_output(options, *_EXPORTS[options.to])
    for option, target in (("keep", "sql"), ("data", "excel")):
        if getattr(options, option) is not None and options.to != target:
            raise InputError.of("bad-arguments", f"--{option} applies only with --to {target}.", "Leave it out.")
    contents = from_json(read_input(options, "recipe"))
    if options.to == "excel":
        if options.output is None:
            raise InputError.of("bad-arguments", "A workbook cannot be printed.", "Name a file with -o.")
        file = read_batch(contents, read_input(options, "data"), strict=options.strict) if options.data else None
        if file and options.strict:
            require_state(contents, file.table.frame, "raw")
        batch = file.with_written(contents.identifiers) if file else None
        write_output(options, excel.workbook(contents, batch))
        report_notes(file.notes if file else caveats.workbook_notes(contents))
        return 0
    if options.to == "sql":
        query = sql.sql_export(contents, options.dialect, options.table, names_in(options.keep))
        code, notes = query.text, list(query.notes)
    else:
        code, notes = python.python_script(contents), caveats.script_notes(contents)
    write_output(options, code.encode())
    report_notes(notes)
    return 0


def _study(options: Namespace) -> "tuple[Study, list[Note]]":
    """As the dashboard would open it."""
    from samescale.keeping.opening import open_study

    path = options.file if isinstance(options.file, Path) else None
    file = Upload(path.name if path else "Standard input", read_input(options, "file"), overrides(options))
    settings = read_input(options, "settings") if options.settings else None
    return open_study(file, path, settings, options.target)


def answer(options: Namespace) -> int:
    from samescale.briefing.answer import Checks
    from samescale.briefing.what_to_do import recommendation
    from samescale.cli.answer_report import answer_json, answer_text
    from samescale.cli.doubt_report import with_flags
    from samescale.questions.data.doubts import open_doubts

    study, notes = _study(options)
    checks = Checks(study)
    found, overall = checks.every_one(), checks.answer()
    advice = recommendation(study, overall, [card.brief for card in found if card.brief])
    asked = {doubt.note: with_flags(doubt) for doubt in open_doubts(study)}
    doubts = list(asked.values())
    print_text((answer_json if options.json else answer_text)(overall, found, advice, doubts, study.left_out()))
    report_notes([note for note in notes if note not in asked and note.code != "no-target"])
    return 0


def report(options: Namespace) -> int:
    """The output's ending chooses the format. Standard output gets HTML."""
    from samescale.briefing.contents import compose
    from samescale.briefing.formats import WRITERS
    from samescale.briefing.settings import SLIDES, WITH_METHOD
    from samescale.cli.doubt_report import with_flags
    from samescale.questions.data.doubts import open_doubts
    from samescale.study.settings import JOB

    suffix = options.output.suffix.lower() if isinstance(options.output, Path) else ".html"
    if (write := WRITERS.get(suffix)) is None:
        message = f"{quoted(options.output.name)} does not name a format."
        raise InputError.of("bad-arguments", message, f"End it in {' or '.join(WRITERS)}.")
    require_output(options, "a briefing", suffix)
    study, notes = _study(options)
    if options.job:
        study = study.choosing(JOB.set_to(options.job) | SLIDES.set_to(None))
    briefing = compose(study.choosing(WITH_METHOD.set_to(False)) if options.no_method else study)
    write_output(options, write(briefing))
    left_out = (Note("left-out", f"{title} is left out. {reason}") for title, reason in briefing.left_out.items())
    message = "This title's numbers have changed since it was typed: "
    stale = (Note("stale-title", message + page.title, severity="warning") for page in briefing.findings if page.stale)
    asked = {doubt.note: with_flags(doubt) for doubt in open_doubts(study)}
    report_notes([*asked.values(), *(note for note in notes if note not in asked), *left_out, *stale])
    return 0
