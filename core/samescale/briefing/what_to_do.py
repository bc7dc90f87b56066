"""The recommendation, in a few lines. It names the scaling that the downloads have."""

from collections.abc import Sequence

from samescale.briefing.answer import Answer
from samescale.display.brief import EXCEPTION, Brief
from samescale.display.display_names import renamed
from samescale.notes import InputError, listed
from samescale.preparing.fits.advice import advise_all
from samescale.questions.scalers.settings import LOG_FIRST
from samescale.scaling.methods import METHODS
from samescale.scaling.treatment import PER_COLUMN, Treatment
from samescale.study.study import Study

_MOST_LINES = 4


def recommendation(study: Study, answer: Answer | None, briefs: Sequence[Brief]) -> list[str]:
    """A brief's advice under a code that starts with "scale" is an occasion for scaling. Any other is a sentence.

    The advice under `EXCEPTION` is a clause, which qualifies the advice not to scale and is otherwise not needed.
    """
    advice = {code: text for brief in reversed(briefs) for code, text in brief.advice.items()}
    advice = dict(reversed(advice.items()))
    exception = f", {advice.pop(EXCEPTION)}" if EXCEPTION in advice else ""
    occasions = [advice.pop(code) for code in list(advice) if code.partition("-")[0] == "scale"]
    lines = []
    if answer and answer.change in ("barely", "no"):
        lines.append(_as_they_are(study, exception))
    elif occasions:
        lines += [f"Put the columns on one scale {', and '.join(occasions)}. {_scaling_in_use(study)}"]
        lines += filter(None, [long_tails(study)])
    elif answer and answer.change == "unclear" and briefs:
        lines.append("Do not lean on this result either way: scaling does no harm, but is not shown to matter.")
    return [*lines, *advice.values()][:_MOST_LINES]


def _as_they_are(study: Study, exception: str) -> str:
    if len(study.plan().features) == 1 and not exception:
        return "It can be used as it is. Check again if you add another column."
    return f"These columns can be used as they are{exception}. Check again if you add one, or change a unit."


def _scaling_in_use(study: Study) -> str:
    scaler = study.scaler()
    if scaler == PER_COLUMN:
        return "Use the scaling that was chosen for each column."
    first = "Take a log, and then use" if study[LOG_FIRST] else "Use"
    method = METHODS[scaler]
    meaning = f", which {method.in_plain_words}" if method.in_plain_words else ""
    return f"{first} {method.label} scaling{meaning}."


def long_tails(study: Study) -> str:
    """Empty unless some column would be better logged, and is not."""
    if study.scaler() == PER_COLUMN or study[LOG_FIRST]:
        return ""
    try:
        advised = study.run(advise_all, study.dataset_before_groups())
    except InputError:  # the cards say what the table needs
        return ""
    names = [name for name, advice in advised.items() if not Treatment(advice.treatment).linear]
    if not names:
        return ""
    line = f"A few very large values in {listed(names, 3)} would still count most. A logarithm would pull them in."
    return renamed(line, study.display_names())
