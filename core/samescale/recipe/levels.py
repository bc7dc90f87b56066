"""Match the words in a batch to the levels of a flag or a category. Padding is never part of a level."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.notes import Note, quoted
from samescale.preparing.columns import MISSING_LEVEL, OTHER_LEVEL, as_text, spellings
from samescale.recipe.parts import StoredColumn
from samescale.words import FLAG_WORDS


def words(values: pd.Series) -> pd.Series:
    """Each value as text without padding. A blank is missing."""
    places, distinct = pd.factorize(values)
    texts = np.array([*(as_text(value).strip() or None for value in distinct), None], dtype=object)
    return pd.Series(texts[places], values.index, dtype="str")


def are_numbers(levels: Iterable[str]) -> bool:
    """Whether each reads as a number and is written back the same, which 01 and 1.10 are not."""
    known = pd.Series(list(spellings(levels).values()), dtype="str")
    return words(pd.to_numeric(known, errors="coerce")).equals(known)


def flag_spellings(column: StoredColumn) -> tuple[list[str], list[str]]:
    """In lower case, what counts as 0 and as 1."""
    own = tuple(level.strip().lower() for level in column.levels)
    pairs = FLAG_WORDS if own in FLAG_WORDS else [own]
    off, on = ([*dict.fromkeys(map(str.lower, spellings(side)))] for side in zip(*pairs, strict=True))
    return [word for word in off if word != own[1]], [word for word in on if word != own[0]]


def with_database_spellings(by_word: Mapping[str, float]) -> dict[str, float]:
    """A database that loads a CSV file may make booleans of Yes and No, and writes a day without its time."""
    others: dict[str, float] = {}
    for word, value in by_word.items():
        day = word.removesuffix(" 00:00:00")
        month = [day.removesuffix("-01")] if day != word else []
        boolean = {"yes": ["true"], "no": ["false"]}.get(word.lower(), [])
        others |= dict.fromkeys([day, *month, *boolean], value)
    return {**by_word, **{word: value for word, value in others.items() if word not in by_word}}


def level_effects(name: str, effects: Mapping[str, float], values: pd.Series) -> tuple[Floats, list[Note]]:
    """Each row's effect. Where the equation has none for its level, NaN and a warning."""
    places, distinct = pd.factorize(words(values))
    known = spellings(effects)
    other = effects.get(OTHER_LEVEL, np.nan)
    amounts = [effects[known[word]] if word in known else other for word in distinct]
    found = np.array([*amounts, effects.get(MISSING_LEVEL, np.nan)])[places]
    if unseen := np.array([*distinct, MISSING_LEVEL], dtype=object)[pd.unique(places[np.isnan(found)])].tolist():
        message = f"{quoted(name)} has levels that the equation has not seen: {quoted(*unseen)}."
        return found, [Note("unseen-level", message, "Those rows get no prediction.", "warning", name)]
    return found, []
