"""Which shortcuts would really have flattered a model on this data?"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from samescale.display.section import Change
from samescale.equation.held_out import Trial
from samescale.notes import InputError, Note, counted, require_choice
from samescale.numerics.intervals import FEWEST_FOLDS
from samescale.preparing.dataset import Dataset
from samescale.preparing.leaks.giveaways import NEAR_PERFECT
from samescale.preparing.leaks.repeats import Repeats, find_padding, find_repeats
from samescale.preparing.models.scoring import Scoring, make_scoring
from samescale.questions.leakage.scores import require_settings
from samescale.questions.leakage.shortcuts import CHECKS, EQUATION_CHECKS, AuditSetup, TestedShortcut
from samescale.questions.leakage.suspects import find_giveaways, questions_to_ask
from samescale.reuse import Run, directly

VERDICTS = {"higher": "inflates the score", "lower": "lowers it", "none": "no detectable effect"}
# The other shortcuts can be taken on any table.
OF_THE_TABLE = ("duplicates", "time", "group")
# A gap this wide is not "no inflation", even where its interval holds 0.
_WIDE_GAP = 0.05


@dataclass(frozen=True, eq=False)
class Leakage:
    """`table` has a row for each leak. "gap" is leaky minus honest; "low" and "high" are its 95% interval.

    `giveaways` has the score of each column that gives the target away by itself, or NaN for one that does so
    by arithmetic.
    """

    table: pd.DataFrame
    metric: str
    guess: float
    giveaways: Mapping[str, float]
    notes: tuple[Note, ...]


@dataclass(frozen=True, eq=False)
class Tested:
    """One shortcut, on one model."""

    leak: str
    setup: AuditSetup
    result: TestedShortcut
    guess: float

    @property
    def above_guessing(self) -> float:
        """How much of its gap lies there. A score that stays at that of guessing misleads nobody."""
        difference, floor = self.result.difference, max(self.guess, 0)
        return max(difference.second, floor) - max(difference.first, floor)

    @property
    def raises(self) -> bool:
        return self.result.difference.verdict == "higher"

    @property
    def inflates(self) -> bool:
        return self.raises and self.above_guessing > 0


@dataclass(frozen=True, eq=False)
class ModelAudit:
    """`outcomes` has each shortcut's result, or the reason that there is none."""

    setup: AuditSetup
    scoring: Scoring
    outcomes: Mapping[str, Tested | str]

    @property
    def tested(self) -> list[Tested]:
        return [outcome for outcome in self.outcomes.values() if isinstance(outcome, Tested)]

    @property
    def table(self) -> pd.DataFrame:
        rows = []
        for outcome in self.outcomes.values():
            if isinstance(outcome, str):
                rows.append((*[math.nan] * 5, f"not applicable, because {outcome}"))
            else:
                own = outcome.result.difference
                rows.append((own.first, own.second, own.size, own.low, own.high, VERDICTS[own.verdict]))
        columns = ["honest", "leaky", "gap", "low", "high", "verdict"]
        return pd.DataFrame(rows, index=pd.Index(self.outcomes, name="leak"), columns=columns)


@dataclass(frozen=True, eq=False)
class Audit(Leakage):
    """`models` has the equation first, if there is one. The public fields are those of the last.

    The `questions` are signs of a leak that only the analyst can settle.
    """

    models: list[ModelAudit]
    repeats: Repeats
    padding: Note | None
    questions: list[Note]

    @property
    def tested(self) -> list[Tested]:
        """By model; then first any that come from how the table was made; then by size."""
        return [
            own
            for model in self.models
            for own in sorted(model.tested, key=lambda own: (own.leak not in OF_THE_TABLE, -own.result.difference.size))
        ]

    @property
    def inflating(self) -> list[Tested]:
        return [own for own in self.tested if own.inflates]

    @property
    def deciding(self) -> Tested | None:
        """The shortcut that the verdict rests on, if it rests on one."""
        wide = sorted(
            (own for own in self.tested if own.above_guessing >= _WIDE_GAP), key=lambda own: -own.above_guessing
        )
        doubtful = [] if self.giveaways or self.padding else [*wide, *(own for own in self.tested if own.raises)]
        return next(iter(self.inflating or doubtful), None)

    @property
    def change(self) -> Change:
        """Whether the score can be inflated."""
        if self.inflating or self.giveaways or self.padding:
            return "yes"
        return "unclear" if self.deciding or self.questions or not self.tested else "no"


def audit(
    dataset: Dataset,
    models: Sequence[tuple[Dataset, AuditSetup]],
    leaks: Sequence[str] = tuple(CHECKS),
    run: Run = directly,
    progress: Callable[[float], object] = lambda done: None,
) -> Audit:
    """Look for leaks in the table, and test each shortcut alone on each model, with its own columns and rows."""
    for leak in leaks:
        require_choice(leak, CHECKS, "leak")
    audited = []
    for place, (rows, setup) in enumerate(models):
        require_settings(setup.model, setup.noise, 1 if setup.keep is None else setup.keep)
        scoring = run(Trial.scoring, setup.trial) if setup.trial else run(make_scoring, rows)
        outcomes: dict[str, Tested | str] = {}
        for done, leak in enumerate(own for own in leaks if own in EQUATION_CHECKS or not setup.trial):
            outcome = run(_attempt, leak, rows, setup, run)
            outcomes[leak] = outcome if isinstance(outcome, str) else Tested(leak, setup, outcome, scoring.guess)
            progress((place + done / len(leaks)) / len(models))
        audited.append(ModelAudit(setup, scoring, outcomes))
    last = audited[-1]
    giveaways = run(find_giveaways, dataset, run)
    repeats, padding = run(find_repeats, dataset), run(find_padding, dataset)
    questions = run(questions_to_ask, dataset, giveaways)
    notes = (
        *giveaways.notes,
        *([padding] if padding else []),
        *questions,
        *_repeat_notes(repeats, len(dataset)),
        *_saturation_notes(last.tested),
        *dataset.notes,
        *last.scoring.notes,
        *dataset.ruler(last.setup.scaling).notes,
    )
    public = last.table, last.scoring.metric, last.scoring.guess, giveaways.scores, notes
    return Audit(*public, audited, repeats, padding, questions)


def _attempt(leak: str, dataset: Dataset, setup: AuditSetup, run: Run) -> TestedShortcut | str:
    """The result, or the reason that there is none."""
    try:
        outcome = (EQUATION_CHECKS if setup.trial else CHECKS)[leak](dataset, setup, run)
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


def _saturation_notes(tested: Sequence[Tested]) -> list[Note]:
    differences = (own.result.difference for own in tested)
    if not any(own.first >= NEAR_PERFECT and own.verdict == "none" for own in differences):
        return []
    message = "The honest score is already close to perfect, so a shortcut has little room to show."
    return [Note("saturated", message, "If a column gives the target away, leave it out and check again.", "warning")]
