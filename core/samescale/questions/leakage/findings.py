"""What the answer and a briefing say of leaks."""

from collections.abc import Mapping

from samescale.display import palette, wording
from samescale.display.brief import Brief, brief
from samescale.display.numbers import capitalised
from samescale.display.section import Change, Chart, Grid
from samescale.notes import listed
from samescale.questions.leakage.audit import Tested
from samescale.questions.leakage.audit_section import giveaway_sentence, model_name, scores_of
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
    tested = result.deciding or max(result.tested, key=lambda own: own.above_guessing, default=None)
    exhibits = [_scores(tested, target)] if tested else []
    # A giveaway that the first guess has already left out is a caution, and earns no slide unasked.
    left_out = {name for note in study.left_out() for name in note.left_out}
    usable = [name for name in result.giveaways if name in study.possible_features() and name not in left_out]
    title = giveaway_sentence(result, target) if usable else ""
    if result.padding:
        title = "The table looks padded with made-up rows, so no score is honest"
    if title and (result.padding or not result.inflating):  # an honest score beside a careless one is not the finding
        found = [(note.message,) for note in result.notes if note.code in ("padded", "giveaway")]
        return brief(section, title=title, exhibits=[Grid("What the audit found", ("Finding",), found)], pictured=False)
    if tested is None or not tested.inflates:
        return brief(section, exhibits=exhibits, says_nothing=True, pictured=result.deciding is not None)
    instead = _INSTEAD.get(tested.leak, "").format(rows=view.dataset.noun, column=listed(tested.result.columns, 2))
    honest, leaky = scores_of(tested)
    support = "This is a trap to avoid in testing a model."
    if instead and view.dataset.plan.split.kind == "random":
        support += f" Any other score given here for {target} comes from such a test, so it may be too high."
    return brief(
        section,
        title=title
        or f"A careless test would score {model_name(tested.setup, tested.leak)} {leaky}, when it deserves {honest}",
        exhibits=exhibits,
        support=[support],
        advice={"avoid-leaks": f"When testing a model of {target}, {instead}."} if instead else {},
        says_nothing=not (instead or title),
        used={"Leaks": "The same model is scored twice on the same rows: honestly, and with one shortcut."},
    )


def _scores(tested: Tested, target: str) -> Chart:
    difference = tested.result.difference
    scores = {
        "Honest test": (difference.first, palette.RAW),
        "Careless test": (difference.second, palette.LEAKY if tested.inflates else palette.GUESS),
    }
    title = f"{capitalised(model_name(tested.setup, tested.leak))}, tested in two ways"
    return wording.score_bars(title, tested.result.scoring.metric, target, scores)


_DECISION = Decision("leakage", "Trust in the score", _WITHOUT_A_TARGET, answers=_ANSWERS)
FINDINGS = (
    Finding("audit", "Shortcuts that flatter a model", _audit, applies=has_target, decision=_DECISION),
    Finding(
        "leaked-values",
        "What a leak does to the values",
        lambda study: brief(LeakageView(study, "hours").values()),
        personal=True,
    ),
    Finding("leak", "What a leak does to the score", lambda study: brief(LeakageView(study, "noise").scores())),
)
