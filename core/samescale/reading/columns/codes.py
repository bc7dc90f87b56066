"""Among a file's whole numbers, find those that measure nothing: codes, ranks, row numbers and parts of a date.

A few patterns of values show that by themselves. For the rest, the name and the values must agree.
"""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.cached import cached_property
from samescale.reading.table import Role
from samescale.units import unit_in_heading
from samescale.words import name_words

_MOST_LEVELS = 60
_MOST_GROUPINGS = 4
_FEWEST_PLACES = 8
_NUMBERED = {"no", "nr", "num", "number", "nummer", "numero", "número", "numéro", "key", "ref"}
_CODE = {"code", "codigo", "código", "codice", "kod", "kode", "schlüssel", "id", "fips", "geoid", "plz", "cep", "zip"}
_CODE |= {"postal", "pincode", "naics", "isco", "insee", "ibge", "barcode", "upc", "gtin", "iban", "telephone"}
# By themselves, COD and Cd are things that laboratories measure.
_STARTS_A_CODE = {*_CODE, "cod", "cód", "cd"}
_JOINED_CODE = re.compile(r"\w{3,}(nummer|schlüssel|[^aeiou]nr)|(state|county|place)fp")
_RUN_TOGETHER = re.compile(r"(\w{3,}?)(number|(?<!plati)num|code|zip|(?<=[^aeioulcp])id|(?<![rcs])key)")
_RANK = {"rank", "ranking", "rk", "pos", "rang", "puesto", "platz"}
_NAMES_A_THING = {"store", "shop", "branch", "outlet", "site", "station", "plant", "warehouse", "depot", "office"}
_NAMES_A_THING |= {"subject", "patient", "participant", "respondent", "person", "student", "pupil", "animal", "chick"}
_NAMES_A_THING |= {"customer", "client", "user", "member", "employee", "agent", "driver", "vendor", "supplier", "firm"}
_NAMES_A_THING |= {"account", "acct", "invoice", "order", "ticket", "policy", "contract", "card", "receipt", "case"}
_NAMES_A_THING |= {"product", "item", "part", "article", "model", "machine", "device", "sensor", "serial", "phone"}
_NAMES_A_THING |= {"batch", "lot", "plot", "block", "school", "hospital", "clinic", "team", "dept", "department"}
_NAMES_A_THING |= {"country", "state", "province", "county", "district", "ward", "tract", "zone", "city", "household"}
_NAMES_A_THING |= {"municipality", "route", "flight", "room", "company", "channel", "jersey", "bib", "roll", "row"}
_NAMES_A_THING |= {"konto", "cuenta", "compte"}
_NAMES_A_KIND = {"sex", "gender", "race", "ethnicity", "marital", "marriage", "religion", "occupation", "industry"}
_NAMES_A_KIND |= {"status", "kind", "colour", "color", "weather", "weathersit", "treatment", "variety", "brand"}
_COUNTING = {"of", "per", "count", "total", "sum", "n", "avg", "mean", "since", "by", "to", "in", "share"}
_ALONG_A_SCALE = {"age", "day", "week", "month", "year", "hour", "minute", "time", "period", "t", "x", "n", "k"}
_ALONG_A_SCALE |= {"dose", "size", "depth", "distance", "level", "tenure", "experience", "step", "epoch", "quantity"}
# "Order hour" is a time of day, where "Study hour" is a length of time.
_OF = (
    r"((order|sale|purchase|invoice|transaction|ship|delivery|start|end|pickup|dropoff|arrival|departure|dep|arr|birth"
    r"|date|event|signup|created|booking|visit|report|calendar|fiscal|local|arrival date) )?"
)
_CALENDAR = {
    rf"{_OF}(month|mnth|mon|mo|mm|mes|mois|monat)( of (the )?year| number| num| no)?": (1, 12),
    rf"{_OF}(weekday|dow|wday|dayofweek|day of (the )?week|week day)": (0, 7),
    rf"{_OF}(day of (the )?month|dom|mday|dd)": (1, 31),
    rf"{_OF}(day of (the )?year|doy|yday|dayofyear)": (1, 366),
    rf"{_OF}(quarter|qtr|season)": (0, 4),
    rf"{_OF}(week of (the )?year|weekofyear|week (number|num|no))|iso week|woche|kw": (0, 53),
    rf"{_OF}(hour|hr|hh|hora)( of (the )?day)?": (0, 24),
}
_DATES_AS_YEARS = (["decimal", "date"], ["decimal", "year"])
_BESIDE_A_LARGER_PART = {"day": (1, 31), "week": (0, 53), "minute": (0, 59), "second": (0, 59)}
_YEAR = re.compile(r"((fiscal|financial|calendar|survey|report|reporting) )?(year|yr|yyyy|año|ano|année|jahr)")


def find_codes(frame: pd.DataFrame, roles: Mapping[str, Role], *, unnamed_first: bool = False) -> dict[str, Role]:
    """A better role for each such column that was taken for a quantity."""
    has_calendar = any(re.fullmatch(r"year|yr|month|mnth", " ".join(name_words(name))) for name in roles)
    groupings = frame[[name for name, role in roles.items() if role == "category"][:_MOST_GROUPINGS]]
    found: dict[str, Role] = {}
    for place, (name, role) in enumerate(roles.items()):
        if (
            role == "quantity"
            and name_words(name) in _DATES_AS_YEARS
            and frame[name].dropna().between(1500, 2300).all()
        ):
            found[name] = "date"
        if role != "quantity" or np.any(frame[name].to_numpy()[:200] % 1 > 0):
            continue
        column = _WholeNumbers(name, frame[name])
        first = set(list(roles.values())[:place]) <= {"identifier"} and place < 2
        if (place == 0 and unnamed_first and column.all_differ) or (first and column.is_a_sorted_key()):
            found[name] = "identifier"
        elif better := column.calendar_role(has_calendar) or column.code_role():
            found[name] = better
        elif column.is_packed_far_from_zero():
            found[name] = column.as_label
        elif column.numbers_the_rows() or column.is_evenly_stepped() or column.is_a_place_in_each(groupings):
            found[name] = "identifier"
    return found


def could_be_a_label(name: str, frame: pd.DataFrame, roles: Mapping[str, Role]) -> bool:
    """Whether a quantity's values are as a label's would be: of one width, and close together or fixed by a name."""
    values = frame[name].dropna()
    if not len(values) or (values % 1).any() or values.min() < 1_000:
        return False
    column = _WholeNumbers(name, values)
    if column.counts or len(f"{values.min():.0f}") != len(f"{values.max():.0f}") or values.between(1500, 2300).all():
        return False
    if (values % 10 == 0).mean() > 0.5:
        return len(values) >= 20 and values.nunique() <= 3
    labels = [other for other, role in roles.items() if role in ("category", "identifier") and other != name]
    repeating = [other for other in labels[:_MOST_GROUPINGS] if 1 < frame[other].nunique() <= len(values) / 2]
    fixed = any(values.groupby(frame[other]).nunique().max() == 1 for other in repeating)
    return values.min() >= 10_000 and (fixed or bool(values.max() < 1.25 * values.min()))


def _parted(words: list[str], values: pd.Series) -> list[str]:
    """With the last word in two, if it is two run together as in ACCTNUM or SHIPZIP, and not one such as Humid."""
    found = _RUN_TOGETHER.fullmatch(words[-1]) if words else None
    if found is None:
        return words
    first = values.iloc[:200].dropna()
    plainly = found[2] in ("number", "code", "zip") or found[1] in _NAMES_A_THING
    return [*words[:-1], *found.groups()] if plainly or first.is_unique or first.min() >= 1_000 else words


class _WholeNumbers:
    def __init__(self, name: str, values: pd.Series) -> None:
        self.name = name
        self.words = _parted(name_words(name), values)
        self.values = values
        self.counts = bool(_COUNTING.intersection(self.words)) or bool(unit_in_heading(name))

    @cached_property
    def levels(self) -> Floats:
        """Sorted. Only a column whose name is suspect pays for this."""
        return np.sort(self.values.dropna().unique())

    @property
    def all_differ(self) -> bool:
        return len(self.levels) == len(self.values)

    @property
    def repeat(self) -> bool:
        return 2 * len(self.levels) <= len(self.values)

    @property
    def as_label(self) -> Role:
        return "category" if self.repeat and len(self.levels) <= _MOST_LEVELS else "identifier"

    def numbers_the_rows(self) -> bool:
        rows = len(self.values)
        if rows < 15 or self._along_a_scale or self.counts or self.values.min() not in (0, 1):
            return False
        return bool(self.values.max() - self.values.min() == rows - 1) and self.all_differ

    def is_a_sorted_key(self) -> bool:
        """It rises from row to row, by steps that are small beside it, under a name that says nothing of an amount."""
        if len(self.values) < 15 or self.counts or self._along_a_scale or not self.values.is_monotonic_increasing:
            return False
        years = 1500 <= self.levels[0] <= self.levels[-1] <= 2100 and bool(self.values.diff().nunique() == 1)
        terse = len("".join(self.words)) <= 2 or "." in self.name
        # A sweep of temperatures from 20 to 49 is packed too, but starts where no numbering does.
        packed = self.levels[-1] - self.levels[0] < 2 * len(self.levels) and not 10 <= self.levels[0] < 100
        return self.all_differ and not years and (terse or packed)

    def is_evenly_stepped(self) -> bool:
        """Numbers of four digits or more, all of one width, that were handed out in turn."""
        if len(self.values) < 30 or self.counts or self._along_a_scale or self.values.iloc[:30].diff().nunique() != 1:
            return False
        low, high = self.levels[[0, -1]]
        alike = low >= 1_000 and len(f"{low:.0f}") == len(f"{high:.0f}") and not 1500 <= low <= high <= 2100
        return bool(alike and self.all_differ and self.values.diff().nunique() == 1 and self.levels[1] - low <= 10)

    def is_packed_far_from_zero(self) -> bool:
        """As 700100 to 700120 are. No measurement of six digits varies only in its last two."""
        low, high = self.values.min(), self.values.max()
        if len(self.values) < 15 or self.counts or self._along_a_scale or low < 100_000 or high - low >= 100:
            return False
        return bool(high - low < 2 * len(self.levels))

    def is_a_place_in_each(self, groupings: pd.DataFrame) -> bool:
        """As in several races: 1 to n for each of some groups, or for each run of rows."""
        if self.counts or self._along_a_scale or self.values.min() != 1 or self.values.isna().any():
            return False
        if not _FEWEST_PLACES <= self.values.max() == len(self.levels) < len(self.values):
            return False
        for groups in [(self.values == 1).cumsum(), *(own for _, own in groupings.items())]:
            places = self.values.groupby(groups).agg(["max", "nunique", "size"])
            if (places["max"] == places["size"]).all() and (places["nunique"] == places["size"]).all():
                return bool(places["size"].median() >= _FEWEST_PLACES)
        return False

    @property
    def _along_a_scale(self) -> bool:
        return any(word.removesuffix("s") in _ALONG_A_SCALE for word in self.words)

    def calendar_role(self, has_calendar: bool) -> Role | None:
        phrase = " ".join(self.words)
        if _YEAR.fullmatch(phrase) and 1500 <= self.levels[0] <= self.levels[-1] <= 2300:
            return "category" if self.repeat and len(self.levels) <= 12 else "date"
        if (self.words[:1] and self.words[0] in _COUNTING) or re.search(r"\d", self.name):
            return None
        bounds = next((bounds for pattern, bounds in _CALENDAR.items() if re.fullmatch(pattern, phrase)), None)
        bounds = bounds or (_BESIDE_A_LARGER_PART.get(phrase) if has_calendar else None)
        if bounds and bounds[0] <= self.levels[0] and self.levels[-1] <= bounds[1] and (self.repeat or has_calendar):
            # Rain in "mm" and the first months of a trial stay within the bounds, but do not go round the calendar.
            goes_round = self.levels[-1] >= 0.8 * bounds[1] and 2 * len(self.levels) >= min(bounds[1], 12)
            if goes_round or (has_calendar and len(self.words) == 1) or "of" in self.words:
                return "category" if len(self.levels) <= _MOST_LEVELS else "identifier"
        return None

    def code_role(self) -> Role | None:
        words = self.words
        if re.fullmatch(r"(?i)\W*(#|№|n[°º]|(s[lr]?\W*)?no|nr)\W*", self.name):
            return "identifier" if self.name != "NO" or self.all_differ else None  # NO is also a gas
        if not words or (self.counts and words[0] not in _RANK):
            return None
        if _RANK.intersection([words[0], words[-1]]):
            return "identifier" if self.levels[0] >= 0 and not {"change", "score"}.intersection(words) else None
        numbered = words[-1] in _NUMBERED or self.name.rstrip().endswith("#")
        thing = words[:-1] if words[-1] in _NUMBERED else words
        starts_as_a_code = words[0] in _STARTS_A_CODE and 1 < len(words) <= 3 and len(words[-1]) > 2
        if words[-1] in _CODE or _JOINED_CODE.fullmatch(words[-1]):
            return self.as_label
        if starts_as_a_code and (
            words[0] not in ("code", "cod", "cód", "cd") or (self.levels[0] >= 1_000 and self._alike())
        ):
            return self.as_label
        if numbered and (_NAMES_A_THING.intersection(thing[-1:]) or (self.levels[0] >= 10_000 and self._alike())):
            return self.as_label
        if len(words) == 1 and words[0] in _NAMES_A_THING and self.levels[0] >= 0:
            return self.as_label if self._number_things() else None
        if words[-1] in _NAMES_A_KIND and self.repeat and len(self.levels) <= 12:
            return "category"
        return "category" if self._is_one_or_two() else None

    def _alike(self) -> bool:
        """Codes have about the same number of digits, or few values."""
        return bool(self.levels[-1] < 30 * max(self.levels[0], 1)) or self.repeat

    def _number_things(self) -> bool:
        """As against an amount for each, as in a budget with the columns Federal, State and Local."""
        packed = self.levels[-1] - self.levels[0] < 2 * len(self.levels)
        if self.all_differ or not self.repeat:
            return self.all_differ and bool(packed)
        times = self.values.value_counts()
        evenly = times.quantile(0.25) >= times.max() / 4  # a count has a long tail of rare values, and often a zero
        return bool(self.levels[0] >= 100 or (self.levels[0] >= 1 and evenly))

    def _is_one_or_two(self) -> bool:
        plural = self.words[-1].endswith(("s", "ren")) or self.words[0] in _NUMBERED or self.words[-1] in _NUMBERED
        amount = self.words[-1] in {"qty", "quantity", "size", "bath", "bedroom", "bathroom"}
        if plural or amount or len(self.values) < 20 or self.values[:200].max() > 2:
            return False
        return np.array_equal(self.levels, [1, 2]) and 1.1 <= self.values.mean() <= 1.9
