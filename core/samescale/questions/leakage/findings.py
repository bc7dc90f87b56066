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
# For a reader who has never tested a model: what the careless test does, and what to do instead.
_PLAINLY = {
    "scaler": ("scales by all the {rows}, the test ones too", "scale by the training {rows} alone"),
    "scaler-refit": ("scales the test {rows} by themselves", "scale by the training {rows} alone"),
    "fill": ("fills gaps from all the {rows}, the test ones too", "fill gaps from the training {rows} alone"),
    "selection": ("chooses columns by looking at the test {rows} too", "choose columns on the training {rows} alone"),
    "target-encoding": (
        "uses averages by {column} that include the test {rows}",
        "take averages from training {rows} alone",
    ),
    "duplicates": ("lets the model learn from copies of the test {rows}", "remove repeated {rows} first"),
    "time": ("mixes the dates, so the model learns from the future", "train on earlier dates and test on later ones"),
    "group": ("lets the model learn from the same {column} as it is tested on", "keep each {column} on one side"),
}


# These come from how this table was made. The others can be done to any table, so they earn no slide unasked.
_PARTICULAR = ("duplicates", "time", "group")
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
        if result.giveaways:
            evidence = f"By itself, {listed(result.giveaways, 3, 'or')} gives {target} away."
        elif any(own.difference.verdict == "higher" for own in result.tested.values()):
            change, evidence = "unclear", f"A careless test can raise the score, but no model here predicts {target}."
        return brief(
            section,
            headline=evidence,
            exhibits=[_scores(result, by_size[0], target)] if by_size else [],
            method=method,
            verdict=Verdict("Trust in the score", "", change, evidence, counts=False),
            says_nothing=True,
        )
    worst = result.tested[inflating[0]]
    words = {"rows": view.dataset.noun, "column": listed(worst.columns, 2)}
    careless, instead = (text.format(**words) for text in _PLAINLY[inflating[0]])
    honest, leaky = wording.plain_scores(worst.difference.first, worst.difference.second)
    title = f"A careless test would score a model {leaky}, when it deserves {honest}"
    return brief(
        section,
        title=title,
        headline=f"The careless test {careless}.",
        exhibits=[_scores(result, inflating[0], target)],
        support=["This is a trap to avoid in testing a model. It is no fault in the table."],
        method=method,
        verdict=Verdict("Trust in the score", "", "yes", f"{title}: it {careless}.", counts=False),
        advice={"avoid-leaks": f"When testing a model of {target}, {instead}."},
        says_nothing=inflating[0] not in _PARTICULAR,
    )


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
