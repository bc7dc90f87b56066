"""The first slide: the answer, the recommendation, and what to be careful about."""

from collections.abc import Sequence
from dataclasses import dataclass

from samescale.briefing.answer import answer_for, cards_that_decide
from samescale.briefing.outline import follows_the_answer
from samescale.briefing.settings import TITLE
from samescale.briefing.what_to_do import recommendation
from samescale.display.brief import Brief
from samescale.display.display_names import renamed
from samescale.display.section import Change
from samescale.notes import Note, quoted
from samescale.questions.data.doubts import open_warnings
from samescale.study.study import Study

DEFAULT_TITLE = "Do the units of our columns change our answer?"
_MOST_CAUTIONS = 3
_MOST_HEADLINES = 3
# Other notes from reading quote cells, which stay out of a briefing.
_QUOTABLE = {"stand-in", "hidden-subtotals", "hidden-groups", "doubtful-total", "infinite", "no-header", "other-tables"}
# These say that the answer itself cannot be relied on. A finding's other warnings stay on its own slide.
_GRAVE = ("giveaway", "padded", "exact-fit", "drift", "target-mostly-missing", "made-from-target")
MEANING = (
    "Scaling puts columns with different units on an equal footing, so that big numbers do not drown out small ones."
)


@dataclass(frozen=True)
class FirstPage:
    """`change` is the table's verdict as a code. It is None if no slide is about the table."""

    change: Change | None
    verdict: str
    meaning: str
    further: Sequence[str]
    advice: Sequence[str]
    cautions: Sequence[str]


def summarise(slides: Sequence[tuple[str, Brief]], passed_over: Sequence[Brief], study: Study) -> FirstPage:
    """From the `slides` with their titles. The verdict is the Answer page's, whichever slides there are."""
    briefs = [*(brief for _, brief in slides), *passed_over]
    titles = [] if follows_the_answer(study) else [_sentence(title) for title, _ in slides[:_MOST_HEADLINES]]
    grave = {note.code: note.message for brief in reversed(briefs) for note in brief.warnings if note.code in _GRAVE}
    if not is_about_the_table([brief for _, brief in slides]):
        return FirstPage(None, titles[0], "", titles[1:], recommendation(study, None, briefs), list(grave.values()))
    found = cards_that_decide(study)
    answer = answer_for(found, study)
    advice = recommendation(study, answer, [*(card.brief for card in found if card.brief), *briefs])
    giveaways = [note.message for note in study.left_out() if note.code == "restates-target"]
    doubts = renamed([*_doubts_about_the_file(study), *giveaways], study.display_names())
    cautions = [*doubts, *grave.values()][:_MOST_CAUTIONS]
    if study[TITLE].strip() in ("", DEFAULT_TITLE):
        return FirstPage(answer.change, answer.sentence, MEANING, titles, advice, cautions)
    first, *rest = [*titles, answer.statement]  # a Yes or a No would seem to answer the analyst's own question
    return FirstPage(answer.change, first, "" if titles else MEANING, rest, advice, cautions)


def is_about_the_table(briefs: Sequence[Brief]) -> bool:
    return not briefs or any(brief.about_the_table for brief in briefs)


def _sentence(title: str) -> str:
    return title if title.endswith((".", "?", "!")) else f"{title}."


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
