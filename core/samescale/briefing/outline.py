"""Which slides a deck has: the views that the analyst added, or else those of the job."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

from samescale.briefing.all_findings import all_findings
from samescale.briefing.answer import as_its_card_opens
from samescale.briefing.jobs import JOBS
from samescale.briefing.settings import LONGEST_TITLE, MOST_SLIDES, SLIDES
from samescale.briefing.view_settings import VIEW_SETTINGS
from samescale.display.brief import Brief
from samescale.notes import InputError, listed
from samescale.questions.segments.settings import FOUND_UNDER, NAMES
from samescale.questions.shape.editing import noun_chosen_for
from samescale.reuse import Run
from samescale.study.settings import BRIEFING_SHOWS_ROWS, DISPLAY_NAMES, JOB, PRESENTING, ROW_NOUN, UNITS
from samescale.study.source import Source, Upload
from samescale.study.study import Request, Study
from samescale.study.validation import validate

# The analyst's words for things are never kept with a view, so that a better word reaches every slide.
_ALWAYS_CURRENT = (UNITS, DISPLAY_NAMES, ROW_NOUN, NAMES, FOUND_UNDER, JOB, BRIEFING_SHOWS_ROWS, PRESENTING)


@dataclass(frozen=True)
class Slide:
    """It keeps the request that it was added with, as `settings`, and the fingerprints of its `files`.

    One without them follows the pages. `numbers` are the finding's when its `title` was typed.
    """

    finding: str
    settings: Request | None = None
    files: Mapping[str, str] | None = None
    title: str = ""
    remark: str = ""
    numbers: str = ""

    @property
    def topic(self) -> str:
        return all_findings()[self.finding].title

    @property
    def personal(self) -> bool:
        return all_findings()[self.finding].personal

    def study_for(self, study: Study) -> Study:
        if self.settings is None:
            return as_its_card_opens(all_findings()[self.finding], study)
        current = {name: value for name, value in study.settings.items() if _is_always_current(name)}
        own = study.run(_valid, study.source, {**self.settings, **current}, study.run)
        own = {name: value for name, value in own.items() if name != ROW_NOUN.name}
        own |= noun_chosen_for(replace(study, settings=own), study)
        return replace(study, settings=own, files=study.files if self.files is None else self._files_among(study))

    def _files_among(self, study: Study) -> dict[str, Upload]:
        held = {short_fingerprint(file): file for file in study.files.values()}
        if lost := [name for name, fingerprint in (self.files or {}).items() if fingerprint not in held]:
            message = f"The {listed(lost)} that it was added with {'are' if lost[1:] else 'is'} not here."
            raise InputError.of("file-gone", message, "Upload that on the Recipe page.")
        return {name: held[fingerprint] for name, fingerprint in (self.files or {}).items()}

    def retitled(self, title: str, brief: Brief) -> "Slide":
        own = "" if title.strip() == brief.short_title else " ".join(title.split())[:LONGEST_TITLE]
        return replace(self, title=own, numbers=numbers_in(brief) if own else "")

    def is_stale(self, brief: Brief) -> bool:
        return bool(re.search(r"\d", self.title)) and self.numbers != numbers_in(brief)


def _valid(source: Source, stored: Mapping[str, Any], run: Run) -> dict[str, Any]:
    return validate(Study(source, run=run), stored, VIEW_SETTINGS)[0]


def _is_always_current(name: str) -> bool:
    return any(setting.covers(name) for setting in _ALWAYS_CURRENT)


def numbers_in(brief: Brief) -> str:
    return " ".join(re.findall(r"\d(?:[\d,.]*\d)?", f"{brief.short_title} {brief.headline}"))


def short_fingerprint(file: Upload) -> str:
    return file.fingerprint[:16]


def files_of_slides(settings: Mapping[str, Any]) -> set[str]:
    """By their short fingerprints."""
    return {own for slide in settings.get(SLIDES.name) or () for own in slide.get("files", {}).values()}


def follows_the_job(study: Study) -> bool:
    return study[SLIDES] is None


def planned_slides(study: Study) -> list[Slide]:
    if (chosen := study[SLIDES]) is not None:
        return [Slide(**stored) for stored in chosen]
    return [Slide(name) for name in JOBS[study[JOB]].slides if all_findings()[name].applies(study)]


def as_stored(slides: Sequence[Slide]) -> dict[str, Any]:
    return SLIDES.set_to(
        [{key: value for key, value in asdict(slide).items() if value not in (None, "")} for slide in slides]
    )


def view_of(study: Study, finding: str) -> Slide:
    """As the page has it now. Its request is whatever the finding asks of the study."""
    found = all_findings()[finding]
    asked = study.choosing({})
    with suppress(InputError):  # the Briefing page says why it is left out
        found.work_out(asked)
    request = {name: value for name, value in asked.request().items() if not _is_always_current(name)}
    files = {name: short_fingerprint(study.files[name]) for name in found.files(study) if name in study.files}
    return Slide(finding, request, files or None)


def with_view_added(study: Study, finding: str, of_the_job: Sequence[Slide] = ()) -> dict[str, Any]:
    """The first view joins the slides `of_the_job`, in place of any of its kind. One that names rows allows them."""
    earlier = list(of_the_job) if follows_the_job(study) else planned_slides(study)
    kinds = [own.finding for own in of_the_job] if follows_the_job(study) else []
    place = kinds.index(finding) if finding in kinds else len(earlier)
    if len(earlier) >= MOST_SLIDES:
        raise InputError.of("too-many-slides", f"A briefing takes at most {MOST_SLIDES} findings.", "Remove one first.")
    view = view_of(study, finding)
    earlier[place : place + 1] = [view]
    return as_stored(earlier) | (BRIEFING_SHOWS_ROWS.set_to(True) if view.personal else {})


def has_view(study: Study, finding: str) -> bool:
    """Whether the briefing has this finding with just this request and these files."""
    kept = [(own.get("settings"), own.get("files")) for own in study[SLIDES] or () if own["finding"] == finding]
    if not kept:
        return False
    view = view_of(study, finding)
    return (view.settings, view.files) in kept
