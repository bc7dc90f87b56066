"""Read lengths of time as `samescale.reading.durations` does."""

import re

import numpy as np

CLOCK = re.compile(r"(?:(\d+)(?: days?,? |\.|d ))?(\d+):([0-5]\d)(?::([0-5]\d))?(\.\d+)?")
SPELT = re.compile(
    r"(?i)(?:PT?)?(?:(\d+) ?d(?:ays?)?[ ,T]*)?(?:(\d+) ?h(?:ours?|rs?)?[ ,]*)?"
    r"(?:(\d+) ?m(?:in(?:ute)?s?)?[ ,]*)?(?:(\d+(?:\.\d+)?) ?s(?:ec(?:ond)?s?)?)?"
)


def seconds(text: str, hours_first: bool) -> float:
    """Of 1:02:03 or 1h 30m. Two parts are minutes and seconds, unless `hours_first`."""
    if found := CLOCK.fullmatch(text):
        days, first, then, last, part = (float(digits or 0) for digits in found.groups())
        return days * 86_400 + (first * 3_600 + then * 60 + last) / (1 if found[4] or hours_first else 60) + part
    if (found := SPELT.fullmatch(text)) and any(found.groups()):
        return sum(float(n or 0) * size for n, size in zip(found.groups(), (86_400, 3_600, 60, 1), strict=True))
    return np.nan
