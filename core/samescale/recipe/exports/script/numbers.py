"""Read numbers as `samescale.reading.numbers` does. A test holds the two together."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from samescale.reading.columns.missing import DASHES, IN_NUMBERS
from samescale.reading.columns.numbers import MAGNITUDES, POSSIBLE_MAGNITUDES

SIGNS = "$¢-¥֏؋৲৳૱௹฿៛₠-⃀﷼﹩"
CURRENCY = rf"[A-Z]{{0,2}}[{SIGNS}]|USD|EUR|GBP|CHF|JPY|CNY|INR|AUD|CAD|NZD|SEK|NOK|DKK|PLN|BRL|ZAR|MXN|Rs\.?|kr\.?"
WRITTEN = re.compile(
    rf"(?P<before>[(+\- ]*)(?P<currency>{CURRENCY})?(?P<between>[(+\- ]*)"
    r"(?P<digits>[0-9](?:[0-9.,' ]*[0-9])?\.?|[.,][0-9]+)(?P<exponent>[eE][-+]?[0-9]+)?(?: ?± ?[0-9.,]+)?"
    rf"(?P<closed>\)?) ?(?P<suffix>(?:[^\W\d_]|[{SIGNS}%‰°])(?:[^\W\d_]|[{SIGNS}%°/^. ]){{0,13}}[23]?)?"
    r"(?P<after>[)\- ]*)"
)
RESPELLINGS = {
    "[\xa0\u202f\u2009]": " ",
    "[−–]": "-",
    "’": "'",
    r" ?[x×*·] ?10 ?(?:\^|\*\*)\(?([-+]?\d+)\)?": r"e\1",
    r" ?(?:[x×] ?10([-+]\d+)|× ?10(\d+))$": r"e\1\2",
    r"(?<=\d) ?[*#†‡]+$|^[<>≤≥]=? ?|^'| ?CR$": "",
    " ?DR$": "-",
}
UNIT = re.compile(
    r"[kmcun]?[gmls]|h|(?i:usd|eur|gbp)|lbs?|oz|ft|in|mi|[mk]ph|pp[mb]|psi|bar|rpm|pc[st]|deg|sec|[hy]rs|\W+"
)
# Thousands come in threes, or in twos and a last three as in India.
DIGITS = {
    mark: re.compile(
        rf"(\d+|[1-9]\d{{0,2}}([{other}' ]\d{{3}})+|[1-9]\d?([{other}]\d\d)+[{other}]\d{{3}})([{mark}]\d*)?|[{mark}]\d+"
    )
    for mark, other in (".,", ",.")
}


class Written(NamedTuple):
    """How a column was written in the training file."""

    mark: str
    unit: str = ""
    forms: Collection[str] = ()


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


def respelt(text: str) -> str:
    if re.search("[\uff00-\uffef]", text):
        text = unicodedata.normalize("NFKC", text)
    raised = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
    text = re.sub("(?<=10)[⁰¹²³⁴-⁹⁻⁺]+", lambda power: "^" + power[0].translate(raised), text)
    for pattern, plain in RESPELLINGS.items():
        text = re.sub(pattern, plain, text)
    return text


def bare_numbers(texts: pd.Series, mark: str) -> pd.Series | None:
    """The quick way, for a column that has only digits, a sign, an exponent and this decimal mark."""
    if not texts.str.fullmatch(rf"[-+]?([0-9]+[{mark}]?[0-9]*|[{mark}][0-9]+)([eE][-+]?[0-9]+)?").all():
        return None
    return texts.str.replace(",", ".").astype(float)


def present(cells: pd.Series) -> pd.Series:
    texts = cells.dropna().astype(str).str.strip()
    return texts[~texts.str.lower().isin(IN_NUMBERS)]


def shown_mark(cells: pd.Series) -> str | None:
    """The decimal mark that a column proves. Values such as 1,234 prove neither."""
    texts = present(cells)
    for mark in ".,":
        if (values := bare_numbers(texts, mark)) is not None:
            two_ways = texts.str.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
            marked = texts.str.contains(mark, regex=False)
            return mark if marked.any() and ((marked & ~two_ways).any() or values.abs().max() >= 1000) else None
    lead = 0
    for text, count in Counter(texts).items():
        if parts := WRITTEN.fullmatch(respelt(text)):
            point, comma = (bool(DIGITS[mark].fullmatch(parts["digits"])) for mark in ".,")
            lead += count * (point - comma)
    return None if not lead else "." if lead > 0 else ","


def magnitudes_in(parts: dict[str, dict[str, str]]) -> dict[str, int]:
    """K, M and B are also kelvin, metres and bytes, so the rest of the column decides."""
    leads = {own["suffix"].split()[0].rstrip("$€£") for own in parts.values() if own["suffix"]}
    money = any(own["currency"] or own["suffix"].strip().endswith(tuple("$€£")) for own in parts.values())
    attached = any(re.search(r"\d[MB]$|(^|\D)\d{1,3}K$", text) for text in parts)
    likely = money or attached or len(leads - {"m", "t"}) > 1 or "bn" in leads
    return MAGNITUDES | (POSSIBLE_MAGNITUDES if likely and leads <= {"", *MAGNITUDES, *POSSIBLE_MAGNITUDES} else {})


def amounts(texts: Collection[str], mark: str) -> dict[str, tuple[float, str]]:
    """The value and unit of each text that is a number."""
    parts = {}
    for text in texts:
        if (found := WRITTEN.fullmatch(respelt(text))) and DIGITS[mark].fullmatch(found["digits"]):
            own = found.groupdict("")
            own["signs"] = "".join(own[name] for name in ("before", "between", "closed", "after")).replace(" ", "")
            if own["signs"] in ("", "+", "-", "()"):
                parts[text] = own
    magnitudes = magnitudes_in(parts)
    read = {}
    for text, own in parts.items():
        suffix = own["suffix"].strip()
        lead = suffix.split()[0].rstrip("$€£") if suffix else ""
        if lead in magnitudes:
            suffix = suffix.removeprefix(lead).strip()
            own["exponent"] += f"e{magnitudes[lead]}"
        unit = own["currency"] + suffix
        digits = re.sub(rf"[^\d{mark}]", "", own["digits"]).replace(",", ".")
        size = float(digits + own["exponent"]) if own["exponent"].lower().count("e") < 2 else np.nan
        read[text] = (-size if own["signs"] in ("-", "()") else size, unit)
    units = {unit for _, unit in read.values()}
    return {
        text: (x, f"{unit}s" if len(unit) > 2 and f"{unit}s" in units else unit) for text, (x, unit) in read.items()
    }


def without_footnotes(read: dict[str, tuple[float, str]], counts: Counter[str]) -> dict[str, tuple[float, str]]:
    """Letters set apart after a few of the numbers are footnotes, and no unit."""
    units = dict.fromkeys(counts, "") | {text: unit for text, (_, unit) in read.items()}
    ends = {text: unit for text, unit in units.items() if re.search(r"\d [a-z]{1,3}$", respelt(text))}
    lettered = {text: unit for text, unit in ends.items() if not UNIT.fullmatch(unit)}
    various = len(set(lettered.values())) > 1 and any(not unit for _, unit in read.values())
    few = 2 * sum(counts[text] for text, unit in units.items() if unit) < counts.total()
    return {text: (x, "" if text in lettered and (various or few) else unit) for text, (x, unit) in read.items()}


def read_numbers(cells: pd.Series, written: Written) -> tuple[pd.Series, str]:
    """The values, and the unit that most of them have. NaN stands for a gap, and for what cannot be read."""
    texts = present(cells)
    values = bare_numbers(texts, written.mark)
    if values is not None:
        return values.reindex(cells.index), ""
    counts = Counter(texts)
    read = without_footnotes(amounts(counts, written.mark), counts)
    tally: Counter[str] = Counter()
    for text, (_, own) in read.items():
        tally[own] += counts[text]
    unit = max(sorted(filter(None, tally)), key=tally.__getitem__, default="")
    by_text = {text: value for text, (value, own) in read.items() if own in ("", unit) and not np.isnan(value)}
    if re.fullmatch(CURRENCY, unit) or any("(" in text for text in by_text):  # accounts write a dash for zero
        by_text |= dict.fromkeys(DASHES, 0.0)
    for text in counts.keys() - read.keys():
        if re.fullmatch(rf"({CURRENCY}) *-+|- *({CURRENCY})", respelt(text)):
            by_text[text] = 0.0
        elif re.fullmatch(r"(?i)[-+]?(inf|infinity|∞)", text):
            by_text[text] = np.inf
    return cells.astype(str).str.strip().map(by_text).astype(float), unit


def require_mostly_read(name: str, cells: pd.Series, values: pd.Series, wanted: str, *, lenient: bool = False) -> None:
    """A few cells that cannot be read become gaps. More than a fifth means that the column is something else."""
    unread = present(cells[values.isna()])
    read = int(values.count())
    if len(unread) > max(0.2 * (read + len(unread)), 1 if read >= 2 else 0) and not lenient:
        raise ValueError(f"{name!r} has {unread.iloc[0]!r}, which is not {wanted}")
    if len(unread):
        warn(f"{name!r}: {len(unread):,} of its cells, such as {unread.iloc[0]!r}, are not {wanted} and count as gaps")
