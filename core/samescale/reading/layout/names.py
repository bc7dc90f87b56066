"""Give each column a name of its own."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count, pairwise

from samescale.notes import InputError, Note, counted, quoted
from samescale.reading.cells import Row
from samescale.reading.layout.data_rows import DataRows

_BRACKETED = re.compile(r"[(\[].+[)\]]")


def padded(cells: Sequence[str], width: int) -> list[str]:
    return [*cells, *[""] * width][:width]


def fitted(header: Row, usual: DataRows) -> list[str]:
    """The header's names, one for each column of the data."""
    names = [" ".join(cell.split()) for cell in header.cells]
    width = usual.width
    if header.reach > width:
        return names[: header.reach]  # most rows stop before the last columns
    last_used = max((j for j, column in enumerate(usual.columns) if any(map(str.strip, column))), default=-1)
    if len(names) == width - 1 and last_used == width - 1:
        labels = usual.columns[0]
        counts = all(cell.strip().isdecimal() for cell in labels) and {
            int(b) - int(a) for a, b in pairwise(labels)
        } == {1}
        if (counts or 0 not in usual.kinds) and _row_names_fit(usual):
            return ["", *names]  # R writes no name over its row names
    if len(names) <= last_used:
        raise InputError.of(
            "header-mismatch",
            f"The header on line {header.line} has {counted(len(names), 'field')}, but the rows have {width}.",
            "Check the separator and the header row, and put quotes around values that contain the separator.",
        )
    return padded(names, width)


def with_row_above(names: list[str], above: Row) -> tuple[list[str], list[str]]:
    """The names and any units, with the row above used where a column's own name is blank, shared or only a unit."""
    if len(above.filled) < 2 and above.cell(0):
        return names, [""] * len(names)
    upper = [" ".join(cell.split()) for cell in padded(above.cells, len(names))]
    units = [name[1:-1] if own and _BRACKETED.fullmatch(name) else "" for name, own in zip(names, upper, strict=True)]
    uses = Counter(names)
    group = ""
    stacked = []
    # As in a survey, where the upper row has the names and the lower only says "Response" or lists the choices.
    led_from_above = not any(names[:2]) and all(upper[:2])
    for name, own, unit, following in zip(names, upper, units, [*upper[1:], "the end"], strict=True):
        group = own or group
        if unit or not name:
            stacked.append(own)
        elif uses[name] > 1 and group != name:
            stacked.append(f"{group} {name}".strip())
        else:
            joined = own != name and (any(units) or (led_from_above and following))
            stacked.append(f"{own} {name}".strip() if joined else name)
    return stacked, units


def _row_names_fit(usual: DataRows) -> bool:
    """Two adjacent columns of bare digits may be one number that its own comma split, so they rule it out."""
    digits = [all(cell.strip().lstrip("-").isdecimal() for cell in column) for column in usual.columns[1:]]
    return not any(first and second for first, second in pairwise(digits))


def unique_names(names: list[str]) -> list[str]:
    """Number the blank and repeated names."""
    taken = set(names)
    unique: dict[str, None] = {}
    for place, name in enumerate(names, 1):
        stem = chosen = name or f"Column {place}"
        for copy in count(2):
            if chosen not in unique and (chosen == name or chosen not in taken):
                break
            chosen = f"{stem} ({copy})"
        unique[chosen] = None
    return list(unique)


def renaming_notes(written: list[str], given: list[str]) -> list[Note]:
    renamed = [new for old, new in zip(written, given, strict=True) if old != new]
    message = f"Columns with a blank or repeated name were numbered: {quoted(*renamed)}."
    return [Note("columns-renamed", message)] if renamed and any(written) else []
