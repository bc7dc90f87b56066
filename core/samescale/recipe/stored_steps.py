"""Put a table's steps into a recipe, and keep them as JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import pandas as pd
import pyarrow as pa
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype

from samescale.notes import Note, quoted
from samescale.preparing.steps.calculate import Calculate
from samescale.preparing.steps.conditions import bad_step
from samescale.preparing.steps.documents import step_document, step_from
from samescale.preparing.steps.keep import Keep
from samescale.preparing.steps.roll_up import RollUp
from samescale.preparing.steps.running import Step, columns_needed
from samescale.preparing.steps.shaped import Shaped
from samescale.preparing.steps.values import days_spanned, groups_of
from samescale.preparing.steps.within import FittedGroups
from samescale.reading.columns.dates import read_dates
from samescale.reading.columns.frame import TICKED
from samescale.reading.columns.missing import IN_TEXT
from samescale.reading.table import ColumnRule, Table
from samescale.recipe.parts import Contents
from samescale.scaling.groups import GroupRuler
from samescale.scaling.ruler import ColumnRuler
from samescale.scaling.treatment import Treatment


def with_steps_stored(
    contents: Contents, shaped: Shaped, groups: FittedGroups | None, table: Table | None, target: str | None
) -> Contents:
    """A batch may not have the target yet, so what is calculated from that and then not used is left out."""
    spare = set(shaped.made_from_column(target)) - set(contents.needed)
    if groups:
        rulers = {name: _bare(ruler) for name, ruler in groups.rulers.items() if name not in spare}
        groups = replace(groups, rulers=rulers) if rulers else None
    steps: list[Step] = []
    for step in reversed(shaped.steps):
        used = columns_needed([*steps, *filter(None, [groups])], contents.needed)
        if not (
            isinstance(step, Calculate) and spare.issuperset(step.outputs) and step.outputs.keys().isdisjoint(used)
        ):
            steps.insert(0, step)
    contents = replace(contents, steps=tuple(steps), groups=groups)
    if not contents.all_steps:
        return contents
    names = columns_needed(contents.all_steps, contents.needed)
    inputs = {name: table.reading.columns[name] if table else _rule_of(shaped.raw, name, steps) for name in names}
    ticked = tuple(name for name in ticked_columns(table) if name in inputs)
    contents = replace(contents, inputs=inputs, blank_as_zero=ticked)
    found = {name: sorted(IN_TEXT.intersection(groups_of(shaped.raw, name).names)) for name in contents.text_inputs}
    contents = replace(contents, gap_words={name: tuple(words) for name, words in found.items() if words})
    roll_up = next((step for step in steps if isinstance(step, RollUp)), None)
    dates = [name for name in (roll_up.inputs if roll_up else ()) if name in inputs and inputs[name].kind == "date"]
    dates = [name for name in dates if roll_up and name not in roll_up.keys][:1]
    return replace(contents, days_covered={name: days_spanned(shaped.raw, name) for name in dates})


def ticked_columns(table: Table | None) -> list[str]:
    """Those that had only 1 or nothing, and were read with nothing as 0."""
    return [str(note.column) for note in table.notes if note.code == TICKED] if table else []


def target_filter_notes(contents: Contents, target: str | None) -> list[Note]:
    if target is None or not any(isinstance(step, Keep) and step.column == target for step in contents.steps):
        return []
    message = f"A step keeps rows by the target, {quoted(target)}, so every batch must have that column."
    return [Note("filters-on-target", message, "To predict rows that lack it, filter on another.", "warning", target)]


def _bare(ruler: GroupRuler) -> GroupRuler:
    return replace(ruler, pooled=replace(ruler.pooled, notes=(), sd_fallback=False))


def _takes_as_date(step: Step, name: str) -> bool:
    if isinstance(step, RollUp):
        return name == step.order_by or any((name, end) in step.columns.values() for end in ("min", "max"))
    return name in step.inputs and (step.condition.kind == "date" if isinstance(step, Keep) else step.reads_dates)


def _rule_of(frame: pd.DataFrame, name: str, steps: Sequence[Step]) -> ColumnRule:
    """Text such as 2025-01 stays text unless a step takes it as a date, or it would no longer match as a word."""
    if is_numeric_dtype(frame[name]) and not is_bool_dtype(frame[name]):
        return ColumnRule("number")
    if is_datetime64_any_dtype(frame[name]):
        return ColumnRule("date")
    if not any(_takes_as_date(step, name) for step in steps):
        return ColumnRule("text")
    found = read_dates(pa.array(frame[name].astype("str")).cast(pa.string()), None)
    dated = found is not None and not found.unreadable.size and not found.example
    return ColumnRule("date", date_order=found.order) if found and dated else ColumnRule("text")


def steps_document(contents: Contents) -> dict[str, Any]:
    """The keys that a recipe has only if it has steps."""
    if not contents.all_steps:
        return {}
    groups = contents.groups
    return {
        "inputs": {name: asdict(rule) for name, rule in contents.inputs.items()},
        "blank_as_zero": contents.blank_as_zero,
        **{key: value for key in ("gap_words", "days_covered") if (value := getattr(contents, key))},
        "steps": list(map(step_document, contents.steps)),
        "within": groups
        and {"group": groups.group, "columns": {name: _ruler_document(own) for name, own in groups.rulers.items()}},
    }


def _ruler_document(ruler: GroupRuler) -> dict[str, Any]:
    pooled = ruler.pooled
    return {
        "source": pooled.column,
        "scaler": pooled.treatment.name,
        "range": pooled.treatment.ends,
        "pooled": (pooled.centre, pooled.spread),
        "groups": ruler.own,
    }


def with_steps_from(contents: Contents, document: Mapping[str, Any]) -> Contents:
    if "steps" not in document:
        return contents
    within = document["within"]
    ddof = document["conventions"]["sd_ddof"]
    rulers = {name: _ruler(entry, ddof) for name, entry in within["columns"].items()} if within else {}
    rules = document["inputs"].items()
    contents = replace(
        contents,
        steps=tuple(map(step_from, document["steps"])),
        groups=FittedGroups(within["group"], rulers) if within else None,
        inputs={name: ColumnRule(**{**rule, "missing_values": tuple(rule["missing_values"])}) for name, rule in rules},
        blank_as_zero=tuple(document["blank_as_zero"]),
        gap_words={name: tuple(words) for name, words in document.get("gap_words", {}).items()},
        days_covered=document.get("days_covered", {}),
    )
    if set(contents.inputs) != set(columns_needed(contents.all_steps, [*contents.needed, *contents.blank_as_zero])):
        raise bad_step("its inputs are not those that its steps need")
    return contents


def _ruler(entry: Mapping[str, Any], ddof: int) -> GroupRuler:
    treatment = Treatment(entry["scaler"], ddof, tuple(entry["range"]))
    if not treatment.method.linear:
        raise bad_step("a scaler within groups is not linear")
    own = {name: (centre, spread) for name, (centre, spread) in entry["groups"].items()}
    return GroupRuler(ColumnRuler(entry["source"], treatment, *entry["pooled"]), own)
