"""The settings of the Briefing page."""

from samescale.briefing.all_findings import all_findings
from samescale.study.choice import Choices
from samescale.study.setting import Toggle, TypedText
from samescale.study.settings import BRIEFING_SHOWS_ROWS
from samescale.study.study import Study


def _offered(study: Study) -> dict[str, str]:
    with_rows = study[BRIEFING_SHOWS_ROWS]
    return {name: finding.title for name, finding in all_findings().items() if with_rows or not finding.personal}


TITLE = TypedText("briefing.title", longest=100)
REMARK = TypedText("briefing.remark", longest=400)
CHOSEN_FINDINGS = Choices(
    "briefing.findings",
    lambda study: [name for name, finding in all_findings().items() if finding.usual(study)],
    lambda study: list(all_findings()),
    offered=_offered,
)
BRIEFING_STARTED = Toggle("briefing.started")
