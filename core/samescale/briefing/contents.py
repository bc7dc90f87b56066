"""All that a briefing says, in either format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from samescale.briefing.all_findings import all_findings
from samescale.briefing.answer import work_out
from samescale.briefing.jobs import JOBS
from samescale.briefing.method import method_facts, method_notes, source_line
from samescale.briefing.outline import Slide, follows_the_job, planned_slides
from samescale.briefing.settings import REMARK, WITH_METHOD
from samescale.briefing.summary import FirstPage, summarise
from samescale.display.brief import Brief
from samescale.notes import InputError
from samescale.study.settings import BRIEFING_SHOWS_ROWS, JOB
from samescale.study.study import Study

_MOST_EVIDENCE = 4


@dataclass(frozen=True, eq=False)
class Shown:
    """A slide that is worked out. It has a `brief`, or else a reason that it is `left_out`."""

    slide: Slide
    brief: Brief | None
    left_out: str = ""

    @property
    def title(self) -> str:
        return self.slide.title or (self.brief.short_title if self.brief else self.slide.topic)

    @property
    def topic(self) -> str:
        return " · ".join(filter(None, [self.slide.topic, self.brief.files if self.brief else ""]))

    @property
    def stale(self) -> bool:
        return self.brief is not None and self.slide.is_stale(self.brief)


@dataclass(frozen=True, eq=False)
class FindingPage:
    topic: str
    title: str
    brief: Brief
    remark: str
    stale: bool


@dataclass(frozen=True, eq=False)
class Briefing:
    """`left_out` has the reasons, by topic. `method` is the last slide, if any, and `notes` go with it."""

    summary: FirstPage
    source: str
    remark: str
    findings: Sequence[FindingPage]
    left_out: Mapping[str, str]
    method: Sequence[tuple[str, str]]
    notes: Sequence[str]


def worked_out(slide: Slide, study: Study) -> Shown:
    """One that this table cannot give is left out, and so is one that nobody chose and that says nothing."""
    naming = study[BRIEFING_SHOWS_ROWS]
    if slide.personal and not naming:
        return Shown(slide, None, "It names individual rows, which this briefing does not allow.")
    try:
        own = slide.study_for(study)
        brief = work_out(all_findings()[slide.finding], own)
    except InputError as error:
        return Shown(slide, None, error.note.message)
    if brief.withheld:
        return Shown(slide, None, brief.withheld)
    if brief.about_the_table and own.rows_in_use() != study.rows_in_use():
        brief = replace(brief, support=[f"This is about {own.rows_in_use(naming=naming)}.", *brief.support])
    if brief.says_nothing and follows_the_job(study) and slide.finding not in JOBS[study[JOB]].essential:
        return Shown(slide, brief, brief.verdict.evidence if brief.verdict else brief.headline)
    if not brief.exhibits:
        return Shown(slide, brief, f"It has nothing to draw. {brief.statement}")
    return Shown(slide, brief)


def with_room_for_all(shown: Sequence[Shown], study: Study) -> list[Shown]:
    """A job's deck stays short. The analyst's own has whatever they put in it."""
    if not follows_the_job(study):
        return list(shown)
    present = [own.slide.finding for own in shown if not own.left_out]
    spare = [name for name in JOBS[study[JOB]].spare if name in present][: max(len(present) - _MOST_EVIDENCE, 0)]
    reason = "The deck is full. Add it from its page."
    return [replace(own, left_out=reason) if own.slide.finding in spare else own for own in shown]


def all_slides(study: Study) -> list[Shown]:
    return with_room_for_all([worked_out(slide, study) for slide in planned_slides(study)], study)


def compose(study: Study) -> Briefing:
    shown = all_slides(study)
    findings = [
        FindingPage(own.topic, own.title, own.brief, own.slide.remark.strip(), own.stale)
        for own in shown
        if own.brief and not own.left_out
    ]
    left_out = {own.slide.topic: own.left_out for own in shown if own.left_out}
    slides = [(own.slide.finding, own.brief) for own in shown if own.brief and not own.left_out]
    passed_over = [own.brief for own in shown if own.brief and own.left_out]
    lacks_its_lead = not slides or (shown[0].slide.personal and not study[BRIEFING_SHOWS_ROWS])
    if lacks_its_lead and study[JOB] != "scaling" and follows_the_job(study):
        work_out(all_findings()[shown[0].slide.finding], study)  # which says what the job needs
        raise InputError.of("no-slides", f"This job gives no deck here. {shown[0].left_out}")
    summary = summarise(slides, passed_over, study)
    method = method_facts(study, [(page.topic, page.brief) for page in findings]) if study[WITH_METHOD] else []
    notes = [f"Left out. {topic}: {reason}" for topic, reason in left_out.items()]
    if findings and not any(page.brief.about_the_table for page in findings):
        source = "; ".join(dict.fromkeys(page.brief.files for page in findings)) + "."
    else:
        source = source_line(study)
        notes += method_notes(study, with_formulas=summary.change is not None) if method else []
    return Briefing(summary, source, study[REMARK].strip(), findings, left_out, method, notes)
