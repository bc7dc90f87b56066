"""Which shortcuts would really have flattered a model on this data?"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from samescale.display.section import Change
from samescale.notes import InputError, Note, counted, require_choice
from samescale.numerics.intervals import FEWEST_FOLDS
from samescale.preparing.dataset import Dataset
from samescale.preparing.scoring import Scoring, make_scoring
from samescale.questions.leakage.giveaways import NEAR_PERFECT, Repeats, find_giveaways, find_repeats
from samescale.questions.leakage.scores import require_settings
from samescale.questions.leakage.shortcuts import CHECKS, AuditSetup, TestedShortcut
from samescale.reuse import Run, directly

VERDICTS = {"higher": "inflates the score", "lower": "lowers it", "none": "no detectable effect"}
# The other shortcuts can be taken on any table.
OF_THE_TABLE = ("duplicates", "time", "group")
# A gap this wide is not "no inflation", even where its interval holds 0.
_WIDE_GAP = 0.05


@dataclass(frozen=True, eq=False)
class Leakage:
    """`table` has a row for each leak. "gap" is leaky minus honest; "low" and "high" are its 95% interval.

    `giveaways` has the score of each column that predicts the target almost perfectly by itself, or that is filled
    for only one class.
    """

    table: pd.DataFrame
    metric: str
    guess: float
    giveaways: Mapping[str, float]
    notes: tuple[Note, ...]


@dataclass(frozen=True, eq=False)
class Audit(Leakage):
    """`tested` has the shortcuts that could be tested, each with its own splits."""

    tested: Mapping[str, TestedShortcut]
    scoring: Scoring
    repeats: Repeats

    def above_guessing(self, leak: str) -> float:
        """How much of its gap lies there. A score that stays at that of guessing misleads nobody."""
        difference = self.tested[leak].difference
        floor = max(self.guess, 0)
        return max(difference.second, floor) - max(difference.first, floor)

    @property
    def raising(self) -> list[str]:
        """Those that detectably raise the score: first any that come from how the table was made, then by size."""
        found = [leak for leak, own in self.tested.items() if own.difference.verdict == "higher"]
        return sorted(found, key=lambda leak: (leak not in OF_THE_TABLE, -self.tested[leak].difference.size))

    @property
    def inflating(self) -> list[str]:
        return [leak for leak in self.raising if self.above_guessing(leak) > 0]

    @property
    def deciding(self) -> str | None:
        """The shortcut that the verdict rests on, if it rests on one."""
        wide = [leak for leak in self.tested if self.above_guessing(leak) >= _WIDE_GAP]
        doubtful = [*sorted(wide, key=self.above_guessing, reverse=True), *self.raising]
        return next(iter(self.inflating or ([] if self.giveaways else doubtful)), None)

    @property
    def change(self) -> Change:
        """Whether the score can be inflated."""
        if self.inflating or self.giveaways:
            return "yes"
        return "unclear" if self.deciding or not self.tested else "no"


def audit(
    dataset: Dataset,
    setup: AuditSetup,
    leaks: Sequence[str] = tuple(CHECKS),
    run: Run = directly,
    progress: Callable[[float], object] = lambda done: None,
) -> Audit:
    """Test each shortcut alone, and look for giveaways. One that cannot be tested gets the reason as its verdict."""
    require_settings(setup.model, setup.noise, 1 if setup.keep is None else setup.keep)
    for leak in leaks:
        require_choice(leak, CHECKS, "leak")
    scoring = run(make_scoring, dataset)
    rows = {}
    tested = {}
    for done, leak in enumerate(leaks, 1):
        outcome = run(_attempt, leak, dataset, setup, run)
        if isinstance(outcome, str):
            rows[leak] = (*[math.nan] * 5, f"not applicable, because {outcome}")
        else:
            difference = outcome.difference
            tested[leak] = outcome
            rows[leak] = (
                difference.first,
                difference.second,
                difference.size,
                difference.low,
                difference.high,
                VERDICTS[difference.verdict],
            )
        progress(done / (len(leaks) + 1))
    columns = ["honest", "leaky", "gap", "low", "high", "verdict"]
    table = pd.DataFrame(rows.values(), index=pd.Index(rows, name="leak"), columns=columns)
    giveaways = run(find_giveaways, dataset, run)
    repeats = run(find_repeats, dataset)
    notes = (
        *giveaways.notes,
        *_repeat_notes(repeats, len(dataset)),
        *_saturation_notes(tested),
        *dataset.notes,
        *scoring.notes,
        *dataset.ruler(setup.scaling).notes,
    )
    return Audit(table, scoring.metric, scoring.guess, giveaways.scores, notes, tested, scoring, repeats)


def _attempt(leak: str, dataset: Dataset, setup: AuditSetup, run: Run) -> TestedShortcut | str:
    """The result, or the reason that there is none."""
    try:
        outcome = CHECKS[leak](dataset, setup, run)
    except InputError as error:
        message = error.note.message.rstrip(".")
        return message[:1].lower() + message[1:]
    if outcome.difference.verdict == "undecided":
        return f"the split gives only {counted(len(outcome.scoring.folds), 'fold')} and a verdict takes {FEWEST_FOLDS}"
    return outcome


def _repeat_notes(repeats: Repeats, rows: int) -> list[Note]:
    """Whatever they do to this score, since a giveaway can leave them no room to show."""
    if not repeats.beyond_chance:
        return []
    message = f"{repeats.count:,} of the {rows:,} rows {'repeats' if repeats.count == 1 else 'repeat'} an earlier row."
    return [Note("repeated-rows", message, "Drop the repeats, unless each is a case of its own.", "warning")]


def _saturation_notes(tested: Mapping[str, TestedShortcut]) -> list[Note]:
    if not any(
        entry.difference.first >= NEAR_PERFECT and entry.difference.verdict == "none" for entry in tested.values()
    ):
        return []
    message = "The honest score is already close to perfect, so a shortcut has little room to show."
    return [Note("saturated", message, "If a column gives the target away, leave it out and check again.", "warning")]
