"""What the analyst has looked at and accepted. The page also sets the shared ones, in `samescale.study.settings`."""

from collections.abc import Sequence

from samescale.study.setting import Structured, Toggle

GUESSES_ACCEPTED = Toggle("data.accepted")
SETTLED_DOUBTS = Structured[Sequence[str]]("data.settled", (), {"type": "array", "items": {"type": "string"}})
