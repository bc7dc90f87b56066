"""What a briefing says of leaks."""

from dataclasses import replace

from samescale.display import wording
from samescale.display.brief import Brief, brief
from samescale.display.section import Section
from samescale.notes import listed
from samescale.questions.leakage.audit import Audit
from samescale.questions.leakage.audit_section import named


def audit(section: Section, result: Audit) -> Brief:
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
    return brief(section, support=[support], advice=[advice], caveats=caveats)
