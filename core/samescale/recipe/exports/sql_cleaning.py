"""Read a column as numbers in SQL, whether the database holds it as numbers or as the file's text."""

import re
from collections.abc import Sequence

from sqlglot import exp

from samescale.notes import Note, listed, quoted
from samescale.preparing.steps.running import columns_needed
from samescale.reading.columns.missing import DASHES
from samescale.reading.columns.number_units import MAGNITUDES, POSSIBLE_MAGNITUDES
from samescale.reading.table import ColumnRule, Decimal
from samescale.recipe.exports.caveats import BEYOND_FORMULAS
from samescale.recipe.exports.sql_nodes import (
    Sql,
    binary,
    case,
    cast,
    function,
    is_in,
    joined,
    native,
    negated,
    number,
    text,
    whole,
)
from samescale.recipe.exports.written_numbers import dash_is_zero, is_money, unit_parts
from samescale.recipe.parts import Contents

# Patterns keep to what RE2, Java, POSIX and PostgreSQL share: no classes such as \d, back-references or look-arounds.
_SPACES = " \xa0\u202f\u2009"
_MINUS = "-−–"
_HAS_A_DIGIT = "^[^#]*[0-9\uff10-\uff19]"  # but #DIV/0! is a gap
_LEFT_OUT = {"limits": "^ *[<>≤≥]=?", "margins": "± ?[0-9.,]+", "marks": "[*#†‡]+ *$"}
_ERRORS = {"duckdb": "ERROR", "spark": "RAISE_ERROR", "bigquery": "ERROR"}


def _is_text(column: Sql, dialect: str) -> Sql:
    if dialect == "postgres":
        return is_in(
            cast(native("PG_TYPEOF", column), "TEXT"), list(map(text, ["text", "character varying", "character"]))
        )
    if dialect == "bigquery":
        first = native("SUBSTR", native("FORMAT", text("%T"), column), whole(1), whole(1))
        return is_in(first, [text('"'), text("'")])
    if dialect == "snowflake":
        return native("IS_VARCHAR", native("TO_VARIANT", column))
    usual, others = ("VARCHAR", "ENUM%") if dialect == "duckdb" else ("string", "%char(%")
    kind = native("TYPEOF", column)
    return binary(exp.Or, binary(exp.EQ, kind, text(usual)), binary(exp.Like, kind, text(others)))


def _matches(value: Sql, pattern: str, dialect: str) -> Sql:
    if dialect == "snowflake":  # whose REGEXP_LIKE must match the whole text
        return binary(exp.GT, native("REGEXP_INSTR", value, text(pattern)), whole(0))
    return binary(exp.RegexpLike, value, text(pattern))


def _replaced(value: Sql, pattern: str, new: str) -> Sql:
    return native("REGEXP_REPLACE", value, text(pattern), text(new))


def failure(complaint: str, shown: Sql, dialect: str) -> Sql:
    """Stops the query with this message. A database with no function for that fails to read it as a number."""
    message = joined(text(complaint), shown)
    return native(_ERRORS[dialect], message) if dialect in _ERRORS else cast(message, "DOUBLE")


def as_number(column: Sql, name: str, rule: ColumnRule, mark: Decimal, dialect: str) -> Sql:
    """The type is asked first, since the number 1.234 and the text 1.234 can differ by a factor of 1,000.

    Text without a digit is a gap. Other text that is no number stops the query, unless training had such cells too.
    """
    stored = cast(column, "DOUBLE")
    written = cast(column, "TEXT")
    bare = _bare(written, rule)
    finite = case((binary(exp.LT, function("ABS", stored), number(1e308)), stored))
    cases = [(negated(_is_text(column, dialect)), finite)]
    other = "," if mark == "." else "."
    for pattern, cleaned in _spellings(bare, rule, mark):
        digits = native("TRANSLATE", cleaned, text(f"{mark}(−–{other})'’{_SPACES}"), text(".---"))
        cases.append((_matches(bare, pattern, dialect), cast(digits, "DOUBLE")))
    if dash_is_zero(rule):
        cases.append((is_in(function("TRIM", bare), list(map(text, sorted(DASHES)))), whole(0)))
    elif is_money(rule.unit):
        dash = binary(exp.EQ, function("TRIM", bare), text("-"))
        cases.append((binary(exp.And, binary(exp.NEQ, bare, written), dash), whole(0)))
    if not (rule.among_words or "unreadable" in rule.forms) or BEYOND_FORMULAS.keys() & rule.forms:
        cases.append((_matches(written, _HAS_A_DIGIT, dialect), failure(f"Not a number in {name}: ", written, dialect)))
    return case(*cases)


def _bare(written: Sql, rule: ColumnRule) -> Sql:
    """Without its unit, and with whatever else stood around the training file's numbers taken off or multiplied out."""
    for form, pattern in _LEFT_OUT.items():
        written = _replaced(written, pattern, "") if form in rule.forms else written
    if "sign last" in rule.forms:
        written = _replaced(_replaced(written, "CR *$", ""), "DR *$", "-")
    for part in unit_parts(rule.unit):
        if "magnitudes" in rule.forms and part.isalpha():  # the m of 3 million is not the unit
            written = _replaced(written, f"{part} *$", "")
        else:
            written = function("REPLACE", written, text(part), text(""))
    if "magnitudes" in rule.forms:
        words = MAGNITUDES | POSSIBLE_MAGNITUDES
        for power in sorted(set(words.values()), reverse=True):
            own = "|".join(sorted((word for word in words if words[word] == power), key=len, reverse=True))
            written = _replaced(written, f"({own})[ )]*$", f"e{power}")
    return _replaced(written, " [a-z]{1,3} *$", "") if "footnotes" in rule.forms else written


def _spellings(bare: Sql, rule: ColumnRule, mark: Decimal) -> list[tuple[str, Sql]]:
    """Each pattern that makes a number, with the text that is then a number once its marks are changed."""
    other = "," if mark == "." else "."
    group = f"[{other}'’{_SPACES}]"
    units = f"[0-9]+|[1-9][0-9]{{0,2}}({group}[0-9]{{2,3}})*{group}[0-9]{{3}}"
    digits = f"(({units})([{mark}][0-9]*)?|[{mark}][0-9]+) ?([eE][-+]?[0-9]+)?"
    space = f"[{_SPACES}]*"
    spellings = [(f"^['{_SPACES}]*[{_MINUS}+(]?{space}{digits}[){_SPACES}]*$", bare)]
    if "sign last" in rule.forms:
        unsigned = _replaced(bare, f"[{_MINUS}]{space}$", "")
        spellings.append((f"^{space}{digits}{space}[{_MINUS}]{space}$", joined(text("-"), unsigned)))
    return spellings


def without_gap_words(written: Sql, words: Sequence[str]) -> Sql:
    """Empty where it is one of them."""
    return _replaced(written, f"^({'|'.join(map(_literally, words))})$", "")


def _literally(word: str) -> str:
    return re.sub(r"[.*?+()|$]", r"[\g<0>]", word.replace("\\", "[\\\\]"))


def date_notes(contents: Contents) -> list[Note]:
    dated = [quoted(name) for name in columns_needed(contents.all_steps, ()) if contents.inputs[name].kind == "date"]
    if not (dated and contents.file_rules.separator):
        return []
    message = f"The query needs dates, or text such as 2025-01-31, in {listed(dated, len(dated))}."
    return [Note("must-be-dates", message, severity="warning")]
