"""Settings format 1 has a weighted index under Segments. Its choices become the same ranking here."""

from collections.abc import Mapping
from typing import Any

from samescale.scaling.treatment import PER_COLUMN
from samescale.study.study import Study

_WEIGHTS = "segments.index.size"
_DIRECTIONS = "segments.index.way"
_FINDINGS = "briefing.findings"


def holds_an_index(stored: Mapping[str, Any]) -> bool:
    return _WEIGHTS in stored or _DIRECTIONS in stored


def with_index_as_ranking(study: Study, stored: Mapping[str, Any]) -> Mapping[str, Any]:
    """The index took higher as better unless told otherwise, and took the segments' scaler and log."""
    findings = stored.get(_FINDINGS)
    findings = findings if isinstance(findings, list) and "index" in findings else []
    if not holds_an_index(stored) and not findings:
        return stored
    given = stored.get(_DIRECTIONS, {})
    scaler = study.scaler("segments")
    ranking: dict[str, Any] = {
        "rankings.scaler": scaler,
        "rankings.directions": dict.fromkeys(study.numeric_features(), "up") | given
        if isinstance(given, dict)
        else given,
    }
    if _WEIGHTS in stored:
        ranking["rankings.weights"] = stored[_WEIGHTS]
    if (log := stored.get("segments.log")) and scaler != PER_COLUMN:
        ranking["rankings.logs"] = {name: log for name in study.plan().features if study.roles()[name] == "quantity"}
    upgraded = {name: value for name, value in {**ranking, **stored}.items() if name not in (_WEIGHTS, _DIRECTIONS)}
    if findings:
        upgraded[_FINDINGS] = ["ranking" if name == "index" else name for name in findings]
    return upgraded
