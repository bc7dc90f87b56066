"""A study of a file on disk, as the dashboard would open it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from samescale.analyses.plan import require_columns
from samescale.notes import InputError, Note, quoted
from samescale.reading.read import file_bytes
from samescale.study import settings_file
from samescale.study.samples import described
from samescale.study.source import Upload
from samescale.study.study import Study


def open_study(
    path: Path, overrides: Mapping[str, Any], settings_path: Path | None, target: str | None
) -> tuple[Study, list[Note]]:
    """The overrides and the target, where given, come before the saved settings."""
    saved = settings_file.from_json(file_bytes(settings_path)) if settings_path else None
    given = {name: value for name, value in overrides.items() if value is not None}
    source = Upload(path.name, file_bytes(path), {**(saved.reading if saved else {}), **given}).read()
    source = described(source, path)
    settings, notes = saved.applied_to(source) if saved else ({}, [])
    study = Study(source, settings if target is None else {**settings, "target": target})
    if target is not None:
        require_columns(source.table.frame, [target])
        if study.target() is None:
            message = f"{quoted(target)} is a date or an identifier, so it cannot be the target."
            raise InputError.of("bad-target", message, "Choose another.", target)
        study.dataset(for_model=True)  # a target that was asked for by name must be usable
    elif study.target() is None:
        notes.append(
            Note("no-target", "No target is chosen, so there are no findings on models.", "Name one with --target.")
        )
    return study, [*source.table.notes, *notes]
