"""Bring a recipe in format 1 or 2 up to date. Nothing else knows what those held."""

from dataclasses import asdict, replace
from typing import Any

from samescale.reading.layout.set_aside import BELOW, HEADING_REASONS
from samescale.reading.table import ColumnRule
from samescale.recipe.levels import rule_for_levels
from samescale.recipe.losses import DOUBTED_ROWS
from samescale.units import unit_in_heading

Document = dict[str, Any]


def brought_up_to_date(document: Document) -> Document:
    """Format 1 is format 2 without some of its keys. Both kept the parts of a column's rule in several places."""
    if document.get("version") not in (1, 2):
        return document
    reading = dict(document["reading"])
    for_exports = reading.pop("quirks", {})
    reading |= {
        "pointed": reading.get("pointed", {}),
        "data_lines": for_exports.get("lines", []),
        "set_aside": for_exports.get("set_aside", []),
        "twins": for_exports.get("twins", {}),
        "headings": {},
        "sheet": reading.get("pointed", {}).get("sheet"),
        "also_had": _also_had(reading["header_row"], for_exports),
        "total_labels": [],
    }
    columns = list(map(_column, document["columns"]))
    return {
        "steps": [],
        "days_covered": {},
        "within": None,
        "score": None,
        **{key: value for key, value in document.items() if key not in ("blank_as_zero", "gap_words")},
        "version": 3,
        "fitted_on": {"sample": None, **document["fitted_on"]},
        "reading": reading,
        "inputs": _inputs(document, for_exports.get("forms", {})),
        "columns": columns,
        "fills_gaps": any(column["fill"] is not None for column in columns),
        "level_counts": {},
    }


def _also_had(header_row: int | None, for_exports: Document) -> list[str]:
    """These formats tell only whether a text file had lines above its names, or others that were not data.

    They do not tell whether it had a name twice, or a row in doubt.
    """
    above = HEADING_REASONS if (header_row or 1) > 1 else ()
    among = (*HEADING_REASONS[1:], "total", BELOW, "other-tables") if "lines" in for_exports else ()
    return sorted({*above, *among, "columns-renamed", *DOUBTED_ROWS})


def _column(old: Document) -> Document:
    """The mean and SD are known where they are the centre and spread."""
    standardised = old["method"] in ("standard", "box-cox", "yeo-johnson")
    reference = {**old["reference"], "moments": [old["centre"], old["spread"]] if standardised else []}
    kept = {key: value for key, value in old.items() if key != "reading"}
    return kept | {"unit": old["reading"]["unit"], "reference": reference}


def _inputs(document: Document, forms: Document) -> dict[str, Document]:
    columns = {column["name"]: column for column in document["columns"]}
    categories = document["equation"]["categories"] if document["equation"] else {}
    stored = {name: column["reading"] for name, column in columns.items()}
    stored |= {name: {"kind": "text"} for name in categories}
    made = {name for step in document.get("steps", []) for name in step.get("columns", ()) if step["kind"] == "roll up"}
    inputs = {}
    for name, entry in (document.get("inputs") or stored).items():
        rule = replace(
            ColumnRule(**entry),
            forms=forms.get(name, []),
            kept_words=document.get("gap_words", {}).get(name, []),
            blank_is_zero=name in document.get("blank_as_zero", []),
        )
        if name not in made and (levels := categories.get(name) or columns.get(name, {}).get("levels")):
            rule = rule_for_levels(rule, levels)
        elif name not in made and name in columns and rule.gives != "number":  # from a DataFrame's text
            rule = replace(rule, kind=stored[name]["kind"], decimal=stored[name]["decimal"])
        if rule.kind == "date":
            rule = replace(rule, last_short_year=68)
        if rule.unit == "%" and document["reading"]["separator"] and unit_in_heading(name) != "%":
            rule = replace(rule, forms=(*rule.forms, "percent signs"))
        if rule.decimal == "," and name in columns and columns[name]["reference"]["five_numbers"][-1] >= 1_000:
            rule = replace(rule, forms=(*rule.forms, "thousands"))
        inputs[name] = {key: list(value) if isinstance(value, tuple) else value for key, value in asdict(rule).items()}
    return inputs
