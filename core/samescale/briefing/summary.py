"""The first slide: the finding, its key figures, the recommendation, and what to be careful about."""

from collections.abc import Sequence
from dataclasses import dataclass

from samescale.briefing.answer import Checks
from samescale.briefing.jobs import JOBS
from samescale.briefing.settings import TITLE
from samescale.briefing.what_to_do import recommendation
from samescale.display.brief import Brief
from samescale.display.display_names import renamed
from samescale.display.section import Change, Figure
from samescale.notes import Note, quoted
from samescale.questions.data.doubts import open_warnings
from samescale.study.settings import JOB
from samescale.study.study import Study

_MOST_CAUTIONS = 2
_MOST_FIGURES = 3
# Other notes from reading quote cells, which stay out of a briefing.
_QUOTABLE = {"stand-in", "hidden-subtotals", "hidden-groups", "doubtful-total", "infinite", "no-header", "other-tables"}
# These say that the answer itself cannot be relied on. A finding's other warnings stay on its own slide.
_GRAVE = ("giveaway", "padded", "exact-fit", "drift", "target-mostly-missing", "made-from-target")


@dataclass(frozen=True)
class FirstPage:
    """The `finding` answers the `question`, which the analyst may have `asked` in their own words.

    `change` is the table's verdict as a code, in a deck that is about scaling.
    """

    question: str
    asked: bool
    finding: str
    figures: Sequence[Figure]
    advice: Sequence[str]
    cautions: Sequence[str]
    change: Change | None = None


def summarise(slides: Sequence[tuple[str, Brief]], passed_over: Sequence[Brief], study: Study) -> FirstPage:
    """From the `slides`, by their findings' names. The first says which job the deck does."""
    briefs = [*(brief for _, brief in slides), *passed_over]
    grave = {note.code: note.message for brief in reversed(briefs) for note in brief.warnings if note.code in _GRAVE}
    cautions = list(grave.values())
    about_the_table = not slides or any(brief.about_the_table for _, brief in slides)
    if about_the_table:
        giveaways = [note.message for note in study.left_out() if note.code == "restates-target"]
        cautions = [*renamed([*_doubts_about_the_file(study), *giveaways], study.display_names()), *cautions]
    del cautions[_MOST_CAUTIONS:]
    first = slides[0][0] if slides else "spreads"
    job = next((job for job in (JOBS[study[JOB]], JOBS["scaling"], *JOBS.values()) if first in job.slides), None)
    typed = study[TITLE].strip()
    question = typed or (job.question if job and about_the_table else "What we found")
    if job is JOBS["scaling"] and about_the_table:
        checks = Checks(study)
        answer = checks.answer()
        checked = [card.brief for card in checks.that_decide() if card.brief]
        advice = recommendation(study, answer, [*checked, *briefs])
        # A Yes or a No would seem to answer the analyst's own question.
        finding = answer.sentence if question == job.question else answer.statement
        about_scaling = [card.brief for card in checks.at_stake() if card.brief]
        about_scaling += [brief for name, brief in slides if name in job.slides]
        figures = _distinct([figure for brief in about_scaling for figure in brief.figures[:1]])
        return FirstPage(question, bool(typed), finding.removesuffix("."), figures, advice, cautions, answer.change)
    lead, *others = (brief for _, brief in slides)
    closing = [figure for brief in reversed(others) for figure in brief.figures[:1]]
    figures = _distinct([*lead.figures[:2], *closing, *lead.figures[2:]])
    # A job's own slides are scaled already, so advice to scale would be beside the point.
    advice = recommendation(study, None, briefs) if not (job and about_the_table) else []
    return FirstPage(question, bool(typed), lead.finding or lead.short_title, figures, advice, cautions)


def _distinct(figures: Sequence[Figure]) -> list[Figure]:
    return list(dict.fromkeys(figures))[:_MOST_FIGURES]


def _doubts_about_the_file(study: Study) -> list[str]:
    """Those that are not settled, and that touch the columns in use."""
    plan = study.plan()
    in_use = {None, plan.target, *plan.features, *(name for step in study.shaped().taken for name in step.inputs)}
    doubts: list[Note] = [
        note for note in open_warnings(study) if note.column in in_use and note.code != "western-encoding"
    ]
    lines = [note.message for note in doubts if note.code in _QUOTABLE]
    if doubtful := list(dict.fromkeys(note.column for note in doubts if note.code not in _QUOTABLE)):
        where = f" in {quoted(*filter(None, doubtful))}" if any(doubtful) else ""
        lines.append(f"Part of the file could not be read with certainty{where}.")
    return lines
