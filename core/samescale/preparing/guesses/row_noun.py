"""Guess what a table's rows are, as a plural: customers, countries, days."""

from collections.abc import Mapping

import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from samescale.preparing.rows.time_order import period_noun, period_numbers, with_finer_parts
from samescale.reading.columns.roles import names_identifier
from samescale.reading.table import Role
from samescale.words import name_words

ROWS = "rows"
_THINGS = (
    "customer client user member employee student patient respondent participant subject player team school store shop "
    "branch supplier product item order invoice transaction booking ticket loan claim policy account house property "
    "listing car vehicle flight trip country state county city district region company firm "
    "passenger guest sample site wine penguin planet"
)
# These more often describe a row than stand for it.
_PLACES_AND_KINDS = {"country", "state", "county", "city", "district", "region", "product", "item", "order", "sample"}
# Words in headings that belong to one kind of thing. Two of them settle it.
_TELLING_WORDS = {
    "houses": "bedroom bedrooms bathrooms baths bath garage basement bsmt lot roof stories sqft",
    "cars": "mpg cylinders horsepower displacement mileage transmission",
    "employees": "salary job jobcat attrition department hired overtime",
    "customers": "churn tenure contract customer subscription",
    "patients": "bmi glucose cholesterol diagnosis blood",
}
# The only words that are ever inflected. English has too many exceptions for a rule, so any other stays as typed.
_OTHER_NOUNS = "row hour day week month quarter year time date plot visit shift sale call case household home movie"
_PLURALS = {one: f"{one}s" for one in (*_THINGS.split(), *_OTHER_NOUNS.split())}
_PLURALS |= {one: f"{one[:-1]}ies" for one in ("policy", "property", "country", "county", "city", "company")}
_PLURALS |= {one: f"{one}es" for one in ("branch", "class", "campus")}
_PLURALS |= {"person": "people", "child": "children", "staff": "staff"}
_SINGULARS = {many: one for one, many in _PLURALS.items()}
_SECONDS = {"hours": (3_600, 3_600), "days": (86_400, 86_400), "weeks": (604_800, 604_800)}
_SECONDS |= {"months": (2_419_200, 2_678_400), "quarters": (7_689_600, 7_948_800), "years": (31_536_000, 31_622_400)}
_GLANCE = 5_000


def likely_row_noun(frame: pd.DataFrame, roles: Mapping[str, Role], title: str = "") -> str:
    """From a column that names the rows or dates them evenly; or else from the file's name, or its headings."""
    if keyed := _from_a_key(frame, roles):
        return keyed
    if dates := [name for name, role in roles.items() if role == "date" and frame[name].dtype.kind in "Miuf"]:
        time = with_finer_parts(frame, dates[0], [name for name, role in roles.items() if role == "category"])
        periods = period_numbers(frame, time)
        if periods.max() + 1 == len(frame) and (noun := period_noun(frame, time)) not in ("times", "dates"):
            return noun
    repeating = any(units_of_study(name) and 2 * frame[name].nunique() <= len(frame) for name in roles)
    in_title = (_SINGULARS.get(word, word) for word in name_words(title))
    named = [word for word in in_title if word in _THINGS.split() and word not in _PLACES_AND_KINDS]
    words = {word for name in roles for word in name_words(name)}
    telling = [noun for noun, own in _TELLING_WORDS.items() if len(words.intersection(own.split())) >= 2]
    return ROWS if repeating else next(iter([*map(plural, named), *telling]), ROWS)


def _from_a_key(frame: pd.DataFrame, roles: Mapping[str, Role]) -> str | None:
    keys = [name for name, role in roles.items() if role in ("identifier", "date")]
    keys = [name for name in keys if frame[name].iloc[:_GLANCE].is_unique]
    for name in keys:
        words = name_words(name)
        counts_rows = words == ["order"] and is_numeric_dtype(frame[name])
        named = roles[name] == "identifier" and words and words[0] in _THINGS.split() and not counts_rows
        if named and frame[name].is_unique:
            return plural(words[0])
    for name in (name for name in keys if is_datetime64_any_dtype(frame[name]) and frame[name].is_unique):
        steps = frame[name].sort_values().iloc[:_GLANCE].diff().dt.total_seconds()
        for noun, (shortest, longest) in _SECONDS.items():
            if steps.between(shortest, longest).mean() > 0.7:
                return noun
    return None


def things_named_by(name: str) -> str | None:
    """'stores' for a column called Store or store_id, and None for Store type."""
    words = name_words(name)
    bare = len(words) == 1 or (len(words) == 2 and (words[1] == "name" or names_identifier(name)))
    return plural(words[0]) if bare and words[0] in _THINGS.split() else None


def units_of_study(name: str) -> bool:
    """Whether the column names things that are measured again and again, such as stores or patients."""
    return things_named_by(name) is not None and name_words(name)[0] not in _PLACES_AND_KINDS


def plural(noun: str) -> str:
    """A word that we do not know stays as it is."""
    start, space, last = noun.rpartition(" ")
    return start + space + _PLURALS.get(last, last)


def singular(noun: str) -> str:
    """One of a kind that we do not know is called a row."""
    start, space, last = noun.rpartition(" ")
    return start + space + _SINGULARS[last] if last in _SINGULARS else _SINGULARS[ROWS]
