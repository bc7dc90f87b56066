"""The first slide: the answer, the recommendation, and what to be careful about."""

from collections.abc import Sequence
from dataclasses import dataclass

from samescale.briefing.answer import answer_from
from samescale.briefing.what_to_do import recommendation
from samescale.display.brief import Brief, Change
from samescale.display.display_names import renamed
from samescale.notes import Note, quoted
from samescale.questions.data.doubts import open_doubts
from samescale.study.study import Study

_MOST_CAUTIONS = 3
_MOST_HEADLINES = 3
# Other notes from reading quote cells, which stay out of a briefing.
_QUOTABLE = {"stand-in", "hidden-subtotals", "hidden-groups", "doubtful-total", "infinite", "no-header", "other-tables"}
# These say that the answer itself cannot be relied on. A finding's other warnings stay on its own slide.
_GRAVE = ("giveaway", "exact-fit", "drift", "target-mostly-missing", "made-from-target")
MEANING = (
    "Scaling puts columns with different units on an equal footing, so that big numbers do not drown out small ones."
)


@dataclass(frozen=True)
class FirstPage:
    """`change` is the verdict as a code. It is None if no finding compares a scaled answer with an unscaled one."""

    change: Change | None
    verdict: str
    meaning: str
    further: Sequence[str]
    advice: Sequence[str]
    cautions: Sequence[str]


def summarise(briefs: Sequence[Brief], study: Study) -> FirstPage:
    """Nothing new is worked out: every line comes from one of the findings, or from how the file was read."""
    answer = answer_from([brief.verdict for brief in briefs if brief.verdict], study)
    grave = {note.code: note.message for brief in reversed(briefs) for note in brief.warnings if note.code in _GRAVE}
    doubts = renamed(_doubts_about_the_file(study), study.display_names())
    cautions = [*doubts, *grave.values()][:_MOST_CAUTIONS]
    advice = recommendation(study, answer, briefs)
    if answer:
        return FirstPage(answer.change, answer.sentence, MEANING, (), advice, cautions)
    first, *rest = [f"{brief.short_title}." for brief in briefs[:_MOST_HEADLINES]] or ["This briefing has no findings."]
    return FirstPage(None, first, "", rest, advice, cautions)


def _doubts_about_the_file(study: Study) -> list[str]:
    """Those that are not settled, and that touch the columns in use."""
    plan = study.plan()
    in_use = {None, plan.target, *plan.features, *(name for step in study.shaped().taken for name in step.inputs)}
    doubts: list[Note] = [note for note in open_doubts(study) if note.column in in_use]
    lines = [note.message for note in doubts if note.code in _QUOTABLE]
    if doubtful := list(dict.fromkeys(note.column for note in doubts if note.code not in _QUOTABLE)):
        where = f" in {quoted(*filter(None, doubtful))}" if any(doubtful) else ""
        lines.append(f"Part of the file could not be read with certainty{where}.")
    return lines
