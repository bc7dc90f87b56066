"""A study of a table or a saved project, as the dashboard would open it."""

import hashlib
from dataclasses import replace
from pathlib import Path

from samescale.notes import InputError, Note, quoted
from samescale.preparing.plan import require_columns
from samescale.reading.read import file_bytes
from samescale.study import project, settings_file
from samescale.study.samples import described
from samescale.study.settings import COLUMN_ROLES, TARGET
from samescale.study.source import Upload
from samescale.study.study import Study
from samescale.study.validation import Declared


def open_upload(file: Upload, declared: Declared) -> tuple[Study, list[Note]]:
    """The file's own overrides come before a project's."""
    if not project.is_project(file.data):
        return Study(file.read()), []
    saved = project.from_bytes(file.data)
    table = replace(saved.table, overrides={**saved.table.overrides, **file.overrides})
    return replace(saved, table=table).open(declared)


def open_file(path: Path, declared: Declared) -> tuple[Study, list[Note]]:
    return open_upload(Upload(path.name, file_bytes(path)), declared)


def open_study(
    file: Upload, path: Path | None, settings: bytes | None, target: str | None, declared: Declared
) -> tuple[Study, list[Note]]:
    """For a command. The overrides and the target, where given, come before the saved settings."""
    saved = None if settings is None else _saved_in(settings)
    given = {name: value for name, value in file.overrides.items() if value is not None}
    reading = saved.reading_for(file.data) if saved else {}
    study, notes = open_upload(replace(file, overrides={**reading, **given}), declared)
    if path and not project.is_project(file.data):
        study = replace(study, source=described(study.source, path))
    if saved:
        chosen, notes = saved.applied_to(study.source, declared)
        study = replace(study, settings=chosen)
    if target is not None:
        study = replace(study, settings={**study.settings, **TARGET.set_to(target)})
        require_columns(study.table().frame, [target])
        if study.target() is None:
            message = f"{quoted(target)} is a date or an identifier, so it cannot be the target."
            raise InputError.of("bad-target", message, "Choose another.", target)
        study.dataset(for_model=True)  # a target that was asked for by name must be usable
    elif study.target() is None:
        notes.append(
            Note("no-target", "No target is chosen, so there are no findings on models.", "Name one with --target.")
        )
    return study, [*study.table().notes, *study.shaped().faults, *notes]


def _saved_in(data: bytes) -> settings_file.Saved:
    """A settings file, or a project for its settings alone."""
    if not project.is_project(data):
        return settings_file.from_json(data)
    saved = project.from_bytes(data)
    roles = {**saved.description.get("roles", {}), **saved.settings.get(COLUMN_ROLES.name, {})}
    settings = {**saved.settings, **COLUMN_ROLES.set_to(roles)}
    return settings_file.Saved(hashlib.sha256(saved.table.data).hexdigest(), saved.table.overrides, settings)
