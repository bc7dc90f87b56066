"""A name in plain words for each segment, from what sets it apart."""

import re
from collections.abc import Mapping, Sequence

from samescale.display.numbers import capitalised
from samescale.display.wording import shortened
from samescale.questions.segments.traits import Trait, standing_out
from samescale.reading.table import YEAR
from samescale.scaling.summary import Summary
from samescale.words import name_words

LONGEST_NAME = 40
_MOST_TRAITS = 3
_NEAR_THE_FURTHEST = 0.6
_LARGEST_COUNT = 20
# For a column with such a name: the words for low values and for high ones. They are said in this order.
_PLAIN_WORDS = {
    r"recency|(days|weeks|months) since (last|latest).*": ("recent", "lapsed"),
    r"tenure( \w+)?": ("new", "long-standing"),
    r"age( years)?": ("younger", "older"),
    r"frequency|((number|count|n) (of )?)?(orders|purchases|visits)": ("occasional", "frequent"),
    r"monetary( value)?|(total )?(spend|spent|spending)": ("small spenders", "big spenders"),
}


def _said(trait: Trait, segment: int, units: Mapping[str, str], shown: Mapping[str, str]) -> tuple[int, str]:
    """Its place in a name, and its words."""
    high = bool(trait.distances[segment] > 0)
    name = shown.get(trait.name, trait.name)
    for place, (pattern, words) in enumerate(_PLAIN_WORDS.items()):
        if trait.level is None and re.fullmatch(pattern, " ".join(name_words(name))):
            return place, words[high]
    name = shortened(re.sub(r" \([^()]*\)", "", name), LONGEST_NAME - len("seldom "))
    if trait.level is not None:
        ends = "seldom", "often"
    elif units.get(trait.name) == YEAR:
        ends = "early", "late"
    elif _counts_things(name, trait.column.summary):
        ends = "fewer", "more"
    else:
        ends = "low", "high"
    return len(_PLAIN_WORDS), f"{ends[high]} {name}"


def _counts_things(name: str, summary: Summary) -> bool:
    """Such as Bedrooms. Larger numbers under a plural name, such as Sales, may be amounts."""
    is_plural = re.fullmatch(r"[a-z_ ]+[^sui_ ]s", name.lower()) is not None
    return is_plural and summary.whole_numbers and summary.minimum >= 0 and summary.maximum <= _LARGEST_COUNT


def _is_near_the_furthest(trait: Trait, segment: int) -> bool:
    """Those who spend a little more than most are not "big spenders" beside a segment that spends far more."""
    towards = trait.distances * (1 if trait.distances[segment] > 0 else -1)
    return bool(towards[segment] >= _NEAR_THE_FURTHEST * towards.max())


def first_names(traits: Sequence[Trait], count: int, units: Mapping[str, str], shown: Mapping[str, str]) -> list[str]:
    """From the columns that shaped the segments, under the names that they are `shown` by."""
    names = []
    for segment in range(count):
        shaping = standing_out([trait for trait in traits if trait.shapes], segment)
        shaping = [trait for trait in shaping if _is_near_the_furthest(trait, segment)]
        parts = [_said(trait, segment, units, shown) for trait in shaping[:_MOST_TRAITS]]
        while len(", ".join(words for _, words in parts)) > LONGEST_NAME:
            parts.pop()
        name = ", ".join(words for _, words in sorted(parts, key=lambda part: part[0]))
        names.append(capitalised(name) or (f"Segment {segment + 1}" if shaping else "Middling"))
    return names
