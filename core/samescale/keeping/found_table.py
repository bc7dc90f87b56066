"""How a table was found in its file, so that a later release can read it in the same way."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from samescale.notes import InputError, Note, quoted
from samescale.reading.columns.roles import ROLES, require_role_fits
from samescale.reading.layout.tall_header import JOINED
from samescale.study.source import Source, Upload

Found = Mapping[str, Any]

_TEXT = {"type": ["string", "null"]}
_LINE = {"type": "integer", "minimum": 0}
_COLUMN = {
    "role": {"enum": list(ROLES)},
    "unit": {"type": "string"},
    "kind": {"type": "string"},
    "decimal": {"enum": [".", ",", None]},
    "date_order": {"enum": ["day-first", "month-first", None]},
}
_CODES = {"missing_values": {"type": "array", "items": {"type": "number"}}}
_PLACE = {
    **dict.fromkeys(("sheet", "encoding", "separator"), _TEXT),
    **dict.fromkeys(("table", "header_row", "first_row", "last_row", "rows"), _LINE),
    "set_aside": {"type": "array", "items": _LINE},
}
_FORM = {"stacked": {"type": "boolean"}, "header_lines": _LINE}
SCHEMA = {
    "type": "object",
    "properties": {
        "place": {"type": "object", "properties": _PLACE | _FORM, "required": list(_PLACE)},
        "columns": {
            "type": "object",
            "additionalProperties": {"type": "object", "properties": _COLUMN | _CODES, "required": list(_COLUMN)},
        },
    },
    "required": ["place", "columns"],
}


def found_in(source: Source) -> dict[str, Any]:
    """Line numbers and rules, and no cell."""
    table = source.table
    reading = table.reading
    place = {name: getattr(reading, name) for name in _PLACE if name not in ("rows", "set_aside")}
    place |= {"rows": len(table.frame), "set_aside": [int(row.line) for row in reading.set_aside]}
    joined = sum(row.reason == JOINED for row in reading.set_aside)
    place |= {"stacked": reading.stacked, "header_lines": joined + 1 if joined else 0}
    columns = {
        name: {"role": table.roles[name], "unit": table.units.get(name, "")}
        | {"kind": rule.kind, "decimal": rule.decimal, "date_order": rule.date_order}
        | {"missing_values": list(rule.missing_values)}
        for name, rule in reading.columns.items()
    }
    return {"place": place, "columns": columns}


def read_as_found(upload: Upload, found: Found) -> Source:
    """As usual, unless that now gives another table. The reader is then told what it once found by itself."""
    if not found:
        return upload.read()
    with suppress(InputError):
        if not _differences(source := upload.read(), found):
            return source
    with suppress(InputError):
        return replace(_read_as_told(upload, found), upload=upload)
    return upload.read()


def _read_as_told(upload: Upload, found: Found) -> Source:
    place = found["place"]
    told = {name: place[name] for name in ("sheet", "encoding", "separator", "table") if place[name] is not None}
    for rule in ("decimal", "date_order"):
        told[rule] = {name: column[rule] for name, column in found["columns"].items() if column[rule]}
    told["missing_values"] = {name: column.get("missing_values", []) for name, column in found["columns"].items()}
    if place["sheet"] is not None or place["encoding"] is not None:
        told |= {"header_row": place["header_row"], "last_row": place["last_row"]}
        told["stack"] = place.get("stacked", False)
        told["header_lines"] = place.get("header_lines") or upload.overrides.get("header_lines")
    among_the_rows = range(place["header_row"] + 1, place["last_row"] + 1)
    titles = place.get("stacked")  # which must stay, to become a column
    told["drop_rows"] = [line for line in place["set_aside"] if line in among_the_rows and not titles]
    source = replace(upload, overrides={**upload.overrides, **told}).read()
    lost = {row.line for row in source.table.reading.set_aside} - set(place["set_aside"])
    if kept := sorted(line for line in lost if place["first_row"] <= line <= place["last_row"]):
        return replace(upload, overrides={**upload.overrides, **told, "keep_rows": kept}).read()
    return source


def with_roles_as_found(source: Source, found: Found) -> Source:
    """And its units. A role that a column no longer suits is passed over."""
    if not found or found_in(source) == found:
        return source
    roles, units = dict(source.table.roles), dict(source.table.units)
    for name in roles.keys() & found["columns"].keys():
        units[name] = found["columns"][name]["unit"]
        with suppress(InputError):
            require_role_fits(name, source.table.frame[name], found["columns"][name]["role"])
            roles[name] = found["columns"][name]["role"]
    table = replace(source.table, roles=roles, units={name: unit for name, unit in units.items() if unit})
    return replace(source, table=table, found=found)


def _differences(source: Source, found: Found) -> list[str]:
    now = found_in(source)
    rules = ("kind", "decimal", "date_order", "missing_values")
    names = [
        name
        for name, then in found["columns"].items()
        if any(now["columns"].get(name, {}).get(rule, "") != then[rule] for rule in rules if rule in then)
    ]
    lines = ("sheet", "first_row", "last_row", "rows")
    moved = any(now["place"][name] != found["place"][name] for name in lines)
    return [*(["its rows"] if moved else []), *([quoted(*names)] if names else [])]


def notes_on(source: Source, found: Found) -> list[Note]:
    differences = _differences(source, found) if found else []
    message = f"The file cannot be read just as it was when this was saved: {' and '.join(differences)} may differ."
    return [Note("read-differently", message, "Check it on the Data page.", "warning")] if differences else []
