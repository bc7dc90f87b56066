"""Which settings still apply when another table is opened."""

from collections.abc import Mapping
from typing import Any

from samescale.briefing.settings import SLIDES
from samescale.catalogue import SETTINGS
from samescale.preparing.steps.documents import LEAVE_OUT
from samescale.study.settings import STEPS
from samescale.study.source import Source
from samescale.study.study import Study
from samescale.study.validation import declaration_of, validate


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
        settings = {name: value for name, value in without_rows_left_out(settings).items() if name != SLIDES.name}
    carried = {}
    for name, value in settings.items():
        setting = declaration_of(name, SETTINGS)
        if corrected and setting.about != "rows":
            carried[name] = value
        elif (left := setting.for_another_table(value)) is not None:
            carried[name] = left
    return validate(Study(new), carried, SETTINGS)[0] if corrected and old.table.roles != new.table.roles else carried


def without_rows_left_out(settings: Mapping[str, Any]) -> dict[str, Any]:
    """For another file, in which their lines mean nothing. The settings need not have been validated."""
    kept = dict(settings)
    if isinstance(steps := kept.get(STEPS.name), list):
        kept[STEPS.name] = [step for step in steps if not (isinstance(step, dict) and step.get("kind") == LEAVE_OUT)]
    if isinstance(slides := kept.get(SLIDES.name), list):
        kept[SLIDES.name] = list(map(_slide_without_rows_left_out, slides))
    return kept


def _slide_without_rows_left_out(slide: Any) -> Any:
    if isinstance(slide, dict) and isinstance(slide.get("settings"), dict):
        return {**slide, "settings": without_rows_left_out(slide["settings"])}
    return slide
