"""What `samescale compare` prints and writes."""

from argparse import Namespace
from collections.abc import Sequence

from pandas.api.types import is_numeric_dtype

from samescale.cli.choices import names_in
from samescale.cli.streams import print_text, report_notes, write_output
from samescale.display.csv_file import Dialect, csv_with_notes
from samescale.files import STANDARD_STREAM
from samescale.notes import InputError, quoted
from samescale.preparing.guesses.amounts import likeliest_amounts
from samescale.recipe.batch_file import BatchFile
from samescale.recipe.page.moves_section import Changes, rank_moves, segment_moves
from samescale.recipe.parts import Contents
from samescale.recipe.periods.moves import Period, compare_periods
from samescale.recipe.replay import replay

NOT_COMPARABLE = 1


def report_moves(options: Namespace, contents: Contents, files: Sequence[BatchFile]) -> int:
    """Gives the exit status."""
    periods = []
    for file in files:
        rows, notes = replay(contents, file.table.frame)
        periods.append(Period(rows, file.table.frame, [*file.notes, *notes]))
    before, after = periods
    key = [options.key] if options.key in before.rows else names_in(options.key) or [options.key]
    units = {**files[0].table.units, **{column.name: column.unit for column in contents.columns}}
    numeric = [name for name in before.rows.columns if name not in key and is_numeric_dtype(before.rows[name])]
    worth = options.worth or next(iter(likeliest_amounts(numeric, units)), "")
    moves = compare_periods(contents, before, after, key, worth)
    if options.worth and not moves.worth:
        raise InputError.of("unknown-column", f"Both periods need a column called {quoted(worth)}.", "Name another.")
    changes = Changes(moves, "rows", units.get(worth, ""))
    sections = [segment_moves(changes, None)] if contents.segments else []
    sections += [rank_moves(changes)] if contents.scorecard else []
    notes = [note for section in sections for note in section.caveats]
    if options.output:
        text, guarded = csv_with_notes(moves.table(), Dialect.of(files[1].table.reading))
        write_output(options, text)
        notes += guarded
    if options.output != STANDARD_STREAM:
        print_text("\n".join(dict.fromkeys(section.headline for section in sections)))
    report_notes([*notes, *(note for period in periods for note in period.notes if note.code != "other-period")])
    return NOT_COMPARABLE if moves.doubts else 0
