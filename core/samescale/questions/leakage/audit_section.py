"""The leak audit, ranked."""

import pandas as pd

from samescale.display import charts, palette, wording
from samescale.display.numbers import ABSENT, capitalised
from samescale.display.section import Block, Grid, Section
from samescale.notes import Note, counted, listed
from samescale.preparing.dataset import Dataset
from samescale.questions.leakage.audit import Audit
from samescale.questions.leakage.scores_section import MODEL_LABELS, SHORTCUTS
from samescale.questions.leakage.shortcuts import AuditSetup, TestedShortcut


def named(leak: str, tested: TestedShortcut | None) -> str:
    return SHORTCUTS[leak] + (f" ({listed(tested.columns, 3)})" if tested and tested.columns else "")


def section(dataset: Dataset, result: Audit, setup: AuditSetup) -> Section:
    """The shortcut that inflates the score most comes first."""
    table = result.table.sort_values("gap", ascending=False, kind="stable")
    tested = result.tested
    metric = result.scoring.metric
    ranked = [leak for leak in table.index if leak in result.tested]
    inflating = [leak for leak in ranked if tested[leak].difference.verdict == "higher"]
    if inflating:
        worst = tested[inflating[0]]
        honest, leaky = (
            wording.score_text(v, worst.scoring.metric) for v in (worst.difference.first, worst.difference.second)
        )
        headline = f"{capitalised(named(inflating[0], worst))} would inflate the score from {honest} to {leaky}."
        if inflating[1:]:
            headline += f" {capitalised(listed(SHORTCUTS[leak] for leak in inflating[1:]))} would also inflate it."
    elif ranked:
        headline = f"We tried {counted(len(ranked), 'way')} in which a score can be inflated, and none shows here."
    else:
        headline = "No way in which a score can be inflated could be tried on this table."
    if result.giveaways:
        headline += f" By itself, {listed(result.giveaways, 3, 'or')} gives the target away."
    if result.repeats.beyond_chance and "duplicates" not in inflating:
        headline += f" The table has {counted(result.repeats.count, 'repeated row')}."
    rows = []
    for leak, verdict in table["verdict"].items():
        cells = [ABSENT] * 4
        if entry := tested.get(str(leak)):
            difference = entry.difference
            own = entry.scoring.metric
            span = wording.interval_ends(difference, own)
            cells = [
                wording.score_text(difference.first, own),
                wording.score_text(difference.second, own),
                wording.difference_text(difference, own),
                span,
            ]
        rows.append((capitalised(named(str(leak), entry)), capitalised(verdict), *cells))
    header = ("Shortcut", "Verdict", "Honest", "Leaky", "Leaky minus honest", "95% interval")
    guess = f"Every shortcut. Guessing scores {wording.score_text(result.guess, metric)}"
    lead: list[Block] = [_chart(result, ranked, headline).named("exhibit")] if ranked else []
    caveats = wording.own_notes(dataset, result.notes, but="filled")
    if any(entry.difference.verdict != "none" for entry in tested.values()):
        caveats.append(
            Note("many-tests", "With several shortcuts tested, an interval that only just misses 0 may be chance.")
        )
    if "group" in inflating:
        message = f"The grouping matters if the model will meet new values of {tested['group'].columns[0]}."
        caveats.append(Note("group-leak", message, "Then split by group."))
    return Section(
        headline,
        lead,
        [Grid(guess, header, rows, 2, table.reset_index(), name="shortcuts")],
        caveats,
        _method(dataset, result, setup),
    )


def _method(dataset: Dataset, result: Audit, setup: AuditSetup) -> list[str]:
    return [
        f"The model is {MODEL_LABELS[setup.model]}, predicting {dataset.plan.target}. Each shortcut is tested alone.",
        *wording.scoring_method(result.scoring),
        "Selection keeps half of the columns, and at most 25. Coding by the answers, or target encoding, adds the "
        "categories with the most "
        "levels, up to five. So each of these has an honest score of its own.",
        "For duplicates, dates and groups, the honest score comes from a split that respects them. The same test rows "
        "are then predicted from equally many shuffled rows, with nearer neighbours counting for more. "
        "The interval for dates is approximate.",
        wording.scaling_method(dataset, setup.scaling),
    ]


def _chart(result: Audit, ranked: list[str], description: str) -> Block:
    stretch = wording.points_in_one(result.scoring.metric)
    rows = []
    for leak in ranked:
        difference = result.tested[leak].difference
        scoring = result.tested[leak].scoring
        verdict = result.table["verdict"][leak]
        tip = f"{capitalised(verdict)}: {wording.difference_with_interval(difference, scoring)}"
        colour = palette.LEAKY if difference.verdict != "none" else palette.RAW
        rows.append(
            (
                capitalised(SHORTCUTS[leak]),
                *(stretch * v for v in (difference.size, difference.low, difference.high)),
                colour,
                tip,
            )
        )
    frame = pd.DataFrame(rows, columns=["name", "value", "low", "high", "colour", "tip"])
    axis = f"Leaky minus honest {result.metric}" + (", in points" if result.scoring.classes else "")
    title = "Each shortcut's effect, with its 95% interval. Red is a detectable effect"
    return charts.intervals(title, frame, axis, description)
