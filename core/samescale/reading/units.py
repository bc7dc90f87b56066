"""Recognise a unit of measurement."""

import re
import unicodedata

_UNIT = re.compile(
    r"[\[(].*[\])]|[^\w*]{1,3}|[°µ].*|\w{1,4}(/\w{1,5}|[²³]|\^\d).{0,4}"
    r"|[kmcµun]?[gmlsL]\d?|[kMG]?(Wh?|Pa|Hz|J|B)|hPa|[hKVAN]"
    r"|(?i:units?|volts|text|n/a|usd|eur|gbp|lbs?|oz|ft|in|mi|mph|kph"
    r"|ppm|ppb|psi|bar|rpm|kcal|pcs|pct|deg ?[cf]?|sq ?ft"
    r"|(sec|second|min|minute|hr|hour|day|week|month|yr|year)s|sec|count|percent|dollars|euros|yyyy.*|dd.mm.*)"
)


def is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(text))


def is_currency(unit: str) -> bool:
    return bool(unit) and unicodedata.category(unit[-1]) == "Sc"
