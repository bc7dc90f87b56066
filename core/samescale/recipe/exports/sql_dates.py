"""Read a column as clock times in SQL, whether the database holds it as dates or as the file's text."""

from sqlglot import exp

from samescale.notes import Note, listed, quoted
from samescale.preparing.steps.running import columns_needed
from samescale.reading.columns.dates import ZONE
from samescale.reading.columns.missing import IN_TEXT
from samescale.reading.table import ColumnRule
from samescale.recipe.exports.sql_cleaning import back_references, failure, is_text, matches, replaced
from samescale.recipe.exports.sql_nodes import Sql, binary, case, cast, function, is_in, native, negated, text, whole
from samescale.recipe.exports.sql_stages import Stages
from samescale.recipe.parts import Contents

_YEAR_LAST = "^([0-9][0-9]?)[-/.]([0-9][0-9]?)[-/.]([0-9]{4})"
_YEAR_FIRST = "^[0-9]{4}-[0-9][0-9]?-[0-9][0-9]?([ T][0-9][0-9]?:[0-9][0-9](:[0-9][0-9]([.][0-9]+)?)?)?$"
_WITH_A_ZONE = f"(:[0-9][0-9]([.][0-9]+)?){ZONE}$"
_REORDERED = {"day-first": "#3-#2-#1", "month-first": "#3-#1-#2"}


def as_time(stages: Stages, column: Sql, name: str, rule: ColumnRule, dialect: str) -> Sql:
    """Text is read in the order of the training file. A column that its loader may have changed stops the query."""
    written = function("TRIM", cast(column, "TEXT"))
    iso = replaced(written, _WITH_A_ZONE, back_references("#1", dialect))
    if rule.date_order:
        iso = replaced(iso, _YEAR_LAST, back_references(_REORDERED[rule.date_order], dialect))
    iso = stages.add("date", replaced(iso, "([ T][0-9][0-9]?:[0-9][0-9])$", back_references("#1:00", dialect)))
    typed = negated(is_text(column, dialect))
    moved = binary(exp.And, typed, matches(written, _WITH_A_ZONE, dialect))
    if dialect == "spark" and "zoned" in rule.forms:  # which writes no zone
        moved = binary(exp.EQ, native("TYPEOF", column), text("timestamp"))
    is_gap = is_in(written, list(map(text, sorted(IN_TEXT))))
    time = case(
        (moved, _stop(f"Load {name} as text, since its clock times were moved to one zone: ", written, dialect)),
        (matches(iso, _YEAR_FIRST, dialect), cast(iso, "TIMESTAMP")),
        (negated(is_gap), _stop(f"Not a date in {name}: ", written, dialect)),
    )
    time = stages.add("time", time)
    if not rule.date_order:
        return time
    day, month = (exp.Extract(this=exp.var(part), expression=time) for part in ("DAY", "MONTH"))
    unproven = binary(exp.LTE, exp.Window(this=function("MAX", day), over="OVER"), whole(12))
    doubtful = binary(exp.And, binary(exp.And, typed, unproven), binary(exp.NEQ, day, month))
    stop = _stop(f"Load {name} as text, since its days and months may have been swapped: ", written, dialect)
    return stages.add("time", case((doubtful, stop), otherwise=time))


def _stop(complaint: str, written: Sql, dialect: str) -> Sql:
    return failure(complaint, written, dialect, "TIMESTAMP")


def date_notes(contents: Contents) -> list[Note]:
    rules = {name: contents.inputs[name] for name in columns_needed(contents.all_steps, ())}
    if not (dated := [quoted(name) for name, rule in rules.items() if rule.date_order or "zoned" in rule.forms]):
        return []
    message = f"A loader can swap the day and month, or change the hour, of {listed(dated, len(dated))}."
    return [Note("dates-as-text", message, "Load such a column as text. The query stops where it is in doubt.")]
