"""The doubts about how a file was read that could reverse a result, and the readings that would settle each."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from samescale.notes import Note, quoted
from samescale.preparing.steps.leave_out import PageStep
from samescale.preparing.steps.offers import long_form
from samescale.preparing.steps.roll_up import RollUp
from samescale.preparing.steps.within import Within
from samescale.questions.data.settings import SETTLED_DOUBTS
from samescale.reading.columns.codes import could_be_a_label
from samescale.reading.columns.parsing import MARK_NAMES
from samescale.reading.table import Reading, Table
from samescale.study.settings import COLUMN_ROLES, FEATURES
from samescale.study.study import Study

_OF_THE_TABLE = ("other-sheets", "other-tables", "doubtful-header", "no-header", "title-lines", "footer", "sideways")
_OF_THE_ROWS = ("hidden-subtotals", "hidden-groups", "doubtful-total", "wordy-rows")
_OF_DATES = ("ambiguous-date", "ambiguous-year")
_MOST_OFFERED = 2


@dataclass(frozen=True)
class Remedy:
    """`label` is in our own words. `overrides` are keywords of `read_table`, laid over those in use."""

    label: str
    overrides: Mapping[str, Any] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    steps: Sequence[PageStep] = ()


@dataclass(frozen=True)
class Doubt:
    """`remedies` are the other readings. The one in use is always on offer too."""

    note: Note
    remedies: Sequence[Remedy]


def doubt_key(note: Note) -> str:
    """Short, free of the user's data, and different once the doubt itself changes."""
    return hashlib.sha256(f"{note.code} {note.column} {note.rows} {note.message}".encode()).hexdigest()[:12]


def doubts_in(
    table: Table, measured: Collection[str | None], steps: Sequence[PageStep | Within], ordered_by: str | None = None
) -> list[Doubt]:
    """Those that bear on the `measured` columns, on the steps, or on the column that a split is `ordered_by`."""
    stepped = {name for step in steps for name in step.inputs}
    used = {*measured, *stepped}
    sums = (pair for step in steps if isinstance(step, RollUp) for pair in step.columns.values())
    summed = {source for source, summary in sums if summary == "sum"}
    warnings = [note for note in table.notes if note.severity != "info"]
    notes = [note for code in (*_OF_THE_TABLE, *_OF_THE_ROWS) for note in warnings if note.code == code]
    # One answer settles the mark for the whole file.
    notes += [note for note in warnings if note.code == "ambiguous-number" and note.column in used][:1]
    notes += [note for note in warnings if note.code in _OF_DATES and note.column in {*stepped, ordered_by}]
    doubts = [Doubt(note, _remedies(note, table.reading)) for note in notes]
    suspicions = (note for note in table.notes if note.code == "stand-in")
    for (value, names), note in zip(table.reading.stand_ins.items(), suspicions, strict=False):
        if used.intersection(names):
            doubts.append(Doubt(note, [Remedy(f"Treat {value:g} as missing", as_missing(table.reading, [value]))]))
    for note in table.notes if "merged" not in table.reading.pointed else ():
        if note.code == "merged-cells" and note.column in summed:
            asked = replace(note, message=f"{note.message} Its sum would count it each time.", severity="warning")
            doubts.append(Doubt(asked, [Remedy("Count each merged amount once", {"merged": "once"})]))
    return doubts


def _remedies(note: Note, reading: Reading) -> list[Remedy]:
    rule = reading.columns.get(note.column or "")
    if note.code in ("doubtful-total", "wordy-rows"):
        dropped = [*reading.pointed.get("drop_rows", ()), *note.rows]
        return [Remedy("Drop these rows" if note.rows[1:] else "Drop this row", {"drop_rows": dropped})]
    if note.code == "doubtful-header":
        first, lines = note.rows[0], len(note.rows)
        other = next(line for line in note.rows if line != reading.header_row)
        joining = Remedy("Join these lines as the header", {"header_row": first, "header_lines": lines})
        return [Remedy(f"Line {other} is the header", {"header_row": other}), joining]
    if note.code in ("no-header", "title-lines"):
        return [Remedy(f"Line {note.rows[0]} is the header", {"header_row": note.rows[0]})]
    if note.code == "sideways":
        return [Remedy("Turn it on its side", {"turn": True})]
    if note.code == "footer":
        return [Remedy(f"Read on to line {note.rows[-1]}", {"last_row": note.rows[-1]})]
    if note.code == "other-tables":
        sizes = {number: own.last_line - own.first_line for number, own in enumerate(reading.tables, 1)}
        others = sorted(sizes.keys() - {reading.table}, key=lambda number: -sizes[number])
        return [Remedy(f"Read table {number}", {"table": number}) for number in others[:_MOST_OFFERED]]
    if note.code == "other-sheets":
        others = [place for place, name in enumerate(reading.sheets) if name in note.left_out]
        return [Remedy(f"Read sheet {j + 1}", {"sheet": reading.sheets[j]}) for j in others[:_MOST_OFFERED]]
    if note.code == "ambiguous-date" and rule:
        order = "month-first" if rule.date_order == "day-first" else "day-first"
        return [Remedy(f"Read it {order.replace('-', ' ')}", {"date_order": order})]
    if note.code == "ambiguous-number" and rule:
        mark = "," if rule.decimal == "." else "."
        return [Remedy(f"Use a decimal {MARK_NAMES[mark]}", {"decimal": mark})]
    return []


def open_doubts(study: Study) -> list[Doubt]:
    """Those about the whole table come first. A sample has none, as whoever set it up has looked at it."""
    if study.source.upload is None:
        return []
    plan = study.plan()
    ordered_by = plan.split.column if plan.split.kind == "time" else None
    doubts = doubts_in(study.table(), [plan.target, *plan.features], study.shaped().taken, ordered_by)
    if study.stored(FEATURES) is None and (name := study.run(_leading_label, study.table(), plan.features)):
        message = f"{quoted(name)} varies most, so it would decide the answer, but its values look like labels."
        remedy = Remedy("It is a label", settings=COLUMN_ROLES.set_to({**study[COLUMN_ROLES], name: "identifier"}))
        note = Note("doubtful-role", message, "If so, make it an identifier on the Data page.", "warning", name)
        doubts += [] if name in study[COLUMN_ROLES] else [Doubt(note, [remedy])]
    if not study.steps() and (spread := study.run(long_form, study.shaped())):
        message = f"{quoted(spread.values)} mixes {len(spread.levels):,} measures, which {quoted(spread.names)} names."
        note = Note("long-form", message, "Spread them into columns on the Shape page.", "warning", spread.names)
        doubts.append(Doubt(note, [Remedy("Give each its own column", steps=(spread,))]))
    return [doubt for doubt in doubts if doubt_key(doubt.note) not in study[SETTLED_DOUBTS]]


def _leading_label(table: Table, features: Sequence[str]) -> str | None:
    names = [name for name in features if table.roles[name] == "quantity" and name in table.reading.columns]
    glance = table.frame.iloc[:: max(len(table.frame) // 5_000, 1)]
    spreads = glance[names].select_dtypes("number").abs().clip(upper=1e100).std().dropna()
    widest = str(spreads.idxmax()) if len(spreads) > 1 else None
    return widest if widest and not table.units.get(widest) and could_be_a_label(widest, glance, table.roles) else None


def open_warnings(study: Study) -> list[Note]:
    """All that is not settled, whether or not it could reverse a result."""
    notes = [*(doubt.note for doubt in open_doubts(study)), *study.table().notes]
    settled = study[SETTLED_DOUBTS]
    return [note for note in dict.fromkeys(notes) if note.severity != "info" and doubt_key(note) not in settled]


def as_missing(reading: Reading, values: Iterable[float]) -> dict[str, Any]:
    """The override that adds these stand-ins, in every column where they are suspected."""
    chosen = {name: list(rule.missing_values) for name, rule in reading.columns.items()}
    for value in values:
        for name in reading.stand_ins[value]:
            chosen[name].append(value)
    return {"missing_values": {name: codes for name, codes in chosen.items() if codes}}


def as_numbers_again(table: Table, overrides: Mapping[str, Any]) -> dict[str, Any]:
    """The override that takes back the codes that became gaps by default, and keeps those that the user named."""
    given = overrides.get("missing_values") or {}
    chosen = dict(given) if isinstance(given, Mapping) else {name: list(given) for name in table.roles}
    removed = {note.column: chosen.get(note.column, []) for note in table.notes if note.code == "code-removed"}
    return {"missing_values": chosen | removed}
