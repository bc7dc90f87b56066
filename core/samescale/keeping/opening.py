"""A study of a table or a saved project, as the dashboard would open it."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Literal

from samescale.keeping import project, settings_file
from samescale.keeping.saved import Opened
from samescale.keeping.settings_file import SettingsFile
from samescale.notes import InputError, Note, quoted
from samescale.preparing.plan import require_columns
from samescale.reading.formats.large import TOO_LARGE, is_several, kind_of_file
from samescale.reading.read import file_bytes
from samescale.study.samples import described
from samescale.study.settings import COLUMN_ROLES, TARGET
from samescale.study.source import Upload
from samescale.study.study import Study

_OUR_JSON = re.compile(rb'\W*\{.*?"format"\s*:\s*"samescale-(recipe|settings)"', re.DOTALL)


def kind_of(data: bytes) -> Literal["project", "recipe", "settings", "table"]:
    """By what it holds, whatever it is called and wherever it was dropped."""
    if project.is_project(data):
        return "project"
    if ours := _OUR_JSON.match(data[:1_000].replace(b"\0", b"")):
        return "recipe" if ours[1] == b"recipe" else "settings"
    return "table"


def open_upload(file: Upload) -> Opened:
    """The file's own overrides come before a project's."""
    kind = kind_of(file.data)
    if kind in ("recipe", "settings"):
        message = f"{quoted(file.name)} is a Samescale {kind} file, and not a table."
        raise InputError.of("not-a-table", message, "Open the table that it goes with first.")
    return project.from_bytes(file.data).open(file.overrides) if kind == "project" else Opened(Study(file.read()))


def open_path(path: Path) -> Opened:
    """A file as usual if it is within the limits, and otherwise a sample of it."""
    try:
        if not is_several(path):
            return open_upload(Upload(path.name, file_bytes(path)))
    except InputError as error:
        if error.note.code not in TOO_LARGE or not kind_of_file(path):
            raise
    from samescale.recipe.page.sample_file import sample_from  # which loads DuckDB

    upload, notes = sample_from(path)
    return Opened(Study(upload.read()), list(notes))


def open_study(file: Upload, path: Path | None, settings: bytes | None, target: str | None) -> tuple[Study, list[Note]]:
    """For a command. The overrides and the target, where given, come before the saved settings."""
    file = replace(file, overrides={name: value for name, value in file.overrides.items() if value is not None})
    saved = None if settings is None else _settings_in(settings)
    is_table = kind_of(file.data) == "table"
    opened = Opened(Study(saved.read(file))) if saved and is_table else open_upload(file)
    study = opened.study
    if path and is_table:
        study = replace(study, source=described(study.source, path))
    if saved:
        opened = saved.opened_on(Study(study.source, files=study.files))
        study = opened.study
    notes = list(opened.notes)
    if target is not None:
        study = study.choosing(TARGET.set_to(target))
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


def _settings_in(data: bytes) -> SettingsFile:
    """A settings file, or a project for its settings alone."""
    if not project.is_project(data):
        return settings_file.from_json(data)
    whole = project.from_bytes(data)
    roles = whole.saved.settings.get(COLUMN_ROLES.name, {})
    if isinstance(roles, dict):  # validation reports anything else
        roles = {**whole.description.get("roles", {}), **roles}
    settings = {**whole.saved.settings, **(COLUMN_ROLES.set_to(roles) if roles else {})}
    return SettingsFile(whole.table.fingerprint, replace(whole.saved, settings=settings))
