"""What the library has to tell the user, and the few helpers that word it."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Literal, Self

Severity = Literal["info", "warning", "error"]
_LONGEST_QUOTE = 120


@dataclass(frozen=True)
class Note:
    """One fact about the data. `code` is stable; the wording may improve."""

    code: str
    message: str
    remedy: str = ""
    severity: Severity = "info"
    column: str | None = None
    rows: tuple[int, ...] = ()
    left_out: tuple[str, ...] = ()  # the columns that it explains the absence of

    def __str__(self) -> str:
        return f"{self.message} {self.remedy}".strip()


class InputError(ValueError):
    """The work cannot go on with this input. `note` names the cause and the remedy."""

    def __init__(self, note: Note) -> None:
        super().__init__(note)
        self.note = note

    @classmethod
    def of(cls, code: str, message: str, remedy: str = "", column: str | None = None) -> Self:
        return cls(Note(code, message, remedy, "error", column))


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def listed(items: Iterable[str], most: int = 6, last: str = "and") -> str:
    """Join as prose: 'a, b and c', or 'a, b and 7 more' past `most` items."""
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def quoted(*names: object) -> str:
    return listed(f"“{name}”" for name in names)


def level_name(level: str) -> str:
    """A DataFrame can have a class or level whose name is empty."""
    return level if level.strip() else "blank"


def require_choice(value: object, choices: Iterable[str], what: str) -> None:
    known = list(choices)
    if value not in known:
        raise InputError.of(
            "unknown-choice", f"{quoted(value)} is not a known {what}.", f"Use {listed(known, 20, 'or')}."
        )


def shortened(text: str, most: int = _LONGEST_QUOTE) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def new_heading(wanted: str, taken: Container[object]) -> str:
    """A heading for an added column that replaces none of the user's."""
    while wanted in taken:
        wanted = f"{wanted} (new)"
    return wanted
