"""The dashboard on a source too large for it: a sample to open, and a recipe fitted on all the rows."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from samescale.notes import Note
from samescale.preparing.plan import Plan
from samescale.preparing.steps.running import columns_needed
from samescale.reading.formats.large import files_in
from samescale.reading.table import Table
from samescale.recipe.engines.all_rows import on_all_rows
from samescale.recipe.engines.inputs import without_numbers
from samescale.recipe.engines.large_files import LargeFile, opened
from samescale.recipe.engines.sampling import sampled, with_rare_values
from samescale.recipe.engines.steps import replay, without_duplicates
from samescale.recipe.fitting import ticked_columns
from samescale.recipe.learnt_rules import file_rules
from samescale.recipe.parts import Contents
from samescale.recipe.request import Fitted
from samescale.study.source import Upload, WholeTable


def sample_from(path: Path) -> tuple[Upload, tuple[Note, ...]]:
    return _drawn(path, tuple((file, file.stat().st_mtime_ns) for file in files_in(path)))


@lru_cache(maxsize=1)
def _drawn(path: Path, versions: object) -> tuple[Upload, tuple[Note, ...]]:
    """Once for all the tabs, until a file changes."""
    with opened(path, {}) as file:
        return sample_of(file, path), file.notes


def sample_of(file: LargeFile, path: Path) -> Upload:
    """Its name says that it is a sample, and so does any project or briefing that is made from it."""
    sample = sampled(file.table)
    data = sample.rows.to_parquet(index=False)
    if sample.whole:
        return Upload(path.name, data)
    name = f"{path.name} (a sample of {len(sample.rows):,} of its {sample.count:,} rows)"
    return Upload(name, data, drawn_from=WholeTable(path, sample.count))


def fitted_on_whole(
    fitted: tuple[Contents, tuple[Note, ...]], plan: Plan, table: Table, whole: WholeTable
) -> tuple[Contents, tuple[Note, ...]]:
    """From the recipe and notes that the sample `table` gave."""
    contents, notes = fitted
    if contents.origin.rows == "training":
        message = f"The training rows are those of the sample, and not of all {whole.rows:,} rows."
        return contents, (
            *notes,
            Note("training-rows-of-a-sample", message, "Fit on all rows to use every one.", "warning"),
        )
    if whole.path is None:
        message = f"The recipe is fitted on this project's sample, and not on all {whole.rows:,} rows."
        remedy = "To use every one, run samescale fit on the whole source, with this project as --settings."
        return contents, (*notes, Note("sample-alone", message, remedy, "warning"))
    with opened(whole.path, {}) as file:
        needed = [*contents.needed, *plan.features]
        headings = file.table.headings_of(list(contents.inputs))
        codes = {headings[name]: rule.missing_values for name, rule in contents.inputs.items()}
        # Its groups are fitted again, so they are not yet applied.
        ungrouped = replace(contents, groups=None)
        rows, _, _ = replay(ungrouped, without_numbers(file.table, codes))
        if plan.drop_duplicates:
            rows = without_duplicates(rows, plan.columns_with("identifier"))
        kept = columns_needed([contents.groups] if contents.groups else [], needed)
        rows = rows.renamed({heading: name for name, heading in rows.headings_of(kept).items()}).only(kept)
        sample = with_rare_values(sampled(rows, plan.seed))
        result = on_all_rows(Fitted(contents, notes, plan), sample, ticked_columns(table))
    return replace(result.contents, file_rules=file_rules(file.glimpse)), result.notes
