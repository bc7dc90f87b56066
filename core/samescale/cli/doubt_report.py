"""Doubts about how a file was read, with the flags that settle them."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from samescale.notes import InputError, Note
from samescale.questions.data.doubts import Doubt
from samescale.reading.columns.parsing import MARK_NAMES


def _flags(overrides: Mapping[str, Any]) -> str:
    words = []
    for name, value in overrides.items():
        if name == "missing_values":
            words += [f"--missing={code:g}" for code in sorted({code for codes in value.values() for code in codes})]
        elif value is True:
            words.append(f"--{name}")
        else:
            text = ",".join(map(str, value)) if isinstance(value, list) else MARK_NAMES.get(value, str(value))
            words.append(f"--{name.replace('_', '-')} {shlex.quote(text)}")
    return " ".join(words)


def with_flags(doubt: Doubt) -> Note:
    """Its note, with the other readings as its remedy."""
    readings = [f"{own.label}: {_flags(own.overrides)}." for own in doubt.remedies if own.overrides]
    return replace(doubt.note, remedy=" ".join(readings) or doubt.note.remedy)


def require_settled(doubts: Sequence[Doubt]) -> None:
    if doubts:
        message = " ".join(str(with_flags(doubt)) for doubt in doubts)
        raise InputError.of("open-doubt", message, "If it is right as it is: --as-read.")
