"""Which settings still apply when another table is opened."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from samescale.arrays import Positions
from samescale.briefing.settings import SLIDES
from samescale.catalogue import SETTINGS
from samescale.notes import InputError
from samescale.preparing.steps.documents import LEAVE_OUT
from samescale.study.equation_settings import CATEGORIES
from samescale.study.row_settings import RowLabel, RowPlace, RowPlaces, row_called
from samescale.study.settings import FEATURES, STEPS, TARGET
from samescale.study.source import Source
from samescale.study.study import Guess, Study
from samescale.study.validation import declaration_of, validate

# The guesses that outlast their file: which columns to use.
COLUMNS_IN_USE = (TARGET.name, FEATURES.name, CATEGORIES.name)


def sheet_of(source: Source) -> tuple[str | None, int]:
    """Which of its file's tables it is."""
    return source.table.reading.sheet, source.table.reading.table


def is_corrected(old: Source, new: Source) -> bool:
    """Whether it is the same table read in another way, or another with the same columns."""
    same_table = old.table.fingerprint == new.table.fingerprint and sheet_of(old) == sheet_of(new)
    return (same_table or old.table.roles == new.table.roles) and old.sample is None and new.sample is None


def carried_settings(settings: Mapping[str, Any], old: Source, new: Source) -> dict[str, Any]:
    """A corrected table keeps all but what points at a row. Any other keeps what suits any table."""
    corrected = is_corrected(old, new)
    if old.table.fingerprint != new.table.fingerprint or sheet_of(old) != sheet_of(new):
        # A slide is of the table that it was added with, and stays with that.
        settings = {name: value for name, value in without_its_rows(settings).items() if name != SLIDES.name}
    elif slides := settings.get(SLIDES.name):
        settings = {**settings, **SLIDES.set_to(slides_on_the_same_rows(slides, old, new))}
    carried = {}
    for name, value in settings.items():
        setting = declaration_of(name, SETTINGS)
        if corrected and setting.about != "rows":
            carried[name] = value
        elif (left := setting.for_another_table(value)) is not None:
            carried[name] = left
    return validate(Study(new), carried, SETTINGS)[0] if corrected and old.table.roles != new.table.roles else carried


def carried_snapshot(snapshot: Mapping[str, Guess], old: Source, new: Source) -> dict[str, Guess]:
    """For as long as the table has the same columns in the same roles."""
    same_columns = is_corrected(old, new) and old.table.roles == new.table.roles
    return {name: guess for name, guess in snapshot.items() if same_columns and name in COLUMNS_IN_USE}


def slides_on_the_same_rows(slides: list[Any], old: Source, new: Source) -> list[Any]:
    """A slide about a row stays about that line of the file. It goes if that is no longer a row."""
    followed = []
    for slide in slides:
        settings = slide.get("settings") or {}
        moved = {name: _same_row(name, settings, old, new) for name in settings if _points_at_a_row(name)}
        if None not in moved.values():
            followed.append({**slide, "settings": settings | moved} if moved else slide)
    return followed


def _points_at_a_row(name: str) -> bool:
    return any(isinstance(setting, RowPlace | RowPlaces | RowLabel) and setting.covers(name) for setting in SETTINGS)


def _same_row(name: str, settings: Mapping[str, Any], old: Source, new: Source) -> int | str | list[int] | None:
    before, after = (Study(own, validate(Study(own), settings, SETTINGS)[0]) for own in (old, new))
    setting = declaration_of(name, SETTINGS)
    if isinstance(setting, RowPlaces):
        return settings[name] if np.array_equal(_lines(before), _lines(after)) else None
    place = before[setting]
    if isinstance(setting, RowLabel):
        place = setting.place_in(before, place)
    if place is None:
        return None
    try:
        found = np.flatnonzero(_lines(after) == _lines(before)[place])
    except (InputError, IndexError):
        return None
    if not len(found):
        return None
    return row_called(int(found[0])) if isinstance(setting, RowLabel) else int(found[0])


def _lines(study: Study) -> Positions:
    shaped = study.shaped()
    return shaped.lines.of_rows(shaped.frame) if shaped.lines else np.arange(len(shaped.frame))


def without_its_rows(settings: Mapping[str, Any]) -> dict[str, Any]:
    """For another file, in which this one's lines and rows mean nothing. The settings need not have been validated."""
    kept = {name: value for name, value in settings.items() if not _points_at_a_row(name)}
    if isinstance(steps := kept.get(STEPS.name), list):
        kept[STEPS.name] = [step for step in steps if not (isinstance(step, dict) and step.get("kind") == LEAVE_OUT)]
    if isinstance(slides := kept.get(SLIDES.name), list):
        kept[SLIDES.name] = list(map(_slide_without_its_rows, slides))
    return kept


def _slide_without_its_rows(slide: Any) -> Any:
    if isinstance(slide, dict) and isinstance(slide.get("settings"), dict):
        return {**slide, "settings": without_its_rows(slide["settings"])}
    return slide
