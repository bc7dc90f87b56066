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


_COUNTRY = re.compile(r"(?![KMB]$)[A-Z]{1,3}")
_SIMPLE = (
    r"(?:[kMGmcµμun]?(?:g|m|l|L|s|Wh?|Pa|Hz|J|V|A)|[kMGT]B|hPa|dB|ha|h|K|°[CF]?|[%‰]|mmHg|mmol|mol|dL|dl|cc|hp"
    r"|(?i:lbs?|oz|ft|in|mi|mph|kph|kmh|mpg|ppm|ppb|psi|bar|rpm|bpm|kcal|cal|sq\.? ?(?:ft|m|km|mi)|acres|tonnes|tons"
    r"|deg ?[cf]?|(?:sec|second|min|minute|hr|hour|day|week|month|yr|year|mile|metre|meter)s|sec|percent|inches|feet))"
    r"(?:\^?[23²³])?"
)
_MONEY = r"(?:[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|JPY|CHF|INR|CAD|AUD|CNY)"
# A bare $ is not here, since many countries write it.
_CURRENCY_CODES = {"€": "EUR", "£": "GBP", "₹": "INR", "US$": "USD"}
_TIMES = r"(?:[kKmMB]|mn|bn|'?000s?|thousands?|millions?|billions?)"
_MEASURE = re.compile(
    rf"(?:(?:10+ ?)?{_SIMPLE}|(?:{_TIMES} ?)?{_MONEY}|{_MONEY} ?{_TIMES}|thousands|millions|billions)"
    rf"(?:(?:/| per )\w{{1,8}}[²³]?)?|\w{{1,6}}/(?i:{_SIMPLE})"
)


def is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(text))


def is_currency(unit: str) -> bool:
    """One that is written before its number, as $ and US$ are and k$ is not."""
    return (
        bool(unit)
        and unicodedata.category(unit[-1]) == "Sc"
        and (len(unit) == 1 or _COUNTRY.fullmatch(unit[:-1]) is not None)
    )


def unit_in_heading(name: str) -> str:
    """As in "Income (k$)" or "Speed [km/h]". Brackets also hold remarks, such as "(adjusted)", which are no unit."""
    found = re.search(r"\S\s*[(\[]\s*(?:in )?([^()\[\]]{1,16}?)\s*[)\]]$", name)
    return found[1] if found and _MEASURE.fullmatch(found[1]) else ""


def same_unit(one: str, other: str) -> bool:
    """Whether they differ only as kg and KG do, year and years, or € and EUR. Case tells mW from MW, and MB from Mb."""

    def plain(unit: str) -> str:
        return _CURRENCY_CODES.get(unit) or (unit.removesuffix("s") if len(unit) > 2 else unit)

    one, other = plain(one), plain(other)
    case_tells = {one[:1], other[:1]} == {"m", "M"} or (
        {one[-1:], other[-1:]} == {"b", "B"} and one[:-1].upper() in ("K", "M", "G", "T")
    )
    return one == other or (one.casefold() == other.casefold() and not case_tells)
