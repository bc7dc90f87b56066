"""Read lengths of time, such as 1:02:03 or 1h 30m, as seconds."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samescale.arrays import Floats
from samescale.reading.cells import Texts, blanked, flags, glance, matching, trimmed
from samescale.reading.columns.missing import IN_NUMBERS, is_one_of
from samescale.reading.columns.numbers import Numbers
from samescale.reading.table import Form
from samescale.words import name_words

_CLOCK = (
    r"^-?(?:(?P<days>\d+)(?: days?,? |\.|d ))?(?P<first>\d+):(?P<then>[0-5]\d)(?::(?P<last>[0-5]\d))?(?P<part>\.\d+)?$"
)
_SPELT = (
    r"(?i)^(?:PT?)?(?:(?P<days>\d+) ?d(?:ays?)?[ ,T]*)?(?:(?P<hours>\d+) ?h(?:ours?|rs?)?[ ,]*)?"
    r"(?:(?P<minutes>\d+) ?m(?:in(?:ute)?s?)?[ ,]*)?(?:(?P<seconds>\d+(?:\.\d+)?) ?s(?:ec(?:ond)?s?)?)?$"
)
_NAMES_A_LENGTH = re.compile(
    r"\b(duration|elapsed|length|pace|lap|split|runtime|dauer|durée|duración|spent|taken|worked|wait|waiting|delay)\b"
    r"|\btime (on|in|to|per)\b|\b(avg|average|mean|total|net|chip|gun|moving|talk|hold|handle|response)\b.*\btime\b"
)
_SECONDS = {"days": 86_400, "hours": 3_600, "minutes": 60, "seconds": 1}


def read_durations(name: str, texts: Texts) -> Numbers | None:
    """None unless nearly all are durations. 18:30 is a time of day, unless the name or another value says otherwise."""
    sample = trimmed(glance(texts, 40))
    if not len(sample) or (matching(sample, _CLOCK) | matching(sample, _SPELT)).mean() < 0.5:
        return None
    texts = trimmed(texts)
    present = blanked(texts, is_one_of(pc.utf8_lower(texts), IN_NUMBERS))
    words = " ".join(name_words(name))
    remarks = ["durations read as seconds"]
    forms: tuple[Form, ...] = ("durations",)
    if matching(sample, _CLOCK).mean() >= 0.5:
        parts = _parts(present, _CLOCK)
        two_parts = np.isnan(parts["last"]) & ~np.isnan(parts["first"])
        hours = np.where(two_parts, np.nan, parts["first"])
        brief = np.count_nonzero(hours == 0) > 0.8 * len(hours) and not np.all(np.diff(parts["then"]) >= 0)
        negative = flags(pc.starts_with(present, "-"))
        off_the_clock = negative | (parts["first"] > 24) | (parts["days"] > 0)
        if not (_NAMES_A_LENGTH.search(words) or brief or off_the_clock.any()):
            return None
        in_minutes = two_parts & (not re.search(r"\b(hours|hrs|hh|worked)\b", words))
        seconds = (parts["first"] * 3_600 + parts["then"] * 60 + np.nan_to_num(parts["last"])) / np.where(
            in_minutes, 60, 1
        )
        seconds += np.nan_to_num(parts["part"]) + np.nan_to_num(parts["days"]) * _SECONDS["days"]
        seconds[negative] *= -1
        if two_parts.any():
            forms += () if in_minutes.any() else ("hours first",)
            remarks.append(f"two parts taken as {'minutes and seconds' if in_minutes.any() else 'hours and minutes'}")
    else:
        parts = _parts(present, _SPELT)
        given = ~np.isnan(np.column_stack(list(parts.values())))
        if not (given.sum(axis=1) > 1).any() and not matching(sample, "^PT").all():
            return None  # 5m and 3s alone could be anything
        lengths = sum(np.nan_to_num(parts[unit]) * size for unit, size in _SECONDS.items())
        seconds = np.where(given.any(axis=1), lengths, np.nan)
    unreadable = np.flatnonzero(np.isnan(seconds) & flags(present.is_valid()))
    return Numbers(seconds, unreadable, unit="s", remarks=tuple(remarks), forms=forms)


def _parts(texts: Texts, pattern: str) -> dict[str, Floats]:
    found = pc.extract_regex(texts, pattern)
    parts = {part.name: pc.struct_field(found, part.name) for part in found.type}
    return {
        name: np.asarray(pc.if_else(pc.equal(text, ""), None, text).cast(pa.float64())) for name, text in parts.items()
    }
