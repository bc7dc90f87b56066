"""The leak audit, ranked."""

import pandas as pd

from samescale.display import charts, palette, wording
from samescale.display.numbers import ABSENT, capitalised
from samescale.display.section import Block, Grid, Section, Verdict
from samescale.equation.held_out import HeldOut
from samescale.notes import Note, counted, listed
from samescale.preparing.dataset import Dataset
from samescale.questions.leakage.audit import OF_THE_TABLE, VERDICTS, Audit, ModelAudit, Tested
from samescale.questions.leakage.scores_section import MODEL_LABELS, MODEL_NAMES, SHORTCUTS
from samescale.questions.leakage.shortcuts import AuditSetup

_HONESTLY_ON = {"duplicates": "new rows", "time": "later rows", "group": "new groups"}


def model_name(setup: AuditSetup, leak: str = "") -> str:
    """Most shortcuts need a variant of k-NN or ridge, whose scores are not to be taken for the plain one's."""
    if setup.trial:
        return f"the {setup.trial.model.form.named_for(classes=setup.trial.classes)} equation"
    name = MODEL_NAMES[setup.model]
    if leak in OF_THE_TABLE and setup.model == "knn":
        return f"distance-weighted {name}"
    return name + {"selection": " with selected columns", "target-encoding": " with coded categories"}.get(leak, "")


def scores_of(tested: Tested) -> tuple[str, str]:
    """Honest, and leaky."""
    difference, metric = tested.result.difference, tested.result.scoring.metric
    return wording.score_text(difference.first, metric), wording.score_text(difference.second, metric)


def _named(tested: Tested) -> str:
    return SHORTCUTS[tested.leak] + (f" ({listed(tested.result.columns, 3)})" if tested.result.columns else "")


def giveaway_sentence(result: Audit, target: str) -> str:
    names = list(result.giveaways)
    return f"{listed(names, 3)} give{'s' * (len(names) == 1)} {target} away"


def _headline(result: Audit, target: str) -> str:
    sentences = []
    if result.padding:
        sentences.append("The table looks padded with made-up rows, so no score from it is honest.")
    if result.giveaways:
        sentences.append(f"{giveaway_sentence(result, target)}.")
    without = f"Without {'it' if len(result.giveaways) == 1 else 'them'}, " if _is_without_giveaways(result) else ""
    if tested := result.deciding:
        sentences.append(capitalised(without + _shortcut_sentence(tested)))
    elif without and (trial := result.models[0].setup.trial) and isinstance(honest := trial.held_out, HeldOut):
        score = wording.score_text(honest.score, honest.scoring.metric)
        sentences.append(f"{without}{model_name(result.models[0].setup)} scores an {honest.scoring.metric} of {score}.")
    if others := dict.fromkeys(own.leak for own in result.inflating if own.leak != result.inflating[0].leak):
        sentences.append(f"{capitalised(listed(SHORTCUTS[leak] for leak in others))} would inflate a score too.")
    if not sentences and result.tested:
        ways = counted(len({own.leak for own in result.tested}), "way")
        names = listed((model_name(own.setup) for own in result.models), last="or")
        sentences.append(f"We tried {ways} in which a score can be inflated, and none shows for {names}.")
    if not sentences:
        sentences.append("No way in which a score can be inflated could be tried on this table.")
    if result.repeats.beyond_chance:
        sentences.append(f"The table has {counted(result.repeats.count, 'repeated row')}.")
    return " ".join([*sentences, *(note.message for note in result.questions[:1])])


def with_the_scaler(result: Audit, headline: str) -> str:
    """The mistake that people come to ask about goes first, unless it is what the audit found."""
    scaler = [own for own in result.tested if own.leak == "scaler"]
    if not scaler or any(own.result.difference.verdict != "none" for own in scaler) or result.giveaways:
        return headline
    return f"Fitting the scaler on all rows does not detectably change the score here. {headline}"


def _is_without_giveaways(result: Audit) -> bool:
    """Not where they are all that a model has."""
    trial = result.models[0].setup.trial
    return bool(result.giveaways) and trial is not None and not set(trial.names) & set(result.giveaways)


def _shortcut_sentence(tested: Tested) -> str:
    honest, leaky = scores_of(tested)
    metric = tested.result.scoring.metric
    honest += f" on {_HONESTLY_ON[tested.leak]}" if tested.leak in OF_THE_TABLE else ""
    change = f"the {metric} of {model_name(tested.setup, tested.leak)} from {honest} to {leaky}"
    if tested.inflates:
        return f"{_named(tested)} would inflate {change}."
    doubt = "which is still no better than guessing" if tested.raises else "but that gap could be chance"
    return f"{_named(tested)} raises {change}, {doubt}."


def section(dataset: Dataset, result: Audit) -> Section:
    """Its verdict is about the score, and not about units, so it does not count towards the answer."""
    headline = _headline(result, dataset.require_target().name)
    lead: list[Block] = [_chart(model, headline) for model in result.models if model.tested]
    caveats = wording.own_notes(dataset, result.notes, but="filled")
    if any(own.result.difference.verdict != "none" for own in result.tested):
        message = "With several shortcuts tested, an interval that only just misses 0 may be chance."
        caveats.append(Note("many-tests", message))
    if grouped := next((own for own in result.inflating if own.leak == "group"), None):
        message = f"The grouping matters if the model will meet new values of {grouped.result.columns[0]}."
        caveats.append(Note("group-leak", message, "Then split by group."))
    if not result.models[0].setup.trial:
        caveats.append(Note("no-equation", "The equation could not be tested. The Coefficients page says why."))
    verdict = Verdict("", result.change, headline, counts=False)
    return Section(headline, lead, [_grid(result)], caveats, _method(dataset, result), verdict)


def _verdict(tested: Tested) -> str:
    if tested.raises and not tested.inflates:
        return "Raises it, but not above guessing"
    return capitalised(VERDICTS[tested.result.difference.verdict])


def _grid(result: Audit) -> Grid:
    rows = []
    for model in result.models:
        for leak in model.table.sort_values("gap", ascending=False, kind="stable").index:
            outcome, name = model.outcomes[leak], capitalised(model_name(model.setup, leak))
            if isinstance(outcome, str):
                rows.append((capitalised(SHORTCUTS[leak]), f"Not applicable, because {outcome}", name, *[ABSENT] * 4))
                continue
            difference, metric = outcome.result.difference, outcome.result.scoring.metric
            gap = wording.difference_text(difference, metric), wording.interval_ends(difference, metric)
            rows.append((capitalised(_named(outcome)), _verdict(outcome), name, *scores_of(outcome), *gap))
    header = ("Shortcut", "Verdict", "Model", "Honest", "Leaky", "Leaky minus honest", "95% interval")
    guesses = (
        f"{wording.score_text(own.scoring.guess, own.scoring.metric)} beside {model_name(own.setup)}"
        for own in result.models
    )
    tables = [own.table.assign(model=model_name(own.setup), metric=own.scoring.metric) for own in result.models]
    title = f"Every shortcut. Guessing scores {listed(guesses)}"
    return Grid(title, header, rows, 3, pd.concat(tables).reset_index(), name="shortcuts")


def _method(dataset: Dataset, result: Audit) -> list[str]:
    last = result.models[-1]
    lines = [
        "The equation is the Coefficients page's, with its columns chosen again in each split. Its honest score "
        "is that page's."
    ] * (len(result.models) > 1)
    return [
        *lines,
        f"The {'other ' * len(lines)}model is {MODEL_LABELS[last.setup.model]}, predicting {dataset.plan.target}. "
        "Each shortcut is tested alone, "
        "and without any column that gives the target away.",
        *wording.scoring_method(last.scoring),
        "For that model, selection keeps half of the columns, and at most 25. Coding by the answers, or "
        "target encoding, "
        "adds the categories with the most levels, up to five. So each of these has an honest score of its own.",
        "For duplicates, dates and groups, the honest score comes from a split that respects them. The same test rows "
        "are then predicted from equally many shuffled rows, with nearer neighbours counting for more. "
        "The interval for dates is approximate.",
        wording.scaling_method(dataset, last.setup.scaling),
    ]


def _chart(model: ModelAudit, description: str) -> Block:
    metric = model.scoring.metric
    stretch = wording.points_in_one(metric)
    rows = []
    for tested in sorted(model.tested, key=lambda own: -own.result.difference.size):
        difference = tested.result.difference
        tip = f"{_verdict(tested)}: {wording.difference_with_interval(difference, tested.result.scoring)}"
        ends = (stretch * value for value in (difference.size, difference.low, difference.high))
        colour = palette.LEAKY if difference.verdict != "none" else palette.RAW
        rows.append((capitalised(SHORTCUTS[tested.leak]), *ends, colour, tip))
    frame = pd.DataFrame(rows, columns=["name", "value", "low", "high", "colour", "tip"])
    axis = f"Leaky minus honest {metric}" + (", in points" if stretch > 1 else "")
    title = f"{capitalised(model_name(model.setup))}: each shortcut, with its 95% interval. Red is a detectable effect"
    return charts.intervals(title, frame, axis, description).named("equation" if model.setup.trial else "exhibit")
