"""What the answer and a briefing say of leaks."""

from collections.abc import Mapping

from samescale.display import charts, palette, wording
from samescale.display.brief import Brief, Change, Verdict, brief
from samescale.display.section import Chart
from samescale.notes import listed
from samescale.questions.leakage.audit import Audit
from samescale.questions.leakage.settings import SUBJECT
from samescale.questions.leakage.view import AuditView, LeakageView
from samescale.study.finding import Decision, Finding, has_target
from samescale.study.study import Study

_ANSWERS: Mapping[Change, str] = {"yes": "It can be inflated", "no": "No inflation found", "unclear": "Unclear"}
# For a reader who has never tested a model: what the careless test does.
_PLAINLY = {
    "scaler": "scales by all the {rows}, the test ones too",
    "scaler-refit": "scales the test {rows} by themselves",
    "fill": "fills gaps from all the {rows}, the test ones too",
    "selection": "chooses columns by looking at the test {rows} too",
    "target-encoding": "uses averages by {column} that include the test {rows}",
    "duplicates": "lets the model learn from copies of the test {rows}",
    "time": "mixes the dates, so the model learns from the future",
    "group": "lets the model learn from the same {column} as it is tested on",
}
# These come from how this table was made, and each has what to do instead. The others can be done to any table,
# so they earn no advice, and no slide unasked.
_PARTICULAR = {
    "duplicates": "remove repeated {rows} first",
    "time": "train on earlier dates and test on later ones",
    "group": "keep each {column} on one side",
}
# A gap this wide is not "no inflation", even where its interval holds 0.
_WIDE_GAP = 0.05
_WITHOUT_A_TARGET = "Choose a target to see whether a model's score could be inflated."


def _audit(study: Study) -> Brief:
    """Its verdict is about the score, and not about units, so it does not count towards the answer."""
    view = AuditView(study)
    result = view.result()
    section = view.section(result)
    target = view.dataset.require_target().name
    method = [section.headline, *section.method]
    by_size = sorted(result.tested, key=lambda leak: (leak not in _PARTICULAR, -result.tested[leak].difference.size))
    inflating = [leak for leak in by_size if _shows(result, leak)]
    if not inflating:
        change: Change = "yes" if result.giveaways else "no" if by_size else "unclear"
        evidence = section.headline
        widest = max(by_size, key=lambda leak: _gap(result, leak), default=None)
        drawn = widest
        if result.giveaways:
            evidence = f"By itself, {listed(result.giveaways, 3, 'or')} gives {target} away."
        elif widest and _gap(result, widest) >= _WIDE_GAP:
            difference = result.tested[widest].difference
            honest, leaky = wording.plain_scores(difference.first, difference.second)
            change = "unclear"
            evidence = f"A careless test scores {leaky} and an honest one {honest}, but that gap could be chance."
        elif raising := [leak for leak in by_size if result.tested[leak].difference.verdict == "higher"]:
            change = "unclear"
            drawn = raising[0]
            evidence = f"One careless test raises the score for {target}, but only as far as that of guessing."
        return brief(
            section,
            headline=evidence,
            exhibits=[_scores(result, drawn, target)] if drawn else [],
            method=method,
            verdict=Verdict("Trust in the score", "", change, evidence, counts=False),
            says_nothing=True,
            pictured=not result.giveaways,
        )
    worst = result.tested[inflating[0]]
    words = {"rows": view.dataset.noun, "column": listed(worst.columns, 2)}
    careless = _PLAINLY[inflating[0]].format(**words)
    instead = _PARTICULAR.get(inflating[0], "").format(**words)
    honest, leaky = wording.plain_scores(worst.difference.first, worst.difference.second)
    title = f"A careless test would score a model {leaky}, when it deserves {honest}"
    support = "This is a trap to avoid in testing a model."
    if instead and view.dataset.plan.split.kind == "random":
        support += f" Any other score given here for {target} comes from such a test, so it may be too high."
    return brief(
        section,
        title=title,
        headline=f"The careless test {careless}.",
        exhibits=[_scores(result, inflating[0], target)],
        support=[support],
        method=method,
        verdict=Verdict("Trust in the score", "", "yes", f"{title}: it {careless}.", counts=False),
        advice={"avoid-leaks": f"When testing a model of {target}, {instead}."} if instead else {},
        says_nothing=not instead,
    )


def _gap(result: Audit, leak: str) -> float:
    """As far as it lies above guessing."""
    difference = result.tested[leak].difference
    floor = max(result.guess, 0)
    return max(difference.second, floor) - max(difference.first, floor)


def _shows(result: Audit, leak: str) -> bool:
    """A score that stays at that of guessing misleads nobody."""
    difference = result.tested[leak].difference
    return difference.verdict == "higher" and difference.second > max(result.guess, 0)


def _scores(result: Audit, leak: str, target: str) -> Chart:
    tested = result.tested[leak]
    shares = {
        "Honest test": (tested.difference.first, palette.RAW),
        "Careless test": (tested.difference.second, palette.LEAKY if _shows(result, leak) else palette.GUESS),
    }
    return charts.compared_shares(
        "The same model, tested in two ways", wording.plain_metric(tested.scoring.metric, target), shares
    )


_DECISION = Decision("leakage", "Trust in the score", "audit", _WITHOUT_A_TARGET, SUBJECT.set_to("mine"), _ANSWERS)
FINDINGS = (
    Finding("audit", "Shortcuts that flatter a model", _audit, place=70, usual=has_target, decision=_DECISION),
    Finding(
        "leaked-values",
        "What a leak does to the values",
        lambda study: brief(LeakageView(study).values()),
        place=72,
        personal=True,
    ),
    Finding("leak", "What a leak does to the score", lambda study: brief(LeakageView(study).scores()), place=74),
)
