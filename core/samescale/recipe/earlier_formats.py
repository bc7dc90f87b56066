"""Bring a recipe in format 1 or 2 up to date. Nothing else knows what those held."""

from dataclasses import asdict, replace
from typing import Any

from samescale.reading.table import ColumnRule
from samescale.recipe.levels import rule_for_levels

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
    }
    columns = [
        {**{key: value for key, value in column.items() if key != "reading"}, "unit": column["reading"]["unit"]}
        for column in document["columns"]
    ]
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
    }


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
        inputs[name] = {key: list(value) if isinstance(value, tuple) else value for key, value in asdict(rule).items()}
    return inputs
