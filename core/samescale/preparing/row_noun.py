"""Guess what a table's rows are, as a plural: customers, countries, days."""

from collections.abc import Mapping

import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from samescale.reading.roles import name_words, names_identifier
from samescale.reading.table import Role

ROWS = "rows"
_THINGS = (
    "customer client user member employee student patient respondent participant subject player team school store shop "
    "branch supplier product item order invoice transaction booking ticket loan claim policy account house property "
    "listing car vehicle flight trip country state county city district region company firm passenger guest sample site"
)
# These more often describe a row than stand for it.
_PLACES_AND_KINDS = {"country", "state", "county", "city", "district", "region", "product", "item", "order", "sample"}
_SECONDS = {"hours": (3_600, 3_600), "days": (86_400, 86_400), "weeks": (604_800, 604_800)}
_SECONDS |= {"months": (2_419_200, 2_678_400), "quarters": (7_689_600, 7_948_800), "years": (31_536_000, 31_622_400)}
_GLANCE = 5_000


def likely_row_noun(frame: pd.DataFrame, roles: Mapping[str, Role]) -> str:
    """From a column that differs in every row: one that names things, or else evenly spaced dates."""
    keys = [name for name, role in roles.items() if role in ("identifier", "date")]
    keys = [name for name in keys if frame[name].iloc[:_GLANCE].is_unique]
    for name in keys:
        words = name_words(name)
        counts_rows = words == ["order"] and is_numeric_dtype(frame[name])
        named = roles[name] == "identifier" and words and words[0] in _THINGS.split() and not counts_rows
        if named and frame[name].is_unique:
            return _plural(words[0])
    for name in (name for name in keys if is_datetime64_any_dtype(frame[name]) and frame[name].is_unique):
        steps = frame[name].sort_values().iloc[:_GLANCE].diff().dt.total_seconds()
        for noun, (shortest, longest) in _SECONDS.items():
            if steps.between(shortest, longest).mean() > 0.7:
                return noun
    return ROWS


def things_named_by(name: str) -> str | None:
    """'stores' for a column called Store or store_id, and None for Store type."""
    words = name_words(name)
    bare = len(words) == 1 or (len(words) == 2 and (words[1] == "name" or names_identifier(name)))
    return _plural(words[0]) if bare and words[0] in _THINGS.split() else None


def units_of_study(name: str) -> bool:
    """Whether the column names things that are measured again and again, such as stores or patients."""
    return things_named_by(name) is not None and name_words(name)[0] not in _PLACES_AND_KINDS


def _plural(noun: str) -> str:
    if noun.endswith("y"):
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith("ch") else f"{noun}s"
