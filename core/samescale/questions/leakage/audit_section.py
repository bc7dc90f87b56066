"""The leak audit, ranked."""

import pandas as pd

from samescale.display import charts, palette, wording
from samescale.display.numbers import ABSENT, capitalised
from samescale.display.section import Block, Grid, Section, Verdict
from samescale.notes import Note, counted, listed
from samescale.preparing.dataset import Dataset
from samescale.questions.leakage.audit import OF_THE_TABLE, Audit
from samescale.questions.leakage.scores_section import MODEL_LABELS, MODEL_NAMES, SHORTCUTS
from samescale.questions.leakage.shortcuts import AuditSetup, TestedShortcut


def named(leak: str, tested: TestedShortcut | None) -> str:
    return SHORTCUTS[leak] + (f" ({listed(tested.columns, 3)})" if tested and tested.columns else "")


def model_name(leak: str, model: str) -> str:
    """Most shortcuts need a variant of the model, whose scores are not to be taken for the plain one's."""
    name = MODEL_NAMES[model]
    if leak in OF_THE_TABLE:
        tested_on = {"duplicates": "rows with no copy in training", "time": "later rows", "group": "held-out groups"}
        return f"{'distance-weighted ' if model == 'knn' else ''}{name} on {tested_on[leak]}"
    return name + {"selection": " with selected columns", "target-encoding": " with coded categories"}.get(leak, "")


def scores_of(tested: TestedShortcut) -> tuple[str, str]:
    """Honest, and leaky."""
    difference, metric = tested.difference, tested.scoring.metric
    return wording.score_text(difference.first, metric), wording.score_text(difference.second, metric)


def _headline(result: Audit, model: str, target: str) -> str:
    sentences = []
    if leak := result.deciding:
        honest, leaky = scores_of(result.tested[leak])
        shortcut = capitalised(named(leak, result.tested[leak]))
        change = f"the score of {model_name(leak, model)} from {honest} to {leaky}"
        if result.inflating:
            sentences.append(f"{shortcut} would inflate {change}.")
        elif leak in result.raising:
            sentences.append(f"{shortcut} raises {change}, which is still no better than guessing.")
        else:
            sentences.append(f"{shortcut} raises {change}, but that gap could be chance.")
    if others := result.inflating[1:]:
        sentences.append(f"{capitalised(listed(SHORTCUTS[leak] for leak in others))} would inflate a score too.")
    if result.giveaways:
        sentences.append(f"By itself, {listed(result.giveaways, 3, 'or')} gives {target} away.")
    if not sentences and result.tested:
        sentences.append(
            f"We tried {counted(len(result.tested), 'way')} in which a score can be inflated, and none shows here."
        )
    if not sentences:
        sentences.append("No way in which a score can be inflated could be tried on this table.")
    if result.repeats.beyond_chance and "duplicates" not in result.inflating:
        sentences.append(f"The table has {counted(result.repeats.count, 'repeated row')}.")
    return " ".join(sentences)


def section(dataset: Dataset, result: Audit, setup: AuditSetup) -> Section:
    """Its verdict is about the score, and not about units, so it does not count towards the answer."""
    table = result.table.sort_values("gap", ascending=False, kind="stable")
    tested = result.tested
    metric = result.scoring.metric
    ranked = [leak for leak in table.index if leak in result.tested]
    headline = _headline(result, setup.model, dataset.require_target().name)
    rows = []
    for leak, verdict in table["verdict"].items():
        cells = [ABSENT] * 5
        if entry := tested.get(str(leak)):
            difference = entry.difference
            own = entry.scoring.metric
            span = wording.interval_ends(difference, own)
            cells = [
                model_name(str(leak), setup.model),
                *scores_of(entry),
                wording.difference_text(difference, own),
                span,
            ]
        rows.append((capitalised(named(str(leak), entry)), capitalised(verdict), *cells))
    header = ("Shortcut", "Verdict", "Model", "Honest", "Leaky", "Leaky minus honest", "95% interval")
    guess = f"Every shortcut. Guessing scores {wording.score_text(result.guess, metric)}"
    lead: list[Block] = [_chart(result, ranked, headline).named("exhibit")] if ranked else []
    caveats = wording.own_notes(dataset, result.notes, but="filled")
    if any(entry.difference.verdict != "none" for entry in tested.values()):
        caveats.append(
            Note("many-tests", "With several shortcuts tested, an interval that only just misses 0 may be chance.")
        )
    if "group" in result.inflating:
        message = f"The grouping matters if the model will meet new values of {tested['group'].columns[0]}."
        caveats.append(Note("group-leak", message, "Then split by group."))
    return Section(
        headline,
        lead,
        [Grid(guess, header, rows, 3, table.reset_index(), name="shortcuts")],
        caveats,
        _method(dataset, result, setup),
        Verdict("", result.change, headline, counts=False),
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
