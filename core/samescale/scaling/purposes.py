"""Which methods make sense for which question, and why the others do not."""

from collections.abc import Callable
from typing import Literal

from samescale.notes import listed
from samescale.scaling.methods import METHODS, Method

Purpose = Literal["distances", "leakage", "equation", "one column", "models", "segments"]

_ROW_WISE = "it divides each row by its own length"
_OBJECTIONS: dict[Purpose, tuple[tuple[Callable[[Method], bool], str], ...]] = {
    "distances": ((lambda m: not m.changes_distances, "it moves every row alike, so no distance changes"),),
    "models": (),
    "segments": (
        (lambda m: not m.changes_distances, "it moves every row alike, so no distance changes"),
        (lambda m: not m.invertible, "a centre could not be converted back to original units"),
    ),
    "leakage": ((lambda m: m.row_wise, f"{_ROW_WISE}, so nothing is fitted that could leak"),),
    "equation": (
        (lambda m: m.row_wise, f"{_ROW_WISE}, so a coefficient would belong to no one column"),
        (lambda m: not m.linear, "a reshaped column has no single effect per unit"),
    ),
    "one column": ((lambda m: m.row_wise, f"{_ROW_WISE}, so it takes all the columns together"),),
}


def objection(method: Method, purpose: Purpose) -> str | None:
    return next((reason for applies, reason in _OBJECTIONS[purpose] if applies(method)), None)


def offered(purpose: Purpose) -> list[str]:
    return [name for name, method in METHODS.items() if method.changes_values and not objection(method, purpose)]


def not_offered(purpose: Purpose) -> str:
    """Sentences that name the methods left out, and why."""
    by_reason: dict[str, list[str]] = {}
    for method in METHODS.values():
        if method.changes_values and (reason := objection(method, purpose)):
            by_reason.setdefault(reason, []).append(method.label)
    return " ".join(f"Not offered here: {listed(labels)}, because {reason}." for reason, labels in by_reason.items())
