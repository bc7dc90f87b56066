"""Split a text file into rows, and find the one with the names."""

import csv
import gzip
import io
import re
import unicodedata
import zipfile
from collections.abc import Collection, Iterator
from typing import Any

Rows = dict[int, list[str]]  # by the line on which each starts
SAVE_AS_CSV = "Save the table by itself as CSV, or pass a DataFrame to this script's scaler"


def decoded(data: bytes, encoding: str | None) -> str:
    """Without an `encoding`, it is UTF-8, UTF-16 or Windows-1252."""
    if data.startswith(b"\x1f\x8b"):
        data = gzip.decompress(data)
    elif data.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        files = [name for name in archive.namelist() if not re.search(r"/$|^__MACOSX|(^|/)\.\w+$", name)]
        data = archive.read(files[0]) if len(files) == 1 else data
    if re.match(rb'PK\x03\x04|PAR1\W|\xd0\xcf\x11\xe0|\$FL[23]@|\s*(\[\s*[\[{]|\{\s*")|<stata|[h-s].\x01\x00', data):
        raise ValueError(f"it is not a CSV file. {SAVE_AS_CSV}")
    try:
        text = data.decode(encoding or ("utf_16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf_8"))
    except UnicodeError:
        text = data.decode(encoding or "cp1252")
    return re.sub(r"\r(?!\n)", "\n", text.removeprefix("\ufeff").removesuffix("\x1a"))


def split(text: str, separator: str, **options: Any) -> Rows:
    csv.field_size_limit(2**31 - 1)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, **options)
    rows = {}
    line = 1
    for cells in reader:
        rows[line] = cells
        line = reader.line_num + 1
    return rows


def splittings(text: str, separator: str) -> Iterator[Rows]:
    """The usual one, then those for files that were lined up by hand, or damaged by a spreadsheet."""
    if separator == " ":
        for field in (r'"[^"]*"|\S+', r"\S+(?: \S+)*"):
            lines = enumerate(text.split("\n"), 1)
            yield {number: [cell.strip('"') for cell in re.findall(field, line)] for number, line in lines}
        return
    if separator != "," and re.search(rf"(?m)^[^\n]*{re.escape(separator)}[^\n]*,\r?$", text[:10_000]):
        text = re.sub(r",+(?=\r|\n|\Z)", "", text)
    yield (rows := split(text, separator, skipinitialspace=f'{separator} "' in text))
    yield split(text, separator)
    yield split(re.sub(r'(\\\\)|\\"', lambda found: found[1] or '""', text), separator)
    yield split("\n".join("".join(cells) for cells in rows.values()), separator)
    if separator == "\t":
        yield split(re.sub(r"(?m)^\t+|(?<=\t)\t+", "", text), separator)


def name_key(name: str) -> str:
    return re.sub(r"[\s_]+|^'(?=\s*[=+\-@])", "", unicodedata.normalize("NFKC", name)).casefold()


def named(cells: list[str], wanted: Collection[str]) -> list[str]:
    """Blank and repeated names are numbered. Case, spaces and underscores count only where they must."""
    written = [" ".join(cell.split()) for cell in cells]
    names: list[str] = []
    for place, name in enumerate(written, 1):
        stem = chosen = name or f"Column {place}"
        copy = 1
        while chosen in names or (chosen != name and chosen in written):
            copy += 1
            chosen = f"{stem} ({copy})"
        names.append(chosen)
    for name in (name for name in wanted if name not in names):
        alike = [j for j, own in enumerate(names) if own not in wanted and name_key(own) == name_key(name)]
        if len(alike) == 1:
            names[alike[0]] = name
    return names


def find_names(rows: Rows, wanted: Collection[str], header_line: int) -> tuple[int, list[str]]:
    """The line that has most of the wanted names, and its names. A tie goes to `header_line`."""
    widths = [len(cells) for line, cells in list(rows.items())[:1_000] if line > header_line and any(cells)]
    usual = max(set(widths), key=widths.count, default=0)
    if not header_line:
        return 0, named([""] * usual, wanted)
    best: tuple[int, list[str]] = (header_line, [])
    for line in [header_line, *list(rows)[:100]]:
        names = named(rows.get(line, []), wanted)
        if len(set(wanted) & set(names)) > len(set(wanted) & set(best[1])):
            best = (line, names)
        if set(wanted) <= set(best[1]):
            break
    return best
