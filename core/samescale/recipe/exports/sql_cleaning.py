"""Read a column as numbers in SQL, whether the database holds it as numbers or as the file's text."""

import re
from collections.abc import Sequence

from sqlglot import exp

from samescale.reading.columns.missing import DASHES, IN_NUMBERS
from samescale.reading.columns.number_units import MAGNITUDES, POSSIBLE_MAGNITUDES
from samescale.reading.table import ColumnRule, Decimal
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

# Patterns keep to what RE2, Java, POSIX and PostgreSQL share: no classes such as \d, back-references or look-arounds.
_SPACES = " \xa0\u202f\u2009"
_MINUS = "-−–"
_HAS_A_DIGIT = "^[^#]*[0-9\uff10-\uff19]"  # but #DIV/0! is a gap
_LEFT_OUT = {"limits": "^ *[<>≤≥]=?", "margins": "± ?[0-9.,]+", "marks": "[*#†‡]+ *$"}
_ERRORS = {"duckdb": "ERROR", "spark": "RAISE_ERROR", "bigquery": "ERROR"}


def is_text(column: Sql, dialect: str) -> Sql:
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


def matches(value: Sql, pattern: str, dialect: str) -> Sql:
    if dialect == "snowflake":  # whose REGEXP_LIKE must match the whole text
        return binary(exp.GT, native("REGEXP_INSTR", value, text(pattern)), whole(0))
    return binary(exp.RegexpLike, value, text(pattern))


def replaced(value: Sql, pattern: str, new: str) -> Sql:
    return native("REGEXP_REPLACE", value, text(pattern), text(new))


def failure(complaint: str, shown: Sql, dialect: str, kind: str = "DOUBLE") -> Sql:
    """Stops the query with this message. A database with no function for that fails to read it as this `kind`."""
    message = joined(text(complaint), shown)
    return native(_ERRORS[dialect], message) if dialect in _ERRORS else cast(message, kind)


def as_number(column: Sql, name: str, rule: ColumnRule, mark: Decimal, dialect: str) -> Sql:
    """The type is asked first, since the number 1.234 and the text 1.234 can differ by a factor of 1,000.

    Text that is no number stops the query, unless it has no digit and training had such cells too.
    """
    stored = cast(column, "DOUBLE")
    written = cast(column, "TEXT")
    bare = _bare(written, rule)
    finite = case((binary(exp.LT, function("ABS", stored), number(1e308)), stored))
    cases = [(negated(is_text(column, dialect)), finite)]
    stop = failure(f"Not a number in {name}: ", written, dialect)
    for part in map(_literally, unit_parts(rule.unit)):  # 2500 mm and 5 m2 are not metres
        cases.append((matches(written, f"{part} ?{part}|[0-9] ?{part} ?[0-9]", dialect), stop))
    other = "," if mark == "." else "."
    if "small" in rule.forms:  # 3,157 may be three
        cases.append((matches(written, f"^[^0-9]*[0-9]+[{other}][0-9]{{3}}[^0-9]*$", dialect), stop))
    for pattern, cleaned in _spellings(bare, rule, mark):
        digits = native("TRANSLATE", cleaned, text(f"{mark}(−–{other})'’{_SPACES}"), text(".---"))
        cases.append((matches(bare, pattern, dialect), cast(digits, "DOUBLE")))
    if dash_is_zero(rule):
        cases.append((is_in(function("TRIM", bare), list(map(text, sorted(DASHES)))), whole(0)))
    elif is_money(rule.unit):
        dash = binary(exp.EQ, function("TRIM", bare), text("-"))
        cases.append((binary(exp.And, binary(exp.NEQ, bare, written), dash), whole(0)))
    if rule.among_words or "unreadable" in rule.forms:
        return case(*cases, (matches(written, _HAS_A_DIGIT, dialect), stop))
    is_gap = is_in(function("LOWER", function("TRIM", bare)), list(map(text, sorted(IN_NUMBERS | {"inf", "-inf"}))))
    return case(*cases, (negated(is_gap), stop))


def with_thousands_checked(value: Sql, column: Sql, name: str, dialect: str) -> Sql:
    """A loader that expects a decimal point takes a whole column of 2.630 and the like for small numbers."""
    written = cast(column, "TEXT")
    largest = exp.Window(this=function("MAX", function("ABS", value)), over="OVER")
    pointed = binary(exp.And, negated(is_text(column, dialect)), binary(exp.Like, written, text("%.%")))
    stop = failure(f"Load {name} as text, since a point in it may mark thousands: ", written, dialect)
    return case((binary(exp.And, pointed, binary(exp.LT, largest, whole(1_000))), stop), otherwise=value)


def with_percentages_checked(value: Sql, column: Sql, name: str, dialect: str) -> Sql:
    written = cast(column, "TEXT")
    largest = exp.Window(this=function("MAX", function("ABS", value)), over="OVER")
    bare = binary(exp.And, matches(written, "^[^%]*[.,][0-9]*[1-9][^%]*$", dialect), binary(exp.LTE, largest, whole(1)))
    return case((bare, failure(f"{name} may hold fractions, and not percentages: ", written, dialect)), otherwise=value)


def _bare(written: Sql, rule: ColumnRule) -> Sql:
    """Without its unit, and with whatever else stood around the training file's numbers taken off or multiplied out."""
    for form, pattern in _LEFT_OUT.items():
        written = replaced(written, pattern, "") if form in rule.forms else written
    if "sign last" in rule.forms:
        written = replaced(replaced(written, "CR *$", ""), "DR *$", "-")
    for part in unit_parts(rule.unit):
        if "magnitudes" in rule.forms and part.isalpha():  # the m of 3 million is not the unit
            written = replaced(written, f"{part} *$", "")
        else:
            written = function("REPLACE", written, text(part), text(""))
    if "magnitudes" in rule.forms:
        words = MAGNITUDES | POSSIBLE_MAGNITUDES
        for power in sorted(set(words.values()), reverse=True):
            own = "|".join(sorted((word for word in words if words[word] == power), key=len, reverse=True))
            written = replaced(written, f"({own}) *$", f"e{power}")
            written = replaced(written, f"({own}) *[)] *$", f"e{power})")
    return replaced(written, " [a-z]{1,3} *$", "") if "footnotes" in rule.forms and not rule.unit else written


def _spellings(bare: Sql, rule: ColumnRule, mark: Decimal) -> list[tuple[str, Sql]]:
    """Each pattern that makes a number, with the text that is then a number once its marks are changed."""
    other = "," if mark == "." else "."
    group = f"[{other}'’{_SPACES}]"
    units = f"[0-9]+|[1-9][0-9]{{0,2}}({group}[0-9]{{2,3}})*{group}[0-9]{{3}}"
    digits = f"(({units})([{mark}][0-9]*)?|[{mark}][0-9]+) ?([eE][-+]?[0-9]+)?"
    space = f"[{_SPACES}]*"
    spellings = [(f"^['{_SPACES}]*([{_MINUS}+]?{space}{digits}|[(]{space}{digits}{space}[)]){space}$", bare)]
    if "sign last" in rule.forms:
        unsigned = replaced(bare, f"[{_MINUS}]{space}$", "")
        spellings.append((f"^{space}{digits}{space}[{_MINUS}]{space}$", joined(text("-"), unsigned)))
    return spellings


def without_gap_words(written: Sql, words: Sequence[str]) -> Sql:
    """Empty where it is one of them."""
    return replaced(written, f"^({'|'.join(map(_literally, words))})$", "")


def _literally(word: str) -> str:
    return re.sub(r"[.*?+()|$]", r"[\g<0>]", word.replace("\\", "[\\\\]"))


def plainly_written(digits: Sql, dialect: str) -> Sql:
    """1.50 as 1.5, and 2.00 or 002 as 2."""
    return replaced(digits, "^(-?)0*([1-9][0-9]*|0)([.]0*|([.][0-9]*[1-9])0*)?$", back_references("#1#2#4", dialect))


def back_references(pattern: str, dialect: str) -> str:
    """With each # as the database marks a group's number."""
    return pattern.replace("#", "$" if dialect == "spark" else "\\")
