"""Read a column as numbers in SQL, whether the database holds it as numbers or as the file's text."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from samescale.notes import Note, listed, quoted
from samescale.reading.columns.missing import DASHES
from samescale.reading.columns.numbers import MAGNITUDES, POSSIBLE_MAGNITUDES
from samescale.reading.table import YEAR
from samescale.recipe.exports.caveats import BEYOND_FORMULAS
from samescale.recipe.exports.inputs import NumberInput
from samescale.recipe.exports.quirks import is_money
from samescale.recipe.parts import Contents

# Patterns keep to what RE2, Java, POSIX and PostgreSQL share: no classes such as \d, back-references or look-arounds.
_SPACES = " \xa0\u202f\u2009"
_MINUS = "-−–"
_HAS_A_DIGIT = "^[^#]*[0-9\uff10-\uff19]"  # but #DIV/0! is a gap
_LEFT_OUT = {"limits": "^ *[<>≤≥]=?", "margins": "± ?[0-9.,]+", "marks": "[*#†‡]+ *$"}


@dataclass(frozen=True)
class _Functions:
    """Each is a formula with {0} for its first argument. `fails` stops the query and shows the text."""

    is_text: str
    matches: str
    replaced: str
    fails: str = "CAST({0} AS DOUBLE)"


# A quoted name is passed through by sqlglot, and loses its quotes in `SqlWriter.tree`.
_FUNCTIONS = {
    "duckdb": _Functions(
        "\"TYPEOF\"({0}) = 'VARCHAR' OR \"TYPEOF\"({0}) LIKE 'ENUM%'",
        '"REGEXP_MATCHES"({0}, {1})',
        '"REGEXP_REPLACE"({0}, {1}, {2})',
        '"ERROR"({0})',
    ),
    "postgres": _Functions(
        "CAST(\"PG_TYPEOF\"({0}) AS TEXT) IN ('text', 'character varying', 'character')",
        "REGEXP_LIKE({0}, {1})",
        '"REGEXP_REPLACE"({0}, {1}, {2})',
    ),
    "spark": _Functions(
        "\"TYPEOF\"({0}) = 'string' OR \"TYPEOF\"({0}) LIKE '%char(%'",
        "REGEXP_LIKE({0}, {1})",
        '"REGEXP_REPLACE"({0}, {1}, {2})',
        '"RAISE_ERROR"({0})',
    ),
    "bigquery": _Functions(
        "\"SUBSTR\"(\"FORMAT\"('%T', {0}), 1, 1) IN ('\"', '''')",
        '"REGEXP_CONTAINS"({0}, {1})',
        '"REGEXP_REPLACE"({0}, {1}, {2})',
        '"ERROR"({0})',
    ),
    "snowflake": _Functions(
        '"IS_VARCHAR"("TO_VARIANT"({0}))', '"REGEXP_INSTR"({0}, {1}) > 0', '"REGEXP_REPLACE"({0}, {1}, {2})'
    ),
}


def as_number(column: str, name: str, written: NumberInput, dialect: str, literal: Callable[[str], str]) -> str:
    """The type is asked first, since the number 1.234 and the text 1.234 can differ by a factor of 1,000.

    Text without a digit is a gap. Other text that is no number stops the query, unless training had such cells too.
    """
    functions = _FUNCTIONS[dialect]
    stored = f"CAST({column} AS DOUBLE)"
    text = f"CAST({column} AS TEXT)"
    bare = _bare(text, written, functions, literal)

    def matches(value: str, pattern: str) -> str:
        return functions.matches.format(value, literal(pattern))

    # NaN and infinities are gaps.
    cases = [f"WHEN NOT ({functions.is_text.format(column)}) THEN CASE WHEN ABS({stored}) < 1e308 THEN {stored} END"]
    other = "," if written.mark == "." else "."
    changed = literal(f"{written.mark}(−–{other})'’{_SPACES}")
    for pattern, cleaned in _spellings(bare, written, functions, literal):
        cases.append(f"WHEN {matches(bare, pattern)} THEN CAST(\"TRANSLATE\"({cleaned}, {changed}, '.---') AS DOUBLE)")
    if written.dash_is_zero:
        cases.append(f"WHEN TRIM({bare}) IN ({', '.join(map(literal, sorted(DASHES)))}) THEN 0")
    elif is_money(written.unit):
        cases.append(f"WHEN {bare} <> {text} AND TRIM({bare}) = '-' THEN 0")
    if {"unreadable", "words"}.isdisjoint(written.forms) or BEYOND_FORMULAS.keys() & written.forms:
        complaint = f"{literal(f'Not a number in {name}: ')} || {text}"
        cases.append(f"WHEN {matches(text, _HAS_A_DIGIT)} THEN {functions.fails.format(complaint)}")
    return f"CASE {' '.join(cases)} END"


def _bare(text: str, written: NumberInput, functions: _Functions, literal: Callable[[str], str]) -> str:
    """Without its unit, and with whatever else stood around the training file's numbers taken off or multiplied out."""
    for form, pattern in _LEFT_OUT.items():
        text = functions.replaced.format(text, literal(pattern), "''") if form in written.forms else text
    if "sign last" in written.forms:
        text = functions.replaced.format(text, "'CR *$'", "''")
        text = functions.replaced.format(text, "'DR *$'", "'-'")
    for part in _unit_parts(written.unit):
        if "magnitudes" in written.forms and part.isalpha():  # the m of 3 million is not the unit
            text = functions.replaced.format(text, literal(f"{part} *$"), "''")
        else:
            text = f"REPLACE({text}, {literal(part)}, '')"
    if "magnitudes" in written.forms:
        words = MAGNITUDES | POSSIBLE_MAGNITUDES
        for power in sorted(set(words.values()), reverse=True):
            own = "|".join(sorted((word for word in words if words[word] == power), key=len, reverse=True))
            text = functions.replaced.format(text, literal(f"({own})[ )]*$"), f"'e{power}'")
    if "footnotes" in written.forms:
        text = functions.replaced.format(text, "' [a-z]{1,3} *$'", "''")
    return text


def _unit_parts(unit: str) -> list[str]:
    """$/kg stands on both sides of its number, and one of several years is a year."""
    if unit in ("", YEAR) or re.fullmatch(r"[\d.,eE+\- ]+", unit):
        return []
    money = next((unit[:end] for end in range(min(len(unit), 3), 0, -1) if is_money(unit[:end])), "")
    rest = unit.removeprefix(money)
    singular = rest.removesuffix("s") if len(rest) > 3 else rest
    return [part for part in dict.fromkeys([money, rest, singular]) if part]


def _spellings(
    bare: str, written: NumberInput, functions: _Functions, literal: Callable[[str], str]
) -> list[tuple[str, str]]:
    """Each pattern that makes a number, with the text that is then a number once its marks are changed."""
    mark = written.mark
    other = "," if mark == "." else "."
    group = f"[{other}'’{_SPACES}]"
    whole = f"[0-9]+|[1-9][0-9]{{0,2}}({group}[0-9]{{2,3}})*{group}[0-9]{{3}}"
    digits = f"(({whole})([{mark}][0-9]*)?|[{mark}][0-9]+) ?([eE][-+]?[0-9]+)?"
    space = f"[{_SPACES}]*"
    spellings = [(f"^['{_SPACES}]*[{_MINUS}+(]?{space}{digits}[){_SPACES}]*$", bare)]
    if "sign last" in written.forms:
        unsigned = functions.replaced.format(bare, literal(f"[{_MINUS}]{space}$"), "''")
        spellings.append((f"^{space}{digits}{space}[{_MINUS}]{space}$", f"'-' || {unsigned}"))
    return spellings


def without_gap_words(text: str, words: Sequence[str], dialect: str, literal: Callable[[str], str]) -> str:
    """Empty where it is one of them."""
    either = "|".join(re.sub(r"[.*?+()|$]", r"[\g<0>]", word.replace("\\", "[\\\\]")) for word in words)
    return _FUNCTIONS[dialect].replaced.format(text, literal(f"^({either})$"), "''")


def date_notes(contents: Contents) -> list[Note]:
    dated = [quoted(name) for name, rule in contents.inputs.items() if rule.kind == "date"]
    if not (dated and contents.file_rules.separator):
        return []
    message = f"The query needs dates, or text such as 2025-01-31, in {listed(dated, len(dated))}."
    return [Note("must-be-dates", message, severity="warning")]
