"""Check a batch for drift in an engine. A shift shows in a sample; gaps and stray values are counted in all rows."""

from dataclasses import replace

import narwhals as nw

from samescale.notes import Note
from samescale.recipe.drift.checking import DriftCheck, Tally, check_contents, risk_for_each_test
from samescale.recipe.drift.reference import far_limits, range_limits
from samescale.recipe.engines.inputs import recorded_columns
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.sampling import Sampled, sampled
from samescale.recipe.engines.steps import replay
from samescale.recipe.engines.values import beyond, how_many
from samescale.recipe.parts import Contents


def check_at_source(contents: Contents, table: LazyTable) -> DriftCheck:
    table, _, notes = replay(contents, table)
    sample = sampled(table.only(contents.used))
    # This also refuses a column of the wrong type, however few rows there are.
    table, columns = recorded_columns(contents, table)
    if sample.whole:
        found = check_contents(contents, sample.rows)
    else:
        found = check_contents(contents, sample.rows, _tallies(contents, replace(sample, table=table), columns))
        message = (
            f"Gaps and values outside the training range were counted in all {sample.count:,} rows. "
            f"Medians, shifts and unseen levels are from a sample of {len(sample.rows):,}."
        )
        notes.append(Note("checked-on-sample", message))
    return replace(found, rows=sample.count, notes=(*found.notes, *notes))


def _tallies(contents: Contents, sample: Sampled, columns: dict[str, nw.Expr]) -> dict[str, Tally]:
    asked: dict[tuple[str, str], nw.Expr] = {}
    for column in contents.columns:
        x = columns[column.name]
        far = beyond(x, *far_limits(column.reference, sample.count, risk_for_each_test(contents)))
        own = {
            "count": x.count(),
            "outside": how_many(beyond(x, *range_limits(column.reference))),
            "far": how_many(far),
            "least": nw.when(far).then(x).min(),
            "most": nw.when(far).then(x).max(),
        }
        asked |= {(column.name, statistic): formula for statistic, formula in own.items()}
    found = sample.table.aggregate(asked)
    tallies = {}
    for column in contents.columns:
        count, outside, strays = (int(found[column.name, statistic]) for statistic in ("count", "outside", "far"))
        median = column.reference.five_numbers[2]
        least, most = found[column.name, "least"], found[column.name, "most"]
        farthest = most if most - median >= median - least else least
        tallies[column.name] = Tally(count, sample.count - count, outside, strays, farthest)
    return tallies
