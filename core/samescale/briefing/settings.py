"""The settings of the Briefing page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from samescale.briefing.all_findings import all_findings
from samescale.study.setting import Schema, Setting, Toggle, TypedText
from samescale.study.study import Study

MOST_SLIDES = 40
LONGEST_TITLE = 140
LONGEST_REMARK = 400


@dataclass(frozen=True, eq=False)
class _Slides(Setting[Sequence[Mapping[str, Any]] | None]):
    """Each has the fields of a `Slide`. Its own settings are validated when it is worked out."""

    def schema(self, study: Study) -> Schema:
        fields = {
            "finding": {"enum": list(all_findings())},
            "settings": {"type": ["object", "null"]},
            "files": {"type": "object", "additionalProperties": {"type": "string"}},
            "title": {"type": "string", "maxLength": LONGEST_TITLE},
            "remark": {"type": "string", "maxLength": LONGEST_REMARK},
            "numbers": {"type": "string"},
        }
        slide = {"type": "object", "properties": fields, "required": ["finding"], "additionalProperties": False}
        return {"type": "array", "items": slide, "maxItems": MOST_SLIDES}


TITLE = TypedText("briefing.title", longest=100)
REMARK = TypedText("briefing.remark", longest=LONGEST_REMARK)
WITH_METHOD = Toggle("briefing.method", True, about="any table")
# Until the analyst chooses the slides, the deck is the job's.
SLIDES = _Slides("briefing.slides", None)
