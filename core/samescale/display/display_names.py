"""Columns under the names that people would say. Stored and exported names never change."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

import pandas as pd

from samescale.display.numbers import capitalised
from samescale.units import unit_in_heading

T = TypeVar("T")

_JOINED_WORDS = re.compile(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)+|[A-Za-z][a-z]+([A-Z][a-z]+)+")
# Codes, data and the like, which are not shown as words.
_UNTOUCHED = {"name", "code", "column", "data", "picks", "kind", "change", "severity", "colour"}
# In our own sentences a word such as "weight" follows one of these, where a column's name does not.
_NOT_AFTER = "".join(f"(?<!\\b{word} )" for word in ("the", "a", "its", "their", "your", "each", "no", "any"))


def likely_names(names: Sequence[str], units: Mapping[str, str]) -> dict[str, str]:
    """Weekly_Sales and MonthlyCharges as words, and a heading without the unit that sentences give anyway."""
    guessed = {name: _likely_name(name, units.get(name, "")) for name in names}
    uses = Counter(shown.casefold() for shown in guessed.values())
    return {name: shown for name, shown in guessed.items() if shown != name and uses[shown.casefold()] == 1}


def _likely_name(name: str, unit: str) -> str:
    name = name.rstrip(" ;:,") or name
    if unit and unit == unit_in_heading(name):
        name = re.sub(r"\s*[(\[][^()\[\]]*[)\]]$", "", name)
    if not _JOINED_WORDS.fullmatch(name):
        return name
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", "_", name).split("_")
    return capitalised(" ".join(word.lower() if word.istitle() and len(word) > 1 else word for word in words))


def renamed(shown: T, names: Mapping[str, str]) -> T:
    """A sentence, a section, a brief or any part of one, with each column's name replaced where it is drawn."""
    return _Renamer(names).of(shown) if names else shown


class _Renamer:
    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names
        patterns = (
            (_NOT_AFTER if name.isalpha() and name.islower() else "") + re.escape(name)
            for name in sorted(names, key=len, reverse=True)
        )
        self._pattern = re.compile(f"(?<![\\w'])(?:{'|'.join(patterns)})(?!\\w)")

    def of(self, node: Any) -> Any:
        if isinstance(node, str):
            return self._pattern.sub(lambda found: self._names[found[0]], node)
        if isinstance(node, pd.DataFrame):
            texts = [name for name in node if node[name].dtype.kind == "O" and name != "colour"]
            return node.assign(**{str(name): node[name].map(self.of) for name in texts})
        if isinstance(node, Mapping):
            return {key: self.of(value) for key, value in node.items()}
        if isinstance(node, list | tuple):
            return type(node)(map(self.of, node))
        if is_dataclass(node) and not isinstance(node, type):
            own = (field.name for field in fields(node) if field.name not in _UNTOUCHED)
            return replace(
                node, **{name: (self._spec if name == "spec" else self.of)(getattr(node, name)) for name in own}
            )
        return node

    def _spec(self, node: Any) -> Any:
        """In a chart, only titles and the values on a scale are the user's words."""
        if isinstance(node, dict):
            return {key: (self.of if key in ("title", "domain") else self._spec)(value) for key, value in node.items()}
        return list(map(self._spec, node)) if isinstance(node, list) else node
