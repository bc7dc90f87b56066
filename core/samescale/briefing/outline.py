"""Which slides a deck has: the views that the analyst added, or else the findings behind the answer."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from samescale.briefing.all_findings import all_findings
from samescale.briefing.settings import LISTED_FINDINGS, LONGEST_TITLE, MOST_SLIDES, SLIDES
from samescale.briefing.view_settings import VIEW_SETTINGS
from samescale.display.brief import Brief
from samescale.notes import InputError
from samescale.questions.segments.settings import NAMED_UNDER, NAMES
from samescale.reuse import Run
from samescale.study.settings import BRIEFING_SHOWS_ROWS, DISPLAY_NAMES, PRESENTING, ROW_NOUN, UNITS
from samescale.study.source import Source
from samescale.study.study import Study
from samescale.study.validation import declaration_of, to_hand_on, validate

# The analyst's words for things are never kept with a view, so that a better word reaches every slide.
_ALWAYS_CURRENT = (UNITS, DISPLAY_NAMES, ROW_NOUN, NAMES, NAMED_UNDER, BRIEFING_SHOWS_ROWS, PRESENTING)


@dataclass(frozen=True)
class Slide:
    """Without `settings` of its own it follows the pages. `numbers` are the finding's when its `title` was typed."""

    finding: str
    settings: Mapping[str, Any] | None = None
    title: str = ""
    remark: str = ""
    numbers: str = ""

    @property
    def topic(self) -> str:
        return all_findings()[self.finding].title

    def may_be_shown(self, study: Study) -> bool:
        """Adding a view that names rows is consent to that view."""
        return self.settings is not None or study[BRIEFING_SHOWS_ROWS] or not all_findings()[self.finding].personal

    def study_for(self, study: Study) -> Study:
        if self.settings is None:
            return study
        current = {name: value for name, value in study.settings.items() if _is_always_current(name)}
        own = study.run(_valid, study.source, {**self.settings, **current}, study.run)
        return replace(study, settings=own)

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


def follows_the_answer(study: Study) -> bool:
    return SLIDES not in study and LISTED_FINDINGS not in study


def planned_slides(study: Study) -> list[Slide]:
    if SLIDES in study:
        return [Slide(**stored) for stored in study[SLIDES]]
    if LISTED_FINDINGS in study:
        return list(map(Slide, study[LISTED_FINDINGS]))
    return [Slide(name) for name, finding in all_findings().items() if finding.usual(study)]


def as_stored(slides: Sequence[Slide]) -> dict[str, Any]:
    return SLIDES.set_to(
        [{key: value for key, value in asdict(slide).items() if value not in (None, "")} for slide in slides]
    )


def view_of(study: Study, finding: str) -> Slide:
    """With the settings that the page has now."""
    own = replace(
        study, settings={name: value for name, value in study.settings.items() if not _is_always_current(name)}
    )
    settings = to_hand_on(own, VIEW_SETTINGS, in_full=True)
    about_the_table = all_findings()[finding].about_the_table
    wanted = (name for name in settings if (declaration_of(name, VIEW_SETTINGS).about != "no table") == about_the_table)
    return Slide(finding, {name: settings[name] for name in wanted})


def with_view_added(study: Study, finding: str) -> dict[str, Any]:
    """The first view that is added takes the place of the slides that followed the answer."""
    earlier = [] if follows_the_answer(study) else planned_slides(study)
    if len(earlier) >= MOST_SLIDES:
        raise InputError.of("too-many-slides", f"A briefing takes at most {MOST_SLIDES} findings.", "Remove one first.")
    return as_stored([*earlier, view_of(study, finding)])


def has_view(study: Study, finding: str) -> bool:
    """Whether the briefing has this finding with just these settings."""
    kept = [stored.get("settings") for stored in study[SLIDES] if stored["finding"] == finding]
    return bool(kept) and view_of(study, finding).settings in kept
