"""Read JSON that holds a list of records, or has a record on each line."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from samescale.reading import limits
from samescale.reading.formats.encodings import decode
from samescale.reading.formats.kinds import damaged, not_a_table
from samescale.reading.formats.named_columns import NamedColumns, nested_notes
from samescale.reading.formats.stored_cells import cells_of
from samescale.reading.pointing import Pointing
from samescale.reading.table import FoundTable

Records = list[dict[str, Any]]
_DEEPEST_LIST = 4


def open_json(data: bytes, encoding: str | None, pointing: Pointing) -> NamedColumns:
    """A record within a record gives columns such as "address.town"."""
    limits.require_few_objects(data.count(b'":'))
    text = decode(data, encoding)[0].removeprefix("\ufeff").strip()
    try:
        one_to_a_line = re.match(r"\{.*\}\s*\n\{", text)
        document = (
            [json.loads(line) for line in text.split("\n") if line.strip()] if one_to_a_line else json.loads(text)
        )
        lists = dict(_lists_of_records(document, ()))
        if not lists:
            raise not_a_table("a JSON file with no list of records in it")
        sizes = [len(records) * len(records[0]) for records in lists.values()]
        place = pointing.chosen_among(len(lists), sizes.index(max(sizes)))
        records = [dict(_flattened(record, "")) for record in list(lists.values())[place]]
    except (json.JSONDecodeError, RecursionError) as error:
        raise damaged("JSON file") from error
    keys = list(dict.fromkeys(chain.from_iterable(records)))
    limits.require_shape(len(records), len(keys), workbook=True)
    columns = {key: [record.get(key) for record in records] for key in keys}
    nested = [key for key, column in columns.items() if list in set(map(type, column))]
    names = [key for key in keys if key not in nested]
    cells = cells_of((columns[name] for name in names), np.arange(1, len(records) + 1))
    return NamedColumns(names, cells, nested_notes(nested), tables=tuple(map(FoundTable, lists)), place=place)


def _lists_of_records(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, Records]]:
    """Each with the keys that lead to it."""
    if len(path) > _DEEPEST_LIST or not value:
        return
    title = ".".join(path) or "Records"
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _lists_of_records(inner, (*path, key))
    elif isinstance(value, list) and all(isinstance(item, dict) for item in value):
        yield title, value
    elif isinstance(value, list) and not path and _is_headed_rows(value):
        yield title, [dict(zip(value[0], row, strict=True)) for row in value[1:]]
    elif isinstance(value, list) and not path:
        for place, inner in enumerate(value, 1):
            yield from _lists_of_records(inner, (f"Item {place}",))


def _is_headed_rows(rows: list[Any]) -> bool:
    if len(rows) < 2 or not all(isinstance(row, list) and len(row) == len(rows[0]) for row in rows):
        return False
    return all(isinstance(name, str) for name in rows[0]) and len(set(rows[0])) == len(rows[0])


def _flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
