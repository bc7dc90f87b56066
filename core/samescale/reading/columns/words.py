"""What a column of text may hide: one level in two spellings, or numbers and dates in a form that was not read."""

from itertools import pairwise

import pyarrow as pa

from samescale.notes import Note, counted, quoted, shortened
from samescale.reading.cells import Texts, distinct, glance, matching
from samescale.reading.columns.roles import names_identifier

_MOST_LEVELS = 200
_SHORTEST_WORD = 4  # in codes such as mS and MS, the capitals matter
_UNREAD = {
    "dates": r"^(\pL+\.?,? )?\d\d?\.? (de )?\pL{3,}\.? (de )?(19|20)\d\d\b|^(19|20)\d\d ?\pL ?\d\d? ?\pL ?\d\d? ?\pL",
    "numbers": r"^[^\pL\d]{0,3}\pL{0,3}[^\pL\d]{0,3}\d[\d ']*[.,·]\d+[^\d]{0,12}$",
}


def in_one_case(name: str, words: Texts) -> tuple[Texts, tuple[Note, ...]]:
    """With each level that differs from a commoner one only in its capitals spelt as that one is."""
    if len(glance(words, 2 * _MOST_LEVELS).unique()) > _MOST_LEVELS:
        return words, ()
    found, counts, places = distinct(words)
    levels: list[str] = found.to_pylist()
    usual: dict[str, str] = {}
    for _, level in sorted(zip(-counts, levels, strict=True)):
        usual.setdefault(level.lower(), level)
    spelt = [usual[level.lower()] if len(level) >= _SHORTEST_WORD else level for level in levels]
    changed = [place for place, level in enumerate(levels) if spelt[place] != level]
    # In AaBb and AABB, the capitals are the point.
    meant = any(_has_inner_capitals(levels[place]) or _has_inner_capitals(spelt[place]) for place in changed)
    if not changed or meant or len(usual) == 1 or 2 * len(levels) > counts.sum():
        return words, ()
    message = (
        f"In {quoted(name)}, {counted(int(counts[changed].sum()), 'value')} in other capitals joined the commoner "
        f"spelling, as {quoted(levels[changed[0]])} did {quoted(spelt[changed[0]])}."
    )
    return pa.array([*spelt, None]).take(places % (len(spelt) + 1)), (Note("level-case", message, column=name),)


def _has_inner_capitals(level: str) -> bool:
    return not level.isupper() and any(own.isupper() and before.isalpha() for before, own in pairwise(level))


def unread_form_notes(name: str, words: Texts) -> tuple[Note, ...]:
    some = glance(words, 60)
    for kind, pattern in _UNREAD.items():
        if len(some.unique()) > 5 and not names_identifier(name) and matching(some, pattern).mean() >= 0.9:
            message = (
                f"{quoted(name)} looks like {kind}, such as {quoted(shortened(some[0].as_py(), 30))}, but is text."
            )
            remedy = (
                "To use it, save it as 2025-01-31." if kind == "dates" else "To use it, make it a quantity on Data."
            )
            return (Note("unread-form", message, remedy, "warning", name),)
    return ()
