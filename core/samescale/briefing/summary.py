"""The first page, put together from the findings that follow it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import get_args

from samescale.display.brief import Brief, Change, Verdict
from samescale.display.section import Figure
from samescale.notes import Note, listed, quoted
from samescale.reading.table import Table

_MOST_FIGURES = 3
_MOST_ADVICE = 5
_MOST_CAUTIONS = 4
_MOST_HEADLINES = 4
# Other notes from reading quote cells, which stay out of a briefing.
_QUOTABLE = {"stand-in", "hidden-subtotals", "doubtful-total", "infinite", "no-header"}
# Whatever else there is, these say that a finding or the data cannot be relied on.
_GRAVEST = ("stand-in", "hidden-subtotals", "giveaway", "exact-fit", "no-signal", "drift", "target-mostly-missing")


@dataclass(frozen=True)
class FirstPage:
    """`change` is the verdict as a code. It is None if no finding compares a scaled answer with an unscaled one."""

    change: Change | None
    verdict: str
    answers: Sequence[tuple[str, str]]
    figures: Sequence[Figure]
    advice: Sequence[str]
    cautions: Sequence[str]
    question: str = "Did scaling change the answer?"
    meaning: str = "Scaling puts columns with different units on an equal footing."


def summarise(briefs: Sequence[Brief], table: Table) -> FirstPage:
    """Nothing new is worked out: every line comes from one of the findings, or from how the file was read."""
    answers = [brief.verdict for brief in briefs if brief.verdict]
    advice = _first_of_each(pair for brief in briefs for pair in brief.advice.items())
    if answers and all(verdict.change in ("barely", "no") and not verdict.exception for verdict in answers):
        advice.insert(0, "None of these results calls for scaling. Check again if the columns or their units change.")
    # A figure with a unit is worth more to a manager than a share, and those come from the later findings.
    figures = [figure for brief in briefs for figure in brief.figures][-_MOST_FIGURES:]
    notes = [*_reading_notes(table), *(note for brief in briefs for note in brief.warnings)]
    notes.sort(key=lambda note: note.code not in _GRAVEST)
    cautions = _first_of_each((note.code, note.message) for note in notes)[: _MOST_CAUTIONS - 1]
    cautions.append("These are associations in this table, not causes, and other data may differ.")
    if briefs and not answers:  # none of them compares a scaled answer with an unscaled one
        first, *rest = (brief.headline for brief in briefs[:_MOST_HEADLINES])
        return FirstPage(
            None, first, [("", line) for line in rest], figures, advice[:_MOST_ADVICE], cautions, "What we found", ""
        )
    lines = [(f"{verdict.label}: {verdict.change}.", verdict.evidence) for verdict in answers]
    change = next((change for change in get_args(Change) if any(answer.change == change for answer in answers)), None)
    return FirstPage(change, _verdict(change, answers), lines, figures, advice[:_MOST_ADVICE], cautions)


def _first_of_each(keyed: Iterable[tuple[str, str]]) -> list[str]:
    first: dict[str, str] = {}
    for key, text in keyed:
        first.setdefault(key, text)
    return list(first.values())


def _verdict(change: Change | None, answers: Sequence[Verdict]) -> str:
    """`change` is the strongest among the answers, and the sentence names those that have it."""
    strongest = [answer for answer in answers if answer.change == change]
    topics = [answer.topic for answer in strongest]
    match change:
        case "yes":
            subject = "scaling, with the chosen weights," if any(answer.weighted for answer in strongest) else "scaling"
            return f"Yes: {subject} changes {listed(topics)}."
        case "unclear":
            return f"Unclear: chance alone can change {listed(topics)} as much as scaling does."
        case "barely":
            though = "".join(f", though {answer.exception}" for answer in strongest if answer.exception)
            return f"Barely: scaling makes little difference to {listed(topics, last='or')}{though}."
        case "no":
            return f"No detectable difference in {listed(topics, last='or')}."
        case None:
            return "This briefing has no findings."


def _reading_notes(table: Table) -> list[Note]:
    warnings = [note for note in table.notes if note.severity != "info"]
    notes = [note for note in warnings if note.code in _QUOTABLE]
    if doubtful := list(dict.fromkeys(note.column for note in warnings if note.code not in _QUOTABLE)):
        where = f" in {quoted(*filter(None, doubtful))}" if any(doubtful) else ""
        notes.append(Note("reading", f"Part of the file could not be read with certainty{where}.", severity="warning"))
    return notes
