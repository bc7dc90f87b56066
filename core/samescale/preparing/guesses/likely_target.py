"""Guess the column that an analyst would most likely want to explain, from its name, place and kind."""

import math
import re
from collections.abc import Mapping
from itertools import islice

import pandas as pd

from samescale.preparing.defaults import guess_target
from samescale.preparing.plan import FEATURE_ROLES
from samescale.reading.table import Role
from samescale.words import name_words

# A name that says "outcome" is enough. One that often is an outcome needs its place, or a plain name, to agree.
_WEIGHTS = {
    5: "target label outcome class churn churned cancelled canceled survived attrition default defaulted fraud "
    "converted diagnosis exited readmitted approved admitted admit purchased subscribed bankrupt deceased stroke",
    3: "profit sales revenue price salary wage charges rent quality rating yield demand strength mpg medv gpa "
    "species progression satisfaction conversions tip precio preis prix umsatz ventas cost",
    2: "score count cnt grade result response expectancy val rentals output consumption performance disease",
    1.5: "value spend amount total income fare premium expenses turnover",
}
_WEIGHT = {word: weight for weight, words in _WEIGHTS.items() for word in words.split()}
_STILL_PLAIN = {"sale", "selling", "sold", "house", "home", "median", "total", "net", "final", "overall", "exam"}
_STILL_PLAIN |= {"daily", "weekly", "monthly", "annual", "yearly", "global", "life", "happiness", "ladder", "is"}
_STILL_PLAIN |= {"rented", "rental", "crop", "compressive", "claim", "has"}
_AN_INPUT = {"unit", "per", "list", "previous", "prior", "last", "past", "starting", "credit", "spending", "competitor"}
_AN_INPUT |= {"ticket", "passenger", "travel", "vehicle", "asset", "sub", "history"}
_DESCRIBES_A_ROW = {"sex", "gender", "male", "female", "region", "origin", "country", "city", "state", "group", "type"}
_DESCRIBES_A_ROW |= {"category", "holiday", "weekend", "day", "month", "year", "season", "store", "segment", "name"}
_OF_A_UNIT = {"usd", "eur", "gbp", "inr", "pounds", "dollars", "euros", "thousands", "millions", "k", "m", "kg", "in"}
_LIKELY = 4
_MOST_CLASSES = 12


def likely_target(frame: pd.DataFrame, roles: Mapping[str, Role]) -> str | None:
    """None where no column stands out, or where the one that does is all there is to measure."""
    usable = [name for name, role in roles.items() if role in FEATURE_ROLES]
    quantities = [name for name in usable if roles[name] == "quantity"]
    scores = {name: _score(name, usable, quantities) for name in usable if len(usable) > 1 and quantities != [name]}
    likely = [name for name in scores if scores[name] >= _LIKELY and _can_be_explained(frame[name], roles[name])]
    if likely:
        best = [name for name in likely if scores[name] == max(scores[other] for other in likely)]
        if len(best) == 1 or best[-1] == usable[-1] or scores[best[-1]] > _LIKELY:
            return best[-1]
    return guess_target(roles) or _closing_class(frame, roles, usable, quantities)


def likeliest_targets(frame: pd.DataFrame, roles: Mapping[str, Role], count: int = 3) -> list[str]:
    """To offer where none stands out: by their names and kinds, and then from the last column backwards."""
    usable = [name for name, role in roles.items() if role in FEATURE_ROLES]
    quantities = [name for name in usable if roles[name] == "quantity"]

    def promise(name: str) -> tuple[float, bool, bool]:
        describes = bool(_DESCRIBES_A_ROW.intersection(name_words(name)))
        return _score(name, usable, quantities), not describes, roles[name] != "category"

    ranked = sorted(usable, key=promise)[::-1]
    fitting = (name for name in ranked if quantities != [name] and _can_be_explained(frame[name], roles[name]))
    return list(islice(fitting, count))


def _score(name: str, usable: list[str], quantities: list[str]) -> float:
    name_now, later = re.subn(r"(?i)(next|following)[ _]?(year|quarter|month|week|day)|future", "", name)
    words = name_words(re.sub(r"[(\[].*[)\]]", "", name_now))
    if words == ["y"] and name == usable[-1] and "x" not in map(str.casefold, usable):
        return math.inf
    while len(words) > 1 and words[-1] in _OF_A_UNIT:
        words.pop()
    if not words or _AN_INPUT.intersection(words):
        return 0
    key = words[-1] if words[-1] in _WEIGHT or words[-1] not in {"status", "flag"} else words[0]
    if _WEIGHT.get(words[0]) == max(_WEIGHTS) and name == usable[-1]:
        key = words[0]
    may_be_a_class = _WEIGHT.get(key) == max(_WEIGHTS) or name == usable[-1] or key in ("species", "satisfaction")
    if key not in _WEIGHT or not (name in quantities or may_be_a_class):
        return 0
    plain = set(words) - {key} <= _STILL_PLAIN
    last = name == usable[-1]
    first = name in quantities[:1]
    place = 2 if last and (plain or key != "score") else 1.5 if name in quantities[-1:] else 1 if first else 0
    place = 3 if later else place
    if key == "class" and not last:  # it may be a class of travel, or at a school
        return _LIKELY if name == usable[0] else 0
    return _WEIGHT[key] + place + (1 if plain or _STILL_PLAIN.intersection(words[:1]) else 0)


def _can_be_explained(values: pd.Series, role: Role) -> bool:
    return 2 * values.count() > len(values) and (role != "category" or values.nunique() <= _MOST_CLASSES)


def _closing_class(
    frame: pd.DataFrame, roles: Mapping[str, Role], usable: list[str], quantities: list[str]
) -> str | None:
    """Tables made for prediction end in a class: a flag, or the only category after a run of measurements."""
    last = list(roles)[-1]
    if (
        last not in usable
        or last in quantities
        or len(quantities) < 4
        or _DESCRIBES_A_ROW.intersection(name_words(last))
    ):
        return None
    follows_others = roles[usable[-2]] == "flag" and roles[usable[-3]] == "flag"
    fits = not follows_others if roles[last] == "flag" else len(usable) == len(quantities) + 1
    return last if fits and _can_be_explained(frame[last], roles[last]) else None
