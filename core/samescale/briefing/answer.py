"""The answer for a table: a check of each decision, and one verdict from them all."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

from samescale.briefing.all_findings import all_findings
from samescale.display.brief import Brief
from samescale.display.display_names import renamed
from samescale.display.numbers import capitalised
from samescale.display.section import Change, Chart, Verdict
from samescale.display.verdict_thresholds import ALIKE, spreads_are_alike, too_few_to_tell
from samescale.notes import InputError, Note, listed
from samescale.study.finding import Decision, Finding
from samescale.study.memory import release_memory
from samescale.study.study import Study

_MOST_BARS = 3
_WITH_A_STAKE = ("neighbours", "segments", "ranking-units")
_LATER = ("models", "coefficients", "audit")


@dataclass(frozen=True, eq=False)
class Card:
    """It has a `brief`, or else what the check `needs` before it can run."""

    decision: Decision
    brief: Brief | None
    needs: Note | None = None

    @property
    def verdict(self) -> Verdict | None:
        return self.brief.verdict if self.brief else None

    @property
    def change(self) -> Change:
        return self.verdict.change if self.verdict else "unclear"

    @property
    def answer(self) -> str:
        return self.decision.answers[self.change] if self.brief else "Not checked"

    @property
    def picture(self) -> Chart | None:
        """The first few bars of its chart, unless all are empty."""
        chart = next(iter(self.brief.exhibits), None) if self.brief and self.brief.pictured else None
        if not (isinstance(chart, Chart) and chart.office_chart and chart.office_chart.kind == "bars"):
            return None
        # One more is let in if it is the last, so that scores keep that of guessing beside them.
        rows = chart.table if len(chart.table) == _MOST_BARS + 1 else chart.table.head(_MOST_BARS)
        return replace(chart, frames={"rows": rows}) if rows["value"].any() else None

    @property
    def sentence(self) -> str:
        if self.brief:
            return self.verdict.evidence if self.verdict else self.brief.headline
        return self.decision.without_a_target if self.needs and self.needs.code == "no-target" else str(self.needs)


@dataclass(frozen=True)
class Answer:
    """The `reason` is a clause."""

    change: Change
    reason: str

    @property
    def sentence(self) -> str:
        return f"{self.change.capitalize()}: {self.reason}."

    @property
    def statement(self) -> str:
        """For where another question stands above it."""
        return f"{capitalised(self.reason)}."


def work_out(finding: Finding, study: Study) -> Brief:
    """In the analyst's own names for the columns."""
    try:
        return renamed(finding.work_out(study), study.display_names())
    finally:
        release_memory()


def as_its_card_opens(finding: Finding, study: Study) -> Study:
    """With the settings that a card's link gives its page, so that the two cannot differ."""
    opens_with = finding.decision.opens_with if finding.decision else {}
    differs = any(study.settings.get(name, value) != value for name, value in opens_with.items())
    return study.choosing(opens_with) if differs else study


class Checks:
    """The checks behind the answer. Each is made when it is first asked for."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self._made: dict[str, Card] = {}

    def __getitem__(self, name: str) -> Card:
        if name not in self._made:
            finding = all_findings()[name]
            assert finding.decision
            found = attempt(finding, self.study)
            parts = (found, None) if isinstance(found, Brief) else (None, found)
            self._made[name] = Card(finding.decision, *parts)
        return self._made[name]

    def every_one(self) -> list[Card]:
        return [self[name] for name in (*_WITH_A_STAKE, *_LATER)]

    def at_stake(self) -> list[Card]:
        """The quick ones. A "yes" among them is final."""
        return [self[name] for name in _WITH_A_STAKE if all_findings()[name].applies(self.study)]

    def that_decide(self) -> list[Card]:
        quick = self.at_stake()
        return quick if answer_for(quick, self.study).change == "yes" else self.every_one()

    def answer(self) -> "Answer":
        return answer_for(self.that_decide(), self.study)


def attempt(finding: Finding, study: Study) -> Brief | Note:
    """The finding as its page opens on it, or else what it needs."""
    try:
        return work_out(finding, as_its_card_opens(finding, study))
    except InputError as error:
        return error.note
    except Exception as error:  # a fault of ours in one card must not take the others with it
        logging.getLogger(__name__).error("%s in the card %s", type(error).__name__, finding.name)
        message = "Samescale could not work this out for this table, through a fault of its own."
        return Note("card-failed", message, severity="warning")


def _answer_from(verdicts: Sequence[Verdict], study: Study) -> Answer | None:
    """The strongest of those that count. A "yes" gives up to two stakes."""
    counting = [verdict for verdict in verdicts if verdict.counts]
    change = next((change for change in get_args(Change) if any(own.change == change for own in counting)), None)
    strongest = [verdict for verdict in counting if verdict.change == change]
    topics = [verdict.topic for verdict in strongest]
    if change is None:
        return None
    if change == "yes":
        stakes = [verdict.stake for verdict in strongest if verdict.stake] or [f"changes {topics[0]}"]
        weighted = any(verdict.weighted for verdict in strongest)
        subject = "scaling with your weights" if weighted else "scaling"
        return Answer(change, f"{subject} {', and '.join(dict.fromkeys([stakes[0], stakes[-1]]))}")
    dataset = study.dataset()
    if too_few := too_few_to_tell(dataset):
        return Answer("unclear", too_few)
    if change == "unclear":
        return Answer(change, f"chance alone could change {listed(topics)} as much as scaling does")
    reason = (
        f"scaling makes {'little' if change == 'barely' else 'no detectable'} difference to {listed(topics, last='or')}"
    )
    if len(dataset.features) == 1:
        only = renamed(dataset.features[0].name, study.display_names())
        reason = f"{only} is the only column in use, so it has no other to drown out"
    elif not dataset.quantities:
        reason = "no two of these columns have units that could compete"
    elif spreads_are_alike(dataset):
        reason = ALIKE
    return Answer(change, reason)


def answer_for(found: Sequence[Card], study: Study) -> Answer:
    """From all the cards. If none could run, it says what the first one needs."""
    answer = _answer_from([card.verdict for card in found if card.verdict], study)
    needs = next((card.needs for card in found if card.needs), "")
    return answer or Answer("unclear", f"nothing could be checked. {needs}".rstrip(". "))
