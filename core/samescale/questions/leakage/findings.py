"""What the answer and a briefing say of leaks."""

from collections.abc import Mapping

from samescale.display import palette, wording
from samescale.display.brief import Brief, brief
from samescale.display.section import Change, Chart
from samescale.notes import listed
from samescale.questions.leakage.audit import Audit
from samescale.questions.leakage.audit_section import scores_of
from samescale.questions.leakage.settings import SUBJECT
from samescale.questions.leakage.view import AuditView, LeakageView
from samescale.study.finding import Decision, Finding, has_target
from samescale.study.study import Study

_ANSWERS: Mapping[Change, str] = {"yes": "It can be inflated", "no": "No inflation found", "unclear": "Unclear"}
# For the shortcuts that come from how this table was made. The others earn no advice, and no slide unasked.
_INSTEAD = {
    "duplicates": "remove repeated {rows} first",
    "time": "train on earlier dates and test on later ones",
    "group": "keep each {column} on one side",
}
_WITHOUT_A_TARGET = "Choose a target to see whether a model's score could be inflated."


def _audit(study: Study) -> Brief:
    view = AuditView(study)
    result = view.result()
    section = view.section(result)
    target = view.dataset.require_target().name
    leak = result.deciding or max(result.tested, key=result.above_guessing, default=None)
    exhibits = [_scores(result, leak, target)] if leak else []
    if leak is None or not result.inflating:
        return brief(section, exhibits=exhibits, says_nothing=True, pictured=result.deciding is not None)
    tested = result.tested[leak]
    instead = _INSTEAD.get(leak, "").format(rows=view.dataset.noun, column=listed(tested.columns, 2))
    honest, leaky = scores_of(tested)
    support = "This is a trap to avoid in testing a model."
    if instead and view.dataset.plan.split.kind == "random":
        support += f" Any other score given here for {target} comes from such a test, so it may be too high."
    return brief(
        section,
        title=f"A careless test would score a model {leaky}, when it deserves {honest}",
        exhibits=exhibits,
        support=[support],
        advice={"avoid-leaks": f"When testing a model of {target}, {instead}."} if instead else {},
        says_nothing=not instead,
    )


def _scores(result: Audit, leak: str, target: str) -> Chart:
    tested = result.tested[leak]
    scores = {
        "Honest test": (tested.difference.first, palette.RAW),
        "Careless test": (tested.difference.second, palette.LEAKY if leak in result.inflating else palette.GUESS),
    }
    return wording.score_bars("The same model, tested in two ways", tested.scoring.metric, target, scores)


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
