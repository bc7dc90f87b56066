"""What `samescale check` prints."""

import json
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import asdict

from samescale.cli.streams import print_text, report_notes
from samescale.notes import Note
from samescale.recipe.drift.checking import DriftCheck
from samescale.recipe.page.drift_section import by_concern, drift_headline, medians
from samescale.recipe.parts import Contents

DRIFT = 1


def report_drift(options: Namespace, contents: Contents, result: DriftCheck, notes: Iterable[Note]) -> int:
    """Gives the exit status."""
    print_text(drift_json(result) if options.json else drift_text(contents, result))
    report_notes(notes)
    return DRIFT if result.drifted else 0


def drift_text(contents: Contents, result: DriftCheck) -> str:
    if result.already_scaled:
        return drift_headline(contents, result)
    lines = [
        f"{c.name}: {result.table['verdict'][c.name]} ({' to '.join(medians(c, result))})"
        for c in by_concern(contents, result)
    ]
    lines += [f"{name}: {change.verdict}" for name, change in result.levels.items()]
    return "\n".join([drift_headline(contents, result), *lines, *map(str, result.notes)])


def drift_json(result: DriftCheck) -> str:
    table = result.table.reset_index().astype(object)
    columns = table.where(table.notna(), None).to_dict("records")
    document = {
        "drifted": result.drifted,
        "rows": result.rows,
        "columns": columns,
        "notes": [asdict(note) for note in result.notes],
    }
    return json.dumps(document, indent=2, allow_nan=False)
