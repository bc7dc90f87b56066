"""Match the words in a batch to the levels of a flag or a category. Padding is never part of a level."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from samescale.preparing.columns import as_text, spellings
from samescale.reading.columns.missing import IN_TEXT
from samescale.reading.columns.numbers import plain_numbers
from samescale.reading.table import ColumnRule
from samescale.words import FLAG_WORDS

# Besides the space: tab, line feed, carriage return and no-break space.
PADDING = (9, 10, 13, 160)


def words(values: pd.Series) -> pd.Series:
    """Each value as text without padding. A blank is missing."""
    places, distinct = pd.factorize(values)
    texts = np.array([*(as_text(value).strip() or None for value in distinct), None], dtype=object)
    return pd.Series(texts[places], values.index, dtype="str")


def are_numbers(levels: Iterable[str]) -> bool:
    """Whether each reads as a number and is written back the same, which 01 and 1.10 are not."""
    known = pd.Series(list(spellings(levels).values()), dtype="str")
    return words(pd.Series(plain_numbers(known))).equals(known)


def flag_spellings(levels: Sequence[str]) -> tuple[list[str], list[str]]:
    """In lower case, what counts as 0 and as 1."""
    own = tuple(level.strip().lower() for level in levels)
    pairs = FLAG_WORDS if own in FLAG_WORDS else [own]
    off, on = ([*dict.fromkeys(map(str.lower, spellings(side)))] for side in zip(*pairs, strict=True))
    return [word for word in off if word != own[1]], [word for word in on if word != own[0]]


def with_database_spellings(by_word: Mapping[str, float]) -> dict[str, float]:
    """A database may load T and F or Yes and No as booleans, and writes a day without its time."""
    others: dict[str, float] = {}
    for word, value in by_word.items():
        day = word.removesuffix(" 00:00:00")
        month = [day.removesuffix("-01")] if day != word else []
        boolean = [
            own
            for own, side in zip(("false", "true"), zip(*FLAG_WORDS, strict=True), strict=True)
            if word.lower() in side
        ]
        others |= dict.fromkeys([day, *month, *boolean], value)
    return {**by_word, **{word: value for word, value in others.items() if word not in by_word}}


def rule_for_levels(rule: ColumnRule, levels: Iterable[str]) -> ColumnRule:
    """How to read a column so that these levels are found in it. Only numbers and times can be written two ways."""
    known = list(spellings(levels).values())
    if are_numbers(known):
        return rule if rule.gives == "number" else ColumnRule("number")
    if all(re.match(r"\d{4}-\d\d-\d\d \d\d:", level) for level in known):
        return rule if rule.kind == "date" else ColumnRule("date")
    return ColumnRule("text", kept_words=tuple(sorted(IN_TEXT.intersection([*known, *rule.kept_words]))))


def are_lost_as_numbers(levels: Collection[str]) -> bool:
    """Whether some, such as 01 or 1.10, would no longer be found in a column that was loaded as numbers."""
    written = pd.Series(list(levels), dtype="str")
    as_numbers = words(pd.Series(plain_numbers(written)))
    changed = as_numbers.notna() & (as_numbers != written) & (as_numbers + ".0" != written)
    return bool(changed.any())
