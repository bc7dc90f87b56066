"""What a briefing says of leaks."""

from dataclasses import replace

from samescale.display import wording
from samescale.display.brief import Brief, brief
from samescale.notes import listed
from samescale.questions.leakage.audit_section import named
from samescale.questions.leakage.view import AuditView
from samescale.study.finding import Finding, has_target
from samescale.study.study import Study


def _audit(study: Study) -> Brief:
    view = AuditView(study)
    result = view.result()
    section = view.section(result)
    inflating = [leak for leak, checked in result.tested.items() if checked.difference.verdict == "higher"]
    support = (
        "A shortcut lets a model see something of the rows that it is tested on, so it can look better than it will "
        f"be in use. {wording.METRIC_MEANINGS[result.scoring.metric]}"
    )
    advice = "When testing a model, fit the scaler on the training rows alone. That is always safe."
    if inflating:
        avoided = listed((named(leak, result.tested[leak]) for leak in inflating), 4)
        advice = f"When testing a model, avoid {avoided}: the score would be inflated."
    caveats = [replace(note, severity="warning") if note.code == "group-leak" else note for note in section.caveats]
    return brief(section, support=[support], advice={"avoid-leaks": advice}, caveats=caveats)


FINDINGS = (Finding("audit", "Shortcuts that flatter a model", _audit, place=70, usual=has_target),)
